//! Triangles and edges for the solids of a 3D scene.

use glam::{DMat3, DVec3, Vec4};

use super::strokes::{Stroke, stroke};
use super::{Subject, triangles};
use crate::geometry::{BANDS, Bounds, Form, Meshed, Ring, Shape, Solid};

const GRID_LINES: i32 = 8;
/// The cosine of a bend in a mesh that gets a line.
const SHARP: f64 = 0.6;
const MOST_EDGES: usize = 20_000;
/// Opacities.
const WALL: f64 = 0.022;
const RIM: f64 = 0.3;
const OPAQUE: f64 = 1.0;
/// In linear light, with the opacity.
const EDGE: Vec4 = Vec4::new(0.62, 0.8, 0.8, 0.6);

/// The position and the opacity, then the normal and the solid, along whose axes both are given.
pub type Vertex = [[f32; 4]; 2];

#[derive(Default)]
pub struct Meshes {
    pub glass: Vec<Vertex>,
    pub obstacles: Vec<Vertex>,
    pub edges: Vec<Stroke>,
    /// The one in hand.
    solid: usize,
}

fn vertex(point: DVec3, opacity: f64, normal: DVec3, solid: f64) -> Vertex {
    [point.extend(opacity), normal.extend(solid)].map(|vector| vector.as_vec4().into())
}

impl Meshes {
    /// Empty in 2D, where solids are drawn from their distance.
    pub fn new(subject: &Subject) -> Self {
        let mut meshes = Self::default();
        let solids = subject.solids.0.iter().filter(|_| subject.dimensions() == 3);
        for Solid { shape: placed, source, paint, .. } in solids {
            let shape = &Shape { center: DVec3::ZERO, axes: DMat3::IDENTITY, ..placed.clone() };
            meshes.solid = *source;
            let [wall, both_walls, rim] =
                if paint.is_glass { [WALL, 2.0 * WALL, RIM] } else { [OPAQUE; 3] };
            if let Some(meshed) = &shape.mesh {
                meshes.add_mesh(meshed, both_walls);
            } else if shape.form == Form::Plane {
                let is_level = placed.axes.y_axis.y.abs() > 1.0 - 1e-9;
                if !is_level || (placed.center.y - subject.floor).abs() > 0.1 {
                    meshes.add_plane(placed, subject.extent);
                }
            } else if shape.thickness == 0.0 {
                meshes.add_hull(shape, 0.0, both_walls);
            } else {
                let rims =
                    [0.0, shape.thickness].map(|growth| meshes.add_hull(shape, growth, wall));
                if shape.open_top {
                    meshes.add_band(&rims[0], &rims[1], rim, |_, facet| facet);
                }
            }
        }
        meshes
    }

    /// Glass gets a line along each edge at which it ends or bends sharply, if there are few.
    fn add_mesh(&mut self, Meshed { mesh, field, cell, .. }: &Meshed, opacity: f64) {
        let (scale, solid) = (cell / field.cell, self.solid as f64);
        let corners = triangles::corners(&mesh.triangles);
        let all = if opacity == OPAQUE { &mut self.obstacles } else { &mut self.glass };
        all.extend(corners.map(|(point, normal)| vertex(scale * point, opacity, normal, solid)));
        let edges = if opacity == OPAQUE { Vec::new() } else { mesh.triangles.sharp_edges(SHARP) };
        for [from, to] in edges.iter().filter(|_| edges.len() <= MOST_EDGES) {
            self.add_line(scale * from, scale * to, EDGE);
        }
    }

    /// The form, grown by `growth`. Returns its top ring.
    fn add_hull(&mut self, shape: &Shape, growth: f64, opacity: f64) -> Ring {
        let mut rings = shape.rings(growth);
        // Of the faces at a vertex, the one that its facet lies in gives a smooth normal.
        let normal = |point: DVec3, facet: DVec3| {
            let normals = shape.faces(point, growth).map(|face| face.normal);
            let normals = normals.into_iter().take(if shape.form == Form::Sphere { 1 } else { 3 });
            normals
                .max_by(|a, b| a.dot(facet).abs().total_cmp(&b.dot(facet).abs()))
                .unwrap_or(facet)
        };
        for pair in rings.windows(2) {
            self.add_band(&pair[0], &pair[1], opacity, normal);
        }
        let edges = match shape.form {
            _ if opacity == OPAQUE => &[],
            Form::Sphere if !shape.open_top => &[],
            Form::Sphere => &rings[BANDS as usize..],
            _ => &rings[1..=2],
        };
        for ring in edges {
            (0..ring.len())
                .for_each(|at| self.add_line(ring[at], ring[(at + 1) % ring.len()], EDGE));
        }
        if shape.form == Form::Box && opacity < OPAQUE {
            (0..4).for_each(|corner| self.add_line(rings[1][corner], rings[2][corner], EDGE));
        }
        rings.pop().unwrap_or_default()
    }

    fn add_band(
        &mut self,
        a: &Ring,
        b: &Ring,
        opacity: f64,
        normal: impl Fn(DVec3, DVec3) -> DVec3,
    ) {
        for at in 0..a.len() {
            let next = (at + 1) % a.len();
            let facet = (b[next] - a[at]).cross(b[at] - a[next]).normalize_or(DVec3::Y);
            let corners = [a[at], a[next], b[next], a[at], b[next], b[at]];
            let triangles = if opacity == OPAQUE { &mut self.obstacles } else { &mut self.glass };
            triangles.extend(
                corners
                    .map(|point| vertex(point, opacity, normal(point, facet), self.solid as f64)),
            );
        }
    }

    /// A grid under the scene.
    fn add_plane(&mut self, shape: &Shape, extent: Bounds) {
        let middle = shape.to_local(extent.center()).with_y(0.0);
        let cell = 1.5 * extent.size().length() / f64::from(GRID_LINES);
        let point = |x: i32, z: i32| middle + cell * DVec3::new(x.into(), 0.0, z.into());
        for at in -GRID_LINES..=GRID_LINES {
            self.add_line(point(at, -GRID_LINES), point(at, GRID_LINES), EDGE.with_w(0.25));
            self.add_line(point(-GRID_LINES, at), point(GRID_LINES, at), EDGE.with_w(0.25));
        }
    }

    fn add_line(&mut self, from: DVec3, to: DVec3, color: Vec4) {
        // On a dark line, so that it shows against the floor too.
        let lines = [(2.8, 0.9 * color.w * Vec4::W), (1.1, color)];
        self.edges
            .extend(lines.map(|(width, color)| stroke([from, to], Some(self.solid), width, color)));
    }
}
