//! The liquid's parameters, and the equation of state and pair terms of a summed density.

use glam::DVec3;

use super::lanes::dot;
use super::{Implicit, Kernel, Lanes, Mixture, Projection, Scheme, State, Tension, Traits};

#[derive(Clone, Copy, Debug)]
pub struct Liquid {
    pub kernel: Kernel,
    /// With the corrected scheme, where a particle's memory is its pressure. Otherwise the density
    /// is summed.
    pub scheme: Option<Scheme>,
    /// The liquid has no free surface.
    pub flooded: bool,
    /// With DFSPH, where the pressure is solved for and a particle's memory is its p / ρ².
    pub projection: Option<Projection>,
    pub gravity: DVec3,
    pub sound_speed: f64,
    pub mixture: Mixture,
    /// Its `quickest_viscosity`, which with one liquid is that one's own.
    pub viscosity: f64,
    pub implicit: Option<Implicit>,
    pub tension: Option<Tension>,
}

/// What the neighbours add up to in the `Forces` stage.
#[derive(Clone, Copy)]
pub struct PairSums<L> {
    /// Times the particle's mass.
    pub acceleration: [L; 3],
    /// Σ ∇W
    pub crowding: [L; 3],
    /// Σ |∇W|² / mⱼ
    pub slopes_squared: L,
}

impl Liquid {
    /// Tait's equation, p = c²/7 ((1 + ε)⁷ − 1), where ε is the density's offset from rest. The power
    /// is multiplied out so that a small ε keeps its digits.
    #[inline(always)]
    pub fn pressure(&self, offset: f64, memory: f64) -> f64 {
        if self.scheme.is_some() {
            return memory;
        } else if self.projection.is_some() {
            return memory * (1.0 + offset) * (1.0 + offset);
        }
        // A summed density is low at the free surface, which must not read as tension.
        let e = offset.max(0.0);
        let series =
            1.0 + e * (3.0 + e * (5.0 + e * (5.0 + e * (3.0 + e * (1.0 + e * (1.0 / 7.0))))));
        self.sound_speed * self.sound_speed * e * series
    }

    /// What a gauge reads: without the pressure that only meets the liquid's cohesion.
    pub fn gauge_pressure(&self, state: &State) -> f64 {
        let own = self.pressure(state.density_offset, state.memory);
        let gauge = own - self.mixture.of(state.tag).cohesion;
        if self.scheme.is_some() { own } else { gauge.max(own.min(0.0)) }
    }

    /// The memory of a particle with this `tag` that starts at the gauge `pressure`. Summed WCSPH has none.
    pub fn memory_at(&self, pressure: f64, tag: u32) -> f64 {
        match (self.scheme, self.projection) {
            (Some(_), _) => pressure,
            (None, Some(_)) => (pressure + self.mixture.of(tag).cohesion).max(0.0),
            (None, None) => 0.0,
        }
    }

    /// p / ρ², or with the corrected scheme p.
    #[inline(always)]
    pub fn pressure_term(&self, offset: f64, memory: f64) -> f64 {
        if self.scheme.is_some() {
            return memory;
        }
        self.pressure(offset, memory) / ((1.0 + offset) * (1.0 + offset))
    }
}

impl<L: Lanes> PairSums<L> {
    #[inline(always)]
    pub fn new(zero: L) -> Self {
        Self { acceleration: [zero; 3], crowding: [zero; 3], slopes_squared: zero }
    }

    /// Adds a neighbour j. `apart` is xᵢ − xⱼ, `relative` is vᵢ − vⱼ, `terms` are the two p / ρ², and
    /// `gradient` is the kernel's F. Each term is equal and opposite for i and j. With several
    /// liquids, `traits` are those of the two.
    ///
    /// With a free surface, viscosity has Monaghan's form, which leaves that surface without stress
    /// and conserves angular momentum. Without one it has Morris's, which is more exact.
    #[inline(always)]
    pub fn add(
        &mut self,
        liquid: &Liquid,
        apart: [L; 3],
        relative: [L; 3],
        terms: [L; 2],
        (gradient, traits): (L, Option<[&Traits<L>; 2]>),
    ) {
        let r2 = dot(apart, apart);
        let factor =
            if liquid.flooded { 2.0 } else { 2.0 * (liquid.kernel.dimensions as f64 + 2.0) };
        let strength = match traits {
            Some([own, other]) => own.viscosity_with(other).times(factor),
            None => r2.constant(factor * liquid.viscosity),
        };
        let mut central = terms[0].times(-1.0) - terms[1];
        if !liquid.flooded {
            central = dot(relative, apart).fused(strength / r2.plus(0.01), central);
        }
        for axis in 0..3 {
            self.acceleration[axis] =
                (gradient * central).fused(apart[axis], self.acceleration[axis]);
            if liquid.flooded {
                let laminar = gradient * strength * relative[axis];
                self.acceleration[axis] = self.acceleration[axis] + laminar;
            }
            if liquid.projection.is_some() {
                self.crowding[axis] = gradient.fused(apart[axis], self.crowding[axis]);
            }
        }
        if liquid.projection.is_some() {
            let weighted = match traits {
                Some([_, other]) => r2 * other.mobility,
                None => r2,
            };
            self.slopes_squared = gradient.squared().fused(weighted, self.slopes_squared);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::KernelKind;

    fn liquid(dimensions: usize, radius: f64, flooded: bool) -> Liquid {
        Liquid {
            kernel: Kernel::new(KernelKind::WendlandC2, dimensions, radius),
            scheme: None,
            flooded,
            projection: None,
            gravity: -3.0 * DVec3::Y,
            sound_speed: 20.0,
            mixture: Mixture::new(&[Default::default()]),
            viscosity: 0.5,
            implicit: None,
            tension: None,
        }
    }

    #[test]
    fn pressure_is_taits() {
        let liquid = liquid(3, 2.0, false);
        for offset in [0.001_f64, 0.05, 0.4] {
            let tait = 400.0 / 7.0 * ((1.0 + offset).powi(7) - 1.0);
            assert!((liquid.pressure(offset, 0.0) / tait - 1.0).abs() < 1e-12);
        }
        assert_eq!(liquid.pressure(-0.3, 0.0), 0.0);
    }

    /// In the flow vₓ = y², Navier and Stokes give aₓ = 2ν. Where p = −3y, a_y = 3.
    #[test]
    fn pair_sums_give_the_terms_of_the_navier_stokes_equation() {
        let cases = [(2, 12.0, false), (3, 12.0, false), (2, 2.0, true), (3, 3.0, true)];
        for liquid in cases.map(|(dimensions, radius, flooded)| liquid(dimensions, radius, flooded))
        {
            let mut all = PairSums::new(0.0);
            for other in liquid.kernel.lattice() {
                let (apart, relative) = ((-other).into(), [-other.y * other.y, 0.0, 0.0]);
                let gradient = liquid.kernel.gradient(other.length_squared());
                all.add(&liquid, apart, relative, [0.0, -3.0 * other.y], (gradient, None));
            }
            assert!((all.acceleration[0] - 1.0_f64).abs() < 0.01, "{liquid:?}");
            assert!((all.acceleration[1] - 3.0_f64).abs() < 1e-9, "{liquid:?}");
        }
    }
}
