//! Each stage of a backend against the reference, from the same input.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DMat4, DVec3};

use super::compare_beads::{compare_beads, stir, wet_loads};
use super::compare_bodies::{Twin, loads};
use super::handling::Handling;
use super::{Options, Plan, Target};
use crate::cpu::Reference;
use crate::error::Result;
use crate::physics::{
    Acoustics, Effort, Fit, Model, Neighbours, Openings, Purpose, Query, Rates, Samples, Solver,
    Stage, State, Step, Totals,
};
use crate::scene::{Random, Scene};
use crate::solver::sph::SURFACE_RAMP;

/// Of a field's largest value.
const TOLERANCE: f64 = 1e-4;
/// Steps compared, each from where the backend's last one ended.
const ROUNDS: u32 = 3;
/// Beads take longer to meet, and nozzles to pour.
const LONG_ROUNDS: u32 = 12;
/// Of each jet, in a scene that starts without liquid.
const SAMPLED_LAYERS: u32 = 12;
/// Of each pressure solve. With a tolerance, rounding could end the two at different ones.
const ITERATIONS: u32 = 3;
/// Spacings that a particle is moved along each axis: as far as keeps it clear of the walls.
const DISORDER: f64 = 0.14;
/// Of the sound speed, added to each part of the velocity.
const STIRRING: f64 = 0.05;

/// Not the initial ones, so that a backend that ignores them fails.
const COMPARED_ACOUSTICS: Acoustics = Acoustics { sound_speed_ratio: 1.05, pressure_rate: 1.0 };

/// How far one result of one stage is from the reference.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// The stage of the step.
    pub stage: &'static str,
    /// The result that is compared.
    pub quantity: &'static str,
    /// The largest error over the field's largest value; for `ids` and `neighbours`, the number of
    /// particles that differ.
    pub error: f64,
    /// The largest error that passes.
    pub tolerance: f64,
}

impl Check {
    /// Whether the error is a number within the tolerance.
    pub fn passed(&self) -> bool {
        self.error <= self.tolerance
    }
}

/// Runs each stage on the chosen backend and on the reference, from the scene's start with its
/// particles shaken out of order. An `Ok` holds failed checks as well as passed ones.
pub fn compare(scene: &Scene, options: &Options) -> Result<Vec<Check>> {
    compare_plan(&mut Plan::new(scene, Target::choose(options)?)?, scene.definition.seed)
}

pub fn compare_plan(plan: &mut Plan, seed: u64) -> Result<Vec<Check>> {
    if plan.states.is_empty() && !plan.model.openings.nozzles.is_empty() {
        plan.states = Openings::sample_jets(&plan.model, SAMPLED_LAYERS);
        plan.seeded = plan.states.len() as u64;
        plan.model.openings.first_id = plan.seeded as u32;
        plan.model.openings.capacity += plan.states.len();
    }
    let (states, dt) = (disordered(plan, seed), compared_step(plan));
    stir(&mut plan.model, dt, seed);
    compare_solver(&mut *plan.target.solver(&plan.model, &states)?.0, plan, Handling::default())
}

fn compared_step(plan: &Plan) -> f64 {
    let speed = plan.model.bead_states[..plan.model.beads.tangible]
        .iter()
        .map(|it| it.velocity.length())
        .fold(0.0, f64::max);
    plan.clock
        .dt()
        .min(plan.settings.stable_step)
        .min(plan.settings.longest_bead_move.map_or(f64::MAX, |it| it / speed))
}

pub(super) fn disordered(plan: &Plan, seed: u64) -> Vec<State> {
    let Model { liquid, period, .. } = &plan.model;
    let mut random = Random(seed);
    // DFSPH's step is too long for a part of the speed of sound.
    let speed = liquid.projection.map_or(liquid.sound_speed, |_| 1.0 / plan.settings.stable_step);
    let mut shake = |size: f64| size * random.vector(liquid.kernel.dimensions);
    let shaken = plan.states.iter().map(|state| State {
        position: period.wrap(state.position + shake(DISORDER)),
        velocity: state.velocity + shake(STIRRING * speed),
        ..*state
    });
    shaken.collect()
}

pub(super) fn compare_solver(
    solver: &mut dyn Solver,
    plan: &mut Plan,
    mut handling: Handling,
) -> Result<Vec<Check>> {
    let dt = compared_step(plan);
    let (mut worst, mut twin) = (Vec::<Check>::new(), Twin::new(&plan.model));
    let is_slow = plan.model.beads.any() || plan.model.openings.any();
    for round in 0..if is_slow { LONG_ROUNDS } else { ROUNDS } {
        let purpose = if round == 0 { Purpose::Start } else { Purpose::Flow };
        let step = Step {
            dt,
            kick: dt,
            ahead: dt,
            time: f64::from(round) * dt,
            number: round,
            purpose,
            effort: Effort { least: ITERATIONS, most: [ITERATIONS; 2] },
            hand: handling.advance(plan, dt),
            acoustics: plan.model.liquid.scheme.map_or(Acoustics::INITIAL, |_| COMPARED_ACOUSTICS),
        };
        let rounding = rounding(&plan.model, &solver.states()?);
        let (mut model, mut checks) = twin.compare(solver, &plan.model, step, rounding)?;
        checks.extend(compare_beads(solver, &mut model, step, rounding)?);
        let query =
            plan.instruments.question(step.time, &step.hand, model.bodies.states.clone()).query;
        if !model.is_dry {
            checks.extend(compare_step(solver, model, step, &query)?);
        }
        worst.extend(checks.iter().skip(worst.len()).cloned());
        for (worst, check) in worst.iter_mut().zip(checks) {
            let excess = |check: &Check| check.error - check.tolerance;
            // Beads stand still in the first round, which says nothing.
            let is_first = round == 1 && check.stage == "beads";
            if worst.passed() && (is_first || !check.passed() || excess(&check) > excess(worst)) {
                *worst = check;
            }
        }
    }
    Ok(worst)
}

fn compare_step(
    solver: &mut dyn Solver,
    mut moved_bodies: Model,
    step: Step,
    query: &Query,
) -> Result<Vec<Check>> {
    let model = &moved_bodies.clone();
    let run = |solver: &mut dyn Solver, stages: &[Stage]| {
        solver.run(stages, &[step])?;
        solver.states()
    };
    let unsorted = solver.states()?;
    let unsorted_rates = solver.rates()?;
    let sorted = run(solver, &[Stage::Sort])?;
    let rounding = rounding(model, &sorted);
    let mut checks = vec![
        count("sort", "ids", changed_by_sort(&unsorted, &sorted)),
        count(
            "sort",
            "neighbours",
            wrong_neighbours(model, &sorted, &solver.neighbours()?, rounding),
        ),
    ];

    let mut reference = Reference::new(model, &sorted);
    let is_corrected = model.liquid.scheme.is_some();
    if is_corrected {
        reference.set_rates(&solver.rates()?);
        checks.push(count(
            "sort",
            "interior",
            count_changed_interiors([&unsorted, &sorted], [&unsorted_rates, &solver.rates()?]),
        ));
    }
    let dense = run(solver, &[Stage::Density])?;
    let expected = run(&mut reference, &[Stage::Sort, Stage::Density])?;
    let offset = |state: &State| DVec3::X * state.density_offset;
    checks.push(field("density", "density", paired(&dense, &expected, offset), |_| rounding));

    let memory = |state: &State| DVec3::X * state.memory;
    let bulk_modulus = model.liquid.sound_speed.powi(2);
    if is_corrected {
        // The second sweep reads results of the first that no backend reads back.
        let pressures = paired(&dense, &expected, memory);
        checks.push(field("density", "pressure", pressures, |_| rounding * bulk_modulus));
    } else {
        reference = Reference::new(model, &dense);
    }
    reference.run(&[Stage::Sort, Stage::Forces], &[step])?;
    solver.run(&[Stage::Forces], &[step])?;
    let (rates, expected) = (solver.rates()?, reference.rates()?);
    let by_slope = |scale: f64| 2.0 * rounding * scale;
    checks.push(field(
        "forces",
        "acceleration",
        paired(&rates, &expected, |it| it.acceleration),
        by_slope,
    ));
    checks.extend(loads("forces", [&mut *solver, &mut reference], model, 2.0 * rounding)?);
    checks.extend(wet_loads([&mut *solver, &mut reference], model, rounding)?);
    if is_corrected {
        // The surface indicator amplifies the rounding of the concentration.
        let by_indicator = |scale: f64| by_slope(scale) / SURFACE_RAMP;
        let mut add_check = |quantity, part: fn(&Rates) -> DVec3, bound: &dyn Fn(f64) -> f64| {
            checks.push(field("forces", quantity, paired(&rates, &expected, part), bound));
        };
        add_check("diffusion", |it| DVec3::X * it.memory, &by_slope);
        add_check("shift", |it| it.shift, &by_indicator);
        add_check("interior", |it| DVec3::X * it.interior, &by_indicator);
    }

    let rates = match model.liquid.implicit {
        Some(implicit) => {
            let [found, expected] = [&mut *solver, &mut reference].map(|solver| {
                solver.run(&[Stage::Viscosity], &[step])?;
                solver.rates()
            });
            let (found, expected) = (found?, expected?);
            // What the solve leaves is far smaller than what it starts from, and has the rounding of that.
            let before = rates.iter().map(|it| it.acceleration.length()).fold(0.0, f64::max);
            let pairs = paired(&found, &expected, |it| it.acceleration);
            checks.push(field("viscosity", "acceleration", pairs, |_| by_slope(before)));
            let error = 2.0 * rounding * f64::from(implicit.sweeps);
            checks.extend(loads("viscosity", [&mut *solver, &mut reference], model, error)?);
            found
        }
        None => rates,
    };
    let (dense, rates) = match model.liquid.projection {
        Some(_) => {
            checks.extend(pressure([&mut *solver, &mut reference], step, rounding)?);
            let error = 8.0 * f64::from(ITERATIONS) * rounding;
            checks.extend(loads("pressure", [&mut *solver, &mut reference], model, error)?);
            (solver.states()?, solver.rates()?)
        }
        None => (dense, rates),
    };

    moved_bodies.bodies.states = solver.bodies()?;
    solver.request_totals()?;
    moved_bodies.openings.counts = solver.take_totals()?.unwrap_or_default().poured;
    reference = Reference::new(&moved_bodies, &dense);
    reference.run(&[], &[step])?;
    reference.set_rates(&rates);
    let [found, expected] = [&mut *solver, &mut reference].map(|solver| -> Result<_> {
        solver.request_totals()?;
        solver.request_samples(query)?;
        Ok((solver.take_totals()?.unwrap_or_default(), solver.take_samples()?.unwrap_or_default()))
    });
    let [found, expected]: [(Totals, Samples); 2] = [found?, expected?];
    checks.push(totals(&found.0, &expected.0, &dense));
    checks.extend(probes(&found.1, &expected.1, rounding));

    let (start, moved) = (by_id(&dense), by_id(&run(solver, &[Stage::Integrate])?));
    let expected = run(&mut reference, &[Stage::Integrate])?;
    let born = by_id(&expected);
    let both = || expected.iter().filter_map(|state| Some([*moved.get(&state.tag)?, *state]));
    let displacement = |state: State| {
        // One that is new starts from where the reference has it.
        let from = start.get(&state.tag).or(born.get(&state.tag)).unwrap_or(&state);
        model.period.shortest(state.position - from.position)
    };
    checks.push(field(
        "integrate",
        "displacement",
        both().map(|pair| pair.map(displacement)),
        |_| rounding,
    ));
    let velocities = both().map(|pair| pair.map(|state| state.velocity));
    checks.push(field("integrate", "velocity", velocities, |_| rounding / step.dt));
    if is_corrected || model.liquid.projection.is_some() {
        let memories = both().map(|pair| pair.each_ref().map(memory));
        checks.push(field("integrate", "memory", memories, |_| 0.0));
    }
    checks.extend(loads("integrate", [solver, &mut reference], model, 2.0 * rounding)?);
    checks.push(count("integrate", "ids", moved.len() + expected.len() - 2 * both().count()));
    Ok(checks)
}

/// The solves of DFSPH, on a backend and on the reference, which have both found the forces.
fn pressure(solvers: [&mut dyn Solver; 2], step: Step, rounding: f64) -> Result<[Check; 3]> {
    let [found, expected] = solvers.map(|solver| -> Result<_> {
        solver.run(&[Stage::Pressure], &[step])?;
        Ok(solver.states()?.into_iter().zip(solver.rates()?).collect::<Vec<_>>())
    });
    let (found, expected) = (found?, expected?);
    // The rounding in the slopes enters each of the two sweeps of each iteration of each solve.
    let by_slopes = |scale: f64| 4.0 * f64::from(ITERATIONS) * 2.0 * rounding * scale;
    let check = |quantity, part: fn(&(State, Rates)) -> DVec3| {
        field("pressure", quantity, paired(&found, &expected, part), by_slopes)
    };
    Ok([
        check("pressure", |(state, _)| DVec3::X * state.memory),
        check("density's part", |(_, rates)| DVec3::X * rates.memory),
        check("acceleration", |(_, rates)| rates.acceleration),
    ])
}

pub(super) fn paired<T>(
    found: &[T],
    expected: &[T],
    part: impl Fn(&T) -> DVec3,
) -> impl Iterator<Item = [DVec3; 2]> {
    found.iter().zip(expected).map(move |(found, expected)| [part(found), part(expected)])
}

/// The sums behind the scene's probes, if it has any.
fn probes(found: &Samples, expected: &Samples, rounding: f64) -> Vec<Check> {
    let by_slope = |scale: f64| 2.0 * rounding * scale;
    let mut checks = Vec::new();
    if !expected.fits.is_empty() {
        let mut add = |quantity, part: fn(&Fit) -> DMat4, columns: Range<usize>| {
            let halves = columns.flat_map(|column| [(column, 0), (column, 1)]);
            let pairs = halves.flat_map(|(column, from)| {
                paired(&found.fits, &expected.fits, move |fit| {
                    DVec3::from_slice(&part(fit).col(column).to_array()[from..])
                })
            });
            checks.push(field("probes", quantity, pairs, by_slope));
        };
        add("weights", |fit| fit.moments, 0..4);
        add("velocity", |fit| fit.fields, 0..3);
        add("pressure", |fit| fit.fields, 3..4);
    }
    if !expected.sums.is_empty() {
        let [forces, torques] =
            [0, 1].map(|half| paired(&found.sums, &expected.sums, move |sum| sum[half]));
        // The torques on a round solid cancel, so their scale is at least a force's over a spacing.
        let levers = expected.sums.iter().map(|sum| [sum[0]; 2]);
        checks.push(field("probes", "force, volume", forces, by_slope));
        checks.push(field("probes", "torque", torques.chain(levers), by_slope));
    }
    checks
}

/// What f32 can lose, in spacings, in a position or a distance to a wall: four roundings, each of
/// half a unit in the last place of the largest coordinate. The walls' share has a slope under 1,
/// and its gradient changes by under twice its own size in a spacing, which bounds the rest.
fn rounding(model: &Model, states: &[State]) -> f64 {
    let centers = model.walls.solids.0.iter().map(|solid| solid.shape.center);
    let points = states
        .iter()
        .map(|state| state.position)
        .chain(centers)
        .chain(model.bead_states.iter().map(|it| it.position));
    2.0 * f64::from(f32::EPSILON)
        * points.map(DVec3::length).fold(model.liquid.kernel.radius, f64::max)
}

fn by_id(states: &[State]) -> HashMap<u32, State> {
    states.iter().map(|state| (state.tag, *state)).collect()
}

pub(super) fn count(stage: &'static str, quantity: &'static str, wrong: usize) -> Check {
    Check { stage, quantity, error: wrong as f64, tolerance: 0.0 }
}

/// `pairs` are the backend's values and the reference's. `rounding` gives what f32 may cost, in the
/// field's units, from the field's scale.
pub(super) fn field(
    stage: &'static str,
    quantity: &'static str,
    pairs: impl Iterator<Item = [DVec3; 2]>,
    rounding: impl Fn(f64) -> f64,
) -> Check {
    let (mut error, mut scale) = (0.0_f64, f64::MIN_POSITIVE);
    for [found, expected] in pairs {
        error = error.max(if found.is_finite() { found.distance(expected) } else { f64::INFINITY });
        scale = scale.max(expected.length());
    }
    // A field at rest is all rounding.
    let (lost, scale) = (rounding(scale), scale.max(rounding(scale)));
    let tolerance = (lost / scale).max(TOLERANCE);
    Check { stage, quantity, error: error / scale, tolerance }
}

fn totals(found: &Totals, expected: &Totals, states: &[State]) -> Check {
    let mean_mass = expected.mass / states.len().max(1) as f64;
    let spread: f64 = states.iter().map(|state| mean_mass * state.position.length()).sum();
    let numbers = |t: &Totals| {
        [
            t.particles as f64,
            t.mass,
            t.speed_squared,
            t.compression,
            t.max_speed_squared,
            t.max_compression,
            t.flow.speed_squared,
            t.flow.interior,
            t.flow.ballistic_count,
            t.flow.mach_power,
            t.flow.max_speed_squared,
            t.flow.ballistic_speed,
        ]
    };
    let errors = numbers(found).into_iter().zip(numbers(expected)).map(|(a, b)| ((a - b).abs(), b));
    let pressure_scale: f64 = states.iter().map(|state| state.memory.abs()).sum();
    let errors = errors.chain([
        (found.position.distance(expected.position), spread),
        ((found.flow.pressure - expected.flow.pressure).abs(), pressure_scale),
    ]);
    let error = errors.map(|(error, scale)| error / scale.max(1e-30)).max_by(f64::total_cmp);
    Check { stage: "totals", quantity: "sums", error: error.unwrap_or(0.0), tolerance: TOLERANCE }
}

/// Particles that the sort lost, doubled or altered.
fn changed_by_sort(before: &[State], after: &[State]) -> usize {
    let mut waiting = by_id(before);
    let is_intact = |state: &&State| {
        let original = waiting.remove(&state.tag);
        original.is_some_and(|it| it.position == state.position && it.velocity == state.velocity)
    };
    let intact = after.iter().filter(is_intact).count();
    before.len().max(after.len()) - intact
}

/// Particles whose `interior` differs after the sort. Each pair is before and after it.
fn count_changed_interiors(states: [&[State]; 2], rates: [&[Rates]; 2]) -> usize {
    let [before, after] = [0, 1].map(|index| {
        let pairs = states[index].iter().zip(rates[index]);
        pairs.map(|(state, rates)| (state.tag, rates.interior)).collect::<HashMap<_, _>>()
    });
    after.iter().filter(|(tag, interior)| before.get(tag) != Some(interior)).count()
}

/// Particles whose neighbours are not the reference's, give or take those within `rounding` of
/// the cutoff.
fn wrong_neighbours(model: &Model, states: &[State], found: &[Neighbours], rounding: f64) -> usize {
    let radius = model.liquid.kernel.radius;
    let is_right = |((own, near), found): &((&State, Vec<usize>), &Neighbours)| {
        let is_sure = |other: &&State| {
            model.period.shortest(other.position - own.position).length() < radius - rounding
        };
        let (sure, doubtful): (Vec<&State>, _) =
            near.iter().map(|&j| &states[j]).partition(is_sure);
        let sure = sure.iter().fold(Neighbours::default(), |set, other| set.including(other.tag));
        can_complete(sure, &doubtful, **found)
    };
    let all =
        states.iter().zip(Reference::within(states, radius + rounding, model.period)).zip(found);
    states.len() - all.filter(is_right).count()
}

/// Whether adding some of `doubtful` to `set` gives `goal`.
fn can_complete(set: Neighbours, doubtful: &[&State], goal: Neighbours) -> bool {
    let count_fits = (set.count..=set.count + doubtful.len() as u32).contains(&goal.count);
    match doubtful.split_first() {
        // With this many subsets the checksum no longer tells them apart.
        _ if !count_fits || doubtful.len() > 16 => count_fits,
        None => set == goal,
        Some((first, rest)) => {
            can_complete(set, rest, goal) || can_complete(set.including(first.tag), rest, goal)
        }
    }
}
