//! Putting a saved run back on the device.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_bytes::ByteBuf;

use super::beads::GpuBeads;
use super::buffers::{Buffers, Store, pack};
use super::{Gpu, bodies};
use crate::error::Result;
use crate::physics::{Kept, Model};

/// Their contents lose digits on the way through the host's types, or have none there.
const OF_SOLIDS: [Store; 8] = [
    Store::Control,
    Store::Bodies,
    Store::Contacts,
    Store::Touching,
    Store::Posed,
    Store::Boxes,
    Store::Neighbours,
    Store::Slabs,
];
const OF_BEADS: [Store; 4] = [Store::Beads, Store::Loads, Store::Places, Store::Motions];

pub struct Keeper<'a> {
    pub gpu: &'a Gpu,
    pub model: &'a Model,
    pub buffers: &'a Buffers,
    pub beads: Option<&'a GpuBeads>,
}

impl Keeper<'_> {
    fn exact(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        let of_solids = OF_SOLIDS.iter().filter(|_| self.model.places_solids());
        let of_beads = self.beads.iter().flat_map(|beads| OF_BEADS.map(|it| &beads.buffers[it]));
        of_solids.map(|it| &self.buffers[*it]).chain(of_beads)
    }

    /// The shaders give the layouts, and the sound speed gives the unit of the loads.
    pub fn meaning(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.gpu.shaders.all().for_each(|text| text.hash(&mut hasher));
        self.model.liquid.sound_speed.to_bits().hash(&mut hasher);
        hasher.finish()
    }

    pub fn copies(&self) -> Result<Vec<ByteBuf>> {
        let copy = |buffer: &wgpu::Buffer| self.gpu.read::<u8>(buffer, buffer.size() as usize);
        self.exact().map(|buffer| copy(buffer).map(ByteBuf::from)).collect()
    }

    /// The beads need a sort after it.
    pub fn restore(&self, kept: &Kept) {
        let Self { gpu, model, buffers, .. } = *self;
        let offsets: Vec<f32> = kept.states.iter().map(|it| it.density_offset as f32).collect();
        let changes = kept.rates.iter().map(|it| it.acceleration.extend(it.memory).as_vec4());
        gpu.write(&buffers[Store::Motions], &pack(&kept.states, 0).1);
        gpu.write(&buffers[Store::DensityOffsets], &offsets);
        gpu.write(&buffers[Store::Changes], &changes.collect::<Vec<_>>());
        if model.liquid.scheme.is_some() {
            let shifts = kept.rates.iter().map(|it| it.shift.extend(it.interior).as_vec4());
            gpu.write(&buffers[Store::Shifts], &shifts.collect::<Vec<_>>());
        }
        let copies = &kept.extras.buffers;
        let fit = self.exact().map(wgpu::Buffer::size).eq(copies.iter().map(|it| it.len() as u64));
        if fit && kept.extras.meaning == self.meaning() {
            self.exact().zip(copies).for_each(|(buffer, bytes)| gpu.write(buffer, bytes));
        } else {
            bodies::write_loads(gpu, buffers, &kept.bodies, model.liquid.sound_speed);
            self.beads.inspect(|it| it.write(gpu, &model.beads, &kept.beads));
        }
    }
}
