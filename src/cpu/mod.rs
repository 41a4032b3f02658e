//! The two backends that run on the processor.

mod bead_grid;
mod beads;
mod ceilings;
mod chunk;
mod clusters;
mod columns;
mod corrected;
mod crowd;
mod fast;
mod flow;
mod pairs;
mod reference;
mod rigid;
mod rows;
mod sweeps;
mod tasks;
mod tension;
mod thick;
mod wide;

pub use beads::Mechanics;
pub use ceilings::ceilings;
pub use fast::Fast;
pub use reference::Reference;
pub use rigid::Rigid;
