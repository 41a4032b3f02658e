//! Getting a query to the device, and its samples back.

use glam::{DVec3, Mat4, Vec4};

use super::Gpu;
use super::buffers::{Buffers, Store};
use super::solids::PackedSum;
use super::uniforms::padded;
use crate::physics::{Fit, Query, Samples, Sum};

type Halves = [[f32; 4]; 2];
type PackedFit = [[f32; 16]; 2];

/// How large a query is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Room {
    pub points: usize,
    pub sums: usize,
    /// Partial sums for each sum.
    stride: usize,
}

impl Room {
    pub fn of(query: &Query, capacity: u32, solids: usize) -> Self {
        // Each particle loops over the solids, and an invocation's loops must stay short.
        let stride = (capacity as usize).div_ceil(256.min(16_384 / solids.max(1)));
        Self { points: query.points.len(), sums: query.sums.len(), stride }
    }

    pub fn make(self, gpu: &Gpu, buffers: &mut Buffers) {
        buffers.make(gpu, Store::Points, self.points as u32, size_of::<[f32; 4]>());
        buffers.make(gpu, Store::Fits, self.points as u32, size_of::<PackedFit>());
        buffers.make(gpu, Store::Sums, self.sums as u32, size_of::<PackedSum>());
        buffers.make(gpu, Store::Halves, (self.sums * self.stride) as u32, size_of::<Halves>());
    }

    pub fn write(self, gpu: &Gpu, buffers: &Buffers, query: &Query) {
        gpu.write(
            &buffers[Store::Points],
            &query.points.iter().copied().map(padded).collect::<Vec<_>>(),
        );
        let sums = query.sums.iter().map(|sum| PackedSum::new(sum, self.stride as u32));
        gpu.write(&buffers[Store::Sums], &sums.collect::<Vec<_>>());
    }

    /// From a copy of the fits and then the partial sums.
    pub fn samples(self, bytes: &[u8]) -> Samples {
        let (fits, halves) = bytes.split_at(self.points.max(1) * size_of::<PackedFit>());
        let fit = |bytes| {
            let packed: PackedFit = bytemuck::pod_read_unaligned(bytes);
            let [moments, fields] = packed.map(|it| Mat4::from_cols_array(&it).as_dmat4());
            Fit { moments, fields }
        };
        let sum = |bytes: &[u8]| {
            let partials = bytemuck::pod_collect_to_vec::<u8, Halves>(bytes).into_iter();
            partials.fold([DVec3::ZERO; 2], |sum, part| {
                Sum::joined(
                    part[0][3] > 0.0,
                    sum,
                    part.map(|it| Vec4::from(it).truncate().as_dvec3()),
                )
            })
        };
        Samples {
            fits: fits
                .as_chunks::<{ size_of::<PackedFit>() }>()
                .0
                .iter()
                .take(self.points)
                .map(|it| fit(it))
                .collect(),
            sums: halves
                .chunks_exact(self.stride * size_of::<Halves>())
                .take(self.sums)
                .map(sum)
                .collect(),
        }
    }
}
