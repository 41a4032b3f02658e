//! A program builds a scene, changes the liquid while it runs, and steers solids.

use glam::{DQuat, DVec3};
use malja::{Backend, Error, Particle, Placement, Region, Scene, Simulation, Table};

use crate::support::*;

const SPACING: f64 = 0.02;

fn each_backend_and_dimension() -> impl Iterator<Item = (Backend, usize)> {
    all_backends().into_iter().flat_map(|backend| [(backend, 2), (backend, 3)])
}

/// 10 spacings long and high and 4 wide, with 3 layers of liquid.
fn pool(dimensions: usize, changes: &str) -> Scene {
    let changes = format!("solver.spacing={SPACING}; solver.capacity=400; {changes}");
    tank(dimensions, [0.2, 0.2, 0.08], 0.06, "", &changes)
}

/// A column of the pool's lattice, from layer `from` up.
fn column(dimensions: usize, x: f64, from: u32, count: u32) -> Vec<Particle> {
    let z = if dimensions == 2 { 0.0 } else { 0.03 };
    (from..from + count)
        .map(|it| at_rest(DVec3::new(x, SPACING * (f64::from(it) + 0.5), z)))
        .collect()
}

fn step(simulation: &mut Simulation) {
    simulation.advance(simulation.time_step()).unwrap();
}

#[test]
fn a_scene_from_code_is_the_scene_from_a_file() {
    let cuboid =
        |max: [f64; 2]| Table::new().set("shape.box.min", [0, 0]).set("shape.box.max", max);
    let moving = cuboid([1.0, 1.0]).set("container", true).set("motion.table.file", "shake.csv");
    let table = Table::new()
        .set("dimensions", 2)
        .set("solver.particles", 100)
        .push("solid", moving.with_file("shake.csv", b"time,x\n0,0\n1,0.2\n"))
        .push("fluid", cuboid([0.4, 0.5]).set("material", "oil"));
    let text = "dimensions = 2\nsolver.particles = 100\n[[solid]]\ncontainer = true\n\
        shape.box = { min = [0, 0], max = [1, 1] }\nmotion.table.rows = [['time', 'x'], [0, 0], [1, 0.2]]\n\
        [[fluid]]\nshape.box = { min = [0, 0], max = [0.4, 0.5] }\nmaterial = 'oil'";
    let [built, read] = [Scene::from_table(table.clone()).unwrap(), scene(text, "")]
        .map(|it| after(0.2, &it, Backend::Cpu).state_hash().unwrap());
    assert_eq!(built, read);

    let wrong = Scene::from_table(table.push("fluid", cuboid([0.4, 0.5]).set("density", -1)));
    assert!(
        wrong.unwrap_err().to_string().starts_with("scene, at fluid.1.density: `density` must")
    );
    let deep = (0..100_000).fold(Table::new(), |inner, _| Table::new().set("solver", inner));
    assert!(Scene::from_table(deep).unwrap_err().to_string().contains("at most 16 deep"));
}

#[test]
fn added_particles_get_new_ids_and_those_without_room_are_counted() {
    for (backend, dimensions) in each_backend_and_dimension() {
        for method in ["wcsph", "dfsph"] {
            let mut simulation =
                start(&pool(dimensions, &format!("solver.method={method}")), backend);
            let seeded = simulation.stats().particles;
            let free = column(dimensions, 0.05, 5, 4);
            // On each other, on the pool's own, and in the wall.
            let lost = [
                free[..1].to_vec(),
                column(dimensions, 0.11, 1, 2),
                column(dimensions, 0.199, 6, 1),
            ];
            simulation.add_particles(&[free.clone(), lost.concat()].concat()).unwrap();
            step(&mut simulation);
            let (stats, particles) = (simulation.stats(), simulation.particles().unwrap());
            assert_eq!(
                (stats.particles, stats.emitted, stats.left_out),
                (seeded + 4, 4, 4),
                "{backend:?}"
            );
            for ((id, given), added) in (seeded..).zip(free).zip(&particles[seeded as usize..]) {
                assert!(
                    added.id == id
                        && DVec3::from(added.position).distance(given.position.into()) < 1e-6
                );
            }
            // They fall freely.
            let since = simulation.time();
            simulation.advance(0.05).unwrap();
            let speed = -simulation.particles().unwrap().last().unwrap().velocity[1];
            let expected = 9.81 * (simulation.time() - since);
            assert!(
                (speed - expected).abs() < 9.81 * simulation.time_step(),
                "{backend:?}: {speed}"
            );
        }
    }
}

#[test]
fn a_scene_may_start_empty_and_fills_only_to_its_capacity() {
    for (backend, dimensions) in each_backend_and_dimension() {
        let walls = cuboid(dimensions, [0.0; 3], [0.2, 0.2, 0.08]);
        let text = format!(
            "dimensions = {dimensions}\n[solver]\nspacing = {SPACING}\ncapacity = 6\n[[solid]]\ncontainer = true\n{walls}"
        );
        let mut simulation = after(0.02, &scene(&text, ""), backend);
        simulation.add_particles(&column(dimensions, 0.05, 0, 8)).unwrap();
        step(&mut simulation);
        assert_eq!((simulation.stats().particles, simulation.stats().left_out), (6, 2));
        assert!(simulation.warnings()[0].contains("raise `capacity`"));
        // In one step, and in this order.
        simulation.remove_particles(Region::cuboid([0.0; 3], [0.2, 0.04, 0.08])).unwrap();
        simulation.add_particles(&column(dimensions, 0.15, 0, 2)).unwrap();
        simulation.advance(0.3).unwrap();
        let ids: Vec<u64> = simulation.particles().unwrap().iter().map(|it| it.id).collect();
        assert_eq!((ids, simulation.stats().removed), (vec![2, 3, 4, 5, 6, 7], 2));
    }
}

#[test]
fn a_dense_heap_is_thinned_and_does_not_burst() {
    // Walls on both sides add to a density that the thinning does not see.
    for (width, most_speed) in [(0.2, 0.1), (0.08, 1.0)] {
        let changes =
            format!("gravity=[0, 0, 0]; solver.top_speed=1; solid.0.shape.box.max.2={width}");
        let mut simulation = start(&pool(3, &changes), Backend::Cpu);
        let heap = (0..8000).map(|n| {
            let cell = DVec3::new(f64::from(n % 20), f64::from(n / 20 % 20), f64::from(n / 400));
            at_rest(DVec3::new(0.06, 0.1, 0.5 * width - 0.03) + 0.003 * cell)
        });
        simulation.add_particles(&heap.collect::<Vec<_>>()).unwrap();
        simulation.advance(0.05).unwrap();
        let stats = simulation.stats();
        assert!((20..60).contains(&stats.emitted) && stats.max_speed < most_speed, "{stats:?}");
    }
}

#[test]
fn a_thousand_calls_that_add_one_particle_each_are_one_call_that_adds_them_all() {
    let heap: Vec<Particle> = (0..1200)
        .map(|n| {
            at_rest(
                DVec3::new(0.02, 0.08, 0.0)
                    + 0.003 * DVec3::new(f64::from(n % 40), f64::from(n / 40), 0.0),
            )
        })
        .collect();
    for backend in all_backends() {
        // As a hardware GPU has it.
        let mut options = malja::Options::from(backend);
        options.textures = Some(false);
        let [singly, together] = [1, heap.len()].map(|in_call| {
            let mut simulation = Simulation::new(&pool(2, ""), &options).unwrap();
            heap.chunks(in_call).for_each(|it| simulation.add_particles(it).unwrap());
            simulation.advance(0.01).unwrap();
            (simulation.state_hash().unwrap(), simulation.stats())
        });
        assert_eq!(singly, together);
        assert!(singly.1.emitted > 15 && singly.1.emitted + singly.1.left_out == 1200);
    }
}

#[test]
fn a_push_gives_its_momentum_to_the_region_and_the_backends_agree() {
    for dimensions in [2, 3] {
        let block = cuboid(dimensions, [0.0; 3], [0.2, 0.08, 0.08]);
        let text = format!("dimensions = {dimensions}\n[[fluid]]\n{block}");
        let changes = format!(
            "gravity={}; solver.spacing={SPACING}; solver.top_speed=2",
            vector(dimensions, [0.0; 3])
        );
        let mut of_reference = Vec::new();
        for backend in all_backends() {
            let mut simulation = start(&scene(&text, &changes), backend);
            let center = [0.04, 0.04, if dimensions == 2 { 0.0 } else { 0.04 }];
            let before = positions(&mut simulation);
            let inside = before.iter().filter(|it| it.distance(center.into()) < 0.035).count();
            simulation.push_particles(Region::sphere(center, 0.035), [0.5, 0.0, 0.0]).unwrap();
            simulation.advance(0.02).unwrap();
            let momentum: f64 =
                simulation.particles().unwrap().iter().map(|it| it.velocity[0]).sum();
            assert!(
                (momentum / (0.5 * inside as f64) - 1.0).abs() < 1e-4,
                "{backend:?}: {momentum}"
            );
            let now = positions(&mut simulation);
            if backend == Backend::Reference {
                of_reference = now.clone();
            }
            assert!(now.iter().zip(&of_reference).all(|(a, b)| a.distance(*b) < 1e-4 * SPACING));

            simulation.push_particles(Region::sphere(center, 1.0), [0.0, 1e6, 0.0]).unwrap();
            step(&mut simulation);
            assert!((simulation.stats().max_speed - 2.0).abs() < 0.1, "{:?}", simulation.stats());
        }
    }
}

#[test]
fn wrong_changes_are_refused_and_lose_nothing() {
    let refusal = |outcome: malja::Result<()>| match outcome {
        Err(error @ Error::Input { .. }) => error.to_string(),
        other => panic!("{other:?}"),
    };
    let (good, region) = (column(2, 0.05, 5, 1), Region::sphere([0.1, 0.0, 0.0], 0.05));
    let mut simulation = start(&pool(2, ""), Backend::Cpu);
    for (position, velocity, part) in [(f64::NAN, 0.0, "numbers"), (0.1, 50.0, "`top_speed`")] {
        let particles = [good[0], Particle::new([position, 0.1, 0.0], [velocity, 0.0, 0.0])];
        let message = refusal(simulation.add_particles(&particles));
        assert!(message.contains("particle 1") && message.contains(part), "{message}");
    }
    refusal(simulation.remove_particles(Region::cuboid([1.0; 3], [0.0; 3])));
    refusal(simulation.remove_particles(Region::sphere([0.0; 3], f64::NAN)));
    refusal(simulation.push_particles(region, [0.0, 0.0, 1.0]));
    assert!(
        refusal(simulation.steer("tnak", Placement::at([0.0; 3]))).contains("did you mean `tank`")
    );
    assert!(refusal(simulation.steer("tank", Placement::at([0.0; 3]))).contains("steered = true"));
    simulation.advance(0.1).unwrap();
    let untouched = after(0.1, &pool(2, ""), Backend::Cpu).state_hash().unwrap();
    assert_eq!(simulation.state_hash().unwrap(), untouched);
    assert!((0..2000).any(|_| simulation.push_particles(region, [0.0; 3]).is_err()));

    let mut closed = start(&scene("dam-break-2d", "solver.particles=50"), Backend::Cpu);
    assert!(refusal(closed.add_particles(&good)).contains("`capacity`"));
    let mut dry = start(&scene("orbit", ""), Backend::Cpu);
    assert!(refusal(dry.push_particles(region, [0.0; 3])).contains("no liquid"));
}

#[test]
fn a_tank_that_is_steered_beyond_the_domain_stops_with_its_liquid() {
    for dimensions in [2, 3] {
        let changes = format!(
            "solid.tank.steered=true; solver.spacing={SPACING}; domain.max={}",
            vector(dimensions, [0.2, 1.0, 1.0])
        );
        let mut simulation =
            start(&tank(dimensions, [0.12, 0.16, 0.06], 0.08, "", &changes), Backend::Cpu);
        let [_, y, z] = simulation.placement("tank").unwrap().position;
        simulation.steer("tank", Placement::at([5.0, y, z])).unwrap();
        simulation.advance(1.0).unwrap();
        let [x, ..] = simulation.placement("tank").unwrap().position;
        assert!((x - 0.14).abs() < 1e-4, "{x}");
        assert_eq!(simulation.stats().removed, 0);
    }
}

#[test]
fn a_steered_tank_gets_to_a_goal_that_jumps_and_its_liquid_levels() {
    for (backend, dimensions) in each_backend_and_dimension() {
        let probes = "[[probe]]\nname = 'path'\ntrack.solid = 'tank'";
        let changes = format!(
            "solid.tank.steered=true; solver.spacing={SPACING}; fluid.0.kinematic_viscosity=2e-3"
        );
        let mut simulation =
            start(&tank(dimensions, [0.12, 0.16, 0.06], 0.08, probes, &changes), backend);
        let first = simulation.placement("tank").unwrap();
        let center = DVec3::from(first.position) + DVec3::new(0.15, 0.05, 0.0);
        let goal = Placement::at(center.into()).turned([0.0, 0.0, 1.0], 0.5);
        let far = Placement::at([1e3, 0.0, 0.0]);
        simulation.steer("tank", far).unwrap();
        simulation.steer("tank", goal).unwrap();
        simulation.advance(0.15).unwrap();
        let (early, speed) = (probe(&mut simulation, "path_x"), probe(&mut simulation, "path_vx"));
        assert!(early < center.x - 0.05 && speed > 0.2, "{early} m, {speed} m/s");
        simulation.advance(1.0).unwrap();

        let (placed, turn) =
            (simulation.placement("tank").unwrap(), DQuat::from_array(goal.rotation));
        assert!(center.distance(placed.position.into()) < 1e-4, "{placed:?}");
        assert!(turn.abs_diff_eq(DQuat::from_array(placed.rotation), 1e-3), "{placed:?}");
        let stats = simulation.stats();
        assert_eq!(stats.removed, 0);
        for position in positions(&mut simulation) {
            let within = (turn.inverse() * (position - center)).abs();
            assert!(within.cmplt(DVec3::new(0.06, 0.08, 0.03)).all(), "{backend:?}: {within}");
        }
        // A level surface in a tank that leans moves the centre of mass by L² tan θ / 12 h.
        let aside = -(turn.inverse() * (DVec3::from(stats.center_of_mass) - center)).x;
        let expected = 0.12 * 0.12 * 0.5_f64.tan() / (12.0 * 0.08);
        assert!((aside - expected).abs() < 0.25 * SPACING, "{backend:?}, {dimensions}D: {aside}");
    }
}
