//! A bead that hits a solid.
//! Twin of `shaders/beads/rebound.wgsl`.

use glam::DVec3;

use super::impact::{Impact, NO_CLOSING, NO_OVERLAP, Path, resting_speed};
use super::{Loads, Model, Step, Walls};
use crate::geometry::{Material, Solid, Surface};

/// In radii: how far a stride may go into a solid, and the depth at which one before the last counts.
pub const STRIDE: f64 = 0.5;
pub const GRAZING: f64 = 0.05;
/// A bead that needs more stops there.
pub const MOST_BEAD_STRIDES: u32 = 40;

/// Where a bead's path first reaches into a solid.
pub(super) struct Touch<'a> {
    pub part: f64,
    pub point: DVec3,
    pub depth: f64,
    pub normal: DVec3,
    /// `None` where the strides ran out.
    pub solid: Option<&'a Solid>,
}

impl Walls {
    /// No stride takes the centre across a surface, however thin the wall.
    pub(super) fn first_touch(
        &self,
        from: DVec3,
        to: DVec3,
        radius: f64,
        counts: impl Fn(&Solid) -> bool,
    ) -> Option<Touch<'_>> {
        let (length, mut part, mut gap) = (from.distance(to).max(1e-20), 0.0, 0.0_f64);
        for _ in 0..MOST_BEAD_STRIDES {
            part = (part + (gap.max(0.0) + STRIDE * radius) / length).min(1.0);
            let point = from.lerp(to, part);
            let (Surface { distance, normal }, solid) =
                self.nearest_within(point, 2.0 * radius, &counts);
            gap = distance - radius;
            if gap < if part < 1.0 { -GRAZING * radius } else { 0.0 } {
                return Some(Touch { part, point, depth: -gap, normal, solid });
            } else if part == 1.0 {
                return None;
            }
        }
        Some(Touch {
            part,
            point: from.lerp(to, part),
            depth: 0.0,
            normal: (from - to) / length,
            solid: None,
        })
    }
}

pub(super) fn velocity_of(solid: &Solid, point: DVec3) -> DVec3 {
    solid.drive.velocity_at(point - solid.shape.center)
}

/// Of a point against the solid's surface, along it.
pub(super) fn slip(solid: &Solid, point: DVec3, velocity: DVec3, normal: DVec3) -> DVec3 {
    (velocity - velocity_of(solid, point) - solid.shape.axes * solid.surface_velocity)
        .reject_from_normalized(normal)
}

/// Coulomb's law: what friction takes of the `slip`, given the push along the normal.
pub(super) fn gripped(material: Material, slip: DVec3, push: f64) -> DVec3 {
    if slip.length() <= material.static_friction * push {
        slip
    } else {
        slip.clamp_length_max(material.kinetic_friction * push)
    }
}

impl Path {
    pub(super) fn material(&self, model: &Model, solid: &Solid) -> Material {
        let kind = &model.beads.kinds[self.kind as usize];
        kind.material.against(solid.material, kind.usual_material())
    }

    /// How far a free body gives way along `direction`, for each unit that the bead does.
    pub(super) fn give(&self, model: &Model, solid: &Solid, point: DVec3, direction: DVec3) -> f64 {
        solid.body.map_or(0.0, |index| {
            let (body, state) = (&model.bodies.each[index], &model.bodies.states[index]);
            body.inverse_mass / self.inverse_mass
                * body.compliance(state, point - state.position, direction)
        })
    }

    /// The solids are where the step ends, so the bead is looked at as they see it.
    #[inline(always)]
    pub fn rebound<'a>(&self, model: &'a Model, step: &Step) -> Option<(Impact, &'a Solid)> {
        if self.room > 0.0 {
            return None;
        }
        let dt = step.dt;
        let touch =
            model.walls.first_touch(self.at(self.since, dt), self.end, self.radius, |_| true)?;
        let solid = touch.solid.filter(|it| it.body.is_none() || !self.has_hit_body)?;
        let moving = velocity_of(solid, touch.point);
        // Counted back from the step's end, which no rounding can then pass.
        let (mut time, mut normal) = (dt - (1.0 - touch.part) * (dt - self.since), touch.normal);
        // The overlap that it starts with carries a load.
        let radius = self.radius.min(solid.surface(self.start + dt * moving).distance).max(0.0);
        let bearing = self.radius - radius;
        let mut depth = touch.depth - bearing - (dt - time) * moving.dot(normal);
        // Newton's method, for the time at which it meets a curved solid.
        for _ in 0..2 {
            let closing = (moving - self.velocity).dot(normal);
            if closing <= 0.0 {
                // Another impact may have left it inside, as with two that are entangled.
                let is_inside = self.since > 0.0 && depth > NO_OVERLAP * self.radius;
                return is_inside
                    .then_some((Impact { time, normal, closing: 0.0, overlap: depth }, solid));
            }
            time = (time - depth / closing).clamp(self.since, dt);
            let surface = solid.surface(self.at(time, dt) + (dt - time) * moving);
            (depth, normal) = (radius - surface.distance, surface.normal);
        }
        let closing = (moving - self.true_velocity(time, dt)).dot(normal);
        let least = resting_speed(model, step).max(4.0 * self.lag.length())
            + 2.0 * bearing / dt
            + NO_CLOSING * self.velocity.length();
        (closing > least).then_some((Impact { time, normal, closing, overlap: depth }, solid))
    }

    pub fn rebounded(
        &self,
        (impact, solid): (Impact, &Solid),
        (model, step): (&Model, &Step),
        loads: &mut Loads,
    ) -> Self {
        let (Impact { time, normal, closing, overlap }, dt) = (impact, step.dt);
        let (material, point) =
            (self.material(model, solid), self.at(time, dt) - self.radius * normal);
        let push =
            (1.0 + material.restitution) * closing / (1.0 + self.give(model, solid, point, normal));
        let slip = slip(solid, point, self.true_velocity(time, dt), normal);
        let slip = slip / (1.0 + self.give(model, solid, point, slip / slip.length().max(1e-20)));
        let gripped = gripped(material, slip, push);
        let change = push * normal
            - gripped
            - f64::from(closing > 0.0) * material.tangential_loss * (slip - gripped);
        if let Some(body) = solid.body {
            loads.add(&model.bodies, body, point, -change / (self.inverse_mass * dt));
        }
        let left = overlap
            + (dt - time) * (velocity_of(solid, point) - self.velocity - change).dot(normal);
        // A body that something holds may not give way, and must then be pressed on.
        let is_held = solid.body.is_some_and(|it| model.bodies.states[it].touches);
        let path = self.deflected(time, change, f64::from(!is_held) * left.max(0.0) * normal, dt);
        Self { has_hit_body: self.has_hit_body || solid.body.is_some(), ..path }
    }
}
