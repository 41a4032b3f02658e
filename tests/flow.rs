//! The flow against conservation laws, closed forms and other solvers. No reference takes part.

use glam::DVec3;
use malja::{Backend, Scene, Simulation};

use crate::support::*;

/// A column 0.4 by 0.6 in a tank of this length, all times `size` and moved by `shift`.
fn dam_break(dimensions: usize, length: f64, size: f64, shift: f64) -> Scene {
    let from_corner = |max: [f64; 3]| cuboid(dimensions, [shift; 3], max.map(|x| shift + size * x));
    let text = format!(
        "dimensions = {dimensions}\nsolver.spacing = {}\noutput.fps = {}\n\
         [[solid]]\ncontainer = true\n{}\n[[fluid]]\n{}\nkinematic_viscosity = {}",
        size * if dimensions == 2 { 0.02 } else { 0.04 },
        60.0 / size.sqrt(),
        from_corner([length, 1.0, 0.2]),
        from_corner([0.4, 0.6, 0.2]),
        1e-3 * size.powf(1.5),
    );
    scene(&text, "")
}

fn front(simulation: &mut Simulation) -> f64 {
    quantile(positions(simulation).iter().map(|position| position.x), 0.999)
}

fn energy(simulation: &Simulation) -> f64 {
    simulation.stats().kinetic_energy + simulation.stats().potential_energy
}

#[test]
fn with_a_summed_density_colliding_blocks_conserve_momentum_and_angular_momentum() {
    let runs = [(2, "wcsph"), (3, "wcsph"), (2, "dfsph"), (3, "dfsph")];
    for (backend, (dimensions, method)) in
        all_backends().into_iter().flat_map(|it| runs.map(|run| (it, run)))
    {
        let text = format!(
            "dimensions = {dimensions}\ngravity = {}\nsolver.spacing = 0.02\n\
             [[fluid]]\n{}\nvelocity = {}\n[[fluid]]\n{}\nvelocity = {}",
            vector(dimensions, [0.0; 3]),
            cuboid(dimensions, [0.0; 3], [0.16, 0.16, 0.1]),
            vector(dimensions, [1.0, 0.2, 0.1]),
            cuboid(dimensions, [0.18, 0.07, 0.01], [0.3, 0.19, 0.11]),
            vector(dimensions, [-0.8, 0.0, 0.0]),
        );
        let mut simulation =
            start(&scene(&text, &format!("solver.quality=fast; solver.method={method}")), backend);
        let mut momenta = |seconds| {
            simulation.advance(seconds).unwrap();
            let particles = simulation.particles().unwrap();
            let mean = |of: fn(DVec3, DVec3) -> DVec3| {
                let each = particles.iter().map(|it| of(it.position.into(), it.velocity.into()));
                each.sum::<DVec3>() / particles.len() as f64
            };
            (mean(|_, velocity| velocity), mean(DVec3::cross), simulation.stats().kinetic_energy)
        };
        let (before, later) = (momenta(0.0), momenta(0.06));
        let rounding = if backend == Backend::Reference { 1e-12 } else { 1e-5 };
        assert!(later.2 < 0.9 * before.2, "the blocks did not collide");
        assert!(later.0.distance(before.0) < rounding, "{backend:?}: {before:?} {later:?}");
        assert!(later.1.distance(before.1) < rounding, "{backend:?}: {before:?} {later:?}");
    }
}

#[test]
fn liquid_without_solids_falls_freely() {
    for backend in all_backends() {
        let text = format!("solver.spacing = 0.1\n[[fluid]]\n{}", cuboid(3, [0.0; 3], [0.4; 3]));
        let simulation = after(0.3, &scene(&text, ""), backend);
        let (time, stats) = (simulation.time(), simulation.stats());
        let fallen = 0.5 * 9.81 * time * time;
        assert!((0.2 - stats.center_of_mass[1] - fallen).abs() < 1e-5, "{stats:?}");
        assert!((stats.kinetic_energy / (64.0 * 9.81 * fallen) - 1.0).abs() < 1e-4, "{stats:?}");
    }
}

/// The table is where Taichi, Warp, SPlisHSPlasH and salva agree; see `docs/performance.md`.
#[test]
fn the_dam_break_matches_other_solvers() {
    let table = [
        (0.214, 0.270, 0.50),
        (0.267, 0.205, 0.75),
        (0.366, 0.146, 1.07),
        (0.499, 0.108, 1.44),
        (0.648, 0.089, 1.60),
    ];
    let runs = fast_backends().into_iter().map(|backend| (backend, "quality=fast", 0.01));
    let others = [(Backend::Cpu, "quality=accurate", 0.01), (Backend::Cpu, "method=dfsph", 0.001)];
    for (backend, solver, compression) in runs.chain(others) {
        let changes = format!(
            "solver.{solver}; solver.kernel=cubic-spline; fluid.0.kinematic_viscosity=1e-3; solver.compression={compression}"
        );
        let scene = scene("dam-break", &changes);
        let mut simulation = start(&scene, backend);
        for (x, y, expected_front) in table {
            for _ in 0..6 {
                simulation.advance(1.0 / 60.0).unwrap();
                assert!(simulation.stats().mean_compression <= compression);
            }
            let (center, front) = (simulation.stats().center_of_mass, front(&mut simulation));
            println!("{backend:?} at {:.1} s: {center:.4?}, front {front:.3}", simulation.time());
            assert!((center[0] - x).hypot(center[1] - y) < 0.015);
            assert!((front - expected_front).abs() < 0.06);
        }
    }
}

#[test]
fn a_scene_far_from_the_origin_moves_the_same() {
    for (backend, dimensions) in fast_backends().into_iter().flat_map(|it| [(it, 2), (it, 3)]) {
        let ending = |shift: f64| {
            let scene = dam_break(dimensions, 1.6, 1.0, shift);
            positions(&mut after(0.1, &scene, backend))
        };
        let home = ending(0.0);
        for shift in [-1000.0, 10_000.0] {
            let offset = DVec3::new(shift, shift, if dimensions == 3 { shift } else { 0.0 });
            let moved = ending(shift);
            assert_eq!(moved.len(), home.len());
            let apart = moved.iter().zip(&home).map(|(a, b)| (a - offset).distance(*b));
            assert!(quantile(apart, 1.0) < 1e-4, "{backend:?} {dimensions}D at {shift}");
        }
    }
}

#[test]
fn a_scene_of_any_size_has_the_same_scaled_front() {
    for (backend, dimensions) in fast_backends().into_iter().flat_map(|it| [(it, 2), (it, 3)]) {
        let fronts = [1.0, 0.01, 100.0_f64].map(|size| {
            let scene = dam_break(dimensions, 1.6, size, 0.0);
            front(&mut after(0.3 * size.sqrt(), &scene, backend)) / size
        });
        assert!(fronts[0] > 0.9);
        assert!(fronts.iter().all(|it| (it / fronts[0] - 1.0).abs() < 0.03), "{fronts:?}");
    }
}

#[test]
fn tanks_of_odd_lengths_gain_no_energy() {
    for (dimensions, solver) in [(2, 0), (3, 0), (2, 2), (3, 2)] {
        for length in [0.403, 0.411, 0.429, 0.517, 0.733, 1.009, 1.251] {
            let mut simulation = start(
                &changed(dam_break(dimensions, length, 1.0, 0.0), SOLVERS[solver]),
                Backend::Cpu,
            );
            let (first, count) = (energy(&simulation), simulation.stats().particles);
            for _ in 0..60 {
                simulation.advance(1.0 / 60.0).unwrap();
                assert!(energy(&simulation) < 1.02 * first, "{dimensions}D, {length} m");
            }
            assert_eq!(simulation.stats().particles, count);
        }
    }
}

#[test]
fn no_count_kernel_or_viscosity_makes_the_bowl_explode() {
    let counts = [1, 10, 100, 1500].map(|count| format!("solver.particles={count}"));
    let kernels = KERNELS.into_iter().flat_map(|kernel| {
        [1.5, 2.0, 3.0].map(|support| format!("solver.kernel={kernel}; solver.support={support}"))
    });
    let viscosities = [0.0, 1e-3, 0.1, 10.0].map(|it| format!("fluid.0.kinematic_viscosity={it}"));
    for (index, change) in counts.into_iter().chain(kernels).chain(viscosities).enumerate() {
        // In 3D the solvers take turns, so that each meets each kernel and each support.
        let in_3d = ("bowl", SOLVERS[(index + index.div_ceil(3)) % 3]);
        for (name, solver) in SOLVERS.map(|it| ("bowl-2d", it)).into_iter().chain([in_3d]) {
            let scene = scene(name, &format!("solver.particles=200; {solver}; {change}"));
            let mut simulation = start(&scene, Backend::Cpu);
            let first = energy(&simulation);
            for _ in 0..20 {
                simulation.advance(0.04).unwrap();
                assert!(energy(&simulation) < 1.02 * first, "{name}, {solver}: {change}");
            }
        }
    }
}

#[test]
fn every_kernel_survives_a_splash_with_continuity() {
    for (backend, dimensions) in long_runs() {
        let name = if dimensions == 2 { "dam-break-2d" } else { "dam-break" };
        let kernels = if backend == Backend::Cpu { &KERNELS[..] } else { &KERNELS[3..] };
        for kernel in kernels {
            let changes =
                format!("solver.particles=500; solver.quality=accurate; solver.kernel={kernel}");
            let mut simulation = start(&scene(name, &changes), backend);
            let before = simulation.stats().potential_energy;
            simulation.advance(1.0).unwrap();
            let stats = simulation.stats();
            assert!(stats.kinetic_energy + stats.potential_energy < before, "{name}, {kernel}");
        }
    }
}
