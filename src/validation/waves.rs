//! Small sloshing against linear theory.

use std::f64::consts::{PI, TAU};

use super::signal::{Points, Wave, between};
use super::trial::Run;
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};
use crate::scene::Scene;

const GRAVITY: f64 = 9.81;
/// The 2D scenes' tank, and the water in it.
const LENGTH: f64 = 1.0;
const DEPTH: f64 = 0.4;
/// Particles over the depth at which the tolerances of sloshing hold, and in a quick trial in 3D.
const LAYER_COUNT: f64 = 20.0;
const QUICK_LAYER_COUNT: f64 = 12.0;
/// Seconds after which a nudged tank stands still.
const FREE_FROM: f64 = 1.25;

/// The wave number and the frequency of the mode with this many half waves along the tank.
fn mode(half_waves: f64) -> (f64, f64) {
    let number = half_waves * PI / LENGTH;
    (number, (GRAVITY * number * (number * DEPTH).tanh()).sqrt())
}

pub fn rectangle(trial: &Trial) -> Result<Finding> {
    first_mode(trial, &trial.scene("sloshing-2d", 0.02)?, mode(1.0).1)
}

/// A tank with this shape, which is `DEPTH` full, is nudged along x. It is 20 particles deep, or in
/// a quick trial 12.
fn measure_tank(trial: &Trial, shape: impl Fn(f64) -> String, wave_number: f64) -> Result<Finding> {
    let text = format!(
        "duration = 5\nsolver.spacing = {}\n[[solid]]\ncontainer = true\n{}\n\
        motion.oscillate = {{ amplitude = [0.005, 0, 0], period = 1, stop = 1, ramp = 0.4 }}\n\
        [[fluid]]\n{}",
        DEPTH / if trial.quick { QUICK_LAYER_COUNT } else { LAYER_COUNT },
        shape(2.0 * DEPTH),
        shape(DEPTH),
    );
    let frequency = (GRAVITY * wave_number * (wave_number * DEPTH).tanh()).sqrt();
    first_mode(trial, &trial.written(&text, 3)?, frequency)
}

pub fn measure_box(trial: &Trial) -> Result<Finding> {
    let shape =
        |height| format!("shape.box = {{ min = [0, 0, 0], max = [{LENGTH}, {height}, 0.3] }}");
    measure_tank(trial, shape, mode(1.0).0)
}

/// The wave number times the radius is the first root of J₁′.
pub fn measure_cylinder(trial: &Trial) -> Result<Finding> {
    const RADIUS: f64 = 0.35;
    let shape = |height| {
        format!("shape.cylinder = {{ base = [0, 0, 0], radius = {RADIUS}, height = {height} }}")
    };
    measure_tank(trial, shape, 1.8412 / RADIUS)
}

/// Filled to its equator, a sphere has ω² R / g = 1.560.
fn sphere_mode() -> f64 {
    (1.560 * GRAVITY / 0.5).sqrt()
}

pub fn sphere(trial: &Trial) -> Result<Finding> {
    first_mode(trial, &trial.scene("sloshing-sphere", 0.5 / QUICK_LAYER_COUNT)?, sphere_mode())
}

/// The same sphere as a mesh, against the built-in shape.
pub fn mesh_sphere(trial: &Trial) -> Result<Finding> {
    let shape = trial.scene("sloshing-sphere", 0.05)?;
    let mesh = shape.with("solid.tank.shape.mesh.file", "builtin:sphere")?;
    let runs = [trial.run(&mesh)?, trial.run(&shape)?];
    let sways = runs.each_ref().map(sway);
    let frequency =
        |it: &Points| Wave::near(&between(it, FREE_FROM, f64::MAX), sphere_mode()).frequency / TAU;
    let found = sways.each_ref().map(frequency);
    let [of_mesh, of_shape] = sways;
    let panel = Panel::new("time (s)", "centre of mass, x (mm)").with("mesh", Style::Line, of_mesh);
    runs[0].finding(
        vec![Figure::relative("frequency", "Hz", found, found[1], 0.02)],
        vec![panel.with("built-in shape", Style::Theory, of_shape)],
    )
}

/// Of the centre of mass along x, in millimetres.
fn sway(run: &Run) -> Points {
    let start = run.frames[0].center_of_mass[0];
    run.frames.iter().map(|it| (it.time, 1e3 * (it.center_of_mass[0] - start))).collect()
}

/// From the centre of mass, once the tank has stopped.
fn first_mode(trial: &Trial, scene: &Scene, expected: f64) -> Result<Finding> {
    let run = trial.run(scene)?;
    let sway = sway(&run);
    let free = between(&sway, FREE_FROM, run.duration);
    let wave = Wave::near(&free, expected);
    // With the square of the spacing.
    let is_coarse = trial.quick && scene.definition.dimensions == 3;
    let tolerance = 0.005 * if is_coarse { (LAYER_COUNT / QUICK_LAYER_COUNT).powi(2) } else { 1.0 };
    let figures = vec![
        Figure::relative(
            "frequency",
            "Hz",
            [wave.frequency / TAU, expected / TAU],
            expected / TAU,
            tolerance,
        ),
        Figure::absolute("damping ratio", "", [wave.decay / wave.frequency, 0.0], tolerance),
    ];
    let ideal = Wave::with(&between(&free, 0.0, FREE_FROM + TAU / expected), expected, 0.0);
    let theory = free.iter().map(|&(time, _)| (time, ideal.at(time)));
    let panel =
        Panel::new("time (s)", "centre of mass, x (mm)").with("malja", Style::Line, sway.clone());
    run.finding(
        figures,
        vec![panel.with("undamped, at the linear frequency", Style::Theory, theory)],
    )
}

/// The liquid loads the tank as a rigid mass does, and each odd mode as a mass on a spring besides.
pub fn shaken(trial: &Trial) -> Result<Finding> {
    const AMPLITUDE: f64 = 0.01;
    const RAMP: f64 = 5.0;
    let run = trial.run(&trial.scene("shaken-tank-2d", 0.025)?)?;
    let forcing = 0.7 * mode(1.0).1;
    let sloshing = (1..200).step_by(2).map(f64::from).map(|half_waves| {
        let (number, frequency) = mode(half_waves);
        let part = 8.0 * (number * DEPTH).tanh() / (number * DEPTH * (half_waves * PI).powi(2));
        part * forcing.powi(2) / (frequency.powi(2) - forcing.powi(2))
    });
    let mass = run.simulation.plan.units.density * LENGTH * DEPTH;
    let expected = mass * AMPLITUDE * forcing.powi(2) * (1.0 + sloshing.sum::<f64>());
    let load = run.probe("load_x");
    let steady = between(&load, RAMP, run.duration);
    let measured = Wave::with(&steady, forcing, 0.0).amplitude();
    let theory = steady.iter().map(|&(time, _)| (time, expected * (forcing * time).sin()));
    let panel =
        Panel::new("time (s)", "load along x (N/m)").with("malja", Style::Line, load.clone());
    run.finding(
        vec![Figure::relative("amplitude of the load", "N", [measured, expected], expected, 0.05)],
        vec![panel.with("linear theory", Style::Theory, theory)],
    )
}
