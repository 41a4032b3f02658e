//! The balls, nodes and sparks of a backend against the reference's, from the same input.

use std::sync::Arc;

use glam::DVec3;

use super::compare::{Check, count, field};
use super::compare_bodies::loads;
use crate::cpu::Reference;
use crate::error::Result;
use crate::physics::{BeadState, BeadTotals, GONE, Model, Solver, Stage, Step};
use crate::scene::Random;

/// Rounding may decide whether two beads that barely touch strike, or which strike first. Of this
/// many, the one that differs most is left out.
const LEFT_OUT_OF: usize = 500;

/// Gives each a velocity that takes it a part of the way to its neighbours in a step.
pub fn stir(model: &mut Model, dt: f64, seed: u64) {
    let (beads, mut random) = (&model.beads, Random(seed));
    for state in
        Arc::make_mut(&mut model.bead_states).iter_mut().filter(|it| !beads.kind(it).is_pinned)
    {
        let part = if beads.links.is_empty() { 0.1 } else { 0.02 };
        state.velocity += part * beads.kind(state).radius.min(beads.radius) / dt
            * random.vector(beads.dimensions);
    }
}

/// Runs the `Beads` stage, if the scene has one, and leaves the backend's beads in `model`.
/// `rounding` is what f32 may lose in a distance to a solid.
pub fn compare_beads(
    solver: &mut dyn Solver,
    model: &mut Model,
    step: Step,
    rounding: f64,
) -> Result<Vec<Check>> {
    if !model.beads.any() {
        return Ok(Vec::new());
    }
    let before = Arc::new(solver.beads()?);
    model.bead_states = before.clone();
    let mut reference = Reference::new(model, &[]);
    let [found, expected] = [&mut *solver, &mut reference]
        .map(|solver| solver.run(&[Stage::Beads], &[step]).and_then(|()| solver.beads()));
    let (found, expected) = (found?, expected?);
    let mut ids: Vec<usize> = (0..found.len())
        .filter(|&id| found[id].life != GONE && found[id].life == expected[id].life)
        .collect();
    let miss = |id: &usize| found[*id].velocity.distance(expected[*id].velocity);
    ids.sort_by(|a, b| miss(a).total_cmp(&miss(b)));
    ids.truncate(ids.len() - ids.len() / LEFT_OUT_OF);
    let both = || ids.iter().map(|&id| [&found[id], &expected[id]].map(|it| (it, &before[id])));
    let check = |quantity, part: fn((&BeadState, &BeadState)) -> DVec3, lost: f64| {
        field("beads", quantity, both().map(|it| it.map(part)), |_| lost)
    };
    // A spark may be born or die within the rounding of the time.
    let is_on_edge = |it: &BeadState| {
        model.beads.kind(it).is_spark() && it.life != GONE && !(1e-3..0.999).contains(&it.age)
    };
    let lives = found
        .iter()
        .zip(&expected)
        .filter(|(a, b)| a.life != b.life && !is_on_edge(a) && !is_on_edge(b))
        .count();
    let mut checks = vec![
        count("beads", "lives", lives.saturating_sub(found.len() / LEFT_OUT_OF)),
        check("displacement", |(now, before)| now.position - before.position, 4.0 * rounding),
        check("velocity", |(now, _)| now.velocity + now.borne, 4.0 * rounding / step.dt),
    ];
    checks.extend(loads(
        "beads",
        [&mut *solver, &mut reference],
        model,
        4.0 * rounding / (step.dt * step.dt * model.bodies.acceleration),
    )?);
    (model.bead_states, model.bodies.states) = (Arc::new(found), solver.bodies()?);
    solver.request_totals()?;
    let each = (0..before.len()).map(|id| BeadTotals::of(model, &step, &model.bead_states, id));
    let size = |it: BeadTotals| BeadTotals {
        moment: it.moment.abs(),
        potential_energy: it.potential_energy.abs(),
        weight: it.weight.abs(),
        ..it
    };
    let [expected, sizes] = each
        .fold([BeadTotals::default(); 2], |[sum, sizes], it| [sum.plus(it), sizes.plus(size(it))]);
    let numbers = |it: BeadTotals| {
        [
            it.count as f64,
            it.sparks as f64,
            it.mass,
            it.weight,
            it.moment.element_sum(),
            it.kinetic_energy,
            it.potential_energy,
            it.max_speed_squared,
        ]
    };
    let [found, expected, sizes] =
        [solver.take_totals()?.unwrap_or_default().beads, expected, sizes].map(numbers);
    let parts = (0..sizes.len())
        .map(|at| [found, expected].map(|it| DVec3::X * it[at] / sizes[at].max(1e-30)));
    checks.push(field("beads", "sums", parts.chain([[DVec3::X; 2]]), |_| rounding));
    Ok(checks)
}

/// What the liquid does to the beads, on a backend and on the reference, which have both found the
/// forces.
pub fn wet_loads(
    [found, expected]: [&mut dyn Solver; 2],
    model: &Model,
    rounding: f64,
) -> Result<Option<Check>> {
    if !model.beads.are_wet {
        return Ok(None);
    }
    let pairs = found
        .beads()?
        .into_iter()
        .zip(expected.beads()?)
        .map(|(found, expected)| [found.load, expected.load]);
    Ok(Some(field("forces", "bead load", pairs, |scale| 8.0 * rounding * scale)))
}
