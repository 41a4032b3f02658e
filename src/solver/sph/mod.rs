//! The corrected scheme: weakly compressible SPH with the reverse kernel-gradient correction of
//! Zhang, Adams and Hu. `docs/method.md` gives the equations and the reason for each term.
//!
//! A step has two neighbor sweeps, `gradients` and `forces`. Each formula has a twin
//! in `shaders/sph/`. A particle's `memory` is its pressure, in units of
//! the lightest liquid's rest density.

mod acoustics;
mod boundary;
mod constants;
mod forces;
mod gradients;
mod loads;
mod matrix;
mod pair;
mod tension;

pub use acoustics::{AcousticController, FlowMetrics};
pub use boundary::{Particle, WallMoments};
pub use constants::{SHADER_CONSTANTS, SURFACE_RAMP};
pub use forces::{ForceSums, Response, WallForces, compute_rates};
pub use gradients::{GradientSums, Gradients, PressureUpdate, SharedTerms};
pub use loads::{add_surface_load, compute_probe_force};
pub use pair::{KernelTerms, NeighborPair};
pub use tension::{CurvatureSums, NetTension, NormalSums};
