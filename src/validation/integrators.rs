//! Each integrator on a spring: 1 kg, 1 N/m, and drawn out by 1 m, so that x is 3 + cos t.

use super::signal::{Points, slope};
use super::trial::Run;
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};
use crate::scene::Scene;

const SCENE: &str = "dimensions = 2\nduration = 8\ngravity = [0, 0]\n[output]\nfps = 0.125\n\
    [[ball]]\nposition = [4, 0]\nradius = 0.5\n[[spring]]\nfrom = [0, 0]\nto = 0\nstiffness = 1\n\
    length = 3";

/// Each with its order, and the longest of its three steps. Shorter ones would meet f32's rounding.
const ORDERS: [(&str, f64, f64); 6] = [
    ("euler", 1.0, 0.02),
    ("semi-implicit", 1.0, 0.02),
    ("implicit-euler", 1.0, 0.02),
    ("verlet", 2.0, 0.2),
    ("midpoint", 2.0, 0.2),
    ("rk4", 4.0, 0.8),
];

fn run<'a>(trial: &'a Trial, integrator: &str, keys: &[(&str, f64)]) -> Result<Run<'a>> {
    let mut scene = Scene::from_toml(SCENE)?.with("solver.integrator", integrator)?;
    for (key, value) in keys {
        scene = scene.with(key, &value.to_string())?;
    }
    trial.run(&scene)
}

/// Of the position and the velocity together, at the end.
fn error(run: &mut Run) -> Result<f64> {
    let (sin, cos) = run.simulation.time().sin_cos();
    Ok(run
        .simulation
        .balls()?
        .iter()
        .map(|it| (it.position[0] - 3.0 - cos).hypot(it.velocity[0] + sin))
        .sum())
}

pub fn on_a_spring(trial: &Trial) -> Result<Finding> {
    let (mut figures, mut orders) =
        (Vec::new(), Panel::logarithmic("step (s)", "error after 8 s (m)"));
    for (name, order, longest) in ORDERS {
        let at =
            |step: f64| Ok((step, error(&mut run(trial, name, &[("solver.time_step", step)])?)?));
        let errors: Points =
            [1.0, 0.5, 0.25].into_iter().map(|part| at(part * longest)).collect::<Result<_>>()?;
        let found = slope(&errors.iter().map(|it| (it.0.ln(), it.1.ln())).collect::<Points>());
        figures.push(Figure::absolute(&format!("{name}, order"), "", [found, order], 0.2));
        orders = orders.with(name, Style::Line, errors);
    }
    // The explicit limit is a step of 2 s.
    let long = run(
        trial,
        "implicit-euler",
        &[("solver.time_step", 200.0), ("output.fps", 0.005), ("duration", 4000.0)],
    )?;
    let most = long.frames[1..]
        .iter()
        .map(|it| it.kinetic_energy + it.potential_energy)
        .fold(0.0, f64::max);
    figures.push(Figure::relative("implicit at 100 limits, energy", "J", [most, 0.0], 0.5, 1.0));
    let mut errors = Points::new();
    for tolerance in [1e-3, 1e-4, 1e-5] {
        let found = error(&mut run(trial, "adaptive", &[("solver.tolerance", tolerance)])?)? / 8.0;
        figures.push(Figure::relative(
            &format!("adaptive at {tolerance:e}, error"),
            "m/s",
            [found, 0.0],
            tolerance,
            1.0,
        ));
        errors.push((tolerance, found));
    }
    let adaptive = Panel::logarithmic("tolerance (m/s)", "error of the adaptive step (m/s)").with(
        "the tolerance",
        Style::Theory,
        errors.iter().map(|it| (it.0, it.0)),
    );
    long.finding(figures, vec![orders, adaptive.with("malja", Style::Line, errors)])
}
