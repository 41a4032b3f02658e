//! The pressure of a dam break on the far wall, against Lobovský et al. (2014).

use glam::{DMat4, DVec4};

use super::signal::{Points, between, mean, rms};
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};
use crate::scene::Random;
use crate::simulation::Plan;

/// Of the column, in metres.
const HEIGHT: f64 = 0.3;
/// Measured 30 mm up the wall, in units of ρ g H.
const MEASURED_PEAK: f64 = 1.45;
const MEASURED_PLATEAU: f64 = 0.53;
/// In units of √(H / g). The overturning wave lands after the end.
const END: f64 = 5.7;
const PLATEAU: [f64; 2] = [3.5, 5.5];
/// Spacings by which each seed displaces the particles along each axis, at most.
const JITTER: f64 = 0.025;

/// The rms of what a least-squares cubic leaves of `curve`.
fn compute_noise(curve: &[(f64, f64)]) -> f64 {
    let center = mean(curve.iter().map(|it| it.0));
    let basis = |x: f64| DVec4::from([0, 1, 2, 3].map(|power| (x - center).powi(power)));
    let (mut normal, mut right) = (DMat4::ZERO, DVec4::ZERO);
    for &(x, y) in curve {
        let row = basis(x);
        normal += DMat4::from_cols(row * row.x, row * row.y, row * row.z, row * row.w);
        right += row * y;
    }
    let coefficients = normal.inverse() * right;
    rms(curve.iter().map(|&(x, y)| basis(x).dot(coefficients) - y))
}

fn compute_median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// In 2D, 60 particles deep. Each figure is the median of six seeds, or in a quick trial of three.
pub fn measure_impact(trial: &Trial) -> Result<Finding> {
    let time_unit = (HEIGHT / 9.81).sqrt();
    let text = format!(
        "duration = 1\nsolver.spacing = {}\noutput.probe_rate = 4000\n\
        [[solid]]\ncontainer = true\nshape.box = {{ min = [0, 0], max = [1.61, 1.2] }}\n\
        [[fluid]]\nshape.box = {{ min = [0, 0], max = [0.6, {HEIGHT}] }}\n\
        [[probe]]\nname = \"wall\"\npressure.at = [1.61, 0.03]",
        HEIGHT / 60.0
    );
    let scene = trial.written(&text, 2)?;
    let (mut curves, mut finding) = (Vec::<Points>::new(), Finding::default());
    for seed in 0..if trial.quick { 3 } else { 6 } {
        let (mut plan, mut random) = (Plan::new(&scene, trial.target.clone())?, Random(seed));
        plan.states.iter_mut().for_each(|state| state.position += JITTER * random.vector(2));
        let mut run = trial.start_plan(plan)?;
        run.until(run.duration)?;
        let scale = |(time, pressure): (f64, f64)| (time / time_unit, pressure / (9810.0 * HEIGHT));
        curves.push(between(
            &run.probe("wall").into_iter().map(scale).collect::<Points>(),
            2.0,
            END,
        ));
        finding = run.finding(Vec::new(), Vec::new())?;
    }
    let median = |metric: fn(&Points) -> f64| compute_median(curves.iter().map(metric));
    let peak = median(|curve| curve.iter().map(|it| it.1).fold(0.0, f64::max));
    let minimum = median(|curve| curve.iter().map(|it| it.1).fold(0.0, f64::min));
    let noise = median(|curve| compute_noise(&between(curve, PLATEAU[0], PLATEAU[1])));
    let plateau =
        median(|curve| mean(between(curve, PLATEAU[0], PLATEAU[1]).iter().map(|it| it.1)));
    let figures = vec![
        Figure::relative("peak", "ρgH", [peak, MEASURED_PEAK], MEASURED_PEAK, 0.25),
        Figure::absolute("lowest pressure", "ρgH", [minimum, 0.0], 0.3),
        Figure::absolute("noise on the plateau", "ρgH", [noise, 0.0], 0.03),
        Figure::reported("plateau over the measured one", plateau / MEASURED_PLATEAU),
    ];
    let panel = Panel::new("t √(g / H)", "pressure / ρ g H");
    let panel = curves.into_iter().fold(panel, |panel, curve| panel.with("", Style::Line, curve));
    let measured = PLATEAU.map(|time| (time, MEASURED_PLATEAU));
    Ok(Finding {
        figures,
        panels: vec![panel.with("measured plateau", Style::Theory, measured)],
        ..finding
    })
}
