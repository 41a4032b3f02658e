//! The `Beads` stage of both backends on the processor, in f64. They differ in how they find
//! neighbours, and in their threads.

use glam::DVec3;

use super::bead_grid::{BeadGrid, Cursors, Slot};
use super::columns::CHUNK;
use super::crowd::Crowd;
use super::tasks::Tasks;
use crate::geometry::Bounds;
use crate::physics::{
    BeadState, BeadTotals, Doubling, END, Failure, GONE, Kept, Loads, Model, Path, Phase, Purpose,
    START, Step, Surroundings, Sweep, Totals, WHOLE, Work, doubling_error,
};
use crate::scene::Integrator;

pub struct Mechanics {
    pub states: Vec<BeadState>,
    pub doubling: Doubling,
    tasks: Tasks,
    sweeps: Vec<Sweep>,
    columns: Vec<Vec<Phase>>,
    grid: BeadGrid,
    /// Beyond it, no particle touches a bead.
    wetted: Bounds,
    crowd: Crowd,
    parts: Vec<Part>,
}

/// What one task has to report.
#[derive(Default)]
struct Part {
    loads: Loads,
    has_diverged: bool,
    totals: BeadTotals,
}

/// The liquid's forces on beads, by id, in the order in which they were found.
#[derive(Default)]
pub struct Wetting {
    loads: Vec<(u32, DVec3)>,
    cursors: Cursors,
}

impl Mechanics {
    /// About the most that it holds.
    pub const BYTES_PER_BEAD: u64 = 720;

    pub fn new(model: &Model, tasks: Tasks) -> Self {
        let (beads, count) = (&model.beads, model.bead_states.len());
        let mut mechanics = Self {
            states: model.bead_states.to_vec(),
            doubling: Doubling::default(),
            tasks,
            sweeps: beads.sweeps(&model.bead_states),
            columns: vec![vec![Phase::default(); count]; beads.columns()],
            grid: BeadGrid::new(model, tasks == Tasks::InTurn),
            wetted: Bounds::EMPTY,
            crowd: Crowd::default(),
            parts: std::iter::repeat_with(Part::default).take(count.div_ceil(CHUNK)).collect(),
        };
        mechanics.sort(model);
        mechanics
    }

    pub fn restore(&mut self, model: &Model, kept: &Kept) {
        self.states.clone_from(&kept.beads);
        self.doubling = kept.extras.doubling;
        self.sort(model);
    }

    pub fn step(&mut self, model: &mut Model, step: &Step, progress: &mut Totals) {
        if step.purpose != Purpose::Flow {
            return;
        }
        let is_sound = self.integrate(model, step);
        let (within, free) = ((&*model, step), &self.columns[END]);
        if model.beads.are_paired {
            self.crowd.step(self.tasks, within, &self.grid, (&self.states, free));
        }
        self.tasks.each(&mut self.states, &mut self.parts, |first, states, part| {
            for (id, state) in (first..).zip(states) {
                let (path, end) = match self.grid.slot_of.get(id).filter(|_| model.beads.are_paired)
                {
                    _ if state.life == GONE && id < model.beads.first_spark => continue,
                    Some(&slot) => {
                        (self.crowd.paths[slot as usize], self.crowd.ends[slot as usize])
                    }
                    None if state.life == GONE => (
                        Path { id: id as u32, end: state.position, ..Path::default() },
                        state.position,
                    ),
                    None => Path::new(model, id, state, free[id], step.dt)
                        .alone(within, &mut part.loads),
                };
                match path.finished(end, &model.beads, state, step) {
                    Some(moved) => *state = moved,
                    None => part.has_diverged = true,
                }
            }
        });
        for loads in self.crowd.loads().chain(self.parts.iter_mut().map(|it| &mut it.loads)) {
            model.bodies.bear(loads);
        }
        self.sort(model);
        if !is_sound || self.parts.iter().any(|it| it.has_diverged) {
            progress.failure.get_or_insert((Failure::TooFast, step.number));
        }
        progress.steps = progress.steps.wrapping_add(1);
        progress.iterations =
            progress.iterations.wrapping_add(std::mem::take(&mut self.doubling.attempts));
    }

    fn sort(&mut self, model: &Model) {
        if model.beads.have_grid() {
            self.grid.sort(&self.states);
        }
        if model.beads.are_wet {
            let around = |it: &Slot| {
                Bounds::around([it.position])
                    .grown(model.beads.kinds[it.kind as usize].wet_radius())
            };
            self.wetted = self.grid.slots.iter().map(around).fold(Bounds::EMPTY, Bounds::union);
        }
    }

    /// Returns whether the adaptive step met its tolerance.
    fn integrate(&mut self, model: &Model, step: &Step) -> bool {
        let beads = &model.beads;
        self.tasks.each(&mut self.columns[START], &mut self.parts, |first, phases, _| {
            phases
                .iter_mut()
                .zip(&self.states[first..])
                .for_each(|(phase, state)| *phase = beads.starting(state, step.kick));
        });
        if beads.integrator != Integrator::Adaptive {
            self.sweep(model, step, step.dt);
            return true;
        }
        let mut doubling = self.doubling;
        let is_met = doubling.cover(step.dt, beads.tolerance, |goes_on, span| {
            if goes_on {
                self.columns.swap(START, END);
            }
            self.sweep(model, step, span);
            let error = |id: usize| {
                doubling_error(
                    [START, WHOLE, END].map(|it| self.columns[it][id]),
                    span,
                    4.0 * f64::EPSILON,
                )
            };
            Ok((0..self.states.len()).map(error).fold(0.0, f64::max))
        });
        self.doubling = doubling;
        is_met.unwrap_or(false)
    }

    fn sweep(&mut self, model: &Model, step: &Step, span: f64) {
        for sweep in &self.sweeps {
            let tried = if let Work::Evaluate { trying, .. } = sweep.work {
                trying.map(|it| it.0)
            } else {
                None
            };
            let mut sums = std::mem::take(&mut self.columns[sweep.sum]);
            let mut trials =
                tried.map(|it| std::mem::take(&mut self.columns[it])).unwrap_or_default();
            let mut parts: Vec<&mut [Phase]> = trials.chunks_mut(CHUNK).collect();
            parts.resize_with(self.parts.len(), Default::default);
            let columns = [sweep.base, sweep.from].map(|it| &self.columns[it][..]);
            let around = Surroundings { model, step, states: &self.states, phases: columns[0] };
            self.tasks.each(&mut sums, &mut parts, |first, sums, trials| {
                for (at, sum) in sums.iter_mut().enumerate() {
                    let [added, trial] = sweep.apply(around, columns, *sum, first + at, span);
                    *sum = added;
                    if let Some(place) = trials.get_mut(at) {
                        *place = trial;
                    }
                }
            });
            self.columns[sweep.sum] = sums;
            if let Some(column) = tried {
                self.columns[column] = trials;
            }
        }
    }

    /// The beads' force on a particle. Its own on them go to `wetting`.
    #[inline(always)]
    pub fn wet_push(
        &self,
        (model, step): (&Model, &Step),
        position: DVec3,
        velocity: DVec3,
        wetting: &mut Wetting,
    ) -> DVec3 {
        let (mut sum, moving) = (DVec3::ZERO, f64::from(!step.purpose.holds_bodies()));
        if self.wetted.contains(position) {
            self.grid.near(position, &mut wetting.cursors, |slot| {
                let id = self.grid.slots[slot].id;
                if let Some(push) =
                    model.beads.wet_push(&self.states[id as usize], moving, position, velocity)
                {
                    sum += push;
                    wetting.loads.push((id, -push));
                }
            });
        }
        sum
    }

    /// Makes these the liquid's loads, and empties them.
    pub fn bear<'a>(&mut self, wettings: impl Iterator<Item = &'a mut Wetting>) {
        self.states.iter_mut().for_each(|it| it.load = DVec3::ZERO);
        for (id, load) in wettings.flat_map(|it| it.loads.drain(..)) {
            self.states[id as usize].load += load;
        }
    }

    pub fn totals(&mut self, model: &Model, step: &Step) -> BeadTotals {
        self.tasks.each(&mut vec![(); self.states.len()], &mut self.parts, |first, own, part| {
            let each =
                (first..first + own.len()).map(|id| BeadTotals::of(model, step, &self.states, id));
            part.totals = each.fold(BeadTotals::default(), BeadTotals::plus);
        });
        self.parts.iter().map(|it| it.totals).fold(BeadTotals::default(), BeadTotals::plus)
    }

    pub fn bytes(&self, model: &Model) -> usize {
        let own = size_of_val(&self.states[..])
            + self.columns.iter().map(|it| size_of_val(&it[..])).sum::<usize>();
        own + size_of_val(&model.beads.links[..]) + self.grid.bytes() + self.crowd.bytes()
    }
}
