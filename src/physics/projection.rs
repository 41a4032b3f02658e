//! The pressure of DFSPH (Bender and Koschier, 2015): two solves by projected Jacobi iteration.
//!
//! The divergence solve stops the liquid from closing in any further, and starts from its last
//! pressure. The density solve then takes out the compression that is left, and starts from zero:
//! carried over, that pressure keeps still water boiling.

use glam::DVec3;

use super::{Fraction, Kernel, Loads, Model, PairSums, Rates, Step, Touching};

/// The mean errors at which the two solves end, as parts of the compression wanted. The rest is
/// for what a step's straight paths get wrong.
const TOLERANCES: [f64; 2] = [0.3, 0.7];
/// A particle counts as at least this part as stiff as the lattice. One that lies on another has
/// no slope to mend its density with, and would get a pressure without bound.
const LEAST_STIFFNESS: f64 = 0.5;
/// A step takes out at most this much of a particle's compression, so that none is thrown.
pub const MOST_MENDED: f64 = 0.03;
/// With a nozzle, the most pressure of the density solve, for a unit of mass and a step of 1. A tank that
/// is too full has no solution, and a uniform pressure far above this shakes its particles apart.
pub const MOST_MENDING: f64 = 0.1;
/// Under this mean error, a solve may only have run out of iterations.
const LEAST_CHOKING: f64 = 0.005;
/// The iteration is stable while no wave is stiffer than this, over the stiffness of its particles.
pub const STIFFEST_WAVE: f64 = 1.4;
/// The part of its last change that a pressure keeps changing by.
pub const MOST_MOMENTUM: f64 = 0.8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Projection {
    /// The mean error in the density at which each solve ends.
    pub tolerances: [f64; 2],
    /// The stiffest wave on the lattice, over Σ |∇W|² there.
    pub resonance: f64,
    pub least_stiffness: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solve {
    Divergence = 0,
    Density = 1,
}

/// The iterations that each solve of a step may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    pub least: u32,
    pub most: [u32; 2],
}

/// One iteration, numbered from 0 within its solve.
#[derive(Clone, Copy, Debug)]
pub struct Iteration {
    pub solve: Solve,
    pub number: u32,
}

/// What a particle keeps from iteration to iteration.
#[derive(Clone, Copy, Debug, Default)]
pub struct Solving {
    /// The gradient of the walls' share, and the rate at which their own motion changes the share.
    pub wall_slope: DVec3,
    pub wall_rate: f64,
    /// The p / ρ² that takes out a compression of 1 in a step of 1 s.
    pub yielding: f64,
    /// The p / ρ² of the solve in hand, and the last change to it.
    pub term: f64,
    pub change: f64,
    /// The part of the kernel that the solids leave, if a free body is among them; else zero.
    pub free: f64,
}

impl Projection {
    pub fn new(kernel: &Kernel, compression: f64) -> Self {
        let slope = |point: DVec3| kernel.gradient(point.length_squared()) * point;
        let stiffness = |wave: DVec3| {
            kernel
                .lattice()
                .map(|at| slope(at) * wave.dot(at).sin())
                .sum::<DVec3>()
                .length_squared()
        };
        // With a narrow kernel, the stiffest wave runs along a diagonal.
        let directions = [DVec3::X, DVec3::X + DVec3::Y, DVec3::ONE];
        let waves = (1..32).flat_map(|tenths| directions.map(|it| 0.1 * f64::from(tenths) * it));
        let stiffest = waves.map(stiffness).fold(0.0, f64::max);
        let squares: f64 = kernel.lattice().map(|at| slope(at).length_squared()).sum();
        Self {
            tolerances: TOLERANCES.map(|it| it * compression),
            resonance: stiffest / squares,
            least_stiffness: LEAST_STIFFNESS * stiffest,
        }
    }

    /// Walks both solves of a step, and returns the iterations taken and whether the liquid is
    /// still far too compressed. `iterate` does one, and returns the mean error before it.
    pub fn solve(&self, effort: Effort, mut iterate: impl FnMut(Iteration) -> f64) -> (u32, bool) {
        let (mut next, mut taken, mut error) = (Some(Iteration::FIRST), 0, 0.0);
        while let Some(iteration) = next {
            error = iterate(iteration);
            next = self.next(iteration, error, effort);
            taken += 1;
        }
        (taken, error > self.choking_error())
    }

    /// A density solve that ends with more has found no room for the liquid.
    pub fn choking_error(&self) -> f64 {
        (2.0 * self.tolerances[1]).max(LEAST_CHOKING)
    }

    /// The iteration after one that began with this mean error; `None` when the step is solved.
    fn next(&self, last: Iteration, error: f64, effort: Effort) -> Option<Iteration> {
        let (number, solve) = (last.number + 1, last.solve as usize);
        if number < effort.least || number < effort.most[solve] && error > self.tolerances[solve] {
            return Some(Iteration { number, ..last });
        }
        (last.solve == Solve::Divergence).then_some(Iteration { solve: Solve::Density, number: 0 })
    }
}

/// For a particle with this tag.
#[inline(always)]
pub fn most_mending(model: &Model, tag: u32) -> Option<f64> {
    (!model.openings.nozzles.is_empty()).then(|| MOST_MENDING * model.liquid.mixture.of(tag).mass)
}

impl Effort {
    pub const NONE: Self = Self { least: 0, most: [0; 2] };
}

impl Iteration {
    const FIRST: Self = Self { solve: Solve::Divergence, number: 0 };

    /// The weights of the residual and of the last change. They are those of Chebyshev's
    /// polynomials of the fourth kind, which overshoot by at most a third wherever they are cut off.
    #[inline(always)]
    fn weights(self) -> (f64, f64) {
        let twice = 2.0 * f64::from(self.number);
        let momentum = ((twice - 1.0) / (twice + 3.0)).min(MOST_MOMENTUM);
        (2.0 * (1.0 + momentum) / STIFFEST_WAVE, momentum.max(0.0))
    }
}

impl Solving {
    /// From the sums of the `Forces` stage. `share` is the walls'.
    #[inline(always)]
    pub fn new(
        model: &Model,
        projection: &Projection,
        sums: &PairSums<f64>,
        own: Touching,
        share: Fraction,
    ) -> Self {
        let (wall_slope, mut free, mut give) = (share.gradient, 0.0, 0.0);
        if model.bodies.any() && share.value > 0.0 {
            for (_, body, alone, weight) in model.walls.of_bodies(own.position, 1.0 - share.value) {
                // A light body makes a pressure on it do far more than move its particle.
                give += model.bodies.each[body].give * weight * alone.gradient.length();
                free = 1.0 - share.value;
            }
        }

        let own_slope = DVec3::from(sums.crowding) + wall_slope;
        let mobility = model.liquid.mixture.of(own.tag).mass.recip();
        let stiffness =
            mobility * own_slope.length_squared() + projection.resonance * sums.slopes_squared;
        Self {
            wall_slope,
            wall_rate: match wall_slope == DVec3::ZERO {
                true => 0.0,
                false => model.walls.share_rate(own.position),
            },
            yielding: 1.0 / (stiffness.max(mobility * projection.least_stiffness) + give),
            free,
            term: own.pressure_term,
            change: 0.0,
        }
    }

    /// What the loads on free bodies will add to the rate of their share at the particle.
    #[inline(never)]
    pub fn body_rate(&self, model: &Model, position: DVec3, step: &Step) -> f64 {
        let rate = |(_, body, alone, weight): (_, usize, Fraction, f64)| {
            weight * model.bodies.expected_gain(body, position, step).dot(alone.gradient)
        };
        model.walls.of_bodies(position, self.free).map(rate).sum()
    }

    /// Adds what the change does to free bodies.
    #[inline(never)]
    pub fn push_bodies(&self, model: &Model, position: DVec3, loads: &mut Loads) {
        for (_, body, alone, weight) in model.walls.of_bodies(position, self.free) {
            loads.add(&model.bodies, body, position, -self.change * weight * alone.gradient);
        }
    }

    /// Changes the pressure, given the particle's velocity along its path and Σ vᵢⱼ·∇Wᵢⱼ of those.
    /// Returns the error that a pressure of at least zero can mend.
    #[inline(always)]
    pub fn correct(
        &mut self,
        (iteration, most_mending): (Iteration, Option<f64>),
        dt: f64,
        offset: f64,
        path: DVec3,
        closing: f64,
    ) -> f64 {
        let is_density = iteration.solve == Solve::Density;
        if is_density && iteration.number == 0 {
            self.term = 0.0;
        }
        // Under rest density, a particle may close in until it is there.
        let mended = offset.min(if is_density { MOST_MENDED } else { 0.0 });
        let residual = mended + dt * (closing + path.dot(self.wall_slope) + self.wall_rate);
        let (scale, (gain, momentum)) = (self.yielding * (1.0 / (dt * dt)), iteration.weights());
        let error = residual.max(-self.term / scale).abs();
        self.change = (gain * scale * residual + momentum * self.change).max(-self.term);
        if let (Some(most), true) = (most_mending, is_density) {
            self.change = self.change.min(most / (dt * dt) - self.term);
        }
        self.term += self.change;
        error
    }

    /// Adds what the change does, given −Σ (δᵢ + δⱼ) ∇Wᵢⱼ of all the changes.
    #[inline(always)]
    pub fn push(&self, solve: Solve, pairs: DVec3, mass: f64, rates: &mut Rates) {
        let force = pairs - self.change * self.wall_slope;
        rates.acceleration += if mass == 1.0 { force } else { force / mass };
        if solve == Solve::Density {
            rates.memory -= self.change;
        }
    }
}

impl Rates {
    /// The velocity along which the next step would carry a particle.
    #[inline(always)]
    pub fn path_velocity(&self, velocity: DVec3, gravity: DVec3, step: &Step) -> DVec3 {
        step.keep() * velocity + step.ahead * (self.acceleration + gravity)
    }
}
