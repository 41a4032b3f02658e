//! Which scene is to run next: after a change in the panel, a saved file, or a trial of the stress
//! test. One start is under way at a time, and the wishes that come meanwhile add up to the next.

use std::time::{Duration, Instant};

use super::desk::Action;
use super::stress::Reading;
use super::worker::{Manner, Reply, Start};
use super::{Launch, Source, Stress};
use crate::error::{Error, Result};
use crate::gpu::Shaders;
use crate::scene::{Override, Resolution, Scene};
use crate::simulation::{Backend, Stats, Target};

/// The flow has at least this long between two changes of a slider that is dragged.
const BETWEEN_CHANGES: Duration = Duration::from_millis(150);

pub struct Steering {
    pub source: Source,
    /// As last asked for.
    pub scene: Scene,
    pub stress: Option<Stress>,
    pub message: String,
    pub is_error: bool,
    /// What runs, to go back to if the wish is refused, and its count.
    running: Option<(Scene, Shaders, u64)>,
    wish: Option<Manner>,
    /// When the last start ended; `None` while one is under way.
    free_since: Option<Instant>,
    needs_nozzle: bool,
    picks_counts: bool,
    steps_in_shaders: bool,
    /// Of the files as they are saved. It is shown until they are saved again.
    shader_fault: Option<String>,
    draws_on_hardware: bool,
    ends_with_test: bool,
    busy_seconds: f64,
    remark: fn(&str),
}

impl Steering {
    pub fn new(launch: Launch, target: &Target, draws_on_hardware: bool) -> Self {
        let mut steering = Self {
            scene: launch.source.loaded.clone(),
            source: launch.source,
            stress: None,
            message: "starting…".to_owned(),
            is_error: false,
            running: None,
            wish: None,
            free_since: Some(Instant::now()),
            needs_nozzle: false,
            picks_counts: !target.is_hardware_gpu(),
            steps_in_shaders: target.backend() == Backend::Gpu,
            shader_fault: None,
            draws_on_hardware,
            ends_with_test: launch.stress,
            busy_seconds: 0.0,
            remark: launch.remark,
        };
        match launch.stress {
            true => steering.apply(&Action::Stress),
            false => steering.wish = Some(steering.first_manner()),
        }
        steering
    }

    fn first_manner(&self) -> Manner {
        if self.picks_counts && self.source.count_is_free() {
            Manner::PickCount
        } else {
            Manner::Anew
        }
    }

    pub fn is_testing(&self) -> bool {
        self.stress.as_ref().is_some_and(|it| it.asked.is_some())
    }

    pub fn is_finished(&self) -> bool {
        self.ends_with_test && !self.is_testing()
    }

    pub fn say(&mut self, lines: &[String]) {
        lines
            .iter()
            .filter(|line| !self.message.contains(*line))
            .for_each(|line| (self.remark)(line));
        self.message = [self.shader_fault.as_slice(), lines].concat().join("\n");
        self.is_error = self.shader_fault.is_some();
    }

    pub fn complain(&mut self, error: &Error) {
        if self.message != error.to_string() {
            (self.remark)(&format!("error: {error}"));
        }
        (self.message, self.is_error) = (error.to_string(), true);
    }

    /// Does those that concern what runs. Each but its own button ends a stress test.
    pub fn apply(&mut self, action: &Action) {
        let was_testing = self.is_testing();
        let wished = match action {
            Action::Reset => Ok((self.scene.clone(), Manner::Anew)),
            Action::Multiply(factor) => self.with_count(factor * self.count()),
            Action::Set(changes) => {
                let change = |(key, value): &(String, String)| {
                    Override::new("the panel".to_owned(), key, value)
                };
                let changed = self.scene.changed(&changes.iter().map(change).collect::<Vec<_>>());
                changed.map(|scene| (scene, Manner::GoOn))
            }
            Action::Open(name) => {
                self.source.open(name).map(|()| (self.source.loaded.clone(), self.first_manner()))
            }
            Action::Stress if !was_testing => {
                if let Err(error) = self.scene.needs_particles("for a stress test") {
                    return self.complain(&error);
                }
                self.stress = Some(Stress::new(self.draws_on_hardware));
                return self.follow_test();
            }
            Action::Stress | Action::Pause | Action::Step => return self.stop_test(),
            _ => return,
        };
        self.stop_test();
        self.ask(wished);
    }

    /// Only a run in which the tool is taken pays for it.
    pub fn prepare_to_pour(&mut self) {
        if self.free_since.is_some()
            && self.wish.is_none()
            && std::mem::take(&mut self.needs_nozzle)
        {
            self.wish = Some(Manner::Pour);
        }
    }

    fn count(&self) -> f64 {
        match self.scene.definition.solver.resolution {
            Resolution::Particles(count) => count as f64,
            Resolution::Spacing(_) => self.running.as_ref().map_or(1.0, |it| it.2 as f64),
        }
    }

    fn with_count(&self, count: f64) -> Result<(Scene, Manner)> {
        Ok((
            self.scene.with("solver.particles", &count.round().max(1.0).to_string())?,
            Manner::Anew,
        ))
    }

    fn ask(&mut self, wished: Result<(Scene, Manner)>) {
        match wished {
            Ok((scene, manner)) => {
                let must_reset = !scene.definition.starts_as(&self.scene.definition);
                let manner = if must_reset { manner.max(Manner::Anew) } else { manner };
                (self.scene, self.wish) = (scene, self.wish.max(Some(manner)));
            }
            Err(error) => self.complain(&error),
        }
    }

    fn stop_test(&mut self) {
        self.stress.iter_mut().for_each(|stress| stress.asked = None);
    }

    /// Asks for the test's next count, or when it is over for its best.
    fn follow_test(&mut self) {
        let Some(stress) = &self.stress else { return };
        if let Some(count) = stress.asked.or(stress.best_asked().filter(|_| !self.ends_with_test)) {
            if stress.asked.is_none() {
                (self.remark)(&stress.verdict());
            }
            self.wish = None;
            self.ask(self.with_count(count));
        }
    }

    /// For each frame: the start to order now, if any.
    pub fn next_start(&mut self, frames: u64, stats: Option<Stats>) -> Option<Box<Start>> {
        let free_for = self.free_since?.elapsed();
        let [scene_was_saved, shaders_were_saved] = self.source.saved();
        if scene_was_saved {
            let reloaded = self.source.reload(&self.scene);
            let reloaded = reloaded.inspect(|it| (self.remark)(&format!("reloaded {}", it.name)));
            self.ask(reloaded.map(|scene| (scene, Manner::GoOn)));
        }
        if shaders_were_saved {
            self.shader_fault = None;
            let reread = self.source.shaders.reread().map(|shaders| self.source.shaders = shaders);
            self.ask(reread.map(|()| (self.scene.clone(), Manner::GoOn)));
        }
        if let (true, None, Some(stats), Some(stress)) =
            (self.is_testing(), self.wish, stats, &mut self.stress)
        {
            let now = Reading {
                at: Instant::now(),
                frames,
                simulated_seconds: stats.time,
                busy_seconds: self.busy_seconds,
            };
            if stress.observe(now, stats.particles + stats.sparks + stats.removed) {
                self.follow_test();
            }
        }
        let manner = self.wish.take_if(|it| *it > Manner::GoOn || free_for > BETWEEN_CHANGES)?;
        self.free_since = None;
        if manner > Manner::Pour {
            (self.message, self.is_error) = ("starting…".to_owned(), false);
        }
        Some(Box::new(Start {
            scene: self.scene.clone(),
            shaders: self.source.shaders.clone(),
            manner,
            saved: self.source.saved_for(&self.scene),
        }))
    }

    pub fn hear(&mut self, reply: &Reply) {
        self.busy_seconds += reply.busy_seconds;
        self.free_since = reply.ends_start.then(Instant::now).or(self.free_since);
        if let Some(started) = &reply.started {
            if self.running.as_ref().is_some_and(|it| it.1 != started.shaders) {
                let part = if self.steps_in_shaders {
                    ""
                } else {
                    " that draw; the others need --backend gpu"
                };
                (self.remark)(&format!("reloaded the shaders{part}"));
            }
            self.needs_nozzle = started.needs_nozzle;
            self.running = Some((started.scene.clone(), started.shaders.clone(), started.count));
        }
        if let (true, None, Some((scene, shaders, _))) =
            (reply.ends_start, self.wish, &self.running)
        {
            if self.source.shaders != *shaders {
                self.shader_fault = reply.error.as_ref().map(Error::to_string);
            }
            (self.scene, self.source.shaders) = (scene.clone(), shaders.clone());
            if self.source.loaded.name != scene.name {
                // If its file is broken by now, the next save will say so.
                let _ = self.source.open(scene.name.as_ref());
            }
        }
        match &reply.error {
            Some(error) => self.complain(error),
            None if reply.ends_start || !reply.remarks.is_empty() => self.say(&reply.remarks),
            None => {}
        }
        if let (true, Some(error), Some(stress)) =
            (self.is_testing(), &reply.error, &mut self.stress)
        {
            stress.refused(error);
            self.follow_test();
        }
    }
}
