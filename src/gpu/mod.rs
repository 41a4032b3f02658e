//! The `gpu` backend: buffers and dispatches. The physics is in `shaders/`.

mod adapters;
mod bead_layouts;
mod bead_passes;
mod beads;
mod bodies;
mod buffers;
mod ceilings;
mod device;
mod dispatch;
mod edits;
mod grid;
mod keeping;
mod openings;
mod passes;
#[cfg(test)]
pub mod portability;
mod probes;
mod results;
mod shaders;
mod shared;
mod solids;
mod solver;
mod source;
mod stopwatch;
mod tables;
mod traffic;
mod tuning;
mod uniforms;

pub use adapters::{Adapters, describe, is_hardware, largest_buffer};
pub use bead_layouts::{PackedBead, pack_beads, pack_kinds};
pub use beads::{BYTES_PER_BEAD, LEAST_BYTES_IN_A_BUFFER, largest_bead_buffer};
pub use buffers::{DrawnBeads, DrawnBuffers, DrawnSolids, pack, solving_bytes};
pub use ceilings::ceilings;
pub use device::Gpu;
pub use dispatch::folded;
pub use passes::dispatches_per_step;
pub use shaders::Shaders;
pub use solids::{node_texture, pack_slabs, pack_solids};
pub use solver::GpuSolver;
pub use source::{Source, scene_constants};
pub use stopwatch::Stopwatch;
pub use tables::TEXELS;
pub use traffic::Download;
pub use tuning::{
    Layout, RICH_BYTES, Tuning, bytes_per_particle, get_widest_item_size, list_bytes,
};
pub use uniforms::padded;
