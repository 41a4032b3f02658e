//! The `reference` backend: f64, one thread, and written to be read.

use std::collections::{HashMap, VecDeque};

use glam::{DVec3, I64Vec3};

use super::beads::Wetting;
use super::tasks::Tasks;
use super::{Mechanics, Rigid};
use crate::error::Result;
use crate::geometry::Period;
use crate::physics::{
    ADDED_ROOM, BeadState, BodyState, Bonds, Cohering, Edit, Extras, Failure, Fate, Fit, Iteration,
    Kept, Loads, Model, Neighbours, Openings, PairSums, Projection, Query, Rates, Relaxing,
    Samples, Solver, Solving, Stage, State, Step, Totals, Touching, Traits, Witness, drag_between,
    drag_bodies, handed, integrate, most_mending, tension_force,
};

use crate::solver::sph::{Gradients, SharedTerms, compute_probe_force};

mod corrected;

pub struct Reference {
    start: Model,
    /// The step in hand or the last one, and the model at its end.
    step: Step,
    model: Model,
    states: Vec<State>,
    rates: Vec<Rates>,
    /// Empty without DFSPH.
    solving: Vec<Solving>,
    /// With the corrected scheme: the results of the first sweep.
    terms: Vec<(Gradients<f64>, SharedTerms<f64>)>,
    /// For each particle, those within its kernel, itself included.
    neighbours: Vec<Vec<usize>>,
    rigid: Rigid,
    mechanics: Mechanics,
    progress: Totals,
    totals: VecDeque<Totals>,
    samples: VecDeque<Samples>,
}

impl Reference {
    /// With the lists of neighbours at the widest support.
    pub const BYTES_PER_PARTICLE: u64 = 4400;

    pub fn new(model: &Model, states: &[State]) -> Self {
        Self {
            start: model.clone(),
            step: Step::START,
            model: model.clone(),
            states: states.to_vec(),
            rates: vec![Rates::default(); states.len()],
            solving: Vec::new(),
            terms: Vec::new(),
            neighbours: Vec::new(),
            rigid: Rigid::default(),
            mechanics: Mechanics::new(model, Tasks::InTurn),
            progress: Totals { poured: model.openings.counts, ..Totals::default() },
            totals: VecDeque::new(),
            samples: VecDeque::new(),
        }
    }

    /// Gives the stages that read the last `Forces` another backend's input.
    pub fn set_rates(&mut self, rates: &[Rates]) {
        self.rates = rates.to_vec();
    }

    /// For each particle, the indices of those nearer than `radius`, by a dictionary of cells.
    pub fn within(states: &[State], radius: f64, period: Period) -> Vec<Vec<usize>> {
        let cell = |position: DVec3| (position / radius).floor().as_i64vec3();
        let mut cells: HashMap<I64Vec3, Vec<usize>> = HashMap::new();
        for (index, state) in states.iter().enumerate() {
            cells.entry(cell(state.position)).or_default().push(index);
        }
        let around = |point: DVec3| {
            let offsets = (0..27).map(|n| I64Vec3::new(n % 3, n / 3 % 3, n / 9) - 1);
            let (cells, home) = (&cells, cell(point));
            let near = offsets.filter_map(move |offset| cells.get(&(home + offset))).flatten();
            near.copied().filter(move |&other| states[other].position.distance(point) < radius)
        };
        let shifts = period.shifts();
        let of_all_images = |state: &State| {
            shifts.iter().flat_map(|shift| around(state.position + shift)).collect()
        };
        states.iter().map(of_all_images).collect()
    }

    /// Each neighbour of particle `i`, with xᵢ − xⱼ and its weight: 0 if a thin wall hides it.
    fn pairs(&self, i: usize) -> impl Iterator<Item = (usize, DVec3, f64)> {
        let own = self.states[i];
        let screen = self.model.walls.screen(own.position, self.model.liquid.kernel.radius);
        self.neighbours[i].iter().map(move |&j| {
            let apart = self.model.period.shortest(own.position - self.states[j].position);
            let seen = screen.map_or(1.0, |screen| screen.visibility(apart.into()));
            (j, apart, seen)
        })
    }

    /// Each neighbour of particle `i`, with ∇Wᵢⱼ.
    fn slopes(&self, i: usize) -> impl Iterator<Item = (usize, DVec3)> {
        let gradient = |apart: DVec3| self.model.liquid.kernel.gradient(apart.length_squared());
        self.pairs(i).map(move |(j, apart, seen)| (j, seen * gradient(apart) * apart))
    }

    /// From Σⱼ Wᵢⱼ and the walls' share.
    fn find_density(&mut self, i: usize) {
        let (Model { liquid, walls, .. }, own) = (&self.model, self.states[i]);
        let terms = self
            .pairs(i)
            .map(|(_, apart, seen)| seen * liquid.kernel.value(apart.length_squared()));
        let mut offset = terms.sum::<f64>() + walls.share(own.position).value - 1.0;
        if self.model.openings.any() && liquid.projection.is_none() {
            offset = Openings::limit_density(&self.model, own.position, [offset; 2]);
        }
        self.states[i].density_offset = offset;
    }

    fn touching(&self, state: &State) -> Touching {
        let pressure_term = self.model.liquid.pressure_term(state.density_offset, state.memory);
        Touching {
            position: state.position,
            velocity: state.velocity,
            pressure_term,
            tag: state.tag,
        }
    }

    fn traits(&self, i: usize) -> Traits<f64> {
        self.model.liquid.mixture.traits(self.states[i].tag)
    }

    /// The force of surface tension on each particle; none without it.
    fn tension_forces(&self) -> Vec<DVec3> {
        let (Model { liquid, walls, .. }, all) = (&self.model, 0..self.states.len());
        let Some(tension) = &liquid.tension else { return Vec::new() };
        if liquid.scheme.is_some() {
            return self.compute_capillary_forces();
        }
        let offer = |i: usize| {
            let (own, position, mut pull) =
                (self.traits(i), self.states[i].position, Cohering::new(0.0));
            for (j, apart, seen) in self.pairs(i) {
                pull.add(&liquid.kernel, apart.into(), [&own, &self.traits(j)], seen);
            }
            tension.offer(&self.model, (position, own.cohesion), &pull, walls.share(position))
        };
        let (offers, stresses): (Vec<DVec3>, Vec<f64>) = all.clone().map(offer).unzip();
        let force = |i: usize| {
            let part = |apart: DVec3| handed(&liquid.kernel, apart.length_squared());
            let taken = self.pairs(i).map(|(j, apart, seen)| seen * part(apart) * offers[j]).sum();
            let stressed =
                self.slopes(i).map(|(j, slope)| (stresses[i] + stresses[j]) * slope).sum();
            let position = self.states[i].position;
            tension_force(&self.model, position, [taken, stressed])
        };
        all.map(force).collect()
    }

    /// aᵢ = Σⱼ (Πᵢⱼ − pᵢ/ρᵢ² − pⱼ/ρⱼ²) ∇Wᵢⱼ + the push of walls and beads + `tension`
    fn forces(
        &self,
        (i, tension): (usize, DVec3),
        loads: &mut Loads,
        wetting: &mut Wetting,
    ) -> (Rates, Option<Solving>) {
        let (liquid, own) = (&self.model.liquid, self.touching(&self.states[i]));
        let wet =
            self.mechanics.wet_push((&self.model, &self.step), own.position, own.velocity, wetting);
        if let Some(scheme) = &liquid.scheme {
            return (self.compute_corrected_rates(scheme, i, wet + tension, loads), None);
        }
        let mut sums = PairSums::new(0.0);
        for (j, apart, seen) in self.pairs(i) {
            let other = self.touching(&self.states[j]);
            let terms = [own.pressure_term, other.pressure_term];
            let gradient = seen * liquid.kernel.gradient(apart.length_squared());
            sums.add(
                liquid,
                apart.into(),
                (own.velocity - other.velocity).into(),
                terms,
                (gradient, Some([&self.traits(i), &self.traits(j)])),
            );
        }
        let share = self.model.walls.share(own.position);
        let solving =
            |projection: Projection| Solving::new(&self.model, &projection, &sums, own, share);
        let forces = (&sums, Some(wet + tension));
        (
            Rates::new(&self.model, self.step.dt, forces, own, share, loads),
            liquid.projection.map(solving),
        )
    }

    /// (I − dt A) x = b, where b is the acceleration that `forces` found and gravity.
    fn solve_viscosity(&mut self, loads: &mut Loads) {
        let (model, dt, all) = (&self.model, self.step.ahead, 0..self.states.len());
        let Some(implicit) = model.liquid.implicit else { return };
        let (spectrum, gravity) = (implicit.spectrum(dt), model.liquid.gravity);
        let wanted: Vec<DVec3> = self.rates.iter().map(|it| it.acceleration + gravity).collect();
        let own = |i: usize| (self.states[i].position, self.states[i].tag);
        let share = |i: usize| model.walls.share(self.states[i].position);
        let gradient = |apart: DVec3| model.liquid.kernel.gradient(apart.length_squared());
        let first = |i: usize| {
            let mut bonds = Bonds::new(0.0);
            for (j, apart, seen) in self.pairs(i) {
                let pair = (seen * gradient(apart), [&self.traits(i), &self.traits(j)]);
                bonds.add(&model.liquid, apart.into(), pair);
            }
            Relaxing::new(model, (spectrum, dt), own(i), (wanted[i], &bonds), share(i))
        };
        let (mut relaxing, mut guesses): (Vec<Relaxing>, Vec<DVec3>) =
            all.clone().map(first).unzip();
        for _ in 0..implicit.sweeps {
            let next = |i: usize| {
                let mut drag = [0.0; 3];
                for (j, apart, seen) in self.pairs(i) {
                    let vectors = [apart.into(), (guesses[i] - guesses[j]).into()];
                    let pair = (seen * gradient(apart), [&self.traits(i), &self.traits(j)]);
                    drag_between(&mut drag, &model.liquid, vectors, pair);
                }
                relaxing[i].relax(spectrum, [wanted[i], guesses[i], drag.into()])
            };
            guesses = all.clone().map(next).collect();
        }
        for i in all {
            let changes = [dt * guesses[i], guesses[i] - wanted[i]];
            drag_bodies(model, own(i), changes, share(i).value, loads);
            self.rates[i].acceleration = guesses[i] - gravity;
        }
    }

    /// One sweep corrects each pressure, and the next finds what the corrections do. Returns the
    /// mean error before it.
    fn iterate(&mut self, iteration: Iteration) -> f64 {
        let (all, dt) = (0..self.states.len(), self.step.ahead);
        let path = |(state, rates): (&State, &Rates)| {
            rates.path_velocity(state.velocity, self.model.liquid.gravity, &self.step)
        };
        let paths: Vec<DVec3> = self.states.iter().zip(&self.rates).map(path).collect();
        let mut error = 0.0;
        for i in all.clone() {
            let pairs: f64 =
                self.slopes(i).map(|(j, slope)| (paths[i] - paths[j]).dot(slope)).sum();
            let closing =
                pairs + self.solving[i].body_rate(&self.model, self.states[i].position, &self.step);
            error += self.solving[i].correct(
                (iteration, most_mending(&self.model, self.states[i].tag)),
                dt,
                self.states[i].density_offset,
                paths[i],
                closing,
            );
        }
        let mut loads = Loads::default();
        for i in all.clone() {
            let changes = |j: usize| self.solving[i].change + self.solving[j].change;
            let pairs = self.slopes(i).map(|(j, slope)| -changes(j) * slope).sum();
            let mass = self.model.liquid.mixture.of(self.states[i].tag).mass;
            self.solving[i].push(iteration.solve, pairs, mass, &mut self.rates[i]);
            self.solving[i].push_bodies(&self.model, self.states[i].position, &mut loads);
            self.states[i].memory += self.solving[i].change;
        }
        self.model.bodies.bear(&mut loads);
        error / all.len().max(1) as f64
    }

    fn solve_pressure(&mut self) {
        let Some(projection) = self.model.liquid.projection else { return };
        self.progress.steps = self.progress.steps.wrapping_add(1);
        let (taken, is_choked) =
            projection.solve(self.step.effort, |iteration| self.iterate(iteration));
        self.progress.iterations = self.progress.iterations.wrapping_add(taken);
        self.progress.poured.is_choked = is_choked;
    }

    fn integrate(&mut self, loads: &mut Loads) {
        let (model, states) = (&self.model, &self.states);
        let near = |point| near(model, states, point);
        let born = Openings::pour(model, states.len(), &mut self.progress.poured, near);
        let mut rates = std::mem::take(&mut self.rates).into_iter();
        self.states.retain_mut(|state| {
            let rates = rates.next().unwrap_or_default();
            match integrate::<true>(&self.model, &self.step, *state, rates, 0.0, loads) {
                Fate::Moved(moved) => *state = moved,
                Fate::Removed => return false,
                Fate::Drained => {
                    self.progress.poured.drained += 1;
                    return false;
                }
                Fate::Diverged => {
                    self.progress.failure.get_or_insert((Failure::TooFast, self.step.number));
                }
            }
            self.rates.push(rates);
            true
        });
        self.states.extend(born);
        self.rates.resize(self.states.len(), Rates::default());
    }

    fn witnesses(&self) -> impl Iterator<Item = Witness> {
        let all = self.states.iter().zip(&self.rates);
        all.map(|(state, rates)| Witness::new(&self.model.liquid, state, rates))
    }
}

/// The point less the position of each particle within its kernel.
fn near(model: &Model, states: &[State], point: DVec3) -> Vec<DVec3> {
    let all = states.iter().map(|it| model.period.shortest(point - it.position));
    all.filter(|apart| apart.length() < model.liquid.kernel.radius).collect()
}

impl Solver for Reference {
    fn run(&mut self, stages: &[Stage], steps: &[Step]) -> Result<()> {
        for step in steps {
            self.step = *step;
            self.model.move_to(&self.start, step);
            for stage in stages {
                let (all, radius) = (0..self.states.len(), self.model.liquid.kernel.radius);
                let mut loads = Loads::default();
                match stage {
                    Stage::Solids => {
                        if !self.rigid.step(&mut self.model, step) {
                            self.progress.failure.get_or_insert((Failure::TooFast, step.number));
                        }
                    }
                    Stage::Beads => self.mechanics.step(&mut self.model, step, &mut self.progress),
                    Stage::Sort => {
                        self.neighbours = Self::within(&self.states, radius, self.model.period)
                    }
                    Stage::Density => match self.model.liquid.scheme {
                        Some(scheme) => self.compute_gradients(&scheme),
                        None => all.for_each(|i| self.find_density(i)),
                    },
                    Stage::Forces => {
                        let mut wetting = Wetting::default();
                        let tensions =
                            self.tension_forces().into_iter().chain(std::iter::repeat(DVec3::ZERO));
                        let (rates, solving): (_, Vec<_>) = all
                            .zip(tensions)
                            .map(|i| self.forces(i, &mut loads, &mut wetting))
                            .unzip();
                        self.add_surface_loads(&mut loads);
                        self.mechanics.bear([&mut wetting].into_iter());
                        (self.rates, self.solving) =
                            (rates, solving.into_iter().flatten().collect());
                        self.progress.steps = self.progress.steps.wrapping_add(1);
                    }
                    Stage::Viscosity => self.solve_viscosity(&mut loads),
                    Stage::Pressure => self.solve_pressure(),
                    Stage::Integrate => self.integrate(&mut loads),
                }
                self.model.bodies.bear(&mut loads);
            }
        }
        Ok(())
    }

    fn request_totals(&mut self) -> Result<()> {
        let beads = self.mechanics.totals(&self.model, &self.step);
        let all = self.states.iter().zip(&self.rates);
        self.totals.push_back(
            all.fold(Totals { beads, ..self.progress }, |totals, (state, rates)| {
                totals.including((&self.model, &self.step), *state, rates)
            }),
        );
        Ok(())
    }

    fn take_totals(&mut self) -> Result<Option<Totals>> {
        Ok(self.totals.pop_front())
    }

    fn request_samples(&mut self, query: &Query) -> Result<()> {
        let model = &self.model;
        let fit = |&point: &DVec3| {
            let all =
                self.witnesses().map(|it| (model.period.shortest(point - it.own.position), it));
            let near = all.filter(|(apart, _)| apart.length() < model.liquid.kernel.radius);
            Fit::of(model, self.step.lag(), point, near)
        };
        let fits = query.points.iter().map(fit).collect();
        let sums = query
            .sums
            .iter()
            .map(|sum| sum.over(model, self.step.ahead, self.witnesses(), compute_probe_force))
            .collect();
        self.samples.push_back(Samples { fits, sums });
        Ok(())
    }

    fn take_samples(&mut self) -> Result<Option<Samples>> {
        Ok(self.samples.pop_front())
    }

    fn states(&mut self) -> Result<Vec<State>> {
        Ok(self.states.clone())
    }

    fn rates(&mut self) -> Result<Vec<Rates>> {
        Ok(self.rates.clone())
    }

    fn neighbours(&mut self) -> Result<Vec<Neighbours>> {
        let fingerprint = |list: &Vec<usize>| {
            list.iter()
                .map(|&j| self.states[j].tag)
                .fold(Neighbours::default(), Neighbours::including)
        };
        Ok(self.neighbours.iter().map(fingerprint).collect())
    }

    fn bodies(&mut self) -> Result<Vec<BodyState>> {
        Ok(self.model.bodies.states.clone())
    }

    fn beads(&mut self) -> Result<Vec<BeadState>> {
        Ok(self.mechanics.states.clone())
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        let Self { model, states, rates, progress, .. } = self;
        if let Edit::Add(all) = edit {
            let (candidates, near) =
                ((all.iter().copied(), ADDED_ROOM), |at| near(model, states, at));
            let born = Openings::admit(model, candidates, states.len(), &mut progress.poured, near);
            states.extend(born);
        }
        rates.resize(states.len(), Rates::default());
        let apply_edit = |(state, rates): (&State, &Rates)| {
            let velocity = edit.changed(model, state.position, state.velocity)?;
            Some((State { velocity, ..*state }, *rates))
        };
        (*states, *rates) = states.iter().zip(&*rates).filter_map(apply_edit).unzip();
        Ok(())
    }

    fn extras(&mut self) -> Result<Extras> {
        let (doubling, contacts) = (self.mechanics.doubling, self.rigid.0.clone());
        Ok(Extras { doubling, contacts, ..Extras::default() })
    }

    fn restore(&mut self, kept: &Kept) -> Result<()> {
        (self.states, self.rates) = (kept.states.clone(), kept.rates.clone());
        self.rigid.restore(&mut self.model, kept);
        self.mechanics.restore(&self.model, kept);
        Ok(())
    }

    fn bytes(&self) -> u64 {
        let lists: usize = self.neighbours.iter().map(|list| size_of_val(&list[..])).sum();
        (size_of_val(&self.states[..])
            + size_of_val(&self.rates[..])
            + size_of_val(&self.terms[..])
            + size_of_val(&self.solving[..])
            + self.mechanics.bytes(&self.model)
            + lists) as u64
    }
}
