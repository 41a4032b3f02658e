//! The default scheme with settings and motions that `malja validate` does not cover.

use malja::Backend;

use crate::support::*;

/// The defaults of 0.1.0, which its saved scenes spell out.
const FORMER_DEFAULTS: [&str; 2] = [
    "solver.support=3; solver.artificial_viscosity=0.02; solver.shifting=1",
    "solver.support=2; solver.artificial_viscosity=0.05; solver.shifting=0",
];

#[test]
fn still_water_is_hydrostatic_with_each_kernel_and_the_former_defaults() {
    let kernels = KERNELS.map(|kernel| format!("solver.kernel={kernel}"));
    for changes in kernels.iter().map(String::as_str).chain(FORMER_DEFAULTS) {
        for (dimensions, spacing) in [(2, 0.02), (3, 0.03)] {
            let changes = format!("solver.spacing={spacing}; {changes}");
            let scene = tank(dimensions, [0.24, 0.6, 0.18], 0.36, "", &changes);
            let mut simulation = after(2.0, &scene, Backend::Cpu);
            let particles = simulation.particles().unwrap();
            let errors = particles.iter().map(|it| it.pressure / 9810.0 - (0.36 - it.position[1]));
            let rms = (errors.map(|it| it * it).sum::<f64>() / particles.len() as f64).sqrt();
            let max_speed = simulation.stats().max_speed;
            let label = format!("{dimensions}D, {changes}: {rms} m, {max_speed} m/s");
            println!("{label}");
            // The bar of 1% holds for the default kernel, in `malja validate`.
            assert!(rms < 0.04 * 0.36 && max_speed < 0.1, "{label}");
        }
    }
}

#[test]
fn a_tank_at_constant_speed_behaves_as_one_at_rest() {
    let probe_table = "[[probe]]\nname = \"load\"\nforce.on = \"tank\"";
    let at_rest = tank(2, [2.0, 1.0, 0.0], 0.5, probe_table, "solver.spacing=0.05");
    let motion = "fluid.0.velocity=[20, 0]; solid.0.motion.table.rows=\
                  [[\"time\", \"x\"], [-1, -20], [0, 0], [1, 20], [2, 40], [3, 60]]";
    let mut simulation = after(0.5, &changed(at_rest, motion), Backend::Cpu);
    let load = ["load_x", "load_y"].map(|column| probe(&mut simulation, column) / 9810.0);
    assert!(load[0].abs() < 0.01 && (load[1] + 1.0).abs() < 0.01, "{load:?}");
}

#[test]
fn a_full_tank_that_the_lattice_does_not_fit_stays_at_rest() {
    let scene = tank(2, [1.0, 0.5, 0.0], 0.5, "", "gravity=[0, 0]; solver.spacing=0.0237");
    let max_speed = after(1.0, &scene, Backend::Cpu).stats().max_speed;
    assert!(max_speed < 0.01, "{max_speed}");
}

#[test]
fn the_sound_speed_follows_the_head_that_a_nozzle_builds() {
    let text = "dimensions = 2\nduration = 3\nsolver.spacing = 0.01\n\
        [[solid]]\ncontainer = true\nshape.box = { min = [0, 0], max = [0.1, 1.2] }\n\
        [[emitter]]\nposition = [0.05, 0.01]\nvelocity = [0, 0.5]\nsize = 0.05\n\
        [[probe]]\nname = \"level\"\nlevel.at = [0.02, 0]";
    let mut simulation = after(3.0, &scene(text, ""), Backend::Cpu);
    let (level, expected) = (probe(&mut simulation, "level"), 0.05 * 0.5 * 3.0 / 0.1);
    assert!((level / expected - 1.0).abs() < 0.05, "{level}");
}
