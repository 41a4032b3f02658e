//! A user's triangles with normals to shade them by.

use glam::DVec3;

use crate::geometry::Triangles;

/// The cosine of the sharpest bend that is shaded as smooth.
const SMOOTH: f64 = 0.85;
/// Around a point with more triangles than this, each keeps its own normal.
const MOST_AROUND: usize = 128;

/// Three for each triangle: a point, and the normal there.
pub fn corners(mesh: &Triangles) -> impl Iterator<Item = (DVec3, DVec3)> {
    let areas: Vec<DVec3> = mesh.facets().map(|facet| facet.area()).collect();
    let uses = (0..).zip(&mesh.corners).flat_map(|(triangle, all)| all.map(|it| (it, triangle)));
    let mut around: Vec<(u32, usize)> = uses.clone().collect();
    around.sort_unstable();
    uses.map(move |(point, triangle)| {
        let own = areas[triangle].normalize_or(DVec3::Y);
        let [first, end] = [point, point + 1].map(|it| around.partition_point(|(at, _)| *at < it));
        // The triangles of an open surface may face either way.
        let others = around[first..end].iter().filter(|_| end - first <= MOST_AROUND);
        let alike = others.map(|(_, other)| areas[*other] * areas[*other].dot(own).signum());
        let sum: DVec3 = alike.filter(|area| area.dot(own) > SMOOTH * area.length()).sum();
        (mesh.points[point as usize], sum.normalize_or(own))
    })
}
