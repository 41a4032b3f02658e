//! The liquid's loads on solids.
//!
//! The pressure force does not conserve momentum exactly, so summed wall reactions are noisy. The
//! vessel takes the opposite of all that accelerates the liquid in it, and the pressure on any other
//! free body is a quadrature over its surface.

use glam::DVec3;

use super::boundary::{
    Particle, compute_contact_force, compute_normal_gradient, limit_normal_gradient,
};
use super::constants::{MIN_FREE_FRACTION, WETTED_CONCENTRATION};
use crate::geometry::{Solid, SurfacePoint};
use crate::physics::{CLEARANCE, Loads, Model, WallFace, Witness};

/// The opposite of the force with which a particle's pressure acts on a face.
#[inline(always)]
fn compute_pressure_reaction(
    model: &Model,
    face: &WallFace,
    (particle, pressure): (Particle, f64),
) -> DVec3 {
    let substance = model.liquid.mixture.of(particle.tag);
    let normal_gradient = compute_normal_gradient(model, face, particle.position);
    let limited = limit_normal_gradient(face, normal_gradient, pressure / substance.mass);
    let increase = -substance.mass * face.distance * limited;
    2.0 * face.slope * (pressure + increase) * face.normal
}

/// Adds what one face contributes to the loads on free bodies. `contact_force` acts on the particle.
#[inline(never)]
pub fn add_face_loads(
    model: &Model,
    face: &WallFace,
    (particle, pressure): (Particle, f64),
    contact_force: DVec3,
    loads: &mut Loads,
) {
    let mut add_load = |body, force| loads.add(&model.bodies, body, particle.position, force);
    let reaction = || contact_force + compute_pressure_reaction(model, face, (particle, pressure));
    let (holder, body) = (model.find_vessel_body(particle.position), face.wall.solid.body);
    if holder == body {
        return;
    }
    // The vessel's momentum balance includes this face's force.
    if let Some(holder) = holder {
        add_load(holder, reaction());
    }
    if let Some(body) = body {
        add_load(
            body,
            if model.get_vessel_body() == Some(body) { -reaction() } else { -contact_force },
        );
    }
}

/// Adds the pressure force at one surface point of the solid with index `solid_index`.
///
/// `visit_neighbors` is given a position and a visitor, which it calls with that position less a
/// particle's, the particle's pressure q, and its tag.
#[inline(always)]
pub fn add_surface_load(
    model: &Model,
    &(solid_index, point): &(usize, SurfacePoint),
    loads: &mut Loads,
    visit_neighbors: impl FnOnce(DVec3, &mut dyn FnMut(DVec3, f64, u32)),
) {
    let (liquid, Solid { shape, drive, body, .. }) =
        (&model.liquid, &model.walls.solids.0[solid_index]);
    let (position, area) = (shape.to_world(point.position), shape.axes * point.area);
    // On the surface itself, a thin wall would not occlude the liquid behind it.
    let clearance = CLEARANCE * area.normalize_or_zero();
    let occluder = model.walls.screen(position + clearance, liquid.kernel.radius);
    let gradient = liquid.gravity - drive.acceleration_at(position - shape.center);
    let [mut weight_sum, mut pressure_sum, mut increase_sum] = [0.0; 3];
    visit_neighbors(position + clearance, &mut |separation, pressure, tag| {
        let visibility = occluder.map_or(1.0, |it| it.visibility(separation.into()));
        let weight = visibility * liquid.kernel.value(separation.length_squared());
        let substance = liquid.mixture.of(tag);
        weight_sum += weight;
        pressure_sum += weight * pressure;
        increase_sum += weight * substance.mass * gradient.dot(separation - clearance);
    });
    if let Some(body) = body.filter(|_| weight_sum > 0.0) {
        // Above the waterline, the hydrostatic extrapolation would be a suction.
        let pressure = (pressure_sum + increase_sum).max(pressure_sum.min(0.0))
            / weight_sum.max(WETTED_CONCENTRATION);
        loads.add(&model.bodies, body, position, -pressure * area);
    }
}

/// One particle's part of the force on the solid with scene index `source`, over a step of `dt`.
/// Without `includes_pressure`, only the contact forces count.
pub fn compute_probe_force(
    (model, dt): (&Model, f64),
    (source, includes_pressure): (usize, bool),
    witness: &Witness,
) -> DVec3 {
    let own = witness.own;
    let particle = Particle { position: own.position, velocity: own.velocity, tag: own.tag };
    let is_probed = |solid: &Solid| [solid.source, solid.whole].contains(&source);
    let is_balanced = model.find_vessel(own.position).is_some_and(is_probed);
    let mut force = DVec3::ZERO;
    if is_balanced {
        let external = model.compute_external_acceleration(own.position, own.velocity);
        force = model.liquid.mixture.of(own.tag).mass * (external - witness.acceleration);
    }
    let free_fraction = (1.0 - model.walls.share(own.position).value).max(MIN_FREE_FRACTION);
    model.walls.visit_faces(own.position, |face| {
        let mut reaction = compute_contact_force(model, &face, particle, free_fraction, dt);
        if includes_pressure {
            reaction += compute_pressure_reaction(model, &face, (particle, own.pressure_term));
        }
        force += (f64::from(is_balanced) - f64::from(is_probed(face.wall.owner))) * reaction;
    });
    force
}
