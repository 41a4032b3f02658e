//! Symmetric 3 × 3 matrices and 3-vectors over SIMD lanes.
//!
//! Nothing here uses a closure, which would lose the instruction set unless it is inlined.

use glam::DVec3;

use crate::physics::{Lanes, dot};

#[derive(Clone, Copy, Debug)]
pub struct Symmetric<L> {
    pub diagonal: [L; 3],
    /// The entries yz, zx and xy.
    pub off_diagonal: [L; 3],
}

#[inline(always)]
pub fn scale<L: Lanes>([x, y, z]: [L; 3], factor: L) -> [L; 3] {
    [x * factor, y * factor, z * factor]
}

/// `sum` + `factor` × `vector`. Only the first `D` components change.
#[inline(always)]
pub fn add_scaled<L: Lanes, const D: usize>(mut sum: [L; 3], factor: L, vector: [L; 3]) -> [L; 3] {
    for axis in 0..D {
        sum[axis] = factor.fused(vector[axis], sum[axis]);
    }
    sum
}

/// The dot product of the first `D` components.
#[inline(always)]
pub fn dot_in<L: Lanes, const D: usize>(a: [L; 3], b: [L; 3]) -> L {
    if D == 2 { a[1].fused(b[1], a[0] * b[0]) } else { dot(a, b) }
}

impl<L: Lanes> Symmetric<L> {
    /// `value` times the identity.
    #[inline(always)]
    pub fn from_scalar(value: L) -> Self {
        Self { diagonal: [value; 3], off_diagonal: [value.constant(0.0); 3] }
    }

    #[inline(always)]
    pub fn from_array([xx, yy, zz, yz, zx, xy]: [L; 6]) -> Self {
        Self { diagonal: [xx, yy, zz], off_diagonal: [yz, zx, xy] }
    }

    #[inline(always)]
    pub fn to_array(self) -> [L; 6] {
        let Self { diagonal: [xx, yy, zz], off_diagonal: [yz, zx, xy] } = self;
        [xx, yy, zz, yz, zx, xy]
    }

    #[inline(always)]
    pub fn to_rows(self) -> [[L; 3]; 3] {
        let [xx, yy, zz, yz, zx, xy] = self.to_array();
        [[xx, xy, zx], [xy, yy, yz], [zx, yz, zz]]
    }

    /// `self` + `factor` × `other`.
    #[inline(always)]
    pub fn add_scaled(self, factor: L, other: Self) -> Self {
        Self {
            diagonal: add_scaled::<L, 3>(self.diagonal, factor, other.diagonal),
            off_diagonal: add_scaled::<L, 3>(self.off_diagonal, factor, other.off_diagonal),
        }
    }

    /// Adds `a` ⊗ `b`, for parallel vectors with `D` components.
    #[inline(always)]
    pub fn add_outer<const D: usize>(&mut self, a: [L; 3], b: [L; 3]) {
        for axis in 0..D {
            self.diagonal[axis] = a[axis].fused(b[axis], self.diagonal[axis]);
        }
        for axis in if D == 2 { 2..3 } else { 0..3 } {
            let entry = &mut self.off_diagonal[axis];
            *entry = a[(axis + 1) % 3].fused(b[(axis + 2) % 3], *entry);
        }
    }

    #[inline(always)]
    pub fn subtract(self, other: Self) -> Self {
        self.add_scaled(self.diagonal[0].constant(-1.0), other)
    }

    #[inline(always)]
    pub fn interpolate(self, other: Self, fraction: L) -> Self {
        self.add_scaled(fraction, other.subtract(self))
    }

    #[inline(always)]
    pub fn multiply(self, vector: [L; 3]) -> [L; 3] {
        let [x, y, z] = self.to_rows();
        [dot(x, vector), dot(y, vector), dot(z, vector)]
    }

    /// The Frobenius norm.
    #[inline(always)]
    pub fn compute_norm(self) -> L {
        let off_diagonal = dot(self.off_diagonal, self.off_diagonal);
        (dot(self.diagonal, self.diagonal) + off_diagonal.times(2.0)).root()
    }

    #[inline(always)]
    fn compute_adjugate(self) -> Self {
        let [xx, yy, zz, yz, zx, xy] = self.to_array();
        Self {
            diagonal: [yy * zz - yz * yz, zz * xx - zx * zx, xx * yy - xy * xy],
            off_diagonal: [zx * xy - xx * yz, xy * yz - yy * zx, yz * zx - zz * xy],
        }
    }

    #[inline(always)]
    pub fn compute_determinant(self) -> L {
        dot(self.to_rows()[0], self.compute_adjugate().to_rows()[0])
    }

    #[inline(always)]
    pub fn invert(self) -> Self {
        let (adjugate, determinant) = (self.compute_adjugate(), self.compute_determinant());
        let factor = determinant.constant(1.0) / determinant;
        Self {
            diagonal: scale(adjugate.diagonal, factor),
            off_diagonal: scale(adjugate.off_diagonal, factor),
        }
    }
}

impl Symmetric<f64> {
    /// Adds `weight` × `normal` ⊗ `normal`.
    #[inline(always)]
    pub fn add_projection(&mut self, weight: f64, normal: DVec3) {
        self.add_outer::<3>((weight * normal).into(), normal.into());
    }

    #[inline(always)]
    pub fn transform(self, vector: DVec3) -> DVec3 {
        self.multiply(vector.into()).into()
    }
}

#[cfg(test)]
mod tests {
    use glam::DMat3;

    use super::*;

    #[test]
    fn inverse_and_determinant_match_the_general_matrix() {
        let matrix = Symmetric::from_array([2.0, 3.0, 1.5, 0.3, -0.4, 0.7]);
        let general = DMat3::from_cols_array_2d(&matrix.to_rows());
        assert!((matrix.compute_determinant() - general.determinant()).abs() < 1e-12);
        let inverse = DMat3::from_cols_array_2d(&matrix.invert().to_rows());
        assert!(inverse.abs_diff_eq(general.inverse(), 1e-12));
    }
}
