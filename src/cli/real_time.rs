//! The search for the largest count that runs in real time.

/// Counts that are this close bracket it well enough.
const CLOSE: f64 = 1.1;
const MOST_TRIALS: usize = 9;
const FEWEST: f64 = 50.0;

/// Each trial's count, and its speed against real time.
#[derive(Default)]
pub struct Trials(pub Vec<(f64, f64)>);

impl Trials {
    /// The largest that kept up.
    pub fn fastest(&self) -> Option<(f64, f64)> {
        self.0.iter().copied().filter(|it| it.1 >= 1.0).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The next count to try, which is at most `most`; `None` when the search is over.
    pub fn next(&self, dimensions: usize, most: f64) -> Option<f64> {
        let fast = self.fastest();
        let larger = self.0.iter().copied().filter(|it| fast.is_none_or(|fast| it.0 > fast.0));
        let slow = larger.min_by(|a, b| a.0.total_cmp(&b.0));
        // A simulated second costs the count, and once more its root as the step shortens.
        let power = 1.0 / (1.0 + 1.0 / dimensions as f64);
        let next = match (fast, slow) {
            _ if self.0.len() >= MOST_TRIALS => return None,
            (Some(fast), Some(slow)) if slow.0 > CLOSE * fast.0 => {
                let part = fast.1.ln() / (fast.1 / slow.1).ln();
                fast.0 * (slow.0 / fast.0).powf(part.clamp(0.25, 0.75))
            }
            (Some((count, speed)), None) if CLOSE * count < most => {
                (count * speed.powf(power).clamp(CLOSE, 30.0)).min(most)
            }
            (None, Some((count, speed))) if count > CLOSE * FEWEST => {
                (count * speed.powf(power) / CLOSE).max(FEWEST)
            }
            _ => return None,
        };
        Some(next.round())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(start: f64, most: f64, speed: impl Fn(f64) -> f64) -> Option<f64> {
        let mut trials = Trials(vec![(start, speed(start))]);
        while let Some(count) = trials.next(3, most) {
            assert!(count <= most);
            trials.0.push((count, speed(count)));
        }
        trials.fastest().map(|it| it.0)
    }

    #[test]
    fn it_is_found_from_either_side_with_or_without_a_fixed_cost() {
        for (start, fixed) in [(100.0, 0.0), (1e7, 0.0), (3e4, 1e5), (1e7, 1e5)] {
            let cost = |count: f64| (count + fixed) * count.cbrt();
            let count = found(start, 1e9, |count| cost(5e5) / cost(count)).unwrap();
            assert!((5e5 / CLOSE..=5e5).contains(&count), "{count}");
        }
    }

    #[test]
    fn it_ends_at_the_capacity_and_on_a_machine_that_never_keeps_up() {
        assert_eq!(found(1e3, 2e4, |_| 5.0), Some(2e4));
        assert_eq!(found(1e3, 2e4, |_| 0.5), None);
    }
}
