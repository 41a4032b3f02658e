//! The force at a contact. Twin of `shaders/bodies/impulse.wgsl`.
//!
//! All contacts are corrected at once, each as if its bodies were shared out among their contacts
//! (mass splitting), so their order does not matter.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Bodies, Body, Step, Twist};
use crate::geometry::{Material, Solid, Surface};

/// The part of its last change that a force keeps changing by, which makes up for the sharing.
pub const CONTACT_MOMENTUM: f64 = 0.3;
/// Spacings of overlap that are left alone.
pub const SLOP: f64 = 0.005;
/// A contact cannot move bodies whose compliance there is under this part of a free one's.
pub const LOCKED: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Contact {
    /// Which solid and face the feeler touches.
    pub key: usize,
    /// The feeler's, on which the force acts along the normal, and the other's.
    pub bodies: [Option<usize>; 2],
    pub point: DVec3,
    pub gap: f64,
    normal: DVec3,
    /// Of the one against the other, before any force.
    pub velocity: DVec3,
    restitution: f64,
    friction: f64,
    pub force: DVec3,
    /// The size of the force that it started with.
    carried: f64,
}

impl Contact {
    /// `place` is the point, and the gap and the normal there.
    pub fn new(
        bodies: &Bodies,
        key: usize,
        [own, other]: [&Solid; 2],
        (point, Surface { distance: gap, normal }): (DVec3, Surface),
        before: Option<&Self>,
        step: &Step,
    ) -> Self {
        let [first, second] =
            [own, other].map(|Solid { shape, drive, surface_velocity, .. }| {
                let sliding = (shape.axes * surface_velocity).reject_from_normalized(normal);
                drive.velocity_at(point - shape.center) + sliding
            });
        let (velocity, material) =
            (first - second, own.material.against(other.material, Material::USUAL));
        let holds = velocity.reject_from_normalized(normal).length() <= bodies.resting_speed(step);
        // A lasting force doubles its way up in a few steps, and that of an impact is not carried on.
        let lightness: f64 =
            [own.body, other.body].iter().flatten().map(|&it| bodies.each[it].inverse_mass).sum();
        let force = before.map_or(DVec3::ZERO, |it| {
            it.force.clamp_length_max(2.0 * it.carried + bodies.acceleration / lightness)
        });
        Self {
            key,
            bodies: [own.body, other.body],
            point,
            gap,
            normal,
            velocity,
            restitution: material.restitution,
            friction: if holds { material.static_friction } else { material.kinetic_friction },
            force,
            carried: force.length(),
        }
    }

    fn closing(&self) -> f64 {
        -self.velocity.dot(self.normal)
    }

    /// Each body, with the sign of the force on it.
    pub fn sides(&self) -> impl Iterator<Item = (usize, f64)> + use<> {
        self.bodies.into_iter().zip([1.0, -1.0]).filter_map(|(body, sign)| Some((body?, sign)))
    }

    /// The least speed with which the two are to part.
    fn goal(&self, bodies: &Bodies, step: &Step) -> f64 {
        let hits = self.closing() > bodies.resting_speed(step).max(self.gap / step.dt);
        match hits && self.restitution > 0.0 {
            true => self.restitution * self.closing(),
            false => -self.gap.max(0.0) / step.dt,
        }
    }

    /// The force that gives the two a unit of acceleration against each other along `direction`.
    fn inertia(&self, bodies: &Bodies, counts: &[u32], direction: DVec3) -> f64 {
        let (mut compliance, mut free) = (0.0, 0.0);
        for (index, _) in self.sides() {
            let (body, state) = (&bodies.each[index], &bodies.states[index]);
            let lightness = f64::from(counts[index]) * body.inverse_mass;
            compliance +=
                lightness * body.compliance(state, self.point - state.position, direction);
            free += lightness;
        }
        if compliance > LOCKED * free { compliance.recip() } else { 0.0 }
    }

    /// Given its last `change`, the `totals` of all forces on each body, and the `counts` of their
    /// contacts.
    pub fn corrected(
        &self,
        change: DVec3,
        bodies: &Bodies,
        totals: &[Twist],
        counts: &[u32],
        step: &Step,
    ) -> DVec3 {
        let gained = self.sides().map(|(index, sign)| {
            let (body, state) = (&bodies.each[index], &bodies.states[index]);
            sign * step.kick * body.rates(state, totals[index]).at(self.point - state.position)
        });
        let velocity = self.velocity + gained.sum::<DVec3>();
        let force_for_speed =
            |direction: DVec3| self.inertia(bodies, counts, direction) / step.kick;
        let force = self.force + CONTACT_MOMENTUM * change;
        let lack = self.goal(bodies, step) - velocity.dot(self.normal);
        let pressing = (force.dot(self.normal) + lack * force_for_speed(self.normal)).max(0.0);
        let slip = velocity.reject_from_normalized(self.normal);
        let holding = force.reject_from_normalized(self.normal)
            - slip * force_for_speed(slip / slip.length().max(1e-12));
        pressing * self.normal + holding.clamp_length_max(self.friction * pressing)
    }

    /// A force that moves the two out of their overlap in this step, and gives them no speed. As a
    /// part of the true force it would be carried on, and throw a heavy body off a light one.
    pub fn mending(&self, bodies: &Bodies, counts: &[u32], step: &Step) -> DVec3 {
        let speed = ((-self.gap - SLOP) / step.dt).clamp(0.0, bodies.parting_speed);
        speed / step.dt * self.inertia(bodies, counts, self.normal) * self.normal
    }
}

/// A heavy body on a light one takes more iterations, by the root of the ratio of their masses.
pub fn iterations(bodies: &[Body]) -> u32 {
    let masses = bodies.iter().map(|body| body.inverse_mass);
    let ratio = masses.clone().fold(0.0, f64::max) / masses.fold(f64::MAX, f64::min);
    (8.0 * ratio.sqrt()).clamp(16.0, 128.0) as u32
}
