//! What a user's hand does in one step: to the liquid, to the solids, and to the keys.

use glam::DVec3;

use super::Spout;
use crate::geometry::{Drive, MOST_STEERED, Pose, Solid, Solids};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hand {
    pub brush: Option<Brush>,
    pub grip: Option<Grip>,
    /// Of each solid that a program steers, once it has done so.
    pub steered: [Option<Grip>; MOST_STEERED],
    /// With the number of its body.
    pub pull: Option<(usize, Pull)>,
    pub spout: Option<Spout>,
    /// A bit for each key that is down; `None` without a pilot.
    pub keys: Option<u32>,
}

/// Draws a point of a free body towards a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    /// From the centre of mass, as the body stood at the start.
    pub anchor: DVec3,
    pub goal: DVec3,
    pub top_speed: f64,
    /// Per second. Its spin dies away at this rate too.
    pub quickness: f64,
    /// The most force, for a unit of the body's mass.
    pub strength: f64,
}

/// Draws the velocity of the liquid around a line of sight towards one of its own, so it makes no
/// particle faster than that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Brush {
    pub center: DVec3,
    /// A unit vector along the line.
    pub axis: DVec3,
    pub radius: f64,
    pub velocity: DVec3,
    /// A further speed towards the centre, or away from it if negative.
    pub inward: f64,
    /// Per second, on the line.
    pub rate: f64,
    /// The part of the liquid's weight that it bears.
    pub lift: f64,
}

/// A motion of some solids together, on top of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub pose: Pose,
    /// Of the pose's pivot.
    pub drive: Drive,
}

impl Hand {
    pub const IDLE: Self = Self {
        brush: None,
        grip: None,
        steered: [None; MOST_STEERED],
        pull: None,
        spout: None,
        keys: None,
    };

    /// Carries solids that have just been posed by their own motions.
    pub fn carry(&self, solids: &mut Solids) {
        for solid in &mut solids.0 {
            let grips = [self.steering_of(solid), self.grip.filter(|_| solid.is_loose)];
            grips.iter().flatten().for_each(|grip| grip.carry(solid));
        }
    }

    pub fn steering_of(&self, solid: &Solid) -> Option<Grip> {
        self.steered[solid.steering?]
    }
}

impl Pull {
    pub const NONE: Self = Self {
        anchor: DVec3::ZERO,
        goal: DVec3::ZERO,
        top_speed: 0.0,
        quickness: 0.0,
        strength: 0.0,
    };
}

impl Brush {
    #[inline(never)]
    pub fn acceleration(&self, position: DVec3, velocity: DVec3, gravity: DVec3) -> DVec3 {
        let offset = (position - self.center) / self.radius;
        let across = offset.reject_from_normalized(self.axis).length_squared();
        let weight = (2.0 * (1.0 - across)).clamp(0.0, 1.0);
        let wanted = self.velocity - self.inward * offset / offset.length().max(0.5);
        weight * (self.rate * (wanted - velocity) - self.lift * gravity)
    }
}

impl Grip {
    fn carry(&self, solid: &mut Solid) {
        let Self { pose, drive: held } = self;
        solid.shape = pose.shape(&solid.shape);
        let (arm, own) = (solid.shape.center - pose.point(pose.pivot), solid.drive);
        let [velocity, spin, acceleration, spin_rate] =
            [own.velocity, own.spin, own.acceleration, own.spin_rate]
                .map(|rate| pose.direction(rate));
        solid.drive = Drive {
            velocity: held.velocity_at(arm) + velocity,
            spin: held.spin + spin,
            acceleration: held.acceleration_at(arm)
                + 2.0 * held.spin.cross(velocity)
                + acceleration,
            spin_rate: held.spin_rate + held.spin.cross(spin) + spin_rate,
        };
    }
}
