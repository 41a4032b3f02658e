//! The public face: a scene, running on a backend.

mod advice;
mod bead_plan;
mod beads;
mod bodies;
#[cfg(test)]
mod body_tests;
mod clock;
mod compare;
mod compare_beads;
mod compare_bodies;
mod continuing;
#[cfg(test)]
mod cpu_tests;
mod editing;
mod following;
mod frames;
#[cfg(test)]
mod gpu_tests;
mod handling;
#[cfg(test)]
mod handling_tests;
mod instruments;
mod landing;
mod options;
mod plan;
mod pouring;
mod recording;
mod results;
mod resuming;
mod running;
mod sampling;
mod saved;
mod settling;
mod steering;
mod target;
mod watching;

pub use beads::Ball;
pub(crate) use compare::compare_plan;
pub use compare::{Check, compare};
pub use editing::Region;
pub use frames::Reading;
pub(crate) use handling::{Line, Stroke, Touch};
pub(crate) use landing::{Landing, Verdict};
pub use options::{Backend, Options};
pub(crate) use plan::Plan;
pub use results::{Particle, Stats};
pub use running::Simulation;
pub(crate) use saved::Saved;
pub use steering::Placement;
pub(crate) use target::{Target, gpu_capacity};
