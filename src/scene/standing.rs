//! How the seeded liquid stands: what carries it, and whether it has a free surface.

use glam::DVec3;
use rayon::prelude::*;

use super::definition::{Definition, Method};
use super::lattice::SLACK;
use super::seed::{Block, Seeding};
use crate::geometry::Solids;

#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// No particle borders on air, nor will.
    pub flooded: bool,
    /// It rests on solids, under a level surface or none, so it will stay as it is.
    pub at_rest: bool,
    /// For each fluid that something carries, the potential −g·x at the surface above it.
    pub surfaces: Vec<Option<f64>>,
}

impl Standing {
    pub fn of(seeding: &Seeding, definition: &Definition, solids: &Solids) -> Self {
        let Seeding { spacing, blocks, .. } = seeding;
        let period = definition.period();
        let gravity = period.across(definition.gravity);
        let (down, layer) = (gravity.normalize_or_zero(), spacing * gravity.length());
        let is_stopped = |from: DVec3, direction: DVec3, length: f64| {
            solids.free_path(from, direction, length * spacing, 0.01 * spacing).is_some()
        };
        // With less than this, seeding could not have put a particle there.
        let room = if definition.solver.continuity { 0.25 } else { 0.5 - SLACK };
        let borders_air = |point: DVec3, direction: DVec3| {
            let beside = point + *spacing * direction;
            !blocks.iter().any(|block| block.reaches(period.wrap(beside)))
                && solids.nearest_surface(beside).distance > room * spacing
                && !is_stopped(point, direction, 1.0)
        };
        let axes = DVec3::AXES[..definition.dimensions].iter();
        let directions: Vec<DVec3> = axes.flat_map(|&axis| [axis, -axis]).collect();
        let has_air_below = |block: &Block, potential: f64| {
            block.par_points().any(|point| {
                let is_below =
                    |direction: DVec3| -gravity.dot(point + *spacing * direction) <= potential;
                directions
                    .iter()
                    .any(|&direction| is_below(direction) && borders_air(point, direction))
            })
        };
        // Where solids move against each other, one may let in air from anywhere else.
        let may_open = solids.any_moves() && definition.solids.0.len() > 1;
        let has_surface = blocks.is_empty()
            || definition.solver.capacity.is_some()
            || !(definition.emitters.is_empty() && definition.drains.is_empty())
            || blocks.iter().any(|block| has_air_below(block, f64::INFINITY));
        let flooded = !(has_surface || may_open && has_air_anywhere(seeding, definition, solids));
        // With WCSPH, a summed density has no way to start under pressure.
        if !definition.solver.continuity && definition.solver.method == Method::Wcsph {
            return Self { flooded, at_rest: false, surfaces: vec![None; blocks.len()] };
        }

        let top = |block: &Block| {
            block.points().map(|it| -gravity.dot(it)).fold(f64::MIN, f64::max) + 0.5 * layer
        };
        let mut tops: Vec<f64> = blocks.iter().map(top).collect();
        let is_on_solid =
            |block: &Block| block.par_points().any(|point| is_stopped(point, down, 1.5));
        let mut carried: Vec<bool> =
            blocks.iter().map(|block| flooded || is_on_solid(block)).collect();
        let rests_on = |&(upper, lower): &(usize, usize)| {
            let touches = |point: DVec3| blocks[lower].reaches(point + 0.3 * spacing * down);
            upper != lower && blocks[upper].par_points().any(touches)
        };
        let pairs =
            (0..blocks.len()).flat_map(|upper| (0..blocks.len()).map(move |lower| (upper, lower)));
        let stacked: Vec<(usize, usize)> = pairs.filter(rests_on).collect();
        for &(upper, lower) in blocks.iter().flat_map(|_| &stacked) {
            carried[upper] |= carried[lower];
            tops[lower] = tops[lower].max(tops[upper]);
        }
        let stays = |((block, top), carried): ((&Block, &f64), &bool)| {
            *carried && block.velocity == DVec3::ZERO && !has_air_below(block, top - 0.25 * layer)
        };
        let [lightest, heaviest] = definition.densities();
        Self {
            flooded,
            at_rest: lightest == heaviest && blocks.iter().zip(&tops).zip(&carried).all(stays),
            surfaces: tops
                .iter()
                .zip(carried)
                .map(|(top, carried)| carried.then_some(*top))
                .collect(),
        }
    }
}

/// By a grid of points over the scene, and a little beyond it.
fn has_air_anywhere(seeding: &Seeding, definition: &Definition, solids: &Solids) -> bool {
    const SIDE: usize = 48;
    let (room, period) = (definition.extent().grown(2.0 * seeding.spacing), definition.period());
    (0..SIDE.pow(definition.dimensions as u32)).into_par_iter().any(|number| {
        let index = [1, SIDE, SIDE * SIDE].map(|stride| (number / stride % SIDE) as f64);
        let point = period.wrap(room.min + room.size() * DVec3::from(index) / (SIDE - 1) as f64);
        let point = if definition.dimensions == 2 { point.with_z(0.0) } else { point };
        solids.nearest_surface(point).distance > seeding.spacing
            && !seeding.blocks.iter().any(|block| block.reaches(point))
    })
}
