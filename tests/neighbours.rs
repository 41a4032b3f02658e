//! The grid against all pairs. A neighbour that is lost or counted twice shows in the density.

use glam::DVec3;
use malja::{Backend, Error, Particle, Simulation};

use crate::support::*;

/// At a spacing of 1 without solids, with a summed density, so that cells are 2 across.
fn place(dimensions: usize, points: &[DVec3], backend: Backend) -> malja::Result<Simulation> {
    let text = format!(
        "dimensions = {dimensions}\nsolver = {{ spacing = 1, quality = \"fast\" }}\n[[fluid]]\n{}\ndensity = 1",
        cuboid(dimensions, [-500.0; 3], [500.0; 3])
    );
    let particles: Vec<Particle> = points.iter().copied().map(at_rest).collect();
    Simulation::with_particles(&scene(&text, ""), &backend.into(), &particles)
}

/// Evenly spread through a box, with no order (Roberts' additive recurrence).
fn scattered(dimensions: usize, count: usize, size: DVec3) -> Vec<DVec3> {
    let stride = DVec3::new(0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902);
    let size = if dimensions == 2 { size.with_z(0.0) } else { size };
    (1..=count).map(|n| size * (n as f64 * stride).fract()).collect()
}

fn lattice(dimensions: usize, side: i32, gap: f64) -> Vec<DVec3> {
    let point = |n: i32| DVec3::from([n % side, n / side % side, n / side / side].map(f64::from));
    (0..side.pow(dimensions as u32)).map(|n| gap * point(n)).collect()
}

fn assert_all_pairs(dimensions: usize, points: &[DVec3], backend: Backend) {
    let wendland = |apart: DVec3| {
        let q = apart.length() / 2.0;
        (1.0 - q).max(0.0).powi(4) * (4.0 * q + 1.0)
    };
    let sum = |points: &[DVec3], at: DVec3| points.iter().map(|p| wendland(p - at)).sum::<f64>();
    let full = lattice(dimensions, 5, 1.0);
    let at_rest = sum(&full, full[full.len() / 2]);

    let particles = place(dimensions, points, backend).unwrap().particles().unwrap();
    assert!(particles.iter().map(|particle| particle.id).eq(0..points.len() as u64));
    for (particle, point) in particles.iter().zip(points).step_by(1 + points.len() / 300) {
        let expected = sum(points, *point) / at_rest;
        assert!(point.distance(particle.position.into()) < 1e-4);
        assert!(
            (particle.density / expected - 1.0).abs() < 1e-4,
            "{backend:?}, {dimensions}D, {} particles: {particle:?} for {expected}",
            points.len()
        );
    }
}

fn for_each_backend_and_dimension(test: impl Fn(Backend, usize)) {
    all_backends().into_iter().for_each(|backend| (2..=3).for_each(|it| test(backend, it)));
}

#[test]
fn counts_around_the_powers_of_two() {
    for_each_backend_and_dimension(|backend, dimensions| {
        for count in [0, 1, 63, 64, 65, 255, 257, 65_537] {
            let side = (count as f64).powf(1.0 / dimensions as f64);
            assert_all_pairs(
                dimensions,
                &scattered(dimensions, count, DVec3::splat(side)),
                backend,
            );
        }
    });
}

#[test]
fn no_particles_at_all_still_advance() {
    for_each_backend_and_dimension(|backend, dimensions| {
        let mut simulation = place(dimensions, &[], backend).unwrap();
        simulation.advance(0.1).unwrap();
        assert_eq!((simulation.stats().particles, simulation.stats().kinetic_energy), (0, 0.0));
    });
}

#[test]
fn cell_faces_corners_and_narrow_grids() {
    for_each_backend_and_dimension(|backend, dimensions| {
        // Each sixth or fourth point lies on a cell's face, and the outer ones at its corners.
        assert_all_pairs(dimensions, &lattice(dimensions, 13, 2.0 / 3.0), backend);
        assert_all_pairs(dimensions, &lattice(dimensions, 9, 0.5), backend);
        for width in [1.9, 3.9, 5.9] {
            for size in [[width; 3], [width, 60.0, width], [60.0, width, width]] {
                assert_all_pairs(dimensions, &scattered(dimensions, 200, size.into()), backend);
            }
        }
    });
}

#[test]
fn clusters_far_apart_share_a_small_table() {
    for_each_backend_and_dimension(|backend, dimensions| {
        let cluster = scattered(dimensions, 12, DVec3::splat(2.5));
        let centers = scattered(dimensions, 20, DVec3::splat(150.0));
        let points = centers.iter().flat_map(|center| cluster.iter().map(move |it| center + it));
        assert_all_pairs(dimensions, &points.collect::<Vec<_>>(), backend);
    });
}

#[test]
fn crowded_cells_lose_no_neighbour_and_stay_finite() {
    for_each_backend_and_dimension(|backend, dimensions| {
        let in_one_cell = scattered(dimensions, 2000, DVec3::splat(0.4));
        for points in [in_one_cell, vec![DVec3::ZERO; 2], vec![DVec3::ZERO; 1000]] {
            assert_all_pairs(dimensions, &points, backend);
            let mut simulation = place(dimensions, &points, backend).unwrap();
            match simulation.advance(2.0 * simulation.time_step()) {
                Ok(()) => assert!(positions(&mut simulation).iter().all(|it| it.is_finite())),
                Err(error) => assert!(matches!(error, Error::Diverged { .. }), "{error}"),
            }
            assert!(simulation.stats().kinetic_energy.is_finite());
        }
    });
}
