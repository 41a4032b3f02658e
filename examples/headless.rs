//! A dam breaks, without a window: `cargo run --release --example headless`

use malja::{Options, Scene, Simulation};

fn main() -> malja::Result<()> {
    let scene = Scene::builtin("dam-break")?.with("solver.particles", "10k")?;
    let mut simulation = Simulation::new(&scene, &Options::default())?;
    simulation.advance(0.3)?;
    let front = simulation.particles()?.iter().map(|it| it.position[0]).fold(0.0, f64::max);
    println!("after {:.2} s the front is at {front:.2} m", simulation.time());
    Ok(())
}
