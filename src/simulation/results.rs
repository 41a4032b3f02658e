//! What a simulation reports, in SI units.

use glam::DVec3;

use super::Ball;
use crate::physics::{BodyState, Model, State, Totals, Units};
use crate::scene::Definition;

/// One particle of liquid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Its number, in the order of seeding and then of pouring. No other ever has it.
    pub id: u64,
    /// The number of its liquid, from 0, in the order in which fluids and then emitters give them.
    pub liquid: usize,
    /// In metres.
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// In kg/m³. A summed density is low at the free surface, where neighbours are missing.
    pub density: f64,
    /// Gauge pressure in Pa. With a summed density it is never negative.
    pub pressure: f64,
}

/// The liquid, the balls and the nodes as a whole. Free bodies and sparks have no part in its sums.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Simulated seconds.
    pub time: f64,
    /// Those still in the domain.
    pub particles: u64,
    /// Those that emitters have poured, or a program has added.
    pub emitted: u64,
    /// Those that should have been poured or added, and found no room.
    pub left_out: u64,
    /// Those that have left the domain, gone down a drain, or been removed by a program.
    pub removed: u64,
    /// Those alive now.
    pub sparks: u64,
    /// In metres; zero when no particle is left.
    pub center_of_mass: [f64; 3],
    /// In joules.
    pub kinetic_energy: f64,
    /// In joules: from gravity, with zero at the origin of the scene's coordinates, from springs,
    /// and from the balls' gravitation.
    pub potential_energy: f64,
    /// In m/s.
    pub max_speed: f64,
    /// The mean over the particles of max(density / rest density − 1, 0).
    pub mean_compression: f64,
}

/// Whether a vector that a program gives is of numbers from -1e9 to 1e9.
pub(super) fn is_sound(vector: DVec3) -> bool {
    vector.abs().cmple(DVec3::splat(1e9)).all()
}

impl Particle {
    /// A particle for [`Simulation::with_particles`](crate::Simulation::with_particles) or
    /// [`add_particles`](crate::Simulation::add_particles), which give it its id and its density.
    /// In metres and m/s.
    pub fn new(position: [f64; 3], velocity: [f64; 3]) -> Self {
        Self { id: 0, liquid: 0, position, velocity, density: 0.0, pressure: 0.0 }
    }

    /// Why a scene cannot have it, wherever it is.
    pub(super) fn misfit(&self, definition: &Definition) -> Option<&'static str> {
        if self.liquid >= definition.liquids.len() {
            Some("the scene has no liquid with its number")
        } else if definition.dimensions == 2 && (self.position[2] != 0.0 || self.velocity[2] != 0.0)
        {
            Some("z must be 0 in a 2D scene")
        } else {
            None
        }
    }

    pub(super) fn from_state(state: &State, model: &Model, units: Units) -> Self {
        let mixture = &model.liquid.mixture;
        Self {
            id: mixture.id(state.tag).into(),
            liquid: mixture.number(state.tag),
            position: units.to_metres(state.position).into(),
            velocity: (units.spacing * state.velocity).into(),
            density: units.density * mixture.of(state.tag).mass * (1.0 + state.density_offset),
            pressure: units.density * units.spacing.powi(2) * model.liquid.gauge_pressure(state),
        }
    }
}

impl Stats {
    pub(super) fn new(
        time: f64,
        seeded: u64,
        totals: &Totals,
        model: &Model,
        units: Units,
    ) -> Self {
        let (mass, beads, emitted) = (totals.mass, totals.beads, totals.poured.emitted.into());
        let center = |moment: DVec3, mass: f64| {
            if mass > 0.0 { units.to_metres(moment / mass) } else { DVec3::ZERO }
        };
        let (particles, gravity, joules) = (
            totals.particles + beads.count,
            model.liquid.gravity,
            units.mass * units.spacing.powi(2),
        );
        let of_beads = joules
            * (beads.potential_energy - beads.weight * gravity.dot(units.origin) / units.spacing);
        Self {
            time,
            particles,
            emitted,
            left_out: u64::from(totals.poured.blocked) + u64::from(totals.poured.refused),
            removed: (seeded + emitted + model.beads.tangible as u64).saturating_sub(particles),
            sparks: beads.sparks,
            center_of_mass: center(totals.position + beads.moment, mass + beads.mass).into(),
            kinetic_energy: joules * (0.5 * totals.speed_squared + beads.kinetic_energy),
            potential_energy: of_beads
                - mass * units.mass * units.spacing * gravity.dot(center(totals.position, mass)),
            max_speed: units.spacing * totals.max_speed_squared.max(beads.max_speed_squared).sqrt(),
            mean_compression: totals.mean_compression(),
        }
    }
}

/// FNV-1a over the bits of each particle's id, position and velocity, each body's pose and
/// rates, and each ball's position and velocity.
pub fn state_hash(particles: &[Particle], bodies: &[BodyState], balls: &[Ball]) -> u64 {
    let words = particles.iter().flat_map(|particle| {
        let numbers = particle.position.into_iter().chain(particle.velocity);
        numbers.map(f64::to_bits).chain([particle.id])
    });
    let of_bodies = bodies.iter().flat_map(|it| {
        [it.position, it.turn.xyz(), it.velocity, it.spin].map(|vector| vector.to_array())
    });
    let of_balls = balls.iter().flat_map(|it| [it.position, it.velocity]);
    let words = words.chain(of_bodies.chain(of_balls).flatten().map(f64::to_bits));
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    words.flat_map(u64::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, mix)
}
