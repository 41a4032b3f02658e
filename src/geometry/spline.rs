//! A smooth curve through the rows of a table, which never overshoots them.

use glam::{DMat3, DVec3};

/// Cubic Hermite pieces, level at the first and last rows, beyond which it holds.
#[derive(Debug, PartialEq)]
pub struct Spline<const N: usize> {
    times: Vec<f64>,
    values: Vec<[f64; N]>,
    slopes: Vec<[f64; N]>,
}

impl<const N: usize> Spline<N> {
    /// There must be a row, and the times must rise.
    pub fn new(times: Vec<f64>, values: Vec<[f64; N]>) -> Self {
        let slope = |row: usize, column: usize| {
            if row == 0 || row + 1 == times.len() {
                return 0.0;
            }
            let [(early, before), (late, after)] = [row - 1, row].map(|from| {
                let span = times[from + 1] - times[from];
                (span, (values[from + 1][column] - values[from][column]) / span)
            });
            // The parabola's slope, within the bound that keeps a cubic monotone.
            let bound =
                if before * after > 0.0 { 3.0 * before.abs().min(after.abs()) } else { 0.0 };
            ((late * before + early * after) / (early + late)).clamp(-bound, bound)
        };
        let slopes = (0..times.len()).map(|row| std::array::from_fn(|at| slope(row, at))).collect();
        Self { times, values, slopes }
    }

    pub fn at(&self, time: f64) -> [f64; N] {
        let next = self.times.partition_point(|&row| row <= time);
        if next == 0 || next == self.times.len() {
            return self.values[next.saturating_sub(1)];
        }
        let span = self.times[next] - self.times[next - 1];
        let x = (time - self.times[next - 1]) / span;
        std::array::from_fn(|column| {
            let [from, to] = [next - 1, next].map(|row| self.values[row][column]);
            let [leaving, arriving] = [next - 1, next].map(|row| span * self.slopes[row][column]);
            from + (to - from) * x * x * (3.0 - 2.0 * x)
                + x * (1.0 - x) * ((1.0 - x) * leaving - x * arriving)
        })
    }

    /// Whether a column's acceleration changes from row to row by more than its own size, as that of
    /// noise does. A short table is taken at its word.
    pub fn is_rough(&self) -> bool {
        let Self { times, values, .. } = self;
        let is_rough = |column: usize| {
            let speed = |row: usize| {
                (values[row + 1][column] - values[row][column]) / (times[row + 1] - times[row])
            };
            let accelerations: Vec<f64> = (1..times.len() - 1)
                .map(|row| (speed(row) - speed(row - 1)) / (times[row + 1] - times[row - 1]))
                .collect();
            let changes: f64 = accelerations.array_windows().map(|[a, b]| (a - b).abs()).sum();
            let peak = accelerations.iter().fold(0.0, |peak: f64, it| peak.max(it.abs()));
            // A few corners between straight stretches are no noise.
            let size: f64 = accelerations.iter().map(|it| it.abs()).sum();
            changes > size
                && size > 20.0 * peak
                && peak * (times[times.len() - 1] - times[0]).powi(2) > 1e-6
        };
        times.len() > 50 && (0..N).any(is_rough)
    }

    pub fn intervals(&self) -> impl Iterator<Item = [f64; 2]> {
        self.times.array_windows().copied()
    }
}

/// Each row, from a parabola fitted to the rows within `span` of it. That keeps the amplitude of
/// what takes ten times as long, and takes out what is faster than `span`.
pub fn smoothed<const N: usize>(times: &[f64], values: &[[f64; N]], span: f64) -> Vec<[f64; N]> {
    let fitted = |(&time, own): (&f64, &[f64; N])| {
        let near = times.partition_point(|it| *it <= time - span)
            ..times.partition_point(|it| *it < time + span);
        let terms = near.clone().map(|row| {
            let x = (times[row] - time) / span;
            (row, DVec3::new(1.0, x, x * x), (1.0 - x * x).powi(3))
        });
        let normal: DMat3 = terms
            .clone()
            .map(|(_, basis, weight)| {
                DMat3::from_cols(basis, basis * basis.y, basis * basis.z) * weight
            })
            .sum();
        if near.len() < 4 || normal.determinant() < 1e-12 {
            return *own;
        }
        let first = normal.inverse().x_axis;
        std::array::from_fn(|column| {
            let changes = terms.clone().map(|(row, basis, weight)| {
                weight * first.dot(basis) * (values[row][column] - own[column])
            });
            own[column] + changes.sum::<f64>()
        })
    };
    times.iter().zip(values).map(fitted).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smoothing_takes_the_rounding_out_of_a_logged_sine() {
        let times: Vec<f64> = (0..800).map(|row| f64::from(row) / 200.0).collect();
        let exact = |time: f64| 0.005 * (6.0 * time).sin();
        let rounded: Vec<[f64; 1]> =
            times.iter().map(|&time| [(1e4 * exact(time)).round() / 1e4]).collect();
        let smooth = Spline::new(times.clone(), smoothed(&times, &rounded, 0.15));
        assert!(Spline::new(times.clone(), rounded).is_rough() && !smooth.is_rough());
        for &time in &times[40..760] {
            let acceleration = (smooth.at(time + 0.005)[0] - 2.0 * smooth.at(time)[0]
                + smooth.at(time - 0.005)[0])
                / 25e-6;
            assert!((acceleration + 36.0 * exact(time)).abs() < 0.15 * 36.0 * 0.005, "at {time} s");
        }
        let ramp = times.iter().map(|time| [time.clamp(1.0, 2.0)]).collect();
        assert!(!Spline::new(times, ramp).is_rough());
    }

    #[test]
    fn it_meets_the_rows_holds_the_ends_and_never_overshoots() {
        let (times, values) = ([1.0, 1.1, 3.0, 3.2, 5.0, 6.0], [2.0, 7.0, 7.1, 9.0, 9.0, -1.0]);
        let spline = Spline::new(times.to_vec(), values.map(|it| [it]).to_vec());
        assert_eq!(times.map(|time| spline.at(time)[0]), values);
        assert_eq!([spline.at(0.0), spline.at(99.0)], [[2.0], [-1.0]]);
        for (row, [from, to]) in spline.intervals().enumerate() {
            let curve =
                (0..=100).map(|at| spline.at(from + (to - from) * f64::from(at) / 100.0)[0]);
            let rise = (values[row + 1] - values[row]).signum();
            assert!(curve.map(|it| rise * it).is_sorted_by(|a, b| *a <= b + 1e-12), "row {row}");
            let slope = |at: f64| (spline.at(at + 1e-7)[0] - spline.at(at)[0]) / 1e-7;
            assert!((slope(from) - slope(from - 1e-7)).abs() < 1e-2, "a kink at row {row}");
        }
    }
}
