//! Filling the fluids' shapes with particles.

use glam::DVec3;
use rayon::prelude::*;

use super::definition::{Definition, Fluid, Resolution};
use super::lattice::{Lattice, SLACK};
use super::standing::Standing;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Solids};

/// Lattice points that seeding will look at for one fluid, at a byte each.
const MOST_LATTICE_POINTS: f64 = 4e9;

/// With continuity, spacings that a particle is moved out to if it lands nearer to a solid.
const NEAREST_SEED: f64 = 0.3;

/// Spacings by which a mesh's field may be short of the true distance, in a corner.
const FIELD_SLACK: f64 = 0.1;

/// Places at which the liquids above a particle are weighed.
const WEIGHINGS: u32 = 32;

/// How much liquid a scene asks for, found without seeding it.
pub struct Survey<'a> {
    definition: &'a Definition,
    solids: Solids,
    room: Bounds,
    /// The free part of the fluids' shapes, in m³ (m² in 2D).
    pub volume: f64,
}

/// Which lattice points hold a particle.
pub struct Seeding {
    pub spacing: f64,
    pub(super) blocks: Vec<Block>,
}

/// One particle at the start.
#[derive(Clone, Copy)]
pub struct Seed {
    pub position: DVec3,
    pub velocity: DVec3,
    /// In Pa.
    pub pressure: f64,
    pub liquid: usize,
}

pub(super) struct Block {
    lattice: Lattice,
    kept: Vec<bool>,
    pub velocity: DVec3,
}

impl<'a> Survey<'a> {
    pub fn new(definition: &'a Definition) -> Result<Self> {
        let solids = definition.surveyed_solids();
        let room = definition.domain.intersection(solids.enclosure());
        let mut survey = Self { definition, solids, room, volume: 0.0 };
        for (index, fluid) in definition.fluids.iter().enumerate() {
            let room = room.intersection(fluid.within);
            let lattice = Lattice::sampling(&fluid.shape, definition.dimensions, room);
            let cell = lattice.cell_volume(definition.dimensions);
            let block = survey
                .fill(fluid, lattice, |point| survey.solids.nearest_surface(point).distance > 0.0);
            if block.count() == 0 {
                return Err(seeds_nothing(definition, fluid, "no part of its shape is free"));
            }
            let earlier = &definition.fluids[..index];
            let is_new = |point: &DVec3| {
                earlier.iter().all(|other| other.shape.surface(*point).distance > 0.0)
            };
            survey.volume += cell * block.points().filter(is_new).count() as f64;
        }
        Ok(survey)
    }

    /// What a count of particles stands for.
    pub fn counted_volume(&self) -> f64 {
        self.volume + self.definition.poured_volume()
    }

    /// The scene's count, or about how many particles seeding will give at its spacing.
    pub fn count(&self) -> u64 {
        match self.definition.solver.resolution {
            Resolution::Particles(count) => count,
            Resolution::Spacing(spacing) => {
                (self.volume / spacing.powi(self.definition.dimensions as i32)).round() as u64
            }
        }
    }

    /// Seeds at the scene's spacing, or at one that comes near its count but not above `most`.
    pub fn seed(&self, most: u64) -> Result<Seeding> {
        let seeding = match self.definition.solver.resolution {
            Resolution::Spacing(spacing) => self.seed_at(spacing)?,
            Resolution::Particles(count) => self.seed_about(count as f64, most as f64)?,
        };
        let mut blocks = seeding.blocks.iter().zip(&self.definition.fluids);
        match blocks.find(|(block, _)| block.count() == 0) {
            None => Ok(seeding),
            Some((_, fluid)) => {
                let spacing = seeding.spacing;
                let cause = format!("its free part has no room at a spacing of {spacing:.4} m");
                Err(seeds_nothing(self.definition, fluid, &cause))
            }
        }
    }

    /// Rounding and the clearance from walls change the count, so a few spacings are tried.
    fn seed_about(&self, wanted: f64, most: f64) -> Result<Seeding> {
        let root = 1.0 / self.definition.dimensions as f64;
        let poured = self.definition.poured_volume();
        let counted = |it: &Seeding| it.count() as f64 + poured / it.spacing.powf(1.0 / root);
        let miss = |seeding: &Seeding| match counted(seeding) {
            count if count > most => 1e3 + count / most,
            count => (count.max(1e-9) / wanted).ln().abs(),
        };
        // A whole number of spacings must fill the period, or the longest one.
        let period = self.definition.period().length.max_element();
        let seed_at = |spacing: f64| {
            self.seed_at(if period > 0.0 {
                period / (period / spacing).round().max(1.0)
            } else {
                spacing
            })
        };
        let mut best = seed_at((self.counted_volume() / wanted).powf(root))?;
        let (mut spacing, mut count) = (best.spacing, counted(&best));
        for _ in 0..8 {
            if miss(&best) < 0.01 {
                break;
            }
            spacing *= (count / wanted.min(0.995 * most)).clamp(0.5, 2.0).powf(root);
            let trial = seed_at(spacing)?;
            count = counted(&trial);
            if miss(&trial) < miss(&best) {
                best = trial;
            }
        }
        Ok(best)
    }

    fn seed_at(&self, spacing: f64) -> Result<Seeding> {
        let mut blocks: Vec<Block> = Vec::new();
        for fluid in &self.definition.fluids {
            let lattice =
                Lattice::seeding(&fluid.shape, spacing, self.room.intersection(fluid.within));
            if lattice.size() > MOST_LATTICE_POINTS {
                let message =
                    "this fluid's shape is far larger than its free part; make it smaller";
                return Err(Error::input(&fluid.place, message));
            }
            let mut block = self.fill(fluid, lattice, |point| self.seat(point, spacing).is_some());
            block.kept.par_iter_mut().enumerate().for_each(|(number, kept)| {
                let overlaps = |other: &Block| other.reaches(block.lattice.point(number));
                *kept = *kept && !blocks.iter().any(overlaps);
            });
            blocks.push(block);
        }
        Ok(Seeding { spacing, blocks })
    }

    /// Where the particle of a lattice point goes, if there is room for it. A summed density needs
    /// half a spacing. Continuity takes every free point, and so keeps the volume at a curved wall.
    fn seat(&self, point: DVec3, spacing: f64) -> Option<DVec3> {
        let (surface, solid) = self.solids.nearest(point);
        let (gap, is_mesh) =
            (surface.distance / spacing, solid.is_some_and(|it| it.shape.mesh.is_some()));
        match self.definition.solver.continuity {
            false => (gap > 0.5 - if is_mesh { FIELD_SLACK } else { SLACK }).then_some(point),
            true => self
                .solids
                .cleared(point, NEAREST_SEED * spacing)
                .filter(|it| gap > SLACK && it.distance(point) < spacing),
        }
    }

    pub fn standing(&self, seeding: &Seeding) -> Standing {
        Standing::of(seeding, self.definition, &self.solids)
    }

    /// In the order of their ids. Liquid that is carried has the pressure of its depth.
    pub fn seeds(&self, seeding: &Seeding, standing: &Standing) -> impl Iterator<Item = Seed> {
        let period = self.definition.period();
        let gravity = period.across(self.definition.gravity);
        let blocks = seeding.blocks.iter().zip(&self.definition.fluids).zip(&standing.surfaces);
        blocks.flat_map(move |((block, &Fluid { liquid, .. }), surface)| {
            block.points().map(move |point| {
                let position = period.wrap(self.seat(point, seeding.spacing).unwrap_or(point));
                let head = surface.map_or(0.0, |surface| surface + gravity.dot(position));
                let above = -head * gravity / gravity.length_squared().max(1e-300);
                let pressure = head * self.mean_density(position, above, liquid);
                Seed { position, velocity: block.velocity, pressure, liquid }
            })
        })
    }

    /// Along a `way` from a particle of this liquid, which also stands for what no fluid fills.
    fn mean_density(&self, from: DVec3, way: DVec3, liquid: usize) -> f64 {
        let Definition { liquids, fluids, .. } = self.definition;
        if liquids.len() == 1 || way == DVec3::ZERO {
            return liquids[liquid].density;
        }
        let density = |part: u32| {
            let point = from + way * (f64::from(part) + 0.5) / f64::from(WEIGHINGS);
            let there = fluids.iter().find(|it| it.shape.surface(point).distance <= 0.0);
            liquids[there.map_or(liquid, |it| it.liquid)].density
        };
        (0..WEIGHINGS).map(density).sum::<f64>() / f64::from(WEIGHINGS)
    }

    /// Keeps the points that are in the shape and the domain, and have room.
    fn fill(
        &self,
        fluid: &Fluid,
        lattice: Lattice,
        has_room: impl Fn(DVec3) -> bool + Sync,
    ) -> Block {
        let is_free = |point| self.definition.domain.contains(point) && has_room(point);
        let kept = lattice.free_points(is_free, fluid.connected_to, &self.solids);
        Block { lattice, kept, velocity: fluid.velocity }
    }
}

fn seeds_nothing(definition: &Definition, fluid: &Fluid, cause: &str) -> Error {
    let reach = fluid.connected_to.map_or(
        "",
        |_| ", within reach of `connected_to`, in a shape that is not far wider than its vessel",
    );
    let rule = "must be in the domain and the containers, outside solids and earlier fluids";
    let mut message = format!("this fluid seeds nothing: {cause}. Liquid {rule}{reach}");
    let solids = definition.solids.bounds();
    if !solids.is_empty() {
        let [min, max] = [solids.min, solids.max].map(|it| it.to_array());
        let [min, max] = [&min[..definition.dimensions], &max[..definition.dimensions]];
        message += &format!(". The solids lie from {min:.3?} to {max:.3?}");
    }
    Error::input(&fluid.place, message)
}

impl Block {
    fn count(&self) -> usize {
        self.kept.iter().filter(|kept| **kept).count()
    }

    /// Whether it has a particle less than a spacing from `point` along every axis.
    pub fn reaches(&self, point: DVec3) -> bool {
        self.lattice.overlapping(point).any(|number| self.kept[number])
    }

    pub fn par_points(&self) -> impl ParallelIterator<Item = DVec3> {
        let numbers = (0..self.kept.len()).into_par_iter().filter(|&number| self.kept[number]);
        numbers.map(|number| self.lattice.point(number))
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        let numbers = (0..self.kept.len()).filter(|&number| self.kept[number]);
        numbers.map(|number| self.lattice.point(number))
    }
}

impl Seeding {
    pub fn count(&self) -> usize {
        self.blocks.iter().map(Block::count).sum()
    }
}
