//! The surface of a shape as triangles, or in 2D as lines, along the shape's own axes.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec3;

use super::{Form, Shape, Triangles};

const SECTORS: u32 = 72;
/// From a sphere's pole to its equator.
pub const BANDS: u32 = 12;

/// A closed outline around a shape's local y.
pub type Ring = Vec<DVec3>;

impl Shape {
    /// Of the form grown by `growth`, from the bottom up: the width of each ring as a part of the
    /// full one, and its height.
    fn profile(&self, growth: f64) -> Vec<(f64, f64)> {
        let half = self.half.y + growth;
        match (self.form, self.open_top) {
            (Form::Sphere, open_top) => {
                let bands = if open_top { BANDS } else { 2 * BANDS };
                let angles = (0..=bands).map(|band| FRAC_PI_2 * f64::from(band) / f64::from(BANDS));
                angles.map(|angle| (angle.sin(), -half * angle.cos())).collect()
            }
            (_, true) => vec![(0.0, -half), (1.0, -half), (1.0, self.top())],
            (_, false) => vec![(0.0, -half), (1.0, -half), (1.0, half), (0.0, half)],
        }
    }

    /// Those of a box, a sphere or a cylinder, grown by `growth`, from the bottom up.
    pub fn rings(&self, growth: f64) -> Vec<Ring> {
        let outline: Vec<(f64, f64)> = match self.form {
            _ if self.half.z == 0.0 => vec![(1.0, 0.0), (-1.0, 0.0)],
            Form::Box => vec![(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)],
            _ => (0..SECTORS)
                .map(|at| (TAU * f64::from(at) / f64::from(SECTORS)).sin_cos())
                .collect(),
        };
        let half = self.half + growth;
        let ring = |(width, y): (f64, f64)| -> Ring {
            let point =
                |&(x, z): &(f64, f64)| DVec3::new(width * x * half.x, y, width * z * half.z);
            outline.iter().map(point).collect()
        };
        self.profile(growth).into_iter().map(ring).collect()
    }

    /// The rings of each of its surfaces. An open shell has one, which goes over the rim.
    fn skins(&self) -> Vec<Vec<Ring>> {
        let (outer, mut inner) = (self.rings(self.thickness), self.rings(0.0));
        inner.reverse();
        match (self.thickness > 0.0, self.open_top) {
            (false, _) => vec![outer],
            (true, false) => vec![outer, inner],
            (true, true) => vec![[outer, inner].concat()],
        }
    }

    /// They face out of the shape. A plane has none.
    pub fn triangles(&self) -> Triangles {
        if let Some(meshed) = &self.mesh {
            return meshed.mesh.triangles.clone();
        }
        let mut all = Triangles::default();
        for rings in self.skins().into_iter().filter(|_| self.form != Form::Plane) {
            let (first, around) = (all.points.len() as u32, rings[0].len() as u32);
            let mut own = Triangles { points: rings.concat(), corners: Vec::new() };
            for at in 0..around * (rings.len() as u32 - 1) {
                let next = at - at % around + (at + 1) % around;
                own.corners.extend([[at, next, next + around], [at, next + around, at + around]]);
            }
            // Only the poles are points twice over. Welding all would close a thin wall.
            let pole = |it: u32| match own.points[it as usize].with_y(0.0).length() {
                width if width < 1e-12 * self.half.x => it - it % around,
                _ => it,
            };
            let corners = own.corners.iter().map(|it| it.map(pole));
            let corners = corners.filter(|[a, b, c]| a != b && b != c && c != a);
            all.corners.extend(corners.map(|it| it.map(|corner| first + corner)));
            all.points.extend(own.points);
        }
        all
    }

    /// Of a shape of a 2D scene. A plane has none.
    pub fn outline(&self) -> Vec<[DVec3; 2]> {
        if let Some(meshed) = &self.mesh {
            return meshed.mesh.outline().collect();
        }
        let skins = self.skins().into_iter().filter(|_| self.form != Form::Plane);
        let sides = |[low, high]: &[Ring; 2]| [[low[0], high[0]], [high[1], low[1]]];
        skins.flat_map(|it| it.array_windows().flat_map(sides).collect::<Vec<_>>()).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use glam::DMat3;

    use super::*;

    fn shape(form: Form, half: [f64; 3], thickness: f64, open_top: bool) -> Shape {
        let (center, axes, half) = (DVec3::ZERO, DMat3::IDENTITY, half.into());
        Shape { form, center, axes, half, thickness, open_top, mesh: None }
    }

    #[test]
    fn triangles_are_closed_and_hold_the_volume() {
        for (shape, volume) in [
            (shape(Form::Box, [1.0, 2.0, 3.0], 0.0, false), 48.0),
            (shape(Form::Box, [1.0; 3], 0.5, false), 19.0),
            (shape(Form::Box, [1.0; 3], 0.5, true), 14.5),
            (shape(Form::Cylinder, [1.0, 2.0, 1.0], 0.0, false), 4.0 * PI),
            (shape(Form::Sphere, [1.0; 3], 0.0, false), 4.0 / 3.0 * PI),
            (shape(Form::Sphere, [1.0; 3], 1.0, true), 14.0 / 3.0 * PI),
        ] {
            let triangles = shape.triangles();
            let held: f64 = triangles.facets().map(|it| it.area().dot(it.points()[0]) / 3.0).sum();
            assert!((held / volume - 1.0).abs() < 0.01, "{held} for {shape:?}");
            assert!(triangles.open_edges().is_empty(), "{shape:?}");
        }
    }

    #[test]
    fn outlines_hold_the_area() {
        for (shape, area) in [
            (shape(Form::Box, [1.0, 1.0, 0.0], 0.5, true), 3.5),
            (shape(Form::Sphere, [1.0, 1.0, 0.0], 1.0, false), 3.0 * PI),
        ] {
            let held: f64 = shape.outline().iter().map(|[a, b]| 0.5 * a.cross(*b).z).sum();
            assert!((held / area - 1.0).abs() < 0.01, "{held} for {shape:?}");
        }
    }
}
