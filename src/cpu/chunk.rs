//! What a task keeps of its own particles, which no other task reads.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::beads::Wetting;
use super::clusters::Lists;
use super::columns::CHUNK;
use crate::physics::{Fraction, Liquid, Loads, Rates, Relaxing, Solving};
use crate::solver::sph::NetTension;

#[derive(Default)]
pub struct Chunk {
    pub particles: Range<usize>,
    pub lists: Lists,
    pub findings: Vec<Findings>,
    /// With the corrected scheme: each cluster's `Gradients`, a register for each number.
    pub gradients: Vec<f32>,
    /// Empty without DFSPH.
    pub solving: Vec<Solving>,
    /// Empty without implicit viscosity.
    pub relaxing: Vec<Relaxing>,
    /// What its last task has to report.
    pub loads: Loads,
    pub wetting: Wetting,
    pub net_tension: NetTension,
    pub error: f64,
    pub diverged: bool,
    pub drained: u32,
}

/// What the stages of a step find for one particle.
#[derive(Clone, Copy, Default)]
pub struct Findings {
    pub density_offset: f32,
    pub concentration: f32,
    /// No solid that is listed here is nearer.
    pub room: f32,
    share: [f32; 4],
    /// The acceleration, and the memory's change.
    change: [f32; 4],
    shift: Vec3,
}

impl Chunk {
    /// Makes `chunks` those of `count` particles. What they have found for the first ones stays.
    pub fn fit(chunks: &mut Vec<Self>, count: usize, liquid: &Liquid) {
        let unchanged = chunks.len().min(count.div_ceil(CHUNK)).saturating_sub(1);
        chunks.resize_with(count.div_ceil(CHUNK), Self::default);
        for (number, chunk) in chunks.iter_mut().enumerate().skip(unchanged) {
            chunk.particles = number * CHUNK..count.min((number + 1) * CHUNK);
            let length = |is_needed: bool| chunk.particles.len() * usize::from(is_needed);
            chunk.findings.resize(length(true), Findings::default());
            chunk.solving.resize(length(liquid.projection.is_some()), Solving::default());
            chunk.relaxing.resize(length(liquid.implicit.is_some()), Relaxing::default());
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.lists.bytes()
            + size_of_val(&self.findings[..])
            + size_of_val(&self.gradients[..])
            + size_of_val(&self.solving[..])
            + size_of_val(&self.relaxing[..])
    }
}

impl Findings {
    #[inline(always)]
    pub fn share(&self) -> Fraction {
        let share = Vec4::from(self.share).as_dvec4();
        Fraction { gradient: share.truncate(), value: share.w }
    }

    #[inline(always)]
    pub fn set_share(&mut self, share: Fraction) {
        self.share = share.gradient.extend(share.value).as_vec4().into();
    }

    /// Without `interior`, which the sort moves.
    #[inline(always)]
    pub fn rates(&self) -> Rates {
        let change = Vec4::from(self.change).as_dvec4();
        Rates {
            acceleration: change.truncate(),
            memory: change.w,
            shift: self.shift.as_dvec3(),
            interior: 0.0,
        }
    }

    #[inline(always)]
    pub fn set_rates(&mut self, rates: &Rates) {
        self.change = rates.acceleration.extend(rates.memory).as_vec4().into();
        self.shift = rates.shift.as_vec3();
    }
}
