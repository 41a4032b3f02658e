//! `malja view`, and `malja` on its own.

use std::path::PathBuf;

use serde_json::json;

use super::arguments::{Machine, SceneChoice};
use super::console::{Report, Status, remark, warn};
use super::run;
use crate::error::{Error, Result};
use crate::gpu::Shaders;
use crate::output::{Style, check_chart_path, write_chart};
use crate::viewer::{self, Ending, Launch, Source, Stress};

#[derive(clap::Args)]
#[command(after_help = viewer::help())]
pub struct Arguments {
    /// Raise the count until real time or the frame rate is lost; then close, and print the result
    #[arg(long, conflicts_with_all = ["particles", "spacing"])]
    stress: bool,
    /// Plot the stress test's speed and frame rate against count, as PNG or SVG
    #[arg(long, value_name = "FILE", requires = "stress")]
    out: Option<PathBuf>,
    #[command(flatten)]
    choice: SceneChoice,
    #[command(flatten)]
    machine: Machine,
}

/// Those that were asked for, or under `cargo run` the checkout's.
fn shaders(machine: &Machine) -> Result<Shaders> {
    let is_own = std::env::var("CARGO_PKG_NAME").is_ok_and(|name| name == env!("CARGO_PKG_NAME"));
    match std::env::var_os("CARGO_MANIFEST_DIR").filter(|_| is_own && machine.shaders.is_none()) {
        Some(checkout) => Shaders::read(&PathBuf::from(checkout).join("shaders")),
        None => machine.read_shaders(),
    }
}

fn stress_lines(stress: &Stress) -> Vec<String> {
    let mut lines = vec![" particles  × real time  could run at  frames/s".to_owned()];
    lines.extend(stress.trials.iter().map(|it| {
        format!(
            "{:>10}{:>13.2}{:>14.2}{:>10.1}  {}",
            it.particles,
            it.real_time_factor,
            it.possible_real_time_factor,
            it.frames_per_second,
            if it.held { "held" } else { "lost" }
        )
    }));
    for mut panel in stress.panels().into_iter().filter(|_| stress.trials.len() > 2) {
        panel.curves.retain(|curve| curve.style != Style::Measurement);
        lines.extend([String::new()].into_iter().chain(panel.text()));
    }
    lines.push(format!("\n{}", stress.verdict()));
    lines
}

/// A bare `malja` that cannot have a window runs the scene without one.
pub fn view(arguments: &Arguments, is_bare: bool) -> Result<Report> {
    let Arguments { choice, machine, out, stress } = arguments;
    out.as_deref().map(check_chart_path).transpose()?;
    let source = Source::new(&choice.scene, choice.changes.overrides()?, shaders(machine)?)?;
    source.refusals.iter().for_each(warn);
    let launch =
        Launch { source, options: machine.options(), stress: *stress, remark: |line| remark(line) };
    match viewer::show(launch)? {
        Ending::Closed { target, stats, stress } => {
            let tested = stress.as_ref().map(|it| {
                json!({
                    "most_particles": it.best().map(|it| it.particles),
                    "least_frames_per_second": it.least_frame_rate,
                    "trials": it.trials,
                })
            });
            let fields = json!({
                "backend": target.backend().name(), "adapter": target.adapter(),
                "particles": stats.map(|stats| stats.particles),
                "simulated_seconds": stats.map(|stats| stats.time),
                "stress": tested,
            });
            let report =
                Report::done(&stress.as_deref().map(stress_lines).unwrap_or_default(), fields);
            let title = format!("{}: {target}", choice.scene.display());
            let chart = out
                .as_ref()
                .zip(stress.as_ref())
                .map(|(path, it)| write_chart(path, &title, &it.panels()));
            Ok(match (chart, stress.filter(|it| it.trials.is_empty()).and_then(|it| it.refusal)) {
                (_, Some(refusal)) if stats.is_none() => report.ending(Status::Failed, refusal),
                (Some(Err(error)), _) => report.ending(Status::Failed, error),
                _ => report,
            })
        }
        Ending::NoWindow(cause) if is_bare && !stress => {
            remark(format!(
                "no window: {cause}\nrunning the scene without one, as `malja run` does"
            ));
            let (choice, machine) = (choice.clone(), machine.clone());
            let (out, force, checkpoint_every, dry_run, wishes) = Default::default();
            run::run(&run::Arguments {
                out,
                force,
                checkpoint_every,
                dry_run,
                wishes,
                choice,
                machine,
            })
        }
        Ending::NoWindow(cause) => {
            Err(Error::system(format!("no window: {cause}. `malja run` needs none")))
        }
    }
}
