//! Free bodies: their contacts, their parts, their thrusters and their probes. And dampers.

use glam::DVec3;
use malja::{Backend, Simulation};

use crate::support::*;

fn tracked(simulation: &mut Simulation, stem: &str) -> DVec3 {
    ["x", "y", "z"].map(|axis| probe(simulation, &format!("{stem}{axis}"))).into()
}

fn floor(dimensions: usize) -> String {
    let (point, normal) = (vector(dimensions, [0.0; 3]), vector(dimensions, [0.0, 1.0, 0.0]));
    format!(
        "dimensions = {dimensions}\n[[solid]]\nshape.plane = {{ point = {point}, normal = {normal} }}\n"
    )
}

/// A solid with a probe of its name.
fn body(name: &str, shape: &str, rest: &str) -> String {
    format!(
        "[[solid]]\nname = '{name}'\n{shape}\n{rest}\n[[probe]]\nname = '{name}'\ntrack.solid = '{name}'\n"
    )
}

fn ball(dimensions: usize, center: [f64; 3], radius: f64) -> String {
    format!("shape.sphere = {{ center = {}, radius = {radius} }}", vector(dimensions, center))
}

#[test]
fn a_ball_and_a_box_bounce_to_the_square_of_their_restitution() {
    for dimensions in [2, 3] {
        let rest = "motion.free = {}\nrestitution = 0.7";
        let text = floor(dimensions)
            + &body("ball", &ball(dimensions, [0.0, 0.6, 0.0], 0.1), rest)
            + &body("box", &cuboid(dimensions, [0.3, 0.5, 0.0], [0.6, 0.7, 0.2]), rest);
        let fall = f64::sqrt(2.0 * 0.5 / 9.81);
        let mut simulation = after(1.7 * fall, &scene(&text, ""), Backend::Reference);
        for name in ["ball_y", "box_y"] {
            let height = probe(&mut simulation, name) - 0.1;
            assert!((height / (0.49 * 0.5) - 1.0).abs() < 0.03, "{dimensions}D {name}: {height}");
        }
    }
}

#[test]
fn unequal_balls_part_as_the_impulse_law_says() {
    let text = "gravity = [0, 0, 0]\n".to_owned()
        + &body(
            "a",
            &ball(3, [-0.5, 0.0, 0.0], 0.1),
            "motion.free = { mass = 1, velocity = [2, 0, 0] }\nrestitution = 0.8\nstatic_friction = 0",
        )
        + &body("b", &ball(3, [0.0, 0.15, 0.0], 0.15), "motion.free.mass = 3");
    let mut simulation = after(0.5, &scene(&text, ""), Backend::Cpu);
    let [a, b] = ["a_v", "b_v"].map(|stem| tracked(&mut simulation, stem));
    let normal = DVec3::new(0.8, 0.6, 0.0);
    assert!(b.distance(1.8 / 4.0 * 2.0 * normal.x * normal) < 0.015, "{b}");
    assert!((a + 3.0 * b).distance(2.0 * DVec3::X) < 1e-9);
}

/// Each is dropped into a cup whose wall is far thinner than it moves in a few steps.
#[test]
fn every_form_comes_to_rest_in_every_vessel() {
    let forms = [
        "shape.box = { min = [-0.06, 0.3, -0.04], max = [0.06, 0.38, 0.04], rotation_deg = [20, 30, 40] }",
        "shape.cylinder = { base = [0, 0.3, 0], radius = 0.06, height = 0.05, rotation_deg = [20, 0, 10] }",
        "shape.mesh = { file = 'builtin:hull', scale = 0.2, thickness = 0.005, offset = [0, 0.3, 0] }",
        "shape.bowl = { center = [0, 0.35, 0], radius = 0.06, thickness = 0.005, rotation_deg = [170, 0, 0] }",
        "shape.sphere = { center = [0, 0.35, 0], radius = 0.06 }",
    ];
    let vessels = [
        "shape.box = { min = [-0.2, -0.2, -0.2], max = [0.2, 0, 0.2], thickness = 0.002, open_top = true }",
        "shape.bowl = { center = [0, 0, 0], radius = 0.2, thickness = 0.002 }",
        "shape.mesh = { file = 'builtin:hull', offset = [0.1, -0.2, 0], thickness = 0.002 }",
    ];
    for (form, vessel) in forms.into_iter().flat_map(|form| vessels.map(|vessel| (form, vessel))) {
        let text = format!(
            "solver.spacing = 0.02\n[[solid]]\n{vessel}\n{}",
            body("it", form, "motion.free = {}")
        );
        let mut simulation = after(1.5, &scene(&text, ""), Backend::Cpu);
        let (place, velocity) = (tracked(&mut simulation, "it_"), tracked(&mut simulation, "it_v"));
        assert!(
            (-0.2..-0.1).contains(&place.y) && velocity.length() < 0.15,
            "{text}\n{place} {velocity}"
        );
    }
}

#[test]
fn a_plank_rests_across_another_on_their_edges() {
    let text = floor(3)
        + &body("lower", "shape.box = { min = [-0.5, 0, -0.02], max = [0.5, 0.1, 0.02] }", "")
        + &body(
            "upper",
            "shape.box = { min = [0.11, 0.12, -0.5], max = [0.19, 0.14, 0.5] }",
            "motion.free = {}",
        );
    let mut simulation = after(1.0, &scene(&text, ""), Backend::Cpu);
    assert!(tracked(&mut simulation, "upper_").distance(DVec3::new(0.15, 0.11, 0.0)) < 1e-3);
}

#[test]
fn a_heavy_box_rests_on_one_a_hundred_times_lighter() {
    for dimensions in [2, 3] {
        let text = floor(dimensions)
            + &body(
                "light",
                &cuboid(dimensions, [0.0; 3], [0.2, 0.1, 0.2]),
                "motion.free.mass = 1",
            )
            + &body(
                "heavy",
                &cuboid(dimensions, [0.0, 0.1, 0.0], [0.2; 3]),
                "motion.free.mass = 100",
            );
        let mut simulation = start(&scene(&text, ""), Backend::Cpu);
        for _ in 0..20 {
            simulation.advance(0.05).unwrap();
            assert!((probe(&mut simulation, "heavy_y") - 0.15).abs() < 1e-3);
        }
        assert!(tracked(&mut simulation, "heavy_v").length() < 1e-3);
    }
}

#[test]
fn a_ball_passes_from_one_container_to_another_if_it_fits() {
    for (pipe, lowest) in [(0.2, -0.9), (0.05, 0.1)] {
        let text = format!(
            "[[solid]]\ncontainer = true\n{}\n[[solid]]\ncontainer = true\n\
             shape.cylinder = {{ base = [0, -1, 0], radius = {pipe}, height = 1.02 }}\n{}",
            ball(3, [0.0, 0.5, 0.0], 0.5),
            body("it", &ball(3, [0.0, 0.5, 0.0], 0.1), "motion.free = {}")
        );
        let height = probe(&mut after(1.5, &scene(&text, ""), Backend::Cpu), "it_y");
        assert!((height - lowest).abs() < 0.005, "{height}");
    }
}

#[test]
fn a_rocket_has_not_landed_while_it_lifts_off() {
    let text = floor(2)
        + &body("rocket", &cuboid(2, [0.0; 3], [0.4, 1.0, 0.0]), "motion.free.mass = 10")
        + "[[probe]]\nname = 'l'\nlanding.solid = 'rocket'\n[[thruster]]\non = 'rocket'\nforce = [0, 200]\n\
           throttle.rows = [{ time = 0.2, throttle = 1 }, { time = 0.7, throttle = 0 }]";
    let mut simulation = after(0.7, &scene(&text, ""), Backend::Cpu);
    let acceleration = 20.0 - 9.81;
    assert!((probe(&mut simulation, "l_height") - 0.125 * acceleration).abs() < 0.01);
    assert_eq!(probe(&mut simulation, "l_verdict"), 0.0);
    simulation.advance(2.0).unwrap();
    let impact = f64::sqrt(0.25 * acceleration * (acceleration + 9.81));
    assert!((probe(&mut simulation, "l_impact_speed") / impact - 1.0).abs() < 0.01);
    assert_eq!(probe(&mut simulation, "l_verdict"), -1.0);
}

#[test]
fn parts_make_one_body_and_locks_hold() {
    let text = "dimensions = 2\n".to_owned()
        + &body(
            "bar",
            &cuboid(2, [0.0; 3], [1.0, 0.1, 0.0]),
            "motion.free = { density = 100, lock = ['x', 'y'] }",
        )
        + &format!("[[solid]]\npart_of = 'bar'\n{}\n", cuboid(2, [1.0, 0.0, 0.0], [3.0, 0.1, 0.0]))
        + "[[thruster]]\non = 'bar'\nforce = [0, 2]\nat = [3, 0.05]\n\
           throttle.rows = [{ time = 0.2, throttle = 0.5 }, { time = 1.2, throttle = 0 }]";
    let mut simulation = after(2.0, &scene(&text, ""), Backend::Cpu);
    let (torque, inertia) = (0.5 * 2.0 * 1.5, 30.0 * (9.0 + 0.01) / 12.0);
    let angle = 2.0 * probe(&mut simulation, "bar_qz").asin();
    assert!((angle / (torque / inertia * (0.5 + 0.8)) - 1.0).abs() < 2e-3, "{angle}");
    assert!(tracked(&mut simulation, "bar_").distance(DVec3::new(1.5, 0.05, 0.0)) < 1e-12);
}

/// The solves of DFSPH must know how a body gives way, or one this light would be thrown.
#[test]
fn light_bodies_float_calmly_with_every_solver() {
    for (dimensions, solver) in each_dimension_and_solver() {
        let slab = cuboid(dimensions, [0.12, 0.12, 0.04], [0.36, 0.2, 0.2]);
        let changes = format!("{solver}; solver.spacing={}", 0.02 * (dimensions as f64 - 1.0));
        let raft = body("raft", &slab, "motion.free.density = 50");
        let mut simulation =
            after(1.6, &tank(dimensions, [0.48, 0.8, 0.24], 0.24, &raft, &changes), Backend::Cpu);
        let level = 0.24 - if dimensions == 2 { 0.04 } else { 0.08 / 3.0 };
        let draft = level + 0.04 - mean_probe(&mut simulation, "raft_y", 0.4);
        assert!(draft.abs() < simulation.spacing(), "{dimensions}D {solver}: {draft}");
        let (stats, speed) = (simulation.stats(), tracked(&mut simulation, "raft_v").length());
        assert!(
            speed < 0.3 && stats.kinetic_energy < 0.005 * stats.potential_energy,
            "{dimensions}D {solver}: {speed}, {stats:?}"
        );
    }
}

/// The last layer cannot all get out in time. Held in the gap, it would gain speed until the run diverged.
#[test]
fn a_steel_slab_settles_on_the_liquid_that_it_traps() {
    for (backend, dimensions) in long_runs() {
        let (width, solver) = [(1.0, "accurate"), (0.44, "fast")][dimensions - 2];
        let slab = cuboid(dimensions, [0.06, 0.04, 0.06], [width - 0.06, 0.14, width - 0.06]);
        let slab = body("slab", &slab, "motion.free.density = 8000");
        let changes = format!("solver.quality={solver}; solver.spacing=0.02");
        let scene = tank(dimensions, [width, 0.6, width], 0.16, &slab, &changes);
        let mut simulation = after(if dimensions == 2 { 2.0 } else { 0.6 }, &scene, backend);
        let (height, stats) = (probe(&mut simulation, "slab_y"), simulation.stats());
        assert!((height - 0.05).abs() < 0.002, "{backend:?} {dimensions}D: {height}");
        assert!(
            stats.max_speed < 2.0 && stats.removed == 0,
            "{backend:?} {dimensions}D: {stats:?}"
        );
    }
}

#[test]
fn a_tank_that_flies_several_spacings_a_step_keeps_its_liquid() {
    let changes = "duration=30; gravity=[0, 0]; domain={}; thruster.0.throttle=1; thruster.1.throttle=0; solver.spacing=0.2; solver.quality=fast";
    let mut simulation = after(30.0, &scene("lander", changes), Backend::Cpu);
    let (craft, speed) = (tracked(&mut simulation, "craft_"), probe(&mut simulation, "craft_vy"));
    assert!(speed * simulation.time_step() > 0.5 * simulation.spacing());
    assert!((speed / (30.0 * 14_000.0 / 4160.0) - 1.0).abs() < 0.01, "{speed}");
    assert!(positions(&mut simulation).iter().all(|it| it.distance(craft) < 1.6));
    assert_eq!(simulation.stats().removed, 0);
}

#[test]
fn a_run_with_bodies_repeats_at_any_thread_count_and_however_time_is_sliced() {
    let scene = scene("bodies", "solver.quality=accurate; fluid.0.velocity=[0.1, 0, 0]");
    for backend in fast_backends() {
        let hashes = [1, 3].map(|threads| {
            let mut options = malja::Options::from(backend);
            options.threads = Some(threads);
            let mut simulation = Simulation::new(&scene, &options).unwrap();
            (0..threads).for_each(|_| simulation.advance(0.03 / threads as f64).unwrap());
            simulation.state_hash().unwrap()
        });
        assert_eq!(hashes[0], hashes[1]);
    }
}

#[test]
fn the_landers_tables_land_it_softly_and_without_them_it_crashes() {
    let folder = folder();
    for (flags, verdict) in
        [("", "soft"), ("--set thruster.engine.throttle=0", "crash"), ("--duration 1", "flying")]
    {
        let report =
            malja(&folder, &format!("run lander --threads 1 --json {flags}")).exits(0).json();
        assert_eq!(report["landings"][0]["verdict"], verdict);
    }
}

#[test]
fn a_damper_swallows_a_wave_that_a_wall_would_send_back() {
    let energy = |rest: &str| {
        let hump = format!("[[fluid]]\n{}\n{rest}", cuboid(2, [0.0, 0.2, 0.0], [0.3, 0.26, 0.0]));
        let scene =
            tank(2, [2.4, 0.6, 0.0], 0.2, &hump, "solver.spacing=0.02; solver.quality=accurate");
        let mut simulation = after(0.6, &scene, Backend::Cpu);
        let early = simulation.stats().kinetic_energy;
        // The kinetic energy oscillates, so this is its mean from 3 s to 6 s.
        simulation.advance(2.4).unwrap();
        let samples = (0..30).map(|_| {
            simulation.advance(0.1).unwrap();
            simulation.stats().kinetic_energy
        });
        (early, samples.sum::<f64>() / 30.0)
    };
    let damper = format!("[[damper]]\n{}", cuboid(2, [1.4, 0.0, 0.0], [2.4, 0.6, 0.0]));
    let (plain, damped) = (energy(""), energy(&damper));
    assert!((damped.0 / plain.0 - 1.0).abs() < 0.02, "it acts only inside: {plain:?} {damped:?}");
    assert!(damped.1 < 0.15 * plain.1, "{plain:?} {damped:?}");
}

#[test]
fn mistakes_with_bodies_are_named() {
    let folder = folder();
    let cases = [
        ("floating --set solid.pool.motion.free={}", 2, "a container cannot be free"),
        ("stack --set solid.floor.motion.free={}", 2, "a plane cannot be free"),
        ("stack --set solid.top.motion.free={mass=1,density=1}", 2, "exclude each other"),
        ("stack --set solid.top.motion.free.mass=0", 2, "`mass` must be a number"),
        ("stack --set solid.top.motion.free.inertia=[1,1,0]", 2, "three moments above 0"),
        ("stack --set solid.top.motion.free.lock=['w']", 2, "valid: x, y, z, rx"),
        ("stack --set solid.top.part_of=middle", 2, "a part moves with its whole"),
        ("stack --set solid.floor.part_of=floor", 2, "leads round in a circle"),
        ("slope --set solid.holds.kinetic_friction=1", 2, "at most `static_friction`"),
        ("lander --set thruster.0.on=pad", 2, "a solid with `motion.free`"),
        ("lander --set thruster.0.key=space", 2, "a letter, or one of up"),
        ("lander --set domain.periodic=[true,false] --set domain.min=[-9,-9]", 2, "`periodic`"),
        ("stack --set solid.top.shape.box.min.1=0.3", 0, "inside another solid"),
        ("floating --particles 500", 0, "too few for the liquid"),
    ];
    for (line, code, words) in cases {
        malja(&folder, &format!("run {line} --dry-run")).exits(code).says(&[words]);
    }
    malja(&folder, "bench stack").exits(2).says(&["no liquid"]);
}
