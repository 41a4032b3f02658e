//! Meshes as walls: one bowl in the forms that people have it in, and its leaks and gaps.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::path::Path;

use glam::DVec3;
use malja::{Backend, Scene};

use crate::support::*;

type Quad = [DVec3; 4];

/// A profile of radii and heights, turned about y.
fn lathe(profile: &[(f64, f64)]) -> Vec<Quad> {
    let point = |(radius, y): (f64, f64), sector: u32| {
        let (sin, cos) = (TAU * f64::from(sector % 48) / 48.0).sin_cos();
        DVec3::new(radius * cos, y, radius * sin)
    };
    let band = |&[a, b]: &[(f64, f64); 2]| {
        (0..48).map(move |it| [(a, it), (b, it), (b, it + 1), (a, it + 1)])
    };
    profile
        .array_windows()
        .flat_map(band)
        .map(|quad| quad.map(|(at, sector)| point(at, sector)))
        .collect()
}

/// From the bottom of a hemisphere about the origin up to its rim.
fn arc(radius: f64) -> Vec<(f64, f64)> {
    let angles = (0..=16).map(|band| FRAC_PI_2 * f64::from(band) / 16.0);
    angles.map(|angle| (radius * angle.sin(), -radius * angle.cos())).collect()
}

/// With an inner radius of 0.3.
fn walled_bowl(wall: f64) -> Vec<Quad> {
    lathe(&arc(0.3 + wall).into_iter().chain(arc(0.3).into_iter().rev()).collect::<Vec<_>>())
}

/// No two faces share a point.
fn obj<const N: usize>(faces: &[[DVec3; N]]) -> String {
    let indices: String = (1..=N).rev().map(|back| format!(" -{back}")).collect();
    let point = |it: DVec3| format!("v {:.7} {:.7} {:.7}\n", it.x, it.y, it.z);
    faces.iter().map(|face| format!("{}f{indices}\n", face.map(point).concat())).collect()
}

fn with_mesh(folder: &Path, mesh: &str, text: &str, changes: &str) -> Scene {
    std::fs::write(folder.join("bowl.obj"), mesh).unwrap();
    std::fs::write(folder.join("scene.toml"), text).unwrap();
    changed(Scene::from_file(folder.join("scene.toml")).unwrap(), changes)
}

fn bowl_text(dimensions: usize, keys: &str, fluid: &str) -> String {
    let spacing = 0.02 * (dimensions as f64 - 1.0);
    format!(
        "dimensions = {dimensions}\nsolver.spacing = {spacing}\n\
         [[solid]]\nshape.mesh = {{ file = 'bowl.obj'{keys} }}\n[[fluid]]\n{fluid}"
    )
}

fn resting(dimensions: usize) -> String {
    let inside = vector(dimensions, [0.0, -0.2, 0.0]);
    format!("{}\nconnected_to = {inside}", cuboid(dimensions, [-0.3; 3], [0.3, -0.1, 0.3]))
}

#[test]
fn one_bowl_holds_the_same_water_in_every_form() {
    let (folder, quads) = (folder(), walled_bowl(0.04));
    let halves = |&[a, b, c, d]: &Quad| [[a, b, c], [a, c, d]];
    let mut triangles: Vec<[DVec3; 3]> = quads.iter().flat_map(halves).collect();
    let whole = obj(&triangles);
    triangles.iter_mut().step_by(3).for_each(|it| it.reverse());
    let flipped = obj(&triangles);
    triangles.remove(2500);
    let foot = lathe(&[(0.0, -0.4), (0.1, -0.4), (0.1, -0.31), (0.0, -0.31)]);
    let from_cad: Vec<Quad> =
        quads.iter().map(|it| it.map(|at| 1e3 * DVec3::new(at.x, -at.z, at.y))).collect();
    let forms = [
        (obj(&quads), ""),
        (whole, ""),
        (flipped, ""),
        (obj(&triangles), ""),
        (obj(&quads) + &obj(&foot), ""),
        (obj(&from_cad), ", scale = 0.001, up = 'z'"),
        (obj(&lathe(&arc(0.32))), ", thickness = 0.04"),
    ];
    // With continuity every free point gets a particle. The facets lie up to 1 mm inside the sphere.
    let solver = "solver.density_method=continuity";
    let built_in = bowl_text(3, "", &resting(3)).replace(
        "mesh = { file = 'bowl.obj'",
        "bowl = { center = [0, 0, 0], radius = 0.3, thickness = 0.04",
    );
    let expected = after(0.4, &scene(&built_in, solver), Backend::Cpu).stats();
    let smaller = scene(&built_in.replace("radius = 0.3,", "radius = 0.299,"), solver);
    let counts = start(&smaller, Backend::Cpu).stats().particles..=expected.particles;
    for (index, (mesh, keys)) in forms.into_iter().enumerate() {
        let scene = with_mesh(&folder, &mesh, &bowl_text(3, keys, &resting(3)), solver);
        let mut simulation = after(0.4, &scene, Backend::Cpu);
        let stats = simulation.stats();
        assert!(counts.contains(&stats.particles) && stats.removed == 0, "form {index}: {stats:?}");
        assert!(
            (stats.center_of_mass[1] - expected.center_of_mass[1]).abs() < 0.004,
            "form {index}"
        );
        assert!(positions(&mut simulation).iter().all(|it| it.length() < 0.3), "form {index}");
    }
}

#[test]
fn a_thin_bowl_does_not_leak_held_shaken_or_hit_at_20_metres_a_second() {
    let folder = folder();
    for (backend, dimensions) in long_runs() {
        let spacing = 0.02 * (dimensions as f64 - 1.0);
        let thrown = format!(
            "{}\nvelocity = {}",
            cuboid(dimensions, [-0.08, -0.2, -0.08], [0.12, 0.0, 0.08]),
            vector(dimensions, [2.0, -20.0, 0.0])
        );
        let shaking = format!(
            "solid.0.motion.oscillate={{ amplitude = {}, period = 0.25, ramp = 0.1 }}",
            vector(dimensions, [0.02, 0.01, 0.0])
        );
        let walls = [(0.25, 0), (0.25, 1), (1.0, 2), (2.0, 0)].into_iter();
        for (thickness, solver) in walls.take(if backend == Backend::Gpu { 1 } else { 4 }) {
            let mesh = obj(&walled_bowl(thickness * spacing));
            let trials = [
                (thrown.clone(), "", 0.004, 0.0),
                (resting(dimensions), "", 0.1, 0.0),
                (resting(dimensions), &shaking, 0.125, -0.08),
            ];
            for (fluid, motion, seconds, below) in
                trials.into_iter().take(if backend == Backend::Gpu { 1 } else { 3 })
            {
                let changes = format!("{}; {motion}", SOLVERS[solver]);
                let scene = with_mesh(&folder, &mesh, &bowl_text(dimensions, "", &fluid), &changes);
                let mut simulation = start(&scene, backend);
                for _ in 0..4 {
                    simulation.advance(seconds).unwrap();
                    let is_through = |point: &DVec3| point.y < below && point.length() > 0.3;
                    assert!(
                        !positions(&mut simulation).iter().any(is_through),
                        "{backend:?} {dimensions}D {thickness} {changes}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_first_layer_stands_about_half_a_spacing_off_a_mesh() {
    let (folder, mesh) = (folder(), obj(&walled_bowl(0.01)));
    for (dimensions, solver) in each_dimension_and_solver() {
        let scene =
            with_mesh(&folder, &mesh, &bowl_text(dimensions, "", &resting(dimensions)), solver);
        let mut simulation = after(0.7, &scene, Backend::Cpu);
        let spacing = simulation.spacing();
        let gaps =
            positions(&mut simulation).into_iter().map(|point| (0.3 - point.length()) / spacing);
        let first_layer = quantile(gaps.filter(|gap| *gap < 1.0), 0.5);
        assert!((0.3..0.7).contains(&first_layer), "{dimensions}D {solver}: {first_layer}");
    }
}

#[test]
fn liquid_gets_through_the_neck_of_a_container_that_is_a_mesh() {
    let profile = [
        (0.0, -0.3),
        (0.2, -0.3),
        (0.2, 0.0),
        (0.06, 0.0),
        (0.06, 0.1),
        (0.14, 0.12),
        (0.14, 0.26),
        (0.0, 0.26),
    ];
    let (folder, mesh) = (folder(), obj(&lathe(&profile)));
    for (dimensions, solver) in each_dimension_and_solver() {
        let upper = cuboid(dimensions, [-0.14, 0.1, -0.14], [0.14, 0.22, 0.14]);
        let changes = format!("{solver}; solver.spacing=0.02; solid.0.container=true");
        let scene = with_mesh(&folder, &mesh, &bowl_text(dimensions, "", &upper), &changes);
        let mut simulation = after(1.2, &scene, Backend::Cpu);
        let points = positions(&mut simulation);
        assert!(quantile(points.iter().map(|it| it.y), 0.7) < 0.0, "{dimensions}D {solver}");
        assert!(points.iter().all(|it| it.y > -0.3 && it.with_y(0.0).length() < 0.2));
    }
}

/// Six quads.
fn cuboid_faces(min: [f64; 3], max: [f64; 3]) -> [Quad; 6] {
    let corner =
        |bits: usize| DVec3::from([0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]));
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    faces.map(|face| face.map(corner))
}

/// The widths put a wall on a layer of the field's nodes, and between two.
#[test]
fn sheet_metal_holds_liquid_in_and_out_at_its_corners() {
    let folder = folder();
    for (dimensions, solver) in each_dimension_and_solver() {
        for (width, turn, is_outside) in
            [(0.32, 0.0, false), (0.333, 0.0, true), (0.327, 17.0, false)]
        {
            let [outer, inner] = [0.0005, 0.0].map(|it| cuboid_faces([-it; 3], [width + it; 3]));
            let (middle, at) = (DVec3::splat(0.5 * width), |it| vector(dimensions, it));
            let source = if is_outside { at([-0.06; 3]) } else { at(middle.with_y(0.1).into()) };
            let fluid = format!(
                "{}\nconnected_to = {source}\n[[solid]]\ncontainer = true\n{}",
                cuboid(dimensions, [-0.12; 3], [0.44, 0.24, 0.44]),
                cuboid(dimensions, [-0.12; 3], [0.44, 0.6, 0.44]),
            );
            let rotation =
                if dimensions == 2 { format!("{turn}") } else { format!("[0, 0, {turn}]") };
            let text = bowl_text(dimensions, &format!(", rotation_deg = {rotation}"), &fluid);
            let scene = with_mesh(&folder, &obj(&[outer, inner].concat()), &text, solver);
            let is_inside = |point: &DVec3| {
                let local = glam::DQuat::from_rotation_z(-f64::to_radians(turn)) * (point - middle);
                local.to_array()[..dimensions].iter().all(|it| it.abs() < 0.5 * width)
            };
            let points = positions(&mut after(0.3, &scene, Backend::Cpu));
            assert!(
                points.iter().all(|it| is_inside(it) != is_outside),
                "{dimensions}D {solver} {width}"
            );
        }
    }
}

#[test]
fn a_baffle_in_a_container_holds_however_it_is_drawn() {
    let (folder, tank) = (folder(), cuboid_faces([0.0; 3], [0.6, 0.5, 0.32]));
    let [flush, through] =
        [0.0, 0.004].map(|it| cuboid_faces([0.3, -it, -it], [0.303, 0.4, 0.32 + it]));
    for baffle in [&flush[..], &through, &flush[4..5]] {
        let text = bowl_text(3, "", &cuboid(3, [0.0; 3], [0.28, 0.2, 0.32]));
        let scene =
            with_mesh(&folder, &obj(&[&tank, baffle].concat()), &text, "solid.0.container=true");
        assert!(positions(&mut after(0.4, &scene, Backend::Cpu)).iter().all(|it| it.x < 0.3));
    }
}

#[test]
fn a_slender_mesh_rests_across_another() {
    let text = "[[solid]]\nshape.mesh.file = 'bowl.obj'\n[[probe]]\nname = 'bar'\ntrack.solid = 'bar'\n\
                [[solid]]\nname = 'bar'\nmotion.free = {}\n\
                shape.mesh = { file = 'bowl.obj', offset = [0.13, 0.06, 0], rotation_deg = [0, 90, 0] }";
    let bar = obj(&cuboid_faces([-1.0, 0.0, -0.02], [1.0, 0.04, 0.02]));
    let height =
        probe(&mut after(0.6, &with_mesh(&folder(), &bar, text, ""), Backend::Cpu), "bar_y");
    assert!((height - 0.06).abs() < 0.003, "{height}");
}

/// A wall's push that is not the gradient of its share keeps the liquid in a corner turning.
#[test]
fn water_comes_to_rest_in_the_corners_of_a_mesh_and_of_a_box() {
    let askew =
        "shape.box = { min = [-1, 0, -1], max = [1.4, 0.48, 1.4], rotation_deg = [0, 30, 0] }";
    let (mesh, changes) = (
        obj(&cuboid_faces([0.0; 3], [0.4, 0.8, 0.32])),
        "solver.quality=accurate; solid.0.container=true",
    );
    let of_mesh = with_mesh(&folder(), &mesh, &bowl_text(3, "", askew), changes);
    let of_box =
        of_mesh.with("solid.0.shape.box", "{ min = [0, 0, 0], max = [0.4, 0.8, 0.32] }").unwrap();
    let [mesh, cuboid] =
        [of_mesh, of_box].map(|it| after(5.0, &it, Backend::Cpu).stats().kinetic_energy);
    // In joules: an rms speed of under 2 cm/s.
    assert!(mesh < 0.01 && cuboid < 0.001, "{mesh} J against {cuboid}");
}

#[test]
fn a_mesh_can_be_the_liquid_and_a_run_keeps_its_own_copy() {
    let folder = folder();
    let text = "duration = 0.02\nsolver.spacing = 0.02\n[[fluid]]\nshape.mesh.file = 'bowl.obj'";
    with_mesh(&folder, &obj(&walled_bowl(0.1)), text, "");
    let first = malja(&folder, "run scene.toml --out run --json").exits(0).json();
    let volume = TAU / 3.0 * (0.4_f64.powi(3) - 0.3_f64.powi(3));
    assert!((first["volume_seeded"].as_f64().unwrap() / volume - 1.0).abs() < 0.02);
    std::fs::remove_file(folder.join("bowl.obj")).unwrap();
    let again = malja(&folder, "run run/scene.toml --out run --force --json").exits(0).json();
    assert_eq!(first["state_hash"], again["state_hash"]);
}

#[test]
fn a_fluid_far_wider_than_its_vessel_runs_as_one_that_fits() {
    let folder = folder();
    std::fs::write(folder.join("bowl.obj"), obj(&walled_bowl(0.04))).unwrap();
    for dimensions in [2, 3] {
        let check = |fluid: &str, flags: &str| {
            std::fs::write(folder.join("scene.toml"), bowl_text(dimensions, "", fluid)).unwrap();
            malja(&folder, &format!("run scene.toml --dry-run --json {flags}"))
        };
        let wide = |level| cuboid(dimensions, [-50.0, -0.3, -50.0], [50.0, level, 50.0]);
        let joined = |level: f64, source: f64| {
            format!("{}\nconnected_to = {}", wide(level), vector(dimensions, [0.0, source, 0.0]))
        };
        let [tight, loose] =
            [resting(dimensions), joined(-0.1, -0.2)].map(|it| check(&it, "").exits(0).json());
        // A cap 0.2 deep of a sphere or a circle with a radius of 0.3.
        let volume = match dimensions {
            2 => 0.09 * (1.0_f64 / 3.0).acos() - 0.1 * 0.08_f64.sqrt(),
            _ => 0.5 * TAU * 0.04 * (0.3 - 0.2 / 3.0),
        };
        let number = |report: &serde_json::Value, key: &str| report[key].as_f64().unwrap();
        assert!((number(&loose, "volume_asked") / volume - 1.0).abs() < 0.02, "{loose}");
        for key in ["particles", "time_step"] {
            assert!(
                (number(&loose, key) / number(&tight, key) - 1.0).abs() < 0.05,
                "{key}: {loose}"
            );
        }

        // Above the rim, or without `connected_to`, the whole shape is meant.
        let width = 100.0_f64.powi(dimensions as i32 - 1);
        for fluid in [joined(0.2, -0.01), wide(0.2)] {
            let spilled =
                check(&fluid, "--spacing 0.25").exits(0).says(&["far wider than the solids"]);
            assert!((number(&spilled.json(), "volume_asked") / (0.5 * width) - 1.0).abs() < 0.02);
        }
        let aside = cuboid(dimensions, [0.0, -0.3, -50.0], [50.0, -0.1, 50.0]);
        check(&aside, "--set solid.0.container=true").says(&["leave out `container`"]);
        let buried = cuboid(dimensions, [-0.01, -0.33, -0.01], [0.01, -0.31, 0.01]);
        check(&buried, "").exits(2).says(&["seeds nothing", "The solids lie from [-0.340, -0.340"]);
    }
}

#[test]
fn what_is_wrong_with_a_mesh_is_said_with_its_name() {
    let (folder, quads) = (folder(), walled_bowl(0.04));
    let in_millimetres: Vec<Quad> = quads.iter().map(|it| it.map(|at| 1e3 * at)).collect();
    let cases = [
        (
            obj(&in_millimetres),
            "--spacing 20",
            2,
            "bowl.obj is 680 m across, and so looks to be in millimetres",
        ),
        (obj(&lathe(&arc(0.3))), "", 2, "bowl.obj: it is an open surface"),
        (obj(&[&quads[..700], &quads[701..]].concat()), "", 0, "bowl.obj: closed a hole of 0.1"),
        (obj(&quads), "--set solid.0.container=true", 2, "leave out `container`"),
        (obj(&quads), "--set solid.0.shape.mesh.file=bowls.obj", 2, "did you mean `bowl.obj`"),
        (obj(&quads), "--set solid.0.shape.mesh.file=bowl.fbx", 2, "an .stl or .obj file"),
        (
            obj(&quads),
            "--set solid.0.shape.mesh.file=huge.stl",
            2,
            "huge.stl: the file is too large",
        ),
    ];
    std::fs::File::create(folder.join("huge.stl")).unwrap().set_len(1 << 30).unwrap();
    std::fs::write(folder.join("scene.toml"), bowl_text(3, "", &resting(3))).unwrap();
    for (mesh, flags, code, words) in cases {
        std::fs::write(folder.join("bowl.obj"), mesh).unwrap();
        malja(&folder, &format!("run scene.toml --dry-run {flags}")).exits(code).says(&[words]);
    }
    std::fs::remove_file(folder.join("huge.stl")).unwrap();
}
