//! Walking the stages of a step on the device.

use std::collections::{HashMap, VecDeque};
use std::ops::RangeInclusive;
use std::time::Instant;

use super::bead_passes::{Call, Calls};
use super::beads::{GpuBeads, bead_layout, sorted_slots};
use super::buffers::{Buffers, DrawnBuffers, Store};
use super::dispatch::Dispatch;
use super::keeping::Keeper;
use super::passes::{self, FINGERPRINTS, FITS, NEIGHBOURS, Pass, TOTALS};
use super::probes::Room;
use super::shared::{MOST_STEPS_PER_SUBMISSION, Shared};
use super::traffic::{Download, Submission};
use super::{Gpu, Source, Stopwatch, is_hardware};
use super::{bead_layouts, bodies, edits, results};
use crate::error::Result;
use crate::physics::{
    Awaited, BeadState, BodyState, Doubling, Edit, Extras, Failure, Kept, Model, Neighbours,
    Purpose, Query, Rates, Samples, Solver, Stage, State, Step, Totals, Wanted,
};

use crate::scene::Integrator;

/// Particles times their neighbours and solids, times sweeps, in one submission: about two million
/// particle-steps of WCSPH at support 2, so that a slow GPU stays well under a watchdog's patience.
const WORK_PER_SUBMISSION: f64 = 2.6e8;
/// The same for a feeler in one iteration, which a single workgroup does.
const CONTACT_WORK: f64 = 200.0;
/// The same for a bead in one dispatch.
const BEAD_WORK: f64 = 20.0;
/// Metal and DX12 take long over many more.
const MOST_DISPATCHES: usize = 4096;
const MOST_SUBMISSIONS_IN_FLIGHT: usize = 3;

pub struct GpuSolver {
    gpu: Gpu,
    source: Source,
    buffers: Buffers,
    shared: Shared,
    beads: Option<GpuBeads>,
    bead_calls: Calls,
    doubling: Doubling,
    /// What the adaptive step has to report, which the host decides.
    adapted: Totals,
    solids: usize,
    /// Sweeps over all particles that one submission may hold.
    sweeps_per_submission: usize,
    dispatches: HashMap<&'static str, Dispatch>,
    /// The slot of the last step, which the passes after it bind.
    last_slot: usize,
    /// What the probes' buffers were made for.
    room: Option<Room>,
    in_flight: VecDeque<Submission>,
    totals: VecDeque<(Download, Totals)>,
    samples: VecDeque<(Download, Room)>,
    idle_staging: Vec<wgpu::Buffer>,
}

impl GpuSolver {
    pub fn new(gpu: &Gpu, model: &Model, states: &[State], mut source: Source) -> Result<Self> {
        let grid = source.layout.grid;
        let buffers = gpu.attempt(|| Buffers::new(gpu, states, &mut source.layout, model))?;
        let (kernel, solids) = (model.liquid.kernel, model.walls.solids.0.len());
        let met =
            if model.walls.slab_scale.is_some() { model.walls.container_count + 8 } else { solids };
        let each = (2.0 * kernel.radius).powi(kernel.dimensions as i32) + 4.0 * met as f64;
        let of_contacts =
            CONTACT_WORK * model.bodies.feelers.len() as f64 * f64::from(model.bodies.iterations);
        let (bead_calls, beads) = (Calls::new(model), &model.beads);
        let pulls = beads
            .gravitation
            .map_or(0.0, |_| beads.balls as f64 * bead_calls.integrate.len() as f64);
        let of_beads = model.bead_states.len() as f64
            * (0.5 * BEAD_WORK * bead_calls.of_step().len() as f64 + 0.1 * pulls);
        let sweeps_per_submission = (WORK_PER_SUBMISSION
            / (each * model.slots(states.len()) as f64 + of_contacts + of_beads))
            as usize;
        let bead_grid =
            beads.any().then(|| (bead_layout(model, source.layout).0.grid, sorted_slots(beads)));
        let grids = [(grid, buffers.length(Store::Places))].into_iter().chain(bead_grid).collect();
        let shared = gpu.attempt(|| Shared::new(gpu, model, grids, &buffers))?;
        let beads = beads
            .any()
            .then(|| GpuBeads::new(gpu, model, &bead_calls, &source, (&buffers, &shared.layout)));
        let mut solver = Self {
            gpu: gpu.clone(),
            source,
            shared,
            beads: beads.transpose()?,
            bead_calls,
            doubling: Doubling::default(),
            adapted: Totals::default(),
            solids,
            sweeps_per_submission,
            buffers,
            dispatches: HashMap::new(),
            last_slot: 0,
            room: None,
            in_flight: VecDeque::new(),
            totals: VecDeque::new(),
            samples: VecDeque::new(),
            idle_staging: Vec::new(),
        };
        solver.build(passes::of_step(model).chain([&TOTALS]))?;
        solver.sort_beads()?;
        Ok(solver)
    }

    fn sort_beads(&mut self) -> Result<()> {
        self.send(&self.bead_calls.sort.clone(), &[Step::START])
    }

    fn keeper(&self) -> Keeper<'_> {
        let Self { gpu, buffers, beads, .. } = self;
        Keeper { gpu, model: self.shared.start(), buffers, beads: beads.as_ref() }
    }

    pub fn drawn_buffers(&self) -> DrawnBuffers {
        let [places, motions, density_offsets] =
            [Store::Places, Store::Motions, Store::DensityOffsets]
                .map(|it| self.buffers[it].clone());
        let capacity = self.buffers.length(Store::Places);
        DrawnBuffers {
            places,
            motions,
            density_offsets,
            capacity,
            solids: self.shared.shown.clone(),
            beads: self.beads.as_ref().map(GpuBeads::drawn),
        }
    }

    fn build(&mut self, passes: impl IntoIterator<Item = &'static Pass>) -> Result<()> {
        for pass in passes {
            let dispatch = Dispatch::new(
                &self.gpu,
                pass,
                &self.source,
                (&self.shared.layout, None),
                &self.buffers,
            )?;
            self.dispatches.insert(pass.name, dispatch);
        }
        self.gpu.check()
    }

    /// The passes of one submission. It never ends in a sort, which borrows buffers that are drawn.
    fn longest_part(&self) -> usize {
        self.sweeps_per_submission.clamp(13, MOST_DISPATCHES)
    }

    /// Waits for each stage. A picture that is drawn just after the sort has no densities.
    fn run_by_wall_clock(&mut self, stages: &[Stage], step: Step) -> Result<Vec<f64>> {
        self.gpu.wait(self.gpu.submit(|_| {})?)?;
        let timed = |&stage: &Stage| {
            let start = Instant::now();
            self.run(&[stage], &[step])?;
            self.in_flight.pop_back().map_or(Ok(()), |last| self.gpu.wait(last))?;
            Ok(start.elapsed().as_secs_f64())
        };
        stages.iter().map(timed).collect()
    }

    /// By the device's clock, if it has one and the step fits in one submission.
    pub fn run_by_timestamps(&mut self, stages: &[Stage], step: Step) -> Result<Option<Vec<f64>>> {
        let passes = |stages: &[Stage]| self.calls(stages, &step);
        let fits = passes(stages).len() <= self.longest_part() && !self.adapts(stages, &step);
        let each: Vec<_> = stages.iter().map(|&stage| passes(&[stage])).collect();
        let Some(watch) = Stopwatch::new(&self.gpu, 2 * stages.len() as u32).filter(|_| fits)
        else {
            return self.run(stages, &[step]).map(|()| None);
        };
        self.shared.write(&self.gpu, &[step]);
        self.last_slot = 0;
        let download = watch.time(&self.gpu, |encoder| {
            for (mark, passes) in (0..).step_by(2).zip(&each) {
                let mut compute = encoder.begin_compute_pass(&watch.pass(Some(mark), mark + 1));
                self.dispatch(&mut compute, 0, passes);
            }
        })?;
        self.gpu.finish(&download, |bytes| Stopwatch::laps(&self.gpu, bytes))
    }

    /// Records `passes` once for each slot.
    fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        slots: RangeInclusive<usize>,
        passes: &[Call],
    ) {
        let mut compute = encoder.begin_compute_pass(&Default::default());
        slots.for_each(|slot| self.dispatch(&mut compute, slot, passes));
    }

    fn dispatch(&self, compute: &mut wgpu::ComputePass, slot: usize, calls: &[Call]) {
        let bound = |call: &Call| (call.pass.writes_solids(), call.setting.is_some());
        for alike in calls.chunk_by(|a, b| bound(a) == bound(b)) {
            self.shared.bind(compute, slot, bound(&alike[0]));
            for call in alike {
                match self.beads.as_ref().filter(|_| call.setting.is_some()) {
                    Some(beads) => beads.record(compute, *call),
                    None => self.dispatches[call.pass.name].record(compute),
                }
            }
        }
    }

    fn calls(&self, stages: &[Stage], step: &Step) -> Vec<Call> {
        passes::of_stages(
            stages,
            (self.shared.start(), &self.bead_calls),
            step.effort,
            step.purpose,
        )
    }

    /// Those that one submission has room for, which may be none.
    fn steps_per_submission(&self, calls: &[Call], step: &Step) -> usize {
        let liquid = &self.shared.start().liquid;
        let more =
            2 * u32::from(liquid.tension.is_some()) + liquid.implicit.map_or(0, |it| it.sweeps + 1);
        // About half of the iterations that are sent do any work.
        let sweeps = 2 + more + step.effort.most.iter().sum::<u32>();
        (self.sweeps_per_submission / sweeps as usize).min(MOST_DISPATCHES / calls.len().max(1))
    }

    /// Sends `calls` once for each step.
    fn send(&mut self, calls: &[Call], steps: &[Step]) -> Result<()> {
        let fitting = steps.first().map_or(1, |it| self.steps_per_submission(calls, it));
        let in_batch = fitting.clamp(1, MOST_STEPS_PER_SUBMISSION);
        for batch in steps.chunks(in_batch) {
            self.shared.write(&self.gpu, batch);
            self.last_slot = batch.len() - 1;
            // A step that is too long on its own goes in parts.
            let in_part = if in_batch > 1 { usize::MAX } else { self.longest_part() };
            for part in calls.chunks(in_part) {
                let submission =
                    self.gpu.submit(|encoder| self.record(encoder, 0..=self.last_slot, part))?;
                self.in_flight.push_back(submission);
                if self.in_flight.len() > MOST_SUBMISSIONS_IN_FLIGHT {
                    self.in_flight.pop_front().map_or(Ok(()), |oldest| self.gpu.wait(oldest))?;
                }
            }
        }
        Ok(())
    }

    fn adapts(&self, stages: &[Stage], step: &Step) -> bool {
        self.shared.start().beads.integrator == Integrator::Adaptive
            && stages.contains(&Stage::Beads)
            && step.purpose == Purpose::Flow
    }

    /// The one step that waits for the device: each attempt's error decides on the next.
    fn run_adaptive(&mut self, stages: &[Stage], step: Step) -> Result<()> {
        let Some(worst) = self.beads.as_ref().map(|it| it.buffers[Store::Worst].clone()) else {
            return Ok(());
        };
        let others: Vec<Stage> = stages.iter().copied().filter(|it| *it != Stage::Beads).collect();
        self.send(&[self.calls(&others, &step), self.bead_calls.begin.clone()].concat(), &[step])?;
        let mut doubling = self.doubling;
        let is_met =
            doubling.cover(step.dt, self.shared.start().beads.tolerance, |goes_on, dt| {
                let Calls { go_on, integrate, .. } = &self.bead_calls;
                self.gpu.write(&worst, &[0_u32]);
                self.send(
                    &[&go_on[..usize::from(goes_on)], integrate].concat(),
                    &[Step { dt, ..step }],
                )?;
                Ok(self.gpu.read::<f32>(&worst, 1)?.into_iter().fold(0.0, f32::max).into())
            })?;
        self.adapted.iterations =
            self.adapted.iterations.wrapping_add(std::mem::take(&mut doubling.attempts));
        self.adapted.failure =
            self.adapted.failure.or((!is_met).then_some((Failure::TooFast, step.number)));
        self.doubling = doubling;
        self.send(&[&self.bead_calls.finish[..], &self.bead_calls.sort].concat(), &[step])
    }

    /// Runs `passes` after the last step, and starts to read `stores` back, one after the other. The
    /// beads' totals come after the liquid's.
    fn request(&mut self, passes: &[&'static Pass], stores: [Store; 2]) -> Result<Download> {
        let mut calls: Vec<Call> = passes.iter().map(|it| Call::from(*it)).collect();
        let mut sources = stores.map(|store| &self.buffers[store]).to_vec();
        if let Some(beads) = self.beads.as_ref().filter(|_| stores[1] == Store::Partials) {
            calls.extend(&self.bead_calls.totals);
            sources.push(&beads.buffers[Store::Partials]);
        }
        let size = sources.iter().map(|it| it.size()).sum();
        let idle = self.idle_staging.iter().position(|staging| staging.size() == size);
        let staging =
            idle.map_or_else(|| self.gpu.staging(size), |at| self.idle_staging.swap_remove(at));
        self.gpu.download(staging, |encoder, staging| {
            self.record(encoder, self.last_slot..=self.last_slot, &calls);
            sources.iter().fold(0, |place, source| {
                encoder.copy_buffer_to_buffer(source, 0, staging, place, source.size());
                place + source.size()
            });
        })
    }

    fn take<T>(&mut self, download: Download, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let value = self.gpu.finish(&download, read)?;
        self.idle_staging.push(download.buffer);
        Ok(value)
    }

    fn read<T: bytemuck::Pod>(&self, store: Store) -> Result<Vec<T>> {
        self.gpu.read(&self.buffers[store], self.buffers.length(store) as usize)
    }

    fn run_after_step(&self, calls: &[Call]) -> Result<()> {
        let slots = self.last_slot..=self.last_slot;
        self.gpu.submit(|encoder| self.record(encoder, slots, calls)).map(drop)
    }

    fn build_for_edit(&mut self, edit: &Edit) -> Result<&'static [Pass]> {
        let passes = edits::passes(edit);
        if !self.dispatches.contains_key(passes[0].name) {
            edits::make_buffers(&self.gpu, &mut self.buffers, edit);
            self.build(passes)?;
        }
        Ok(passes)
    }

    fn build_for_query(&mut self, query: &Query) -> Result<(Vec<&'static Pass>, Room)> {
        let room = Room::of(query, self.buffers.length(Store::Places), self.solids);
        let wanted =
            [(&FITS, room.points), (passes::get_sums_pass(self.shared.start()), room.sums)]
                .into_iter()
                .filter(|it| it.1 > 0);
        let passes: Vec<&'static Pass> = wanted.map(|(pass, _)| pass).collect();
        if self.room.replace(room) != Some(room) {
            room.make(&self.gpu, &mut self.buffers);
            self.build(passes.iter().copied())?;
        }
        Ok((passes, room))
    }

    fn ask(&mut self, query: &Query) -> Result<(Download, Room)> {
        let (passes, room) = self.build_for_query(query)?;
        room.write(&self.gpu, &self.buffers, query);
        Ok((self.request(&passes, [Store::Fits, Store::Halves])?, room))
    }
}

impl Solver for GpuSolver {
    fn run(&mut self, stages: &[Stage], steps: &[Step]) -> Result<()> {
        match steps.first() {
            None => Ok(()),
            Some(first) if self.adapts(stages, first) => {
                steps.iter().try_for_each(|step| self.run_adaptive(stages, *step))
            }
            Some(first) => self.send(&self.calls(stages, first), steps),
        }
    }

    fn run_timed(&mut self, stages: &[Stage], step: Step) -> Result<Option<Vec<f64>>> {
        // Lavapipe notes its timestamps on another thread, and late.
        if !is_hardware(&self.gpu.info) {
            return self.run_by_wall_clock(stages, step).map(Some);
        }
        self.run_by_timestamps(stages, step)
    }

    fn most_steps_at_once(&self, stages: &[Stage], step: &Step) -> Option<u64> {
        Some(self.steps_per_submission(&self.calls(stages, step), step) as u64)
    }

    fn request_totals(&mut self) -> Result<()> {
        let download = self.request(&[&TOTALS], [Store::Control, Store::Partials])?;
        self.totals.push_back((download, self.adapted));
        Ok(())
    }

    fn has_totals(&self) -> Result<bool> {
        self.totals.front().map_or(Ok(false), |(download, _)| download.has_arrived())
    }

    fn take_totals(&mut self) -> Result<Option<Totals>> {
        // They stay if the wait fails, as it does for an encoder that is not submitted yet.
        self.totals.front().map(|(download, _)| self.gpu.wait_for_arrival(download)).transpose()?;
        let [control, partials] =
            [Store::Control, Store::Partials].map(|it| self.buffers[it].size() as usize);
        let Some((download, adapted)) = self.totals.pop_front() else { return Ok(None) };
        self.take(download, |bytes| {
            let (liquid, beads) = bytes.split_at(control + partials);
            let totals = results::add_up(liquid.split_at(control));
            let (iterations, failure) = (
                totals.iterations.wrapping_add(adapted.iterations),
                totals.failure.or(adapted.failure),
            );
            Some(Totals { beads: bead_layouts::add_up(beads), iterations, failure, ..totals })
        })
    }

    fn request_samples(&mut self, query: &Query) -> Result<()> {
        self.ask(query).map(|asked| self.samples.push_back(asked))
    }

    fn take_samples(&mut self) -> Result<Option<Samples>> {
        let oldest = self.samples.pop_front();
        oldest.map(|(download, room)| self.take(download, |bytes| room.samples(bytes))).transpose()
    }

    fn states(&mut self) -> Result<Vec<State>> {
        let (places, motions) = (self.read(Store::Places)?, self.read(Store::Motions)?);
        Ok(results::states(&places, motions, self.read(Store::DensityOffsets)?))
    }

    fn rates(&mut self) -> Result<Vec<Rates>> {
        let (places, changes) = (self.read(Store::Places)?, self.read(Store::Changes)?);
        Ok(results::rates(&places, changes, self.read(Store::Shifts)?))
    }

    fn awaited(&mut self, wanted: Wanted) -> Result<Awaited> {
        let samples = wanted.query.map(|query| self.ask(query)).transpose()?;
        let bodies = self.request(&[], [Store::Bodies, Store::Control])?;
        let model = self.shared.start();
        let beads = self.beads.as_ref().filter(|_| wanted.beads).map(|it| &it.buffers);
        let liquid = wanted.particles.then_some(&self.buffers);
        results::awaited((&self.gpu, model), (bodies, samples), liquid, beads)
    }

    fn prepare(&mut self, edits: &[Edit], query: &Query) -> Result<()> {
        edits.iter().try_for_each(|it| self.build_for_edit(it).map(drop))?;
        self.build_for_query(query).map(drop)
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        let passes = self.build_for_edit(edit)?;
        edits::write(&self.gpu, &self.buffers, &self.shared.start().openings, edit);
        self.run_after_step(&passes.iter().map(Call::from).collect::<Vec<_>>())
    }

    fn neighbours(&mut self) -> Result<Vec<Neighbours>> {
        self.build([&NEIGHBOURS])?;
        self.run_after_step(&[Call::from(&NEIGHBOURS)])?;
        let count = self.buffers.length(FINGERPRINTS) as usize;
        let found = self.gpu.read::<[u32; 2]>(&self.buffers[FINGERPRINTS], count)?.into_iter();
        let found = found.map(|[count, checksum]| Neighbours { count, checksum });
        Ok(results::living(&self.read(Store::Places)?, found))
    }

    fn bodies(&mut self) -> Result<Vec<BodyState>> {
        let Model { bodies, liquid, .. } = self.shared.start();
        let (count, sound_speed) = (bodies.each.len(), liquid.sound_speed);
        if count == 0 {
            return Ok(Vec::new());
        }
        let download = self.request(&[], [Store::Bodies, Store::Control])?;
        self.take(download, |bytes| bodies::unpack(bytes, count, sound_speed))
    }

    fn beads(&mut self) -> Result<Vec<BeadState>> {
        self.beads
            .as_ref()
            .map_or(Ok(Vec::new()), |it| it.states(&self.gpu, &self.shared.start().beads))
    }

    fn extras(&mut self) -> Result<Extras> {
        let (buffers, meaning) = (self.keeper().copies()?, self.keeper().meaning());
        Ok(Extras { doubling: self.doubling, buffers, meaning, ..Extras::default() })
    }

    fn restore(&mut self, kept: &Kept) -> Result<()> {
        self.keeper().restore(kept);
        self.doubling = kept.extras.doubling;
        self.sort_beads()
    }

    fn bytes(&self) -> u64 {
        self.buffers.bytes()
            + self.shared.bytes()
            + self.beads.as_ref().map_or(0, |it| it.buffers.bytes())
    }
}
