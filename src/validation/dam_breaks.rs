//! Collapsing columns against experiments.

use super::signal::{Points, arrival, average, between, difference_from, rms, slope};
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};

const MARTIN_MOYCE: &str = "martin_moyce_1952_n2_2_a2.25in.csv";
pub const KLEEFSMAN: [&str; 2] = ["kleefsman_2005_heights.csv", "kleefsman_2005_pressures.csv"];

/// Z is the front's distance from the back wall over the base a, and T = t √(2g / a).
pub fn martin_moyce(trial: &Trial) -> Result<Finding> {
    const BASE: f64 = 0.05715;
    let given = trial.series(MARTIN_MOYCE, 2)?;
    let mut run = trial.start(&trial.scene("martin-moyce-2d", BASE / 40.0)?)?;
    let mut front = Points::new();
    for sample in 0..=50 {
        run.until(run.duration * f64::from(sample) / 50.0)?;
        let mut places: Vec<f64> =
            run.simulation.particles()?.iter().map(|it| it.position[0]).collect();
        places.sort_by(|a, b| b.total_cmp(a));
        // A thousandth of the liquid may be spray ahead of the front.
        let tip = places
            .get(places.len() / 1000)
            .map_or(f64::NAN, |x| x + 0.5 * run.simulation.spacing());
        front.push((run.simulation.time() * (2.0 * 9.81 / BASE).sqrt(), tip / BASE));
    }
    // From 1.55 to 2: Martin and Moyce (1952) measured 1.68, and 2 is the limit without friction.
    let speed = slope(&between(&front, 3.0, 9.0));
    let tolerance = if speed > 1.68 { 2.0 - 1.68 } else { 1.68 - 1.55 };
    let mut panel = Panel::new("T", "front, Z").with("malja", Style::Line, front);
    if !given.is_empty() {
        panel = panel.with("Martin and Moyce 1952", Style::Measurement, given);
    }
    run.finding(vec![Figure::absolute("dZ/dT", "", [speed, 1.68], tolerance)], vec![panel])
}

pub fn kleefsman(trial: &Trial) -> Result<Finding> {
    let gauges = (1..=4)
        .map(|number| ("H", number, 0, "m"))
        .chain((1..=4).map(|number| ("P", number, 1, "Pa")));
    let read = |(kind, number, file, unit): (&str, usize, usize, &'static str)| {
        Ok((format!("{kind}{number}"), unit, trial.series(KLEEFSMAN[file], number + 1)?))
    };
    let given = gauges.map(read).collect::<Result<Vec<_>>>()?;
    let run = trial.run(&trial.scene("kleefsman", 0.03)?)?;
    let end = run.duration;
    let pairs: Vec<[Points; 2]> =
        given.iter().map(|(name, _, given)| [run.probe(name), given.clone()]).collect();
    let [h2, h4, p1, p2] = [1, 3, 4, 5].map(|gauge| pairs[gauge].each_ref());
    let mean_pressure = |name: &str, pair: [&Points; 2]| {
        let means = pair.map(|curve| average(curve, 0.6, 2.0));
        Figure::relative(&format!("{name}, mean from 0.6 to 2 s"), "Pa", means, means[1], 0.2)
    };
    let figures = vec![
        Figure::absolute("arrival at H2", "s", h2.map(|curve| arrival(curve, 0.03)), 0.05),
        Figure::absolute("arrival at P1", "s", p1.map(|curve| arrival(curve, 2000.0)), 0.05),
        Figure::absolute("H4, rms misfit", "m", [rms(difference_from(h4[0], h4[1])), 0.0], 0.03),
        mean_pressure("P1", p1),
        mean_pressure("P2", p2),
    ];
    let panel = |((name, unit, _), [found, given]): (&(String, &str, Points), &[Points; 2])| {
        let panel = Panel::new("time (s)", &format!("{name} ({unit})")).with(
            "malja",
            Style::Line,
            found.clone(),
        );
        panel.with("Kleefsman et al. 2005", Style::Measurement, between(given, 0.0, end))
    };
    run.finding(figures, given.iter().zip(&pairs).map(panel).collect())
}
