//! A program's edits of the liquid, as the shaders have them. Their buffers come with the first.

use bytemuck::{Pod, Zeroable};

use super::Gpu;
use super::buffers::{Buffers, Store};
use super::passes::{ADD, CHANGE, Pass};
use super::uniforms::padded;
use crate::physics::{Born, Edit, MOST_ARRIVALS, Openings, Zone};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedChange {
    center: [f32; 4],
    half: [f32; 4],
    velocity: [f32; 4],
    radius: f32,
    top_speed: f32,
    removes: u32,
    unused: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedBorn {
    position: [f32; 3],
    liquid: u32,
    velocity: [f32; 4],
}

pub fn passes(edit: &Edit) -> &'static [Pass] {
    if matches!(edit, Edit::Add(_)) { &ADD } else { &CHANGE }
}

pub fn make_buffers(gpu: &Gpu, buffers: &mut Buffers, edit: &Edit) {
    if let Edit::Add(_) = edit {
        // The counts take the room of one.
        buffers.make(gpu, Store::Arrivals, 1 + MOST_ARRIVALS as u32, size_of::<PackedBorn>());
        buffers.make(gpu, Store::Admissions, MOST_ARRIVALS as u32, size_of::<u32>());
    } else {
        buffers.make(gpu, Store::Change, 1, size_of::<PackedChange>());
    }
}

pub fn write(gpu: &Gpu, buffers: &Buffers, openings: &Openings, edit: &Edit) {
    let within = |zone: &Zone| PackedChange {
        center: padded(zone.center),
        half: padded(zone.half),
        radius: zone.radius as f32,
        ..PackedChange::zeroed()
    };
    let change = match edit {
        Edit::Remove(zone) => PackedChange { removes: 1, ..within(zone) },
        Edit::Push { zone, velocity, top_speed } => PackedChange {
            velocity: padded(*velocity),
            top_speed: *top_speed as f32,
            ..within(zone)
        },
        Edit::Add(all) => {
            let counts = [all.len() as u32, openings.first_id, openings.capacity as u32, 0];
            let each = all.iter().map(|born: &Born| PackedBorn {
                position: born.position.as_vec3().into(),
                liquid: born.liquid as u32,
                velocity: padded(born.velocity),
            });
            let words = each.flat_map(bytemuck::cast::<_, [u32; 8]>);
            let words: Vec<u32> = counts.into_iter().chain(words).collect();
            return gpu.write(&buffers[Store::Arrivals], &words);
        }
    };
    gpu.write(&buffers[Store::Change], &[change]);
}

#[cfg(test)]
pub fn layouts() -> [super::portability::Layout; 2] {
    use super::portability::{Layout, layout};
    [
        layout!("Change", PackedChange: center half velocity radius top_speed removes unused),
        layout!("Born", PackedBorn: position liquid velocity),
    ]
}
