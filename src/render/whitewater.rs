//! The foam on the particles and the spray that leaves them, kept from picture to picture.

use super::Subject;
use super::pipelines::{BATCH, common_layout, text};
use crate::error::Result;
use crate::gpu::{Gpu, folded};

pub const FILES: [[&str; 2]; 2] =
    [["render/particles", "water/churning"], ["render/particles", "water/spraying"]];
const DROPLET_BYTES: u64 = 32;
const DROPLETS_PER_PARTICLE: u64 = 2;
const MOST_DROPLETS: u64 = 1 << 16;

#[derive(Clone)]
pub struct Whitewater {
    /// A number for each id; with emitters, ids take turns at them.
    pub foam: wgpu::Buffer,
    pub droplets: wgpu::Buffer,
    /// When they last moved, and how often they have.
    time: Option<f64>,
    pub rounds: u32,
}

impl Whitewater {
    pub fn new(gpu: &Gpu, subject: &Subject) -> Self {
        let ids = subject.slots.max(1);
        let droplets =
            (DROPLETS_PER_PARTICLE * ids).min(MOST_DROPLETS).next_multiple_of(BATCH.into());
        let usage = wgpu::BufferUsages::STORAGE;
        Self {
            foam: gpu.buffer("foam", 4 * ids * (1 + u64::from(subject.pours)), usage),
            droplets: gpu.buffer("spray", DROPLET_BYTES * droplets, usage),
            time: None,
            rounds: 0,
        }
    }

    pub fn pipelines(gpu: &Gpu, constants: &str) -> Result<Vec<wgpu::ComputePipeline>> {
        let layout = common_layout(gpu, wgpu::ShaderStages::COMPUTE);
        let build = |files: &[&str; 2]| {
            gpu.pipeline(
                files[1],
                (&text(&gpu.shaders, constants, files), "main"),
                &[Some(&layout)],
            )
        };
        FILES.iter().map(build).collect()
    }

    pub fn droplet_batches(&self) -> u32 {
        (self.droplets.size() / DROPLET_BYTES) as u32 / BATCH
    }

    /// Takes the simulated seconds up to `time`, if any have passed.
    pub fn catch_up(&mut self, time: f64) -> Option<f64> {
        let elapsed = time - self.time.replace(time)?;
        self.rounds = self.rounds.wrapping_add((elapsed > 0.0).into());
        (elapsed > 0.0).then_some(elapsed)
    }

    pub fn record(
        &self,
        (gpu, encoder): (&Gpu, &mut wgpu::CommandEncoder),
        pipelines: &[wgpu::ComputePipeline],
        bound: &wgpu::BindGroup,
        particles: u32,
    ) {
        let longest = gpu.device.limits().max_compute_workgroups_per_dimension;
        let mut compute = encoder.begin_compute_pass(&Default::default());
        compute.set_bind_group(0, bound, &[]);
        let sizes = [folded(particles.div_ceil(BATCH), longest), [self.droplet_batches(), 1]];
        for (pipeline, [across, down]) in pipelines.iter().zip(sizes) {
            compute.set_pipeline(pipeline);
            compute.dispatch_workgroups(across, down, 1);
        }
    }
}
