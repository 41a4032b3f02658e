//! Emitters and drains as the shaders have them.

use bytemuck::{Pod, Zeroable};

use super::solids::{PackedShape, at_least_one};
use crate::physics::Openings;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedRegion {
    shape: PackedShape,
    rides: u32,
    flags: u32,
    liquid: u32,
    speed: f32,
    due: [f32; 2],
    first_id: u32,
    capacity: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedSite {
    across: [f32; 2],
    nozzle: u32,
    half: u32,
}

pub fn pack_regions(openings: &Openings) -> Vec<PackedRegion> {
    at_least_one(openings.regions.iter().enumerate().map(|(number, region)| {
        let nozzle = openings.nozzles.get(number);
        PackedRegion {
            shape: PackedShape::new(&region.shape),
            rides: region.rides.map_or(u32::MAX, |solid| solid as u32),
            flags: u32::from(region.is_open) | u32::from(nozzle.is_some_and(|it| it.is_fresh)) << 1,
            liquid: nozzle.map_or(0, |it| it.liquid as u32),
            speed: nozzle.map_or(0.0, |it| it.speed as f32),
            due: nozzle.map_or([-1.0; 2], |it| it.due.map(|way| way as f32)),
            first_id: openings.first_id,
            capacity: openings.capacity as u32,
        }
    }))
}

pub fn pack_sites(openings: &Openings) -> Vec<PackedSite> {
    at_least_one(openings.sites.iter().map(|site| PackedSite {
        across: site.across.as_vec2().into(),
        nozzle: site.nozzle as u32,
        half: site.half as u32,
    }))
}

#[cfg(test)]
pub fn layouts() -> [super::portability::Layout; 2] {
    use super::portability::{Layout, layout};
    [
        layout!("Region", PackedRegion: shape rides flags liquid speed due first_id capacity),
        layout!("Site", PackedSite: across nozzle half),
    ]
}
