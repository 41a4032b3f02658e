//! The spatial hash: rows along x, cut into cells. The cells are numbered along the rows and wrapped
//! into a table whose size follows the particle count, not the empty space.

use glam::{DVec3, UVec3, Vec3};

use crate::physics::Kernel;

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// A power of two.
    pub slots: u32,
    /// What a cell's coordinates are multiplied by; 1 for x, so a stretch of a row is one range.
    pub strides: UVec3,
    pub cells_per_spacing: Vec3,
    /// Along a row, and across it.
    pub cells_per_radius: UVec3,
}

impl Grid {
    /// With at least `slots`. `extent` is the size of the space that the liquid is likely to visit.
    /// Cells beyond it, or beyond the table, share slots, which costs time and nothing else.
    pub fn new(slots: usize, kernel: &Kernel, extent: DVec3, cells_per_radius: UVec3) -> Self {
        let Kernel { dimensions, radius, .. } = *kernel;
        let cells = if dimensions == 2 { cells_per_radius.with_z(1) } else { cells_per_radius };
        let mut radii = (extent / radius + 2.0).ceil().max(DVec3::splat(4.0));
        if dimensions == 2 {
            radii.z = 1.0;
        }
        let needed = |radii: DVec3| (radii * cells.as_dvec3()).element_product();
        // Four radii along each axis keep the cells around a particle distinct.
        let wanted = (slots as f64).min(needed(radii)).max(needed(DVec3::splat(4.0)));
        let slots = (wanted as u32).min(1 << 30).next_power_of_two();
        while needed(radii) > f64::from(slots) {
            let longest = radii.max_position();
            radii[longest] = (0.95 * radii[longest]).floor();
        }
        let UVec3 { x: row, y: rows, .. } = radii.as_uvec3() * cells;
        Self {
            slots,
            strides: UVec3::new(1, row, row * rows),
            cells_per_spacing: (cells.as_dvec3() / radius).as_vec3(),
            cells_per_radius: cells,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_cells_around_any_slot_are_distinct() {
        let extents = [[0.0; 3], [1e6, 1.0, 1.0], [1.0, 1e6, 1.0], [9.0, 9.0, 1e5], [50.0; 3]];
        for (dimensions, extent) in [2, 3].into_iter().flat_map(|d| extents.map(|e| (d, e))) {
            let kernel = Kernel::new(crate::scene::KernelKind::WendlandC2, dimensions, 2.0);
            for (slots, cuts, rows) in
                [(0, 4, 1), (65, 1, 1), (1000, 4, 1), (0, 8, 2), (9000, 3, 2)]
            {
                let grid = Grid::new(slots, &kernel, extent.into(), UVec3::new(cuts, rows, rows));
                let mut around = 2 * grid.cells_per_radius + 1;
                around.z = if dimensions == 2 { 1 } else { around.z };
                let cell = |n| UVec3::new(n, n / around.x, n / around.x / around.y) % around;
                let cells = 0..around.element_product();
                let seen: HashSet<u32> =
                    cells.clone().map(|n| cell(n).dot(grid.strides) % grid.slots).collect();
                assert_eq!(seen.len(), cells.len(), "{grid:?}");
            }
        }
    }
}
