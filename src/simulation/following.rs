//! A point that goes after a goal no faster than the liquid can bear, however the goal jumps.

use glam::DVec3;

use super::Plan;
use crate::physics::LONGEST_WALL_MOVE;

/// Of the speed of the flow: the fastest that a carried solid moves, and again by turning.
pub const CARRYING_SPEED: f64 = 0.4;

/// In m/s: that, or what the step allows if that is less.
pub fn carrying_speed(plan: &Plan) -> f64 {
    (CARRYING_SPEED * plan.settings.flow_speed)
        .min(0.5 * LONGEST_WALL_MOVE * plan.units.spacing / plan.clock.longest_dt())
}

#[derive(Clone, Copy, Default)]
pub struct Follower {
    pub at: DVec3,
    pub velocity: DVec3,
}

impl Follower {
    /// Critically damped, and under `top_speed`. `quickness` is per second.
    pub fn follow(&mut self, goal: DVec3, top_speed: f64, quickness: f64, dt: f64) {
        let (gap, most_acceleration) = (goal - self.at, 0.8 * top_speed * quickness);
        let can_stop = (most_acceleration * gap.length()).sqrt();
        let wanted = (quickness * gap).clamp_length_max(top_speed.min(can_stop));
        let change = (4.0 * quickness * dt).min(1.0) * (wanted - self.velocity);
        self.velocity += change.clamp_length_max(most_acceleration * dt);
        self.at += dt * self.velocity;
    }
}
