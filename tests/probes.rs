//! Probes read what statics says they must, and change nothing.

use malja::Backend;

use crate::support::*;

/// A tank 0.6 long and 0.3 wide, filled to 0.42, with a box of 0.18 a side held under water.
fn with_box(dimensions: usize, solver: &str, spacing: f64) -> malja::Scene {
    let at = |parts| vector(dimensions, parts);
    let probes = [
        ("wall", format!("pressure.at = {}", at([0.0, 0.12, 0.15]))),
        ("air", format!("pressure.at = {}", at([0.1, 0.5, 0.15]))),
        ("breeze", format!("velocity.at = {}", at([0.1, 0.5, 0.15]))),
        ("level", format!("level.at = {}", at([0.09, 0.0, 0.15]))),
        ("under", format!("level.at = {}", at([0.33, 0.0, 0.15]))),
        ("dry", format!("level.at = {}", at([0.1, 0.5, 0.15]))),
        (
            "left",
            format!("volume.in.box = {{ min = {}, max = {} }}", at([0.0; 3]), at([0.18, 1.0, 0.3])),
        ),
        ("box", format!("force = {{ on = \"box\", about = {} }}", at([0.0; 3]))),
        ("tank", "force.on = \"tank\"".to_owned()),
    ];
    let probes =
        probes.map(|(name, kind)| format!("[[probe]]\nname = \"{name}\"\n{kind}\n")).concat();
    let held = cuboid(dimensions, [0.24, 0.12, 0.06], [0.42, 0.3, 0.24]);
    let changes = format!("{solver}; solver.spacing={spacing}");
    tank(
        dimensions,
        [0.6, 0.8, 0.3],
        0.42,
        &format!("[[solid]]\nname = \"box\"\n{held}\n{probes}"),
        &changes,
    )
}

#[test]
fn each_kind_reads_its_value_in_still_water_on_every_backend() {
    for (backend, dimensions) in long_runs().into_iter().chain([(Backend::Reference, 2)]) {
        let mut simulation = after(0.02, &with_box(dimensions, SOLVERS[1], 0.03), backend);
        let (width, side) = if dimensions == 3 { (0.3, 0.18) } else { (1.0, 1.0) };
        let buoyancy = 9810.0 * 0.18 * 0.18 * side;
        let expected = [
            ("wall", 9810.0 * 0.3, 0.03),
            ("level", 0.42, 0.01),
            ("under", 0.12, 0.01),
            ("left", 0.18 * 0.42 * width, 0.03),
            ("box_y", buoyancy, 0.05),
            ("box_tz", 0.33 * buoyancy, 0.05),
            ("tank_y", -9810.0 * 0.6 * 0.42 * width, 0.01),
        ];
        for (column, expected, tolerance) in expected {
            let found = probe(&mut simulation, column);
            assert!(
                (found / expected - 1.0).abs() < tolerance,
                "{backend:?} {dimensions}D {column}: {found} for {expected}"
            );
        }
        assert_eq!(
            ["air", "breeze_vy", "dry"].map(|column| probe(&mut simulation, column)),
            [0.0; 3]
        );
    }
}

#[test]
fn a_held_box_feels_the_displaced_weight_and_the_floor_the_waters_at_two_spacings() {
    for (dimensions, spacing) in [(2, 0.03), (2, 0.015), (3, 0.03)] {
        for solver in SOLVERS {
            let mut simulation = after(0.3, &with_box(dimensions, solver, spacing), Backend::Cpu);
            let (width, side) = if dimensions == 3 { (0.3, 0.18) } else { (1.0, 1.0) };
            let lift = mean_probe(&mut simulation, "box_y", 0.3) / (9810.0 * 0.18 * 0.18 * side);
            let load = mean_probe(&mut simulation, "tank_y", 0.3) / (-9810.0 * 0.6 * 0.42 * width);
            println!("{dimensions}D {solver} at {spacing}: lift {lift:.4}, load {load:.4}");
            // To a summed density, the box is up to half a spacing larger on each side.
            let swollen = f64::powi(1.0 + spacing / 0.18, dimensions as i32);
            let (most, slack) =
                if solver.contains("accurate") { (1.05, 0.01) } else { (swollen, 0.03) };
            assert!((0.95..most).contains(&lift) && (load - 1.0).abs() < slack);
        }
    }
}

#[test]
fn joined_containers_each_carry_their_own_water() {
    let half = |from: f64| cuboid(2, [from, 0.0, 0.0], [from + 0.6, 0.6, 0.0]);
    let text = format!(
        "dimensions = 2\nsolver = {{ quality = \"accurate\", spacing = 0.03 }}\n\
         [[solid]]\nname = \"a\"\ncontainer = true\n{}\n[[solid]]\nname = \"b\"\n\
         container = true\n{}\n\
         [[fluid]]\n{}\n[[probe]]\nname = \"a\"\nforce.on = \"a\"\n[[probe]]\nname = \"b\"\n\
         force.on = \"b\"",
        half(0.0),
        half(0.6),
        cuboid(2, [0.0; 3], [1.2, 0.3, 0.0]),
    );
    for backend in fast_backends() {
        let mut simulation = start(&scene(&text, ""), backend);
        for column in ["a_y", "b_y"] {
            let error = probe(&mut simulation, column) / (9810.0 * 0.18) + 1.0;
            assert!(error.abs() < 0.01, "{backend:?}: {error}");
        }
    }
}

#[test]
fn probes_at_any_rate_leave_the_flow_as_it_is() {
    let folder = folder();
    let runs = all_backends().into_iter().map(|backend| (backend, "wcsph"));
    for (backend, method) in runs.chain([(Backend::Cpu, "dfsph --set solver.cfl=0.04")]) {
        let run = |flags: &str| {
            let line = format!(
                "run gate-2d --spacing 0.05 --duration 0.105 --fps 20 --out . --force \
                 --json --backend {} --method {method} {flags}",
                backend.name()
            );
            malja(&folder, &line).exits(0).json()["state_hash"].clone()
        };
        let without = run("--set probe=[]");
        assert!(!folder.join("probes.csv").exists());
        assert_eq!(run(""), without);
        let (header, by_frame) = table(&folder.join("probes.csv"));
        assert_eq!(header, "time,gate_x,gate_y,gate_z,gate_tx,gate_ty,gate_tz,far_wall");
        assert_eq!(by_frame.iter().map(|row| row[0]).collect::<Vec<_>>(), [0.0, 0.05, 0.1, 0.105]);
        for rate in [140, 3000] {
            assert_eq!(run(&format!("--probe-rate {rate}")), without);
            let rows = table(&folder.join("probes.csv")).1;
            let times = (0..rows.len() - 1).map(|sample| sample as f64 / f64::from(rate));
            assert!(times.chain([0.105]).eq(rows.iter().map(|row| row[0])));
            assert!(by_frame.iter().all(|row| rows.contains(row)) && by_frame[1][1] > 0.0);
        }
    }
}

#[test]
fn a_front_is_the_far_side_of_the_farthest_particle() {
    for (backend, dimensions) in all_backends().into_iter().flat_map(|it| [(it, 2), (it, 3)]) {
        let front = |name: &str, along| {
            format!("[[probe]]\nname = '{name}'\nfront.along = {}\n", vector(dimensions, along))
        };
        let probes = front("top", [0.0, 2.0, 0.0]) + &front("back", [-1.0, 0.0, 0.0]);
        let block = cuboid(dimensions, [3.0, 1.0, 0.0], [3.8, 1.4, 0.06]);
        let text = format!(
            "dimensions = {dimensions}\nsolver.spacing = 0.02\n[[fluid]]\n{block}\n{probes}"
        );
        let mut simulation = after(0.02, &scene(&text, ""), backend);
        let fallen = 0.5 * 9.81 * simulation.time().powi(2);
        assert!((probe(&mut simulation, "top") - (1.4 - fallen)).abs() < 1e-5, "{backend:?}");
        assert!((probe(&mut simulation, "back") + 3.0).abs() < 1e-5, "{backend:?}");
    }
}
