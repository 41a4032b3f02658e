//! `malja compare`

use serde_json::json;

use super::arguments::{Machine, SceneChoice};
use super::console::{Report, Status, plan};
use crate::error::Result;
use crate::simulation::{Check, Target, compare_plan};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: SceneChoice,
    #[command(flatten)]
    machine: Machine,
}

pub fn compare(arguments: &Arguments) -> Result<Report> {
    let scene = arguments.choice.load()?;
    let mut plan = plan(&scene, arguments.machine.target()?)?;
    let checks = compare_plan(&mut plan, scene.definition.seed)?;

    let (kernel, target): (_, &Target) = (plan.model.liquid.kernel, &plan.target);
    let mut lines = vec![
        format!(
            "{}: {} particles, {} of radius {}",
            scene.name,
            plan.starting_count(),
            kernel.kind.name(),
            kernel.radius
        ),
        format!("{:11}{:14}{:>10}{:>11}", "stage", "quantity", "error", "tolerance"),
    ];
    lines.extend(checks.iter().map(row));
    let entry = |check: &Check| {
        let Check { stage, quantity, error, tolerance } = check;
        json!({
            "stage": stage, "quantity": quantity, "error": error, "tolerance": tolerance,
            "passed": check.passed(),
        })
    };
    let failed = checks.iter().filter(|check| !check.passed()).count();
    let fields = json!({
        "scene": scene.name, "backend": target.backend().name(), "adapter": target.adapter(),
        "particles": plan.starting_count(), "passed": failed == 0,
        "checks": checks.iter().map(entry).collect::<Vec<_>>(),
    });
    let report = Report::done(&lines, fields);
    Ok(match failed {
        0 => report,
        _ => report.ending(
            Status::Failed,
            format!("{failed} checks of {target} are over their tolerance"),
        ),
    })
}

fn row(check: &Check) -> String {
    let Check { stage, quantity, error, tolerance } = check;
    let verdict = if check.passed() { "ok" } else { "FAILED" };
    match *tolerance == 0.0 {
        true => format!("{stage:11}{quantity:14}{error:>10}{tolerance:>11}  {verdict}"),
        false => format!("{stage:11}{quantity:14}{error:>10.1e}{tolerance:>11.1e}  {verdict}"),
    }
}
