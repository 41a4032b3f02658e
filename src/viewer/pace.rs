//! Keeping the simulation with the wall clock, or as near to it as the machine allows.

/// The wall time that one batch of steps may take, where frames are quick and where they are slow.
const BATCH_SECONDS: f64 = 0.03;
const LONGEST_BATCH: f64 = 0.5;

/// Turns wall time into steps. The step never grows: what there is no time for is dropped.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// Steps that are due, and a part of one.
    owed: f64,
    /// Wall seconds that a step has been taking.
    pub cost: Option<f64>,
}

impl Pace {
    /// `frame_seconds` is how long a frame takes anyway; a batch may take as long.
    pub fn steps(&mut self, seconds: f64, dt: f64, frame_seconds: f64) -> u64 {
        self.owed += seconds / dt;
        let allowed = frame_seconds.clamp(BATCH_SECONDS, LONGEST_BATCH);
        let affordable = self.cost.map_or(1.0, |cost| (allowed / cost).max(1.0));
        let steps = self.owed.min(affordable) as u64;
        self.owed = self.owed.fract();
        steps
    }

    pub fn record(&mut self, steps: u64, seconds: f64) {
        let cost = seconds / steps as f64;
        self.cost = Some(self.cost.map_or(cost, |earlier| 0.5 * (earlier + cost)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fast_machine_keeps_real_time_at_any_frame_rate() {
        for fps in [30, 60, 144] {
            let mut pace = Pace::default();
            pace.record(1, 1e-5);
            let frame = 1.0 / f64::from(fps);
            let steps: u64 = (0..fps).map(|_| pace.steps(frame, 7e-4, frame)).sum();
            assert_eq!(steps, 1428);
        }
    }

    #[test]
    fn a_slow_machine_gets_slow_motion_and_no_backlog() {
        let mut pace = Pace::default();
        pace.record(1, 0.0099);
        assert_eq!(pace.steps(2.0, 1e-3, 0.016), 3);
        assert_eq!(pace.steps(0.0, 1e-3, 0.016), 0);
        pace.record(1, 10.0);
        assert_eq!(pace.steps(0.016, 1e-3, 0.016), 1);
    }
}
