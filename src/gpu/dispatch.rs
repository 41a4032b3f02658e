//! A pass as a pipeline with its buffers bound.

use wgpu::{BufferBindingType, ShaderStages};

use super::bodies::listed_words;
use super::buffers::{Buffers, Store};
use super::passes::{Over, Pass, SCAN_LANES};
use super::{Gpu, Layout, Source};
use crate::error::Result;

pub struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    /// The buffers, and the tables.
    bound: [wgpu::BindGroup; 2],
    groups: [u32; 2],
}

/// A row of workgroups as a rectangle that is nowhere longer than `longest`.
pub fn folded(groups: u32, longest: u32) -> [u32; 2] {
    let rows = groups.div_ceil(longest);
    [groups.div_ceil(rows), rows]
}

impl Dispatch {
    pub fn new(
        gpu: &Gpu,
        pass: &Pass,
        source: &Source,
        (shared, settings): (&wgpu::BindGroupLayout, Option<&wgpu::BindGroupLayout>),
        buffers: &Buffers,
    ) -> Result<Self> {
        let stores = || pass.reads.iter().chain(pass.writes);
        let kind = |(index, _)| {
            (BufferBindingType::Storage { read_only: index < pass.reads.len() }, false)
        };
        let storage_layout = gpu.layout(ShaderStages::COMPUTE, stores().enumerate().map(kind));
        let Layout { textures, workgroup_size, .. } = source.layout;
        let tables = || pass.tables.iter().filter(|it| it.is_bound(textures));
        let table_layout =
            gpu.layout_of(ShaderStages::COMPUTE, tables().map(|it| it.binding_type(textures)));
        let layouts: Vec<_> = [shared, &storage_layout, &table_layout]
            .into_iter()
            .chain(settings)
            .map(Some)
            .collect();
        let pipeline =
            gpu.pipeline(pass.name, (&source.of(pass, &gpu.shaders), "main"), &layouts)?;
        let groups = match pass.over {
            Over::Each(store) => buffers.length(store).div_ceil(workgroup_size),
            Over::Scanned => buffers.length(Store::Counts).div_ceil(SCAN_LANES),
            Over::ListedWords => listed_words(buffers).div_ceil(workgroup_size),
            Over::OneWorkgroup => 1,
        };
        Ok(Self {
            pipeline,
            bound: [
                gpu.bind(&storage_layout, stores().map(|&store| (&buffers[store], None))),
                gpu.bind_resources(&table_layout, tables().map(|it| buffers.table(it.table))),
            ],
            groups: folded(groups, gpu.device.limits().max_compute_workgroups_per_dimension),
        })
    }

    pub fn record(&self, compute: &mut wgpu::ComputePass) {
        compute.set_pipeline(&self.pipeline);
        (1..).zip(&self.bound).for_each(|(group, bound)| compute.set_bind_group(group, bound, &[]));
        compute.dispatch_workgroups(self.groups[0], self.groups[1], 1);
    }
}
