//! One rigid body, and a step of its motion. Twin of `shaders/bodies/body.wgsl`.
//!
//! Forces, torques, momenta and inertia are all for a unit of the body's mass.

use glam::{DMat3, DQuat, DVec3};

use super::Step;
use crate::geometry::{Drive, Pose};

/// The part of the way to its true acceleration that a heavy body's smoothed one goes in a step.
pub const SMOOTHING: f64 = 0.25;

/// A force and a torque about the centre of mass, or the rates that they cause.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    pub linear: DVec3,
    pub angular: DVec3,
}

/// What does not change.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub inverse_mass: f64,
    /// Both as they are at the start.
    pub inertia: DMat3,
    pub start: DVec3,
    /// 1 for each fixed axis that it can move along, and turn about; else 0.
    pub moves: DVec3,
    pub turns: DVec3,
    /// The particles that can press on it from one direction, over its mass.
    pub give: f64,
}

/// Between steps its rates are half a step behind, as the particles' are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyState {
    pub position: DVec3,
    pub velocity: DVec3,
    /// From the start.
    pub turn: DQuat,
    pub momentum: DVec3,
    pub spin: DVec3,
    /// From a torque to the rate of its spin.
    pub response: DMat3,
    /// The acceleration that the liquid is shown. The true one would feed back, a step late.
    pub smoothed: Twist,
    /// Of the liquid, since the last step.
    pub load: Twist,
    /// All else in the last step, but for contacts that hit or slide.
    pub driven: Twist,
    /// In all its touches since it was first clear of all solids: the greatest speed at one, and
    /// 1 − cos of the greatest tilt. Until then the speed is negative.
    pub hardest: f64,
    pub lean: f64,
    pub touches: bool,
}

impl std::ops::Add for Twist {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Twist {
    /// Of a force at the end of `arm`.
    #[inline]
    pub fn of(arm: DVec3, force: DVec3) -> Self {
        Self { linear: force, angular: arm.cross(force) }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { linear: factor * self.linear, angular: factor * self.angular }
    }

    /// Of the point at the end of `arm`.
    #[inline]
    pub fn at(self, arm: DVec3) -> DVec3 {
        self.linear + self.angular.cross(arm)
    }
}

impl Body {
    pub fn starting(&self, velocity: DVec3, spin: DVec3) -> BodyState {
        BodyState {
            position: self.start,
            velocity,
            turn: DQuat::IDENTITY,
            momentum: self.turns * (self.inertia * spin),
            spin,
            response: self.response(DQuat::IDENTITY),
            smoothed: Twist::default(),
            load: Twist::default(),
            driven: Twist::default(),
            hardest: -1.0,
            lean: 0.0,
            touches: false,
        }
    }

    pub fn turned_inertia(&self, turn: DQuat) -> DMat3 {
        let axes = DMat3::from_quat(turn);
        axes * self.inertia * axes.transpose()
    }

    /// The inverse of the inertia among the axes that are not locked.
    fn response(&self, turn: DQuat) -> DMat3 {
        let free = DMat3::from_diagonal(self.turns);
        let among = free * self.turned_inertia(turn) * free;
        free * (among + DMat3::from_diagonal(1.0 - self.turns)).inverse() * free
    }

    #[inline]
    pub fn rates(&self, state: &BodyState, push: Twist) -> Twist {
        Twist { linear: self.moves * push.linear, angular: state.response * push.angular }
    }

    /// The acceleration of a point along `direction`, from a unit of force there.
    pub fn compliance(&self, state: &BodyState, arm: DVec3, direction: DVec3) -> f64 {
        self.rates(state, Twist::of(arm, direction)).at(arm).dot(direction)
    }

    /// The kick and the drift under the `total` of all forces, and the `mending` of overlaps. The turn
    /// takes the spin of its own midpoint, which makes it second order.
    pub fn advance(&self, state: &mut BodyState, [total, mending]: [Twist; 2], step: &Step) {
        let (rates, mended) = (self.rates(state, total), self.rates(state, mending).times(step.dt));
        let smoothing = SMOOTHING / (1.0 + self.give);
        state.smoothed = state.smoothed.times(1.0 - smoothing) + rates.times(smoothing);
        state.velocity += step.kick * rates.linear;
        state.momentum += step.kick * self.turns * total.angular;
        state.position += step.dt * (state.velocity + mended.linear);
        let halfway = turned(state.turn, 0.5 * step.dt * (state.response * state.momentum));
        state.turn = turned(
            state.turn,
            step.dt * (self.response(halfway) * state.momentum + mended.angular),
        );
        state.response = self.response(state.turn);
        state.spin = state.response * state.momentum;
    }

    pub fn pose(&self, state: &BodyState) -> Pose {
        Pose { pivot: self.start, shift: state.position - self.start, turn: state.turn }
    }

    /// With its rates brought up to the end of `step`. What it touches bears its load.
    pub fn caught_up(&self, state: &BodyState, step: &Step) -> BodyState {
        let lag = if state.touches { 0.0 } else { step.lag() };
        let gained = self.rates(state, state.load + state.driven).times(lag);
        let (velocity, spin) = (state.velocity + gained.linear, state.spin + gained.angular);
        BodyState { velocity, spin, ..*state }
    }
}

/// By the series of the tangent, since a GPU's sine may have few digits.
fn turned(turn: DQuat, angles: DVec3) -> DQuat {
    let tangent = angles * (0.5 + angles.length_squared() / 24.0);
    (DQuat::from_vec4(tangent.extend(1.0)) * turn).normalize()
}

impl BodyState {
    #[inline]
    pub fn motion(&self) -> Twist {
        Twist { linear: self.velocity, angular: self.spin }
    }

    /// Of the point at the end of `arm`.
    pub fn drive(&self, arm: DVec3) -> Drive {
        let Twist { linear: acceleration, angular: spin_rate } = self.smoothed;
        let center = Drive { velocity: self.velocity, spin: self.spin, acceleration, spin_rate };
        Drive {
            velocity: center.velocity_at(arm),
            acceleration: center.acceleration_at(arm),
            ..center
        }
    }

    pub fn stop(&mut self) {
        (self.velocity, self.momentum, self.spin) = Default::default();
        (self.smoothed, self.driven) = Default::default();
    }

    /// 1 − cos of its tilt, from a squared length, which keeps its digits.
    pub fn leaning(&self, up: DVec3) -> f64 {
        0.5 * (self.turn * up).distance_squared(up)
    }
}
