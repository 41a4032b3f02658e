//! The beads' integrators, as sweeps that all backends walk. Twin of `shaders/beads/sweep.wgsl`.
//!
//! A column holds a phase for each bead. A step starts in the first and ends in the second.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::bead_forces::Surroundings;
use super::{BeadState, Beads, GONE};
use crate::error::Result;
use crate::scene::Integrator;

pub const START: usize = 0;
pub const END: usize = 1;
const TRIALS: [usize; 2] = [2, 3];
/// With the adaptive step: where one whole step leads, and one of its halves.
pub const WHOLE: usize = 4;
const HALFWAY: usize = 5;

/// Of implicit Euler's solve, for each root of its condition number. That leaves 1% of the error.
const SWEEPS_PER_ROOT: f64 = 2.6;
/// The most radians of its stiffest spring's swing that it takes in a step.
pub const LONGEST_IMPLICIT_TURN: f64 = 1500.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Phase {
    pub position: DVec3,
    pub velocity: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// The column that the step starts from, the one that gives the forces, and the one that
    /// gathers the result.
    pub base: usize,
    pub from: usize,
    pub sum: usize,
    pub work: Work,
}

#[derive(Clone, Copy, Debug)]
pub enum Work {
    /// Adds to the sum, and writes the next trial. Each has the weights of dt v and dt² a in its
    /// position, and of dt a in its velocity.
    Evaluate { adding: [f64; 3], trying: Option<(usize, [f64; 3])> },
    /// The first guess of implicit Euler: a free fall, which the links leave alone.
    Guess,
    /// A step of Chebyshev's iteration from the sum, which holds the guess before last.
    Relax { gain: f64, momentum: f64 },
}

/// For each evaluation: what it adds, and what it tries.
type Tableau = &'static [[[f64; 3]; 2]];

const RK4: Tableau = &[
    [[1.0 / 6.0, 0.0, 1.0 / 6.0], [0.5, 0.0, 0.5]],
    [[1.0 / 3.0, 0.0, 1.0 / 3.0], [0.5, 0.0, 0.5]],
    [[1.0 / 3.0, 0.0, 1.0 / 3.0], [1.0, 0.0, 1.0]],
    [[1.0 / 6.0, 0.0, 1.0 / 6.0], [0.0; 3]],
];

/// Over this part of the span.
fn explicit(tableau: Tableau, [base, sum]: [usize; 2], part: f64) -> impl Iterator<Item = Sweep> {
    tableau.iter().enumerate().map(move |(at, weights)| {
        let [adding, trying] = weights.map(|[a, b, c]| [part * a, part * part * b, part * c]);
        let trying = (at + 1 < tableau.len()).then_some((TRIALS[at % 2], trying));
        Sweep {
            base,
            from: if at == 0 { base } else { TRIALS[(at - 1) % 2] },
            sum,
            work: Work::Evaluate { adding, trying },
        }
    })
}

/// The eigenvalues of the system lie from 1 to `condition`.
fn implicit(condition: f64) -> Vec<Sweep> {
    let (gain, spread) = (2.0 / (condition + 1.0), (condition - 1.0) / (condition + 1.0));
    let count = 2 * (0.5 * SWEEPS_PER_ROOT * condition.sqrt()).ceil() as usize;
    let momenta =
        std::iter::successors(Some(2.0), |last| Some(1.0 / (1.0 - 0.25 * spread * spread * last)));
    let relax = |(at, momentum): (usize, f64)| {
        let (columns, momentum) = ([END, TRIALS[0]], if at == 0 { 1.0 } else { momentum });
        Sweep {
            base: START,
            from: columns[at % 2],
            sum: columns[1 - at % 2],
            work: Work::Relax { gain, momentum },
        }
    };
    let guess = Sweep { base: START, from: START, sum: END, work: Work::Guess };
    [guess].into_iter().chain(momenta.take(count).enumerate().map(relax)).collect()
}

impl Beads {
    /// Of a step, or with the adaptive one of an attempt.
    pub fn sweeps(&self, states: &[BeadState]) -> Vec<Sweep> {
        let tableau: Tableau = match self.integrator {
            Integrator::Euler => &[[[1.0, 0.0, 1.0], [0.0; 3]]],
            Integrator::SemiImplicit => &[[[1.0, 1.0, 1.0], [0.0; 3]]],
            Integrator::Verlet => {
                &[[[1.0, 0.5, 0.5], [1.0, 0.5, 1.0]], [[0.0, 0.0, 0.5], [0.0; 3]]]
            }
            Integrator::Midpoint => &[[[0.0; 3], [0.5, 0.0, 0.5]], [[1.0, 0.0, 1.0], [0.0; 3]]],
            Integrator::Rk4 => RK4,
            Integrator::ImplicitEuler => {
                let ((frequency, decay), dt) = (self.fastest_rates(states), self.longest_step);
                return implicit(1.0 + (frequency * dt).powi(2) + decay * dt);
            }
            Integrator::Adaptive => {
                let parts = [([START, WHOLE], 1.0), ([START, HALFWAY], 0.5), ([HALFWAY, END], 0.5)];
                return parts
                    .into_iter()
                    .flat_map(|(columns, part)| explicit(RK4, columns, part))
                    .collect();
            }
        };
        explicit(tableau, [START, END], 1.0).collect()
    }

    pub fn columns(&self) -> usize {
        match self.integrator {
            Integrator::Euler | Integrator::SemiImplicit => 2,
            Integrator::Verlet | Integrator::Midpoint | Integrator::ImplicitEuler => 3,
            Integrator::Rk4 => 4,
            Integrator::Adaptive => 6,
        }
    }

    /// Where a step starts from: the liquid's force comes first, as a kick.
    #[inline(always)]
    pub fn starting(&self, state: &BeadState, kick: f64) -> Phase {
        Phase {
            position: state.position,
            velocity: state.velocity + kick * self.kind(state).inverse_mass() * state.load,
        }
    }
}

impl Sweep {
    /// The bead's new sum, and its next trial.
    #[inline(always)]
    pub fn apply(
        &self,
        around: Surroundings,
        [base, from]: [&[Phase]; 2],
        sum: Phase,
        id: usize,
        dt: f64,
    ) -> [Phase; 2] {
        let (state, start, own) = (&around.states[id], base[id], from[id]);
        let kind = around.model.beads.kind(state);
        if kind.is_pinned || state.life == GONE {
            return [start; 2];
        }
        let velocity = match self.work {
            Work::Evaluate { adding, trying } => {
                let (acceleration, _) =
                    Surroundings { phases: from, ..around }.acceleration(id, from, 0.0);
                let moved = |phase: Phase, [a, b, c]: [f64; 3]| Phase {
                    position: phase.position + dt * (a * own.velocity + b * dt * acceleration),
                    velocity: phase.velocity + c * dt * acceleration,
                };
                return [
                    moved(if self.from == self.base { start } else { sum }, adding),
                    moved(start, trying.unwrap_or_default().1),
                ];
            }
            Work::Guess => start.velocity + dt * kind.weight * around.model.liquid.gravity,
            Work::Relax { gain, momentum } => {
                let (acceleration, drag_rate) =
                    Surroundings { phases: base, ..around }.acceleration(id, from, dt);
                let residual =
                    (start.velocity - own.velocity + dt * acceleration) / (1.0 + dt * drag_rate);
                let before = if momentum == 1.0 { own.velocity } else { sum.velocity };
                before + momentum * (own.velocity - before + gain * residual)
            }
        };
        [Phase { position: start.position + dt * velocity, velocity }; 2]
    }
}

/// How far one whole step ends from two halves, beyond what `rounding` explains.
pub fn doubling_error([start, whole, halves]: [Phase; 3], dt: f64, rounding: f64) -> f64 {
    let error =
        whole.position.distance(halves.position).max(dt * whole.velocity.distance(halves.velocity));
    let lost = rounding
        * (start.position.length() + dt * (start.velocity.length() + halves.velocity.length()));
    if error.is_finite() { (error - lost).max(0.0) } else { f64::MAX }
}

/// The adaptive step: RK4 within a step of the run, with its error from step doubling.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Doubling {
    /// Of the next attempt; zero before the first.
    span: f64,
    pub attempts: u32,
}

impl Doubling {
    /// `attempt` is given whether the last one's end is its start, and its span. It returns its
    /// error. Returns whether the tolerance could be met.
    pub fn cover(
        &mut self,
        dt: f64,
        tolerance: f64,
        mut attempt: impl FnMut(bool, f64) -> Result<f64>,
    ) -> Result<bool> {
        let (mut left, mut goes_on) = (dt, false);
        while left > 0.0 {
            let parts = if self.span > 0.0 { (left / self.span).ceil() } else { 1.0 };
            let span = left / parts;
            let excess = attempt(goes_on, span)? / (tolerance * span);
            self.attempts = self.attempts.wrapping_add(1);
            // The error in a second goes with the fourth power of the span.
            self.span = span * (0.9 * excess.powf(-0.25)).clamp(0.2, 4.0);
            goes_on = excess <= 1.0;
            if goes_on {
                left = if parts == 1.0 { 0.0 } else { left - span };
            } else if self.span < 1e-7 * dt {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
