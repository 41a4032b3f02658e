//! The order of the particles: in rows along x, one kernel radius across, and in each by x.
//!
//! Rows are numbered across the scene and wrapped into a table. Those that share a slot of it cost
//! time and nothing else.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{DVec3, IVec2, Vec2};
use rayon::prelude::*;

use super::columns::CHUNK;
use super::wide::Vectors;

/// The id of a particle that has left the domain, until the next sort drops it.
pub const REMOVED: u32 = u32::MAX;
/// A kernel around any part of one row meets at most this many along an axis. They have slots of
/// their own.
pub const MOST_ACROSS: u32 = 4;
/// Particles in one task of the sort.
const BATCH: usize = 8 * CHUNK;

pub struct Rows {
    numbering: Numbering,
    /// The first particle of each slot, and then the count.
    starts: Vec<u32>,
    counters: Vec<AtomicU32>,
    /// Where the particles come from, by slot but in no order within one.
    sources: Vec<AtomicU32>,
    /// In order: the bits of x, and then where the particle comes from.
    keys: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Numbering {
    per_spacing: f32,
    stride: u32,
    /// A power of two.
    slots: u32,
}

impl Numbering {
    #[inline(always)]
    fn row(self, across: Vec2) -> IVec2 {
        // Unlike a cast, this sum vectorises. It holds for the rows that a particle can reach.
        let whole = |row: f32| (row + 12_582_912.0).to_bits().wrapping_sub(0x4b40_0000) as i32;
        let row = (across * self.per_spacing).floor();
        IVec2::new(whole(row.x), whole(row.y))
    }

    #[inline(always)]
    fn slot(self, row: IVec2) -> usize {
        let number = (row.x as u32).wrapping_add((row.y as u32).wrapping_mul(self.stride));
        (number & (self.slots - 1)) as usize
    }

    /// Each stretch of the particles in `batch` that are living and share a slot.
    #[inline(always)]
    fn stretches(
        self,
        [_, y, z]: Vectors,
        ids: &[u32],
        batch: usize,
        mut visit: impl FnMut(usize, Range<u32>),
    ) {
        let all = batch * BATCH..ids.len().min((batch + 1) * BATCH);
        let mut slots = [REMOVED; BATCH];
        let particles = y[all.clone()].iter().zip(&z[all.clone()]).zip(&ids[all.clone()]);
        for (slot, ((&y, &z), &id)) in slots.iter_mut().zip(particles) {
            *slot = if id == REMOVED { id } else { self.slot(self.row(Vec2::new(y, z))) as u32 };
        }
        let mut first = all.start as u32;
        for stretch in slots[..all.len()].chunk_by(|a, b| a == b) {
            let end = first + stretch.len() as u32;
            if stretch[0] != REMOVED {
                visit(stretch[0] as usize, first..end);
            }
            first = end;
        }
    }
}

impl Rows {
    /// `extent` is the size of the space that the liquid is likely to visit.
    pub fn new(particles: usize, radius: f64, extent: DVec3) -> Self {
        // Spray rises above the scene.
        let rows = DVec3::new(1.0, 2.0, 1.0) * extent / radius + f64::from(MOST_ACROSS);
        let wanted = (rows.y * rows.z).min(particles as f64) as u32;
        let slots = wanted.max(MOST_ACROSS * MOST_ACROSS).next_power_of_two();
        let shrunk = rows.y * (f64::from(slots) / (rows.y * rows.z)).sqrt().min(1.0);
        let stride = (shrunk as u32).clamp(MOST_ACROSS, slots / MOST_ACROSS);
        Self {
            numbering: Numbering { per_spacing: (1.0 / radius) as f32, stride, slots },
            starts: vec![0; slots as usize + 1],
            counters: (0..slots).map(|_| AtomicU32::new(0)).collect(),
            sources: (0..particles).map(|_| AtomicU32::new(0)).collect(),
            keys: vec![0; particles],
        }
    }

    /// Finds the new order of the living particles. It is the same at any thread count.
    pub fn sort(&mut self, level: fearless_simd::Level, positions: Vectors, ids: &[u32]) {
        let Self { numbering, starts, counters, sources, keys } = self;
        let batches = || (0..ids.len().div_ceil(BATCH)).into_par_iter();
        counters.iter_mut().for_each(|counter| *counter.get_mut() = 0);
        batches().for_each(|batch| {
            fearless_simd::dispatch!(level, _simd => numbering.stretches(positions, ids, batch, |slot, stretch| {
                counters[slot].fetch_add(stretch.len() as u32, Relaxed);
            }))
        });
        let mut count = 0;
        for (counter, end) in counters.iter_mut().zip(&mut starts[1..]) {
            count += std::mem::replace(counter.get_mut(), count);
            *end = count;
        }
        batches().for_each(|batch| {
            fearless_simd::dispatch!(level, _simd => numbering.stretches(positions, ids, batch, |slot, stretch| {
                let first = counters[slot].fetch_add(stretch.len() as u32, Relaxed) as usize;
                sources[first..].iter().zip(stretch).for_each(|(to, i)| to.store(i, Relaxed));
            }))
        });
        keys.resize(count as usize, 0);
        order(keys, starts, (sources, positions[0], ids));
    }

    /// Where each particle from `first` on stood before the sort.
    #[inline(always)]
    pub fn sources(&self, first: usize) -> impl Iterator<Item = usize> {
        self.keys[first..].iter().map(|&key| key as u32 as usize)
    }

    pub fn count(&self) -> usize {
        self.keys.len()
    }

    /// The row that holds this y and z.
    #[inline(always)]
    pub fn row(&self, across: Vec2) -> IVec2 {
        self.numbering.row(across)
    }

    #[inline(always)]
    pub fn per_spacing(&self) -> f32 {
        self.numbering.per_spacing
    }

    /// The particles of a row, among those of any other in its slot.
    #[inline(always)]
    pub fn particles(&self, row: IVec2) -> Range<usize> {
        let slot = self.numbering.slot(row);
        self.starts[slot] as usize..self.starts[slot + 1] as usize
    }

    pub fn bytes(&self) -> usize {
        2 * size_of_val(&self.starts[..]) + 3 * size_of_val(&self.sources[..])
    }
}

/// Sorts the slots between `starts`, whose keys are `keys`, by x and then by id.
fn order(keys: &mut [u64], starts: &[u32], input: (&[AtomicU32], &[f32], &[u32])) {
    let ((sources, x, ids), first) = (input, starts[0]);
    if keys.len() > BATCH && starts.len() > 2 {
        let middle = starts.len() / 2;
        let (early, late) = keys.split_at_mut((starts[middle] - first) as usize);
        rayon::join(
            || order(early, &starts[..=middle], input),
            || order(late, &starts[middle..], input),
        );
        return;
    }
    for (key, source) in keys.iter_mut().zip(&sources[first as usize..]) {
        let source = source.load(Relaxed);
        // These bits are in the order of the numbers.
        let bits = x[source as usize].to_bits();
        let bits = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        *key = u64::from(bits) << 32 | u64::from(source);
    }
    for &[start, end] in starts.array_windows() {
        let row = &mut keys[(start - first) as usize..(end - first) as usize];
        row.sort_unstable();
        for level in row.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|it| it.len() > 1) {
            level.sort_unstable_by_key(|&key| ids[key as u32 as usize]);
        }
    }
}
