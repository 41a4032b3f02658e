//! Errors fall as the spacing does.

use super::signal::{Points, slope};
use super::{Figure, Finding, Trial, viscous};
use crate::error::Result;
use crate::output::{Panel, Style, brief};
use crate::scene::Override;

type Study = (&'static str, fn(&Trial) -> Result<Finding>, [f64; 4]);

/// Each spacing divides the liquid's depth. A quick trial takes the first three, and a full one
/// the last three.
const STUDIES: [Study; 2] = [
    ("spun-cylinder", viscous::spun_cylinder, [0.025, 0.015, 0.009375, 0.00625]),
    ("channel-2d", viscous::channel, [0.02 / 3.0, 0.004, 0.0025, 0.02 / 13.0]),
];

/// Each case's first figure, at three spacings.
pub fn of_two_cases(trial: &Trial) -> Result<Finding> {
    let mut whole = Finding::default();
    for (name, case, spacings) in STUDIES {
        let mut errors = Points::new();
        for spacing in &spacings[usize::from(!trial.quick)..][..3] {
            let mut finer = trial.clone();
            finer.changes.push(Override::new(
                name.to_owned(),
                "solver.spacing",
                &spacing.to_string(),
            ));
            let Finding { figures, spacing, particles, .. } = case(&finer)?;
            errors.extend(figures.first().map(|figure| (spacing, figure.error)));
            (whole.spacing, whole.particles) = (spacing, particles);
        }
        for [(_, coarse), (spacing, fine)] in errors.array_windows() {
            // What is expected is no error, and what is tolerated is that of the coarser run.
            let quantity = format!("{name} at {} m", brief(*spacing));
            whole.figures.push(Figure::relative(&quantity, "", [*fine, 0.0], 1.0, *coarse));
        }
        let logarithms: Points =
            errors.iter().map(|(spacing, error)| (spacing.log10(), error.log10())).collect();
        let order = slope(&logarithms);
        whole.figures.push(Figure::reported(&format!("{name}, order"), order));
        let panel = Panel::new("log₁₀ spacing (m)", &format!("log₁₀ error of {name}"));
        let panel = panel.with("", Style::Measurement, logarithms.clone());
        whole.panels.push(panel.with(&format!("order {order:.2}"), Style::Line, logarithms));
    }
    Ok(whole)
}
