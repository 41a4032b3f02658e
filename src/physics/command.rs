//! What thrusters and a user's hand do to a body in one step.
//! Twin of `shaders/bodies/command.wgsl`.

use glam::{DQuat, DVec3};

use super::body::{Body, BodyState, Twist};
use super::{Bodies, Pull, Step, Units};
use crate::scene::{Definition, Thruster};

/// A critically damped turn is within 4% of its aim after this many of its time constants.
const TIME_CONSTANTS: f64 = 5.0;

#[derive(Clone, Copy, Debug)]
pub struct Command {
    /// Along the axes that the body had at the start.
    pub thrust: Twist,
    /// The turn that it is steered to, and how quickly, per second.
    pub aim: DQuat,
    pub quickness: f64,
    pub pull: Pull,
}

/// In solver units, for a unit of its body's mass.
pub fn rescaled(thruster: &Thruster, definition: &Definition, units: Units) -> Thruster {
    let per_mass = (definition.bodies[thruster.body].mass * units.spacing).recip();
    Thruster {
        force: per_mass * thruster.force,
        torque: per_mass * thruster.torque / units.spacing,
        at: units.to_solver(thruster.at),
        ..thruster.clone()
    }
}

/// Its mean over the step's kick. Where there is a pilot, a thruster with a key obeys only that.
pub fn throttle(thruster: &Thruster, step: &Step) -> f64 {
    let end = step.time - 0.5 * step.dt;
    match (thruster.key, step.hand.keys) {
        (Some(key), Some(pressed)) => f64::from(pressed >> key & 1),
        _ => thruster.throttle.mean(end - step.kick, end),
    }
}

impl Bodies {
    pub fn take_commands(&mut self, step: &Step) {
        self.commands.fill(Command::NONE);
        for thruster @ Thruster { body, force, at, torque, steering, .. } in &self.thrusters {
            let (command, open) = (&mut self.commands[*body], throttle(thruster, step));
            let full = Twist::of(at - self.each[*body].start, *force);
            let full = Twist { angular: full.angular + torque, ..full };
            command.thrust = command.thrust + full.times(open);
            if let Some(steering) = steering {
                command.aim = DQuat::from_scaled_axis(open * steering.turn) * command.aim;
                let quickness = (TIME_CONSTANTS / steering.time).min(0.25 / step.dt);
                command.quickness = command.quickness.max(quickness);
            }
        }
        if let Some((body, pull)) = step.hand.pull {
            self.commands[body].pull = pull;
        }
    }
}

impl Command {
    pub const NONE: Self = Self {
        thrust: Twist { linear: DVec3::ZERO, angular: DVec3::ZERO },
        aim: DQuat::IDENTITY,
        quickness: 0.0,
        pull: Pull::NONE,
    };

    /// With gravity.
    pub fn push(&self, body: &Body, state: &BodyState, gravity: DVec3, dt: f64) -> Twist {
        let Self { thrust, aim, quickness, pull } = *self;
        let miss = aim * state.turn.conjugate();
        let miss = if miss.w < 0.0 { -2.0 } else { 2.0 } * miss.xyz();
        let steering = body.turned_inertia(state.turn) * (quickness * miss - 2.0 * state.spin);
        let driven = Twist {
            linear: gravity + state.turn * thrust.linear,
            angular: state.turn * thrust.angular + quickness * steering
                - pull.quickness * state.momentum,
        };
        let arm = state.turn * pull.anchor;
        let wanted = pull.quickness * (pull.goal - state.position - arm);
        let lack = wanted.clamp_length_max(pull.top_speed) - state.motion().at(arm);
        let compliance: f64 = DVec3::AXES.map(|it| body.compliance(state, arm, it)).iter().sum();
        driven + Twist::of(arm, (lack / (dt * compliance.max(1.0))).clamp_length_max(pull.strength))
    }
}
