//! How hard does a tank slosh, by the period with which it is shaken? It prints a table.
//!
//! `cargo run --release --example sweep > sweep.csv`, and then `malja plot sweep.csv`.

use std::f64::consts::{PI, TAU};

use malja::{Options, Scene, Simulation, Table};

/// In metres.
const LENGTH: f64 = 0.6;
const DEPTH: f64 = 0.2;

fn shaken_tank(period: f64) -> malja::Result<Scene> {
    let up_to = |height: f64| {
        Table::new().set("shape.box.min", [0, 0]).set("shape.box.max", [LENGTH, height])
    };
    let shaking =
        Table::new().set("amplitude", [0.003, 0.0]).set("period", period).set("ramp", 0.5);
    let tank = up_to(2.0 * DEPTH)
        .set("name", "tank")
        .set("container", true)
        .set("motion.oscillate", shaking);
    let gauge = Table::new().set("level.at", [0.03, 0.0]).set("rides", "tank");
    let solver = Table::new().set("spacing", 0.01);
    let scene = Table::new().set("dimensions", 2).set("duration", 5).set("solver", solver);
    Scene::from_table(scene.push("solid", tank).push("fluid", up_to(DEPTH)).push("probe", gauge))
}

fn highest_wave(scene: &Scene) -> malja::Result<f64> {
    let (mut simulation, mut highest) = (Simulation::new(scene, &Options::default())?, 0.0_f64);
    while simulation.time() < scene.duration() {
        simulation.advance(0.02)?;
        highest = highest.max(simulation.probes()?[0].1 - DEPTH);
    }
    Ok(highest)
}

fn main() -> malja::Result<()> {
    let wave_number = PI / LENGTH;
    let resonance = TAU / (9.81 * wave_number * (wave_number * DEPTH).tanh()).sqrt();
    println!("# Linear theory has the resonance at {resonance:.3} s.\nperiod (s),wave (m)");
    for period in [0.8, 0.9, 0.95, 1.0, 1.05, 1.1, 1.2] {
        println!("{period},{:.4}", highest_wave(&shaken_tank(period)?)?);
    }
    Ok(())
}
