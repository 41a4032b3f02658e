//! A particle-fluid (SPH) simulator for any GPU, with a CPU reference that proves it right.
//!
//! ```
//! use malja::{Options, Scene, Simulation};
//!
//! let scene = Scene::builtin("dam-break-2d")?.with("solver.particles", "500")?;
//! let mut simulation = Simulation::new(&scene, &Options::default())?;
//! simulation.advance(0.25)?;
//! assert!(simulation.stats().center_of_mass[0] > 0.25);
//! # Ok::<(), malja::Error>(())
//! ```
//!
//! All quantities are in SI units, and y is up. In 2D, z is zero and masses and energies are per
//! metre of depth.
//!
//! | to | see |
//! | --- | --- |
//! | build a scene in code | [`Table`] |
//! | share a device, and advance in a loop of frames | [`Simulation::on_device`], [`Simulation::encode_frame`] |
//! | change things while it runs | [`Simulation::add_particles`], [`Simulation::push_particles`], [`Simulation::steer`] |
//! | read results without waiting | [`Simulation::stats`], [`Simulation::take_reading`] |
//! | draw it | [`Renderer`], or [`ParticleBuffer`] for a renderer of your own |

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// Parts of the lower layers serve only the command and the viewer.
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cpu;
mod embedding;
mod error;
mod geometry;
mod gpu;
#[cfg(feature = "cli")]
mod output;
mod physics;
mod render;
mod scene;
mod simulation;
#[cfg(test)]
#[path = "../tests/skip.rs"]
mod skip;
mod solver;
#[cfg(feature = "cli")]
mod validation;
#[cfg(feature = "viewer")]
mod viewer;

pub use embedding::{ParticleBuffer, ParticleRecord, Renderer};
pub use error::{Error, Result};
pub use scene::{Scene, Table, Value};
pub use simulation::{
    Backend, Ball, Check, Options, Particle, Placement, Reading, Region, Simulation, Stats, compare,
};
/// The version of wgpu that malja is built on, for a program that shares a device with it.
pub use wgpu;
