//! Water at rest stays at rest, with the pressure of its depth.

use std::f64::consts::PI;

use super::signal::{between, rms, worst};
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};

/// The lowest point of the vessel is at y = 0.
pub fn water(trial: &Trial, name: &str, quick_spacing: f64, depth: f64) -> Result<Finding> {
    let scene = trial.scene(name, quick_spacing)?;
    let mut run = trial.run(&scene)?;
    let (gravity, end) = (-scene.definition.gravity.y, run.duration);
    let hydrostatic = |y: f64| scene.definition.densities()[0] * gravity * (depth - y);
    let particles = run.simulation.particles()?;
    let pressures = || particles.iter().map(|particle| (particle.position[1], particle.pressure));
    let misfit = rms(pressures().map(|(y, pressure)| pressure - hydrostatic(y)));

    let plan = &run.simulation.plan;
    let weight = plan.seeded as f64 * plan.units.mass * gravity;
    let load: Vec<(f64, f64)> = run.probe("load_y").iter().map(|&(time, up)| (time, -up)).collect();
    let level = run.probe("level");
    let in_last_second = |curve: &[(f64, f64)], expected: f64| {
        worst(between(curve, end - 1.0, end).iter().map(|it| [it.1, expected]))
    };
    let figures = vec![
        Figure::relative("pressure, rms misfit", "Pa", [misfit, 0.0], hydrostatic(0.0), 0.01),
        Figure::relative("load", "N", worst(load.iter().map(|it| [it.1, weight])), weight, 0.01),
        Figure::relative("level", "m", in_last_second(&level, depth), depth, 0.005),
    ];
    let over_time = |label: &str, curve: Vec<(f64, f64)>, expected: f64| {
        let percent =
            curve.into_iter().map(|(time, value)| (time, 100.0 * (value / expected - 1.0)));
        Panel::new("time (s)", label).with("", Style::Line, percent).with(
            "",
            Style::Theory,
            [(0.0, 0.0), (end, 0.0)],
        )
    };
    let profile = Panel::new("height (m)", "pressure (Pa)")
        .with("particles at the end", Style::Dots, pressures())
        .with("hydrostatic", Style::Theory, [0.0, depth].map(|y| (y, hydrostatic(y))));
    let panels = vec![
        profile,
        over_time("pressure at the bottom, off by (%)", run.probe("bottom"), hydrostatic(0.0)),
        over_time("load, off the weight by (%)", load, weight),
        over_time("level, off by (%)", level, depth),
    ];
    run.finding(figures, panels)
}

/// A box, a bowl and a mesh, at a spacing that divides none of their measures. The expected level is
/// that of the seeded volume. A quick trial runs only in 2D.
pub fn measure_uneven_spacing(trial: &Trial) -> Result<Finding> {
    type VolumeAtDepth<'a> = &'a dyn Fn(f64) -> f64;
    const SPACING: f64 = 0.0187;
    const RADIUS: f64 = 0.4;
    let measure_all = |dimensions: usize| {
        let compute_cap = |depth: f64| match dimensions {
            2 => {
                let angle = 2.0 * (1.0 - depth / RADIUS).acos();
                0.5 * RADIUS * RADIUS * (angle - angle.sin())
            }
            _ => PI * depth * depth * (RADIUS - depth / 3.0),
        };
        let compute_slab = |depth: f64| depth * if dimensions == 2 { 0.8 } else { 0.8 * 0.45 };
        let vessels: [(_, _, VolumeAtDepth); 3] = [
            (
                "box",
                "container = true\nshape.box = { min = [0, 0|, 0], max = [0.8, 0.8|, 0.45] }",
                &compute_slab,
            ),
            (
                "bowl",
                "shape.bowl = { center = [0.4, 0.4|, 0.4], radius = 0.4, thickness = 0.02 }",
                &compute_cap,
            ),
            (
                "mesh",
                "container = true\nshape.mesh = { file = \"builtin:sphere\", scale = 0.8, offset = [0.4, 0.4|, 0.4] }",
                &compute_cap,
            ),
        ];
        let mut finding = Finding::default();
        for (name, vessel, compute_volume) in vessels {
            let text = format!(
                "duration = 2\nsolver.spacing = {SPACING}\noutput.probe_rate = 200\n\
                [[solid]]\nname = \"vessel\"\n{vessel}\n\
                [[fluid]]\nshape.box = {{ min = [0, 0|, 0], max = [0.8, 0.35|, 0.8] }}\nconnected_to = [0.4, 0.2|, 0.3]\n\
                [[probe]]\nname = \"load\"\nforce.on = \"vessel\""
            );
            let mut run = trial.run(&trial.written(&text, dimensions)?)?;
            let volume = run.simulation.plan.volume_seeded;
            let bisect = |[low, high]: [f64; 2], _| match low.midpoint(high) {
                depth if compute_volume(depth) < volume => [depth, high],
                depth => [low, depth],
            };
            let (depth, weight) = ((0..50).fold([0.0, RADIUS], bisect)[0], 9810.0 * volume);
            let particles = run.simulation.particles()?;
            let misfit =
                rms(particles.iter().map(|it| it.pressure - 9810.0 * (depth - it.position[1])));
            let loads = run.probe("load_y");
            let worst_load = worst(loads.iter().map(|it| [-it.1, weight]));
            finding.figures.extend([
                Figure::relative(
                    &format!("{name}, pressure"),
                    "Pa",
                    [misfit, 0.0],
                    9810.0 * depth,
                    0.01,
                ),
                Figure::relative(&format!("{name}, load"), "N", worst_load, weight, 0.01),
            ]);
            let errors =
                loads.into_iter().map(|(time, load)| (time, -100.0 * (load / weight + 1.0)));
            let panel = Panel::new("time (s)", &format!("{name}: load, off by (%)"));
            finding.panels.push(panel.with("", Style::Line, errors));
            finding = run.finding(finding.figures, finding.panels)?;
        }
        Ok(finding)
    };
    if trial.quick { measure_all(2) } else { trial.in_both(measure_all) }
}
