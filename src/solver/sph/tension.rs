//! Surface tension as a Laplace pressure on the surface, and Young's force on the contact line.
//!
//! The first of two sweeps finds each particle's surface vector V, and the second the curvature. A
//! liquid's `cohesion` is its surface tension.

use glam::{DVec3, DVec4};

use super::constants::{
    CURVATURE_RIDGE, MAX_CURVATURE, MIN_FREE_FRACTION, MIN_SURFACE_GRADIENT, SURFACE_GRADIENT_RAMP,
};
use super::matrix::add_scaled;
use super::pair::{KernelTerms, NeighborPair};
use crate::physics::{Fraction, Lanes, Model, dot};

#[derive(Clone, Copy)]
pub struct NormalSums<L> {
    /// Σ W, z = Σ w, and Σ (σⱼ − σᵢ) w.
    concentration: L,
    concentration_gradient: [L; 3],
    tension_gradient: [L; 3],
}

/// The two sides of a least-squares fit of the normal's change along the surface.
#[derive(Clone, Copy)]
pub struct CurvatureSums<L> {
    turning: L,
    extent: L,
}

/// The sum of the capillary forces.
#[derive(Clone, Copy, Default)]
pub struct NetTension {
    force: DVec3,
    has_contact_line: bool,
}

impl<L: Lanes> NormalSums<L> {
    #[inline(always)]
    pub fn new(zero: L) -> Self {
        Self { concentration: zero, concentration_gradient: [zero; 3], tension_gradient: [zero; 3] }
    }

    #[inline(always)]
    pub fn add_pair(&mut self, pair: NeighborPair<L>) {
        let NeighborPair { offset, kernel: KernelTerms { value, slope, .. }, traits } = pair;
        self.concentration = self.concentration + value;
        self.concentration_gradient =
            add_scaled::<L, 3>(self.concentration_gradient, slope, offset);
        if let Some([own, other]) = traits {
            let factor = slope * (other.cohesion - own.cohesion);
            self.tension_gradient = add_scaled::<L, 3>(self.tension_gradient, factor, offset);
        }
    }

    #[inline(always)]
    pub fn to_array(self) -> [L; 7] {
        let ([x, y, z], [u, v, w]) = (self.concentration_gradient, self.tension_gradient);
        [self.concentration, x, y, z, u, v, w]
    }

    #[inline(always)]
    pub fn from_array([concentration, x, y, z, tension_gradient @ ..]: [L; 7]) -> Self {
        Self { concentration, concentration_gradient: [x, y, z], tension_gradient }
    }
}

impl NormalSums<f64> {
    /// V as its direction, into the liquid with the higher tension, and its length. Across a surface
    /// the lengths add up to its tension, which between two liquids is the difference of theirs.
    /// `share` is the solids' fraction of the kernel.
    pub fn finish(&self, model: &Model, tag: u32, share: Fraction) -> DVec4 {
        // A wall counts as liquid only to the extent that the free part of the kernel is liquid.
        let filled = (self.concentration / (1.0 - share.value).max(MIN_FREE_FRACTION)).min(1.0);
        let gradient = DVec3::from(self.concentration_gradient) + 0.5 * filled * share.gradient;
        let weight = f64::from(!model.liquid.flooded)
            * ((gradient.length() - MIN_SURFACE_GRADIENT) / SURFACE_GRADIENT_RAMP).clamp(0.0, 1.0);
        let free_surface = 2.0 * model.liquid.mixture.of(tag).cohesion * weight * gradient;
        let vector = DVec3::from(self.tension_gradient) + free_surface;
        vector.normalize_or_zero().extend(vector.length())
    }
}

impl<L: Lanes> CurvatureSums<L> {
    #[inline(always)]
    pub fn new(zero: L) -> Self {
        Self { turning: zero, extent: zero }
    }

    /// `normal` is the particle's own, and `other` the neighbor's result of the first sweep.
    #[inline(always)]
    pub fn add_pair(
        &mut self,
        pair: NeighborPair<L>,
        normal: [L; 3],
        [other @ .., length]: [L; 4],
    ) {
        // The far side of a thin sheet has no weight.
        let weight = pair.kernel.slope * length * dot(normal, other).plus(1.0);
        let height = dot(normal, pair.offset);
        self.turning = weight.fused(height - dot(other, pair.offset), self.turning);
        self.extent = weight.fused(dot(pair.offset, pair.offset) - height.squared(), self.extent);
    }

    #[inline(always)]
    pub fn to_array(self) -> [L; 2] {
        [self.turning, self.extent]
    }

    #[inline(always)]
    pub fn from_array([turning, extent]: [L; 2]) -> Self {
        Self { turning, extent }
    }
}

impl CurvatureSums<f64> {
    /// The capillary force on a particle, which is also added to `net`. `surface` is its result of
    /// the first sweep.
    pub fn finish(
        &self,
        model: &Model,
        (position, surface): (DVec3, DVec4),
        share: Fraction,
        net: &mut NetTension,
    ) -> DVec3 {
        if surface.w == 0.0 {
            return DVec3::ZERO;
        }
        let (normal, tangents) = (surface.truncate(), model.liquid.kernel.dimensions as f64 - 1.0);
        let curvature = tangents * self.turning / (self.extent + CURVATURE_RIDGE * surface.w);
        let mut force = curvature.clamp(-MAX_CURVATURE, MAX_CURVATURE) * surface.w * normal;
        if share.value > 0.0 {
            let (wall, solid) = model.walls.nearest(position);
            // Young's law: the equilibrium angle's cosine, less the present one's.
            let imbalance = solid.map_or(0.0, |it| it.wetting) + normal.dot(wall.normal);
            let weight = share.gradient.length() / (1.0 - share.value).max(MIN_FREE_FRACTION);
            force -= imbalance * weight * surface.w * normal.reject_from_normalized(wall.normal);
            net.has_contact_line = true;
        }
        net.force += force;
        force
    }
}

impl NetTension {
    pub fn merge(self, other: Self) -> Self {
        Self {
            force: self.force + other.force,
            has_contact_line: self.has_contact_line || other.has_contact_line,
        }
    }

    /// The force to add to each particle. Closed surfaces exert none in total, and the error of the
    /// curvature would propel a drop.
    pub fn compute_correction(self, particle_count: usize) -> DVec3 {
        if self.has_contact_line { DVec3::ZERO } else { -self.force / particle_count.max(1) as f64 }
    }
}
