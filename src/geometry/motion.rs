//! The prescribed motion of a solid, as a function of time.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::{Shape, Spline};

#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    /// What the solid turns about, where that is at the start.
    pub pivot: DVec3,
    /// The path's metres, in the solid's unit of length.
    pub metre: f64,
    /// Along each periodic axis that the solid travels, the period; else zero.
    pub lap: DVec3,
    pub path: Path,
}

/// Angles are in radians, about fixed x, then y, then z.
#[derive(Clone, Debug, PartialEq)]
pub enum Path {
    Oscillate {
        amplitude: DVec3,
        angles: DVec3,
        period: f64,
        window: Window,
    },
    Spin {
        angular_velocity: DVec3,
        window: Window,
    },
    /// Three displacements, then three angles.
    Table(Arc<Spline<6>>),
}

/// The motion eases in after `start` and out before `stop`, over `ramp` seconds each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub start: f64,
    pub stop: f64,
    pub ramp: f64,
}

/// A turn about a pivot, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub pivot: DVec3,
    pub shift: DVec3,
    pub turn: DQuat,
}

/// How a rigid body moves at an instant, at one point of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drive {
    pub velocity: DVec3,
    pub spin: DVec3,
    pub acceleration: DVec3,
    pub spin_rate: DVec3,
}

pub fn turn_by(angles: DVec3) -> DQuat {
    DQuat::from_rotation_z(angles.z)
        * DQuat::from_rotation_y(angles.y)
        * DQuat::from_rotation_x(angles.x)
}

impl Window {
    /// The strength of the motion, from 0 to 1, and its integral over time.
    fn envelope(self, time: f64) -> (f64, f64) {
        let (time, ramp) = (time.clamp(self.start, self.stop), self.ramp);
        if ramp == 0.0 {
            return (1.0, time - self.start);
        }
        let rise = |from: f64| {
            let x = ((time - from) / ramp).clamp(0.0, 1.0);
            let beyond = (time - from - ramp).max(0.0);
            (x * x * (3.0 - 2.0 * x), ramp * x.powi(3) * (1.0 - 0.5 * x) + beyond)
        };
        let (up, down) = (rise(self.start), rise(self.stop - ramp));
        (up.0 - down.0, up.1 - down.1)
    }

    /// Each stretch of time in which the motion does something new.
    fn stretches(self, period: f64) -> Vec<[f64; 2]> {
        let Self { start, stop, ramp } = self;
        let full = start + ramp;
        let stretches = [[start, full], [full, (full + period).min(stop)], [stop - ramp, stop]];
        stretches.into_iter().filter(|[from, to]| to.is_finite() && to >= from).collect()
    }
}

impl Path {
    fn shift_and_turn(&self, time: f64) -> (DVec3, DQuat) {
        match self {
            Self::Oscillate { amplitude, angles, period, window } => {
                let phase = (time.clamp(window.start, window.stop) - window.start) / period;
                let swing = window.envelope(time).0 * (TAU * phase).sin();
                (swing * amplitude, turn_by(swing * angles))
            }
            Self::Spin { angular_velocity, window } => {
                (DVec3::ZERO, DQuat::from_scaled_axis(window.envelope(time).1 * angular_velocity))
            }
            Self::Table(spline) => {
                let [x, y, z, angles @ ..] = spline.at(time);
                (DVec3::new(x, y, z), turn_by(angles.into()))
            }
        }
    }
}

impl Motion {
    /// Without a pivot it turns about the shape's `center`.
    pub fn new(path: Path, center: DVec3, pivot: Option<DVec3>) -> Self {
        let pivot = pivot.unwrap_or(center + path.shift_and_turn(0.0).0);
        Self { pivot, metre: 1.0, lap: DVec3::ZERO, path }
    }

    /// Where a shape that is given so starts: a table may start away from zero.
    pub fn starting(&self, shape: &Shape) -> Shape {
        let (shift, turn) = self.path.shift_and_turn(0.0);
        Pose { pivot: self.pivot - shift, shift, turn }.shape(shape)
    }

    pub fn starts_displaced(&self) -> bool {
        self.path.shift_and_turn(0.0) != (DVec3::ZERO, DQuat::IDENTITY)
    }

    /// From where the solid is at the start.
    pub fn pose(&self, time: f64) -> Pose {
        let [(from, first), (to, now)] = [0.0, time].map(|time| self.path.shift_and_turn(time));
        Pose { pivot: self.pivot, shift: self.metre * (to - from), turn: now * first.inverse() }
    }

    /// For the point that starts at `point`, by central differences over `span` seconds to each
    /// side. A jump in speed then acts as the impulse that it is.
    pub fn drive(&self, point: DVec3, time: f64, span: f64) -> Drive {
        let [before, now, after] =
            [time - span, time, time + span].map(|it| self.pose(it.max(0.0)));
        Drive::through([before, now, after], point, span)
    }

    /// Times that between them show all that the motion does, each with a span to differentiate over.
    pub fn samples(&self) -> Vec<(f64, f64)> {
        let (stretches, parts, period) = match &self.path {
            Path::Oscillate { period, window, .. } => (window.stretches(*period), 32, *period),
            Path::Spin { angular_velocity, window } => {
                let period = TAU / angular_velocity.length().max(1e-9);
                (window.stretches(period), 32, period)
            }
            Path::Table(spline) => {
                // The rows of a long table lie close enough to show it all.
                let parts = if spline.intervals().count() > 2000 { 1 } else { 4 };
                (spline.intervals().collect(), parts, f64::INFINITY)
            }
        };
        let within = |[from, to]: [f64; 2]| {
            let span = 1e-3 * if to > from { period.min(to - from) } else { period };
            (0..=parts).map(move |at| (from + (to - from) * f64::from(at) / f64::from(parts), span))
        };
        stretches.into_iter().flat_map(within).filter(|(time, _)| *time >= 0.0).collect()
    }
}

impl Pose {
    pub fn point(&self, point: DVec3) -> DVec3 {
        point + self.shift + (self.turn * (point - self.pivot) - (point - self.pivot))
    }

    pub fn direction(&self, direction: DVec3) -> DVec3 {
        self.turn * direction
    }

    pub fn shape(&self, shape: &Shape) -> Shape {
        let axes = glam::DMat3::from_quat(self.turn) * shape.axes;
        Shape { center: self.point(shape.center), axes, ..shape.clone() }
    }
}

impl Drive {
    /// At the middle one of three poses `span` seconds apart, for the point that starts at `point`.
    pub fn through([before, now, after]: [Pose; 3], point: DVec3, span: f64) -> Self {
        let rates = |from: Pose, to: Pose| {
            let turn = to.turn * from.turn.inverse();
            let turn = if turn.w < 0.0 { -turn } else { turn };
            // `to_scaled_axis` rounds small turns to nothing.
            let (axis, sine) = turn.xyz().normalize_and_length();
            let spin = if sine > 0.0 { 2.0 * sine.atan2(turn.w) * axis } else { DVec3::ZERO };
            ((to.point(point) - from.point(point)) / span, spin / span)
        };
        let (earlier, later) = (rates(before, now), rates(now, after));
        Self {
            velocity: 0.5 * (earlier.0 + later.0),
            spin: 0.5 * (earlier.1 + later.1),
            acceleration: (later.0 - earlier.0) / span,
            spin_rate: (later.1 - earlier.1) / span,
        }
    }

    /// Of the point that is `arm` away.
    #[inline]
    pub fn velocity_at(&self, arm: DVec3) -> DVec3 {
        self.velocity + self.spin.cross(arm)
    }

    #[inline]
    pub fn acceleration_at(&self, arm: DVec3) -> DVec3 {
        self.acceleration + self.spin_rate.cross(arm) + self.spin.cross(self.spin.cross(arm))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn motion(path: Path) -> Motion {
        Motion { pivot: DVec3::X, metre: 1.0, lap: DVec3::ZERO, path }
    }

    #[test]
    fn a_spin_ramps_up_and_down_and_has_its_centripetal_acceleration() {
        let window = Window { start: 1.0, stop: 9.0, ramp: 2.0 };
        let spin = motion(Path::Spin { angular_velocity: 3.0 * DVec3::Z, window });
        let rate = |time| spin.drive(DVec3::ZERO, time, 1e-4).spin.z;
        for (time, expected) in [(0.5, 0.0), (2.0, 1.5), (5.0, 3.0), (8.0, 1.5), (20.0, 0.0)] {
            assert!((rate(time) - expected).abs() < 1e-6, "at {time} s");
        }
        let angle = 3.0 * 6.0_f64;
        let end = DVec3::X - DVec3::new(angle.cos(), angle.sin(), 0.0);
        assert!(spin.pose(20.0).point(DVec3::ZERO).distance(end) < 1e-12);
        let arm = spin.pose(5.0).point(DVec3::ZERO) - DVec3::X;
        assert!(spin.drive(DVec3::ZERO, 5.0, 1e-4).acceleration.distance(-9.0 * arm) < 1e-5);
        assert!(spin.drive(DVec3::X, 5.0, 1e-4).acceleration_at(arm).distance(-9.0 * arm) < 1e-5);
    }

    #[test]
    fn an_oscillation_that_stops_mid_swing_holds_its_pose() {
        let window = Window { start: 0.0, stop: 0.5, ramp: 0.0 };
        let path =
            Path::Oscillate { amplitude: DVec3::Y, angles: DVec3::ZERO, period: 2.0, window };
        assert!(motion(path).pose(7.0).point(DVec3::ZERO).distance(DVec3::Y) < 1e-12);
    }
}
