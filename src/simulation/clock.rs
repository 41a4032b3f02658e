//! Simulated time in ticks: a frame, or an equal part of one, split into equal steps. It loses no
//! steps however long the run, and the flow does not depend on how a caller slices the time.

/// Times that differ by this part of a step are the same.
const ROUNDING: f64 = 1e-6;
/// Where the step follows the flow, a tick is at most this many of the longest.
const STEPS_PER_TICK: f64 = 16.0;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// Not zero in a run that goes on from another. Frames are counted from it.
    pub start: f64,
    pub(super) fps: f64,
    pub(super) ticks_per_frame: u64,
    /// With the longest step, and in the tick under way.
    pub(super) fewest_per_tick: u64,
    pub(super) steps_per_tick: u64,
    /// Those that are over.
    pub ticks: u64,
    pub into_tick: u64,
    pub steps: u64,
}

fn parts(whole: f64, longest: f64) -> u64 {
    (whole / longest - ROUNDING).ceil().max(1.0) as u64
}

impl Clock {
    pub fn new(fps: f64, longest_step: f64, follows_flow: bool) -> Self {
        let ticks_per_frame =
            if follows_flow { parts(1.0 / fps, STEPS_PER_TICK * longest_step) } else { 1 };
        let steps = parts(1.0 / (fps * ticks_per_frame as f64), longest_step);
        let (fewest_per_tick, steps_per_tick) = (steps, steps);
        Self {
            start: 0.0,
            fps,
            ticks_per_frame,
            fewest_per_tick,
            steps_per_tick,
            ticks: 0,
            into_tick: 0,
            steps: 0,
        }
    }

    /// The same time, with each tick split so that a frame has about as many as in `other`.
    pub fn split_ticks(self, other: &Self) -> Self {
        let factor = other.ticks_per_frame.div_ceil(self.ticks_per_frame);
        let into_tick = factor * self.into_tick;
        Self {
            ticks_per_frame: factor * self.ticks_per_frame,
            ticks: factor * self.ticks + into_tick / self.steps_per_tick,
            into_tick: into_tick % self.steps_per_tick,
            ..self
        }
    }

    /// The same time and ticks, with steps of at most `longest_step` from now on.
    pub fn fitted(self, longest_step: f64) -> Self {
        let fewest_per_tick = parts(self.tick_length(), longest_step);
        let finer = fewest_per_tick.div_ceil(self.steps_per_tick);
        let (steps_per_tick, into_tick) = (finer * self.steps_per_tick, finer * self.into_tick);
        Self { fewest_per_tick, steps_per_tick, into_tick, ..self }
    }

    pub fn is_sound(&self) -> bool {
        self.ticks_per_frame > 0 && self.into_tick < self.steps_per_tick && self.dt() > 0.0
    }

    pub fn tick_length(&self) -> f64 {
        1.0 / (self.fps * self.ticks_per_frame as f64)
    }

    pub fn dt(&self) -> f64 {
        self.tick_length() / self.steps_per_tick as f64
    }

    pub fn longest_dt(&self) -> f64 {
        self.tick_length() / self.fewest_per_tick as f64
    }

    /// At the start of a tick: keeps its steps under `dt`. They lengthen by only about a quarter,
    /// since the first is taken with a pressure that was solved for the old length.
    pub fn limit_step(&mut self, dt: f64) {
        let fewest =
            self.fewest_per_tick.max(self.steps_per_tick - self.steps_per_tick.div_ceil(5));
        self.steps_per_tick = parts(self.tick_length(), dt).max(fewest);
    }

    pub fn left_in_tick(&self) -> u64 {
        self.steps_per_tick - self.into_tick
    }

    pub fn step(&mut self) {
        (self.steps, self.into_tick) = (self.steps + 1, (self.into_tick + 1) % self.steps_per_tick);
        self.ticks += u64::from(self.into_tick == 0);
    }

    /// Exactly k / fps at frame k.
    pub fn time(&self) -> f64 {
        let (frames, ticks) =
            (self.ticks / self.ticks_per_frame, self.ticks % self.ticks_per_frame);
        self.time_of_frame(frames)
            + (ticks as f64 * self.tick_length() + self.into_tick as f64 * self.dt())
    }

    /// Times that differ by less are the same.
    pub fn slack(&self) -> f64 {
        2.0 * ROUNDING * self.longest_dt()
    }

    /// The whole steps of the present length from now until `time`, and the seconds left over.
    pub fn until(&self, time: f64) -> (u64, f64) {
        let span = time - self.time();
        let steps = ((span + 0.5 * self.slack()) / self.dt()).floor() as u64;
        let rest = span - steps as f64 * self.dt();
        (steps, if rest > 0.5 * self.slack() { rest } else { 0.0 })
    }

    pub fn time_of_frame(&self, frame: u64) -> f64 {
        self.start + frame as f64 / self.fps
    }

    /// The last frame by `time`.
    pub fn frame_by(&self, time: f64) -> u64 {
        ((time - self.start + 0.5 * self.slack()) * self.fps) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_fall_on_exact_times_after_hours() {
        let clock = Clock::new(60.0, 7e-4, false);
        assert_eq!(clock.until(36_000.0), (24 * 60 * 36_000, 0.0));
        assert_eq!(Clock { ticks: 60 * 36_000, ..clock }.time(), 36_000.0);
    }

    #[test]
    fn shorter_steps_keep_the_time_within_a_tick() {
        let mut clock = Clock::new(10.0, 0.01, false);
        (0..13).for_each(|_| clock.step());
        let fitted = clock.fitted(0.004);
        assert!((fitted.time() - 0.13).abs() < 1e-15 && fitted.dt() <= 0.004);
        assert_eq!(clock.fitted(clock.longest_dt()).dt(), clock.dt());
    }

    #[test]
    fn split_ticks_keep_the_time() {
        let mut clock = Clock::new(10.0, 0.001, false);
        (0..137).for_each(|_| clock.step());
        let split = clock.split_ticks(&Clock::new(10.0, 0.001, true));
        assert!((split.time() - 0.137).abs() < 1e-15 && split.is_sound());
        assert_eq!(split.ticks_per_frame, 7);
    }

    #[test]
    fn a_step_that_divides_the_frame_is_kept() {
        assert_eq!(Clock::new(10.0, 0.001, false).steps_per_tick, 100);
    }

    #[test]
    fn ticks_of_any_steps_end_on_the_frame() {
        let mut clock = Clock::new(10.0, 0.0021, true);
        for (limit, steps) in [(1.0, 16), (0.001, 34), (0.002, 27)] {
            clock.limit_step(limit);
            assert_eq!(clock.left_in_tick(), steps);
            (0..steps).for_each(|_| clock.step());
        }
        assert_eq!((clock.time(), clock.steps), (0.1, 77));
    }
}
