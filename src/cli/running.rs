//! A run under way: its frames, tables and checkpoints, each at its time.

use std::io::IsTerminal;
use std::path::Path;
use std::time::Instant;

use indicatif::ProgressBar;
use serde_json::json;

use super::console::{Report, Status, progress_bar, remark, warn};
use super::filming::Film;
use super::interrupt;
use super::summing_up::{summary, summary_lines};
use crate::error::{Error, Result};
use crate::output::{Checkpoint, Frame, Progress, RunFolder, Scribe, Touchdown, as_typed, brief};
use crate::scene::Scene;
use crate::simulation::Simulation;

/// Wall seconds between two looks at the progress bar and at Ctrl-C.
const BATCH_SECONDS: f64 = 0.25;
/// Wall seconds between two lines of progress, where stderr is a file.
const LOG_SECONDS: f64 = 15.0;
/// Wall seconds after which there is a checkpoint, whatever was asked for.
const CHECKPOINT_SECONDS: f64 = 600.0;
const BAR_LENGTH: u64 = 1 << 20;

pub struct Run<'a> {
    scene: &'a Scene,
    simulation: Simulation,
    scribe: Option<Scribe>,
    film: Option<Film>,
    progress: Progress,
    bar: ProgressBar,
    last_log: Instant,
    /// When the last checkpoint was taken, and the simulated time by which the next is due.
    saved_at: Instant,
    next_save: f64,
    /// Steps and wall seconds of this process alone, which may have another backend than the last.
    pace: (u64, f64),
}

impl<'a> Run<'a> {
    pub fn new(
        scene: &'a Scene,
        simulation: Simulation,
        folder: Option<RunFolder>,
        film: Option<Film>,
        progress: Progress,
    ) -> Result<Self> {
        folder.iter().try_for_each(|it| {
            it.write_summary(&summary(scene, &simulation, progress, "running"))
        })?;
        let done = simulation.time() / scene.definition.duration * BAR_LENGTH as f64;
        let bar = progress_bar(BAR_LENGTH).with_position(done as u64);
        bar.reset_eta();
        let (scribe, now) = (folder.map(Scribe::start).transpose()?, Instant::now());
        let mut run = Self {
            scene,
            simulation,
            scribe,
            film,
            progress,
            bar,
            last_log: now,
            saved_at: now,
            next_save: 0.0,
            pace: (0, 0.0),
        };
        run.plan_next_save();
        Ok(run)
    }

    /// What only a new run does.
    pub fn begin(&mut self) -> Result<()> {
        if self.scribe.is_some() {
            let output = self.scene.definition.output;
            self.simulation.record(output.probe_rate.unwrap_or(output.fps))?;
        }
        self.save()
    }

    /// Returns whether it got to the end.
    pub fn go_on(&mut self) -> Result<bool> {
        let (clock, duration) = (self.simulation.plan.clock, self.scene.definition.duration);
        for frame in self.progress.frames..=clock.frame_by(duration) {
            if !self.film_to(clock.time_of_frame(frame))? {
                return self.save().map(|()| false);
            }
            self.write_frame(frame)?;
        }
        // The last checkpoint comes before the short step and the rows that only an end has, so
        // that a longer run can go on from it.
        let got_there = self.step_to(duration)?;
        self.save()?;
        if got_there {
            self.timed(|simulation| simulation.end_at(duration))?;
            if duration > clock.time_of_frame(clock.frame_by(duration)) + 0.5 * clock.slack() {
                self.write_stats()?;
            }
            self.write_probes(true)?;
        }
        Ok(got_there)
    }

    /// As `step_to`, with the stops that a film needs on the way.
    fn film_to(&mut self, goal: f64) -> Result<bool> {
        let now = if self.film.is_some() { self.simulation.time() } else { goal };
        for stop in Film::stops(now, goal) {
            if !self.step_to(stop)? {
                return Ok(false);
            }
            self.film.as_mut().map_or(Ok(()), |film| film.follow(&mut self.simulation))?;
        }
        self.step_to(goal)
    }

    /// Returns whether it got there.
    fn step_to(&mut self, goal: f64) -> Result<bool> {
        while self.simulation.plan.clock.until(goal).0 > 0 {
            if interrupt::requested() {
                return Ok(false);
            } else if self.simulation.plan.clock.until(self.next_save).0 == 0
                || self.saved_at.elapsed().as_secs_f64() > CHECKPOINT_SECONDS
            {
                self.save()?;
            }
            let in_batch = (BATCH_SECONDS * self.pace.0 as f64 / self.pace.1.max(1e-9)) as u64;
            let stop = goal.min(self.next_save);
            self.timed(|simulation| simulation.step_towards(stop, in_batch.max(1)))?;
            self.write_probes(false)?;
            self.show_progress();
        }
        Ok(true)
    }

    fn timed(&mut self, work: impl FnOnce(&mut Simulation) -> Result<()>) -> Result<()> {
        let (stats, before) = (self.simulation.stats(), self.simulation.steps());
        let start = Instant::now();
        let outcome = work(&mut self.simulation);
        let (steps, seconds) = (self.simulation.steps() - before, start.elapsed().as_secs_f64());
        self.progress.particle_steps += steps as f64 * (stats.particles + stats.sparks) as f64;
        self.progress.step_seconds += seconds;
        self.pace = (self.pace.0 + steps, self.pace.1 + seconds);
        outcome
    }

    fn show_progress(&mut self) {
        let (time, duration) = (self.simulation.time(), self.scene.definition.duration);
        let message = format!("t = {} of {} s", brief(time), brief(duration));
        if !std::io::stderr().is_terminal() && self.last_log.elapsed().as_secs_f64() > LOG_SECONDS {
            self.last_log = Instant::now();
            remark(&message);
        }
        self.bar.set_message(message);
        self.bar.set_position((time / duration * BAR_LENGTH as f64) as u64);
    }

    fn write_frame(&mut self, number: u64) -> Result<()> {
        if let Some(scribe) =
            self.scribe.as_ref().filter(|_| self.scene.definition.output.has_frames())
        {
            let read = || Frame::of(&mut self.simulation);
            scribe.write_large(read, move |folder, frame| folder.write_frame(number, &frame))?;
        }
        self.write_stats()?;
        if let Some(film) = &mut self.film {
            let picture = film.shoot(&mut self.simulation)?;
            if let (Some(scribe), Some(_)) = (&self.scribe, self.progress.picture_size) {
                scribe.write_large(|| Ok(picture), move |to, it| to.write_picture(number, &it))?;
            }
        }
        self.progress.frames = number + 1;
        Ok(())
    }

    fn write_stats(&self) -> Result<()> {
        let stats = self.simulation.stats();
        self.scribe.iter().try_for_each(|it| it.write(move |folder| folder.write_stats(&stats)))
    }

    fn write_probes(&mut self, is_end: bool) -> Result<()> {
        let Some(scribe) = &self.scribe else { return Ok(()) };
        let rows = self.simulation.recorded(is_end)?;
        scribe.write(move |folder| folder.write_probes(&rows))
    }

    pub fn save(&mut self) -> Result<()> {
        self.write_probes(false)?;
        self.plan_next_save();
        let Some(scribe) = &self.scribe else { return Ok(()) };
        let options = self.simulation.plan.target.options();
        let take =
            || Ok(Checkpoint::new(self.scene, options, self.progress, self.simulation.save()?));
        scribe.write_large(take, RunFolder::write_checkpoint)
    }

    /// At the first multiple of the interval that is a step or more away.
    fn plan_next_save(&mut self) {
        let soonest = self.simulation.time() + self.simulation.time_step();
        let multiple = |every: f64| ((soonest / every - 1e-9).ceil() * every).max(soonest);
        self.next_save = self.progress.checkpoint_every.map_or(f64::MAX, multiple);
        self.saved_at = Instant::now();
    }

    /// Ends the files. `outcome` is that of `go_on`, and `out` the run's folder.
    pub fn report(mut self, outcome: Result<bool>, out: Option<&Path>) -> Report {
        let (folder, written) = self.scribe.take().map_or((None, Ok(())), Scribe::finish);
        self.bar.finish_and_clear();
        let resuming = out.map(|it| format!("; `malja resume {}` goes on", as_typed(it)));
        let resuming = resuming.unwrap_or_default();
        let mut ending = match written.and(outcome) {
            Ok(true) => None,
            Ok(false) => {
                let time = brief(self.simulation.time());
                let message = format!("interrupted at t = {time} s; each file so far is whole");
                Some((Status::Interrupted, message + &resuming))
            }
            Err(error @ (Error::Write { .. } | Error::Device { .. })) if out.is_some() => {
                Some((Status::Failed, format!("{error}{resuming} from the last checkpoint")))
            }
            Err(error) => Some((Status::of_error(&error), error.to_string())),
        };
        if let Some(Err(error)) = self.film.take().map(Film::finish) {
            ending.get_or_insert((Status::Failed, error.to_string()));
        }

        let Self { scene, mut simulation, progress, .. } = self;
        let status = ending.as_ref().map_or("done", |(status, _)| status.name());
        let mut summary = summary(scene, &simulation, progress, status);
        summary.error = ending.as_ref().map(|(_, message)| message.clone());
        summary.outcome.state_hash =
            simulation.state_hash().ok().map(|hash| format!("{hash:016x}"));
        let landings = simulation.landings().unwrap_or_default();
        summary.outcome.landings = landings.iter().map(Touchdown::new).collect();
        summary
            .warnings
            .extend(simulation.doubts_about_bodies(&scene.definition).unwrap_or_default());
        summary.warnings[simulation.plan.warnings.len()..].iter().for_each(warn);
        if let Some(Err(error)) = folder.map(|folder| folder.write_summary(&summary)) {
            let (status, message) = ending.get_or_insert((Status::Failed, error.to_string()));
            (summary.status, summary.error) = (status.name(), Some(message.clone()));
        }
        let report = Report::done(&summary_lines(&summary), json!(summary));
        ending.into_iter().fold(report, |report, (status, message)| report.ending(status, message))
    }
}
