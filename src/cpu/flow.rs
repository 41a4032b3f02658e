//! The particles of the `cpu` backend, and the stages of a step over them.

use fearless_simd::{Level, dispatch};
use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::chunk::{Chunk, Findings};
use super::clusters::{Space, near};
use super::columns::{CHUNK, Columns, each_chunk, set_vector, vectors};
use super::corrected::{self, SharedRecord};
use super::rows::{REMOVED, Rows};
use super::tasks::Tasks;
use super::wide::at;
use super::{Mechanics, Rigid, sweeps, tension, thick};
use crate::geometry::Solid;
use crate::physics::{
    ADDED_ROOM, Edit, Failure, Fate, Kept, Liquid, Model, Openings, Rates, Scheme, Stage, State,
    Step, Totals, Traits, integrate,
};

use crate::solver::sph::NetTension;

/// The x of what pads a list: outside every kernel.
const FAR_AWAY: f32 = 1e9;

pub struct Flow {
    /// The step in hand or the last one, and the model at its end.
    pub step: Step,
    pub model: Model,
    pub level: Level,
    pub chunks: Vec<Chunk>,
    pub ids: Vec<u32>,
    pub progress: Totals,
    pub mechanics: Mechanics,
    pub rigid: Rigid,
    rows: Rows,
    shifts: Vec<Vec3>,
    positions: Columns<3>,
    /// The velocity, and the memory.
    motions: Columns<4>,
    /// `Rates::interior`, and what a sort swaps in for it.
    interiors: [Columns<1>; 2],
    /// With the corrected scheme; one more than there are slots, for what pads a list.
    shared_terms: Vec<SharedRecord>,
    /// Those of `Traits`, if a sweep reads them.
    traits: Columns<3>,
    /// A sort fills these and swaps them in. Until the next, the positions hold the velocities
    /// along the paths, and the first two of the motions p / ρ² and the change to it. Tension and
    /// viscosity borrow all but p / ρ² before that.
    spare_positions: Columns<3>,
    spare_motions: Columns<4>,
    spare_ids: Vec<u32>,
}

/// What the sweeps read, borrowed field by field so that they can write the others.
macro_rules! space {
    ($flow:ident) => {{
        let positions = $flow.positions.of($flow.ids.len());
        Space {
            model: &$flow.model,
            rows: &$flow.rows,
            positions,
            ids: &$flow.ids,
            traits: $flow.traits.whole(),
            shifts: &$flow.shifts,
        }
    }};
}

fn has_traits(liquid: &Liquid) -> bool {
    liquid.mixture.is_mixed() || liquid.tension.is_some() || liquid.implicit.is_some()
}

fn apart_from_near(space: Space, point: DVec3) -> Vec<DVec3> {
    near(space, point.as_vec3()).iter().map(|(_, apart)| apart.as_dvec3()).collect()
}

/// In the order of the chunks.
fn gather_loads(model: &mut Model, chunks: &mut [Chunk]) {
    if model.bodies.any() {
        chunks.iter_mut().for_each(|chunk| model.bodies.bear(&mut chunk.loads));
    }
}

impl Flow {
    pub fn new(model: &Model, states: &[State]) -> Self {
        let slots = model.slots(states.len());
        let mut flow = Self {
            step: Step::START,
            model: model.clone(),
            level: Level::new(),
            chunks: Vec::new(),
            ids: Vec::with_capacity(slots),
            progress: Totals { poured: model.openings.counts, ..Totals::default() },
            mechanics: Mechanics::new(model, Tasks::Shared),
            rigid: Rigid::default(),
            rows: Rows::new(slots, model.liquid.kernel.radius, model.extent),
            shifts: model.period.shifts().into_iter().map(DVec3::as_vec3).collect(),
            positions: Columns::new(slots),
            motions: Columns::new(slots),
            interiors: [Columns::new(slots), Columns::new(slots)],
            shared_terms: vec![
                SharedRecord::default();
                model.liquid.scheme.map_or(0, |_| slots + 1)
            ],
            traits: if has_traits(&model.liquid) { Columns::new(slots) } else { Columns::absent() },
            spare_positions: Columns::new(slots),
            spare_motions: Columns::new(slots),
            spare_ids: Vec::with_capacity(slots),
        };
        flow.append(states);
        flow
    }

    fn append(&mut self, states: &[State]) {
        let (first, count) = (self.ids.len(), self.ids.len() + states.len());
        let (mut places, mut moves) = (self.positions.of_mut(count), self.motions.of_mut(count));
        for (i, state) in (first..).zip(states) {
            set_vector(&mut places, i, state.position.as_vec3());
            set_vector(&mut moves, i, state.velocity.as_vec3());
            moves[3][i] = state.memory as f32;
        }
        self.interiors[0].of_mut(count)[0][first..].fill(0.0);
        self.ids.extend(states.iter().map(|state| state.tag));
        Chunk::fit(&mut self.chunks, count, &self.model.liquid);
    }

    pub fn restore(&mut self, kept: &Kept) {
        let [.., memories] = self.motions.of_mut(self.ids.len());
        let own = self.chunks.iter_mut().flat_map(|it| &mut it.findings).zip(memories);
        for ((found, memory), (state, rates)) in own.zip(kept.states.iter().zip(&kept.rates)) {
            (found.density_offset, *memory) = (state.density_offset as f32, state.memory as f32);
            found.set_rates(rates);
        }
        let [interiors] = self.interiors[0].of_mut(self.ids.len());
        interiors.iter_mut().zip(&kept.rates).for_each(|(it, rates)| *it = rates.interior as f32);
        self.rigid.restore(&mut self.model, kept);
        self.mechanics.restore(&self.model, kept);
    }

    pub fn edit(&mut self, edit: &Edit) {
        let (count, model) = (self.ids.len(), &self.model);
        if let Edit::Add(all) = edit {
            let (space, candidates) = (space!(self), (all.iter().copied(), ADDED_ROOM));
            let near = |point| apart_from_near(space, point);
            let born = Openings::admit(model, candidates, count, &mut self.progress.poured, near);
            return self.append(&born);
        }
        let ([x, y, z], [vx, vy, vz, _]) =
            (self.positions.of_mut(count), self.motions.of_mut(count));
        let columns = [x, y, z, vx, vy, vz, bytemuck::cast_slice_mut(&mut self.ids)];
        each_chunk(&mut self.chunks, columns, &|_, [x, y, z, vx, vy, vz, ids]| {
            for (i, id) in bytemuck::cast_slice_mut::<_, u32>(ids).iter_mut().enumerate() {
                let (position, velocity) = (at([x, y, z], i), at([vx, vy, vz], i));
                match edit.changed(model, position.as_dvec3(), velocity.as_dvec3()) {
                    Some(velocity) => (vx[i], vy[i], vz[i]) = velocity.as_vec3().into(),
                    None => *id = REMOVED,
                }
            }
        });
    }

    pub fn run(&mut self, stage: Stage) {
        let Liquid { scheme, flooded, projection, .. } = self.model.liquid;
        match (stage, scheme, flooded, projection.is_some()) {
            (Stage::Solids, ..) => self.place_solids(),
            (Stage::Beads, ..) => {
                self.mechanics.step(&mut self.model, &self.step, &mut self.progress)
            }
            (Stage::Sort, ..) => self.sort(),
            (Stage::Density, Some(scheme), ..) => self.compute_gradients(&scheme),
            (Stage::Density, ..) => self.density(),
            (Stage::Forces, Some(scheme), ..) => self.compute_corrected_forces(&scheme),
            (Stage::Forces, ..) if self.model.liquid.mixture.is_mixed() => {
                self.forces::<false, false, true>()
            }
            (Stage::Forces, _, false, false) => self.forces::<false, false, false>(),
            (Stage::Forces, _, true, false) => self.forces::<true, false, false>(),
            (Stage::Forces, _, false, true) => self.forces::<false, true, false>(),
            (Stage::Forces, _, true, true) => self.forces::<true, true, false>(),
            (Stage::Viscosity, ..) => self.solve_viscosity(),
            (Stage::Pressure, ..) => self.solve_pressure(),
            (Stage::Integrate, ..) if self.model.openings.any() => self.integrate::<true>(),
            (Stage::Integrate, ..) => self.integrate::<false>(),
        }
        gather_loads(&mut self.model, &mut self.chunks);
    }

    fn place_solids(&mut self) {
        if !self.rigid.step(&mut self.model, &self.step) {
            self.progress.failure.get_or_insert((Failure::TooFast, self.step.number));
        }
        self.model.walls.slabs = self.model.walls.listing();
    }

    pub fn space(&self) -> Space<'_> {
        space!(self)
    }

    pub fn findings(&self, i: usize) -> &Findings {
        &self.chunks[i / CHUNK].findings[i % CHUNK]
    }

    #[inline(always)]
    pub fn state(&self, i: usize) -> State {
        let motions = self.motions.of(self.ids.len());
        State {
            tag: self.ids[i],
            position: at(self.positions.of(self.ids.len()), i).as_dvec3(),
            velocity: at(vectors(&motions, 0), i).as_dvec3(),
            density_offset: self.findings(i).density_offset.into(),
            memory: motions[3][i].into(),
            concentration: self.findings(i).concentration.into(),
        }
    }

    #[inline(always)]
    pub fn get_rates(&self, i: usize) -> Rates {
        Rates { interior: self.interiors[0].whole()[0][i].into(), ..self.findings(i).rates() }
    }

    pub fn bytes(&self) -> usize {
        let columns = self.positions.bytes()
            + self.motions.bytes()
            + self.interiors[0].bytes()
            + 4 * self.ids.capacity();
        2 * columns
            + size_of_val(&self.shared_terms[..])
            + self.traits.bytes()
            + self.mechanics.bytes(&self.model)
            + self.rows.bytes()
            + self.chunks.iter().map(Chunk::bytes).sum::<usize>()
    }

    fn sort(&mut self) {
        let ([x, y, z], [vx, vy, vz, memory]) =
            (self.positions.of(self.ids.len()), self.motions.of(self.ids.len()));
        self.rows.sort(self.level, [x, y, z], &self.ids);
        let count = self.rows.count();
        Chunk::fit(&mut self.chunks, count, &self.model.liquid);
        self.spare_ids.resize(count, 0);

        let [interiors, sorted_interiors] = &mut self.interiors;
        let from = [x, y, z, vx, vy, vz, memory, interiors.whole()[0]];
        let ([x, y, z], [vx, vy, vz, memory]) =
            (self.spare_positions.of_mut(count), self.spare_motions.of_mut(count));
        let [interior] = sorted_interiors.of_mut(count);
        let to =
            [x, y, z, vx, vy, vz, memory, interior, bytemuck::cast_slice_mut(&mut self.spare_ids)];
        each_chunk(&mut self.chunks, to, &|chunk, to| {
            let from = from.into_iter().chain([bytemuck::cast_slice(&self.ids)]);
            for (to, from) in to.into_iter().zip(from) {
                let sources = self.rows.sources(chunk.particles.start);
                to.iter_mut().zip(sources).for_each(|(to, source)| *to = from[source]);
            }
        });
        self.spare_positions.of_mut(count + 1)[0][count] = FAR_AWAY;
        std::mem::swap(&mut self.positions, &mut self.spare_positions);
        std::mem::swap(&mut self.motions, &mut self.spare_motions);
        self.interiors.swap(0, 1);
        std::mem::swap(&mut self.ids, &mut self.spare_ids);
    }

    fn compute_gradients(&mut self, scheme: &Scheme) {
        self.note_traits();
        let (space, count) = (space!(self), self.ids.len());
        let (velocities, pressures) = self.motions.split_last_mut(count);
        let input = corrected::Input { space, scheme, step: &self.step, velocities };
        let [interiors] = self.interiors[0].whole();
        let outputs = pressures.par_chunks_mut(CHUNK).zip(self.shared_terms.par_chunks_mut(CHUNK));
        self.chunks.par_iter_mut().zip(outputs).for_each(|(chunk, output)| {
            dispatch!(self.level, simd => corrected::compute_gradients(simd, input, interiors, chunk, output));
        });
    }

    /// Returns the force that each particle gets besides.
    fn compute_capillary_forces(&mut self) -> DVec3 {
        if self.model.liquid.tension.is_none() {
            return DVec3::ZERO;
        }
        let (space, count) = (space!(self), self.ids.len());
        each_chunk(&mut self.chunks, self.spare_motions.of_mut(count), &|chunk, surfaces| {
            dispatch!(self.level, simd => corrected::compute_surfaces(simd, space, chunk, surfaces));
        });
        let surfaces = self.spare_motions.of(count);
        self.chunks.par_iter_mut().for_each(|chunk| {
            dispatch!(self.level, simd => corrected::compute_capillary_forces(simd, space, surfaces, chunk));
        });
        let sums = self.chunks.iter().map(|chunk| chunk.net_tension);
        sums.fold(NetTension::default(), NetTension::merge).compute_correction(count)
    }

    fn compute_corrected_forces(&mut self, scheme: &Scheme) {
        self.begin_forces();
        let correction = self.compute_capillary_forces();
        let (space, count) = (space!(self), self.ids.len());
        let [x, y, z, pressures] = self.motions.of(count);
        let input = corrected::Input { space, scheme, step: &self.step, velocities: [x, y, z] };
        let terms = (pressures, &self.shared_terms[..], correction);
        each_chunk(&mut self.chunks, self.interiors[0].of_mut(count), &|chunk, [interiors]| {
            dispatch!(self.level, simd => corrected::compute_forces(simd, input, terms, chunk, interiors));
        });
        for mut loads in corrected::compute_surface_loads(space, &self.shared_terms) {
            self.model.bodies.bear(&mut loads);
        }
    }

    fn density(&mut self) {
        self.note_traits();
        let (input, count) = (space!(self), self.ids.len());
        let ([.., memories], [terms, ..]) =
            (self.motions.of_mut(count), self.spare_motions.of_mut(count));
        each_chunk(&mut self.chunks, [memories, terms], &|chunk, out| {
            dispatch!(self.level, simd => sweeps::densities(simd, input, chunk, out));
        });
    }

    /// Leaves the beads' push in each particle's rates, for the forces to add to.
    fn wet(&mut self) {
        let (count, within) = (self.ids.len(), (&self.model, &self.step));
        let (positions, velocities) =
            (self.positions.of(count), vectors(&self.motions.of(count), 0));
        self.chunks.par_iter_mut().for_each(|chunk| {
            for (i, found) in chunk.particles.clone().zip(&mut chunk.findings) {
                let [position, velocity] = [positions, velocities].map(|it| at(it, i).as_dvec3());
                let acceleration =
                    self.mechanics.wet_push(within, position, velocity, &mut chunk.wetting);
                found.set_rates(&Rates { acceleration, ..Rates::default() });
            }
        });
        self.mechanics.bear(self.chunks.iter_mut().map(|it| &mut it.wetting));
    }

    fn note_traits(&mut self) {
        if !has_traits(&self.model.liquid) {
            return;
        }
        each_chunk(&mut self.chunks, self.traits.of_mut(self.ids.len()), &|chunk, [a, b, c]| {
            for (i, &tag) in self.ids[chunk.particles.clone()].iter().enumerate() {
                let Traits { mobility, viscosity, cohesion } =
                    self.model.liquid.mixture.traits(tag);
                [a[i], b[i], c[i]] = [mobility, viscosity, cohesion].map(|it| it as f32);
            }
        });
    }

    fn cohere(&mut self) {
        let Some(constants) = &self.model.liquid.tension else { return };
        let (space, count) = (space!(self), self.ids.len());
        let ([x, y, z], [_, stresses, ..]) =
            (self.spare_positions.of_mut(count), self.spare_motions.of_mut(count));
        each_chunk(&mut self.chunks, [x, y, z, stresses], &|chunk, out| {
            dispatch!(self.level, simd => tension::offers(simd, (space, constants), chunk, out));
        });
        let [x, y, z] = self.spare_positions.of(count);
        let offers = [x, y, z, self.spare_motions.of(count)[1]];
        each_chunk(&mut self.chunks, [], &|chunk, []| {
            dispatch!(self.level, simd => tension::takings(simd, space, offers, chunk));
        });
    }

    fn solve_viscosity(&mut self) {
        let Some(implicit) = self.model.liquid.implicit else { return };
        let (space, count) = (space!(self), self.ids.len());
        let solve = (implicit.spectrum(self.step.ahead), self.step.ahead);
        each_chunk(&mut self.chunks, self.spare_positions.of_mut(count), &|chunk, out| {
            dispatch!(self.level, simd => thick::first_guesses(simd, (space, solve), chunk, out));
        });
        for sweep in 0..implicit.sweeps {
            let (guesses, out) = if sweep % 2 == 0 {
                let [_, out @ ..] = self.spare_motions.of_mut(count);
                (self.spare_positions.of(count), out)
            } else {
                (vectors(&self.spare_motions.of(count), 1), self.spare_positions.of_mut(count))
            };
            each_chunk(&mut self.chunks, out, &|chunk, out| {
                dispatch!(self.level, simd => thick::next_guesses(simd, (space, solve.0), guesses, chunk, out));
            });
        }
        let found =
            [vectors(&self.spare_motions.of(count), 1), vectors(&self.motions.of(count), 0)];
        each_chunk(&mut self.chunks, self.spare_positions.of_mut(count), &|chunk, paths| {
            thick::accept((space, &self.step), found, chunk, paths)
        });
    }

    /// Leaves the forces of beads in the rates, and counts the stage.
    fn begin_forces(&mut self) {
        if self.model.beads.are_wet {
            self.wet();
        }
        self.progress.steps = self.progress.steps.wrapping_add(1);
    }

    fn forces<const FLOODED: bool, const SOLVES: bool, const MIXED: bool>(&mut self) {
        self.begin_forces();
        self.cohere();
        let (input, count) = ((space!(self), &self.step), self.ids.len());
        let pressed = (vectors(&self.motions.of(count), 0), self.spare_motions.of(count)[0]);
        each_chunk(&mut self.chunks, self.spare_positions.of_mut(count), &|chunk, paths| {
            dispatch!(self.level, simd => {
                sweeps::forces::<_, FLOODED, SOLVES, MIXED>(simd, input, pressed, chunk, paths)
            });
        });
    }

    fn solve_pressure(&mut self) {
        let Some(projection) = self.model.liquid.projection else { return };
        self.progress.steps = self.progress.steps.wrapping_add(1);
        let (taken, is_choked) = projection.solve(self.step.effort, |iteration| {
        let (input, count) = ((space!(self), &self.step), self.ids.len());
            let paths = (iteration, self.spare_positions.of(count));
            let [_, changes, ..] = self.spare_motions.of_mut(count);
            let [.., memories] = self.motions.of_mut(count);
            each_chunk(&mut self.chunks, [changes, memories], &|chunk, changes| {
                dispatch!(self.level, simd => sweeps::corrections(simd, input, paths, chunk, changes));
            });
            let velocities = vectors(&self.motions.of(count), 0);
            let changes = (iteration.solve, self.spare_motions.of(count)[1], velocities);
            each_chunk(&mut self.chunks, self.spare_positions.of_mut(count), &|chunk, paths| {
                dispatch!(self.level, simd => sweeps::pushes(simd, input, changes, chunk, paths));
            });
            gather_loads(&mut self.model, &mut self.chunks);
            let error: f64 = self.chunks.iter().map(|chunk| chunk.error).sum();
            error / count.max(1) as f64
        });
        self.progress.iterations = self.progress.iterations.wrapping_add(taken);
        self.progress.poured.is_choked = is_choked;
    }

    fn integrate<const OPEN: bool>(&mut self) {
        let (count, model, step, space) = (self.ids.len(), &self.model, &self.step, space!(self));
        let born = Openings::pour(model, count, &mut self.progress.poured, |point| {
            apart_from_near(space, point)
        });
        // A solid with a given motion that is faster than this has outrun the guard anyway.
        let moved = |solid: &Solid| match solid.body {
            Some(_) => 2.0 * step.dt * solid.top_speed(),
            None => f64::from(solid.moves()),
        };
        let approach = model.walls.solids.0.iter().map(moved).fold(0.0, f64::max);
        let ([x, y, z], [vx, vy, vz, memory]) =
            (self.positions.of_mut(count), self.motions.of_mut(count));
        let columns = [x, y, z, vx, vy, vz, memory, bytemuck::cast_slice_mut(&mut self.ids)];
        each_chunk(&mut self.chunks, columns, &|chunk, [x, y, z, vx, vy, vz, memory, ids]| {
            dispatch!(self.level, _simd => {
                let ids: &mut [u32] = bytemuck::cast_slice_mut(ids);
                for (i, (id, found)) in ids.iter_mut().zip(&chunk.findings).enumerate() {
                    let state = State {
                        tag: *id,
                        position: at([x, y, z], i).as_dvec3(),
                        velocity: at([vx, vy, vz], i).as_dvec3(),
                        memory: memory[i].into(),
                        density_offset: found.density_offset.into(),
                        ..State::default()
                    };
                    let room = f64::from(found.room).min(model.walls.listed_within) - approach;
                    match integrate::<OPEN>(model, step, state, found.rates(), room, &mut chunk.loads) {
                        Fate::Moved(state) => {
                            (x[i], y[i], z[i]) = state.position.as_vec3().into();
                            (vx[i], vy[i], vz[i]) = state.velocity.as_vec3().into();
                            memory[i] = state.memory as f32;
                        }
                        Fate::Removed => *id = REMOVED,
                        Fate::Drained => (*id, chunk.drained) = (REMOVED, chunk.drained + 1),
                        Fate::Diverged => chunk.diverged = true,
                    }
                }
            })
        });
        if self.chunks.iter().any(|chunk| chunk.diverged) {
            self.progress.failure.get_or_insert((Failure::TooFast, self.step.number));
        }
        if OPEN {
            let drained = self.chunks.iter_mut().map(|chunk| std::mem::take(&mut chunk.drained));
            self.progress.poured.drained += drained.sum::<u32>();
            self.append(&born);
        }
    }

    /// Each chunk is summed on its own, and the chunks in their order.
    pub fn totals(&mut self) -> Totals {
        let sum_chunk = |chunk: &Chunk| {
            chunk.particles.clone().fold(Totals::default(), |totals, i| {
                totals.including((&self.model, &self.step), self.state(i), &self.get_rates(i))
            })
        };
        let sums: Vec<Totals> = self.chunks.par_iter().map(sum_chunk).collect();
        let beads = self.mechanics.totals(&self.model, &self.step);
        sums.into_iter().fold(Totals { beads, ..self.progress }, Totals::plus)
    }
}
