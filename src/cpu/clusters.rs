//! Neighbour lists for a register's worth of particles at a time.
//!
//! A cluster is a short stretch of one row, with a particle in each lane. Its list holds every
//! particle that is within the kernel of any of them. A sweep hands each listed one to all lanes at
//! once, so it needs no gather and no sum across lanes.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use glam::{DVec3, IVec2, Vec3, Vec3Swizzles};

use super::rows::{MOST_ACROSS, Rows};
use super::wide::{MOST_LANES, Vectors, WAYS, at, cut, load};
use crate::geometry::Bounds;
use crate::physics::Model;

/// Spacings along x that a cluster may cover, for each lane.
const SPAN_PER_LANE: f32 = 1.5;

/// The places of the set bits of each byte, packed at the front.
static SET_BITS: [[u32; 8]; 256] = {
    let (mut table, mut bit) = ([[0; 8]; 256], 0);
    while bit < 8 * 256 {
        let (byte, place) = (bit / 8, bit % 8);
        if byte >> place & 1 == 1 {
            table[byte][(byte & ((1 << place) - 1)).count_ones() as usize] = place as u32;
        }
        bit += 1;
    }
    table
};

/// What every sweep reads.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub model: &'a Model,
    pub rows: &'a Rows,
    /// The one after the last particle is outside every kernel.
    pub positions: Vectors<'a>,
    pub ids: &'a [u32],
    /// The columns of `Traits`; empty if no sweep reads them.
    pub traits: Vectors<'a>,
    /// To the periodic images, and first none.
    pub shifts: &'a [Vec3],
}

pub struct Cluster {
    pub particles: Range<usize>,
    /// As `Walls::room` has them.
    pub room: f32,
    pub is_at_obstacle: bool,
    images: Range<usize>,
}

/// The neighbours of a cluster where it stands, or beyond a periodic seam.
struct Image {
    shift: Vec3,
    listed: Range<usize>,
}

/// The clusters of one chunk. The vectors keep their room from step to step.
#[derive(Default)]
pub struct Lists {
    pub clusters: Vec<Cluster>,
    images: Vec<Image>,
    listed: Vec<u32>,
}

/// For each of the rows around, a guess at where the next cluster's candidates start.
type Guesses = [usize; (MOST_ACROSS * MOST_ACROSS) as usize];

/// Calls `visit` with the index of each particle within the kernel at `point`, and with the point
/// less its position.
pub fn visit_near(
    Space { model, rows, positions, shifts, .. }: Space,
    point: Vec3,
    mut visit: impl FnMut(usize, Vec3),
) {
    let kernel = &model.liquid.kernel;
    let (radius, offsets) =
        (kernel.radius as f32, if kernel.dimensions == 2 { 3..6 } else { 0..9 });
    for image in shifts.iter().map(|shift| point + shift) {
        for around in offsets.clone() {
            let all = rows.particles(rows.row(image.yz()) + IVec2::new(around % 3, around / 3) - 1);
            let x = &positions[0][all.clone()];
            let ends = [-radius, radius].map(|to| x.partition_point(|&x| x < image.x + to));
            for j in all.start + ends[0]..all.start + ends[1] {
                let separation = image - at(positions, j);
                if separation.length_squared() < radius * radius {
                    visit(j, separation);
                }
            }
        }
    }
}

/// The same as a list.
pub fn near(space: Space, point: Vec3) -> Vec<(usize, Vec3)> {
    let mut neighbors = Vec::new();
    visit_near(space, point, |j, separation| neighbors.push((j, separation)));
    neighbors
}

/// A bit for each of the first `count` lanes.
#[inline(always)]
fn lanes_below(count: usize) -> u64 {
    (1 << count.min(MOST_LANES)) - 1
}

/// How many of the particles that are `left` make the next cluster.
#[inline(always)]
fn cluster_size<S: Simd>(
    simd: S,
    Space { rows, positions, .. }: Space,
    left: Range<usize>,
) -> usize {
    let (x, first) = (load(simd, positions[0], left.start), positions[0][left.start]);
    let is_near = x.simd_ge(first) & x.simd_lt(first + SPAN_PER_LANE * S::f32s::LEN as f32);
    let mut fits = lanes_below(left.len()) & is_near.to_bitmask();
    for across in &positions[1..] {
        let row = (load(simd, across, left.start) * rows.per_spacing()).floor();
        fits &= row.simd_eq(row.as_slice()[0]).to_bitmask();
    }
    (fits | 1).trailing_ones() as usize
}

impl Lists {
    /// Forms the clusters of these particles, and lists their neighbours.
    #[inline(always)]
    pub fn search<S: Simd>(&mut self, simd: S, space: Space, mut left: Range<usize>) {
        let Space { model, rows, positions, shifts, .. } = space;
        let (radius, period) = (model.liquid.kernel.radius, model.period);
        let (mut guesses, mut length) = (Guesses::default(), 0);
        self.clusters.clear();
        self.images.clear();
        while !left.is_empty() {
            let particles = left.start..left.start + cluster_size(simd, space, left.clone());
            let (mut low, mut high, first_image) = (Vec3::MAX, Vec3::MIN, self.images.len());
            let mut own = [Vec3::ZERO; MOST_LANES];
            for (lane, own) in own.iter_mut().enumerate().take(S::f32s::LEN) {
                *own = at(positions, (particles.start + lane).min(particles.end - 1));
                (low, high) = (low.min(*own), high.max(*own));
            }
            for &shift in shifts {
                let (low, high) = (low + shift, high + shift);
                let is_beyond = (low.as_dvec3() - period.start).cmpgt(period.length + radius)
                    | (high.as_dvec3() - period.start).cmplt(DVec3::splat(-radius));
                if (is_beyond & period.repeats()).any() {
                    continue;
                }
                let mut lanes = [[S::f32s::splat(simd, 0.0); 3]; MOST_LANES];
                for (lane, own) in lanes.iter_mut().zip(own).take(S::f32s::LEN) {
                    for (part, value) in lane.iter_mut().zip((own + shift).to_array()) {
                        *part = S::f32s::splat(simd, value);
                    }
                }
                let next_x = positions[0][particles.end] + shift.x;
                let image = (&lanes[..S::f32s::LEN], low, high, next_x);
                let end = list(simd, space, image, &mut guesses, &mut self.listed, length);
                self.listed[end..end + WAYS].fill(rows.count() as u32);
                self.images.push(Image { shift, listed: length..end.next_multiple_of(WAYS) });
                length = end.next_multiple_of(WAYS);
            }
            let (room, is_at_obstacle) =
                model.walls.room(Bounds { min: low.as_dvec3(), max: high.as_dvec3() });
            left.start = particles.end;
            self.clusters.push(Cluster {
                particles,
                room: room as f32,
                is_at_obstacle,
                images: first_image..self.images.len(),
            });
        }
    }

    /// Where a cluster stands and beyond each seam near it: the shift, and the neighbours there.
    #[inline(always)]
    pub fn images(&self, cluster: &Cluster) -> impl Iterator<Item = (Vec3, &[[u32; WAYS]])> {
        let images = self.images[cluster.images.clone()].iter();
        images.map(|image| (image.shift, self.listed[image.listed.clone()].as_chunks().0))
    }

    pub fn bytes(&self) -> usize {
        self.clusters.capacity() * size_of::<Cluster>()
            + self.images.capacity() * size_of::<Image>()
            + self.listed.capacity() * size_of::<u32>()
    }
}

/// Writes the neighbours of any of the points `own` to `listed` from `end` on, and returns their
/// end, with room after it. The points lie from `low` to `high`, and the next cluster at `next_x`.
#[inline(always)]
fn list<S: Simd>(
    simd: S,
    Space { model, rows, positions, .. }: Space,
    (own, low, high, next_x): (&[[S::f32s; 3]], Vec3, Vec3, f32),
    guesses: &mut Guesses,
    listed: &mut Vec<u32>,
    mut end: usize,
) -> usize {
    let ([x, y, z], kernel) = (cut(positions, positions[0].len()), &model.liquid.kernel);
    let radius = kernel.radius as f32;
    let reach = Vec3::new(radius, radius, if kernel.dimensions == 2 { 0.0 } else { radius });
    let (from, to) = (low - reach, high + reach);
    let first_row = rows.row(from.yz());
    let last_row = rows.row(to.yz()).min(first_row + (MOST_ACROSS as i32 - 1));
    for layer in first_row.y..last_row.y + 1 {
        for row in first_row.x..last_row.x + 1 {
            let all = rows.particles(IVec2::new(row, layer));
            let around = IVec2::new(row, layer).as_uvec2() % MOST_ACROSS;
            let guess = &mut guesses[(around.x + MOST_ACROSS * around.y) as usize];
            let mut next = *guess;
            if next < all.start || next > all.end || next > all.start && x[next - 1] >= from.x {
                next = all.start + x[all.clone()].partition_point(|&x| x < from.x);
            }
            let mut passed = next;
            loop {
                if listed.len() < end + 2 * MOST_LANES {
                    grow(listed);
                }
                let others = [load(simd, x, next), load(simd, y, next), load(simd, z, next)];
                let mut least = S::f32s::splat(simd, f32::MAX);
                for [x, y, z] in own {
                    let [x, y, z] = [*x - others[0], *y - others[1], *z - others[2]];
                    least = least.min(z.mul_add(z, y.mul_add(y, x * x)));
                }
                let in_row = lanes_below(all.end - next);
                let near = in_row & least.simd_lt(radius * radius).to_bitmask();
                for lane in (0..S::f32s::LEN).step_by(8) {
                    let byte = (near >> lane) as u8;
                    let places = u32x8::from_slice(simd, &SET_BITS[usize::from(byte)]);
                    (places + (next + lane) as u32).store_slice(&mut listed[end..end + 8]);
                    end += byte.count_ones() as usize;
                }
                let behind = in_row & others[0].simd_lt(next_x - radius).to_bitmask();
                passed += behind.count_ones() as usize;
                next += S::f32s::LEN;
                if next >= all.end || x[next] >= to.x {
                    break;
                }
            }
            *guess = passed;
        }
    }
    end
}

#[cold]
fn grow(listed: &mut Vec<u32>) {
    let more = listed.len() / 8 + 32 * MOST_LANES;
    listed.reserve_exact(more);
    listed.resize(listed.len() + more, 0);
}
