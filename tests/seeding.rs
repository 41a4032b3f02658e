//! Where particles start, and that they start calm.

use glam::DVec3;
use malja::{Backend, Error, Scene, Simulation};

use crate::support::*;

fn weightless(dimensions: usize, rest: &str) -> Scene {
    let gravity = vector(dimensions, [0.0; 3]);
    let spacing = "solver.spacing = 0.05";
    scene(&format!("dimensions = {dimensions}\ngravity = {gravity}\n{spacing}\n{rest}"), "")
}

/// Each shape about the point (0.5, 0.5, 0.5), with its volume or area.
fn shapes(dimensions: usize) -> [(String, f64); 4] {
    use std::f64::consts::PI;
    let at = |parts| vector(dimensions, parts);
    let turn = if dimensions == 2 { "25" } else { "[25, 40, 10]" };
    let (min, max, center) = (at([0.25; 3]), at([0.75; 3]), at([0.5; 3]));
    let (base, axis) = (at([0.35, 0.3, 0.5]), at([3.0, 4.0, 0.0]));
    let shapes = [
        format!("shape.box = {{ min = {min}, max = {max}, rotation_deg = {turn} }}"),
        format!("shape.sphere = {{ center = {center}, radius = 0.33 }}"),
        format!("shape.cylinder = {{ base = {base}, axis = {axis}, radius = 0.25, height = 0.5 }}"),
        format!("shape.bowl = {{ center = {center}, radius = 0.2, thickness = 0.2 }}"),
    ];
    let volumes = match dimensions {
        2 => [0.25, PI * 0.33 * 0.33, 0.25, 0.5 * PI * 0.12],
        _ => [0.125, PI * 0.33_f64.powi(3) / 0.75, PI / 32.0, PI * 0.056 / 1.5],
    };
    std::array::from_fn(|index| (shapes[index].clone(), volumes[index]))
}

/// Without gravity, no particle may drift by a tenth of a spacing in half a second.
fn assert_calm(scene: &Scene) {
    let stats = after(0.5, scene, Backend::Cpu).stats();
    assert!(stats.max_speed < 0.01 && stats.removed == 0, "{stats:?}\n{}", scene.to_toml());
}

#[test]
fn a_whole_number_of_spacings_holds_exactly_that_many() {
    let points = positions(&mut start(&scene("dam-break", ""), Backend::Cpu));
    assert_eq!(points.len(), 20 * 30 * 20);
    assert!(points[0].distance(DVec3::splat(0.01)) < 1e-6);
    assert!(points[points.len() - 1].distance(DVec3::new(0.39, 0.59, 0.39)) < 1e-6);
}

#[test]
fn the_bowl_holds_half_a_cubic_metre_in_30_000_particles() {
    let simulation = start(&scene("bowl", ""), Backend::Cpu);
    let count = simulation.stats().particles as f64;
    assert!((count / 30_000.0 - 1.0).abs() < 0.02);
    assert!((count * simulation.spacing().powi(3) - 0.518).abs() < 0.02);
}

#[test]
fn each_shape_of_liquid_has_its_volume_and_does_not_burst() {
    for dimensions in [2, 3] {
        for (shape, volume) in shapes(dimensions) {
            let scene = weightless(dimensions, &format!("[[fluid]]\n{shape}"));
            let count = start(&scene, Backend::Cpu).stats().particles as f64;
            let seeded = count * 0.05_f64.powi(dimensions as i32);
            assert!((seeded / volume - 1.0).abs() < 0.04, "{shape}: {seeded} for {volume}");
            assert_calm(&scene);
        }
    }
}

#[test]
fn liquid_in_or_around_each_solid_does_not_burst() {
    for (dimensions, container) in [(2, false), (2, true), (3, false), (3, true)] {
        for (shape, _) in shapes(dimensions) {
            let block = cuboid(dimensions, [0.0; 3], [1.0; 3]);
            let text = format!("[[solid]]\ncontainer = {container}\n{shape}\n[[fluid]]\n{block}");
            assert_calm(&weightless(dimensions, &text));
        }
    }
}

#[test]
fn nothing_is_seeded_inside_a_solid() {
    for dimensions in [2, 3] {
        let (sphere, block) = (&shapes(dimensions)[1].0, cuboid(dimensions, [0.0; 3], [1.0; 3]));
        let scene = weightless(dimensions, &format!("[[solid]]\n{sphere}\n[[fluid]]\n{block}"));
        let center = DVec3::new(0.5, 0.5, if dimensions == 3 { 0.5 } else { 0.0 });
        // Only a summed density keeps half a spacing from solids.
        for (quality, expected) in [("fast", 0.02..0.04), ("accurate", 0.0099..0.02)] {
            let scene = scene.with("solver.quality", quality).unwrap();
            let points = positions(&mut start(&scene, Backend::Cpu));
            let nearest = quantile(points.iter().map(|point| point.distance(center)), 0.0) - 0.33;
            assert!(expected.contains(&nearest), "{quality}: {nearest}");
        }
    }
}

#[test]
fn overlapping_blocks_seed_their_union() {
    for (dimensions, union) in [(2, 2 * 100 - 16), (3, 2 * 1000 - 64)] {
        for shift in [0.3, 0.31] {
            let first = cuboid(dimensions, [0.0; 3], [0.5; 3]);
            let second = cuboid(dimensions, [shift; 3], [shift + 0.5; 3]);
            let scene = weightless(dimensions, &format!("[[fluid]]\n{first}\n[[fluid]]\n{second}"));
            assert_eq!(start(&scene, Backend::Cpu).stats().particles, union);
            assert_calm(&scene);
        }
    }
}

#[test]
fn a_fluid_that_seeds_nothing_is_an_error() {
    let outside = scene("dam-break-2d", "fluid.0.shape.box={ min = [5, 5], max = [6, 6] }");
    for scene in [outside, scene("dam-break-2d", "solver.spacing=3")] {
        let error = Simulation::new(&scene, &Backend::Cpu.into()).err().unwrap();
        assert!(matches!(error, Error::Input { .. }));
        assert!(error.to_string().contains("line 13: this fluid seeds nothing"), "{error}");
    }
}
