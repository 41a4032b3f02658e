//! The particles on the device in SI units, in a layout that stays while the solver's own changes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::{BufferBindingType, BufferUsages};

use super::shown::Shown;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Shaders, folded, largest_buffer, padded};
use crate::render::Subject;
use crate::simulation::Simulation;

/// As the shaders have it.
const WORKGROUP_SIZE: u32 = 64;
const OF_LIQUID: &[&str] = &["embed/record", "embed/liquid"];
const OF_BEADS: &[&str] = &["embed/record", "beads/bead", "embed/beads"];

/// An item of a [`ParticleBuffer`]: 48 bytes, laid out as this struct is in WGSL with `vec3f`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct ParticleRecord {
    /// In metres.
    pub position: [f32; 3],
    /// In metres: half a spacing for liquid. It is 0, with all else, for a slot that is empty.
    pub radius: f32,
    /// In m/s, as it was in the middle of the last step.
    pub velocity: [f32; 3],
    /// As [`Particle::id`](crate::Particle::id) and [`Ball::id`](crate::Ball::id).
    pub id: u32,
    /// Of liquid, in kg/m³; else 0.
    pub density: f32,
    /// As [`Particle::liquid`](crate::Particle::liquid); else 0.
    pub liquid: u32,
    reserved: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Scale {
    origin: [f32; 4],
    densities: [[f32; 4]; 2],
    /// The first records of the balls, the nodes, the points that springs hang from, and the sparks.
    firsts: [u32; 4],
    spacing: f32,
    liquid_bits: u32,
    unused: [u32; 2],
}

/// A GPU buffer with a [`ParticleRecord`] for each slot of a simulation, for a renderer of your
/// own. It serves as instances, as storage or as the source of a copy, and never changes its size.
///
/// A particle of liquid changes its slot from step to step. Balls and nodes keep theirs.
pub struct ParticleBuffer {
    shown: Shown,
    subject: Subject,
    buffer: wgpu::Buffer,
    firsts: [u32; 4],
    count: u32,
    /// Each with its number of items.
    passes: Vec<(wgpu::ComputePipeline, wgpu::BindGroup, u32)>,
}

fn text(shaders: &Shaders, files: &[&str]) -> String {
    format!("const WORKGROUP_SIZE = {WORKGROUP_SIZE}u;{}", shaders.joined(files.iter().copied()))
}

fn pass(
    gpu: &Gpu,
    files: &[&str],
    (scale, records): (&wgpu::Buffer, &wgpu::Buffer),
    sources: &[&wgpu::Buffer],
) -> Result<(wgpu::ComputePipeline, wgpu::BindGroup)> {
    let storage = |read_only| BufferBindingType::Storage { read_only };
    let kinds = [BufferBindingType::Uniform, storage(false)].into_iter();
    let kinds = kinds.chain(sources.iter().map(|_| storage(true)));
    let layout = gpu.layout(wgpu::ShaderStages::COMPUTE, kinds.map(|it| (it, false)));
    let bound = gpu.bind(&layout, [scale, records].iter().chain(sources).map(|it| (*it, None)));
    Ok((gpu.pipeline("records", (&text(&gpu.shaders, files), "main"), &[Some(&layout)])?, bound))
}

impl ParticleBuffer {
    /// On the simulation's device. It holds nothing until [`update`](Self::update).
    pub fn new(simulation: &Simulation) -> Result<Self> {
        let (shown, subject) = Shown::new("ParticleBuffer::new", simulation)?;
        let (gpu, plan) = (&shown.gpu, &simulation.plan);
        let (units, mixture, slots) = (plan.units, plan.model.liquid.mixture, plan.slots());
        let fits = largest_buffer(&gpu.device.limits()) / size_of::<ParticleRecord>() as u64;
        let count = slots + plan.model.bead_states.len() as u64;
        if count > fits {
            let holder = "a buffer of the device".to_owned();
            return Err(Error::Capacity { asked: count, fits, holder });
        }
        let [balls, nodes, _] = plan.bead_counts();
        let first_spark = slots + plan.model.beads.first_spark as u64;
        let firsts = [slots, slots + balls, slots + balls + nodes, first_spark].map(|it| it as u32);
        let scale = Scale {
            origin: padded(units.origin),
            densities: bytemuck::cast(mixture.each.map(|it| (units.density * it.mass) as f32)),
            firsts,
            spacing: units.spacing as f32,
            liquid_bits: mixture.bits(),
            unused: [0; 2],
        };
        let make = || -> Result<_> {
            let size = count.max(1) * size_of::<ParticleRecord>() as u64;
            let usage = BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::COPY_SRC;
            let (buffer, scale) =
                (gpu.buffer("particles", size, usage), gpu.uniform("scale", &[scale]));
            let own = &subject.buffers;
            let liquid = (OF_LIQUID, vec![&own.places, &own.motions, &own.density_offsets], slots);
            let beads =
                own.beads.as_ref().map(|it| (OF_BEADS, vec![&it.beads, &it.kinds], count - slots));
            let mut passes = Vec::new();
            for (files, sources, items) in beads.into_iter().chain([liquid]).filter(|it| it.2 > 0) {
                let (pipeline, bound) = pass(gpu, files, (&scale, &buffer), &sources)?;
                passes.push((pipeline, bound, items as u32));
            }
            Ok((buffer, passes))
        };
        let (buffer, passes) = gpu.attempt(make).flatten()?;
        Ok(Self { shown, subject, buffer, firsts, count: count as u32, passes })
    }

    /// Records the work that fills the buffer with the present state, into an encoder of the
    /// simulation's device. It does not wait.
    pub fn update(
        &mut self,
        simulation: &mut Simulation,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<()> {
        self.shown.refresh("update", &self.subject, simulation)?;
        let longest = self.shown.gpu.device.limits().max_compute_workgroups_per_dimension;
        let mut compute = encoder.begin_compute_pass(&Default::default());
        for (pipeline, bound, items) in &self.passes {
            let [across, down] = folded(items.div_ceil(WORKGROUP_SIZE), longest);
            compute.set_pipeline(pipeline);
            compute.set_bind_group(0, bound, &[]);
            compute.dispatch_workgroups(across, down, 1);
        }
        Ok(())
    }

    /// The same buffer for as long as this lives.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// The records of the liquid, as a range of instances.
    pub fn liquid(&self) -> Range<u32> {
        0..self.firsts[0]
    }

    /// Those of the balls.
    pub fn balls(&self) -> Range<u32> {
        self.firsts[0]..self.firsts[1]
    }

    /// Those of the nodes of ropes, cloth and jelly.
    pub fn nodes(&self) -> Range<u32> {
        self.firsts[1]..self.firsts[2]
    }

    /// Those of the sparks.
    pub fn sparks(&self) -> Range<u32> {
        self.firsts[3]..self.count
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::portability::{Layout, assert_layout, assert_portable, layout};

    #[test]
    fn the_shaders_translate_and_have_the_hosts_layouts() {
        for files in [OF_LIQUID, OF_BEADS] {
            let module = assert_portable(&text(&Shaders::default(), files));
            let scale = layout!("Scale", Scale: origin densities firsts spacing liquid_bits unused);
            let record = layout!("Record", ParticleRecord: position radius velocity id density liquid reserved);
            assert!(assert_layout(&module, &scale) && assert_layout(&module, &record));
        }
    }
}
