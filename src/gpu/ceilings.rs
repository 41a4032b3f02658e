//! The device's own copy bandwidth and arithmetic rate.

use wgpu::{BufferBindingType, BufferUsages, ShaderStages};

use super::Gpu;
use crate::error::Result;
use crate::physics::{Ceilings, best_rate};

const WORKGROUP_SIZE: u32 = 256;
/// Each of two buffers is the 128 MiB that every device allows, and far larger than its caches.
const COPIED: u32 = 1 << 23;
const COMPUTED: u32 = 1 << 18;
const ROUNDS: u32 = 16;
const OPERATIONS_PER_ROUND: u32 = 4 * 8 * 8 * 2;

pub(super) fn text() -> String {
    format!("const WORKGROUP_SIZE = {WORKGROUP_SIZE}u;\nconst ROUNDS = {ROUNDS}u;\n")
        + include_str!("../../shaders/bench/ceilings.wgsl")
}

/// Spends about `seconds` on each.
pub fn ceilings(gpu: &Gpu, seconds: f64) -> Result<Ceilings> {
    let buffer = |label| gpu.buffer(label, 16 * u64::from(COPIED), BufferUsages::STORAGE);
    let buffers = ["source", "copied"].map(buffer);
    let kinds = [true, false].map(|read_only| (BufferBindingType::Storage { read_only }, false));
    let layout = gpu.layout(ShaderStages::COMPUTE, kinds);
    let bound = gpu.bind(&layout, buffers.iter().map(|buffer| (buffer, None)));
    let rate = |entry: &str, items: u32, each: u32| {
        let pipeline = gpu.pipeline("ceilings", (&text(), entry), &[Some(&layout)])?;
        best_rate(seconds, |repeats| {
            gpu.wait(gpu.submit(|encoder| {
                let mut compute = encoder.begin_compute_pass(&Default::default());
                compute.set_pipeline(&pipeline);
                compute.set_bind_group(0, &bound, &[]);
                (0..repeats)
                    .for_each(|_| compute.dispatch_workgroups(items / WORKGROUP_SIZE, 1, 1));
            })?)?;
            Ok(f64::from(repeats) * f64::from(items) * f64::from(each))
        })
    };
    Ok(Ceilings {
        bytes_per_second: rate("copy", COPIED, 32)?,
        operations_per_second: rate("compute", COMPUTED, ROUNDS * OPERATIONS_PER_ROUND)?,
    })
}
