//! Showing a simulation in a program of someone else's: with our renderer, or with theirs.

mod drawing;
mod records;
mod shown;

pub use drawing::Renderer;
pub use records::{ParticleBuffer, ParticleRecord};
