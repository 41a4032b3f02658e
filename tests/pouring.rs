//! Emitters, drains, several liquids, surface tension and thick liquids.

use std::collections::HashSet;

use glam::DVec3;
use malja::{Backend, Scene, Simulation};

use crate::support::*;

fn emitter(dimensions: usize, position: [f64; 3], velocity: [f64; 3], rest: &str) -> String {
    let [position, velocity] = [position, velocity].map(|it| vector(dimensions, it));
    format!("[[emitter]]\nposition = {position}\nvelocity = {velocity}\n{rest}\n")
}

fn refusal(text: &str) -> String {
    let started = Scene::from_toml(text).and_then(|it| Simulation::new(&it, &Backend::Cpu.into()));
    started.err().expect(text).to_string()
}

#[test]
fn everything_at_once_agrees_with_the_reference() {
    let runs = [
        ("poured", "solver.quality=fast"),
        ("poured-2d", "solver.quality=accurate; solver.density_method=continuity"),
        ("poured-2d", "solver.method=dfsph; solver.kernel=cubic-spline"),
    ];
    for (backend, (name, solver)) in
        fast_backends().into_iter().flat_map(|it| runs.map(|run| (it, run)))
    {
        let checks = malja::compare(&scene(name, solver), &backend.into()).unwrap();
        assert!(checks.iter().any(|it| it.stage == "viscosity"));
        assert!(
            checks.iter().all(|it| it.passed() && (it.stage == "beads" || it.tolerance < 1e-2)),
            "{name}: {checks:?}"
        );
    }
}

#[test]
fn a_run_that_pours_and_drains_repeats_bit_for_bit() {
    let poured = scene("poured-2d", "solver.method=dfsph; solver.kernel=cubic-spline");
    for backend in fast_backends() {
        let hashes = [(1, 128, 1), (3, 64, 7)].map(|(threads, size, slices)| {
            let mut options = malja::Options::from(backend);
            (options.threads, options.workgroup_size) = (Some(threads), Some(size));
            let mut simulation = Simulation::new(&poured, &options).unwrap();
            (0..slices).for_each(|_| simulation.advance(0.014 / f64::from(slices)).unwrap());
            assert!(simulation.stats().emitted > 50 && simulation.stats().removed > 0);
            simulation.state_hash().unwrap()
        });
        assert_eq!(hashes[0], hashes[1]);
    }
}

/// It fills up, is drained to nothing, and fills again.
#[test]
fn simulated_written_and_reported_counts_agree_through_full_and_empty() {
    let folder = folder();
    let text = format!(
        "dimensions = 2\nduration = 0.7\n[output]\nfps = 10\n[solver]\nspacing = 0.02\ncapacity = 70\n\
         [[solid]]\ncontainer = true\n{}\n{}[[drain]]\n{}\nstart = 0.35\nstop = 0.45",
        cuboid(2, [0.0; 3], [0.4, 0.4, 0.0]),
        emitter(2, [0.2, 0.3, 0.0], [0.0, -2.0, 0.0], "radius = 0.05"),
        cuboid(2, [-1.0; 3], [1.0; 3]),
    );
    std::fs::write(folder.join("full.toml"), text).unwrap();
    for backend in all_backends() {
        let line = format!(
            "run full.toml --format csv --out out --force --json --backend {}",
            backend.name()
        );
        let summary =
            malja(&folder, &line).exits(0).says(&["full at 70 particles", "capacity"]).json();
        let count = |key: &str| summary[key].as_u64().unwrap();
        assert_eq!(count("emitted"), count("particles") + count("drained"));
        assert_eq!(count("removed"), count("drained"));
        // 5 columns, at 100 layers a second.
        assert!((count("emitted") + count("not_poured")).abs_diff(350) <= 3, "{summary}");
        let (mut gone, mut living, mut counts) = (HashSet::new(), HashSet::new(), Vec::new());
        for (frame, row) in table(&folder.join("out/stats.csv")).1.iter().enumerate() {
            let rows = table(&folder.join(format!("out/frames/particles_{frame:05}.csv"))).1;
            let ids: HashSet<u64> = rows.iter().map(|it| it[0] as u64).collect();
            assert!(
                ids.len() == rows.len() && rows.len() == row[1] as usize && ids.is_disjoint(&gone)
            );
            gone.extend(living.difference(&ids));
            counts.push(ids.len());
            living = ids;
        }
        // What a step pours, the next one drains.
        assert!(
            counts[0] == 0 && counts[3] == 70 && counts[4] <= 3 && counts[7] == 70,
            "{counts:?}"
        );
    }
}

#[test]
fn a_blocked_or_submerged_nozzle_stays_calm() {
    for (dimensions, solver) in each_dimension_and_solver() {
        let (size, changes) = ([0.2, 0.3, 0.1], format!("solver.spacing=0.02; {solver}"));
        let run = |depth: f64, height: f64, speed: f64| {
            let nozzle =
                emitter(dimensions, [0.1, height, 0.05], [0.0, speed, 0.0], "radius = 0.03");
            let mut simulation =
                start(&tank(dimensions, size, depth, &nozzle, &changes), Backend::Cpu);
            let speeds = (0..30).map(|_| {
                simulation.advance(0.02).unwrap();
                simulation.stats().max_speed
            });
            (speeds.fold(0.0, f64::max), simulation.stats())
        };
        let due = if dimensions == 2 { 90.0 } else { 212.0 };
        let (submerged, stats) = run(0.14, 0.04, 1.0);
        let least = if solver == SOLVERS[2] { 0.7 } else { 0.95 };
        assert!(stats.emitted as f64 > least * due, "{dimensions}D, {solver}: {stats:?}");
        let (in_a_full_tank, stats) = run(0.3, 0.1, 1.0);
        assert!(stats.removed == 0 && (stats.emitted as f64) < 0.6 * due, "{solver}: {stats:?}");
        let (at_the_floor, _) = run(0.1, 0.01, -1.0);
        let (in_the_floor, stats) = run(0.1, -0.05, -1.0);
        assert_eq!(stats.emitted, 0);
        let speeds = [submerged, in_a_full_tank, at_the_floor, in_the_floor];
        assert!(speeds.iter().all(|it| *it < 5.0), "{dimensions}D, {solver}: {speeds:?}");
    }
}

#[test]
fn a_mouth_as_wide_as_its_tank_stops_when_that_is_full() {
    for solver in SOLVERS {
        let nozzle = emitter(2, [0.1, 0.3, 0.0], [0.0, -1.0, 0.0], "radius = 0.1");
        let full =
            tank(2, [0.2, 0.3, 0.0], 0.02, &nozzle, &format!("solver.spacing=0.01; {solver}"));
        let stats = after(1.0, &full, Backend::Cpu).stats();
        assert!(
            (590..700).contains(&stats.particles) && stats.max_speed < 4.0,
            "{solver}: {stats:?}"
        );
    }
}

#[test]
fn a_mouth_and_a_drain_may_be_flush_with_the_walls() {
    let rest = emitter(2, [0.0, 0.15, 0.0], [1.0, 0.0, 0.0], "radius = 0.02\nstop = 0.2")
        + "[[drain]]\nshape.plane = { point = [0, 0], normal = [0, 1] }";
    let stats =
        after(1.5, &tank(2, [0.4, 0.3, 0.0], 0.02, &rest, "solver.spacing=0.01"), Backend::Cpu)
            .stats();
    assert_eq!((stats.emitted, stats.particles), (80, 0));
}

#[test]
fn a_nozzle_that_is_closed_leaves_an_impact_as_hard_as_it_is() {
    let hashes = [0.03, 0.3].map(|height| {
        let idle = emitter(2, [1.55, height, 0.0], [0.0, -0.1, 0.0], "radius = 0.03\nstart = 100");
        let text = scene("dam-break-2d", "solver.spacing=0.03").to_toml() + &idle;
        after(0.8, &scene(&text, ""), Backend::Cpu).state_hash().unwrap()
    });
    assert_eq!(hashes[0], hashes[1]);
}

/// It lands hard enough to spread to a film, which must draw back.
#[test]
fn a_drop_on_a_wettable_floor_does_not_end_as_a_film() {
    for dimensions in [2, 3] {
        let text = format!(
            "dimensions = {dimensions}\nsolver.spacing = 0.0005\ndomain.min = {}\ndomain.max = {}\n\
             [[solid]]\ncontact_angle_deg = 40\n\
             shape.plane = {{ point = {}, normal = {} }}\n[[fluid]]\nmaterial = \"water\"\n\
             shape.sphere = {{ center = {}, radius = 0.003 }}",
            vector(dimensions, [-0.1; 3]),
            vector(dimensions, [0.1; 3]),
            vector(dimensions, [0.0; 3]),
            vector(dimensions, [0.0, 1.0, 0.0]),
            vector(dimensions, [0.0, 0.003, 0.0])
        );
        let stats = after(0.25, &scene(&text, ""), Backend::Cpu).stats();
        assert!(stats.removed == 0 && stats.center_of_mass[1] > 0.0004, "{dimensions}D: {stats:?}");
    }
}

#[test]
fn scenes_that_will_disappoint_get_a_warning() {
    let folder = folder();
    let cases = [
        ("pour --set emitter.0.position=[-0.16,1.05,0]", "mouth in a solid"),
        ("pour --set emitter.0.start=9", "after the run"),
        ("pour --particles 50", "single particles"),
        ("oil-and-water --quality fast", "hardly separate"),
        ("honey --set solid.0.no_slip=false", "no_slip"),
        ("dam-break-2d --set solid.0.contact_angle_deg=30", "does nothing"),
    ];
    for (line, warning) in cases {
        malja(&folder, &format!("run {line} --dry-run")).exits(0).says(&[warning]);
    }
    let line = "run pour --spacing 0.05 --set emitter.0.stop=1e6 --dry-run --json";
    assert!(malja(&folder, line).exits(0).json()["capacity"].as_u64().unwrap() < 4000);
    let report = malja(&folder, "compare pour --particles 2k --backend cpu --json").exits(0).json();
    assert!(report["particles"].as_u64().unwrap() > 50);
}

/// Without gravity, each particle keeps the velocity with which it was let go, 1.4 spacings out.
#[test]
fn a_nozzle_that_rides_a_solid_turns_with_it_and_adds_its_speed() {
    let text = format!(
        "dimensions = 2\ngravity = [0, 0]\n[solver]\nspacing = 0.02\nartificial_viscosity = 0\n\
         [domain]\nmin = [-9, -9]\nmax = [9, 9]\n[[solid]]\nname = \"hub\"\n\
         shape.sphere = {{ center = [1, 1], radius = 0.1 }}\nmotion.free = {{ angular_velocity = 2 }}\n{}",
        emitter(2, [1.5, 1.0, 0.0], [3.0, 0.0, 0.0], "radius = 0.01\nrides = \"hub\""),
    );
    let driven = "solid.hub.motion.spin={ angular_velocity = 2, ramp = 0 }";
    for (backend, motion) in [(Backend::Cpu, ""), (Backend::Reference, driven)] {
        let particles = after(0.5, &scene(&text, motion), backend).particles().unwrap();
        assert_eq!(particles.len(), 75);
        for particle in &particles[..73] {
            let angle = 2.0 * (particle.id as f64 + 1.25) / 150.0;
            let expected = glam::DQuat::from_rotation_z(angle) * DVec3::new(3.0, 2.0 * 0.528, 0.0);
            assert!(
                expected.distance(particle.velocity.into()) < 0.05,
                "{particle:?} for {expected}"
            );
        }
    }
}

/// Without gravity, two drops of unlike liquids meet. One is thick enough to be solved for.
#[test]
fn unlike_liquids_keep_their_momentum() {
    for (dimensions, solver) in each_dimension_and_solver() {
        let drop = |material: &str, from: f64, speed: f64| {
            let shape = cuboid(
                dimensions,
                [from, from / 3.0, 0.0],
                [from + 0.006, from / 3.0 + 0.006, 0.006],
            );
            format!(
                "[[fluid]]\nmaterial = \"{material}\"\n{shape}\nvelocity = {}\n",
                vector(dimensions, [speed, 0.0, 0.0])
            )
        };
        let text = format!(
            "dimensions = {dimensions}\ngravity = {}\n[solver]\nspacing = 0.001\nviscosity_method = \"implicit\"\n{}{}",
            vector(dimensions, [0.0; 3]),
            drop("honey", 0.0, 0.2),
            drop("mercury", 0.007, 0.0)
        );
        let mut simulation = start(&scene(&text, solver), Backend::Cpu);
        let before = DVec3::from(simulation.stats().center_of_mass);
        simulation.advance(0.05).unwrap();
        let moved = DVec3::from(simulation.stats().center_of_mass) - before;
        let expected = DVec3::X * simulation.time() * 0.2 * 1420.0 / (1420.0 + 13_546.0);
        assert!(
            moved.distance(expected) < 0.02 * expected.x,
            "{dimensions}D, {solver}: {moved} for {expected}"
        );
        // They have stuck together, and move as one.
        let particles = simulation.particles().unwrap();
        let of_honey = particles.iter().filter(|it| it.liquid == 0);
        assert!(quantile(of_honey.map(|it| it.velocity[0]), 0.5) < 0.1, "{dimensions}D, {solver}");
    }
}

/// A wide puddle is 2 √(σ / ρg) sin(θ / 2) deep. Its floor bears its weight, and nothing of the
/// pressure that only holds the liquid together, which is several times as much.
#[test]
fn a_puddle_has_the_depth_that_tension_and_its_angle_give_it() {
    for (degrees, solver) in [70.0_f64, 150.0, 120.0].into_iter().zip(SOLVERS) {
        let text = format!(
            "dimensions = 2\nsolver.spacing = 0.0005\n[[solid]]\nname = \"floor\"\ncontact_angle_deg = {degrees}\n\
             shape.plane = {{ point = [0, 0], normal = [0, 1] }}\n[[fluid]]\nmaterial = \"water\"\n\
             kinematic_viscosity = 1e-4\nshape.box = {{ min = [-0.025, 0], max = [0.025, 0.004] }}\n\
             [[probe]]\nname = \"depth\"\nlevel.at = [0, 0]\n[[probe]]\nname = \"load\"\nforce.on = \"floor\""
        );
        let mut simulation = after(0.5, &scene(&text, solver), Backend::Cpu);
        let depth = mean_probe(&mut simulation, "depth", 0.3);
        let expected = 2.0 * (0.0728_f64 / 9810.0).sqrt() * (0.5 * degrees).to_radians().sin();
        assert!((depth / expected - 1.0).abs() < 0.07, "{solver}: {depth} for {expected}");
        let load = -mean_probe(&mut simulation, "load_y", 0.1);
        assert!((load / (9810.0 * 0.05 * 0.004) - 1.0).abs() < 0.05, "{solver}: {load}");
    }
}

#[test]
fn a_block_of_iron_floats_on_mercury_under_oil() {
    let rest = format!(
        "material = \"mercury\"\n[[fluid]]\nmaterial = \"oil\"\n{}\n[[solid]]\nname = \"iron\"\n{}\n\
         motion.free = {{ density = 7870 }}\n[[probe]]\nname = \"iron\"\ntrack.solid = \"iron\"",
        cuboid(2, [0.0, 0.14, 0.0], [0.4, 0.26, 0.0]),
        cuboid(2, [0.12, 0.1, 0.0], [0.28, 0.18, 0.0]),
    );
    let layered =
        tank(2, [0.4, 0.5, 0.0], 0.14, &rest, "solver.spacing=0.01; solver.quality=accurate");
    let height = mean_probe(&mut after(0.5, &layered, Backend::Cpu), "iron_y", 1.0);
    let draft = 0.08 * (7870.0 - 915.0) / (13_546.0 - 915.0);
    let interface = 0.14 + (draft - 0.04) * 0.16 / 0.4;
    assert!((height - (interface - draft + 0.04)).abs() < 0.005, "{height}");
}

#[test]
fn water_rises_through_mercury_with_dfsph() {
    let rest = format!(
        "material = \"water\"\n[[fluid]]\nmaterial = \"mercury\"\n{}",
        cuboid(2, [0.0; 3], [0.3, 0.4, 0.0])
    );
    let changes = "solver.spacing=0.01; solver.method=dfsph; fluid.0.shape.box.max=[0.24, 0.2]";
    let stats = after(1.5, &tank(2, [0.3, 0.8, 0.0], 0.2, &rest, changes), Backend::Cpu).stats();
    // It starts at 0.258 m, and two level layers have 0.129.
    assert!(stats.center_of_mass[1] < 0.16 && stats.max_speed < 3.0, "{stats:?}");
}

#[test]
fn a_thread_of_honey_lands_without_a_splash_with_every_kernel() {
    for kernel in KERNELS {
        let changes = format!("solver.spacing=0.003; solver.method=dfsph; solver.kernel={kernel}");
        let mut simulation = after(0.4, &scene("honey", &changes), Backend::Cpu);
        let widest =
            quantile(positions(&mut simulation).iter().map(|it| it.with_y(0.0).length()), 1.0);
        assert!(widest < 0.04 && simulation.stats().max_speed < 2.0, "{kernel}: {widest}");
    }
}

#[test]
fn the_summary_says_what_is_simulated_and_what_is_left_out() {
    let folder = folder();
    let summary =
        |line: &str| malja(&folder, &format!("run {line} --dry-run --json")).exits(0).json();
    let plain = summary("dam-break-2d");
    let water = summary("dam-break-2d --set fluid.0.material=water");
    assert_eq!([&plain["surface_tension"], &water["surface_tension"]], ["none", "negligible"]);
    assert_eq!(plain["time_step"], water["time_step"]);
    assert_eq!(summary("droplet")["surface_tension"], "on");
    assert_eq!(
        [&plain["viscosity_method"], &summary("honey")["viscosity_method"]],
        ["explicit", "implicit"]
    );
    assert!(malja(&folder, "run pour --dry-run").exits(0).out.contains("left out: negligible"));

    let [plain, water] = ["", "fluid.0.material=water"].map(|material| {
        let scene = scene("dam-break-2d", &format!("solver.particles=200; {material}"));
        after(0.1, &scene, Backend::Cpu).state_hash().unwrap()
    });
    assert_eq!(plain, water);
}

#[test]
fn a_written_scene_repeats_the_run_and_its_frames_name_each_liquid() {
    let folder = folder();
    std::fs::write(folder.join("speeds.csv"), "time,speed\n0,1.5\n0.01,2\n").unwrap();
    std::fs::write(folder.join("mixed.toml"), include_str!("scenes/poured-2d.toml")).unwrap();
    let line =
        "run mixed.toml --duration 0.01 --fps 100 --set emitter.1.speed.file=speeds.csv --json";
    let first = malja(&folder, &format!("{line} --format csv --out a")).exits(0).json();
    std::fs::remove_file(folder.join("speeds.csv")).unwrap();
    assert_eq!(
        malja(&folder, "run a/scene.toml --json").exits(0).json()["state_hash"],
        first["state_hash"]
    );
    let (header, rows) = table(&folder.join("a/frames/particles_00001.csv"));
    assert_eq!(header, "id,x,y,z,vx,vy,vz,density,pressure,liquid");
    for (liquid, density) in [1420.0, 915.0, 1000.0].into_iter().enumerate() {
        let own = rows.iter().filter(|it| it[9] == liquid as f64);
        assert!((quantile(own.map(|it| it[7]), 0.9) / density - 1.0).abs() < 0.1, "{liquid}");
    }
}

#[test]
fn wrong_liquids_emitters_and_drains_are_refused_with_the_cause() {
    let block = cuboid(3, [0.0; 3], [1.0; 3]);
    let fluid = |rest: &str| format!("[[fluid]]\n{block}\n{rest}\n");
    let tap = |rest: &str| emitter(3, [0.0; 3], [0.0, -1.0, 0.0], rest);
    let nine: String = (1..10).map(|it| fluid(&format!("density = {it}"))).collect();
    let cases = [
        (fluid("material = \"syrup\""), "water, oil, honey, mercury"),
        (nine, "at most 8 different"),
        (fluid("") + &fluid("density = 1.2"), "factor of at most 100"),
        (tap(""), "exactly one of: radius, size"),
        (tap("size = 0.1"), "two lengths"),
        (tap("size = [1, 1]\nacross = [0, 2, 0]"), "across `velocity`"),
        (tap("radius = 1\nstart = 2\nstop = 1"), "after `start`"),
        (tap("radius = 1\nspeed = 2"), "steady speed as `velocity`"),
        (tap("radius = 1\nspeed.rows = [{ time = 0, speed = -1 }]"), "from 0 to"),
        (tap("radius = 1\nspeed.rows = [{ time = 0, speed = 0 }]"), "speed is 0"),
        (tap("radius = 1\nrides = \"cup\""), "must name a solid"),
        (tap("radius = 1").repeat(17), "at most 16 emitters"),
        (format!("[solver]\nspacing = 1e-4\n{}", tap("radius = 1")), "mouths are over"),
        (emitter(3, [0.0; 3], [0.0; 3], "radius = 1"), "a direction"),
        (format!("[solver]\ncapacity = 10\n{}{}", fluid(""), tap("radius = 0.1")), "are seeded"),
        (format!("[[ball]]\nposition = [0, 0, 0]\nradius = 1\n[[drain]]\n{block}"), "only liquid"),
    ];
    for (text, cause) in cases {
        assert!(refusal(&text).contains(cause), "{cause}: {}", refusal(&text));
    }
}
