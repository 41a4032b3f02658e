//! The device's own clock, where it has one.

use super::{Download, Gpu};

pub struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    marks: u32,
}

impl Stopwatch {
    pub fn new(gpu: &Gpu, marks: u32) -> Option<Self> {
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let ty = wgpu::QueryType::Timestamp;
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            let queries = wgpu::QuerySetDescriptor { label: None, ty, count: marks };
            Self {
                queries: gpu.device.create_query_set(&queries),
                resolved: gpu.buffer("timestamps", 8 * u64::from(marks), usage),
                marks,
            }
        })
    }

    /// Of a pass that notes the time when it begins, and when it ends.
    pub fn pass(&self, begin: Option<u32>, end: u32) -> wgpu::ComputePassDescriptor<'_> {
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: begin,
            end_of_pass_write_index: Some(end),
        });
        wgpu::ComputePassDescriptor { label: None, timestamp_writes }
    }

    /// Notes the time at which all that was recorded before has run.
    pub fn mark(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        encoder.begin_compute_pass(&self.pass(None, index));
    }

    /// Submits what `record` marks, and starts to read the marks back.
    pub fn time(
        &self,
        gpu: &Gpu,
        record: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> crate::error::Result<Download> {
        gpu.download(gpu.staging(self.resolved.size()), |encoder, staging| {
            record(encoder);
            encoder.resolve_query_set(&self.queries, 0..self.marks, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, staging, 0, None);
        })
    }

    /// The seconds between each pair of marks. Some drivers write zeros, which give `None`.
    pub fn laps(gpu: &Gpu, bytes: &[u8]) -> Option<Vec<f64>> {
        let ticks: Vec<u64> = bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect();
        let tick = 1e-9 * f64::from(gpu.queue.get_timestamp_period());
        let lap =
            |&[from, to]: &[u64; 2]| (from > 0 && to >= from).then(|| (to - from) as f64 * tick);
        ticks.as_chunks().0.iter().map(lap).collect()
    }
}
