//! The beads on the device: their buffers, with a grid of their own, and their pipelines.

use std::collections::HashMap;

use glam::{DVec3, IVec3, IVec4, UVec3};
use wgpu::{BufferBindingType, ShaderStages};

use super::bead_layouts::{
    BeadPartial, PackedBead, Setting, load_unit, pack_beads, pack_kinds, pack_links,
};
use super::bead_passes::{Call, Calls, PATH_COLUMNS};
use super::buffers::{Buffers, DrawnBeads, REMOVED, Store, partials_for};
use super::dispatch::Dispatch;
use super::grid::Grid;
use super::{Gpu, Layout, Source};
use crate::error::Result;
use crate::physics::{BeadState, Beads, GONE, Kernel, Model};

/// Bytes from one setting to the next. A binding holds two.
const STRIDE: usize = 256;
/// Spacings by which two anchors can be farther apart than their beads.
const ANCHOR_SLACK: f64 = 0.11;
/// The beads that a large ball can list.
pub const LARGE_ROOM: u32 = 16_384;
/// About the most that a ball takes.
pub const BYTES_PER_BEAD: u64 = 640;

/// A bead takes at least this much of one buffer.
pub const LEAST_BYTES_IN_A_BUFFER: u64 = size_of::<PackedBead>() as u64;

pub struct GpuBeads {
    pub buffers: Buffers,
    dispatches: HashMap<&'static str, Dispatch>,
    settings: wgpu::BindGroup,
}

/// The scene's layout, with the beads' grid. Its kernel is only their reach.
pub fn bead_layout(model: &Model, liquids: Layout) -> (Layout, Kernel) {
    let beads = &model.beads;
    let reach = Kernel { radius: beads.reach() + ANCHOR_SLACK, ..model.liquid.kernel };
    let grid = Grid::new(2 * slots(beads), &reach, model.extent, UVec3::new(2, 1, 1));
    (
        Layout {
            grid,
            list_room: if beads.dimensions == 2 { 8 } else { 20 },
            textures: false,
            ..liquids
        },
        reach,
    )
}

/// Of the grid, with those of the large balls.
fn slots(beads: &Beads) -> usize {
    if beads.have_grid() { beads.tangible } else { 0 }
}

/// The slots that a sort takes.
pub fn sorted_slots(beads: &Beads) -> u32 {
    slots(beads).saturating_sub(beads.large.len()).max(1) as u32
}

/// The bytes of the largest buffer that the beads need.
pub fn largest_bead_buffer(model: &Model) -> u64 {
    let Model { beads, bead_states, .. } = model;
    let sizes = [
        32 * beads.columns() * bead_states.len(),
        16 * PATH_COLUMNS as usize * slots(beads),
        16 * (beads.links.len() + bead_states.len()),
    ];
    sizes.into_iter().max().unwrap_or(0) as u64
}

impl GpuBeads {
    pub fn new(
        gpu: &Gpu,
        model: &Model,
        calls: &Calls,
        source: &Source,
        (liquid, shared): (&Buffers, &wgpu::BindGroupLayout),
    ) -> Result<Self> {
        let source = source.of_beads(model);
        let buffers = gpu.attempt(|| make_buffers(gpu, model, source.layout, liquid))?;
        let mut bytes = vec![0; STRIDE * (calls.settings.len() + 1)];
        for (place, setting) in bytes.chunks_mut(STRIDE).zip(&calls.settings) {
            place[..size_of::<Setting>()].copy_from_slice(bytemuck::bytes_of(setting));
        }
        let layout = gpu.layout(ShaderStages::COMPUTE, [(BufferBindingType::Uniform, true)]);
        let settings = gpu.bind(
            &layout,
            [(&gpu.uniform("settings", &bytes), Some(2 * size_of::<Setting>() as u64))],
        );
        let dispatch = |pass| {
            Ok((pass, Dispatch::new(gpu, pass, &source, (shared, Some(&layout)), &buffers)?))
        };
        let dispatches =
            calls.passes().into_iter().map(|it| dispatch(it).map(|(pass, it)| (pass.name, it)));
        let beads = Self { dispatches: dispatches.collect::<Result<_>>()?, buffers, settings };
        beads.write(gpu, &model.beads, &model.bead_states);
        Ok(beads)
    }

    /// They need a sort after it.
    pub fn write(&self, gpu: &Gpu, beads: &Beads, states: &[BeadState]) {
        let packed = pack_beads(states);
        let slot = |id: u32| {
            let bead = &packed[id as usize];
            let ([x, y, z], [a, b, c]) = (bead.anchor.map(f32::to_bits), bead.offset);
            ([x, y, z, if bead.life == GONE { REMOVED } else { id }], [a, b, c, bead.kind as f32])
        };
        let small = (0..slots(beads) as u32).filter(|id| beads.large.binary_search(id).is_err());
        let (places, motions): (Vec<_>, Vec<_>) =
            small.chain(beads.large.iter().copied()).map(slot).unzip();
        let load = |it: &BeadState| match load_unit(beads, beads.kind(it)) {
            0.0 => IVec4::ZERO,
            unit => (it.load / unit).round().as_ivec3().extend(0),
        };
        let loads: Vec<IVec4> = states.iter().filter(|_| beads.are_wet).map(load).collect();
        gpu.write(&self.buffers[Store::Beads], &packed);
        gpu.write(&self.buffers[Store::Places], &places);
        gpu.write(&self.buffers[Store::Motions], &motions);
        gpu.write(&self.buffers[Store::Loads], &loads);
    }

    pub fn record(&self, compute: &mut wgpu::ComputePass, call: Call) {
        compute.set_bind_group(3, &self.settings, &[call.setting.unwrap_or(0) * STRIDE as u32]);
        self.dispatches[call.pass.name].record(compute);
    }

    pub fn drawn(&self) -> DrawnBeads {
        DrawnBeads {
            beads: self.buffers[Store::Beads].clone(),
            kinds: self.buffers[Store::Kinds].clone(),
        }
    }

    pub fn states(&self, gpu: &Gpu, beads: &Beads) -> Result<Vec<BeadState>> {
        let count = self.buffers.length(Store::Beads) as usize;
        let loads =
            gpu.read::<[i32; 4]>(&self.buffers[Store::Loads], usize::from(beads.are_wet) * count)?;
        Ok(unpack(beads, &gpu.read(&self.buffers[Store::Beads], count)?, &loads))
    }
}

pub fn unpack(beads: &Beads, packed: &[PackedBead], loads: &[[i32; 4]]) -> Vec<BeadState> {
    let state = |(id, bead): (usize, &PackedBead)| {
        let units = loads.get(id).map_or(DVec3::ZERO, |it| IVec3::from_slice(it).as_dvec3());
        let unit = beads.kinds.get(bead.kind as usize).map_or(0.0, |it| load_unit(beads, it));
        bead.unpacked(units * unit)
    };
    packed.iter().enumerate().map(state).collect()
}

fn make_buffers(gpu: &Gpu, model: &Model, layout: Layout, liquid: &Buffers) -> Buffers {
    let beads = &model.beads;
    let (count, slots) = (model.bead_states.len() as u32, slots(beads) as u32);
    let paired = slots * u32::from(beads.are_paired);
    let mut buffers = Buffers::default();
    buffers.make_grid(gpu, slots, layout, 1);
    let sizes = [
        (Store::Beads, count, size_of::<PackedBead>()),
        (Store::Phases, count, 32 * beads.columns()),
        (Store::Paths, paired, 16 * PATH_COLUMNS as usize),
        (Store::Lists, paired * layout.list_room + LARGE_ROOM * beads.large.len() as u32, 4),
        (Store::Stale, paired, 4),
        (Store::Loads, count * u32::from(beads.are_wet), 16),
        (Store::Worst, 1, 4),
        // No shader loop may run long, and gravitation has one over all balls.
        (
            Store::Partials,
            if beads.gravitation.is_some() { count } else { partials_for(count) },
            size_of::<BeadPartial>(),
        ),
    ];
    sizes.into_iter().for_each(|(store, count, size)| buffers.make(gpu, store, count, size));
    buffers.fill(gpu, Store::Kinds, &pack_kinds(beads));
    buffers.fill(gpu, Store::Links, &pack_links(beads));
    let shared = [
        (Store::Control, Store::Control),
        (Store::Particles, Store::Places),
        (Store::ParticleMotions, Store::Motions),
        (Store::ParticleChanges, Store::Changes),
    ];
    shared.into_iter().for_each(|(own, theirs)| buffers.borrow(own, liquid, theirs));
    buffers
}
