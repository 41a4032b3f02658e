//! What happens before the clock starts, so that the liquid starts without a jolt.

use super::Simulation;
use crate::error::Result;
use crate::physics::{Effort, Purpose, Stage, Step};

const STEPS_PER_ROUND: usize = 16;
/// Particles that start more compressed than this are eased apart.
const EASED: f64 = 1e-4;
/// And with DFSPH, whose first step takes out the rest without a jolt.
const EASED_TO_SOLVE: f64 = 1e-3;
const MOST_EASING_ROUNDS: usize = 12;
/// An easing step moves a particle by this times dt² a. Under a half, it cannot overshoot.
const EASING_RATE: f64 = 0.4;
/// Liquid has settled when no particle has this part of the speed of the flow.
const SETTLED: f64 = 2e-4;
const MAX_SETTLING_ROUNDS: u64 = 64;
/// The most particle-steps, and the rounds that are taken all the same. The gaps at the walls are a
/// smaller fraction of a larger liquid, and close in a fixed number of steps.
const MAX_SETTLING_WORK: u64 = 20_000_000;
const MIN_SETTLING_ROUNDS: u64 = 2;
/// The last rounds, which only damp the sound that leveling has made. With fewer than twice as many
/// in all, there is no leveling.
const CALMING_ROUNDS: u64 = 12;
/// Of its velocity, in each step.
const KEPT: f64 = 0.985;

/// A lattice does not fit a curved wall, and the walls' share is inexact at the edges of solids.
/// A summed density would burst there; with the corrected scheme, liquid at rest would slump into the gaps.
pub fn settle(simulation: &mut Simulation) -> Result<()> {
    let plan = &simulation.plan;
    if plan.model.is_dry {
        return simulation.first_solve();
    }
    let standing = simulation.standing_step();
    let [integrate, forces] =
        [Stage::Integrate, Stage::Forces].map(|it| Stage::after_solids(&plan.model, &[it]));
    let dt = plan.settings.stable_step;
    let (stages, effort) = (&Stage::of_step(&plan.model), plan.settings.effort);
    let step = |kick: f64, purpose| Step { dt, kick, ahead: dt, purpose, effort, ..standing };
    if plan.model.liquid.projection.is_some() {
        let start = &Stage::of_start(&plan.model);
        // A mean error says nothing of the few particles that are compressed.
        let effort = Effort { least: effort.most[0], ..effort };
        let easing = Step { effort, ..step(dt, Purpose::Easing) };
        // The shorter the first step, the faster it throws what is still compressed.
        let eased = EASED_TO_SOLVE * (plan.clock.dt() / dt).min(1.0);
        if simulation.totals.max_compression > eased {
            simulation.run_stages(start, &[easing])?;
            for _ in 0..MOST_EASING_ROUNDS {
                if simulation.totals.max_compression > eased {
                    simulation.run_stages(stages, &[easing])?;
                }
            }
            // This moves nothing, and takes the density solve's pressure out of the memories.
            simulation.run_stages(&integrate, &[step(0.0, Purpose::Easing)])?;
        }
        return simulation.first_solve();
    }
    if plan.model.liquid.scheme.is_none() {
        for _ in 0..MOST_EASING_ROUNDS {
            if simulation.totals.max_compression > EASED {
                simulation.run_stages(
                    stages,
                    &[step(EASING_RATE * dt, Purpose::Easing); STEPS_PER_ROUND],
                )?;
            }
        }
    } else if plan.at_rest {
        let slow = SETTLED * plan.settings.flow_speed / plan.units.spacing;
        let affordable = MAX_SETTLING_WORK / (STEPS_PER_ROUND as u64 * plan.seeded.max(1));
        let round_count = affordable.clamp(MIN_SETTLING_ROUNDS, MAX_SETTLING_ROUNDS);
        let leveling_rounds =
            if round_count < 2 * CALMING_ROUNDS { 0 } else { round_count - CALMING_ROUNDS };
        for (levels, rounds) in [(true, leveling_rounds), (false, round_count - leveling_rounds)] {
            let steps = [step(dt, Purpose::Settling { keep: KEPT, levels }); STEPS_PER_ROUND];
            for _ in 0..rounds {
                simulation.run_stages(stages, &steps)?;
                if simulation.totals.max_speed_squared < slow * slow {
                    break;
                }
            }
        }
        simulation
            .run_stages(stages, &[step(0.0, Purpose::Settling { keep: 0.0, levels: false })])?;
    }
    // The forces are found again, with all that was held back.
    simulation.run_stages(&forces, &[standing])?;
    simulation.first_solve()
}
