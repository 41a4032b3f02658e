//! The meshes that a scene can name without a file.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use crate::geometry::Triangles;

pub const PREFIX: &str = "builtin:";
pub const NAMES: [&str; 2] = ["builtin:hull", "builtin:sphere"];
pub const MAKERS: [fn() -> Triangles; 2] = [hull, sphere];

/// A surface over a square of parameters from 0 to 1.
fn patch([rows, columns]: [u32; 2], point: impl Fn(f64, f64) -> DVec3) -> Triangles {
    let mut mesh = Triangles::default();
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |it| (row, it))) {
        let own = mesh.points.len() as u32;
        mesh.points
            .push(point(f64::from(row) / f64::from(rows), f64::from(column) / f64::from(columns)));
        if row > 0 && column > 0 {
            let above = own - columns - 1;
            mesh.corners.extend([[own, own - 1, above - 1], [own, above - 1, above]]);
        }
    }
    mesh
}

/// 1 m across, around the origin.
fn sphere() -> Triangles {
    patch([48, 96], |down, around| {
        let ((ring, height), (x, z)) = ((PI * down).sin_cos(), (TAU * around).sin_cos());
        0.5 * DVec3::new(ring * x, height, ring * z)
    })
}

/// The open skin of a dinghy, 1 m long and 0.46 wide. Its keel is on y = 0, and its bow towards x.
fn hull() -> Triangles {
    const STATIONS: u32 = 32;
    patch([STATIONS + 1, 24], |along, across| {
        // The first row closes the stern.
        let station = (along * f64::from(STATIONS + 1) - 1.0) / f64::from(STATIONS);
        let (is_transom, station) = (station < -1e-9, station.max(0.0));
        let (fore, aft) = (((station - 0.4) / 0.6).max(0.0), (1.0 - station / 0.4).max(0.0));
        let beam = 0.23 * (1.0 - fore.powf(2.4)) * (1.0 - 0.25 * aft * aft);
        let (keel, sheer) = (0.2 * fore.powi(6) + 0.02 * aft * aft, 0.2 + 0.06 * fore * fore);
        let (side, depth) = (PI * (across - 0.5)).sin_cos();
        let round = |it: f64| it.signum() * it.abs().powf(0.6);
        let depth = if is_transom { 0.0 } else { round(depth) };
        DVec3::new(station - 0.5, sheer - (sheer - keel) * depth, beam * round(side))
    })
}
