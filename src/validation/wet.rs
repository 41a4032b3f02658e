//! Cloth and balls in liquid.

use std::f64::consts::PI;

use glam::DVec3;

use super::signal::{average, mean};
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};

/// The mean under a Hann window, which a part of a swing at either end cannot bias.
fn windowed(curve: &[(f64, f64)]) -> f64 {
    let weight = |at: usize| 1.0 - (2.0 * PI * at as f64 / curve.len() as f64).cos();
    mean(curve.iter().enumerate().map(|(at, it)| weight(at) * it.1))
}

/// A particle has passed if it is lower than the node that is nearest to it from above.
pub fn hammock(trial: &Trial) -> Result<Finding> {
    let coarse = [("solver.particles", "600"), ("cloth.0.nodes", "24")];
    let mut run =
        trial.start(&trial.scene_with("hammock", &coarse[..2 * usize::from(trial.quick)])?)?;
    let mut passed = std::collections::HashSet::new();
    for tenth in 1..=(10.0 * run.duration) as u32 {
        run.until(0.1 * f64::from(tenth))?;
        let nodes: Vec<DVec3> =
            run.simulation.nodes()?.iter().map(|it| it.position.into()).collect();
        let pitch = 0.8 / ((nodes.len() as f64).sqrt() - 1.0);
        for particle in run.simulation.particles()? {
            let own = DVec3::from(particle.position);
            let over = nodes.iter().filter(|it| (*it - own).with_y(0.0).length() < pitch);
            if over.map(|it| it.y).reduce(f64::min).is_some_and(|lowest| own.y < lowest) {
                passed.insert(particle.id);
            }
        }
    }
    let (liquid, loads) =
        (run.simulation.plan.seeded as f64 * run.simulation.plan.units.mass, run.probe("pins_y"));
    let weight = 9.81 * (liquid + run.simulation.nodes()?.iter().map(|it| it.mass).sum::<f64>());
    let figures = vec![
        Figure::absolute("particles under the sheet", "", [passed.len() as f64, 0.0], 0.0),
        Figure::relative("load on the pins", "N", [-windowed(&loads), weight], weight, 0.05),
    ];
    let panel =
        Panel::new("time (s)", "vertical force on the pins (N)").with("malja", Style::Line, loads);
    run.finding(
        figures,
        vec![panel.with("the weight", Style::Theory, [(0.0, -weight), (run.duration, -weight)])],
    )
}

/// A ball of half the liquid's density floats with its centre at the surface, and one that is held
/// under feels the weight that it displaces.
pub fn floating_ball(trial: &Trial) -> Result<Finding> {
    const SCENE: &str = "duration = 2.5\n[solver]\nspacing = 0.025\n\
        [[solid]]\ncontainer = true\nshape.box = { min = [0, 0|, 0], max = [0.9, 0.8|, 0.35] }\n\
        [[fluid]]\nshape.box = { min = [0, 0|, 0], max = [0.9, 0.4|, 0.35] }\n\
        [[ball]]\nposition = [0.2, 0.37|, 0.175]\nradius = 0.1\ndensity = 500\n\
        [[ball]]\nname = \"held\"\nposition = [0.68, 0.19|, 0.175]\nradius = 0.1\n\
        density = 1e-6\npinned = true\n\
        [[probe]]\nname = \"ball\"\ntrack.ball = 0\n[[probe]]\nname = \"held\"\npins.of = \"held\"\n\
        [[probe]]\nname = \"level\"\nlevel.at = [0.47, 0|, 0.175]";
    trial.in_both(|dimensions| {
        let run = trial.run(&trial.written(SCENE, dimensions)?)?;
        let [height, level, lift] =
            ["ball_y", "level", "held_y"].map(|it| average(&run.probe(it), 1.0, run.duration));
        let displaced = 9810.0 * if dimensions == 2 { PI * 0.01 } else { PI * 0.004 / 3.0 };
        let figures = vec![
            Figure::absolute(
                "centre of the floating one",
                "m",
                [height, level],
                0.5 * run.simulation.spacing(),
            ),
            Figure::relative("lift on the held one", "N", [lift, displaced], displaced, 0.15),
        ];
        let panel =
            Panel::new("time (s)", "height (m)").with("ball", Style::Line, run.probe("ball_y"));
        run.finding(figures, vec![panel.with("surface", Style::Line, run.probe("level"))])
    })
}
