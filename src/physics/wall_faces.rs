//! The wall faces within a particle's kernel, one at a time. Twin of `shaders/sph/faces.wgsl`.

use glam::DVec3;

use super::walls::{Fraction, Wall, Walls};
use crate::geometry::{Face, Solid, Surface};

/// A mesh starts to count as two faces where the sine between its nearest facet's normal and the
/// gradient of its volume fraction exceeds this, and does so in full at twice this.
pub const CORNER_SINE: f64 = 0.08;
/// It must also fill this much more of the kernel than that facet does, or the corner is convex.
pub const CORNER_FRACTION: f64 = 0.004;

/// A wall as a plane near a particle.
#[derive(Clone, Copy)]
pub struct WallFace<'a> {
    pub wall: Wall<'a>,
    /// Into the liquid.
    pub normal: DVec3,
    pub distance: f64,
    /// s and |∇s|: the fraction of the kernel behind the face, as if it were the only one.
    pub volume_fraction: f64,
    pub slope: f64,
}

impl Walls {
    /// Visits the faces that the kernel at `point` reaches. Returns the fraction of the kernel that
    /// the solids leave free.
    ///
    /// A hollow shape has a face for each of its sides, since a corner constrains the liquid along
    /// each normal, and a mesh has two in a concave corner. Any other solid is one face, along the
    /// gradient of its volume fraction.
    #[inline(always)]
    pub fn visit_faces<'a>(&'a self, point: DVec3, mut visit: impl FnMut(WallFace<'a>)) -> f64 {
        let container = self.find_container(point);
        let obstacles = self.obstacles_at(point).map(|index| {
            let solid = &self.solids.0[index];
            (Wall { solid, owner: solid }, self.filled_by(&solid.shape, point).rest())
        });
        let mut free_fraction = 1.0;
        for (wall, free) in container.into_iter().chain(obstacles) {
            free_fraction *= free.value;
            if free.value < 1.0 {
                self.visit_solid(wall, free, point, &mut visit);
            }
        }
        free_fraction
    }

    #[inline(always)]
    fn is_hollow_at(&self, Solid { shape, container, .. }: &Solid, point: DVec3) -> bool {
        let is_in_shell = || {
            shape.thickness > 0.0
                && shape.rim(point).distance < -self.reach
                && shape.shell_side(point).1
        };
        shape.mesh.is_none() && (*container || is_in_shell())
    }

    /// Two fractions whose product is `free`, each with its distance. The second is whole, except in
    /// a concave corner of a mesh, where one face along the diagonal would drive a vortex.
    #[inline(always)]
    fn split_corner(&self, solid: &Solid, free: Fraction, point: DVec3) -> [(Fraction, f64); 2] {
        let Some(meshed) = &solid.shape.mesh else {
            return [(free, solid.surface(point).distance.max(0.0)), (Fraction::WHOLE, 0.0)];
        };
        let sample = solid.shape.sample(meshed, point);
        let normal = sample.facet.normal.normalize_or_zero();
        let facet = self.behind(Surface { normal, ..sample.facet }).rest();
        let sine = free.gradient.normalize_or_zero().cross(normal).length();
        let weight = (sine / CORNER_SINE - 1.0).clamp(0.0, 1.0)
            * ((facet.value - free.value) / CORNER_FRACTION).clamp(0.0, 1.0);
        let distance =
            sample.surface.distance + weight * (sample.facet.distance - sample.surface.distance);
        if weight == 0.0 {
            return [(free, distance.max(0.0)), (Fraction::WHOLE, 0.0)];
        }
        let first = Fraction {
            value: free.value + weight * (facet.value - free.value),
            gradient: free.gradient.lerp(facet.gradient, weight),
        };
        let value = free.value / first.value;
        let second =
            Fraction { value, gradient: (free.gradient - value * first.gradient) / first.value };
        let proximity = (2.0 * (1.0 - value)).clamp(1e-9, 1.0).powf(self.fraction_exponent.recip());
        [
            (first, distance.max(0.0)),
            (second, (self.reach * (1.0 - proximity)).max(sample.surface.distance)),
        ]
    }

    /// `free` is what this solid alone leaves of the kernel. The table's slopes are doubled.
    #[inline(always)]
    fn visit_solid<'a>(
        &self,
        wall: Wall<'a>,
        free: Fraction,
        point: DVec3,
        visit: &mut impl FnMut(WallFace<'a>),
    ) {
        if !self.is_hollow_at(wall.solid, point) {
            for (free, distance) in self.split_corner(wall.solid, free, point) {
                let (normal, slope) = free.gradient.normalize_and_length();
                if slope > 0.0 {
                    let volume_fraction = 1.0 - free.value;
                    visit(WallFace { wall, normal, distance, volume_fraction, slope: 0.5 * slope });
                }
            }
            return;
        }
        for Face { gap, far_gap, normal } in wall.solid.shape.faces(point, 0.0) {
            for (distance, normal) in [(-gap, -normal), (-far_gap, normal)] {
                if distance >= self.reach {
                    break;
                }
                let [volume_fraction, slope] = self.behind_plane(distance).to_array();
                let distance = distance.max(0.0);
                visit(WallFace { wall, normal, distance, volume_fraction, slope: -0.5 * slope });
            }
        }
    }
}
