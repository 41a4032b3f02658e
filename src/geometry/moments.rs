//! How much there is of a shape, and how it is spread. In 2D, for a unit of depth.

use std::f64::consts::PI;

use glam::{DMat3, DVec3};

use super::{Form, Mesh, Shape};

/// The integrals of 1, x and x xᵀ over a volume.
#[derive(Clone, Copy, Debug)]
pub struct Moments {
    pub volume: f64,
    pub first: DVec3,
    pub second: DMat3,
}

pub fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

impl Moments {
    pub const NONE: Self = Self { volume: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    pub fn plus(self, other: Self) -> Self {
        Self {
            volume: self.volume + other.volume,
            first: self.first + other.first,
            second: self.second + other.second,
        }
    }

    fn times(self, factor: f64) -> Self {
        let Self { volume, first, second } = self;
        Self { volume: factor * volume, first: factor * first, second: factor * second }
    }

    pub fn shifted(self, shift: DVec3) -> Self {
        let (first, Self { volume, second, .. }) = (self.first + self.volume * shift, self);
        Self { volume, first, second: second + outer(first, shift) + outer(shift, self.first) }
    }

    /// For a unit of mass, about the origin.
    pub fn inertia(&self) -> DMat3 {
        let trace = self.second.x_axis.x + self.second.y_axis.y + self.second.z_axis.z;
        (trace * DMat3::IDENTITY - self.second) * self.volume.recip()
    }

    /// `spread` is the mean square of each coordinate.
    fn even(volume: f64, spread: DVec3) -> Self {
        Self { volume, first: DVec3::ZERO, second: DMat3::from_diagonal(volume * spread) }
    }

    /// Of a line, a triangle or a tetrahedron.
    fn simplex(volume: f64, corners: &[DVec3]) -> Self {
        let (sum, count) = (corners.iter().sum::<DVec3>(), corners.len() as f64);
        let squares = corners.iter().fold(outer(sum, sum), |all, &it| all + outer(it, it));
        Self { volume: 1.0, first: sum / count, second: squares * (count * (count + 1.0)).recip() }
            .times(volume)
    }

    fn of_mesh(mesh: &Mesh) -> Self {
        let piece = |[a, b, c]: [DVec3; 3]| match (mesh.half.z == 0.0, mesh.thickness) {
            (true, 0.0) => Self::simplex(a.cross(b).z / 2.0, &[a, b, DVec3::ZERO]),
            (false, 0.0) => Self::simplex(a.cross(b).dot(c) / 6.0, &[a, b, c, DVec3::ZERO]),
            (true, wall) => Self::simplex(wall * a.distance(b), &[a, b]),
            (false, wall) => Self::simplex(wall * (b - a).cross(c - a).length() / 2.0, &[a, b, c]),
        };
        let whole = mesh.pieces().map(piece).fold(Self::NONE, Self::plus);
        // What a wall's own thickness adds keeps a straight one from having no inertia at all.
        let across = mesh.half.map(|it| f64::from(it > 0.0)) * mesh.thickness.powi(2) / 36.0;
        Self { second: whole.second + Self::even(whole.volume, across).second, ..whole }
    }
}

impl Shape {
    /// About its centre, along the fixed axes. A plane has none.
    pub fn moments(&self) -> Moments {
        let local = match &self.mesh {
            Some(meshed) => Moments::of_mesh(&meshed.mesh),
            None if self.thickness == 0.0 => self.filled(0.0),
            None => self.filled(self.thickness).plus(self.filled(0.0).times(-1.0)),
        };
        let second = self.axes * local.second * self.axes.transpose();
        Moments { first: self.axes * local.first, second, ..local }
    }

    /// Of the form, grown by `growth`, up to its rim.
    fn filled(&self, growth: f64) -> Moments {
        let bounds = Self { thickness: growth, ..self.clone() }.local_bounds();
        let (size, radius, is_flat) = (bounds.size(), self.half.x + growth, self.half.z == 0.0);
        let square = radius * radius;
        if self.form == Form::Sphere {
            let (whole, sunk) = match is_flat {
                true => (PI * square, 4.0 / (3.0 * PI)),
                false => (4.0 / 3.0 * PI * square * radius, 3.0 / 8.0),
            };
            let spread = if is_flat { DVec3::new(0.25, 0.25, 0.0) } else { DVec3::splat(0.2) };
            let ball = Moments::even(whole, square * spread);
            let half = Moments { first: -whole * sunk * radius * DVec3::Y, ..ball }.times(0.5);
            return if self.open_top { half } else { ball };
        }
        let even = size * size / 12.0;
        let centred = match self.form {
            _ if is_flat => Moments::even(size.x * size.y, even),
            Form::Cylinder => {
                Moments::even(PI * square * size.y, DVec3::splat(0.25 * square).with_y(even.y))
            }
            _ => Moments::even(size.element_product(), even),
        };
        centred.shifted(bounds.center())
    }

    /// The most area that faces one way or the opposite: the greatest ∮ (n·d)² dA for any d.
    pub fn broadest(&self) -> f64 {
        let (size, is_flat) = (self.local_bounds().size(), self.half.z == 0.0);
        let size = if is_flat { size.with_z(1.0) } else { size };
        let faces = 2.0 * size.element_product() / size;
        let one_side = match (&self.mesh, self.form) {
            (Some(meshed), _) => {
                let area = |[a, b, c]: [DVec3; 3]| match is_flat {
                    true => (b - a).cross(DVec3::Z),
                    false => 0.5 * (b - a).cross(c - a),
                };
                let areas = meshed.mesh.pieces().map(area);
                let all: DMat3 = areas.map(|it| outer(it, it.normalize_or_zero())).sum();
                (all.abs() * DVec3::ONE).max_element()
            }
            (_, Form::Sphere) => PI / if is_flat { 4.0 } else { 6.0 } * faces.y,
            _ if is_flat => faces.x.max(faces.y),
            _ => faces.max_element(),
        };
        one_side * if self.is_shell() { 2.0 } else { 1.0 }
    }
}
