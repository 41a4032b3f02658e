//! How each liquid looks in the water look.

use glam::{DVec3, Vec3};

use super::colors::linear;
use crate::scene::{Definition, Liquid};

/// What is left of white light in half a body of water, and the colour of water in 2D.
const WATER: [Vec3; 2] = [Vec3::new(0.165, 0.62, 0.81), Vec3::new(0.02, 0.42, 0.68)];
/// In sRGB, for liquids without a colour, after the first.
const OTHERS: [[u8; 3]; 7] = [
    [0xe8, 0x90, 0x30],
    [0x50, 0xc0, 0x60],
    [0xd8, 0x48, 0x58],
    [0xa0, 0x70, 0xe0],
    [0xe8, 0xd8, 0x48],
    [0xe8, 0x88, 0xc0],
    [0x98, 0x70, 0x50],
];

#[derive(Clone, Copy)]
pub struct Tint {
    /// In linear light.
    pub color: Vec3,
    pub is_metal: bool,
    /// 1 for a liquid thin enough to ripple and foam, down to 0 for one that is not.
    pub liveliness: f32,
}

pub fn are_needed(definition: &Definition) -> bool {
    definition.liquids.len() > 1 || definition.liquids[0].color.is_some()
}

/// For a flow of this speed, across a scene of this size.
pub fn of(definition: &Definition, speed: f64, size: DVec3) -> Vec<Tint> {
    let water = WATER[usize::from(definition.dimensions == 2)];
    let shade = |srgb: [u8; 3]| Vec3::from(srgb.map(linear));
    let mut spare = [water].into_iter().chain(OTHERS.map(shade));
    let tint = |liquid: &Liquid| {
        let reynolds_number = speed * size.length() / liquid.kinematic_viscosity;
        Tint {
            color: liquid.color.map(shade).or_else(|| spare.next()).unwrap_or(water),
            is_metal: liquid.is_metal(),
            liveliness: ((reynolds_number.log10() - 3.5) / 1.5).clamp(0.0, 1.0) as f32,
        }
    };
    definition.liquids.iter().map(tint).collect()
}
