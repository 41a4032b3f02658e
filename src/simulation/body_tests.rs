//! Tests of what only the viewer does to free bodies, and of the walls' share of a mesh.

use glam::DVec3;

use super::{Line, Plan, Simulation, Target, Touch, Verdict};
use crate::scene::{Scene, key_bit};

fn handled(scene: &Scene) -> Simulation {
    let mut plan = Plan::new(scene, Target::Cpu { threads: 1 }).unwrap();
    plan.allow_hand();
    Simulation::start(plan).unwrap()
}

fn place(simulation: &mut Simulation, body: usize) -> DVec3 {
    let position = simulation.bodies().unwrap()[body].position;
    simulation.plan.units.to_metres(position)
}

#[test]
fn a_grabbed_body_follows_under_water_and_comes_up_when_let_go() {
    for dimensions in [2, 3] {
        let list = |parts: [f64; 3]| format!("{:?}", &parts[..dimensions]);
        let text = format!(
            "dimensions = {dimensions}\nsolver.spacing = 0.04\n\
             [[solid]]\ncontainer = true\nshape.box = {{ min = {zero}, max = {} }}\n\
             [[solid]]\nmotion.free.density = 150\nshape.sphere = {{ center = {}, radius = 0.08 }}\n\
             [[fluid]]\nshape.box = {{ min = {zero}, max = {} }}",
            list([0.6, 0.8, 0.32]),
            list([0.2, 0.45, 0.16]),
            list([0.6, 0.4, 0.32]),
            zero = list([0.0; 3]),
        );
        let mut simulation = handled(&Scene::from_toml(&text).unwrap());
        let through = |x, y| Line { point: DVec3::new(x, y, 0.0), axis: DVec3::NEG_Z };
        simulation.grab(through(0.2, 0.45), through(0.4, 0.2)).unwrap();
        simulation.advance(1.0).unwrap();
        // It is held by a point of its surface, and may hang from that.
        let held = place(&mut simulation, 0);
        assert!(held.truncate().distance([0.4, 0.2].into()) < 0.08 + 0.05, "{held}");
        assert!(simulation.handling.pose(&simulation.plan).is_none());
        simulation.touch(Touch::None);
        simulation.advance(1.2).unwrap();
        assert!(place(&mut simulation, 0).y > 0.38);

        simulation.grab(through(0.05, 0.1), through(0.15, 0.1)).unwrap();
        assert!(matches!(simulation.handling.touch, Touch::Solids { .. }));
    }
}

#[test]
fn keys_fly_the_lander_and_a_change_of_settings_keeps_it_going() {
    let scene = Scene::builtin("lander").unwrap();
    let mut simulation = handled(&scene);
    let mut fly = |keys: &[&str], seconds: f64| {
        simulation.press(keys.iter().map(|key| 1 << key_bit(key).unwrap()).sum());
        simulation.advance(seconds).unwrap();
        simulation.landings().unwrap()[0].1
    };
    assert!((fly(&["up"], 1.0).vertical - (14_000.0 / 4160.0 - 1.62)).abs() < 0.1);
    assert!((fly(&["left"], 1.5).tilt - 45.0).abs() < 2.0);
    assert!(fly(&[], 1.5).tilt < 2.0);

    let before = place(&mut simulation, 0);
    let thicker = scene.with("solver.quality", "accurate").unwrap();
    let mut next = simulation.continued_as(&thicker, Target::Cpu { threads: 1 }).unwrap();
    assert!(place(&mut next, 0).distance(before) < 1e-9);
    // With a pilot, the scene's tables do not save it.
    next.advance(4.0).unwrap();
    assert_eq!(next.landings().unwrap()[0].1.verdict, Verdict::TooFast);
    assert_eq!(next.stats().removed, 0);
}

/// In the corners of a tank and of a thin cup, and at the edges of a block.
#[test]
fn a_box_fills_as_much_of_a_kernel_as_a_mesh_as_it_does_as_a_shape() {
    let folder = std::env::temp_dir().join(format!("malja-box-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    let corners = crate::geometry::Bounds { min: DVec3::ZERO, max: DVec3::ONE }.corners();
    let points: String =
        corners.iter().map(|it| format!("v {} {} {}\n", it.x, it.y, it.z)).collect();
    let faces = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
    std::fs::write(folder.join("cube.obj"), points + faces).unwrap();
    let cases = [
        ("container = true", "", "min = [0, 0, 0], max = [1, 1, 1]", 1.0),
        (
            "",
            ", thickness = 0.02",
            "min = [0.01, 0.01, 0.01], max = [0.99, 0.99, 0.99], thickness = 0.02",
            1.0,
        ),
        ("", "", "min = [0, 0, 0], max = [1, 1, 1]", -1.0),
    ];
    for (kind, wall, measures, side) in cases {
        let shapes =
            [format!("mesh = {{ file = 'cube.obj'{wall} }}"), format!("box = {{ {measures} }}")];
        let [mesh, built_in] = shapes.map(|shape| {
            let text = format!(
                "solver = {{ spacing = 0.1, support = 3 }}\n[[solid]]\n{kind}\nshape.{shape}\n\
                 [[fluid]]\nshape.box = {{ min = [-0.5, -0.5, -0.5], max = [0.7, 0.7, 0.7] }}"
            );
            std::fs::write(folder.join("scene.toml"), text).unwrap();
            Plan::new(&Scene::from_file(folder.join("scene.toml")).unwrap(), Target::Reference)
                .unwrap()
        });
        for point in [
            [0.05, 0.5, 0.5],
            [0.05, 0.06, 0.5],
            [0.06, 0.05, 0.07],
            [0.05, 0.15, 0.5],
            [0.07, -0.03, 0.5],
        ] {
            let point = DVec3::from(point.map(|it| if it < 0.5 { side * it } else { it }));
            if built_in.model.walls.solids.nearest_surface(built_in.units.to_solver(point)).distance
                > 0.3
            {
                let [a, b] =
                    [&mesh, &built_in].map(|it| it.model.walls.share(it.units.to_solver(point)));
                assert!((a.value - b.value).abs() < 0.025, "{kind}{wall} at {point}: {a:?} {b:?}");
                assert!(
                    a.gradient.distance(b.gradient) < 0.07,
                    "{kind}{wall} at {point}: {a:?} {b:?}"
                );
            }
        }
    }
    std::fs::remove_dir_all(folder).unwrap();
}
