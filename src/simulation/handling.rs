//! From where a user's pointer is to what the hand does in each step. A pointer can jump; the hand
//! follows it no faster than the liquid can bear.

use glam::{DQuat, DVec3};

use super::Plan;
use super::following::{CARRYING_SPEED, Follower, carrying_speed};
use super::steering::Steering;
use crate::geometry::{Drive, Form, Pose};
use crate::physics::{AFTERMATH, Brush, Grip, Hand, Pull, Spout};

/// Of the speed of the flow: that with which liquid leaves the hand.
const POURING_SPEED: f64 = 0.4;
/// Of the size of the scene: how far the solids may be carried.
const REACH: f64 = 0.6;
/// Radians by which they may be tilted.
const MOST_TILT: f64 = 2.2;
/// Of the weight of a body and of the liquid that it can displace: the hardest pull on it.
const STRENGTH: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    Stir,
    Push,
    Pull,
}

/// What the user asks for, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Touch {
    #[default]
    None,
    /// Within `radius` of the line through `point` along the unit `axis`.
    Liquid { stroke: Stroke, point: DVec3, axis: DVec3, radius: f64 },
    /// Downwards, from this point.
    Pour(DVec3),
    /// From where they belong, to which they go back when let go. `turn` is an axis times radians.
    Solids { shift: DVec3, turn: DVec3 },
    /// In solver units.
    Body { held: Held, goal: DVec3 },
}

/// A line of sight, along the unit `axis`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub point: DVec3,
    pub axis: DVec3,
}

/// The point of a free body that was taken hold of, in solver units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Held {
    pub body: usize,
    /// As `Pull` has it.
    pub anchor: DVec3,
    /// Where it was then.
    pub place: DVec3,
}

/// In metres.
#[derive(Clone, Copy, Default)]
pub struct Handling {
    pub touch: Touch,
    pub keys: Option<u32>,
    pub steering: Steering,
    /// Trails the stirring point, which gives the stroke its velocity.
    wake: Option<DVec3>,
    /// The length of all that it has poured, in spacings.
    poured: f64,
    /// Where it last poured, and the steps for which that still counts.
    spout: (DVec3, u32),
    shift: Follower,
    /// As the arc that the farthest corner sweeps.
    turn: Follower,
}

impl Handling {
    /// The hand at the end of a step of `dt` seconds.
    pub(super) fn advance(&mut self, plan: &Plan, dt: f64) -> Hand {
        Hand {
            brush: self.brush(plan, dt),
            grip: self.grip(plan, dt),
            pull: self.pull(plan, dt),
            spout: self.spout(plan, dt),
            keys: self.keys,
            ..Hand::IDLE
        }
    }

    /// With the solids where they are, and nothing moving.
    pub(super) fn at_rest(&self, plan: &Plan) -> Hand {
        let grip = self.pose(plan).map(|pose| Grip { pose, drive: Drive::default() });
        Hand { grip, keys: self.keys, ..Hand::IDLE }
    }

    fn pull(&self, plan: &Plan, dt: f64) -> Option<(usize, Pull)> {
        let Touch::Body { held: Held { body, anchor, .. }, goal } = self.touch else { return None };
        let (bodies, speed) = (&plan.model.bodies, plan.settings.flow_speed);
        let parts = plan.model.walls.solids.0.iter().filter(|solid| solid.body == Some(body));
        let sizes = parts.map(|part| part.shape.local_bounds().size().max(DVec3::ONE));
        let displaced =
            sizes.map(DVec3::element_product).sum::<f64>() * f64::from(plan.slots() > 0);
        let pull = Pull {
            anchor,
            goal,
            top_speed: CARRYING_SPEED * speed / plan.units.spacing,
            quickness: (3.0 * speed / arm(plan)).min(0.1 / dt),
            strength: STRENGTH
                * bodies.acceleration
                * (1.0 + displaced * bodies.each[body].inverse_mass),
        };
        Some((body, pull))
    }

    fn spout(&mut self, plan: &Plan, dt: f64) -> Option<Spout> {
        let before = self.poured;
        self.spout.1 = self.spout.1.saturating_sub(1);
        if let Touch::Pour(point) = self.touch {
            self.poured += POURING_SPEED * plan.settings.flow_speed * dt / plan.units.spacing;
            self.spout = (point.clamp(plan.extent.min, plan.extent.max), AFTERMATH);
        }
        let center = plan.units.to_solver(self.spout.0);
        (self.spout.1 > 0).then_some(Spout { center, poured: [before, self.poured] })
    }

    fn brush(&mut self, plan: &Plan, dt: f64) -> Option<Brush> {
        let Touch::Liquid { stroke, point, axis, radius } = self.touch else {
            self.wake = None;
            return None;
        };
        let (speed, spacing) = (plan.settings.flow_speed, plan.units.spacing);
        let radius = radius.max(2.0 * spacing);
        let lag = (point - self.wake.unwrap_or(point)).clamp_length_max(radius);
        let velocity = 0.8 * speed * lag / radius;
        self.wake = Some(point - lag + dt * velocity);
        let (dragged, inward, lift) = match stroke {
            Stroke::Stir => (1.0, 0.0, 0.0),
            Stroke::Push => (0.0, -0.7, 0.0),
            Stroke::Pull => (0.7, 0.25, 1.0),
        };
        Some(Brush {
            center: plan.units.to_solver(point),
            axis,
            radius: radius / spacing,
            velocity: dragged * velocity / spacing,
            inward: inward * speed / spacing,
            rate: (2.0 * speed / radius).min(0.25 / dt),
            lift,
        })
    }

    fn grip(&mut self, plan: &Plan, dt: f64) -> Option<Grip> {
        let asked = match self.touch {
            Touch::Solids { shift, turn } => Some((shift, turn)),
            _ => None,
        };
        let arm = arm(plan);
        if asked.is_none() && self.shift.at.length().max(self.turn.at.length()) < 1e-9 * arm {
            (self.shift, self.turn) = Default::default();
            return None;
        }
        let (shift, turn) = asked.unwrap_or_default();
        let turn = turn.clamp_length_max(MOST_TILT);
        let shift = shift.clamp_length_max(REACH * 2.0 * arm);
        // What is tilted is lifted too, to stay above the floor.
        let shift = shift.with_y(shift.y.max(lowest(plan, DVec3::ZERO) - lowest(plan, turn)));

        let speed = plan.settings.flow_speed;
        let top_speed = carrying_speed(plan);
        let quickness = (3.0 * speed / arm).min(0.1 / dt);
        let stepped = |mut from: Self| {
            from.shift.follow(shift, top_speed, quickness, dt);
            from.turn.follow(arm * turn, top_speed, quickness, dt);
            from
        };
        let next = stepped(*self);
        let poses = [*self, next, stepped(next)].map(|it| it.pose_in(plan));
        *self = next;
        Some(Grip { pose: poses[1], drive: Drive::through(poses, poses[1].pivot, dt) })
    }

    /// Of the solids, in solver units, if they are not where they belong.
    pub(super) fn pose(&self, plan: &Plan) -> Option<Pose> {
        (self.shift.at != DVec3::ZERO || self.turn.at != DVec3::ZERO).then(|| self.pose_in(plan))
    }

    fn pose_in(&self, plan: &Plan) -> Pose {
        Pose {
            pivot: plan.units.to_solver(plan.extent.center()),
            shift: self.shift.at / plan.units.spacing,
            turn: DQuat::from_scaled_axis(self.turn.at / arm(plan)),
        }
    }
}

/// From the middle of the scene to its corners.
fn arm(plan: &Plan) -> f64 {
    0.5 * plan.extent.size().length()
}

/// In metres: the lowest point of the loose solids, turned about the middle of the scene.
fn lowest(plan: &Plan, turn: DVec3) -> f64 {
    let pivot = plan.units.to_solver(plan.extent.center());
    let pose = Pose { pivot, shift: DVec3::ZERO, turn: DQuat::from_scaled_axis(turn) };
    let loose = plan.model.walls.solids.0.iter().filter(|solid| solid.is_loose);
    let heights =
        loose.map(|solid| pose.shape(&solid.shape)).filter_map(|shape| match shape.form {
            Form::Sphere => Some(shape.center.y - shape.half.y - shape.thickness),
            _ => shape.bounds().map(|bounds| bounds.min.y),
        });
    plan.units.spacing * heights.reduce(f64::min).unwrap_or(0.0)
}
