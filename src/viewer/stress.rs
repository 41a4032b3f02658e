//! The stress test: more and more particles, until real time or the frame rate is lost.

use std::time::Instant;

use serde::Serialize;

use crate::error::Error;
use crate::output::{Panel, Style};

/// Wall seconds for each count: before it is measured, and while it is.
const WARM_UP: f64 = 0.6;
const MEASURED: f64 = 2.0;
/// Of real time: steps come in whole frames.
const KEPT_UP: f64 = 0.95;
/// Counts that are this close bracket the limit well enough.
const CLOSE: f64 = 1.15;
const FEWEST: f64 = 100.0;

#[derive(Clone, Copy, Serialize)]
pub struct Trial {
    pub particles: u64,
    /// Simulated seconds to a second of the wall clock, and to a second of the simulation's work.
    pub real_time_factor: f64,
    pub possible_real_time_factor: f64,
    pub frames_per_second: f64,
    pub held: bool,
    #[serde(skip)]
    asked: f64,
}

/// A plot's title, its bar, and its points against the count.
pub type Curve = (&'static str, f64, Vec<(f64, f64)>);

/// Amounts that only grow.
#[derive(Clone, Copy)]
pub struct Reading {
    pub at: Instant,
    pub frames: u64,
    pub simulated_seconds: f64,
    pub busy_seconds: f64,
}

#[derive(Clone)]
pub struct Stress {
    /// By count.
    pub trials: Vec<Trial>,
    pub least_frame_rate: f64,
    /// The count in hand; `None` when the test is over.
    pub asked: Option<f64>,
    /// At its first frame, and at the end of its warm-up.
    first: Option<Reading>,
    warm: Option<Reading>,
    /// Why it could go no further, if not for speed.
    pub refusal: Option<String>,
}

impl Stress {
    /// A software adapter is held to a lower frame rate.
    pub fn new(is_hardware: bool) -> Self {
        let (least_frame_rate, count) = if is_hardware { (30.0, 8000.0) } else { (10.0, 500.0) };
        let (trials, first, warm, refusal) = Default::default();
        Self { trials, least_frame_rate, asked: Some(count), first, warm, refusal }
    }

    /// For each frame while the count in hand runs. Returns whether the test has moved on.
    pub fn observe(&mut self, now: Reading, particles: u64) -> bool {
        let since = |then: Reading| (now.at - then.at).as_secs_f64();
        // A driver may compile its shaders in the first frames.
        let first = *self.first.get_or_insert(now);
        if since(first) > WARM_UP && now.frames > first.frames + 2 && now.simulated_seconds > 0.0 {
            self.warm.get_or_insert(now);
        }
        let (Some(warm), Some(asked)) = (self.warm.filter(|it| since(*it) > MEASURED), self.asked)
        else {
            return false;
        };
        let simulated = now.simulated_seconds - warm.simulated_seconds;
        let real_time_factor = simulated / since(warm);
        let frames_per_second = (now.frames - warm.frames) as f64 / since(warm);
        self.trials.push(Trial {
            particles,
            real_time_factor,
            possible_real_time_factor: simulated / (now.busy_seconds - warm.busy_seconds).max(1e-9),
            frames_per_second,
            held: real_time_factor >= KEPT_UP && frames_per_second >= self.least_frame_rate,
            asked,
        });
        self.trials.sort_by_key(|it| it.particles);
        (self.asked, self.first, self.warm) = (self.next(), None, None);
        true
    }

    fn next(&self) -> Option<f64> {
        let asked = |held| self.trials.iter().filter(move |it| it.held == held).map(|it| it.asked);
        let (held, lost) = (asked(true).reduce(f64::max), asked(false).reduce(f64::min));
        let next = match (held, lost) {
            (Some(held), None) => 2.0 * held,
            (Some(held), Some(lost)) if lost > CLOSE * held => (held * lost).sqrt(),
            (None, Some(lost)) if lost > 2.0 * FEWEST => 0.5 * lost,
            _ => return None,
        };
        Some(next.round())
    }

    /// The count in hand could not run. A scene with fine parts has a least count.
    pub fn refused(&mut self, error: &Error) {
        let is_too_few =
            |it: &f64| self.trials.is_empty() && matches!(error, Error::Input { .. }) && *it < 1e6;
        self.asked = self.asked.filter(is_too_few).map(|count| 2.0 * count);
        self.refusal = self.asked.is_none().then(|| error.to_string());
    }

    pub fn best(&self) -> Option<&Trial> {
        self.trials.iter().filter(|it| it.held).max_by_key(|it| it.particles)
    }

    /// The count to go on with.
    pub fn best_asked(&self) -> Option<f64> {
        self.best().or(self.trials.first()).map(|it| it.asked)
    }

    pub fn verdict(&self) -> String {
        let bar = format!("in real time at {} frames/s or more", self.least_frame_rate);
        let beyond = match (self.trials.iter().find(|it| !it.held), &self.refusal) {
            (Some(lost), _) if lost.frames_per_second < self.least_frame_rate => {
                format!("at {} it loses the frame rate", lost.particles)
            }
            (Some(lost), _) => format!("at {} it loses real time", lost.particles),
            (None, refusal) => refusal.clone().unwrap_or("no more were tried".to_owned()),
        };
        match self.best() {
            Some(best) => {
                format!("this machine holds {} particles {bar}; {beyond}", best.particles)
            }
            None => format!("this machine holds no count that was tried {bar}; {beyond}"),
        }
    }

    pub fn curves(&self) -> [Curve; 2] {
        let points = |part: fn(&Trial) -> f64| {
            self.trials.iter().map(|it| (it.particles as f64, part(it))).collect()
        };
        [
            ("× real time that it could run at", 1.0, points(|it| it.possible_real_time_factor)),
            ("frames/s", self.least_frame_rate, points(|it| it.frames_per_second)),
        ]
    }

    pub fn panels(&self) -> [Panel; 2] {
        self.curves().map(|(title, bar, points)| {
            Panel::logarithmic("particles", title)
                .with("", Style::Line, points.clone())
                .with("", Style::Measurement, points.clone())
                .with("the least wanted", Style::Theory, points.iter().map(|it| (it.0, bar)))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// On a machine whose speed and frame rate are these functions of the count.
    fn verdict(speed: impl Fn(f64) -> f64, frame_rate: impl Fn(f64) -> f64) -> (u64, String) {
        let (mut stress, start) = (Stress::new(true), Instant::now());
        while let Some(count) = stress.asked {
            let reading = |frames: u64| {
                let seconds = frames as f64 / frame_rate(count);
                let simulated_seconds = seconds * speed(count).min(1.0);
                let at = start + Duration::from_secs_f64(seconds);
                Reading {
                    at,
                    frames,
                    simulated_seconds,
                    busy_seconds: simulated_seconds / speed(count),
                }
            };
            assert!((0..1000).any(|frame| stress.observe(reading(frame), count as u64)));
        }
        (stress.best().map_or(0, |it| it.particles), stress.verdict())
    }

    #[test]
    fn it_finds_the_limit_that_comes_first_and_names_it() {
        let (count, text) = verdict(|count| 0.95 * 3e5 / count, |_| 60.0);
        assert!((260_000..=300_000).contains(&count) && text.contains("loses real time"), "{text}");
        let (count, text) = verdict(|count| 3e5 / count, |count| (30.0 * 3e3 / count).min(60.0));
        assert!((2600..=3000).contains(&count) && text.contains("loses the frame rate"), "{text}");
        assert!(verdict(|_| 0.5, |_| 60.0).1.contains("no count"));
    }
}
