//! The `accurate` quality against closed forms: the shortest of `malja validate`'s cases, and more.
//! `.ci/run` runs the others.

use std::f64::consts::{PI, TAU};

use malja::Backend;

use crate::support::*;

fn assert_passes(cases: &str, backend: Backend) {
    let line =
        format!("validate {cases} --quick --threads 1 --backend {} --out . --json", backend.name());
    let folder = folder();
    let report = malja(&folder, &line).exits(0).json();
    for (entry, name) in report["cases"].as_array().unwrap().iter().zip(cases.split(' ')) {
        assert_eq!((&entry["name"], &entry["status"]), (&name.into(), &"passed".into()));
        assert!(!entry["figures"].as_array().unwrap().is_empty());
        assert!(std::fs::read(folder.join(format!("{name}.png"))).unwrap().starts_with(b"\x89PNG"));
    }
}

#[test]
fn still_water() {
    assert_passes("still-water-2d still-bowl-2d", Backend::Cpu);
}

#[test]
fn channel_flow() {
    fast_backends().into_iter().for_each(|backend| assert_passes("channel-2d", backend));
}

#[test]
fn a_case_that_misses_its_bar_fails_and_one_without_its_data_is_not_run() {
    let folder = folder();
    let line = "validate sloshing-2d cavity-2d --quick --set solver.artificial_viscosity=3 --json";
    let report = malja(&folder, line).exits(1).says(&["1 of 2 cases failed"]).json();
    assert_eq!([0, 1].map(|it| &report["cases"][it]["status"]), ["failed", "not-run"]);
    malja(&folder, "validate cavity").exits(2).says(&["did you mean `cavity-2d`"]);
    malja(&folder, "validate --set gravity=[0,-1]").exits(2).says(&["[solver]"]);
}

/// Three figures of Ghia, Ghia and Shin (1982), for a Reynolds number of 100.
#[test]
fn the_cavity_has_ghias_extremes() {
    let probes = "probe=[{ name = \"a\", velocity.at = [0.5, 0.4531] }, \
                  { name = \"b\", velocity.at = [0.2344, 0.5] }, { name = \"c\", \
                 velocity.at = [0.8047, 0.5] }]";
    let mut simulation =
        after(12.0, &scene("cavity-2d", &format!("solver.spacing=0.025; {probes}")), Backend::Cpu);
    for (column, expected) in [("a_vx", -0.2109), ("b_vy", 0.1753), ("c_vy", -0.2453)] {
        let found = mean_probe(&mut simulation, column, 1.0);
        assert!((found - expected).abs() < 0.03, "{column}: {found}");
    }
}

/// Between a fixed plate and a sliding one the profile ends as a straight line.
#[test]
fn a_sliding_wall_shears_the_liquid_evenly_in_3d() {
    let text = "gravity = [0, 0, 0]\nsolver = { quality = \"accurate\", spacing = 0.01 }\n\
        domain = { min = [0, -1, 0], max = [0.07, 1, 0.07], periodic = [true, false, true] }\n\
        [[solid]]\nno_slip = true\nshape.plane = { point = [0, 0, 0], normal = [0, 1, 0] }\n\
        [[solid]]\nsurface_velocity = [0.3, 0, 0.4]\nshape.plane = { point = [0, 0.1, 0], normal = [0, -1, 0] }\n\
        [[fluid]]\nkinematic_viscosity = 0.02\nshape.box = { min = [0, 0, 0], max = [0.07, \
        0.1, 0.07] }";
    for backend in fast_backends() {
        let particles = after(0.3, &scene(text, ""), backend).particles().unwrap();
        assert_eq!(particles.len(), 490);
        for particle in particles {
            let ([x, y, z], [u, _, w]) = (particle.position, particle.velocity);
            assert!((u - 3.0 * y).hypot(w - 4.0 * y) < 0.01, "{particle:?}");
            assert!([x, z].iter().all(|it| (-1e-7..0.0700001).contains(it)));
        }
    }
}

/// Halving the step must quarter the error, in a flow that only pressure and gravity drive. The
/// corrected scheme's acoustic damper and shock viscosity are explicit, and so of first order.
#[test]
fn the_step_is_of_second_order_but_for_dissipation() {
    for (quality, expected_order) in [("fast", 1.8..2.4), ("accurate", 0.9..2.2)] {
        let order = measure_time_order(quality);
        assert!(expected_order.contains(&order), "{quality}: {order}");
    }
}

fn measure_time_order(quality: &str) -> f64 {
    let ending = |step: f64| {
        let changes = format!(
            "solver.quality={quality}; solver.spacing=0.05; solver.time_step={step}; output.fps=10; \
             solver.artificial_viscosity=0; solver.density_diffusion=0"
        );
        let free = "dimensions = 2\n[[fluid]]\nvelocity = [1, 0.1]\n\
                 shape.box = { min = [0, 0], max = [0.4, 0.4] }\n\
                    [[fluid]]\nvelocity = [0.95, 0]\n\
                 shape.box = { min = [0.4, 0], max = [0.8, 0.4] }";
        positions(&mut after(0.1, &scene(free, &changes), Backend::Reference))
    };
    let [coarse, medium, fine] = [2e-3, 1e-3, 5e-4].map(ending);
    let apart = |a: &[glam::DVec3], b: &[glam::DVec3]| {
        a.iter().zip(b).map(|(a, b)| a.distance(*b)).sum::<f64>()
    };
    (apart(&coarse, &medium) / apart(&medium, &fine)).log2()
}

#[test]
fn liquid_at_rest_starts_without_a_jolt_in_a_curved_vessel() {
    for (name, spacing) in [("still-bowl-2d", 0.02), ("still-bowl", 0.05)] {
        let mut simulation =
            start(&scene(name, &format!("solver.spacing={spacing}")), Backend::Cpu);
        let count = simulation.stats().particles as f64;
        let weight = count * 9810.0 * f64::powi(spacing, if name == "still-bowl" { 3 } else { 2 });
        // Unsettled, the load swings by over a tenth. The first steps lack the damping forces of
        // the residual motion, which settling has just removed.
        for sample in 0..60 {
            let error = probe(&mut simulation, "load_y") / weight + 1.0;
            assert!(error.abs() < if sample < 3 { 0.01 } else { 0.005 }, "{name}: {error}");
            simulation.advance(0.005).unwrap();
        }
    }
}

#[test]
fn thick_liquids_are_stable_and_the_summary_names_the_limit() {
    let folder = folder();
    for (quality, name) in
        QUALITIES.into_iter().flat_map(|it| [(it, "dam-break"), (it, "dam-break-2d")])
    {
        let (sound, explicit, implicit) = ("sound speed", "explicit", "implicit");
        for (viscosity, asked, method, limit) in [
            (1e-6, "auto", explicit, sound),
            (1e-3, "auto", explicit, sound),
            (1.0, explicit, explicit, "viscosity"),
            (1.0, "auto", implicit, sound),
            (10.0, "auto", implicit, sound),
        ] {
            let line = format!(
                "run {name} --quality {quality} --spacing 0.07 --duration 0.3 --set \
                 solid.tank.no_slip=true --set solver.viscosity_method={asked} \
                 --set fluid.0.kinematic_viscosity={viscosity} --format none --out . --force --json"
            );
            let summary = malja(&folder, &line).exits(0).json();
            assert_eq!(
                [&summary["viscosity_method"], &summary["time_step_limit"]],
                [method, limit],
                "{line}"
            );
            let rows = table(&folder.join("stats.csv")).1;
            assert!(rows.iter().all(|row| row[5] + row[6] < 1.01 * rows[0][6]), "{line}");
        }
    }
}

/// Stokes's second problem: above a floor that swings in its plane, the swing dies off as
/// exp(−y √(ω / 2ν)).
#[test]
fn a_moving_no_slip_floor_drags_liquid_with_a_free_surface() {
    let text = "dimensions = 2\nsolver = { quality = \"accurate\", spacing = 0.005 }\n\
        domain = { min = [0, -1], max = [0.04, 1], periodic = [true, false] }\n\
        [[solid]]\nno_slip = true\nshape.plane = { point = [0, 0], normal = [0, 1] }\n\
        motion.oscillate = { amplitude = [0.01, 0], period = 0.5 }\n\
        [[fluid]]\nkinematic_viscosity = 0.01\nshape.box = { min = [0, 0], max = [0.04, 0.2] }\n\
        [[probe]]\nname = \"p\"\nvelocity.at = [0.02, 0.04]";
    let mut simulation = after(2.0, &scene(text, ""), Backend::Cpu);
    let speeds: Vec<f64> = (0..30)
        .map(|_| simulation.advance(1.0 / 60.0).map(|()| probe(&mut simulation, "p_vx")).unwrap())
        .collect();
    let amplitude =
        0.5 * (quantile(speeds.iter().copied(), 1.0) - quantile(speeds.iter().copied(), 0.0));
    let expected = 0.01 * TAU / 0.5 * (-0.04 * (PI / (0.5 * 0.01)).sqrt()).exp();
    assert!((amplitude / expected - 1.0).abs() < 0.1, "{amplitude} for {expected}");
}
