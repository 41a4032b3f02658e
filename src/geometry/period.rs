//! Axes along which space repeats.

use glam::{BVec3, DVec3};

use super::{Form, Motion, Shape, Solid, Solids};

#[derive(Clone, Copy, Debug, Default)]
pub struct Period {
    pub start: DVec3,
    /// Zero along an axis that does not repeat.
    pub length: DVec3,
}

impl Period {
    pub fn repeats(&self) -> BVec3 {
        self.length.cmpgt(DVec3::ZERO)
    }

    /// The part of a vector along the axes that do not repeat.
    pub fn across(&self, vector: DVec3) -> DVec3 {
        DVec3::select(self.repeats(), DVec3::ZERO, vector)
    }

    #[inline]
    pub fn wrap(&self, point: DVec3) -> DVec3 {
        if !self.repeats().any() {
            return point;
        }
        let wrapped = point - self.length * ((point - self.start) / self.length).floor();
        DVec3::select(self.repeats(), wrapped, point)
    }

    /// The shortest of the vectors that mean the same as `apart`.
    pub fn shortest(&self, apart: DVec3) -> DVec3 {
        Self { start: -0.5 * self.length, ..*self }.wrap(apart)
    }

    /// The shifts that carry a point to its images in the next cells, and first no shift.
    pub fn shifts(&self) -> Vec<DVec3> {
        let mut shifts = vec![DVec3::ZERO];
        for step in DVec3::AXES.map(|axis| axis * self.length) {
            if step != DVec3::ZERO {
                let beside = shifts.iter().flat_map(|shift| [shift - step, shift + step]);
                shifts.extend(beside.collect::<Vec<_>>());
            }
        }
        shifts
    }

    /// The solids as liquid within `margin` of this cell meets them. One that spans the period has
    /// no ends, and one that comes near a seam stands beyond the opposite seam too.
    pub fn tiled(&self, solids: &Solids, margin: f64) -> Solids {
        let mut tiled = solids.clone();
        for axis in (0..3).filter(|&axis| self.length[axis] > 0.0) {
            let (start, length) = (self.start[axis], self.length[axis]);
            let mut copies = Vec::new();
            for solid in &mut tiled.0 {
                let Some(bounds) = solid.shape.bounds() else { continue };
                let slack = 1e-6 * length;
                let spans =
                    bounds.min[axis] < start + slack && bounds.max[axis] > start + length - slack;
                let swept = solid.swept();
                let travels = swept.size()[axis] - bounds.size()[axis] > 0.5 * length;
                if let Some(motion) = solid.motion.as_mut().filter(|_| travels) {
                    motion.lap[axis] = length;
                }
                if let Some(local) = straight_along(&solid.shape, axis).filter(|_| spans) {
                    // Far enough that a picture shows no end either.
                    solid.shape.half[local] += 100.0 * length;
                    continue;
                }
                let is_near = |shift: &f64| {
                    travels
                        || swept.max[axis] + shift > start - margin
                            && swept.min[axis] + shift < start + length + margin
                };
                let shifts = [-length, length].into_iter().filter(is_near);
                copies.extend(shifts.map(|shift| shifted(solid, shift * DVec3::AXES[axis])));
            }
            tiled.0.extend(copies);
        }
        tiled
    }
}

/// The shape's own axis that lies along `axis`, if its cross-section is the same all along it.
fn straight_along(shape: &Shape, axis: usize) -> Option<usize> {
    let local = (0..3).find(|&local| shape.axes.col(local)[axis].abs() > 1.0 - 1e-9)?;
    let is_flat = shape.half.z == 0.0;
    (shape.form == Form::Box || shape.form == Form::Cylinder && (local == 1 || is_flat))
        .then_some(local)
}

fn shifted(solid: &Solid, shift: DVec3) -> Solid {
    Solid {
        shape: Shape { center: solid.shape.center + shift, ..solid.shape.clone() },
        motion: solid.motion.clone().map(|it| Motion { pivot: it.pivot + shift, ..it }),
        ..*solid
    }
}
