//! `malja bench`: speed and memory against the particle count.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::arguments::{Changes, Machine, SceneChoice, picture_size};
use super::console::{Report, Status, remark, with_prefix};
use super::interrupt;
use super::real_time::Trials;
use super::timing::{Easel, Measurement, measure};
use super::tune::tune;
use crate::error::{Error, Result};
use crate::gpu::describe;
use crate::output::{Panel, Style, check_chart_path, write_chart};
use crate::physics::Ceilings;
use crate::scene::{Definition, Scene};
use crate::simulation::Target;

#[derive(clap::Args)]
#[command(after_help = "Without --particles or --spacing, it searches for the largest count that \
                        runs in real time.")]
pub struct Arguments {
    /// Wall time to spend stepping at each count
    #[arg(long, default_value_t = 3.0, value_name = "SECONDS")]
    seconds: f64,
    /// Time the settings that depend on the hardware, and print the flags that win
    #[arg(long)]
    tune: bool,
    /// Plot speed against count, as PNG or SVG
    #[arg(long, value_name = "FILE", conflicts_with = "tune")]
    out: Option<PathBuf>,
    /// The size of the pictures whose drawing is timed
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = picture_size)]
    render: glam::UVec2,
    /// Time no drawing
    #[arg(long, conflicts_with = "render")]
    no_render: bool,
    #[command(flatten)]
    choice: SceneChoice,
    #[command(flatten)]
    machine: Machine,
}

struct Series {
    target: Target,
    ceilings: Option<Ceilings>,
    easel: Option<Easel>,
    seconds: f64,
    measurements: Vec<Measurement>,
    /// As JSON, with the counts that did not fit.
    results: Vec<Value>,
    left_out: Vec<String>,
}

pub fn bench(arguments: &Arguments) -> Result<Report> {
    let Arguments { seconds, choice, machine, out, .. } = arguments;
    if !(0.0..=3600.0).contains(seconds) {
        return Err(Error::input(format!("--seconds {seconds}"), "must be from 0 to 3600"));
    }
    out.as_deref().map(check_chart_path).transpose()?;
    let (scenes, target) = (scenes(choice)?, machine.target()?);
    scenes[0].needs_particles("to count particles in")?;
    interrupt::defer();
    match &scenes[..] {
        [scene] if arguments.tune => return tune(scene, target, &machine.options(), *seconds),
        _ if arguments.tune => return Err(Error::input("--tune", "takes one count or spacing")),
        _ => {}
    }

    let ceilings = target.ceilings((0.1 * seconds).min(0.5))?;
    let easel = match (!arguments.no_render).then(|| machine.painter(&target)) {
        Some(Err(lack @ Error::NoAdapter { .. })) => {
            remark(format!("drawing is not timed: {lack}"));
            None
        }
        painter => painter.transpose()?.map(|gpu| (gpu, arguments.render)),
    };
    let (measurements, results, left_out) = Default::default();
    let mut series =
        Series { target, ceilings, easel, seconds: *seconds, measurements, results, left_out };
    let mut outcome = scenes.iter().try_for_each(|scene| series.add(scene));
    let searches = choice.changes.particles.is_none() && choice.changes.spacing.is_none();
    if searches {
        outcome = outcome.and_then(|()| series.search(&scenes[0]));
    }
    let definition @ Definition { solver, .. } = &scenes[0].definition;
    let method =
        if definition.has_liquid() { solver.method.name() } else { solver.integrator.name() };
    let title = format!("{}, {method}: {}", scenes[0].name, series.target);
    if let Some(path) = out.as_ref().filter(|_| !series.measurements.is_empty()) {
        outcome = outcome.and(write_chart(path, &title, &series.panels()));
    }

    let fields = json!({
        "scene": choice.scene.to_string_lossy(), "backend": series.target.backend().name(),
        "adapter": series.target.adapter(), "method": method,
        "copy_bytes_per_second": ceilings.map(|it| it.bytes_per_second),
        "operations_per_second": ceilings.map(|it| it.operations_per_second),
        "draw_adapter": series.easel.as_ref().map(|(gpu, _)| describe(&gpu.info)),
        "draw_size": series.easel.as_ref().map(|(_, size)| size.to_array()),
        "real_time_particles": series.trials().fastest().map(|it| it.0 as u64),
        "results": series.results,
    });
    series.measurements.sort_by_key(|it| it.particles);
    let report = Report::done(&[vec![title], series.lines(searches)].concat(), fields);
    Ok(match outcome {
        Err(error) => report.ending(Status::of_error(&error), error),
        Ok(()) if interrupt::requested() => report.ending(Status::Interrupted, "interrupted"),
        Ok(()) => report,
    })
}

/// The scene at each count or spacing of the list, all checked before any is run.
fn scenes(choice: &SceneChoice) -> Result<Vec<Scene>> {
    let Changes { particles, spacing, .. } = &choice.changes;
    let Some(list) = particles.as_ref().or(spacing.as_ref()) else {
        return Ok(vec![choice.load()?]);
    };
    let at = |item: &str| {
        let mut one = choice.clone();
        one.changes.particles = particles.as_ref().map(|_| item.to_owned());
        one.changes.spacing = spacing.as_ref().map(|_| item.to_owned());
        one.load()
    };
    list.split(',').map(at).collect()
}

impl Series {
    fn add(&mut self, scene: &Scene) -> Result<()> {
        if interrupt::requested() {
            return Ok(());
        }
        match measure(scene, &self.target, self.ceilings, self.easel.as_ref(), self.seconds) {
            // It was cut short.
            Ok(_) if interrupt::requested() => {}
            Ok(measurement) => {
                self.results.push(json!(measurement));
                self.measurements.push(measurement);
            }
            Err(error @ Error::Capacity { asked, fits, .. }) => {
                self.left_out.push(format!("{asked:>10}  does not fit; at most {fits} do"));
                let error = error.to_string();
                self.results
                    .push(json!({ "status": "does-not-fit", "particles": asked, "error": error }));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn trials(&self) -> Trials {
        Trials(
            self.measurements.iter().map(|it| (it.particles as f64, it.real_time_factor)).collect(),
        )
    }

    fn search(&mut self, scene: &Scene) -> Result<()> {
        let most = self.target.capacity(&scene.definition).particles as f64;
        while let Some(count) = self.trials().next(scene.definition.dimensions, most) {
            let before = self.trials().0;
            match scene.with("solver.particles", &count.to_string()).and_then(|it| self.add(&it)) {
                // A scene with fine parts has a least count.
                Err(error @ Error::Input { .. }) => {
                    remark(format!("at {count} particles: {error}"))
                }
                other => other?,
            }
            // A lattice allows only some counts.
            let is_new = |it: &Measurement| before.iter().all(|old| old.0 != it.particles as f64);
            if !self.measurements.last().is_some_and(is_new) {
                break;
            }
        }
        Ok(())
    }

    fn panels(&self) -> [Panel; 2] {
        let mut all: Vec<&Measurement> = self.measurements.iter().collect();
        all.sort_by_key(|it| it.particles);
        let against_count = |label: &str, part: fn(&Measurement) -> f64| {
            let points = || all.iter().map(|it| (it.particles as f64, part(it)));
            let panel = Panel::logarithmic("particles", label);
            panel.with("", Style::Line, points()).with("", Style::Measurement, points())
        };
        let real_time = all.iter().map(|it| (it.particles as f64, 1.0));
        [
            against_count("× real time", |it| it.real_time_factor).with(
                "real time",
                Style::Theory,
                real_time,
            ),
            against_count("million particle-steps/s", |it| it.particle_steps_per_second / 1e6),
        ]
    }

    fn lines(&self, searched: bool) -> Vec<String> {
        let stages = self.measurements.iter().take(1).flat_map(|it| {
            let draws = it.draw_seconds.keys().map(|name| (name, "ms to draw"));
            it.stage_seconds.keys().map(|name| (name, "ms")).chain(draws)
        });
        let (names, units): (String, String) =
            stages.map(|(name, unit)| (format!("{name:>11}"), format!("{unit:>11}"))).unzip();
        let mut lines = vec![
            row(["", "particle-", "× real", "bytes a", "dispatches", "ms a"], &names),
            row(["particles", "steps/s", "time", "particle", "a step", "step"], &units),
        ];
        lines.extend(self.measurements.iter().map(row_of));
        lines.extend(self.left_out.iter().cloned());
        if let Some((gpu, size)) = &self.easel {
            lines.push(format!("drawn at {}x{} by {}", size.x, size.y, describe(&gpu.info)));
        }
        if self.measurements.len() > 2 {
            let [mut speed, _] = self.panels();
            speed.curves.retain(|curve| curve.style == Style::Line);
            lines.push(String::new());
            lines.extend(speed.text());
        }
        if let (Some(ceilings), Some(last)) = (self.ceilings, self.measurements.last()) {
            let times = last.stage_seconds.iter().zip(last.least_stage_seconds.values());
            let gaps = times.filter_map(|((name, spent), least)| {
                Some(format!(
                    "{name} {:.1}",
                    spent.as_f64()? / least.as_f64().filter(|it| *it > 0.0)?
                ))
            });
            let gaps: Vec<String> = gaps.collect();
            lines.extend((!gaps.is_empty()).then(|| {
                format!(
                    "\n\
                this machine copies {} and computes {} at best.\nat {} particles, each stage's \
                 time over the least that those allow:\n  {}",
                    with_prefix(ceilings.bytes_per_second, "B/s"),
                    with_prefix(ceilings.operations_per_second, "FLOP/s"),
                    last.particles,
                    gaps.join(", ")
                )
            }));
        }
        if searched {
            lines.push(match self.trials().fastest() {
                Some((count, _)) => format!("\nup to {count} particles run in real time"),
                None => "\nno count that was tried runs in real time".to_owned(),
            });
        }
        lines
    }
}

fn row([count, rate, factor, bytes, dispatches, step]: [&str; 6], stages: &str) -> String {
    format!("{count:>10}{rate:>12}{factor:>10}{bytes:>10}{dispatches:>12}{step:>10}{stages}")
}

fn row_of(it: &Measurement) -> String {
    let stages =
        it.stage_seconds.values().chain(it.draw_seconds.values()).filter_map(Value::as_f64);
    let stages: String = stages.map(|seconds| format!("{:>11.3}", 1e3 * seconds)).collect();
    let cells = [
        it.particles.to_string(),
        with_prefix(it.particle_steps_per_second, ""),
        format!("{:.4}", it.real_time_factor),
        format!("{:.0}", it.bytes_per_particle),
        it.dispatches_per_step.map_or("-".to_owned(), |count| count.to_string()),
        format!("{:.3}", 1e3 * it.step_seconds / it.steps as f64),
    ];
    row(cells.each_ref().map(String::as_str), &stages)
}
