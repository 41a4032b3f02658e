//! Probe samples at a fixed rate. One that falls between two steps is interpolated, so that the
//! rate never changes the step.

use std::collections::VecDeque;

use super::clock::Clock;
use super::instruments::Question;

pub struct Recording {
    pub(super) rate: f64,
    /// The samples that have been asked for in full, and those that have become rows.
    pub(super) asked: u64,
    pub(super) made: u64,
    /// With their times.
    pub waiting: VecDeque<(f64, Question)>,
    pub(super) last: Option<(f64, Vec<f64>)>,
    /// Each is the time, and then the columns.
    pub rows: Vec<Vec<f64>>,
}

impl Recording {
    pub fn new(rate: f64) -> Self {
        Self { rate, asked: 0, made: 0, waiting: VecDeque::new(), last: None, rows: Vec::new() }
    }

    /// The steps from now to the next state that a sample needs, if that is within the tick.
    pub fn steps_to_sample(&mut self, clock: &Clock) -> u64 {
        loop {
            let due = self.asked as f64 / self.rate;
            let (before, rest) = clock.until(due);
            let (left, tick_end) = (clock.left_in_tick(), clock.left_in_tick() as f64 * clock.dt());
            match before {
                0 if rest > 0.0 => return 1,
                0 => self.asked += 1,
                // The next tick's first step may be longer than these.
                _ if due - clock.time() < tick_end + clock.longest_dt() => return before.min(left),
                _ => return u64::MAX,
            }
        }
    }

    /// Makes the rows that are due by `time`. `slack` is the rounding in a time.
    pub fn add(&mut self, time: f64, values: Vec<f64>, slack: f64) {
        let (earlier, before) = self.last.take().unwrap_or_else(|| (time, values.clone()));
        while self.made as f64 / self.rate <= time + slack {
            let due = self.made as f64 / self.rate;
            let part = if due < time - slack { (time - due) / (time - earlier) } else { 0.0 };
            let between =
                values.iter().zip(&before).map(|(now, before)| now + part * (before - now));
            self.rows.push([due].into_iter().chain(between).collect());
            self.made += 1;
        }
        self.last = Some((time, values));
    }

    /// Adds the last values as a row, unless they fell on a sample.
    pub fn close(&mut self, slack: f64) {
        let newest = self.made.saturating_sub(1) as f64 / self.rate;
        if let Some((time, values)) = self.last.take().filter(|(time, _)| *time > newest + slack) {
            self.rows.push([vec![time], values].concat());
        }
    }
}
