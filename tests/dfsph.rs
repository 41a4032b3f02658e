//! What is particular to DFSPH. The tests of walls, motions, probes and flow take it as one solver
//! among three.

use malja::Backend;

use crate::support::*;

#[test]
fn still_water_has_the_pressure_of_its_depth_and_its_tank_carries_its_weight() {
    for (backend, dimensions) in long_runs().into_iter().chain([(Backend::Reference, 2)]) {
        let probes = format!(
            "[[probe]]\nname = \"load\"\nforce.on = \"tank\"\n[[probe]]\nname = \"deep\"\n\
             pressure.at = {}",
            vector(dimensions, [0.12, 0.12, 0.12])
        );
        let changes = "solver.method=dfsph; solver.compression=0.001; solver.spacing=0.03";
        let scene = tank(dimensions, [0.24, 0.8, 0.24], 0.48, &probes, changes);
        let mut simulation = start(&scene, backend);
        // It starts under that pressure, and so does not fall and strike the floor. In 3D it still
        // settles into the tank's edges with a jolt; see `docs/validation.md`.
        assert!((probe(&mut simulation, "deep") / (9810.0 * 0.36) - 1.0).abs() < 0.05);
        while simulation.time() < 0.3 {
            simulation.advance(simulation.time_step()).unwrap();
            let error = probe(&mut simulation, "deep") / (9810.0 * 0.36) - 1.0;
            assert!(dimensions == 3 || error.abs() < 0.2, "{backend:?}: {error}");
        }
        let weight = 9810.0 * 0.48 * 0.24_f64.powi(dimensions as i32 - 1);
        let load = mean_probe(&mut simulation, "load_y", 0.3) / -weight;
        let pressure = mean_probe(&mut simulation, "deep", 0.3) / (9810.0 * 0.36);
        assert!((load - 1.0).abs() < 0.02, "{backend:?} {dimensions}D: {load}");
        assert!((pressure - 1.0).abs() < 0.05, "{backend:?} {dimensions}D: {pressure}");
    }
}

#[test]
fn every_step_of_a_dam_break_and_of_a_fall_holds_the_compression() {
    let fall = "fluid.0.shape.box={ min = [0.5, 0.7], max = [0.9, 1.0] }";
    let runs = [("dam-break-2d", 1500, ""), ("dam-break-2d", 800, fall), ("dam-break", 2500, "")];
    for (name, particles, change) in runs {
        for compression in [1e-2, 1e-3, 1e-4] {
            let changes = format!(
                "solver.method=dfsph; solver.particles={particles}; \
                 solver.compression={compression}; {change}"
            );
            let (mut simulation, mut worst) = (start(&scene(name, &changes), Backend::Cpu), 0.0);
            while simulation.time() < 1.0 {
                simulation.advance(simulation.time_step()).unwrap();
                worst = simulation.stats().mean_compression.max(worst);
            }
            assert!((0.2..1.0).contains(&(worst / compression)), "{name}, {changes}: {worst}");
        }
    }
}

#[test]
fn the_step_shortens_in_a_splash_and_lengthens_again() {
    let scene = scene("dam-break-2d", "solver.method=dfsph; solver.particles=400");
    for backend in all_backends() {
        let mut simulation = start(&scene, backend);
        let (first, mut steps) = (simulation.time_step(), Vec::new());
        for _ in 0..120 {
            simulation.advance(1.0 / 60.0).unwrap();
            steps.push(simulation.time_step());
            let farthest = simulation.stats().max_speed * simulation.time_step();
            assert!(farthest < 0.8 * simulation.spacing(), "{backend:?}: {farthest}");
        }
        let mut from_splash = steps.iter().skip_while(|&&step| step > 0.9 * first);
        assert!(from_splash.any(|&step| step == first), "{backend:?}: {steps:?}");
        assert_eq!(simulation.time(), 2.0);
    }
}

#[test]
fn only_the_method_key_selects_it() {
    let cases = [
        ("", "wcsph"),
        ("solver.compression=0.002", "wcsph"),
        ("solver.compression=0.001; solver.quality=fast", "wcsph"),
        ("solver.method=dfsph", "dfsph"),
        ("solver.compression=0.001; solver.quality=accurate", "wcsph"),
        ("solver.compression=0.001; solver.sound_speed=50", "wcsph"),
        ("solver.compression=0.001; solver.cfl=0.3", "wcsph"),
        ("solver.compression=0.001; solver.density_method=continuity", "wcsph"),
        ("solver.quality=accurate; solver.method=dfsph", "dfsph"),
    ];
    for (changes, method) in cases {
        let text = scene("bowl", changes).to_toml();
        assert!(text.contains(&format!("method = \"{method}\"")), "{changes}");
        assert_eq!(scene(&text, "").to_toml(), text);
    }
    let folder = folder();
    for key in ["sound_speed=30", "density_method=continuity", "shifting=1"] {
        let line = format!("run --dry-run --method dfsph --set solver.{key}");
        malja(&folder, &line).exits(2).says(&[key, "with `dfsph`"]);
    }
}

/// This scene starts compressed at the edges of its solids, and is eased apart.
#[test]
fn a_short_given_step_is_kept_and_starts_as_calmly_as_a_derived_one() {
    for backend in all_backends() {
        let [derived, given] = ["", "solver.time_step=2e-5"].map(|step| {
            start(&scene("every-shape-2d", &format!("solver.method=dfsph; {step}")), backend)
        });
        let [derived, mut given] = [derived, given].map(|mut it| (positions(&mut it), it));
        let apart = derived.0.iter().zip(&given.0).map(|(a, b)| a.distance(*b));
        assert!(quantile(apart, 1.0) < 0.05 * given.1.spacing(), "{backend:?}");
        let step = given.1.time_step();
        given.1.advance(40.0 * step).unwrap();
        assert!(step <= 2e-5 && given.1.time_step() == step);
        assert!(
            given.1.stats().max_speed < derived.1.stats().max_speed + 0.5,
            "{:?}",
            given.1.stats()
        );
    }
}
