//! Balls, springs, cloth and sparks against closed forms, where `malja validate` has no case.

use glam::DVec3;
use malja::{Backend, Ball, Scene};

use crate::support::*;

/// In 2D, each vector loses what follows its `|`.
fn written(dimensions: usize, text: &str, changes: &str) -> Scene {
    let mut pieces = text.split('|');
    let first = format!("dimensions = {dimensions}\n{}", pieces.next().unwrap());
    let rest = pieces.map(|it| if dimensions == 2 { &it[it.find(']').unwrap()..] } else { it });
    scene(&(first + &rest.collect::<String>()), changes)
}

const WEIGHTLESS: &str = "gravity = [0, 0|, 0]\n";
const FLOOR: &str = "[[solid]]\nshape.plane = { point = [0, 0|, 0], normal = [0, 1|, 0] }\n";

fn ball(position: [f64; 2], velocity: [f64; 2], rest: &str) -> String {
    let [[x, y], [vx, vy]] = [position, velocity];
    format!(
        "[[ball]]\nposition = [{x}, {y}|, 0]\nvelocity = [{vx}, {vy}|, 0]\nradius = 0.1\n{rest}\n"
    )
}

fn velocity(ball: &Ball) -> DVec3 {
    ball.velocity.into()
}

fn place(ball: &Ball) -> DVec3 {
    ball.position.into()
}

#[test]
fn a_ball_bounces_to_the_square_of_its_restitution_and_then_rests() {
    for (backend, dimensions) in long_runs() {
        let text = format!(
            "{FLOOR}restitution = 0.6\n{}",
            ball([0.0, 1.1], [0.0; 2], "restitution = 0.9")
        );
        let mut simulation = after(0.7, &written(dimensions, &text, ""), backend);
        let stats = simulation.stats();
        assert!(
            ((stats.kinetic_energy + stats.potential_energy) / 9.81 - 0.1 - 0.36).abs() < 1e-4,
            "{stats:?}"
        );
        simulation.advance(2.0).unwrap();
        let rested = simulation.balls().unwrap()[0];
        assert!(
            (rested.position[1] - 0.1).abs() < 1e-6 && velocity(&rested).length() < 1e-5,
            "{rested:?}"
        );
    }
}

/// The push is 1.5 × 2 m/s. Friction takes a tenth of that, and the loss a quarter of what is left.
#[test]
fn a_bounce_loses_to_friction_and_then_the_fixed_part() {
    let text = format!(
        "{WEIGHTLESS}{FLOOR}kinetic_friction = 0.1\ntangential_loss = 0.25\n{}",
        ball([0.0, 0.3], [3.0, -2.0], "restitution = 0.5")
    );
    for (backend, dimensions) in long_runs() {
        let bounced = after(0.2, &written(dimensions, &text, ""), backend).balls().unwrap()[0];
        assert!(
            velocity(&bounced).distance(DVec3::new(0.75 * 2.7, 1.0, 0.0)) < 1e-5,
            "{bounced:?}"
        );
    }
}

#[test]
fn newtons_cradle_passes_one_ball_on() {
    let row = (0..5).map(|it| ball([0.2 * f64::from(it), 0.0], [0.0; 2], "restitution = 1"));
    let text = format!(
        "{WEIGHTLESS}{}{}",
        ball([-0.33, 0.0], [2.0, 0.0], "restitution = 1"),
        row.collect::<String>()
    );
    for backend in all_backends() {
        let speeds = after(0.2, &written(2, &text, ""), backend)
            .balls()
            .unwrap()
            .into_iter()
            .map(|it| it.velocity[0]);
        assert!(
            speeds
                .zip([0.0, 0.0, 0.0, 0.0, 0.0, 2.0])
                .all(|(found, expected)| (found - expected).abs() < 1e-4),
            "{backend:?}"
        );
    }
}

/// Impacts come out of their order here, in every step.
#[test]
fn a_dense_elastic_gas_keeps_its_energy() {
    let scene = scene("balls-in-a-box", "ball.0.restitution=1; ball.0.count=250");
    let (before, after) =
        (start(&scene, Backend::Cpu).stats(), after(3.0, &scene, Backend::Cpu).stats());
    assert!((after.kinetic_energy / before.kinetic_energy - 1.0).abs() < 1e-3, "{after:?}");
}

/// It settles within seconds, but can slip again for up to about 20.
#[test]
fn a_deep_pile_comes_to_rest_in_a_thin_bowl() {
    let text = "[[solid]]\nshape.bowl = { center = [0, 0.5|, 0], radius = 0.5, thickness = 0.001 }\n\
        [[ball]]\nshape.sphere = { center = [0, 0.3|, 0], radius = 0.3 }\nrestitution = 0.3\n\
        static_friction = 0.5\n";
    for (dimensions, balls) in
        [(2, "count = 300\nradius = 0.014"), (3, "count = 200\nradius = 0.04")]
    {
        let stats =
            after(30.0, &written(dimensions, &format!("{text}{balls}"), ""), Backend::Cpu).stats();
        assert!(
            stats.removed == 0 && stats.kinetic_energy < 1e-6 * stats.potential_energy,
            "{stats:?}"
        );
    }
}

#[test]
fn balls_that_start_overlapped_part_without_speed() {
    let heap = [[0.0, 0.05]; 7].into_iter().chain([[0.1, 0.1]]).map(|at| ball(at, [0.0; 2], ""));
    let text = format!("{WEIGHTLESS}{FLOOR}{}", heap.collect::<String>());
    for (backend, dimensions) in long_runs() {
        let balls = after(0.2, &written(dimensions, &text, ""), backend).balls().unwrap();
        for (id, own) in balls.iter().enumerate() {
            assert!(velocity(own).length() < 1e-4 && own.position[1] > 0.0999, "{own:?}");
            assert!(balls[..id].iter().all(|other| place(own).distance(place(other)) > 0.1999));
        }
    }
}

#[test]
fn a_paddle_and_a_free_body_follow_the_impulse_law() {
    let text = format!(
        "{WEIGHTLESS}[[solid]]\nshape.box = {{ min = [0.5, -0.2|, -0.2], max = [0.9, 0.2|, 0.2] \
            }}\nmotion.free.mass = 3\n\
         [[solid]]\nshape.box = {{ min = [-1.01, 0.8|, -0.2], max = [-1, 1.2|, 0.2] }}\n\
         motion.table.rows = [{{ time = -2, x = -2 }}, {{ time = -1, x = -1 }}, {{ time = 1, x = \
         1 }}, {{ time = 2, x = 2 }}]\n\
         {}{}[[probe]]\nname = \"box\"\ntrack.solid = \"box\"",
        ball([0.0, 0.0], [2.0, 0.0], "restitution = 0.5"),
        ball([-0.8, 1.0], [0.0; 2], "restitution = 0.5")
    );
    for (backend, dimensions) in long_runs() {
        let mut simulation = after(
            0.3,
            &written(dimensions, &text.replacen("[[solid]]", "[[solid]]\nname = \"box\"", 1), ""),
            backend,
        );
        let balls = simulation.balls().unwrap();
        let found = [balls[0].velocity[0], probe(&mut simulation, "box_vx"), balls[1].velocity[0]];
        assert!(
            DVec3::from(found).distance(DVec3::new(-0.25, 0.75, 1.5)) < 1e-3,
            "{backend:?}: {found:?}"
        );
    }
}

/// The cloth's corners hang below the sphere's top, and no node is inside it.
#[test]
fn cloth_drapes_over_a_solid_with_every_integrator_that_takes_it() {
    let text = "[[solid]]\nshape.sphere = { center = [0, 0|, 0], radius = 0.2 }\n[medium]\n\
        [[cloth]]\nfrom = [-0.3, 0.25|, -0.3]\nto = [0.3, 0.25|, -0.3]\nnodes = 11\n";
    for integrator in ["verlet", "semi-implicit", "midpoint", "rk4", "implicit-euler", "adaptive"] {
        for (dimensions, across) in [(2, ""), (3, "across = [0, 0, 0.6]")] {
            let scene = written(
                dimensions,
                &format!("{text}{across}"),
                &format!("solver.integrator={integrator}"),
            );
            let nodes = after(0.8, &scene, Backend::Cpu).nodes().unwrap();
            assert!(
                nodes.iter().all(|it| place(it).length() > 0.2 + 0.99 * it.radius),
                "{integrator}"
            );
            let [corner, middle] = [0, nodes.len() / 2].map(|it| nodes[it].position[1]);
            assert!(
                (-0.2..0.12).contains(&corner) && (middle - 0.23).abs() < 0.01,
                "{integrator}: {corner} {middle}"
            );
        }
    }
}

/// A column on a slippery floor shortens by ρ g h² / 2E.
#[test]
fn jelly_has_about_its_youngs_modulus() {
    let jelly = "[[jelly]]\nshape.box = { min = [0, 0|, 0], max = [0.14, 0.2|, 0.14] }\n\
        stiffness = 1e5\ndensity = 1000\ndamping_ratio = 1\nstatic_friction = 0\n";
    for (dimensions, nodes) in [(2, 70), (3, 490)] {
        let mut simulation = start(
            &written(dimensions, &format!("{FLOOR}{jelly}nodes = {nodes}"), ""),
            Backend::Cpu,
        );
        let before = simulation.stats().center_of_mass[1];
        simulation.advance(0.5).unwrap();
        // Its centre sinks by two thirds of that.
        let part = (before - simulation.stats().center_of_mass[1]) / (1000.0 * 9.81 * 0.04 / 3e5);
        assert!((part - 1.0).abs() < 0.25, "{dimensions}D: {part}");
    }
}

#[test]
fn a_cloth_holds_water_in_2d_with_every_solver() {
    let text = "[[cloth]]\nname = \"sheet\"\nfrom = [-0.4, 0]\nto = [0.4, 0]\n\
        pins = \"corners\"\ndensity = 5\nstiffness = 1500\n\
        [[fluid]]\nshape.box = { min = [-0.1, 0.02], max = [0.1, 0.12] }\n[[probe]]\n\
        name = \"pins\"\npins.of = \"sheet\"";
    let runs = SOLVERS
        .map(|it| (Backend::Cpu, it))
        .into_iter()
        .chain(has_gpu().then_some((Backend::Gpu, SOLVERS[0])));
    for (backend, solver) in runs {
        let mut simulation =
            after(0.3, &written(2, text, &format!("solver.spacing=0.02; {solver}")), backend);
        let load =
            mean_probe(&mut simulation, "pins_y", if backend == Backend::Cpu { 2.0 } else { 0.01 });
        let lowest = quantile(simulation.nodes().unwrap().iter().map(|it| it.position[1]), 0.0);
        assert!(
            positions(&mut simulation).iter().filter(|it| it.y > lowest).count() == 50
                && lowest < -0.05,
            "{solver}"
        );
        assert!(
            backend != Backend::Cpu || (load / (-9.81 * 24.0) - 1.0).abs() < 0.05,
            "{solver}: {load}"
        );
    }
}

#[test]
fn sparks_come_at_their_rate_rise_or_fall_and_are_gone() {
    let text = format!(
        "{FLOOR}[[stream]]\nkind = \"smoke\"\nposition = [5, 1|, 0]\nrate = 200\nlifetime = 1\n\
            stop = 1.5\n[[burst]]\nposition = [0, 1|, 0]\ncount = 100\nstart = 0.25\nlifetime = 2"
    );
    for (backend, dimensions) in long_runs() {
        let mut simulation = after(0.2, &written(dimensions, &text, ""), backend);
        let first = simulation.sparks().unwrap();
        assert!(
            (40..=41).contains(&first.len()) && simulation.stats().sparks == first.len() as u64
        );
        simulation.advance(1.1).unwrap();
        let (smoke, burst): (Vec<Ball>, Vec<Ball>) =
            simulation.sparks().unwrap().iter().partition(|it| it.position[0] > 3.0);
        assert!(
            (150..170).contains(&smoke.len())
                && smoke.iter().all(|it| first.iter().all(|old| old.id != it.id))
        );
        assert!(
            smoke.iter().map(|it| it.position[1] - 1.0).sum::<f64>() > 0.05 * smoke.len() as f64
        );
        assert!(burst.len() == 100 && burst.iter().all(|it| (0.0..0.5).contains(&it.position[1])));
        simulation.advance(1.3).unwrap();
        assert_eq!(simulation.stats().sparks, 0);
    }
}

#[test]
fn each_stage_agrees_with_the_reference() {
    let runs = [
        ("beads", ""),
        ("beads", "solver.integrator=implicit-euler"),
        ("beads-2d", "solver.method=dfsph; solver.integrator=rk4"),
    ];
    for (backend, (name, changes)) in
        fast_backends().into_iter().flat_map(|it| runs.map(|run| (it, run)))
    {
        let checks = malja::compare(&scene(name, changes), &backend.into()).unwrap();
        let wanted = if name == "beads" { "body load" } else { "bead load" };
        assert!(
            checks.iter().any(|it| it.stage == "beads")
                && checks.iter().any(|it| it.quantity == wanted)
        );
        assert!(
            checks.iter().all(|it| it.passed() && it.error < 2e-3),
            "{backend:?} {name} {changes}: {checks:#?}"
        );
    }
}

#[test]
fn runs_repeat_at_any_thread_count_and_however_time_is_sliced() {
    let large = "[[ball]]\nposition = [5.9, 2.5]\nradius = 1\n";
    let hash = |backend: Backend, threads, slices: u32| {
        let mut options = malja::Options::from(backend);
        options.threads = Some(threads);
        let scene = scene(
            &format!("{}{large}", scene("ball-bowl", "").to_toml()),
            "ball.0.count=600; ball.0.radius=0.1; ball.0.velocity=[20, 0]",
        );
        let mut simulation = malja::Simulation::new(&scene, &options).unwrap();
        (0..slices).for_each(|_| simulation.advance(0.02 / f64::from(slices)).unwrap());
        simulation.state_hash().unwrap()
    };
    fast_backends()
        .into_iter()
        .for_each(|backend| assert_eq!(hash(backend, 1, 1), hash(backend, 3, 7)));
}

/// Each is pressed between something far heavier and the floor.
#[test]
fn what_is_squeezed_bears_its_load_and_throws_nothing() {
    let block = |low: f64, motion: &str| {
        format!(
            "[[solid]]\nname = \"box\"\nshape.box = {{ min = [-0.2, {low}|, -0.2], max = [0.2, \
                {}|, 0.2] }}\n{motion}\n",
            low + 0.2
        )
    };
    let (light, heavy) = (ball([0.0, 0.1], [0.0; 2], ""), ball([0.0, 0.4], [0.0; 2], "mass = 300"));
    let rope = "[[rope]]\nfrom = [-0.4, 0.02|, 0]\nto = [0.4, 0.02|, 0]\npins = []\nnodes = 21\n"
        .to_owned();
    let press = "motion.table.rows = [{ time = 0, y = 0 }, { time = 0.5, y = -0.25 }]";
    // With the heights of the box and of the first ball.
    let cases = [
        (block(0.3, "motion.free.mass = 100") + &light, 0.3, 0.1),
        (block(0.0, "motion.free.mass = 1") + &heavy, 0.1, 0.3),
        (block(0.1, "motion.free = { mass = 4, lock = [\"rz\"] }") + &rope, 0.14, 0.0),
        (block(0.3, press) + &light, 0.15, 0.1),
    ];
    for ((text, box_height, ball_height), dimensions) in cases.iter().zip([3, 2, 2, 3]) {
        let text = format!("{FLOOR}{text}[[probe]]\nname = \"box\"\ntrack.solid = \"box\"");
        let mut simulation = after(1.5, &written(dimensions, &text, ""), Backend::Cpu);
        assert!(
            (probe(&mut simulation, "box_y") - box_height).abs() < 0.003
                && simulation.stats().max_speed < 0.01,
            "{text}"
        );
        assert!(
            simulation
                .balls()
                .unwrap()
                .iter()
                .all(|it| (it.position[1] - ball_height).abs() < 0.003),
            "{text}"
        );
    }
}

/// Each impact about doubles the speed, within one step.
#[test]
fn a_cascade_of_ever_lighter_balls_passes_through_none() {
    for pin in [1.3, 1.45, 1.6, 1.75] {
        let row = [1000.0, 30.0, 1.0, 0.03].into_iter().zip(0..).map(|(mass, at)| {
            ball(
                [0.21 * f64::from(at), 0.0],
                [f64::from(at == 0), 0.0],
                &format!("mass = {mass}\nrestitution = 1"),
            )
        });
        let text = format!(
            "{WEIGHTLESS}{}[[ball]]\nposition = [{pin}, 0|, 0]\nradius = 0.1\npinned = true",
            row.collect::<String>()
        );
        let balls = after(0.4, &written(2, &text, ""), Backend::Cpu).balls().unwrap();
        assert!(balls.is_sorted_by_key(|it| it.position[0]), "{balls:?}");
    }
}

#[test]
fn a_large_ball_bounces_off_a_fine_cloth() {
    let text = "[[cloth]]\nfrom = [-0.5, 0|, -0.5]\nto = [0.5, 0|, -0.5]\npins = \"border\"\n\
        nodes = 90\ndensity = 3\n";
    let scene = written(2, &format!("{text}{}", ball([0.0, 0.11], [0.0, -3.0], "mass = 5")), "");
    for backend in fast_backends() {
        let mut simulation = after(0.01, &scene, backend);
        let nodes = simulation.nodes().unwrap();
        let momentum = nodes
            .iter()
            .chain(&simulation.balls().unwrap())
            .map(|it| it.mass * it.velocity[1])
            .sum::<f64>();
        // The wave has not reached the pins.
        assert!(
            (momentum / (-15.0 - 8.0 * 0.0981) - 1.0).abs() < 0.01 && nodes[45].velocity[1] < -2.0,
            "{backend:?}: {momentum}"
        );
    }
    assert!(after(0.3, &scene, Backend::Cpu).balls().unwrap()[0].position[1] > 0.1);
}
