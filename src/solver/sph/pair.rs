//! What every sweep knows of a particle i and its neighbor j.

use super::matrix::scale;
use crate::physics::{Kernel, Lanes, Screen, Traits, dot};

#[derive(Clone, Copy)]
pub struct KernelTerms<L> {
    /// W
    pub value: L,
    /// F ≥ 0, such that ∇ᵢW = w = F x.
    pub slope: L,
    pub inverse_distance: L,
}

#[derive(Clone, Copy)]
pub struct NeighborPair<'a, L> {
    /// x = xⱼ − xᵢ
    pub offset: [L; 3],
    pub kernel: KernelTerms<L>,
    /// Of i and j, if the scene has several liquids.
    pub traits: Option<[&'a Traits<L>; 2]>,
}

impl<L: Lanes> KernelTerms<L> {
    /// The value and the slope are zero for a neighbor behind `occluder`.
    #[inline(always)]
    pub fn new(kernel: &Kernel, offset: [L; 3], occluder: Option<&Screen<L>>) -> Self {
        let squared = dot(offset, offset);
        let (mut value, mut slope) = (kernel.value(squared), kernel.gradient(squared).times(-1.0));
        if let Some(occluder) = occluder {
            let visibility = occluder.visibility(scale(offset, squared.constant(-1.0)));
            (value, slope) = (value * visibility, slope * visibility);
        }
        Self {
            value,
            slope,
            inverse_distance: squared.constant(1.0) / squared.root().at_least(1e-4),
        }
    }
}

impl<L: Lanes> NeighborPair<'_, L> {
    /// 2 / (mᵢ + mⱼ), and that times mⱼ; `None` with one liquid, where both are 1.
    #[inline(always)]
    pub(super) fn compute_mass_weights(&self) -> Option<[L; 2]> {
        let [own, other] = self.traits?;
        let ratio = own.mobility.times(2.0) / (own.mobility + other.mobility);
        Some([ratio * other.mobility, ratio])
    }
}
