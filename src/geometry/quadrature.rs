//! Quadrature points on the surface of a solid, for integrating pressure over it.

use std::collections::BTreeMap;

use glam::DVec3;

use super::{Form, Shape, Solids};

/// Upper bound on the points of one solid, about. A larger solid gets them farther apart.
const MAX_POINT_COUNT: f64 = 1e5;
/// Distance, in point intervals, within which another part counts as touching.
const CONTACT_TOLERANCE: f64 = 0.02;

/// Along the shape's own axes.
#[derive(Clone, Copy, Debug)]
pub struct SurfacePoint {
    pub position: DVec3,
    /// The outward normal times the area.
    pub area: DVec3,
}

/// A triangle, or in 2D a segment whose last two corners are equal.
#[derive(Clone, Copy)]
struct Patch {
    corners: [DVec3; 3],
    area: DVec3,
}

/// Sums over merged patches.
#[derive(Default)]
struct Cell {
    /// Σ |A| x, Σ |A|, Σ A and Σ A·x, for the centroids x and the vector areas A.
    moment: DVec3,
    weight: f64,
    area: DVec3,
    flux: f64,
}

impl Cell {
    /// The centroid of a curved cell lies under the surface. Keeping Σ A·x keeps the volume.
    fn into_point(self) -> SurfacePoint {
        let centroid = self.moment / self.weight;
        let shift = (self.flux - self.area.dot(centroid)) / self.area.length_squared();
        SurfacePoint { position: centroid + shift * self.area, area: self.area }
    }
}

impl Patch {
    fn new(corners @ [a, b, c]: [DVec3; 3], is_2d: bool) -> Self {
        match is_2d {
            true => Self { corners: [a, b, b], area: (b - a).cross(DVec3::Z) },
            false => Self { corners, area: 0.5 * (b - a).cross(c - a) },
        }
    }

    fn compute_centroid(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        if b == c { a.midpoint(b) } else { (a + b + c) / 3.0 }
    }

    /// Bisects the longest edge until none is longer than `max_length`.
    fn subdivide(self, max_length: f64, visit: &mut impl FnMut(Self)) {
        let edge = |start: usize| self.corners[start].distance(self.corners[(start + 1) % 3]);
        let longest = (0..3).fold(0, |best, it| if edge(it) > edge(best) { it } else { best });
        if edge(longest) <= max_length {
            return visit(self);
        }
        let [a, b, c] = [0, 1, 2].map(|it| self.corners[(longest + it) % 3]);
        let center = a.midpoint(b);
        let halves = match b == c {
            true => [[a, center, center], [center, b, b]],
            false => [[a, center, c], [center, b, c]],
        };
        for corners in halves {
            Self { corners, area: 0.5 * self.area }.subdivide(max_length, visit);
        }
    }
}

impl Shape {
    /// Patches that face out of the shape. A plane has none.
    fn list_patches(&self) -> Vec<Patch> {
        let is_2d = self.half.z == 0.0;
        let Some(meshed) = &self.mesh else {
            let corners: Vec<[DVec3; 3]> = match is_2d {
                true => self.outline().into_iter().map(|[a, b]| [a, b, b]).collect(),
                false => self.triangles().facets().map(|facet| facet.points()).collect(),
            };
            return corners.into_iter().map(|it| Patch::new(it, is_2d)).collect();
        };
        let scale = meshed.cell / meshed.field.cell;
        let patches = meshed.mesh.pieces().map(|it| Patch::new(it.map(|it| scale * it), is_2d));
        if meshed.mesh.thickness == 0.0 {
            return patches.collect();
        }
        let half_thickness = 0.5 * scale * meshed.mesh.thickness;
        let list_sides = |Patch { corners, area }: Patch| {
            [area, -area].map(|area| Patch {
                corners: corners.map(|it| it + half_thickness * area.normalize_or_zero()),
                area,
            })
        };
        patches.flat_map(list_sides).collect()
    }

    /// Points about `interval` apart, on the part of the surface where `is_exposed` holds for a
    /// position and an outward normal.
    fn sample_surface(
        &self,
        interval: f64,
        is_exposed: impl Fn(DVec3, DVec3) -> bool,
    ) -> Vec<SurfacePoint> {
        let (mut patches, dimensions) = (self.list_patches(), 2.0 + f64::from(self.half.z > 0.0));
        if self.mesh.is_none() && self.form != Form::Box {
            // The facets of a round shape lie inside it, which would cost 0.6% of the buoyancy.
            let volume: f64 = patches.iter().map(|it| it.area.dot(it.corners[0])).sum();
            let ratio = dimensions * self.moments().volume / volume;
            patches.iter_mut().for_each(|patch| patch.area *= ratio);
        }
        let total_area: f64 = patches.iter().map(|patch| patch.area.length()).sum();
        let interval =
            interval.max((total_area / MAX_POINT_COUNT).powf((dimensions - 1.0).recip()));
        // Patches merge within a cell, if they face the same way.
        let mut cells: BTreeMap<([i64; 3], usize, bool), Cell> = BTreeMap::new();
        let mut add_patch = |patch: Patch| {
            let (centroid, (normal, weight)) =
                (patch.compute_centroid(), patch.area.normalize_and_length());
            if weight > 0.0 && is_exposed(centroid, normal) {
                let (cell, axis) = ((centroid / interval).floor(), normal.abs().max_position());
                let key = (cell.as_i64vec3().to_array(), axis, normal[axis] > 0.0);
                let cell = cells.entry(key).or_default();
                cell.moment += weight * centroid;
                cell.weight += weight;
                cell.area += patch.area;
                cell.flux += patch.area.dot(centroid);
            }
        };
        patches.into_iter().for_each(|patch| patch.subdivide(0.7 * interval, &mut add_patch));
        cells.into_values().map(Cell::into_point).collect()
    }
}

impl Solids {
    /// Points about `interval` apart on the union of the solids with indices `parts`, each with its
    /// solid's index. A uniform pressure on them gives no force.
    pub fn sample_surface(&self, parts: &[usize], interval: f64) -> Vec<(usize, SurfacePoint)> {
        let tolerance = CONTACT_TOLERANCE * interval;
        let sample_part = |&index: &usize| {
            let shape = &self.0[index].shape;
            let is_exposed = move |position: DVec3, normal: DVec3| {
                // Of two coincident faces, that of the lower index counts.
                parts.iter().filter(|&&other| other != index).all(|&other| {
                    let point = shape.to_world(position + 2.0 * tolerance * normal);
                    let margin = if other < index { 3.0 * tolerance } else { 0.0 };
                    self.0[other].shape.surface(point).distance > margin
                })
            };
            shape.sample_surface(interval, is_exposed).into_iter().map(move |point| (index, point))
        };
        let mut points: Vec<(usize, SurfacePoint)> = parts.iter().flat_map(sample_part).collect();
        let axes = |index: usize| self.0[index].shape.axes;
        let imbalance: DVec3 = points.iter().map(|(index, point)| axes(*index) * point.area).sum();
        let total_area: f64 = points.iter().map(|(_, point)| point.area.length()).sum();
        for (index, point) in &mut points {
            point.area -= axes(*index).transpose() * imbalance * (point.area.length() / total_area);
        }
        points
    }
}
