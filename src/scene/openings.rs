//! Emitters and drains, as plain values.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3};

use crate::geometry::{Bounds, Shape, Solids};

/// The seconds of an emitter without a `stop` that a count of particles stands for. It is not the
/// duration, so that a longer run has the same spacing.
const COUNTED_SECONDS: f64 = 4.0;
/// Radii of the nozzle for which a jet that meets nothing is followed.
const JET_LENGTH: f64 = 20.0;
const JET_PARTS: u32 = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    /// The middle of its mouth.
    pub position: DVec3,
    /// Its y is the way that it pours.
    pub axes: DMat3,
    /// Of the mouth, along its x and z. In 2D the second is zero.
    pub half: DVec2,
    pub is_round: bool,
    pub speed: Schedule,
    pub rides: Option<usize>,
    pub liquid: usize,
    /// Else it pours the scene's first.
    pub names_liquid: bool,
}

#[derive(Clone, Debug)]
pub struct Drain {
    pub shape: Shape,
    /// Its start and its stop.
    pub open: [f64; 2],
    pub rides: Option<usize>,
}

/// A speed that is linear between its rows, holds beyond them, and is zero unless it is `open`.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    pub open: [f64; 2],
    /// A time, its speed, and the length poured since the first row.
    rows: Arc<Vec<[f64; 3]>>,
}

impl Schedule {
    /// There must be a row.
    pub fn new(open: [f64; 2], speeds: &[(f64, f64)]) -> Self {
        let rows = speeds.iter().scan(None, |last: &mut Option<[f64; 3]>, &(time, speed)| {
            let length = last.map_or(0.0, |it| it[2] + 0.5 * (it[1] + speed) * (time - it[0]));
            Some(*last.insert([time, speed, length]))
        });
        Self { open, rows: Arc::new(rows.collect()) }
    }

    /// The length of the jet that has left the mouth by `time`.
    pub fn poured(&self, time: f64) -> f64 {
        let since_first_row = |time: f64| {
            let next = self.rows.partition_point(|row| row[0] <= time);
            let [from, speed, length] = self.rows[next.saturating_sub(1)];
            let gain = match self.rows.get(next).filter(|_| next > 0) {
                Some([to, next_speed, _]) => (next_speed - speed) / (to - from),
                None => 0.0,
            };
            length + (time - from) * (speed + 0.5 * gain * (time - from))
        };
        since_first_row(time.clamp(self.open[0], self.open[1])) - since_first_row(self.open[0])
    }

    pub fn top_speed(&self) -> f64 {
        self.rows.iter().map(|row| row[1]).fold(0.0, f64::max)
    }
}

impl Emitter {
    /// In 2D, its width.
    pub fn area(&self) -> f64 {
        match self.half.y {
            0.0 => 2.0 * self.half.x,
            other => self.half.x * other * if self.is_round { PI } else { 4.0 },
        }
    }

    fn volume_by(&self, time: f64) -> f64 {
        self.area() * self.speed.poured(time)
    }

    /// What it adds to the volume that a count of particles stands for.
    pub fn counted_volume(&self) -> f64 {
        let [start, stop] = self.speed.open;
        let last_row = self.speed.rows.last().map_or(start, |row| row[0]);
        self.volume_by(if stop.is_finite() { stop } else { last_row.max(start + COUNTED_SECONDS) })
    }

    /// In a run of this length. A short one gets the first seconds too, for a viewer that goes on.
    pub fn volume_in_run(&self, duration: f64) -> f64 {
        self.volume_by(duration.max(self.speed.open[0] + COUNTED_SECONDS))
    }

    /// Around its mouth, and around its jet as far as that flies freely.
    pub fn extent(&self, solids: &Solids, gravity: DVec3) -> Bounds {
        let (speed, radius) = (self.speed.top_speed(), self.half.max_element());
        let (velocity, length) = (speed * self.axes.y_axis, JET_LENGTH * radius);
        let rising = (-velocity.dot(gravity) / gravity.length_squared()).max(0.0);
        let flight = 2.0 * rising + (length / speed).min((2.0 * length / gravity.length()).sqrt());
        let mut path = vec![self.position];
        for part in 1..=JET_PARTS {
            let (from, time) =
                (path[path.len() - 1], flight * f64::from(part) / f64::from(JET_PARTS));
            let to = self.position + time * (velocity + 0.5 * time * gravity);
            let (direction, way) = (to - from).normalize_and_length();
            let stop = solids.free_path(from, direction, way, 0.01 * radius);
            path.push(stop.map_or(to, |way| from + way * direction));
            if stop.is_some() {
                break;
            }
        }
        let sides = self.half.x * self.axes.x_axis.abs() + self.half.y * self.axes.z_axis.abs();
        Bounds::around(path.into_iter().chain([self.position - sides, self.position + sides]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schedule_pours_the_integral_of_its_speed_while_it_is_open() {
        let schedule = Schedule::new([0.5, 5.0], &[(1.0, 2.0), (3.0, 4.0), (4.0, 1.0)]);
        let poured = [0.0, 1.0, 2.0, 3.0, 4.0, 9.0].map(|time| schedule.poured(time));
        assert_eq!(poured, [0.0, 1.0, 3.5, 7.0, 9.5, 10.5]);
    }
}
