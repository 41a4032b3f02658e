//! `malja run`

use std::path::PathBuf;

use serde_json::json;

use super::arguments::{Machine, SceneChoice, interval};
use super::console::{Report, plan, warn, with_prefix};
use super::filming::{Film, Wishes};
use super::interrupt;
use super::running::Run;
use crate::error::Result;
use crate::output::{Exporter, Progress, RunFolder, Setup, brief, check_folder, check_formats};
use crate::scene::Scene;
use crate::simulation::{Plan, Simulation};

/// About what a row of `stats.csv` takes, a probe's number, and a particle in two checkpoints.
const ROW_BYTES: u64 = 155;
const NUMBER_BYTES: u64 = 20;
const CHECKPOINT_BYTES: u64 = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write to; without it nothing is written
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace the run that DIR holds, and the video; other files there stay
    #[arg(long)]
    pub force: bool,
    /// Simulated time between checkpoints; there is also one each 10 minutes of wall time
    #[arg(long, value_name = "SECONDS", requires = "out", value_parser = interval)]
    pub checkpoint_every: Option<f64>,
    /// Check the scene and print counts, time step, memory and disk use; simulate nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub wishes: Wishes,
    #[command(flatten)]
    pub choice: SceneChoice,
    #[command(flatten)]
    pub machine: Machine,
}

pub fn run(arguments: &Arguments) -> Result<Report> {
    let Arguments { wishes, machine, force, checkpoint_every, .. } = arguments;
    let (scene, out) = (arguments.choice.load()?, arguments.out.as_deref());
    out.map(|path| check_formats(&scene.definition.output).and(check_folder(path, *force, &scene)))
        .transpose()?;
    wishes.check(out.is_some(), Some(*force))?;
    let target = machine.target()?;
    let painter = wishes.painter(machine, &target)?;
    let plan = plan(&scene, target)?;
    plan.warnings.iter().for_each(warn);
    if arguments.dry_run {
        return Ok(dry_run(&scene, &plan, wishes.picture_bytes()));
    }

    // An earlier run is replaced only once this one is known to start.
    let simulation = Simulation::start(plan)?;
    interrupt::defer();
    let film = painter.map(|gpu| Film::new(gpu, wishes, &scene, &simulation)).transpose()?;
    let folder = out.map(|path| RunFolder::create(path, *force, &scene, &simulation.plan));
    let progress = Progress {
        checkpoint_every: *checkpoint_every,
        picture_size: wishes.render.map(Into::into),
        ..Progress::default()
    };
    let mut run = Run::new(&scene, simulation, folder.transpose()?, film, progress)?;
    let outcome = run.begin().and_then(|()| run.go_on());
    Ok(run.report(outcome, out))
}

fn dry_run(scene: &Scene, plan: &Plan, picture_bytes: u64) -> Report {
    let setup = Setup::new(scene, plan);
    let (whole_steps, rest) = plan.clock.until(scene.definition.duration);
    let steps = whole_steps.saturating_add((rest > 0.0).into());
    let frames = plan.clock.frame_by(scene.definition.duration).saturating_add(1);
    let memory = plan.slots() * plan.target.bytes_per_particle(&scene.definition)
        + (plan.count() - plan.slots()) * plan.target.bytes_per_bead(&scene.definition);
    let of_frame = Exporter::new(&scene.definition, plan).frame_bytes(plan);
    let (output, columns) = (scene.definition.output, plan.instruments.columns.len() as f64);
    let numbers = columns * scene.definition.duration * output.probe_rate.unwrap_or(output.fps);
    let inputs: u64 = scene.with_own_files().1.iter().map(|it| it.1.len() as u64).sum();
    // The tables and the inputs are in both checkpoints too.
    let tables = [(numbers as u64, 3 * NUMBER_BYTES), (frames, 3 * ROW_BYTES), (inputs, 3)];
    let parts = tables
        .into_iter()
        .chain([(frames, of_frame + picture_bytes), (plan.count(), CHECKPOINT_BYTES)]);
    let disk = parts.map(|(count, each)| count.saturating_mul(each)).fold(0, u64::saturating_add);
    let at_least = if plan.settings.follows_flow() { "at least " } else { "" };
    let mut lines = vec![format!("{}: checked, not run", setup.scene)];
    lines.extend(setup.lines());
    lines.extend([
        format!("steps         {at_least}{steps}, with {frames} frames"),
        format!("memory        up to {} in the solver", with_prefix(memory as f64, "B")),
        format!("disk          about {} with --out", with_prefix(disk as f64, "B")),
    ]);
    let meshes = scene.definition.solids.0.iter().filter(|it| it.shape.mesh.is_some());
    for (solid, bounds) in meshes.filter_map(|it| Some((it.source, it.shape.bounds()?))).take(8) {
        let [min, max] = [bounds.min, bounds.max]
            .map(|it| it.to_array().map(brief)[..setup.dimensions].join(", "));
        lines.push(format!("{:13} a mesh from [{min}] to [{max}]", format!("solid {solid}")));
    }
    let mut fields = json!(setup);
    let counts = [("particles", plan.count()), ("steps", steps), ("frames", frames)];
    for (key, value) in counts.into_iter().chain([("memory_bytes", memory), ("disk_bytes", disk)]) {
        fields[key] = value.into();
    }
    fields["warnings"] = json!(plan.warnings);
    Report::done(&lines, fields)
}
