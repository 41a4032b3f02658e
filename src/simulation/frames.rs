//! Advancing in a program's own loop of frames, and reading results there. Nothing here waits for the GPU.

use std::collections::VecDeque;
use std::time::Instant;

use super::instruments::Question;
use super::{Ball, Particle, Plan, Simulation};
use crate::error::{Error, Result};
use crate::physics::{Awaited, BodyState, Purpose, Snapshot, Stage, Step, Wanted};
use crate::scene::Integrator;

/// Simulated seconds, and wall seconds of the processor. The rest is dropped, or after a hitch each
/// frame would be longer than the last.
const LONGEST_FRAME: f64 = 0.05;
/// A frame is one submission. It may hold this many of the solver's own, with a watchdog in mind.
const MOST_SUBMISSIONS: u64 = 4;
/// The processor looks at the wall clock after this many steps.
const STEPS_PER_GLANCE: u64 = 4;
/// Of the frames on the GPU, and of the readings that wait to be taken.
const MOST_UNDER_WAY: usize = 4;

/// What was there at the end of a frame. What was not asked for is empty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// Simulated seconds.
    pub time: f64,
    /// As [`Simulation::probes`] gives them.
    pub probes: Vec<(String, f64)>,
    /// As [`Simulation::particles`] gives them.
    pub particles: Vec<Particle>,
    /// As [`Simulation::balls`] gives them.
    pub balls: Vec<Ball>,
    /// As [`Simulation::nodes`] gives them.
    pub nodes: Vec<Ball>,
    /// As [`Simulation::sparks`] gives them.
    pub sparks: Vec<Ball>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Request {
    Nothing,
    Probes,
    All,
}

pub struct Frames {
    request: Request,
    under_way: VecDeque<Frame>,
    readings: VecDeque<Reading>,
    /// With the number of the step after which they were seen.
    bodies: (u32, Vec<BodyState>),
}

struct Frame {
    request: Request,
    last: Step,
    question: Option<Question>,
    awaited: Awaited,
}

impl Frames {
    pub fn new(plan: &Plan) -> Self {
        let (under_way, readings) = Default::default();
        Self {
            request: Request::Nothing,
            under_way,
            readings,
            bodies: (0, plan.model.bodies.states.clone()),
        }
    }
}

impl Simulation {
    /// Lets a frame's `seconds` pass, without waiting for the GPU. Returns the seconds that did.
    ///
    /// A machine that cannot keep up gives slow motion, with the same steps: a call takes only so
    /// much time and work, and none while several frames are still on the GPU. The other backends do
    /// their work in the call. The integrator `adaptive` is refused.
    pub fn advance_frame(&mut self, seconds: f64) -> Result<f64> {
        self.check_frame("advance_frame", seconds)?;
        let Some(gpu) = self.plan.target.gpu().cloned() else { return self.frame(seconds) };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let advanced = gpu.lend(&mut encoder, || self.frame(seconds)).flatten();
        let submitted = gpu.submit_whole(encoder);
        advanced.and_then(|it| submitted.map(|()| it)).map_err(|error| error.at(self.time()))
    }

    /// As [`advance_frame`](Self::advance_frame), into an encoder of the device that was given to
    /// [`on_device`](Self::on_device).
    ///
    /// What is recorded after it sees the new state. Submit each such encoder, in their order, and
    /// before any other way to advance or any call that waits. One that is dropped ends the
    /// simulation with an error.
    pub fn encode_frame(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        seconds: f64,
    ) -> Result<f64> {
        self.check_frame("encode_frame", seconds)?;
        if !self.is_guest {
            let message = "the simulation is not on your device; start it with `Simulation::on_device`, or use `advance_frame`";
            return Err(Error::input("encode_frame", message));
        }
        let Some(gpu) = self.plan.target.gpu().cloned() else { return self.frame(seconds) };
        gpu.lend(encoder, || self.frame(seconds)).flatten().map_err(|error| error.at(self.time()))
    }

    /// So that the first pour, push or probe does not stall its frame for a compiler.
    pub(super) fn prepared_for_frames(mut self) -> Result<Self> {
        let (edits, question) = (self.kinds_of_edit(), self.question()?);
        self.solver.prepare(&edits, &question.query).map(|()| self)
    }

    /// The same on any backend, so that a program does not first fail on a machine with a GPU.
    fn check_frame(&self, call: &str, seconds: f64) -> Result<()> {
        if self.plan.definition.solver.integrator == Integrator::Adaptive {
            let message =
                "the integrator `adaptive` waits for the GPU; use `advance`, or another integrator";
            return Err(Error::input(call, message));
        }
        self.check_seconds(call, seconds)
    }

    /// Asks for a [`Reading`] of the probes at the end of the next frame.
    pub fn request_probes(&mut self) {
        self.frames.request = self.frames.request.max(Request::Probes);
    }

    /// Asks for a [`Reading`] of the probes, the particles and the balls at the end of the next frame.
    pub fn request_reading(&mut self) {
        self.frames.request = Request::All;
    }

    /// The oldest reading that has arrived, without waiting. Only the last few are kept.
    pub fn take_reading(&mut self) -> Result<Option<Reading>> {
        self.hurried(Self::collect)?;
        Ok(self.frames.readings.pop_front())
    }

    /// The present ones, unless that would mean waiting for frames.
    pub(super) fn known_bodies(&mut self) -> Result<&[BodyState]> {
        self.hurried(Self::collect)?;
        if self.frames.under_way.is_empty() && self.frames.bodies.0 != self.last.number {
            self.frames.bodies = (self.last.number, self.bodies()?);
        }
        Ok(&self.frames.bodies.1)
    }

    fn hurried<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.is_hurried = true;
        let outcome = work(self);
        self.is_hurried = false;
        outcome.map_err(|error| error.at(self.time()))
    }

    fn frame(&mut self, seconds: f64) -> Result<f64> {
        self.hurried(|this| {
            this.collect()?;
            let start = this.time();
            if this.frames.under_way.len() < MOST_UNDER_WAY {
                this.step_for_frame(start + this.owed + seconds.min(LONGEST_FRAME))?;
                this.close_frame()?;
            }
            Ok(this.time() - start)
        })
    }

    fn step_for_frame(&mut self, goal: f64) -> Result<()> {
        let step = Step { purpose: Purpose::Flow, effort: self.plan.settings.effort, ..self.last };
        match self.solver.most_steps_at_once(&Stage::of_step(&self.plan.model), &step) {
            Some(steps) => self.step_towards(goal, (MOST_SUBMISSIONS * steps).max(1))?,
            None => {
                let start = Instant::now();
                while self.plan.clock.until(goal).0 > 0
                    && start.elapsed().as_secs_f64() < LONGEST_FRAME
                {
                    self.step_towards(goal, STEPS_PER_GLANCE)?;
                }
            }
        }
        self.owed = self.plan.clock.until(goal).1;
        Ok(())
    }

    fn close_frame(&mut self) -> Result<()> {
        let request = std::mem::replace(&mut self.frames.request, Request::Nothing);
        if self.plan.target.gpu().is_none() {
            self.frames.bodies = (self.last.number, self.bodies()?);
        }
        let (last, instruments) = (self.last, &mut self.plan.instruments);
        let question = (request > Request::Nothing && !instruments.columns.is_empty())
            .then(|| instruments.question(last.time, &last.hand, self.frames.bodies.1.clone()));
        let awaited = self.solver.awaited(Wanted {
            query: question.as_ref().map(|it| &it.query),
            particles: request == Request::All,
            beads: request == Request::All
                || question.is_some() && !instruments.of_beads().is_empty(),
        })?;
        self.frames.under_way.push_back(Frame { request, last, question, awaited });
        Ok(())
    }

    /// Takes in all that has arrived.
    fn collect(&mut self) -> Result<()> {
        self.plan.target.gpu().map_or(Ok(()), |gpu| gpu.notice())?;
        self.catch_up()?;
        while let Some(frame) = self.frames.under_way.front_mut()
            && let Some(snapshot) = (frame.awaited)()?
            && let Some(frame) = self.frames.under_way.pop_front()
        {
            self.frames.bodies =
                (frame.last.number, self.bodies_after(&snapshot.bodies, &frame.last));
            if frame.request > Request::Nothing {
                let reading = self.reading(frame, snapshot);
                let readings = &mut self.frames.readings;
                readings.drain(..readings.len().saturating_sub(MOST_UNDER_WAY - 1));
                readings.push_back(reading);
            }
        }
        Ok(())
    }

    fn reading(
        &mut self,
        Frame { request, last, question, .. }: Frame,
        snapshot: Snapshot,
    ) -> Reading {
        let probes = question.map(|mut question| {
            // The question was put with the bodies of an earlier frame.
            let bodies = self.frames.bodies.1.clone();
            let known = self.plan.instruments.question(last.time, &last.hand, bodies).known;
            (question.known, question.of_beads) = (known, self.readings_of(&snapshot.beads, &last));
            let values = self.plan.instruments.read(&question, &snapshot.samples);
            self.plan.instruments.columns.iter().cloned().zip(values).collect()
        });
        let [balls, nodes, sparks] = match request {
            Request::All => self.plan.balls_of(&self.plan.caught_up(snapshot.beads, &last)),
            _ => Default::default(),
        };
        let particles = self.particles_of(snapshot.states, snapshot.rates, &last);
        Reading {
            time: last.time,
            probes: probes.unwrap_or_default(),
            particles,
            balls,
            nodes,
            sparks,
        }
    }
}
