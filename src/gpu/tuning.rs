//! The choices that change the speed on a GPU, and nothing in the flow.

use glam::UVec3;

use super::adapters::largest_buffer;
use super::buffers::SHIFTS_BYTES;
use super::grid::Grid;
use super::tables::most_texels;
use crate::physics::Model;
use crate::scene::{Method, Solver};

/// The bytes of one run of a list.
pub const RUN_BYTES: u64 = 8;
const MOST_RUNS: u32 = 39;
/// In spacings, along a row. Shorter cells give fewer candidates, and need a larger table.
const CELL_LENGTH: f64 = 0.5;
/// The least that a scene with room to spare gets; the table is a power of two.
const SLOTS_PER_PARTICLE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    pub workgroup_size: u32,
    /// The first sweep of a step lists the neighbours for the others.
    pub lists: bool,
    /// Sweeps read the neighbours from textures, in place of buffers.
    pub textures: bool,
}

/// A tuning, fitted to a scene and a device.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub workgroup_size: u32,
    pub grid: Grid,
    /// Runs in a particle's list; 0 without lists.
    pub list_room: u32,
    pub textures: bool,
}

/// What several liquids, tension and implicit viscosity add to a particle together.
pub const RICH_BYTES: u64 = 64;

/// The most that a particle takes without a list: with textures, and the grid at its largest.
pub fn bytes_per_particle(solver: &Solver) -> u64 {
    match solver.method {
        Method::Dfsph => 168,
        Method::Wcsph if solver.continuity => 220,
        Method::Wcsph => 120,
    }
}

/// What a particle takes of the largest buffer.
pub fn get_widest_item_size(solver: &Solver) -> u64 {
    match solver.method {
        Method::Dfsph => 32,
        Method::Wcsph if solver.continuity => SHIFTS_BYTES as u64,
        Method::Wcsph => 16,
    }
}

/// Rows are about 2 spacings across: narrower ones cost more than the candidates they save.
fn rows_per_radius(support: f64) -> u32 {
    if support > 2.7 { 2 } else { 1 }
}

/// The runs that a list has room for. A seam cuts each row in two, and a crowded row takes two.
fn list_room(support: f64, dimensions: usize, has_seam: bool) -> u32 {
    let rows = (2 * rows_per_radius(support) + 1).pow(dimensions as u32 - 1);
    (rows * (1 + u32::from(has_seam)) + rows.div_ceil(4)).min(MOST_RUNS)
}

/// What a list adds for each particle.
pub fn list_bytes(support: f64, dimensions: usize, has_seam: bool) -> u64 {
    RUN_BYTES * u64::from(list_room(support, dimensions, has_seam))
}

impl Layout {
    /// Lists and textures give way where the device has no room for them.
    pub fn new(tuning: Tuning, model: &Model, particles: usize, limits: &wgpu::Limits) -> Self {
        let kernel = &model.liquid.kernel;
        let rows = rows_per_radius(kernel.radius);
        let cells = UVec3::new((kernel.radius / CELL_LENGTH).round() as u32, rows, rows);
        let grid = Grid::new(SLOTS_PER_PARTICLE * particles, kernel, model.extent, cells);
        let runs = list_room(kernel.radius, kernel.dimensions, model.period.repeats().x);
        // Metal's checks of an index count bytes in `u32`.
        let largest = largest_buffer(limits).min(u32::MAX.into());
        let lists_fit = particles as u64 * u64::from(runs) * RUN_BYTES <= largest;
        Self {
            workgroup_size: tuning.workgroup_size,
            grid,
            list_room: if tuning.lists && lists_fit { runs } else { 0 },
            textures: tuning.textures
                && particles as u64 * (1 + u64::from(model.liquid.scheme.is_some()))
                    <= most_texels(limits),
        }
    }
}
