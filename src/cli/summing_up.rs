//! What `run` and `resume` say of a run.

use super::console::{Status, with_prefix};
use crate::output::{FORMAT_VERSION, Outcome, Progress, Setup, Summary, brief};
use crate::scene::Scene;
use crate::simulation::Simulation;

pub fn summary(
    scene: &Scene,
    simulation: &Simulation,
    progress: Progress,
    status: &'static str,
) -> Summary {
    let outcome = Outcome::new(simulation, progress.step_seconds, progress.particle_steps);
    let mut warnings = simulation.plan.warnings.clone();
    let (worst, wanted) = (outcome.worst_mean_compression, scene.definition.solver.compression);
    if worst > wanted && status != Status::Diverged.name() {
        let (worst, wanted) = (brief(100.0 * worst), brief(100.0 * wanted));
        warnings.push(format!(
            "mean compression reached {worst}%, above the {wanted}% wanted; a lower \
                 `compression` stiffens the liquid, as does a higher `sound_speed` with wcsph"
        ));
    }
    let outran = |time| {
        format!(
            "by t = {} s a ball had become too fast for the step, and may have missed \
                    another; give a shorter `time_step`",
            brief(time)
        )
    };
    warnings.extend(
        simulation.record.outran_at.filter(|_| status != Status::Diverged.name()).map(outran),
    );
    warnings.extend(simulation.doubts_about_pouring());
    if outcome.particles == 0 && outcome.removed > outcome.drained {
        let all = if simulation.plan.model.is_dry { "the balls" } else { "the liquid" };
        warnings.push(format!("all of {all} left the domain"));
    }
    let setup = Setup::new(scene, &simulation.plan);
    Summary { format_version: FORMAT_VERSION, status, error: None, warnings, setup, outcome }
}

pub fn summary_lines(Summary { status, setup, outcome, .. }: &Summary) -> Vec<String> {
    let Outcome { steps, particles, removed, simulated_seconds, step_seconds, .. } = outcome;
    let counts = [(outcome.emitted, "poured"), (outcome.drained, "drained")].into_iter();
    let poured: String = counts
        .filter(|_| outcome.emitted + outcome.drained > 0)
        .map(|(count, how)| format!("{count} {how}, "))
        .collect();
    let mut lines = vec![format!("{}: {status}", setup.scene)];
    lines.extend(setup.lines());
    lines.extend([
        format!(
            "simulated     {} s in {steps} steps, which took {step_seconds:.2} s",
            brief(*simulated_seconds)
        ),
        format!(
            "speed         {} particle-steps/s, {} × real time",
            with_prefix(outcome.particle_steps_per_second, ""),
            brief(simulated_seconds / step_seconds.max(1e-9))
        ),
        format!(
            "at the end    {particles} particles; {poured}{} left the domain",
            removed - outcome.drained
        ),
    ]);
    let compression =
        format!("compression   {:.3}% mean, at worst", 100.0 * outcome.worst_mean_compression);
    lines.extend((setup.capacity > 0).then_some(compression));
    let iterations = |mean| match setup.capacity {
        0 => format!("attempts      {mean:.1} a step, of the adaptive one within it"),
        _ => format!("iterations    {mean:.1} a step, of both solves together"),
    };
    lines.extend(outcome.iterations_per_step.map(iterations));
    lines.extend(outcome.landings.iter().map(|it| format!("{:13} {}", it.name, it.judgement)));
    lines.extend(outcome.state_hash.iter().map(|hash| format!("state hash    {hash}")));
    lines
}
