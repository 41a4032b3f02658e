//! What the simulation's thread does with each order.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::{Duration, Instant};

use super::pace::Pace;
use super::pointer::Gesture;
use super::worker::{Advance, Manner, Order, Photograph, Reply, Start, Started};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::{Legacy, Photographer, Renderer, Subject, Upload};
use crate::scene::{Scene, Survey};
use crate::simulation::{Backend, Plan, Saved, Simulation, Target, gpu_capacity};

/// The speed against real time to aim for on a machine without a GPU, where drawing takes its part.
const WANTED_SPEED: f64 = 1.3;
const FEWEST_PICKED: f64 = 1000.0;
const TIMES_STAGES_EVERY: Duration = Duration::from_millis(200);

pub struct Owner {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    target: Target,
    running: Option<Running>,
    timed_stages: Instant,
    pub baked: Arc<AtomicU8>,
}

struct Running {
    scene: Scene,
    simulation: Simulation,
    /// With the shaders that it was built from.
    gpu: Gpu,
    subject: Subject,
    legacy: Legacy,
    pace: Pace,
}

impl Owner {
    /// `format` is the window's.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, target: Target) -> Self {
        Self {
            gpu,
            format,
            target,
            running: None,
            timed_stages: Instant::now(),
            baked: Arc::default(),
        }
    }

    pub fn obey(&mut self, order: Order) -> Reply {
        let (mut reply, start) = (Reply::default(), Instant::now());
        reply.ends_start = matches!(order, Order::Start(_));
        let outcome = match (order, &mut self.running) {
            (Order::Start(start), _) if start.manner == Manner::PickCount => {
                self.pick_count(*start, &mut reply)
            }
            (Order::Start(start), _) => self.start(&start, &mut reply),
            (_, None) => Ok(()),
            (Order::Step, Some(running)) => running.take_steps(1, true, &mut reply),
            (Order::Photograph(wish), Some(running)) => running.photograph(&wish, &mut reply),
            (
                Order::Advance(Advance { seconds, frame_seconds, gesture, keys, is_watched }),
                Some(running),
            ) => {
                if is_watched && self.timed_stages.elapsed() > TIMES_STAGES_EVERY {
                    (running.simulation.times_next_step, self.timed_stages) = (true, start);
                }
                // On a GPU a batch and a frame wait for each other. The batch needs time beyond
                // that wait, but each makes the other longer.
                let frame_seconds = match self.target.backend() {
                    Backend::Gpu if self.target.is_hardware_gpu() => (1.5 * frame_seconds).min(0.1),
                    Backend::Gpu => (2.0 * frame_seconds).min(0.2),
                    _ => frame_seconds,
                };
                let steps =
                    running.pace.steps(seconds, running.simulation.time_step(), frame_seconds);
                running
                    .handle(gesture, keys)
                    .and_then(|()| running.take_steps(steps, is_watched, &mut reply))
            }
        };
        if let Some(Running { simulation, pace, .. }) = &mut self.running {
            (reply.stats, reply.step_seconds) = (Some(simulation.stats()), pace.cost);
            reply.stage_seconds = std::mem::take(&mut simulation.stage_seconds);
        }
        Reply { error: outcome.err(), busy_seconds: start.elapsed().as_secs_f64(), ..reply }
    }

    /// If it cannot start, the one that was running goes on.
    fn start(
        &mut self,
        Start { scene, shaders, manner, saved }: &Start,
        reply: &mut Reply,
    ) -> Result<()> {
        let (gpu, target) =
            (self.gpu.with_shaders(shaders), self.target.clone().with_shaders(shaders));
        let legacy = self.running.as_ref().map(|it| it.legacy.clone());
        let going_on = self.running.as_mut().filter(|it| {
            *manner <= Manner::Pour
                && it.simulation.check_failure().is_ok()
                && it.scene.definition.starts_as(&scene.definition)
        });
        let went_on = going_on.is_some();
        let pace = going_on.as_ref().map(|it| it.pace).unwrap_or_default();
        let mut simulation = match going_on {
            Some(running) if *manner == Manner::Pour => {
                running.simulation.continued_to_pour(scene, target)?
            }
            Some(running) => running.simulation.continued_as(scene, target)?,
            None => {
                let drawable =
                    gpu_capacity(&gpu.info, &gpu.device.limits(), &scene.definition.solver);
                drawable.admit(Survey::new(&scene.definition)?.count())?;
                start_handled(scene, saved.as_deref(), target, &self.baked)?
            }
        };
        let subject = Subject::new(&gpu, &scene.definition, &simulation)?;
        let legacy = legacy.map(|it| if went_on { it } else { it.for_other_particles() });
        let renderer = Renderer::new(&gpu, self.format, subject.clone(), legacy)?;
        reply.upload = Upload::of(&mut simulation)?;
        reply.flight = Some((Vec::new(), simulation.landings()?));
        reply
            .remarks
            .extend(simulation.plan.warnings.iter().map(|text| format!("warning: {text}")));
        let (legacy, settings, shaders) =
            (renderer.legacy(), simulation.plan.settings, shaders.clone());
        reply.started = Some(Box::new(Started {
            scene: scene.clone(),
            shaders,
            renderer,
            settings,
            went_on,
            count: simulation.plan.starting_count() - simulation.plan.seeded
                + simulation.plan.expected,
            needs_nozzle: simulation.plan.slots() > 0
                && !settings.flooded
                && !simulation.hand_can_pour(),
            has_loose_solids: simulation.has_loose_solids(),
        }));
        self.running =
            Some(Running { scene: scene.clone(), simulation, gpu, subject, legacy, pace });
        Ok(())
    }

    /// Times a small count. The cost of a simulated second grows with the count, and once more
    /// with its root as the step shortens.
    fn pick_count(&mut self, whole: Start, reply: &mut Reply) -> Result<()> {
        let with_count = |count: f64| whole.scene.with("solver.particles", &count.to_string());
        let asked = Survey::new(&whole.scene.definition)?.count() as f64;
        if asked <= FEWEST_PICKED {
            return self.start(&whole, reply);
        }
        // A scene with fine parts may seed nothing at a lower count, and then keeps its own.
        let trial = start_handled(
            &with_count(asked.clamp(1.0, 2000.0))?,
            None,
            self.target.clone(),
            &self.baked,
        );
        let Ok(mut trial) = trial else { return self.start(&whole, reply) };
        trial.take_steps(1)?;
        let start = Instant::now();
        while start.elapsed().as_secs_f64() < 0.25 {
            trial.take_steps(8)?;
        }
        let speed = trial.time() / start.elapsed().as_secs_f64();
        let power = 1.0 / (1.0 + 1.0 / whole.scene.definition.dimensions as f64);
        let fitting = trial.plan.expected as f64 * (speed / WANTED_SPEED).powf(power);
        let picked = (100.0 * (fitting / 100.0).round()).max(FEWEST_PICKED);
        let fewer = Start {
            scene: with_count(picked)?,
            shaders: whole.shaders.clone(),
            saved: None,
            ..whole
        };
        if picked >= asked || self.start(&fewer, reply).is_err() {
            return self.start(&whole, reply);
        }
        reply.remarks.push(format!(
            "no hardware GPU in use, so about {picked} particles in place of {asked}; press + for \
             more, or give --particles"
        ));
        Ok(())
    }
}

fn start_handled(
    scene: &Scene,
    saved: Option<&Saved>,
    target: Target,
    baked: &AtomicU8,
) -> Result<Simulation> {
    let baking = |part: f64| baked.store((100.0 * part) as u8, Ordering::Relaxed);
    let plan = match saved {
        Some(saved) => Plan::resuming(scene, target, saved, &baking),
        None => Plan::watched(scene, target, &baking),
    };
    baked.store(0, Ordering::Relaxed);
    let mut plan = plan?;
    plan.allow_hand();
    let mut simulation = match saved {
        Some(saved) => Simulation::resumed(plan, saved),
        None => Simulation::start(plan),
    }?;
    simulation.press(0);
    Ok(simulation)
}

impl Running {
    fn handle(&mut self, gesture: Gesture, keys: u32) -> Result<()> {
        self.simulation.press(keys);
        match gesture {
            Gesture::Touch(touch) => self.simulation.touch(touch),
            Gesture::Grab(start, now) => self.simulation.grab(start, now)?,
        }
        Ok(())
    }

    fn take_steps(&mut self, steps: u64, is_watched: bool, reply: &mut Reply) -> Result<()> {
        if steps > 0 {
            let start = Instant::now();
            self.simulation.take_steps(steps)?;
            self.pace.record(steps, start.elapsed().as_secs_f64());
            reply.upload = Upload::of(&mut self.simulation)?;
            reply.flight = Some((self.simulation.throttles(), self.simulation.landings()?));
            if is_watched {
                reply.probes = self.simulation.probes()?.into_iter().map(|it| it.1).collect();
            }
        }
        Ok(())
    }

    fn photograph(&mut self, wish: &Photograph, reply: &mut Reply) -> Result<()> {
        let legacy = Some(self.legacy.clone());
        let mut photographer =
            Photographer::new(&self.gpu, self.subject.clone(), wish.size, legacy)?;
        let how = (&wish.camera, &wish.appearance);
        let picture = photographer.take(
            how,
            (&wish.trail, &self.simulation.throttles()),
            self.simulation.time(),
        )?;
        let path = crate::output::unused(&wish.path, "png");
        picture.write(&path)?;
        reply.remarks.push(format!("saved {}", path.display()));
        Ok(())
    }
}
