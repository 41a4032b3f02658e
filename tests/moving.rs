//! Solids that move.

use malja::Backend;

use crate::support::*;

fn paddle(dimensions: usize, solver: &str, rows: &str) -> malja::Scene {
    let paddle = cuboid(dimensions, [0.2, -0.1, -0.1], [0.21, 0.3, 0.1]);
    let rest = format!("[[solid]]\n{paddle}\nmotion.table.rows = {rows}");
    tank(dimensions, [1.6, 1.0, 0.2], 0.16, &rest, &format!("{solver}; solver.spacing=0.04"))
}

#[test]
fn a_paddle_at_a_metre_a_second_pushes_a_wave_and_loses_nothing() {
    let rows = "[[\"time\", \"x\"], [0, 0], [0.2, 0.1], [0.5, 0.4], [0.8, 0.7], [1.0, 0.8]]";
    for (dimensions, solver) in each_dimension_and_solver() {
        let mut simulation = start(&paddle(dimensions, solver, rows), Backend::Cpu);
        let mut fastest: f64 = 0.0;
        for _ in 0..48 {
            simulation.advance(1.0 / 60.0).unwrap();
            fastest = fastest.max(simulation.stats().max_speed);
        }
        assert!((1.0..5.0).contains(&fastest), "{dimensions}D {solver}: {fastest} m/s");
        assert_eq!(simulation.stats().removed, 0);
    }
}

#[test]
fn a_solid_dragged_a_metre_in_one_frame_passes_no_particle() {
    let rows = "[{ time = 0, x = 0 }, { time = 0.016666, x = 1 }]";
    for (dimensions, solver) in each_dimension_and_solver() {
        let scene = paddle(dimensions, solver, rows)
            .with("solid.1.shape.box.max", &vector(dimensions, [0.21, 1.1, 0.3]))
            .unwrap();
        let mut simulation = start(&scene, Backend::Cpu);
        let behind = positions(&mut simulation).iter().filter(|point| point.x < 0.205).count();
        simulation.advance(1.0 / 60.0).unwrap();
        assert_eq!(
            positions(&mut simulation).iter().filter(|point| point.x < 1.205).count(),
            behind
        );
        assert_eq!(simulation.stats().removed, 0);
        // The paddle peaks at 90 m/s.
        assert!(
            simulation.stats().max_speed < 8.0 * 90.0,
            "{dimensions}D {solver}: {:?}",
            simulation.stats()
        );
    }
}

#[test]
fn a_gate_holds_the_water_until_it_lifts() {
    for backend in all_backends() {
        let mut simulation = after(0.5, &scene("gate-2d", "solver.spacing=0.066"), backend);
        assert!(positions(&mut simulation).iter().all(|point| point.x < 0.4));
        simulation.advance(0.7).unwrap();
        assert!(simulation.stats().center_of_mass[0] > 0.45, "{backend:?}");
    }
}

/// In a tank that accelerates upwards at a, the water weighs m (g + a).
#[test]
fn water_feels_its_tanks_acceleration() {
    for (backend, dimensions) in long_runs() {
        let probes = format!(
            "[[probe]]\nname = \"load\"\nforce.on = \"tank\"\n[[probe]]\nname = \"floor\"\n\
             rides = \"tank\"\npressure.at = {}",
            vector(dimensions, [0.12, 0.0, 0.12])
        );
        let changes = format!(
            "solver.quality=accurate; solver.spacing=0.03; solid.tank.motion.oscillate={{ \
             amplitude = {}, period = 0.8, ramp = 0.4 }}",
            vector(dimensions, [0.0, 0.06, 0.0])
        );
        let mut simulation =
            after(0.6, &tank(dimensions, [0.24, 0.6, 0.24], 0.3, &probes, &changes), backend);
        let pressure = 1000.0 * 0.3 * (9.81 + 0.06 * (std::f64::consts::TAU / 0.8).powi(2));
        let load = pressure * 0.24_f64.powi(dimensions as i32 - 1);
        assert!((probe(&mut simulation, "load_y") / load + 1.0).abs() < 0.02);
        assert!((probe(&mut simulation, "floor") / pressure - 1.0).abs() < 0.04);
    }
}

#[test]
fn a_rising_floor_throws_a_lone_drop() {
    let text = "dimensions = 2\ngravity = [0, 0]\nsolver.spacing = 0.1\n\
        [[solid]]\nshape.plane = { point = [0, 0], normal = [0, 1] }\n\
        motion.table.rows = [{ time = 0, y = 0 }, { time = 0.3, y = 0.2 }]\n\
        [[fluid]]\nshape.box = { min = [0, 0], max = [0.1, 0.1] }";
    for backend in all_backends() {
        let speed = after(0.3, &scene(text, ""), backend).particles().unwrap()[0].velocity[1];
        assert!(
            (0.95..1.3).contains(&speed),
            "{backend:?}: {speed} m/s, from a floor that peaks at 1"
        );
    }
}

#[test]
fn a_full_chamber_that_a_gate_opens_gains_no_energy() {
    let changes = "solver.quality=accurate; solver.spacing=0.02; solid.tank.shape.box={ min \
                 = [0, 0], max = [1.6, 0.6] }";
    let mut simulation = start(&scene("gate-2d", changes), Backend::Cpu);
    let first = simulation.stats().potential_energy;
    for _ in 0..20 {
        simulation.advance(0.1).unwrap();
        let stats = simulation.stats();
        assert!(stats.kinetic_energy + stats.potential_energy < 1.02 * first, "{stats:?}");
    }
}

#[test]
fn a_spinning_vessel_keeps_its_volume() {
    // The liquid takes about 8 s to spin up.
    let mut simulation = after(8.0, &scene("spun-cylinder", "solver.spacing=0.015"), Backend::Cpu);
    let risen = simulation.stats().center_of_mass[1];
    simulation.advance(5.0).unwrap();
    assert!((simulation.stats().center_of_mass[1] / risen - 1.0).abs() < 0.005);
}

#[test]
fn a_solid_towed_along_a_periodic_axis_comes_round_again() {
    let text = "dimensions = 2\ngravity = [0, 0]\nsolver = { quality = \"accurate\", \
                spacing = 0.025 }\n\
        domain = { min = [0, 0], max = [0.4, 0.3], periodic = [true, true] }\n\
        [[solid]]\nshape.sphere = { center = [0.2, 0.15], radius = 0.06 }\n\
        motion.table.rows = [{ time = 0, x = 0 }, { time = 1, x = 1.4 }]\n\
        [[fluid]]\nkinematic_viscosity = 0.005\nshape.box = { min = [0, 0], max = [0.4, 0.3] }";
    for backend in fast_backends() {
        // Three and a half laps on, it lies across the seam.
        let points = positions(&mut after(1.0, &scene(text, "solver.compression=0.05"), backend));
        let gaps = points.iter().map(|it| it.x.min(0.4 - it.x).hypot(it.y - 0.15) - 0.06);
        assert!((0.0..0.025).contains(&quantile(gaps, 0.0)), "{backend:?}");
    }
}
