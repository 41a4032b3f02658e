//! With a summed density: what the walls do to a particle, and the end of the `Forces` stage.

use glam::DVec3;

use super::walls::{Fraction, Wall};
use super::{Liquid, Loads, Model, Openings, PairSums, Rates, Substance};

/// Friction takes a particle to be at least this far from the wall, which bounds its rate.
pub const NEAREST_FRICTION: f64 = 0.4;

/// A particle, as a wall feels it.
#[derive(Clone, Copy)]
pub struct Touching {
    pub position: DVec3,
    pub velocity: DVec3,
    pub pressure_term: f64,
    pub tag: u32,
}

/// One solid's force on a particle, for a unit of slip. `free` is what it leaves of the kernel.
#[inline]
pub fn wall_friction(wall: Wall, free: Fraction, position: DVec3, substance: &Substance) -> f64 {
    friction_at(wall, free.gradient.length(), wall.solid.surface(position).distance, substance)
}

#[inline(always)]
fn friction_at(wall: Wall, slope: f64, gap: f64, substance: &Substance) -> f64 {
    if wall.owner.no_slip { substance.viscosity * slope / gap.max(NEAREST_FRICTION) } else { 0.0 }
}

/// One solid's pressure and friction on a particle. `free` is what it leaves of the kernel.
#[inline]
pub fn wall_push(
    liquid: &Liquid,
    wall @ Wall { solid, owner }: Wall,
    free: Fraction,
    own: Touching,
) -> DVec3 {
    if !owner.no_slip || free.gradient == DVec3::ZERO {
        return own.pressure_term * free.gradient;
    }
    let slope = free.gradient.length();
    let normal = free.gradient / slope.max(1e-12);
    let gap = solid.surface(own.position).distance.max(0.0);
    let arm = own.position - gap * normal - solid.shape.center;
    let sliding = (owner.shape.axes * owner.surface_velocity).reject_from_normalized(normal);
    let slip = own.velocity - solid.drive.velocity_at(arm) - sliding;
    let friction = friction_at(wall, slope, gap, liquid.mixture.of(own.tag));
    own.pressure_term * free.gradient - friction * slip
}

/// The opposite of the force on a solid.
pub fn wall_load(liquid: &Liquid, wall: Wall, free: Fraction, own: Touching) -> DVec3 {
    wall_push(liquid, wall, free, own) - liquid.mixture.of(own.tag).cohesion * free.gradient
}

#[inline(never)]
fn load_bodies(model: &Model, own: Touching, free: f64, loads: &mut Loads) {
    for (solid, body, free, weight) in model.walls.of_bodies(own.position, free) {
        let load = wall_load(&model.liquid, Wall { solid, owner: solid }, free, own);
        loads.add(&model.bodies, body, own.position, -weight * load);
    }
}

impl Rates {
    /// From the neighbours' sums and the walls, whose share of the kernel is `share`, and the `extra`
    /// force of beads and tension. What it does to free bodies goes to `loads`.
    #[inline(always)]
    pub fn new(
        model: &Model,
        dt: f64,
        (sums, extra): (&PairSums<f64>, Option<DVec3>),
        own: Touching,
        share: Fraction,
        loads: &mut Loads,
    ) -> Self {
        let Model { liquid, walls, .. } = model;
        // A plain wall pushes in proportion to its slope, so the share holds all that is needed.
        let is_plain = !walls.have_friction;
        let push = match is_plain || share.value == 0.0 && share.gradient == DVec3::ZERO {
            true => Fraction { gradient: -own.pressure_term * share.gradient, ..share.rest() },
            false => walls.free_with(own.position, |wall, free| wall_push(liquid, wall, free, own)),
        };
        let mut rates = Self {
            acceleration: DVec3::from(sums.acceleration) + push.gradient,
            ..Self::default()
        };
        if let Some(extra) = extra {
            rates.acceleration += extra;
        }
        if liquid.mixture.is_mixed() {
            rates.acceleration /= liquid.mixture.of(own.tag).mass;
        }
        if model.bodies.any() && share.value > 0.0 {
            load_bodies(model, own, push.value, loads);
        }
        rates.acceleration += model.compute_external_acceleration(own.position, own.velocity);
        if liquid.projection.is_some() && model.openings.any() {
            rates.acceleration += Openings::jet_acceleration(model, dt, own.position, own.velocity);
        }
        rates
    }
}
