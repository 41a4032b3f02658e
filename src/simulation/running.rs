//! A simulation under way: its start, and its steps.

use std::collections::VecDeque;

use rayon::slice::ParallelSliceMut;

use super::editing::Edits;
use super::frames::Frames;
use super::handling::{Handling, Touch};
use super::recording::Recording;
use super::results::state_hash;
use super::settling::settle;
use super::watching::{Look, Record, STEPS_PER_LOOK};
use super::{Backend, Options, Particle, Plan, Stats, Target};
use crate::error::{Error, Result};
use crate::gpu::{DrawnBuffers, Gpu};
use crate::physics::{Hand, Purpose, Rates, Solver, Stage, State, Step, Totals};
use crate::scene::{Integrator, Scene};

/// Looks that may be under way while more steps are sent, so that a GPU never runs dry.
const LOOKS_IN_FLIGHT: usize = 2;

/// A scene, running.
pub struct Simulation {
    pub(crate) plan: Plan,
    pub(crate) buffers: Option<DrawnBuffers>,
    pub(super) solver: Box<dyn Solver>,
    /// Seconds asked for with `advance` that do not make a whole step yet.
    pub(super) owed: f64,
    /// The run's duration, once it is over.
    ended_at: Option<f64>,
    /// The last step that was sent.
    pub(super) last: Step,
    pub(super) recording: Option<Recording>,
    pub(super) handling: Handling,
    /// That of the settings with which this run began, or the first that it goes on from.
    pub(super) first_flow_speed: f64,
    /// The next step is to be timed stage by stage, which takes the GPU a little longer.
    pub(crate) times_next_step: bool,
    /// Of the last step that was.
    pub(crate) stage_seconds: Vec<(Stage, f64)>,
    /// The counted stages that were sent, which the backend must have counted too.
    sent: u32,
    pub(super) looks: VecDeque<Look>,
    /// In a frame of a program's own loop, where nothing may wait for the GPU.
    pub(super) is_hurried: bool,
    pub(super) frames: Frames,
    pub(super) edits: Edits,
    /// The device that it runs on, or that a program has given it to be drawn on.
    pub(crate) gpu: Option<Gpu>,
    /// That device is the program's own.
    pub(super) is_guest: bool,
    /// The time of the totals, and the sound speed ratio of their step.
    pub(super) seen_at: f64,
    pub(super) seen_sound_speed_ratio: f64,
    pub(super) totals: Totals,
    /// When the step of the failure ended.
    pub(super) failed_at: f64,
    pub(crate) record: Record,
}

impl Simulation {
    /// Seeds the scene's fluids, at time zero.
    pub fn new(scene: &Scene, options: &Options) -> Result<Self> {
        Self::start(Plan::new(scene, Target::choose(options)?)?)
    }

    /// The same on a device of the caller's own, which needs no feature and only wgpu's default
    /// limits. Its handlers of errors stay as they are.
    ///
    /// With [`Backend::Auto`] on a software adapter, and with the other backends, the processor
    /// simulates, and the device gets copies to draw.
    pub fn on_device(
        scene: &Scene,
        options: &Options,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<Self> {
        let gpu = Gpu::borrowing(device, queue);
        let plan = Plan::new(scene, Target::on_borrowed(&gpu, options)?)?;
        let simulation = gpu.attempt(|| Self::start(plan)?.prepared_for_frames())??;
        Ok(Self { gpu: Some(gpu), is_guest: true, ..simulation })
    }

    /// The device that it was given or has opened, and its queue.
    pub fn device(&self) -> Option<(&wgpu::Device, &wgpu::Queue)> {
        self.gpu.as_ref().map(|it| (&it.device, &it.queue))
    }

    /// Starts from `particles` in place of the scene's own, with ids in their order. The scene
    /// gives the spacing, the liquid and the solids.
    ///
    /// The particles are not settled, and the liquid is taken to have a free surface. With
    /// continuity each starts at its `pressure`.
    pub fn with_particles(
        scene: &Scene,
        options: &Options,
        particles: &[Particle],
    ) -> Result<Self> {
        let plan = Plan::with_particles(scene, Target::choose(options)?, particles)?;
        let mut simulation = Self::unsettled(plan, Handling::default())?;
        simulation.first_solve()?;
        Ok(simulation)
    }

    pub(crate) fn start(plan: Plan) -> Result<Self> {
        let mut simulation = Self::unsettled(plan, Handling::default())?;
        simulation.settle()?;
        Ok(simulation)
    }

    pub(super) fn settle(&mut self) -> Result<()> {
        settle(self)?;
        self.record.worst_mean_compression = self.totals.mean_compression();
        Ok(())
    }

    fn unsettled(plan: Plan, handling: Handling) -> Result<Self> {
        let mut simulation = Self::idle(plan, handling)?;
        simulation.compute_initial_forces()?;
        Ok(simulation)
    }

    pub(super) fn compute_initial_forces(&mut self) -> Result<()> {
        let stages = [Stage::Sort, Stage::Density, Stage::Forces];
        self.run_stages(&Stage::after_solids(&self.plan.model, &stages), &[self.standing_step()])
    }

    /// With a backend that has run nothing.
    pub(super) fn idle(mut plan: Plan, handling: Handling) -> Result<Self> {
        let (solver, buffers) =
            plan.target.solver(&plan.model, &std::mem::take(&mut plan.states))?;
        Ok(Self {
            first_flow_speed: plan.settings.flow_speed,
            frames: Frames::new(&plan),
            gpu: plan.target.gpu().cloned(),
            seen_at: plan.clock.time(),
            seen_sound_speed_ratio: 1.0,
            is_hurried: false,
            is_guest: false,
            edits: Edits::default(),
            plan,
            buffers,
            solver,
            owed: 0.0,
            ended_at: None,
            last: Step::START,
            recording: None,
            handling,
            times_next_step: false,
            stage_seconds: Vec::new(),
            sent: 0,
            looks: VecDeque::new(),
            totals: Totals::default(),
            failed_at: 0.0,
            record: Record::default(),
        })
    }

    /// Goes on from a backend that holds the state after `last`, whatever it has counted.
    pub(super) fn take_over(&mut self, last: Step) -> Result<()> {
        self.solver.run(&[], &[last])?;
        self.solver.request_totals()?;
        self.totals = self.solver.take_totals()?.unwrap_or_default();
        (self.last, self.sent) = (last, self.totals.steps);
        self.seen_sound_speed_ratio = last.acoustics.sound_speed_ratio;
        self.check_failure()
    }

    /// A step of no length, with the solids held where they are now.
    pub(super) fn standing_step(&self) -> Step {
        let (hand, acoustics) = (self.handling.at_rest(&self.plan), self.record.acoustics);
        Step { time: self.time(), hand, acoustics, ..Step::START }
    }

    /// What the user's hand does from now on, if the model allows one.
    pub(crate) fn touch(&mut self, touch: Touch) {
        let is_allowed = match touch {
            Touch::Solids { .. } => self.has_loose_solids(),
            _ => self.plan.model.is_handled,
        };
        self.handling.touch = if is_allowed { touch } else { Touch::None };
    }

    pub(crate) fn has_loose_solids(&self) -> bool {
        self.plan.model.walls.solids.0.iter().any(|solid| solid.is_loose)
    }

    /// Finds the length of the first step, and solves for it what the liquid needs.
    pub(super) fn first_solve(&mut self) -> Result<()> {
        let is_corrected = self.plan.model.liquid.scheme.is_some();
        if is_corrected {
            // The flow is measured against walls that already move.
            self.run_start_stages()?;
        }
        self.record.tick_speeds = [self.totals.max_speeds(&self.plan.model); 2];
        self.record.tick_metrics = [self.measure_flow(); 2];
        self.pace_tick()?;
        if is_corrected || self.plan.model.liquid.projection.is_some() {
            self.run_start_stages()?;
            self.record.iterations = 0;
        } else if self.plan.model.liquid.implicit.is_some() {
            let start = Step { ahead: self.plan.clock.dt(), ..self.standing_step() };
            let stages = Stage::after_solids(&self.plan.model, &[Stage::Forces, Stage::Viscosity]);
            self.run_stages(&stages, &[start])?;
        }
        Ok(())
    }

    fn run_start_stages(&mut self) -> Result<()> {
        let Plan { model, clock, settings, .. } = &self.plan;
        let start = Step { ahead: clock.dt(), effort: settings.effort, ..self.standing_step() };
        self.run_stages(&Stage::of_start(model), &[start])
    }

    /// Lets `seconds` pass, in whole steps, and waits for them. What is left over is kept for the
    /// next call, so the flow is the same however the time is sliced.
    ///
    /// It may go past the scene's `duration`. A fixed sound speed suits only that duration if gravity
    /// drives a periodic flow that no wall brakes.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        self.check_seconds("advance", seconds)?;
        self.catch_up()?;
        let goal = self.time() + self.owed + seconds;
        self.step_towards(goal, u64::MAX)?;
        self.owed = self.plan.clock.until(goal).1;
        // Frames that follow cannot wait to learn where the bodies are.
        self.known_bodies().map(drop)
    }

    pub(super) fn check_seconds(&self, call: &str, seconds: f64) -> Result<()> {
        let place = || format!("{call}({seconds:?}) at t = {} s", self.time());
        match (0.0..=1e9).contains(&seconds) {
            true => Ok(()),
            false => Err(Error::input(place(), "the time must be from 0 to 1e9 seconds")),
        }
    }

    /// Waits for the frames that are under way.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        self.take_looks(0)?;
        self.check_failure()
    }

    /// Takes `count` steps and waits for them.
    pub(crate) fn take_steps(&mut self, count: u64) -> Result<()> {
        self.step_towards(f64::MAX, count)
    }

    /// Takes the steps that end by `goal`, but at most `count`, and waits for them.
    pub(crate) fn step_towards(&mut self, goal: f64, mut count: u64) -> Result<()> {
        self.check_failure()?;
        loop {
            let clock = self.plan.clock;
            let to_look = STEPS_PER_LOOK - clock.into_tick % STEPS_PER_LOOK;
            let to_sample =
                self.recording.as_mut().map_or(u64::MAX, |it| it.steps_to_sample(&clock));
            let batch = count
                .min(if self.times_next_step || self.edits.are_waiting() { 1 } else { to_look })
                .min(to_sample)
                .min(clock.left_in_tick())
                .min(clock.until(goal).0);
            if batch == 0 {
                return self.take_looks(0);
            }
            let mut steps = [Step::START; STEPS_PER_LOOK as usize];
            for step in &mut steps[..batch as usize] {
                self.plan.clock.step();
                self.last = self.next_step(clock.dt());
                *step = self.last;
            }
            self.send(&Stage::of_step(&self.plan.model), &steps[..batch as usize])?;
            if batch == to_sample {
                self.request_sample()?;
            }
            self.take_looks(LOOKS_IN_FLIGHT)?;
            if self.plan.clock.into_tick == 0 {
                self.pace_tick()?;
            }
            count -= batch;
        }
    }

    /// The step after the last, which ends at the present time.
    fn next_step(&mut self, dt: f64) -> Step {
        let is_handled = self.plan.model.is_handled;
        let hand = if is_handled { self.handling.advance(&self.plan, dt) } else { Hand::IDLE };
        Step {
            dt,
            kick: self.last.lag() + 0.5 * dt,
            ahead: self.plan.clock.dt(),
            time: self.time(),
            number: self.last.number.wrapping_add(1),
            purpose: Purpose::Flow,
            effort: self.plan.settings.effort,
            acoustics: self.record.acoustics,
            hand: Hand { steered: self.handling.steering.advance(&self.plan, dt), ..hand },
        }
    }

    /// Ends a run at exactly `end`, with a short step if that is not the end of a whole one.
    pub(crate) fn end_at(&mut self, end: f64) -> Result<()> {
        let dt = self.plan.clock.until(end).1;
        if dt == 0.0 {
            self.ended_at = Some(end);
            return Ok(());
        }
        // The samples between the last two steps need both.
        self.request_sample()?;
        self.plan.clock.steps += 1;
        self.ended_at = Some(end);
        let step = self.next_step(dt);
        self.run_stages(&Stage::of_step(&self.plan.model), &[step])?;
        self.record.worst_mean_compression =
            self.record.worst_mean_compression.max(self.totals.mean_compression());
        Ok(())
    }

    /// Runs stages off the clock, and waits for them.
    pub(crate) fn run_stages(&mut self, stages: &[Stage], steps: &[Step]) -> Result<()> {
        self.send(stages, steps)?;
        self.take_looks(0)
    }

    fn send(&mut self, stages: &[Stage], steps: &[Step]) -> Result<()> {
        let sending = match (std::mem::take(&mut self.times_next_step), steps) {
            (_, &[step]) if self.edits.are_waiting() => self.run_with_edits(stages, step),
            (true, &[step]) => self.solver.run_timed(stages, step).map(|seconds| {
                self.stage_seconds =
                    stages.iter().copied().zip(seconds.unwrap_or_default()).collect();
            }),
            _ => self.solver.run(stages, steps),
        };
        sending
            .and_then(|()| self.solver.request_totals())
            .map_err(|error| error.at(self.time()))?;
        let counted =
            steps.iter().flat_map(|step| stages.iter().filter(|it| it.is_counted(step.purpose)));
        self.sent = self.sent.wrapping_add(counted.count() as u32);
        self.last = *steps.last().unwrap_or(&self.last);
        self.looks.push_back(Look { sent: self.sent, clock: self.plan.clock, last: self.last });
        Ok(())
    }

    pub(crate) fn states(&mut self) -> Result<Vec<State>> {
        self.catch_up()?;
        self.solver.states().map_err(|error| error.at(self.time()))
    }

    /// Reads back the particles that are still in the domain, in the order of their ids.
    pub fn particles(&mut self) -> Result<Vec<Particle>> {
        let states = self.states()?;
        let rates = self.solver.rates().map_err(|error| error.at(self.time()))?;
        Ok(self.particles_of(states, rates, &self.last))
    }

    /// As they are at the end of `step`.
    pub(super) fn particles_of(
        &self,
        mut states: Vec<State>,
        rates: Vec<Rates>,
        step: &Step,
    ) -> Vec<Particle> {
        for (state, rates) in states.iter_mut().zip(rates) {
            *state = state.caught_up(&rates, self.plan.model.liquid.gravity, step);
        }
        states.par_sort_unstable_by_key(|state| state.tag);
        let Plan { model, units, .. } = &self.plan;
        states.iter().map(|state| Particle::from_state(state, model, *units)).collect()
    }

    /// A fingerprint of the bits of every particle, body and ball. Two runs of one scene on one
    /// device give the same.
    pub fn state_hash(&mut self) -> Result<u64> {
        Ok(state_hash(&self.particles()?, &self.bodies()?, &self.beads()?.concat()))
    }

    /// The liquid, the balls and the nodes as a whole. This never waits: while frames are under way
    /// on a GPU, it is of the last step that has been seen, and has the time of that.
    pub fn stats(&self) -> Stats {
        let time = if self.looks.is_empty() { self.time() } else { self.seen_at };
        let stats =
            Stats::new(time, self.plan.seeded, &self.totals, &self.plan.model, self.plan.units);
        Stats { left_out: stats.left_out + self.edits.thinned, ..stats }
    }

    /// What is doubtful about the scene, and about the pouring so far, in words for people.
    pub fn warnings(&self) -> Vec<String> {
        [self.plan.warnings.clone(), self.doubts_about_pouring()].concat()
    }

    /// Simulated seconds.
    pub fn time(&self) -> f64 {
        self.ended_at.unwrap_or(self.plan.clock.time())
    }

    /// The length of the next step, in seconds. It follows the flow, except with `fast` WCSPH.
    pub fn time_step(&self) -> f64 {
        self.plan.clock.dt()
    }

    /// The distance between particles at rest, in metres.
    pub fn spacing(&self) -> f64 {
        self.plan.units.spacing
    }

    /// The backend in use; never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.plan.target.backend()
    }

    pub(crate) fn steps(&self) -> u64 {
        self.plan.clock.steps
    }

    /// The mean for a step: of both solves of DFSPH together, or the attempts of the adaptive step.
    pub(crate) fn iterations_per_step(&self) -> Option<f64> {
        let model = &self.plan.model;
        let iterates = model.liquid.projection.is_some() && !model.is_dry
            || model.beads.integrator == Integrator::Adaptive;
        iterates.then(|| self.record.iterations as f64 / self.steps().max(1) as f64)
    }

    pub(crate) fn bytes_per_particle(&self) -> f64 {
        self.solver.bytes() as f64 / self.plan.count().max(1) as f64
    }
}
