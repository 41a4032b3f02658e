//! Any scene that passes the checks runs finite, or stops with a typed error.
//!
//! The scenes are the tests' own, with keys that the schema names set at random. `MALJA_FUZZ` gives
//! the number of seeds.

use malja::{Backend, Error, Scene, Simulation};
use serde_json::Value;

use crate::support::*;

const STARTS: [&str; 12] = [
    "beads",
    "beads-2d",
    "bodies",
    "bodies-2d",
    "every-shape",
    "every-shape-2d",
    "flooded",
    "flooded-2d",
    "poured",
    "poured-2d",
    "stirred",
    "stirred-2d",
];
const NUMBERS: [f64; 16] =
    [0.0, 1e-9, 1e-5, 1e-3, 0.01, 0.05, 0.1, 0.3, 0.5, 1.0, 2.0, 3.0, 10.0, 1e3, 1e6, 1e9];
/// A larger scene would only take longer.
const MOST_PARTICLES: u64 = 3000;

fn pick<'a, T>(dice: &mut Dice, all: &'a [T]) -> &'a T {
    &all[dice.below(all.len() as u64) as usize]
}

/// A key under `node` that the schema allows there, and a value of its kind.
fn change(
    dice: &mut Dice,
    (root, schema): (&Value, &Value),
    node: Option<&toml::Value>,
    dimensions: usize,
) -> (String, String) {
    let within = |name: String, schema: &Value, node, dice: &mut Dice| {
        let (rest, value) = change(dice, (root, schema), node, dimensions);
        (format!(".{name}{rest}"), value)
    };
    let number =
        |dice: &mut Dice| pick(dice, &NUMBERS) * if dice.below(5) == 0 { -1.0 } else { 1.0 };
    let value = if schema["allOf"].is_array() {
        return change(dice, (root, &root["definitions"]["shape"]), node, dimensions);
    } else if let Some(kinds) = schema["anyOf"].as_array() {
        let kind = pick(dice, kinds);
        return change(dice, (root, kind), node, dimensions);
    } else if let Some(properties) = schema["properties"].as_object() {
        let given = |name: &&String| node.is_some_and(|it| it.get(name).is_some());
        let (all, given): (Vec<_>, Vec<_>) =
            (properties.keys().collect(), properties.keys().filter(given).collect());
        let names = if given.is_empty() || dice.below(3) == 0 { all } else { given };
        let name = *pick(dice, &names);
        return within(name.clone(), &properties[name], node.and_then(|it| it.get(name)), dice);
    } else if let Some(items) = node.and_then(toml::Value::as_array).filter(|it| !it.is_empty()) {
        let place = dice.below(items.len() as u64) as usize;
        return within(place.to_string(), &schema["items"], Some(&items[place]), dice);
    } else if let Some(words) = schema["enum"].as_array() {
        pick(dice, words).to_string()
    } else if schema["type"] == "array" {
        format!("{:?}", (0..dimensions).map(|_| number(dice)).collect::<Vec<_>>())
    } else if schema["type"] == "boolean" {
        (dice.below(2) == 0).to_string()
    } else {
        format!("{:?}", number(dice))
    };
    (String::new(), value)
}

fn random_scene(seed: u64, schema: &Value) -> Scene {
    let dice = &mut Dice(seed);
    let name = pick(dice, &STARTS);
    let (mut scene, mut left) = (scene(name, ""), 1 + dice.below(6));
    while left > 0 {
        let document = toml::from_str(&scene.to_toml()).unwrap();
        let (key, value) = change(
            dice,
            (schema, schema),
            Some(&document),
            if name.ends_with("2d") { 2 } else { 3 },
        );
        // These only make a scene large.
        let is_size = ["particles", "spacing", "capacity", "count", "nodes", "rate", "lifetime"]
            .iter()
            .any(|it| key.ends_with(it));
        if let (false, Ok(changed)) = (is_size, scene.with(&key[1..], &value)) {
            (scene, left) = (changed, left - 1);
        }
    }
    scene
}

/// Returns whether it took the steps.
fn runs_finite(scene: &Scene, backend: Backend) -> malja::Result<bool> {
    let mut options = malja::Options::from(backend);
    options.threads = Some(1);
    let mut simulation = Simulation::new(scene, &options)?;
    if simulation.stats().particles > MOST_PARTICLES {
        return Ok(false);
    }
    for _ in 0..50 {
        simulation.advance(simulation.time_step())?;
    }
    let stats = simulation.stats();
    let mut numbers = [
        &stats.center_of_mass[..],
        &[stats.kinetic_energy, stats.potential_energy, stats.mean_compression],
    ]
    .concat();
    numbers.extend(
        simulation
            .particles()?
            .iter()
            .flat_map(|it| [it.position, it.velocity, [it.density, it.pressure, 0.0]])
            .flatten(),
    );
    let beads = [simulation.balls()?, simulation.nodes()?, simulation.sparks()?].concat();
    numbers.extend(beads.iter().flat_map(|it| [it.position, it.velocity]).flatten());
    numbers.extend(simulation.probes()?.iter().map(|it| it.1));
    assert!(numbers.iter().all(|it| it.is_finite()), "not finite on {backend:?}");
    Ok(true)
}

#[test]
fn any_scene_that_passes_the_checks_runs_50_steps_finite_or_stops_with_a_typed_error() {
    let folder = folder();
    let schema = malja(&folder, "schema").exits(0).json();
    let seeds = std::env::var("MALJA_FUZZ").map_or(60, |it| it.parse().unwrap());
    let (backends, mut ran) = (all_backends(), 0);
    for seed in 0..seeds {
        let scene = random_scene(seed, &schema);
        let backend = backends.get(seed as usize % 20).copied().unwrap_or(Backend::Cpu);
        // What is here after a failure repeats it.
        std::fs::write(
            folder.join("scene.toml"),
            format!("# {seed} on {backend:?}\n{}", scene.to_toml()),
        )
        .unwrap();
        match runs_finite(&scene, backend) {
            Ok(has_run) => ran += u64::from(has_run),
            Err(Error::Input { .. } | Error::Capacity { .. } | Error::Diverged { .. }) => {}
            Err(other) => panic!("{other}"),
        }
    }
    assert!(2 * ran > seeds, "{ran}");
}
