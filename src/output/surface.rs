//! The liquid as a closed mesh, by the marching cubes of splashsurf.

use glam::DVec3;
use splashsurf_lib::nalgebra::Vector3;
use splashsurf_lib::{Parameters, reconstruct_surface};

use super::piece::Piece;
use crate::error::{Error, Result};
use crate::physics::Units;
use crate::simulation::Particle;

/// In spacings: the radius of the kernel that smooths the particles, and the side of a cube.
const SUPPORT: f32 = 2.0;
const CUBE: f32 = 0.5;
/// The level at which a flat surface lies half a spacing beyond the last particles.
const LEVEL: f32 = 0.6;
/// A 2D liquid is drawn out to a slab of this many spacings.
const LAYERS: u32 = 4;

pub fn surface(particles: &[Particle], units: Units, dimensions: usize) -> Result<Piece> {
    if particles.is_empty() {
        return Ok(Piece::default());
    }
    let layers = if dimensions == 2 { LAYERS } else { 1 };
    let copies = |particle: &Particle| {
        let point = units.to_solver(particle.position.into()).as_vec3();
        let depth = move |layer: u32| point.z + layer as f32 - 0.5 * (layers - 1) as f32;
        (0..layers).map(move |layer| Vector3::new(point.x, point.y, depth(layer)))
    };
    let points: Vec<Vector3<f32>> = particles.iter().flat_map(copies).collect();
    let parameters =
        Parameters { iso_surface_threshold: LEVEL, ..Parameters::new(0.5, SUPPORT, CUBE) };
    let mesh = reconstruct_surface::<i64, f32>(&points, &parameters)
        .map_err(|cause| Error::system(format!("cannot find the liquid's surface: {cause}")))?
        .mesh;
    let in_metres =
        |it: &Vector3<f32>| units.to_metres(DVec3::new(it.x.into(), it.y.into(), it.z.into()));
    Ok(Piece {
        points: mesh.vertices.iter().map(|it| in_metres(it).into()).collect(),
        triangles: mesh.triangles.iter().map(|it| it.map(|corner| corner as u32)).collect(),
        ..Piece::default()
    })
}
