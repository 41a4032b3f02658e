//! What drawing balls, cloth, lines, trails and sparks needs besides the solver's buffers.

use std::collections::VecDeque;

use wgpu::{BufferBindingType, BufferUsages, ShaderStages};

use super::Subject;
use super::layers::Shapes;
use super::pipelines::BATCH;
use crate::gpu::{DrawnBeads, Gpu, PackedBead, padded};
use crate::physics::GONE;
use crate::scene::Corner;

/// Samples in a trail, and the balls that can have one.
const ROWS: u32 = 256;
const MOST_TRAILED: u32 = 256;
/// Fewer balls than this have trails unless the scene says otherwise, of this many seconds.
const FEW: u32 = 9;
const USUAL_TRAIL: f64 = 2.0;

pub struct Things {
    pub group: wgpu::BindGroup,
    pub trails: Trails,
    beads: wgpu::Buffer,
    shown: wgpu::Buffer,
    /// Of the balls, the sparks' first id, and of all.
    counts: [u32; 3],
    /// With their numbers of items.
    corners: (wgpu::Buffer, u32),
    triangles: (wgpu::Buffer, u32),
    lines: (wgpu::Buffer, u32),
}

/// A ring of copies of the first balls.
#[derive(Clone)]
pub struct Trails {
    ring: wgpu::Buffer,
    balls: u32,
    seconds: f64,
    /// Of the samples that are shown, the newest last.
    times: VecDeque<f64>,
    newest: u32,
}

pub fn things_layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let storage = BufferBindingType::Storage { read_only: true };
    gpu.layout(
        ShaderStages::VERTEX_FRAGMENT,
        [storage, storage, storage, BufferBindingType::Uniform].map(|it| (it, false)),
    )
}

/// With room for `spare` more items, and the number that it holds.
pub fn filled<T: bytemuck::Pod>(
    gpu: &Gpu,
    items: &[T],
    spare: usize,
    usage: BufferUsages,
) -> (wgpu::Buffer, u32) {
    let size = (items.len() + spare) * size_of::<T>();
    let buffer = gpu.buffer("shapes", size as u64, usage | BufferUsages::COPY_DST);
    gpu.write(&buffer, items);
    (buffer, items.len() as u32)
}

impl Things {
    /// `trails` are an earlier renderer's, of the same balls.
    pub fn new(
        gpu: &Gpu,
        subject: &Subject,
        DrawnBeads { beads, kinds }: &DrawnBeads,
        trails: Option<Trails>,
    ) -> Self {
        let (model, count) =
            (&subject.beads, (beads.size() / size_of::<PackedBead>() as u64) as u32);
        let balls = model.balls as u32;
        let seconds = subject.trails.unwrap_or(if balls < FEW { USUAL_TRAIL } else { 0.0 });
        let trailed = if seconds > 0.0 { balls.min(MOST_TRAILED) } else { 0 };
        let trails = trails.filter(|it| it.seconds == seconds).unwrap_or_else(|| {
            let size = u64::from((ROWS * trailed).max(1)) * size_of::<PackedBead>() as u64;
            let ring = gpu.buffer("trails", size, BufferUsages::STORAGE | BufferUsages::COPY_DST);
            Trails { ring, balls: trailed, seconds, times: VecDeque::new(), newest: 0 }
        });
        let shown = gpu.uniform("shown", &[[0_u32; 8]; 2]);
        let corner = |&Corner { id, around: [a, b, c, d, e, f], offset, normal }: &Corner| {
            let [offset, normal] = [offset, normal].map(|it| padded(it).map(f32::to_bits));
            [[id, a, b, c], [d, e, f, 0], offset, normal]
        };
        let line = |&[from, to, thing]: &[u32; 3]| {
            let kind = model.kinds.iter().position(|it| it.thing == thing && it.is_tangible());
            [from, to, kind.map_or(GONE, |it| it as u32), 0]
        };
        Self {
            group: gpu.bind(
                &things_layout(gpu),
                [beads, kinds, &trails.ring, &shown].map(|it| (it, None)),
            ),
            trails,
            beads: beads.clone(),
            shown,
            counts: [balls, model.first_spark as u32, count],
            corners: filled(
                gpu,
                &model.figure.corners.iter().map(corner).collect::<Vec<_>>(),
                1,
                BufferUsages::VERTEX,
            ),
            triangles: filled(gpu, &model.figure.triangles, 1, BufferUsages::INDEX),
            lines: filled(
                gpu,
                &model.figure.lines.iter().map(line).collect::<Vec<_>>(),
                1,
                BufferUsages::VERTEX,
            ),
        }
    }

    /// Adds a sample to the trails, if one is due at the simulated `time`.
    pub fn follow(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, time: f64) {
        let Trails { ring, balls, seconds, times, newest } = &mut self.trails;
        if *balls > 0
            && times.back().is_none_or(|last| time - last >= *seconds / f64::from(ROWS - 1))
        {
            let row = u64::from(*balls) * size_of::<PackedBead>() as u64;
            *newest = (*newest + 1) % ROWS;
            encoder.copy_buffer_to_buffer(&self.beads, 0, ring, u64::from(*newest) * row, row);
            times.push_back(time);
        }
        times.retain(|it| time - it <= *seconds);
        let [all_balls, first_spark, count] = self.counts;
        gpu.write_in(
            encoder,
            (&self.shown, 0),
            &[all_balls, first_spark, count, *balls, *newest, times.len() as u32, ROWS, 0],
        );
    }

    /// Draws the shapes that have vertices of their own. Of the others it returns the batches of
    /// squares.
    pub fn send(&self, pass: &mut wgpu::RenderPass, shapes: Shapes) -> u32 {
        pass.set_bind_group(2, &self.group, &[]);
        let [balls, first_spark, count] = self.counts;
        match shapes {
            Shapes::Balls => return balls.div_ceil(BATCH),
            Shapes::Sparks => return (count - first_spark).div_ceil(BATCH),
            Shapes::Trails => return (self.trails.balls * ROWS).div_ceil(BATCH),
            Shapes::Lines => {
                pass.set_vertex_buffer(0, self.lines.0.slice(..));
                pass.draw(0..4, 0..self.lines.1);
            }
            _ => {
                pass.set_vertex_buffer(0, self.corners.0.slice(..));
                pass.set_index_buffer(self.triangles.0.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..3 * self.triangles.1, 0, 0..1);
            }
        }
        0
    }
}
