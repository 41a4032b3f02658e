//! Boxes, spheres, cylinders and planes, whole or as shells, and meshes. Twin of
//! `shaders/geometry/shape.wgsl`.
//!
//! Each form but a mesh is the space behind at most three faces that meet at right angles. Distances
//! and the walls' share of a kernel are built from those faces, so neither has a case for each form.

use glam::{DMat3, DVec3};

use super::field::Sample;
use super::{Bounds, Meshed};

/// The gap to a face that is not there: every point lies deep behind it.
pub const ABSENT: f64 = -1e18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Box = 0,
    Sphere = 1,
    /// Its axis is the local y.
    Cylinder = 2,
    /// All below the local y = 0.
    Plane = 3,
    /// Its faces are those of the box around it.
    Mesh = 4,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub form: Form,
    pub center: DVec3,
    /// The local axes, as columns.
    pub axes: DMat3,
    /// Half the size along each local axis, which for a round form is its radius. In 2D, z is 0.
    pub half: DVec3,
    /// Above zero, the shape is a wall this thick around the form.
    pub thickness: f64,
    /// The form goes on upwards without a lid, and a shell around it ends at the rim.
    pub open_top: bool,
    pub mesh: Option<Meshed>,
}

/// A face of a form, seen from a point.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// How far the point is in front of the face; negative behind it.
    pub gap: f64,
    /// The same for the face on the opposite side.
    pub far_gap: f64,
    pub normal: DVec3,
}

/// A signed distance, never more than the true one, and the direction in which it grows.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub distance: f64,
    pub normal: DVec3,
}

impl Face {
    const NONE: Self = Self { gap: ABSENT, far_gap: ABSENT, normal: DVec3::Y };

    #[inline(always)]
    fn single(gap: f64, normal: DVec3) -> Self {
        Self { gap, far_gap: ABSENT, normal }
    }

    #[inline(always)]
    fn slab(offset: DVec3, axis: DVec3, half: f64) -> Self {
        let along = offset.dot(axis);
        let normal = if along < 0.0 { -axis } else { axis };
        Self { gap: along.abs() - half, far_gap: -along.abs() - half, normal }
    }

    #[inline(always)]
    fn round(outward: DVec3, fallback: DVec3, radius: f64) -> Self {
        let length = outward.length();
        let normal = if length > 1e-12 { outward * length.recip() } else { fallback };
        Self { gap: length - radius, far_gap: -length - radius, normal }
    }
}

impl Surface {
    pub const NONE: Self = Self { distance: -ABSENT, normal: DVec3::Y };

    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { distance: -self.distance, normal: -self.normal }
    }

    #[inline(always)]
    pub fn farther(self, other: Self) -> Self {
        if other.distance > self.distance { other } else { self }
    }

    /// The surface of the space behind all the faces.
    #[inline(always)]
    pub fn behind(faces: &[Face; 3]) -> Self {
        let plane = |face: usize| Self { distance: faces[face].gap, normal: faces[face].normal };
        let nearest = plane(0).farther(plane(1)).farther(plane(2));
        if nearest.distance <= 1e-12 {
            return nearest;
        }
        let outward: DVec3 = faces.iter().map(|face| face.gap.max(0.0) * face.normal).sum();
        let distance = outward.length();
        Self { distance, normal: outward / distance }
    }
}

impl Shape {
    /// The faces of the form, moved outwards by `growth`.
    #[inline(always)]
    pub fn faces(&self, point: DVec3, growth: f64) -> [Face; 3] {
        let offset = point - self.center;
        let half = self.half + growth;
        let DMat3 { x_axis: right, y_axis: up, z_axis: front } = self.axes;
        let height = offset.dot(up);
        let ends = || match self.open_top {
            true => Face::single(-height - half.y, -up),
            false => Face::slab(offset, up, half.y),
        };
        match self.form {
            Form::Box | Form::Mesh => {
                let flat = self.half.z == 0.0;
                let depth = if flat { Face::NONE } else { Face::slab(offset, front, half.z) };
                [Face::slab(offset, right, half.x), ends(), depth]
            }
            Form::Sphere => {
                let above = if self.open_top { height.max(0.0) } else { 0.0 };
                [Face::round(offset - above * up, right, half.x), Face::NONE, Face::NONE]
            }
            Form::Cylinder => {
                [Face::round(offset - height * up, right, half.x), ends(), Face::NONE]
            }
            Form::Plane => [Face::single(height, up), Face::NONE, Face::NONE],
        }
    }

    /// The local height of the lid, or of the rim where it is open.
    pub fn top(&self) -> f64 {
        if self.form == Form::Sphere && self.open_top { 0.0 } else { self.half.y }
    }

    /// The plane at which an open shell ends.
    #[inline(always)]
    pub fn rim(&self, point: DVec3) -> Surface {
        let normal = self.axes.y_axis;
        let distance = (point - self.center).dot(normal) - self.top();
        Surface { distance: if self.open_top { distance } else { ABSENT }, normal }
    }

    /// The nearer side of a shell's wall, as if it had no rim, and whether that is the inner side.
    #[inline(always)]
    pub fn shell_side(&self, point: DVec3) -> (Surface, bool) {
        let inner = Surface::behind(&self.faces(point, 0.0)).flipped();
        let outer = Surface::behind(&self.faces(point, self.thickness));
        (outer.farther(inner), inner.distance > outer.distance)
    }

    /// Negative inside the shape.
    #[inline(always)]
    pub fn surface(&self, point: DVec3) -> Surface {
        if let Some(meshed) = &self.mesh {
            let free = self.sample(meshed, point).surface;
            if meshed.field.is_hollow { free.flipped() } else { free }
        } else if self.thickness > 0.0 {
            self.shell_side(point).0.farther(self.rim(point))
        } else {
            Surface::behind(&self.faces(point, 0.0))
        }
    }

    /// Of its own mesh, whose distances are positive on the side of the liquid.
    #[inline(never)]
    pub fn sample(&self, Meshed { field, cell, .. }: &Meshed, point: DVec3) -> Sample {
        let Sample { surface, felt, facet, middle } = field.sample(self.to_local(point) / *cell);
        let [surface, felt, facet] = [surface, felt, facet]
            .map(|it| Surface { distance: cell * it.distance, normal: self.axes * it.normal });
        Sample { surface, felt, facet, middle: cell * middle }
    }

    /// It is a wall with free space on both sides.
    pub fn is_shell(&self) -> bool {
        self.thickness > 0.0 || self.mesh.as_ref().is_some_and(|it| it.mesh.thickness > 0.0)
    }

    /// A box around all that is within `margin` of the shape along each of its own axes.
    pub fn surroundings(&self, margin: f64) -> Bounds {
        let own = self.local_bounds().grown(margin);
        let (center, half) = match self.form {
            Form::Plane => return Bounds::EVERYWHERE,
            Form::Sphere => (self.center, DVec3::splat(own.max.x)),
            _ => (self.to_world(own.center()), self.axes.abs() * (0.5 * own.size())),
        };
        Bounds { min: center - half, max: center + half }
    }

    /// The box around the shape along its own axes, up to the rim if it is open.
    pub fn local_bounds(&self) -> Bounds {
        let mut max = self.half + self.thickness;
        if self.half.z == 0.0 {
            max.z = 0.0;
        }
        let top = if self.open_top { self.top() } else { max.y };
        Bounds { min: -max, max: max.with_y(top) }
    }

    /// From its centre to the corners of that box.
    pub fn radius(&self) -> f64 {
        self.local_bounds().min.length()
    }

    /// `None` for a plane.
    pub fn bounds(&self) -> Option<Bounds> {
        let corners = self.local_bounds().corners().map(|corner| self.to_world(corner));
        (self.form != Form::Plane).then(|| Bounds::around(corners))
    }

    pub fn to_world(&self, local: DVec3) -> DVec3 {
        self.center + self.axes * local
    }

    pub fn to_local(&self, point: DVec3) -> DVec3 {
        self.axes.transpose() * (point - self.center)
    }

    /// The same shape, measured from `origin` in multiples of `unit`.
    pub fn rescaled(&self, origin: DVec3, unit: f64) -> Self {
        Self {
            center: (self.center - origin) / unit,
            half: self.half / unit,
            thickness: self.thickness / unit,
            mesh: self.mesh.clone().map(|it| Meshed { cell: it.cell / unit, ..it }),
            ..*self
        }
    }
}
