//! `malja validate`

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use serde_json::{Value, json};

use super::arguments::{Changes, Machine};
use super::console::{Report, Status, progress_bar, remark};
use super::interrupt;
use crate::error::{Error, Result, spelling_advice};
use crate::output::{brief, write_chart, write_whole};
use crate::validation::{CASES, Case, Figure, Trial};

#[derive(clap::Args)]
pub struct Arguments {
    /// The cases to run [default: all]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// The folder of the measured series; cases that need one are not run without it
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The folder for a plot of each case, and validation.json
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Coarser spacings, against the same tolerances but for sloshing in 3D
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    machine: Machine,
}

const BAR_LENGTH: f64 = 1000.0;

pub fn validate(arguments: &Arguments) -> Result<Report> {
    let cases = chosen(&arguments.cases)?;
    let changes = arguments.changes.overrides()?;
    if let Some(other) = changes.iter().find(|change| !change.key.starts_with("solver.")) {
        let message = "the expected figures are those of the scenes as they are; only keys \
                 of [solver] may change";
        return Err(Error::input(&other.key, message));
    }
    if let Some(data) = arguments.data.as_ref().filter(|data| !data.is_dir()) {
        return Err(Error::input(format!("--data {}", data.display()), "no such folder"));
    }
    let bar = progress_bar(BAR_LENGTH as u64);
    let shown = bar.clone();
    let trial = Trial {
        target: arguments.machine.target()?,
        quick: arguments.quick,
        changes,
        data: arguments.data.clone(),
        progress: Rc::new(move |part| {
            shown.set_position((BAR_LENGTH * part) as u64);
            if interrupt::requested() { Err(Error::system("interrupted")) } else { Ok(()) }
        }),
    };
    // Wrong input is found before the first long run.
    trial.scene("bowl", 1.0)?;
    cases
        .iter()
        .flat_map(|case| case.needs)
        .try_for_each(|name| trial.series(name, 2).map(drop))?;
    if let Some(out) = &arguments.out {
        std::fs::create_dir_all(out).map_err(Error::writing(out))?;
    }

    let mut lines = vec![format!(
        "{:34}{:>11}{:>11}{:5}{:>10}{:>11}",
        "", "measured", "expected", "", "error", "tolerance"
    )];
    let (mut results, mut ending) = (Vec::new(), None);
    interrupt::defer();
    for case in &cases {
        bar.reset();
        bar.set_message(case.name);
        let result = match run(case, &trial, arguments, &mut lines) {
            Ok(result) => result,
            Err(error) => {
                let status = if interrupt::requested() {
                    Status::Interrupted
                } else {
                    Status::of_error(&error)
                };
                ending = Some((status, error));
                break;
            }
        };
        bar.suspend(|| {
            remark(format!("{}: {}", case.name, result["status"].as_str().unwrap_or_default()))
        });
        results.push(result);
    }
    bar.finish_and_clear();
    let count = |status: &str| results.iter().filter(|result| result["status"] == status).count();
    let [passed, failed, not_run] = ["passed", "failed", "not-run"].map(count);
    lines.push(format!("{passed} passed, {failed} failed, {not_run} not run"));
    let fields = json!({
        "backend": trial.target.backend().name(), "adapter": trial.target.adapter(),
        "quick": trial.quick,
        "passed": failed == 0 && passed > 0 && ending.is_none(), "cases": results,
    });
    let mut report = Report::done(&lines, fields);
    if let Some((status, error)) = ending {
        report = report.ending(status, error);
    } else if failed > 0 {
        report = report.ending(Status::Failed, format!("{failed} of {} cases failed", cases.len()));
    } else if passed == 0 {
        report = report.ending(
            Status::Failed,
            "no case could be run; give --data the folder of the measured series",
        );
    }
    if let Some(out) = &arguments.out {
        write_whole(&out.join("validation.json"), |file| writeln!(file, "{:#}", report.json()))?;
    }
    Ok(report)
}

fn chosen(names: &[String]) -> Result<Vec<&'static Case>> {
    let find = |name: &String| {
        let unknown = || {
            Error::input(
                name,
                format!(
                    "no such case; {}",
                    spelling_advice(name, &CASES.each_ref().map(|it| it.name))
                ),
            )
        };
        CASES.iter().find(|case| case.name == name).ok_or_else(unknown)
    };
    if names.is_empty() { Ok(CASES.iter().collect()) } else { names.iter().map(find).collect() }
}

/// Adds the case's lines, and returns its entry.
fn run(
    case: &Case,
    trial: &Trial,
    arguments: &Arguments,
    lines: &mut Vec<String>,
) -> Result<Value> {
    let (name, start) = (case.name, Instant::now());
    let is_missing =
        |file: &&&str| trial.data.as_ref().is_none_or(|data| !data.join(file).exists());
    let missing: Vec<&str> = case.needs.iter().filter(is_missing).copied().collect();
    let mut stopped = |status: &str, cause: String| {
        lines.push(format!("{name}: {}: {cause}", status.replace('-', " ")));
        Ok(json!({ "name": name, "status": status, "error": cause, "figures": [] }))
    };
    if !missing.is_empty() {
        return stopped(
            "not-run",
            format!("it needs {} in the folder of --data", missing.join(" and ")),
        );
    }
    let finding = match (case.run)(trial) {
        Err(error @ Error::Diverged { .. }) => return stopped("failed", error.to_string()),
        finding => finding?,
    };
    let seconds = start.elapsed().as_secs_f64();
    let size = format!("{} particles at {} m", finding.particles, brief(finding.spacing));
    lines.push(format!("{name}: {size}, in {seconds:.0} s"));
    lines.extend(finding.figures.iter().map(row));
    let plot = arguments.out.as_ref().map(|out| out.join(format!("{name}.png")));
    if let Some(path) = &plot {
        write_chart(path, &format!("{name}: {size}"), &finding.panels)?;
    }
    let entry = |figure: &Figure| {
        let mut entry = json!(figure);
        entry["passed"] = json!(figure.tolerance.is_finite().then(|| figure.passed()));
        entry
    };
    let status = if finding.figures.iter().all(Figure::passed) { "passed" } else { "failed" };
    Ok(json!({
        "name": name, "status": status,
        "error": null, "particles": finding.particles, "spacing": finding.spacing, "seconds": seconds,
        "plot": plot.map(|path| path.display().to_string()),
        "figures": finding.figures.iter().map(entry).collect::<Vec<_>>(),
    }))
}

fn row(figure: &Figure) -> String {
    let Figure { quantity, unit, measured, expected, error, tolerance, relative } = figure;
    let [measured, expected] = [measured, expected].map(|value| brief(*value));
    if tolerance.is_infinite() {
        return format!("  {quantity:32}{measured:>11}");
    }
    let [error, tolerance] = [error, tolerance]
        .map(|it| if *relative { format!("{:.2}%", 100.0 * it) } else { format!("{it:.4}") });
    let verdict = if figure.passed() { "ok" } else { "FAILED" };
    format!(
        "  {quantity:32}{measured:>11}{expected:>11} {unit:4}{error:>10}{tolerance:>11}  {verdict}"
    )
}
