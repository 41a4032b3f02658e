//! Discs and spheres that are released under water, against buoyancy and added mass.

use super::signal::{Points, between, slope};
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};

/// In metres: the body is 8 spacings across.
const RADIUS: f64 = 0.05;
const SPACING: f64 = RADIUS / 4.0;
/// Seconds over which the acceleration is fitted. The body moves by half its radius at most.
const FIT_DURATION: f64 = 0.2;

/// A quick trial runs only in 2D.
pub fn release_bodies(trial: &Trial) -> Result<Finding> {
    let release_both = |dimensions: usize| {
        // The walls are far enough to raise the added mass by only a few percent.
        let (width, depth) = if dimensions == 2 { (0.9, 1.0) } else { (0.4, 0.55) };
        let (center, mut finding) = (0.5 * width + 0.002, Finding::default());
        for ratio in [0.85, 1.15] {
            let (height, is_light) = (0.5 * depth, ratio < 1.0);
            let duration = if is_light { 1.0 + 2.0 * depth } else { FIT_DURATION };
            let text = format!(
                "duration = {duration}\nsolver.spacing = {SPACING}\noutput = {{ fps = 20, probe_rate = 200 }}\n\
                [[solid]]\ncontainer = true\nshape.box = {{ min = [0, 0|, 0], max = [{width}, 1.5|, {width}] }}\n\
                [[solid]]\nname = \"body\"\nmotion.free.density = {}\n\
                shape.sphere = {{ center = [{center}, {height}|, {center}], radius = {RADIUS} }}\n\
                [[fluid]]\nshape.box = {{ min = [0, 0|, 0], max = [{width}, {depth}|, {width}] }}\n\
                [[probe]]\nname = \"body\"\ntrack.solid = \"body\"",
                1000.0 * ratio
            );
            let mut run = trial.start(&trial.written(&text, dimensions)?)?;
            let find_top =
                |heights: Points| heights.iter().map(|it| it.1 + RADIUS).fold(0.0, f64::max);
            run.until(FIT_DURATION)?;
            while run.simulation.time() < duration - 1e-9 && find_top(run.probe("body_y")) < depth {
                run.until(run.simulation.time() + 0.05)?;
            }
            let added_mass = if dimensions == 2 { 1.0 } else { 0.5 };
            let expected = 9.81 * (1.0 - ratio) / (ratio + added_mass);
            let velocities = between(&run.probe("body_vy"), 0.0, FIT_DURATION);
            let label = format!("acceleration at {ratio} of the density");
            finding.figures.push(Figure::relative(
                &label,
                "m/s²",
                [slope(&velocities), expected],
                expected,
                0.1,
            ));
            if is_light {
                let cover = (depth - find_top(run.probe("body_y"))).max(0.0);
                finding.figures.push(Figure::absolute(
                    "water left over the light one",
                    "m",
                    [cover, 0.0],
                    0.0,
                ));
            }
            finding.panels.push(
                Panel::new("time (s)", &format!("velocity at {ratio} (m/s)"))
                    .with("malja", Style::Line, velocities)
                    .with(
                        "potential flow",
                        Style::Theory,
                        [0.0, FIT_DURATION].map(|time| (time, expected * time)),
                    ),
            );
            finding = run.finding(finding.figures, finding.panels)?;
        }
        Ok(finding)
    };
    if trial.quick { release_both(2) } else { trial.in_both(release_both) }
}
