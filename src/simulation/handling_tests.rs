//! Tests of what the viewer does to a running simulation: its hand, and its changes of settings.

use glam::DVec3;

use super::compare::{compare_solver, disordered};
use super::handling::Handling;
use super::{Backend, Check, Plan, Simulation, Stroke, Target, Touch};
use crate::scene::Scene;
use crate::skip::skip;

const SOLVERS: [&str; 3] =
    ["solver.quality=fast", "solver.quality=accurate", "solver.method=dfsph"];

fn changed(scene: &Scene, changes: &str) -> Scene {
    let changes = changes.split(';').filter_map(|change| change.split_once('='));
    changes.fold(scene.clone(), |scene, (key, value)| scene.with(key, value).unwrap())
}

/// A closed cube of 0.5 m from the origin, 0.2 m full.
fn tank(dimensions: usize, changes: &str) -> Scene {
    let list = |parts: [f64; 3]| format!("{:?}", &parts[..dimensions]);
    let text = format!(
        "dimensions = {dimensions}\nsolver.spacing = {}\n\
         [[solid]]\nname = 'tank'\ncontainer = true\nno_slip = true\nshape.box = {{ min = {zero}, max = {} }}\n\
         [[fluid]]\nshape.box = {{ min = {zero}, max = {} }}\nkinematic_viscosity = 0.02\n\
         [[probe]]\nname = 'depth'\nlevel.at = {}",
        if dimensions == 2 { 0.025 } else { 0.05 },
        list([0.5; 3]),
        list([0.5, 0.2, 0.5]),
        list([0.25, 0.0, 0.25]),
        zero = list([0.0; 3]),
    );
    changed(&Scene::from_toml(&text).unwrap(), changes)
}

fn targets() -> Vec<Target> {
    let gpu = Target::choose(&Backend::Gpu.into()).map_err(skip).ok();
    [Target::Reference, Target::Cpu { threads: 1 }].into_iter().chain(gpu).collect()
}

fn handled(scene: &Scene, target: &Target) -> Plan {
    let mut plan = Plan::new(scene, target.clone()).unwrap();
    plan.allow_hand();
    plan
}

fn on_cpu(scene: &Scene) -> Simulation {
    Simulation::start(handled(scene, &Target::Cpu { threads: 1 })).unwrap()
}

fn center(simulation: &Simulation) -> DVec3 {
    simulation.stats().center_of_mass.into()
}

fn stroke(stroke: Stroke, x: f64, y: f64) -> Touch {
    Touch::Liquid { stroke, point: DVec3::new(x, y, 0.0), axis: DVec3::NEG_Z, radius: 0.12 }
}

#[test]
fn each_backend_agrees_with_the_reference_under_a_hand() {
    let shaken = Touch::Solids { shift: DVec3::new(1.0, 0.5, 0.0), turn: DVec3::Z };
    for target in &targets()[1..] {
        for (dimensions, solver) in [(2, SOLVERS[0]), (3, SOLVERS[1]), (2, SOLVERS[2])] {
            for touch in [stroke(Stroke::Pull, 0.3, 0.1), shaken] {
                let (mut plan, mut handling) =
                    (handled(&tank(dimensions, solver), target), Handling::default());
                handling.touch = stroke(Stroke::Pull, 0.2, 0.1);
                handling.advance(&plan, 1e-3);
                handling.touch = touch;
                let mut solver = plan.target.solver(&plan.model, &disordered(&plan, 1)).unwrap().0;
                let checks = compare_solver(&mut *solver, &mut plan, handling).unwrap();
                assert!(checks.iter().all(Check::passed), "{target}, {touch:?}: {checks:?}");
            }
        }
    }
}

/// Settings change between two pours, and the counts and the ids carry on.
#[test]
fn the_hand_pours_until_there_is_no_room() {
    for target in targets() {
        let scene = tank(2, "solver.spacing=0.04");
        let mut plain = Simulation::start(handled(&scene, &target)).unwrap();
        let (seeded, mut simulation) =
            (plain.plan.seeded, plain.continued_to_pour(&scene, target.clone()).unwrap());
        assert!(simulation.hand_can_pour() && !plain.hand_can_pour());
        simulation.advance(0.05).unwrap();
        assert_eq!(simulation.stats().emitted, 0);
        simulation.touch(Touch::Pour(DVec3::new(0.1, 0.42, 0.0)));
        simulation.advance(0.2).unwrap();
        let (first, particles) = (simulation.stats().emitted, simulation.particles().unwrap());
        let newest = DVec3::from(particles[particles.len() - 1].position);
        assert!(
            first > 10 && newest.distance(DVec3::new(0.1, 0.42, 0.0)) < 0.08,
            "{first}: {newest}"
        );
        simulation = simulation.continued_as(&changed(&scene, "gravity=[0, -9]"), target).unwrap();
        assert_eq!(simulation.stats().emitted, first);
        simulation.advance(0.8).unwrap();
        assert!(simulation.particles().unwrap().iter().map(|it| it.id).eq(0..2 * seeded));
        assert!(simulation.doubts_about_pouring()[0].contains("full"));
    }
}

/// A lone drop inside the brush obeys dv/dt = rate (u - v), and one outside it feels nothing.
#[test]
fn a_pushed_drop_nears_the_brushs_speed_at_its_rate() {
    let text = "dimensions = 2\ngravity = [0, 0]\nsolver = { spacing = 0.01, time_step = 1e-4, sound_speed = 10 }\n\
                [[fluid]]\nshape.box = { min = [0.995, -0.005], max = [1.005, 0.005] }\n\
                [[fluid]]\nshape.box = { min = [2.995, -0.005], max = [3.005, 0.005] }";
    for target in targets() {
        let mut simulation =
            Simulation::start(handled(&Scene::from_toml(text).unwrap(), &target)).unwrap();
        let (speed, radius) = (simulation.plan.settings.flow_speed, 1.8);
        simulation.touch(Touch::Liquid {
            stroke: Stroke::Push,
            point: DVec3::ZERO,
            axis: DVec3::Z,
            radius,
        });
        simulation.advance(0.05).unwrap();
        let expected = 0.7 * speed * (1.0 - (-2.0 * speed / radius * 0.05).exp());
        let drops = simulation.particles().unwrap();
        assert!(
            (drops[0].velocity[0] / expected - 1.0).abs() < 0.005,
            "{target}: {drops:?} for {expected}"
        );
        assert_eq!(drops[1].velocity, [0.0; 3]);
    }
}

#[test]
fn stirring_drags_the_water_along_and_pulling_lifts_it() {
    for (dimensions, solver) in [2, 3].into_iter().flat_map(|it| SOLVERS.map(|solver| (it, solver)))
    {
        let mut simulation = on_cpu(&tank(dimensions, solver));
        let start = center(&simulation);
        for at in 0..20 {
            simulation.touch(stroke(Stroke::Stir, 0.1 + 0.015 * f64::from(at), 0.15));
            simulation.advance(0.01).unwrap();
        }
        assert!(center(&simulation).x > start.x + 0.015, "{dimensions}D {solver}");
        for at in 0..50 {
            let point = DVec3::new(
                0.25,
                0.1 + 0.005 * f64::from(at),
                if dimensions == 3 { 0.25 } else { 0.0 },
            );
            simulation.touch(Touch::Liquid {
                stroke: Stroke::Pull,
                point,
                axis: DVec3::Z,
                radius: 0.12,
            });
            simulation.advance(0.02).unwrap();
        }
        let lifted =
            simulation.particles().unwrap().iter().filter(|it| it.position[1] > 0.27).count();
        assert!(
            20 * lifted as u64 > simulation.stats().particles,
            "{dimensions}D {solver}: {lifted}"
        );
    }
}

#[test]
fn a_vessel_dragged_a_metre_in_one_frame_follows_slowly_and_loses_nothing() {
    let cpu = || Target::Cpu { threads: 1 };
    let cases = SOLVERS.map(|solver| (cpu(), 2, solver)).into_iter().chain([(cpu(), 3, "")]);
    let others = targets().into_iter().filter(|it| it.backend() != Backend::Cpu);
    for (target, dimensions, solver) in cases.chain(others.map(|it| (it, 2, "solver.spacing=0.05")))
    {
        let mut simulation =
            Simulation::start(handled(&tank(dimensions, solver), &target)).unwrap();
        let (start, settings, spacing) =
            (center(&simulation), simulation.plan.settings, simulation.spacing());
        let depth = simulation.probes().unwrap()[0].1;
        let reach = 0.6 * simulation.plan.extent.size().length();
        for (touch, shift) in
            [(Touch::Solids { shift: DVec3::X, turn: DVec3::ZERO }, reach), (Touch::None, 0.0)]
        {
            simulation.touch(touch);
            for _ in 0..150 {
                simulation.advance(0.02).unwrap();
                assert!(
                    spacing * simulation.walls().unwrap().solids.0[0].drive.velocity.length()
                        < 0.1 * settings.sound_speed
                );
                assert!(
                    simulation.stats().max_speed < 1.5 * settings.flow_speed,
                    "{target} {solver}"
                );
            }
            let moved = center(&simulation) - start;
            assert!(
                moved.distance(shift * DVec3::X) < 0.25 * spacing,
                "{target} {solver}: {moved}"
            );
            assert!(
                (simulation.probes().unwrap()[0].1 - depth).abs() < 0.5 * spacing,
                "{target} {solver}"
            );
        }
        assert_eq!(simulation.stats().removed, 0);
    }
}

/// In a tank of width w tilted by θ, liquid of depth h has its centre w² tan θ / 12 h along the floor.
#[test]
fn the_water_in_a_tilted_tank_lies_level() {
    let mut simulation = on_cpu(&tank(2, "solver.quality=accurate"));
    simulation.touch(Touch::Solids { shift: DVec3::ZERO, turn: -0.4 * DVec3::Z });
    simulation.advance(4.0).unwrap();
    let (shape, units) =
        (simulation.walls().unwrap().solids.0[0].shape.clone(), simulation.plan.units);
    let along = units.spacing * shape.to_local(units.to_solver(center(&simulation))).x;
    let expected = 0.25 * 0.4_f64.tan() / (12.0 * 0.2);
    assert!((along / expected - 1.0).abs() < 0.05, "{along} for {expected}");
    assert!(units.to_metres(shape.bounds().unwrap().min).y.abs() < 1e-6, "it stands on the floor");
}

#[test]
fn a_carried_solid_with_a_motion_of_its_own_has_the_rates_of_its_path() {
    let spun = "solid.0.motion.spin={ angular_velocity = [0, 2, 1], pivot = [0.1, 0, 0] }";
    let mut simulation = on_cpu(&tank(3, spun));
    simulation.touch(Touch::Solids {
        shift: DVec3::new(0.2, 0.3, 0.0),
        turn: DVec3::new(0.5, 0.0, -0.6),
    });
    simulation.advance(0.03).unwrap();
    let [before, now, after] = [(); 3].map(|()| {
        simulation.take_steps(1).unwrap();
        simulation.walls().unwrap().solids.0[0].clone()
    });
    let (corner, dt) = (now.shape.half, simulation.time_step());
    let [a, b, c] = [&before, &now, &after].map(|it| it.shape.to_world(corner));
    let arm = b - now.shape.center;
    let (velocity, acceleration) = ((c - a) / (2.0 * dt), (a - 2.0 * b + c) / (dt * dt));
    assert!(now.drive.velocity_at(arm).distance(velocity) < 1e-3 * velocity.length());
    assert!(now.drive.acceleration_at(arm).distance(acceleration) < 1e-3 * acceleration.length());
}

#[test]
fn an_idle_hand_and_timed_steps_leave_the_flow_as_it_is() {
    let scene = changed(&Scene::builtin("gate-2d").unwrap(), "solver.particles=200");
    for target in targets() {
        let mut plain = Simulation::start(Plan::new(&scene, target.clone()).unwrap()).unwrap();
        let mut watched = Simulation::start(handled(&scene, &target)).unwrap();
        for _ in 0..5 {
            watched.times_next_step = true;
            [&mut plain, &mut watched].into_iter().for_each(|it| it.take_steps(7).unwrap());
        }
        let pairs = plain.particles().unwrap().into_iter().zip(watched.particles().unwrap());
        let gaps = pairs.map(|(a, b)| DVec3::from(a.position).distance(b.position.into()));
        assert!(gaps.fold(0.0, f64::max) < 1e-6, "{target}");
        assert!(target.is_hardware_gpu() || watched.stage_seconds.len() == 4);
    }
}

#[test]
fn a_run_that_goes_on_with_the_same_settings_flows_as_before() {
    for target in targets() {
        let gate =
            "solver.particles=200; solid.gate.motion.table.rows=[{time=0,y=0},{time=0.3,y=0.6}]";
        let scene = changed(&Scene::builtin("gate-2d").unwrap(), gate);
        let mut first = Simulation::start(handled(&scene, &target)).unwrap();
        first.advance(0.207).unwrap();
        let mut second = first.continued_as(&scene, target.clone()).unwrap();
        assert_eq!(first.time(), second.time());
        let start = center(&first);
        [&mut first, &mut second]
            .into_iter()
            .for_each(|it| it.step_towards(0.4, u64::MAX).unwrap());
        let (gap, way) = (center(&first).distance(center(&second)), center(&first).distance(start));
        assert!(gap < 0.01 * way, "{target}: {gap} of {way}");
    }
}

#[test]
fn every_setting_of_the_panel_changes_in_full_flow_without_a_burst() {
    let changes = [
        "solver.method=dfsph",
        "solver.compression=0.0005",
        "solver.method=wcsph",
        "solver.compression=0.05",
        "solver.kernel=cubic-spline",
        "solver.compression=0.01",
        "solver.quality=accurate",
        "solver.kernel=poly6-spiky",
        "solver.quality=fast",
        "fluid.0.kinematic_viscosity=0.05",
    ];
    for (name, count) in [("dam-break-2d", 600), ("dam-break", 1500)] {
        let mut scene =
            changed(&Scene::builtin(name).unwrap(), &format!("solver.particles={count}"));
        let mut simulation = on_cpu(&scene);
        simulation.advance(0.3).unwrap();
        let energy = |it: &Simulation| it.stats().kinetic_energy + it.stats().potential_energy;
        for change in changes {
            let before = energy(&simulation);
            scene = changed(&scene, change);
            simulation = simulation.continued_as(&scene, simulation.plan.target.clone()).unwrap();
            simulation.advance(0.1).unwrap();
            assert!(
                energy(&simulation) < 1.05 * before,
                "{name}, {change}: {} from {before}",
                energy(&simulation)
            );
        }
        let ids = simulation.particles().unwrap().into_iter().map(|it| it.id);
        assert!(ids.eq(0..simulation.plan.seeded));
    }
}

#[test]
fn a_change_of_gravity_changes_the_weight_and_none_at_all_lets_fast_water_fly_on() {
    let scene = changed(
        &tank(2, "solver.quality=accurate"),
        "probe.0={ name = 'load', force.on = 'tank' }",
    );
    let mut simulation = on_cpu(&scene);
    let target = simulation.plan.target.clone();
    let mut simulation =
        simulation.continued_as(&changed(&scene, "gravity=[0, -25]"), target.clone()).unwrap();
    simulation.advance(1.0).unwrap();
    let weight = -simulation.probes().unwrap()[1].1;
    assert!((weight / (25.0 * 1000.0 * 0.5 * 0.2) - 1.0).abs() < 0.01, "{weight}");

    let scene = changed(&Scene::builtin("dam-break-2d").unwrap(), "solver.particles=600");
    let mut simulation = on_cpu(&scene);
    simulation.advance(0.35).unwrap();
    let mut weightless =
        simulation.continued_as(&changed(&scene, "gravity=[0, 0]"), target).unwrap();
    weightless.advance(1.0).unwrap();
    assert!(center(&weightless).y > 0.3 && weightless.record.worst_mean_compression < 0.01);
}

#[test]
fn still_water_bears_far_less_gravity() {
    for (solver, gravity) in SOLVERS.into_iter().flat_map(|it| [0.0, 0.01, 0.2].map(|g| (it, g))) {
        let scene = tank(2, solver);
        let mut simulation = on_cpu(&scene);
        simulation.advance(1.0).unwrap();
        let light = changed(&scene, &format!("gravity=[0, -{gravity}]"));
        let mut simulation =
            simulation.continued_as(&light, simulation.plan.target.clone()).unwrap();
        simulation.advance(0.3).unwrap();
        let (stats, worst) = (simulation.stats(), simulation.record.worst_mean_compression);
        assert!(stats.max_speed < 0.25 && worst < 0.01, "{solver}, {gravity}: {stats:?}, {worst}");
    }
}

#[test]
fn a_soft_liquid_that_is_made_stiff_gets_its_volume_back_gently() {
    for solver in SOLVERS {
        let stiff = changed(&tank(2, solver), "solver.compression=0.003");
        let [mut soft, mut expected] =
            [&changed(&stiff, "solver.compression=0.1"), &stiff].map(on_cpu);
        [&mut soft, &mut expected].into_iter().for_each(|it| it.advance(1.5).unwrap());
        let mut stiffened = soft.continued_as(&stiff, soft.plan.target.clone()).unwrap();
        for _ in 0..50 {
            stiffened.advance(0.02).unwrap();
            assert!(stiffened.stats().max_speed < 0.6, "{solver}: {:?}", stiffened.stats());
        }
        let height = center(&stiffened).y / center(&expected).y;
        assert!((height - 1.0).abs() < 0.015, "{solver}: {height}");
    }
}

#[test]
fn balls_without_liquid_go_on_from_where_they_are() {
    let scene = Scene::from_toml("[[ball]]\nposition = [0, 50, 0]\nradius = 0.1").unwrap();
    for target in targets() {
        let mut first = Simulation::start(handled(&scene, &target)).unwrap();
        first.advance(0.5).unwrap();
        let lighter = changed(&scene, "gravity=[0, -2, 0]; solver.integrator=rk4");
        let mut second = first.continued_as(&lighter, target.clone()).unwrap();
        second.advance(1.0).unwrap();
        let expected = 50.0 - 9.81 * (0.125 + 0.5) - 1.0;
        assert!((center(&second).y - expected).abs() < 1e-3, "{target}: {}", center(&second));
    }
}
