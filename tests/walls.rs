//! Walls hold the liquid, at the right distance and pressure.

use glam::DVec3;
use malja::{Backend, Scene};

use crate::support::*;

/// A bowl of radius 0.3 about the origin, with a wall this many spacings thick.
fn bowl(dimensions: usize, thickness: f64, fluid: &str) -> Scene {
    let spacing = if dimensions == 2 { 0.02 } else { 0.04 };
    let text = format!(
        "dimensions = {dimensions}\nsolver.spacing = {spacing}\n[[solid]]\n\
         shape.bowl = {{ center = {}, radius = 0.3, thickness = {} }}\n[[fluid]]\n{fluid}",
        vector(dimensions, [0.0; 3]),
        thickness * spacing,
    );
    scene(&text, "")
}

fn resting(dimensions: usize) -> String {
    let inside = vector(dimensions, [0.0, -0.2, 0.0]);
    format!("{}\nconnected_to = {inside}", cuboid(dimensions, [-0.3; 3], [0.3, -0.08, 0.3]))
}

#[test]
fn a_thin_bowl_at_rest_does_not_leak() {
    for (backend, dimensions) in long_runs() {
        for thickness in [2.0, 1.0, 0.25] {
            let scene = bowl(dimensions, thickness, &resting(dimensions));
            let mut simulation = after(0.6, &scene, backend);
            let farthest = quantile(positions(&mut simulation).iter().map(|it| it.length()), 1.0);
            assert_eq!(simulation.stats().removed, 0);
            assert!(farthest < 0.3, "{backend:?}, {dimensions}D, {thickness} thick");
        }
    }
}

#[test]
fn a_thin_bowl_that_is_shaken_does_not_leak() {
    for (backend, dimensions) in long_runs() {
        for (thickness, solver) in [(0.25, 0), (0.25, 1), (0.25, 2), (1.0, 1), (2.0, 0)]
            .map(|(thickness, it)| (thickness, SOLVERS[it]))
            .into_iter()
            .take(if backend == Backend::Gpu { 1 } else { 5 })
        {
            let shaking = format!(
                "{{ amplitude = {}, period = 0.25, ramp = 0.1 }}",
                vector(dimensions, [0.02, 0.01, 0.0])
            );
            let scene = bowl(dimensions, thickness, &resting(dimensions))
                .with("solid.0.motion.oscillate", &shaking);
            let mut simulation = start(&changed(scene.unwrap(), solver), backend);
            // At each half period the bowl is back where it started.
            for _ in 0..2 {
                simulation.advance(0.125).unwrap();
                let is_through = |point: &DVec3| point.y < -0.08 && point.length() > 0.3;
                assert!(
                    !positions(&mut simulation).iter().any(is_through),
                    "{backend:?} {solver} {thickness}"
                );
            }
        }
    }
}

#[test]
fn a_thin_bowl_hit_at_20_metres_a_second_does_not_leak() {
    for (backend, dimensions) in fast_backends().into_iter().flat_map(|it| [(it, 2), (it, 3)]) {
        let thrown = format!(
            "{}\nvelocity = {}",
            cuboid(dimensions, [-0.08, -0.2, -0.08], [0.12, 0.0, 0.08]),
            vector(dimensions, [2.0, -20.0, 0.0])
        );
        for (thickness, method) in
            [(2.0, "wcsph"), (1.0, "wcsph"), (0.25, "wcsph"), (0.25, "dfsph")]
        {
            let scene = bowl(dimensions, thickness, &thrown).with("solver.method", method);
            let mut simulation = start(&scene.unwrap(), backend);
            for _ in 0..10 {
                simulation.advance(0.002).unwrap();
                let is_through = |point: &DVec3| point.y < 0.0 && point.length() > 0.3;
                assert!(!positions(&mut simulation).iter().any(is_through));
            }
            assert!(simulation.stats().center_of_mass[1] > -0.3 && simulation.stats().removed == 0);
        }
    }
}

#[test]
fn liquid_that_goes_over_the_rim_is_removed_and_counted() {
    for (backend, dimensions) in all_backends().into_iter().flat_map(|it| [(it, 2), (it, 3)]) {
        let astride = cuboid(dimensions, [0.16, 0.04, -0.04], [0.48, 0.12, 0.04]);
        let scene = bowl(dimensions, 1.0, &astride).with("solver.compression", "0.05").unwrap();
        let mut simulation = start(&scene, backend);
        let seeded = simulation.stats().particles;
        simulation.advance(1.2).unwrap();
        let (stats, left) = (simulation.stats(), positions(&mut simulation));
        assert!(stats.removed > seeded / 4 && stats.particles > seeded / 4, "{stats:?}");
        assert_eq!((left.len() as u64, stats.particles + stats.removed), (stats.particles, seeded));
    }
}

#[test]
fn a_tank_left_for_ten_seconds_keeps_its_level_and_nothing_climbs_its_walls() {
    for (dimensions, solver) in each_dimension_and_solver() {
        let changes = format!("{solver}; solver.spacing=0.025");
        let mut simulation =
            after(10.0, &tank(dimensions, [0.25, 1.0, 0.2], 0.5, "", &changes), Backend::Cpu);
        let (stats, particles) = (simulation.stats(), simulation.particles().unwrap());
        let heights = || particles.iter().map(|particle| particle.position[1]);
        // A summed density starts without pressure, and the column rings for long after.
        let pressures = (0..60).flat_map(|_| {
            simulation.advance(0.005).unwrap();
            simulation.particles().unwrap()
        });
        let mean_pressure =
            pressures.map(|it| it.pressure).sum::<f64>() / (60 * particles.len()) as f64;
        println!("{dimensions}D {solver}: {mean_pressure} Pa, {stats:?}");
        assert!(stats.kinetic_energy < 0.002 * stats.potential_energy, "it boils");
        assert!((mean_pressure / (1000.0 * 9.81 * 0.25) - 1.0).abs() < 0.1);
        assert!((stats.center_of_mass[1] / 0.25 - 1.0).abs() < 0.01);
        assert!(quantile(heights(), 1.0) < 0.5 + 0.5 * 0.025);
    }
}

#[test]
fn the_first_layer_stands_about_half_a_spacing_off_each_kind_of_solid() {
    for (dimensions, solver) in each_dimension_and_solver() {
        let at = |parts| vector(dimensions, parts);
        let middle = DVec3::new(0.2, 0.2, if dimensions == 3 { 0.2 } else { 0.0 });
        let (center, normal) = (at(middle.into()), DVec3::new(0.28, 0.96, 0.0));
        let from_middle = move |point: DVec3| point - middle;
        let solids: [(String, &dyn Fn(DVec3) -> f64); 5] = [
            (format!("shape.sphere = {{ center = {center}, radius = 0.11 }}"), &|it| {
                from_middle(it).length() - 0.11
            }),
            (
                format!("shape.plane = {{ point = {center}, normal = {} }}", at(normal.into())),
                &|it| from_middle(it).dot(normal),
            ),
            (
                format!(
                    "shape.cylinder = {{ base = {}, radius = 0.09, height = 1 }}",
                    at([0.2, -0.1, 0.2])
                ),
                &|it| from_middle(it).with_y(0.0).length() - 0.09,
            ),
            (cuboid(dimensions, [-1.0; 3], [1.0, 0.107, 1.0]), &|it| it.y - 0.107),
            (
                format!("shape.bowl = {{ center = {center}, radius = 0.12, thickness = 0.02 }}"),
                &|it| {
                    if it.y < 0.17 { (from_middle(it).length() - 0.13).abs() - 0.01 } else { 1.0 }
                },
            ),
        ];
        for (shape, gap) in solids {
            let changes = format!("{solver}; solver.spacing={}", 0.01 * dimensions as f64);
            let scene =
                tank(dimensions, [0.42, 0.8, 0.42], 0.36, &format!("[[solid]]\n{shape}"), &changes);
            let mut simulation = after(0.7, &scene, Backend::Cpu);
            let spacing = simulation.spacing();
            let gaps = positions(&mut simulation).into_iter().map(|point| gap(point) / spacing);
            let first_layer = quantile(gaps.filter(|gap| *gap < 1.0), 0.5);
            assert!(
                (0.3..0.7).contains(&first_layer),
                "{dimensions}D {solver}, {shape}: {first_layer}"
            );
        }
    }
}

#[test]
fn liquid_gets_through_a_neck_six_spacings_wide() {
    for (dimensions, solver) in each_dimension_and_solver() {
        let at = |parts| vector(dimensions, parts);
        let upper = cuboid(dimensions, [-0.14, 0.1, -0.14], [0.14, 0.26, 0.14]);
        let text = format!(
            "dimensions = {dimensions}\nsolver.spacing = 0.02\n\
             [[solid]]\ncontainer = true\n{upper}\n[[solid]]\ncontainer = true\n{}\n\
             [[solid]]\ncontainer = true\n\
             shape.cylinder = {{ base = {}, radius = 0.06, height = 0.1 }}\n[[fluid]]\n{}",
            cuboid(dimensions, [-0.2, -0.3, -0.2], [0.2, 0.0, 0.2]),
            at([0.0; 3]),
            cuboid(dimensions, [-0.14, 0.1, -0.14], [0.14, 0.22, 0.14]),
        );
        let mut simulation = after(3.0, &scene(&text, solver), Backend::Cpu);
        assert!(
            quantile(positions(&mut simulation).iter().map(|it| it.y), 0.7) < 0.0,
            "{dimensions}D {solver}"
        );
        assert_eq!(simulation.stats().removed, 0);
    }
}

#[test]
fn liquid_behind_a_thin_wall_is_not_felt() {
    let with_blocks = |sides: &[f64]| {
        let block = |side: &f64| {
            let (near, far): (f64, f64) = (side * 0.0025, side * 0.2025);
            format!(
                "[[fluid]]\n{}\n",
                cuboid(2, [near.min(far), 0.0, 0.0], [near.max(far), 0.2, 0.0])
            )
        };
        let text = format!(
            "dimensions = 2\nsolver.spacing = 0.02\n[[solid]]\ncontainer = true\n{}\n\
             [[solid]]\n{}\n{}",
            cuboid(2, [-0.2025, 0.0, 0.0], [0.2025, 0.5, 0.0]),
            cuboid(2, [-0.0025, -0.1, 0.0], [0.0025, 0.6, 0.0]),
            sides.iter().map(block).collect::<String>(),
        );
        scene(&text, "")
    };
    for backend in all_backends() {
        let [alone, beside] = [&[-1.0][..], &[-1.0, 1.0]]
            .map(|it| positions(&mut after(0.1, &with_blocks(it), backend)));
        assert!(quantile(alone.iter().zip(&beside).map(|(a, b)| a.distance(*b)), 1.0) < 1e-5);
    }
}

#[test]
fn a_block_dropped_from_far_above_a_floor_lands_within_its_compression() {
    // The lower bounds keep the sound speed from being needlessly high. The corrected scheme's wall
    // damper takes a part of the impact.
    let bounds = [("fast", 0.002..0.01), ("accurate", 0.0005..0.01)];
    for (dimensions, (quality, expected)) in
        [2, 3].into_iter().flat_map(|it| bounds.clone().map(|bound| (it, bound)))
    {
        let text = format!(
            "dimensions = {dimensions}\nsolver.spacing = 0.025\n[[solid]]\n\
             shape.plane = {{ point = {}, normal = {} }}\n[[fluid]]\n{}",
            vector(dimensions, [0.0; 3]),
            vector(dimensions, [0.0, 1.0, 0.0]),
            cuboid(dimensions, [0.0, 2.0, 0.0], [0.2, 2.2, 0.2]),
        );
        let mut simulation =
            after(0.63, &scene(&text, &format!("solver.quality={quality}")), Backend::Cpu);
        let compressions = (0..300).map(|_| {
            simulation.advance(simulation.time_step().min(1e-4)).unwrap();
            simulation.stats().mean_compression
        });
        let peak = quantile(compressions, 1.0);
        assert!(expected.contains(&peak), "{dimensions}D, {quality}: {peak}");
        assert_eq!(simulation.stats().removed, 0);
    }
}
