//! The corrected scheme's sweeps over a chunk, on SIMD lanes.

use fearless_simd::Simd;
use glam::DVec3;
use rayon::prelude::*;

use super::chunk::Chunk;
use super::clusters::{Cluster, Space, visit_near};
use super::pairs::sweep_in_blocks;
use super::wide::{MOST_LANES, Register, Vectors, at, cut, own, own_traits, traits};
use crate::physics::{Fraction, Lanes, Loads, Rates, Scheme, Step, Traits};
use crate::solver::sph::{
    CurvatureSums, ForceSums, GradientSums, Gradients, NeighborPair, NetTension, NormalSums,
    Particle, PressureUpdate, Response, SharedTerms, WallForces, WallMoments, add_surface_load,
    compute_rates,
};

/// Surface points in one task.
const POINTS_PER_TASK: usize = 128;

/// A particle's `SharedTerms`, together, so that a neighbor costs one index check.
pub type SharedRecord = [f32; SharedTerms::<f64>::LENGTH];

/// `N` numbers for each particle of a cluster.
struct LaneTable<const N: usize>([[f32; MOST_LANES]; N]);

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub space: Space<'a>,
    pub scheme: &'a Scheme,
    pub step: &'a Step,
    pub velocities: Vectors<'a>,
}

impl<const N: usize> LaneTable<N> {
    #[inline(always)]
    fn new(values: [f64; N]) -> Self {
        let mut table = Self([[0.0; MOST_LANES]; N]);
        for (row, value) in table.0.iter_mut().zip(values) {
            row.fill(value as f32);
        }
        table
    }

    #[inline(always)]
    fn from_registers<S: Simd>(registers: [Register<S>; N]) -> Self {
        let mut table = Self([[0.0; MOST_LANES]; N]);
        for (row, register) in table.0.iter_mut().zip(registers) {
            *row = register.sums();
        }
        table
    }

    #[inline(always)]
    fn to_registers<S: Simd>(&self, simd: S) -> [Register<S>; N] {
        let mut registers = [Register::splat(simd, 0.0); N];
        for (register, row) in registers.iter_mut().zip(&self.0) {
            *register = Register::own(simd, row, 0);
        }
        registers
    }

    #[inline(always)]
    fn get_lane(&self, lane: usize) -> [f32; N] {
        std::array::from_fn(|row| self.0[row][lane])
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, values: [f32; N]) {
        for (row, value) in self.0.iter_mut().zip(values) {
            row[lane] = value;
        }
    }
}

impl Input<'_> {
    #[inline(always)]
    fn get_particle(&self, i: usize) -> Particle {
        Particle {
            position: at(self.space.positions, i).as_dvec3(),
            velocity: at(self.velocities, i).as_dvec3(),
            tag: self.space.ids[i],
        }
    }

    /// `None` with one liquid.
    #[inline(always)]
    fn load_traits<S: Simd>(&self, simd: S, cluster: &Cluster) -> Option<Traits<Register<S>>> {
        match self.space.model.liquid.mixture.is_mixed() {
            true => Some(own_traits(simd, self.space.traits, cluster.particles.start)),
            false => None,
        }
    }
}

/// Evaluates `$add` for each pair of a cluster and its neighbor's index, with the dimension count as
/// the constant `$dimensions`. Several liquids get a loop of their own, in 3D.
macro_rules! sweep_pairs {
    ($simd:ident, $space:ident, $listed:expr, $own_traits:expr, |$dimensions:ident, $pair:ident, $j:ident| $add:expr) => {
        match ($own_traits, $space.model.liquid.kernel.dimensions) {
            (Some(own), _) => sweep_in_blocks(
                $simd,
                $space,
                $listed,
                #[inline(always)]
                |$j, pair| {
                    const $dimensions: usize = 3;
                    let other = traits($simd, $space.traits, [$j]);
                    let $pair = NeighborPair { traits: Some([&own, &other]), ..pair };
                    $add
                },
            ),
            (None, 2) => sweep_in_blocks(
                $simd,
                $space,
                $listed,
                #[inline(always)]
                |$j, $pair| {
                    const $dimensions: usize = 2;
                    $add
                },
            ),
            (None, _) => sweep_in_blocks(
                $simd,
                $space,
                $listed,
                #[inline(always)]
                |$j, $pair| {
                    const $dimensions: usize = 3;
                    $add
                },
            ),
        }
    };
}

/// Lists the neighbors, advances the `pressures`, and fills `records` and the chunk's gradients.
#[inline(always)]
pub fn compute_gradients<S: Simd>(
    simd: S,
    input: Input,
    interiors: &[f32],
    chunk: &mut Chunk,
    (pressures, records): (&mut [f32], &mut [SharedRecord]),
) {
    let Input { space, scheme, step, .. } = input;
    let (model, zero) = (space.model, Register::splat(simd, 0.0));
    let (liquid, velocities) = (model.liquid, cut(input.velocities, space.positions[0].len()));
    // Tension and implicit viscosity read the solids' fraction of the kernel.
    let needs_share = liquid.tension.is_some() || liquid.implicit.is_some();
    chunk.lists.search(simd, space, chunk.particles.clone());
    chunk.gradients.clear();
    for cluster in &chunk.lists.clusters {
        let (first, mut sums) = (cluster.particles.start, GradientSums::new(zero));
        let (velocity, own_traits) =
            (own::<S, 1>(simd, velocities, first), input.load_traits(simd, cluster));
        sweep_pairs!(simd, space, (&chunk.lists, cluster), own_traits, |D, pair, j| {
            let mut relative = [zero; 3];
            for axis in 0..D {
                relative[axis] = Register::others(simd, velocities[axis], [j]) - velocity[axis];
            }
            sums.add_pair::<D>(&liquid, pair, relative);
        });

        let findings = &mut chunk.findings[first - chunk.particles.start..];
        let mut walls = LaneTable::new(WallMoments::without_walls(0.0).to_array());
        for ((lane, i), found) in cluster.particles.clone().enumerate().zip(&mut *findings) {
            let mut clearance = f64::from(cluster.room);
            let mut share = Fraction::NONE;
            if clearance < model.walls.felt_within || cluster.is_at_obstacle {
                let particle = input.get_particle(i);
                clearance = model.walls.nearest(particle.position).0.distance;
                if clearance < model.walls.felt_within {
                    let moments = WallMoments::new(model, particle).to_array();
                    walls.set_lane(lane, moments.map(|it| it as f32));
                    share = if needs_share { model.walls.share(particle.position) } else { share };
                }
            }
            found.room = clearance as f32;
            found.set_share(share);
        }

        let (gradients, shared, update) = sums.finish(
            (&liquid, scheme, step.get_elapsed_time()),
            WallMoments::from_array(walls.to_registers(simd)),
            Register::own(simd, interiors, first),
            own_traits.map_or(zero.constant(1.0), |it| it.mobility),
        );
        for register in gradients.to_array() {
            chunk.gradients.extend_from_slice(&register.sums()[..Register::<S>::LANES]);
        }
        let shared = LaneTable::from_registers(shared.to_array());
        let update =
            LaneTable::from_registers([update.concentration, update.divergence, update.interior]);
        for ((lane, i), found) in cluster.particles.clone().enumerate().zip(findings) {
            let [concentration, divergence, interior] = update.get_lane(lane).map(f64::from);
            let local = i - chunk.particles.start;
            let [pressure, damped] = PressureUpdate { concentration, divergence, interior }.apply(
                (model, scheme, step),
                input.get_particle(i),
                pressures[local].into(),
            );
            (pressures[local], records[local]) = (pressure as f32, shared.get_lane(lane));
            records[local][0] = damped as f32;
            found.density_offset = (pressure / liquid.sound_speed.powi(2)) as f32;
            found.concentration = concentration as f32;
        }
    }
}

/// Fills `surfaces` with the direction and the length of each particle's surface vector.
#[inline(always)]
pub fn compute_surfaces<S: Simd>(
    simd: S,
    space: Space,
    chunk: &Chunk,
    mut surfaces: [&mut [f32]; 4],
) {
    for cluster in &chunk.lists.clusters {
        let own = own_traits(simd, space.traits, cluster.particles.start);
        let mut sums = NormalSums::new(Register::splat(simd, 0.0));
        sweep_in_blocks(
            simd,
            space,
            (&chunk.lists, cluster),
            #[inline(always)]
            |j, pair| {
                let other = traits(simd, space.traits, [j]);
                sums.add_pair(NeighborPair { traits: Some([&own, &other]), ..pair });
            },
        );
        let table = LaneTable::from_registers(sums.to_array());
        for (lane, i) in cluster.particles.clone().enumerate() {
            let local = i - chunk.particles.start;
            let sums = NormalSums::from_array(table.get_lane(lane).map(f64::from));
            let surface = sums.finish(space.model, space.ids[i], chunk.findings[local].share());
            for (column, value) in surfaces.iter_mut().zip(surface.to_array()) {
                column[local] = value as f32;
            }
        }
    }
}

/// Leaves the capillary forces in the chunk's rates, with those of the beads.
#[inline(always)]
pub fn compute_capillary_forces<S: Simd>(
    simd: S,
    space: Space,
    surfaces: [&[f32]; 4],
    chunk: &mut Chunk,
) {
    let [x, y, z, lengths] = surfaces;
    chunk.net_tension = NetTension::default();
    for cluster in &chunk.lists.clusters {
        let normal = own(simd, [x, y, z], cluster.particles.start);
        let mut sums = CurvatureSums::new(Register::splat(simd, 0.0));
        if lengths[cluster.particles.clone()].iter().any(|length| *length > 0.0) {
            sweep_in_blocks(
                simd,
                space,
                (&chunk.lists, cluster),
                #[inline(always)]
                |j, pair| {
                    let mut other = [Register::splat(simd, 0.0); 4];
                    for (register, column) in other.iter_mut().zip(surfaces) {
                        *register = Register::others(simd, column, [j]);
                    }
                    sums.add_pair(pair, normal, other);
                },
            );
        }
        let table = LaneTable::from_registers(sums.to_array());
        for (lane, i) in cluster.particles.clone().enumerate() {
            let found = &mut chunk.findings[i - chunk.particles.start];
            let own =
                (at(space.positions, i).as_dvec3(), surfaces.map(|it| f64::from(it[i])).into());
            let sums = CurvatureSums::from_array(table.get_lane(lane).map(f64::from));
            let mut acceleration =
                sums.finish(space.model, own, found.share(), &mut chunk.net_tension);
            if space.model.beads.are_wet {
                acceleration += found.rates().acceleration;
            }
            found.set_rates(&Rates { acceleration, ..Rates::default() });
        }
    }
}

/// Fills the chunk's rates, and its `interiors`. `tension_correction` acts on every particle.
#[inline(always)]
pub fn compute_forces<S: Simd>(
    simd: S,
    input: Input,
    (pressures, records, tension_correction): (&[f32], &[SharedRecord], DVec3),
    chunk: &mut Chunk,
    interiors: &mut [f32],
) {
    let Input { space, scheme, step, .. } = input;
    let (model, zero, lane_count) = (space.model, Register::splat(simd, 0.0), Register::<S>::LANES);
    let has_extra_force = model.beads.are_wet || model.liquid.tension.is_some();
    let gravity = model.liquid.gravity.length();
    let stored = chunk.gradients.chunks_exact(Gradients::<f64>::LENGTH * lane_count);
    for (cluster, stored) in chunk.lists.clusters.iter().zip(stored) {
        let (first, mut sums) = (cluster.particles.start, ForceSums::new(zero));
        let mut table = LaneTable([[0.0; MOST_LANES]; _]);
        for (lane, record) in records[cluster.particles.clone()].iter().enumerate() {
            table.set_lane(lane, *record);
        }
        let (shared, own_traits) =
            (SharedTerms::from_array(table.to_registers(simd)), input.load_traits(simd, cluster));
        sweep_pairs!(simd, space, (&chunk.lists, cluster), own_traits, |D, pair, j| {
            let mut other = [zero; _];
            for (register, value) in other.iter_mut().zip(&records[j as usize]) {
                *register = Register::splat(simd, *value);
            }
            sums.add_pair::<D>(pair, [&shared, &SharedTerms::from_array(other)], gravity);
        });

        let mut registers = [zero; _];
        for (index, register) in registers.iter_mut().enumerate() {
            *register = Register::own(simd, stored, index * lane_count);
        }
        let gradients = Gradients::from_array(registers);
        let free_fractions = gradients.free_fraction.sums();
        let mut walls = LaneTable::new(WallForces::without_walls(0.0).to_array());
        for (lane, i) in cluster.particles.clone().enumerate() {
            if f64::from(chunk.findings[i - chunk.particles.start].room) < model.walls.felt_within {
                let own =
                    (input.get_particle(i), &SharedTerms::from_array(records[i].map(f64::from)));
                let forces = WallForces::new(
                    (model, step),
                    own,
                    free_fractions[lane].into(),
                    &mut chunk.loads,
                );
                walls.set_lane(lane, forces.to_array().map(|it| it as f32));
            }
        }

        let inverse_mass = own_traits.map_or(zero.constant(1.0), |it| it.mobility);
        let cohesion = own_traits
            .map_or(zero.constant(model.liquid.mixture.each[0].cohesion), |it| it.cohesion);
        let response = sums.finish(
            (&model.liquid, scheme, step),
            (&gradients, &shared),
            WallForces::from_array(walls.to_registers(simd)),
            [Register::own(simd, pressures, first), inverse_mass, cohesion],
        );
        let responses = LaneTable::from_registers(response.to_array());
        for (lane, i) in cluster.particles.clone().enumerate() {
            let local = i - chunk.particles.start;
            let found = &mut chunk.findings[local];
            let extra_force = if has_extra_force {
                found.rates().acceleration + tension_correction
            } else {
                DVec3::ZERO
            };
            let response = Response::from_array(responses.get_lane(lane).map(f64::from));
            let own = (input.get_particle(i), response);
            let rates = compute_rates((model, step), own, extra_force, &mut chunk.loads);
            found.set_rates(&rates);
            interiors[local] = rates.interior as f32;
        }
    }
}

/// The pressure on the free bodies, in an order that does not depend on the thread count.
pub fn compute_surface_loads(space: Space, records: &[SharedRecord]) -> Vec<Loads> {
    let sum_points = |points: &[_]| {
        let mut loads = Loads::default();
        for point in points {
            add_surface_load(space.model, point, &mut loads, |position, visit| {
                visit_near(space, position.as_vec3(), |j, separation| {
                    visit(separation.as_dvec3(), records[j][0].into(), space.ids[j]);
                });
            });
        }
        loads
    };
    space.model.bodies.surface_points.par_chunks(POINTS_PER_TASK).map(sum_points).collect()
}
