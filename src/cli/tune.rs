//! `malja bench --tune`: the settings that depend on the hardware, timed in turn.

use std::time::Instant;

use serde_json::json;

use super::console::{Report, Status, remark};
use super::interrupt;
use super::timing::repeat;
use crate::error::{Error, Result};
use crate::gpu::Tuning;
use crate::scene::Scene;
use crate::simulation::{Options, Plan, Simulation, Target};

/// Each is timed this often, and its best time counts.
const ROUNDS: usize = 2;
/// A setting must be this much faster to displace the one before it.
const MARGIN: f64 = 1.03;

fn flags(target: &Target) -> String {
    let word = |is_on: bool| if is_on { "on" } else { "off" };
    match target {
        Target::Gpu { tuning: Tuning { workgroup_size, lists, textures }, .. } => format!(
            "--lists {} --textures {} --workgroup-size {workgroup_size}",
            word(*lists),
            word(*textures)
        ),
        Target::Cpu { threads } => format!("--threads {threads}"),
        Target::Reference => String::new(),
    }
}

/// What else `best` could be in its setting number `setting`, unless the user has chosen that.
fn rivals(best: &Target, setting: usize, given: &Options) -> Vec<Target> {
    match *best {
        Target::Gpu { ref gpu, tuning } => {
            let tunings = match setting {
                0 if given.textures.is_none() => {
                    vec![Tuning { textures: !tuning.textures, ..tuning }]
                }
                1 if given.lists.is_none() => vec![Tuning { lists: !tuning.lists, ..tuning }],
                2 if given.workgroup_size.is_none() => {
                    [32, 64, 256].map(|workgroup_size| Tuning { workgroup_size, ..tuning }).into()
                }
                _ => Vec::new(),
            };
            tunings.into_iter().map(|tuning| Target::Gpu { gpu: gpu.clone(), tuning }).collect()
        }
        // Half of the threads may be those that share a core with another.
        Target::Cpu { threads: threads @ 2.. } if setting == 0 && given.threads.is_none() => {
            vec![Target::Cpu { threads: threads / 2 }]
        }
        _ => Vec::new(),
    }
}

/// Seconds a step. The first call finds the `steps` that fill `seconds`, and the others take the
/// same ones, so that all meet the same flow.
fn time(scene: &Scene, target: &Target, seconds: f64, steps: &mut Option<u64>) -> Result<f64> {
    remark(format!("timing {}", flags(target)));
    let mut best = f64::MAX;
    for _ in 0..ROUNDS {
        let mut simulation = Simulation::start(Plan::new(scene, target.clone())?)?;
        simulation.take_steps(1)?;
        let start = Instant::now();
        let count = match *steps {
            Some(count) => simulation.take_steps(count).map(|()| count)?,
            None => repeat(seconds / ROUNDS as f64, |it| simulation.take_steps(it.into()))?.0,
        };
        best = best.min(start.elapsed().as_secs_f64() / *steps.insert(count) as f64);
    }
    Ok(best)
}

pub fn tune(scene: &Scene, target: Target, given: &Options, seconds: f64) -> Result<Report> {
    if matches!(target, Target::Reference) {
        return Err(Error::input("--tune", "the reference backend has nothing to tune"));
    }
    // What has no room is not timed.
    let fitted = |target| Plan::new(scene, target).map(|plan| plan.target);
    let (target, mut steps) = (fitted(target)?, None);
    let mut best = (time(scene, &target, seconds, &mut steps)?, target);
    let mut trials = vec![(best.0, flags(&best.1))];
    for setting in 0..3 {
        for rival in rivals(&best.1, setting, given).into_iter().filter(|_| !interrupt::requested())
        {
            let rival = fitted(rival)?;
            if flags(&rival) == flags(&best.1) {
                continue;
            }
            let spent = time(scene, &rival, seconds, &mut steps)?;
            trials.push((spent, flags(&rival)));
            if MARGIN * spent < best.0 {
                best = (spent, rival);
            }
        }
    }
    let mut lines = vec![format!("{:>10}  flags", "ms a step")];
    lines.extend(trials.iter().map(|(spent, flags)| format!("{:>10.3}  {flags}", 1e3 * spent)));
    lines.push(format!("\nuse {}", flags(&best.1)));
    let trial =
        |(spent, flags): &(f64, String)| json!({ "flags": flags, "seconds_per_step": spent });
    let fields = json!({
        "scene": scene.name, "backend": best.1.backend().name(), "adapter": best.1.adapter(),
        "flags": flags(&best.1), "trials": trials.iter().map(trial).collect::<Vec<_>>(),
    });
    let report = Report::done(&lines, fields);
    Ok(match interrupt::requested() {
        true => report.ending(Status::Interrupted, "interrupted"),
        false => report,
    })
}
