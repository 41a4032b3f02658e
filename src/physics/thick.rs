//! Implicit viscosity. Twin of `shaders/thick/`.
//!
//! `Forces` finds b, the acceleration with gravity and with the friction A v of the present
//! velocities. The friction of the next ones makes that x, where (I − dt A) x = b. Chebyshev's
//! iteration solves it in a number of sweeps that is known beforehand, so nothing is summed over
//! the particles or read back. In a steady flow b is zero, and the result exact.

use std::f64::consts::PI;

use glam::DVec3;

use super::contact::wall_friction;
use super::walls::Wall;
use super::{Fraction, Lanes, Liquid, Loads, Model, Traits, dot};

/// Over the fastest decay on the lattice: room for disorder.
const MARGIN: f64 = 1.3;
/// For each root of the condition number. They leave at most 7% of any part of the error.
const ITERATIONS_PER_ROOT: f64 = 1.84;
/// The longest step, over the time of that decay. Beyond it f32 has too few digits.
pub const MOST_STIFFNESS: f64 = 1000.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Implicit {
    /// The fastest decay of a wave on the lattice, per second.
    pub decay: f64,
    /// Odd, so that the result is always in the same one of two tables. One iteration needs none.
    pub sweeps: u32,
}

/// Of the eigenvalues of I − dt A.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spectrum {
    pub middle: f64,
    pub half_width: f64,
}

/// What a particle keeps from sweep to sweep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Relaxing {
    /// The last change to its x, and the ρ of Chebyshev's recurrence.
    change: DVec3,
    ratio: f64,
    /// The walls' force for a unit of slip, and what a unit of force adds to its velocity.
    friction: f64,
    scale: f64,
    /// Under 1 in a crowd that is stiffer than the spectrum allows, where it must go slower.
    care: f64,
}

/// How firmly the neighbours hold a particle: Σ w e eᵀ, where w e eᵀ is the force of one for a unit
/// of their relative velocity.
#[derive(Clone, Copy)]
pub struct Bonds<L> {
    /// xx, yy and zz; and xy, yz and zx.
    pub diagonal: [L; 3],
    pub off_diagonal: [L; 3],
}

impl Implicit {
    pub fn new(decay: f64, longest_step: f64) -> Self {
        let iterations = ITERATIONS_PER_ROOT * (1.0 + MARGIN * longest_step * decay).sqrt();
        Self { decay, sweeps: (iterations.min(255.0) as u32) | 1 }
    }

    /// Its lower end puts the polynomial's first root at 1, so that a motion without friction,
    /// and with it the momentum, is exact.
    pub fn spectrum(&self, dt: f64) -> Spectrum {
        let (most, cosine) =
            (1.0 + MARGIN * dt * self.decay, (0.5 * PI / f64::from(self.sweeps + 1)).cos());
        let half_width = (most - 1.0) / (1.0 + cosine);
        Spectrum { middle: most - half_width, half_width }
    }
}

impl Relaxing {
    /// With the first x. `wanted` is b.
    pub fn new(
        model: &Model,
        (spectrum, dt): (Spectrum, f64),
        (position, tag): (DVec3, u32),
        (wanted, bonds): (DVec3, &Bonds<f64>),
        share: Fraction,
    ) -> (Self, DVec3) {
        let substance = model.liquid.mixture.of(tag);
        let term = |wall: Wall, free| DVec3::X * wall_friction(wall, free, position, substance);
        let friction = match model.walls.have_friction && share.value > 0.0 {
            true => model.walls.free_with(position, term).gradient.x,
            false => 0.0,
        };
        let stiffness = 2.0 * bonds.firmest(model.liquid.kernel.dimensions) + friction;
        Self::with(spectrum, wanted, [friction, stiffness], dt / substance.mass)
    }

    /// `stiffness` is Gershgorin's bound on the force for a unit of x.
    fn with(
        spectrum: Spectrum,
        wanted: DVec3,
        [friction, stiffness]: [f64; 2],
        scale: f64,
    ) -> (Self, DVec3) {
        let Spectrum { middle, half_width } = spectrum;
        let care = ((middle + half_width) / (1.0 + scale * stiffness)).min(1.0);
        let change = care * wanted / middle;
        (Self { change, ratio: half_width / middle, friction, scale, care }, change)
    }

    /// The next x, given the sum of `drag_between` for the last `guess`.
    #[inline(always)]
    pub fn relax(&mut self, spectrum: Spectrum, [wanted, guess, drag]: [DVec3; 3]) -> DVec3 {
        let Spectrum { middle, half_width } = spectrum;
        let residual = wanted - guess + self.scale * (drag - self.friction * guess);
        let gain = 1.0 / (2.0 * middle - half_width * self.ratio);
        self.change = gain * (half_width * self.ratio * self.change + 2.0 * self.care * residual);
        self.ratio = gain * half_width;
        guess + self.change
    }
}

/// Adds what the solve changed in a particle's load on free bodies: its slip by `gained`, and its
/// acceleration by `change`.
#[inline(never)]
pub fn drag_bodies(
    model: &Model,
    (position, tag): (DVec3, u32),
    [gained, change]: [DVec3; 2],
    share: f64,
    loads: &mut Loads,
) {
    let substance = model.liquid.mixture.of(tag);
    if let Some(body) = model.find_vessel_body(position) {
        return loads.add(&model.bodies, body, position, -substance.mass * change);
    }
    for (solid, body, free, weight) in model.walls.of_bodies(position, 1.0 - share) {
        let friction = wall_friction(Wall { solid, owner: solid }, free, position, substance);
        loads.add(&model.bodies, body, position, weight * friction * gained);
    }
}

/// The factor of the viscous term of `PairSums::add`. It is never positive.
#[inline(always)]
fn weight<L: Lanes>(liquid: &Liquid, r2: L, [own, other]: [&Traits<L>; 2], gradient: L) -> L {
    let weight = gradient * own.viscosity_with(other);
    match liquid.flooded {
        true => weight.times(2.0),
        false => weight.times(2.0 * (liquid.kernel.dimensions as f64 + 2.0)) / r2.plus(0.01),
    }
}

/// Adds that term to `sum`, where `relative` is xᵢ − xⱼ of the guesses.
#[inline(always)]
pub fn drag_between<L: Lanes>(
    sum: &mut [L; 3],
    liquid: &Liquid,
    [apart, relative]: [[L; 3]; 2],
    (gradient, traits): (L, [&Traits<L>; 2]),
) {
    let weight = weight(liquid, dot(apart, apart), traits, gradient);
    let (size, along) =
        if liquid.flooded { (weight, relative) } else { (weight * dot(relative, apart), apart) };
    for (sum, along) in sum.iter_mut().zip(along) {
        *sum = size.fused(along, *sum);
    }
}

impl<L: Lanes> Bonds<L> {
    #[inline(always)]
    pub fn new(zero: L) -> Self {
        Self { diagonal: [zero; 3], off_diagonal: [zero; 3] }
    }

    #[inline(always)]
    pub fn add(
        &mut self,
        liquid: &Liquid,
        apart: [L; 3],
        (gradient, traits): (L, [&Traits<L>; 2]),
    ) {
        let r2 = dot(apart, apart);
        let weight = weight(liquid, r2, traits, gradient).times(-1.0);
        for axis in 0..liquid.kernel.dimensions.min(3) {
            if liquid.flooded {
                // A particle is its own neighbour, without a force.
                self.diagonal[axis] =
                    weight.fused(r2.times(1e12).at_most(1.0), self.diagonal[axis]);
            } else {
                let along = weight * apart[axis];
                self.diagonal[axis] = along.fused(apart[axis], self.diagonal[axis]);
                self.off_diagonal[axis] =
                    along.fused(apart[(axis + 1) % 3], self.off_diagonal[axis]);
            }
        }
    }
}

impl Bonds<f64> {
    /// At least the greatest eigenvalue (Wolkowicz and Styan, 1980), and just that where a single
    /// close neighbour adds to an even crowd.
    fn firmest(&self, dimensions: usize) -> f64 {
        let (diagonal, count) = (DVec3::from(self.diagonal), dimensions as f64);
        let mean = diagonal.element_sum() / count;
        let uneven = (diagonal - mean) * DVec3::new(1.0, 1.0, count - 2.0);
        let spread =
            uneven.length_squared() + 2.0 * DVec3::from(self.off_diagonal).length_squared();
        mean + (spread * (count - 1.0) / count).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The part of the right x that one particle, on a wall with this rate of friction, ends with.
    fn solved(implicit: Implicit, rate: f64) -> f64 {
        let spectrum = implicit.spectrum(1.0);
        let (mut own, mut guess) = Relaxing::with(spectrum, DVec3::X, [rate; 2], 1.0);
        for _ in 0..implicit.sweeps {
            guess = own.relax(spectrum, [DVec3::X, guess, DVec3::ZERO]);
        }
        guess.x * (1.0 + rate)
    }

    #[test]
    fn free_motion_is_exact_and_every_other_is_near() {
        for decay in [0.0, 0.5, 20.0, MOST_STIFFNESS] {
            let implicit = Implicit::new(decay, 1.0);
            assert!((solved(implicit, 0.0) - 1.0).abs() < 1e-9);
            for rate in (0..=100).map(|it| MARGIN * decay * f64::from(it) / 100.0) {
                assert!((solved(implicit, rate) - 1.0).abs() < 0.075, "{rate} of {decay}");
            }
            assert!((solved(implicit, 5.0 * decay) - 1.0).abs() < 1.0);
        }
    }
}
