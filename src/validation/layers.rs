//! A light liquid that starts under a heavy one.

use super::signal::{Points, average, mean, worst};
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};

const GAUGES: usize = 8;

/// The light one starts as a block on the floor, away from the middle. Its centre of mass must rise to
/// the middle of the upper layer.
pub fn changing_places(trial: &Trial, [light, heavy]: [&str; 2], duration: f64) -> Result<Finding> {
    const DEPTH: f64 = 0.4;
    let case = |dimensions: usize| {
        let spacing = [[0.01, 0.02], [0.005, 0.01]][usize::from(!trial.quick)][dimensions - 2];
        let heights: Vec<f64> = (0..GAUGES).map(|it| DEPTH * it as f64 / GAUGES as f64).collect();
        let gauge = |(number, y)| {
            format!("[[probe]]\nname = \"{number}\"\npressure.at = [0.15, {y}|, 0.05]\n")
        };
        let text = format!(
            "duration = {duration}\n[solver]\nspacing = {spacing}\n\
            [[solid]]\ncontainer = true\nshape.box = {{ min = [0, 0|, 0], max = [0.3, 0.8|, 0.1] }}\n\
            [[fluid]]\nmaterial = \"{light}\"\nshape.box = {{ min = [0, 0|, 0], max = [0.24, 0.2|, 0.1] }}\n\
            [[fluid]]\nmaterial = \"{heavy}\"\nshape.box = {{ min = [0, 0|, 0], max = [0.3, {DEPTH}|, 0.1] }}\n{}",
            heights.iter().enumerate().map(gauge).collect::<String>()
        );
        let scene = trial.written(&text, dimensions)?;
        let mut run = trial.run(&scene)?;
        let ([thin, dense], interface) = (scene.definition.densities(), DEPTH - 0.16);
        let hydrostatic =
            |y: f64| 9.81 * (thin * (DEPTH - y.max(interface)) + dense * (interface - y).max(0.0));
        let read = |(number, &y): (usize, &f64)| {
            (y, average(&run.probe(&number.to_string()), duration - 1.0, duration))
        };
        let profile: Points = heights.iter().enumerate().map(read).collect();
        let furthest = worst(profile.iter().map(|&(y, found)| [found, hydrostatic(y)]));
        let particles = run.simulation.particles()?;
        let of = |liquid: usize| -> Points {
            let own = particles.iter().filter(|it| it.liquid == liquid);
            own.map(|it| (it.position[0], it.position[1])).collect()
        };
        let risen = of(0).iter().filter(|it| it.1 > interface - spacing).count() as f64
            / of(0).len() as f64;
        let (center, rise) = (mean(of(0).iter().map(|it| it.1)), DEPTH.midpoint(interface) - 0.1);
        let figures = vec![
            Figure::relative(&format!("rise of the {light}"), "m", [center - 0.1, rise], rise, 0.1),
            Figure::reported("part in the upper layer", risen),
            Figure::relative("pressure, worst gauge", "Pa", furthest, hydrostatic(0.0), 0.05),
        ];
        let theory = [0.0, interface, DEPTH].map(|y| (y, hydrostatic(y)));
        let panels = vec![
            Panel::new("x (m)", "y (m)").with(heavy, Style::Dots, of(1)).with(
                light,
                Style::Dots,
                of(0),
            ),
            Panel::new("height (m)", "pressure (Pa)").with("malja", Style::Dots, profile).with(
                "two layers",
                Style::Theory,
                theory,
            ),
        ];
        run.finding(figures, panels)
    };
    // A quick tank in 3D is five particles thick, too few for so weak a lift.
    if trial.quick && light == "oil" { case(2) } else { trial.in_both(case) }
}
