//! The scene's liquids in solver units. Twin of `Substance` in `shaders/prelude.wgsl`.
//!
//! All particles have the volume 1 and one equation of state, and only their masses differ. A
//! density is thus a density of particles, which does not jump where two liquids meet (Hu and
//! Adams, 2006). A particle's tag is its id, and in the lowest bits the number of its liquid.

use super::Lanes;
use crate::scene::MOST_LIQUIDS;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Substance {
    /// The lightest has 1.
    pub mass: f64,
    /// Dynamic, with the artificial part.
    pub viscosity: f64,
    /// With the corrected scheme, its surface tension. With a summed density, the pressure with which
    /// it holds itself together, and which makes that tension.
    pub cohesion: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mixture {
    pub count: usize,
    pub each: [Substance; MOST_LIQUIDS],
    /// The bits of a tag that are the liquid's.
    mask: u32,
}

/// What a sweep reads of a particle's liquid.
#[derive(Clone, Copy)]
pub struct Traits<L> {
    /// One over the mass.
    pub mobility: L,
    pub viscosity: L,
    pub cohesion: L,
}

impl Mixture {
    pub fn new(substances: &[Substance]) -> Self {
        let each = std::array::from_fn(|at| substances.get(at).copied().unwrap_or(substances[0]));
        Self {
            count: substances.len(),
            each,
            mask: substances.len().next_power_of_two() as u32 - 1,
        }
    }

    #[inline(always)]
    pub fn is_mixed(&self) -> bool {
        self.count > 1
    }

    pub fn all(&self) -> &[Substance] {
        &self.each[..self.count]
    }

    pub fn bits(&self) -> u32 {
        self.mask.count_ones()
    }

    pub fn tag(&self, id: u32, liquid: usize) -> u32 {
        id << self.bits() | liquid as u32
    }

    pub fn id(&self, tag: u32) -> u32 {
        tag >> self.bits()
    }

    /// Each id is under this, so that no tag has all of its bits set.
    pub fn ids(&self) -> u32 {
        u32::MAX >> self.bits()
    }

    #[inline(always)]
    pub fn number(&self, tag: u32) -> usize {
        (tag & self.mask) as usize % MOST_LIQUIDS
    }

    #[inline(always)]
    pub fn of(&self, tag: u32) -> &Substance {
        &self.each[self.number(tag)]
    }

    pub fn traits(&self, tag: u32) -> Traits<f64> {
        let Substance { mass, viscosity, cohesion } = *self.of(tag);
        Traits { mobility: 1.0 / mass, viscosity, cohesion }
    }

    /// With neither viscosity nor cohesion.
    pub fn inert(self) -> Self {
        Self { each: self.each.map(|it| Substance { mass: it.mass, ..Default::default() }), ..self }
    }

    /// The greatest kinematic viscosity that a particle can feel, among any of the liquids.
    pub fn quickest_viscosity(&self) -> f64 {
        let all = || (0..self.count as u32).map(|number| self.traits(number));
        let felt =
            all().flat_map(|own| all().map(move |it| own.viscosity_with(&it) * own.mobility));
        if self.is_mixed() { felt.fold(0.0, f64::max) } else { self.each[0].viscosity }
    }
}

impl<L: Lanes> Traits<L> {
    /// The harmonic mean, which keeps the shear stress the same on both sides of an interface.
    #[inline(always)]
    pub fn viscosity_with(&self, other: &Self) -> L {
        let both = (self.viscosity + other.viscosity).at_least(1e-30);
        self.viscosity.times(2.0) * (other.viscosity / both)
    }
}
