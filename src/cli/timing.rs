//! Wall time around finished work, for `malja bench`.

use std::time::Instant;

use glam::UVec2;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::console::{plan, remark, warn};
use super::interrupt;
use crate::error::Result;
use crate::gpu::{Gpu, dispatches_per_step};
use crate::physics::{Ceilings, Purpose, Stage, Step};
use crate::render::{Camera, Photographer, Subject, Upload};
use crate::scene::{Appearance, Look, Scene};
use crate::simulation::{Backend, Plan, Simulation, Target};

#[derive(Serialize)]
pub struct Measurement {
    status: &'static str,
    pub particles: u64,
    pub steps: u64,
    pub step_seconds: f64,
    pub particle_steps_per_second: f64,
    pub real_time_factor: f64,
    pub bytes_per_particle: f64,
    pub dispatches_per_step: Option<usize>,
    pub iterations_per_step: Option<f64>,
    /// Seconds a step, for each stage on its own.
    pub stage_seconds: Map<String, Value>,
    /// The least that each could take on this machine.
    pub least_stage_seconds: Map<String, Value>,
    /// Seconds a picture, for each look; empty if nothing draws.
    pub draw_seconds: Map<String, Value>,
}

/// The device that draws, and the size of its pictures.
pub type Easel = (Gpu, UVec2);

pub fn measure(
    scene: &Scene,
    target: &Target,
    ceilings: Option<Ceilings>,
    easel: Option<&Easel>,
    seconds: f64,
) -> Result<Measurement> {
    let plan = plan(scene, target.clone())?;
    remark(format!("timing {} particles", plan.starting_count()));
    let mut simulation = Simulation::start(plan)?;
    // Drivers compile a shader when it first runs, and a GPU's clocks take a moment to rise.
    repeat(0.1 * seconds, |count| simulation.take_steps(count.into()))?;
    let (start, before) = (simulation.time(), simulation.stats().particles);
    let (steps, step_seconds) = repeat(seconds, |count| simulation.take_steps(count.into()))?;
    let mut particles = simulation.plan.starting_count();
    if simulation.plan.model.openings.any() {
        let sparks = simulation.plan.bead_counts()[2];
        particles = (before.midpoint(simulation.stats().particles) + sparks).max(1);
        warn(format!(
            "emitters or drains change the count; {particles} particles lived on average"
        ));
    }
    let left = simulation.stats().removed - u64::from(simulation.poured().drained);
    if 10 * left > simulation.plan.count() {
        warn(format!("{left} particles left the domain, so the figures are too good"));
    }
    let Plan { model, settings, .. } = &simulation.plan;
    let (stages, dispatches) = (Stage::of_step(model), dispatches_per_step(model, settings.effort));
    let liquid = model.liquid;
    let mut measurement = Measurement {
        status: "done",
        particles,
        steps,
        step_seconds,
        particle_steps_per_second: (particles * steps) as f64 / step_seconds,
        real_time_factor: (simulation.time() - start) / step_seconds,
        bytes_per_particle: simulation.bytes_per_particle(),
        dispatches_per_step: (target.backend() == Backend::Gpu).then_some(dispatches),
        iterations_per_step: simulation.iterations_per_step(),
        stage_seconds: Map::new(),
        least_stage_seconds: Map::new(),
        draw_seconds: Map::new(),
    };
    if let Some(easel) = easel {
        measurement.draw_seconds = draw_times(easel, scene, &mut simulation, 0.1 * seconds)?;
    }

    // With a step of next to no length, each stage can be repeated on the same state.
    let (ahead, time) = (simulation.time_step(), simulation.time());
    let dt = 1e-9 * ahead;
    let still = Step { dt, kick: dt, ahead, time, purpose: Purpose::Flow, ..Step::START };
    let is_dry = simulation.plan.model.is_dry;
    let mut rest = step_seconds / steps as f64;
    for stage in stages {
        // No contact can stop anything in no time. The bodies' are found and not solved, and beads
        // move on.
        let still = match stage {
            Stage::Solids => Step { purpose: Purpose::Start, ..still },
            Stage::Beads => Step { dt: ahead, kick: 0.0, ..still },
            _ => still,
        };
        let (spent, rounds) = match measurement.iterations_per_step {
            // A solve that is repeated has nothing left to do, so it gets the rest of the step.
            Some(iterations) if stage == Stage::Pressure => (rest.max(0.0), iterations),
            _ if stage == Stage::Beads && is_dry => (rest.max(0.0), 1.0),
            _ => {
                let implicit =
                    simulation.plan.settings.implicit.filter(|_| stage == Stage::Viscosity);
                let sweeps = implicit.map_or(1, |it| it.sweeps);
                let run = |count| simulation.run_stages(&[stage], &vec![still; count as usize]);
                repeat(0.1 * seconds, run)
                    .map(|(count, spent)| (spent / count as f64, sweeps.into()))?
            }
        };
        rest -= spent;
        measurement.stage_seconds.insert(stage.name().to_owned(), json!(spent));
        let least = |it: Ceilings| rounds * particles as f64 * it.least_time(stage, &liquid.kernel);
        measurement.least_stage_seconds.insert(stage.name().to_owned(), json!(ceilings.map(least)));
    }
    Ok(measurement)
}

/// As the viewer draws, with its foam and spray, but without getting particles to the device.
fn draw_times(
    (gpu, size): &Easel,
    scene: &Scene,
    simulation: &mut Simulation,
    seconds: f64,
) -> Result<Map<String, Value>> {
    let subject = Subject::new(gpu, &scene.definition, simulation)?;
    Upload::of(simulation)?.inspect(|upload| subject.receive(gpu, upload));
    let mut photographer = Photographer::new(gpu, subject, *size, None)?;
    let (camera, mut time) = (Camera::new(&scene.definition), 0.0);
    let timed = |look: Look| {
        let appearance = Appearance { look, ..scene.definition.appearance };
        let mut draw = |count: u32| {
            for _ in 0..count {
                time += 1.0 / 60.0;
                photographer.rehearse(&camera, &appearance, time)?;
            }
            gpu.wait(gpu.submit(|_| {})?)
        };
        draw(2)?;
        let (count, spent) = repeat(seconds, draw)?;
        Ok((look.name().to_owned(), json!(spent / count as f64)))
    };
    Look::ALL.into_iter().map(timed).collect()
}

/// Repeats `work` in growing batches for about `seconds`. Returns the repeats, and the time taken.
pub fn repeat(seconds: f64, mut work: impl FnMut(u32) -> Result<()>) -> Result<(u64, f64)> {
    let (start, mut repeats, mut batch) = (Instant::now(), 0, 1);
    loop {
        work(batch)?;
        repeats += u64::from(batch);
        let spent = start.elapsed().as_secs_f64();
        if spent >= seconds || interrupt::requested() {
            return Ok((repeats, spent));
        }
        batch = ((repeats as f64 / spent * (seconds - spent).min(0.5)) as u32)
            .clamp(1, 8 * batch.min(1 << 20));
    }
}
