//! `malja resume`

use std::path::PathBuf;

use super::arguments::{Machine, interval};
use super::console::{Report, remark, warn, with_baking_bar};
use super::filming::{Film, Wishes};
use super::interrupt;
use super::running::Run;
use crate::error::{Error, Result};
use crate::output::{Checkpoint, Claim, Progress, RunFolder, brief, check_formats};
use crate::scene::Override;
use crate::simulation::{Plan, Simulation};

#[derive(clap::Args)]
#[command(after_help = "It runs where the run did, with the same flags, unless others are given.")]
pub struct Arguments {
    /// The folder that `malja run --out` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The simulated time at which to end, counted from the start of the run
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    duration: Option<String>,
    /// Simulated time between checkpoints
    #[arg(long, value_name = "SECONDS", value_parser = interval)]
    checkpoint_every: Option<f64>,
    #[command(flatten)]
    wishes: Wishes,
    #[command(flatten)]
    machine: Machine,
}

pub fn resume(
    Arguments { folder, duration, wishes, machine, checkpoint_every }: &Arguments,
) -> Result<Report> {
    if !folder.is_dir() {
        let message = "this is no folder; give the one that `malja run --out` wrote";
        return Err(Error::input(folder.display(), message));
    }
    if !Checkpoint::is_named_by(folder) {
        return Err(Checkpoint::lacking(folder, &[]));
    }
    // A run that is still going would replace the checkpoint while it is read.
    let claim = Claim::of(folder)?;
    let found = Checkpoint::find(folder)?;
    found.refusals.iter().for_each(warn);
    let (Checkpoint { progress, state, .. }, options) =
        (&found.checkpoint, &found.checkpoint.options());
    let change = |it: &String| Override::new(format!("--duration {it}"), "duration", it);
    let scene = found.checkpoint.scene()?.changed(duration.as_ref().map(change).as_slice())?;
    if let (Some(given), true) = (duration, state.is_past(scene.definition.duration)) {
        let message = format!("the run is already at t = {} s", brief(state.time()));
        return Err(Error::input(format!("--duration {given}"), message));
    }
    check_formats(&scene.definition.output)?;
    let wishes = wishes.or_size(progress.picture_size);
    wishes.check(true, None)?;
    let target = machine.target_after(options)?;
    let painter = wishes.painter(machine, &target)?;
    let plan = with_baking_bar(|baking| Plan::resuming(&scene, target, state, baking))?;
    plan.warnings.iter().for_each(warn);
    let simulation = Simulation::resumed(plan, state)?;
    remark(format!("going on from t = {} s, by {}", brief(state.time()), found.path.display()));

    interrupt::defer();
    let film = painter.map(|gpu| Film::new(gpu, &wishes, &scene, &simulation)).transpose()?;
    for copy in claim.keep_edited_files(&found)? {
        warn(format!(
            "a run goes on with the files that it began with; your edited one is now {}",
            copy.display()
        ));
    }
    let files = RunFolder::reopen(claim, &found, &scene, &simulation.plan)?;
    let progress = Progress {
        checkpoint_every: checkpoint_every.or(progress.checkpoint_every),
        picture_size: wishes.render.map(Into::into),
        ..*progress
    };
    // The next resume must find what this one has changed.
    let is_changed = duration.is_some() || simulation.backend() != options.backend;
    drop(found);
    let mut run = Run::new(&scene, simulation, Some(files), film, progress)?;
    let outcome = if is_changed { run.save() } else { Ok(()) }.and_then(|()| run.go_on());
    Ok(run.report(outcome, Some(folder)))
}
