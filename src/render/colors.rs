//! From a particle's quantity to its colour.

use glam::DVec4;

use super::Subject;
#[cfg(feature = "cli")]
use crate::output::Legend;
use crate::scene::{Appearance, Quantity};

/// The shaders interpolate between this many.
pub const COLORS: usize = 32;

/// Viridis, of Smith and van der Walt: its lightness rises evenly.
fn color(part: f64) -> [u8; 3] {
    colorous::VIRIDIS.eval_continuous(part).into_array()
}

#[cfg(feature = "cli")]
pub fn legend(subject: &Subject, appearance: &Appearance) -> Legend {
    let (title, range) = scale(subject, appearance);
    Legend { title, range, color }
}

/// What the colours show, and their two ends.
fn scale(subject: &Subject, appearance: &Appearance) -> (&'static str, [f64; 2]) {
    let (density, speed) = (subject.units.density, subject.flow_speed);
    let masses = subject.liquid.mixture.all().iter().map(|it| it.mass);
    let heaviest = density * masses.fold(1.0, f64::max);
    let round = |value: f64| format!("{value:.1e}").parse().unwrap_or(value);
    let swing = round(2.0 * subject.compression * density);
    let (title, usual) = match appearance.color_by {
        Quantity::Speed => ("speed (m/s)", [0.0, round(speed)]),
        Quantity::Pressure => ("pressure (Pa)", [0.0, round(0.5 * heaviest * speed * speed)]),
        Quantity::Density => ("density (kg/m³)", [density - swing, heaviest + swing]),
        Quantity::Id => ("id", [0.0, subject.slots.max(1) as f64]),
        Quantity::Liquid => ("liquid", [0.0, (subject.tints.len().max(2) - 1) as f64]),
    };
    (title, appearance.color_range.unwrap_or(usual))
}

/// The weights of speed, pressure, density offset and id or liquid in solver units, and then a constant, whose
/// sum is the place on the colour map.
pub fn weights(subject: &Subject, appearance: &Appearance) -> (DVec4, f64) {
    let (spacing, density) = (subject.units.spacing, subject.units.density);
    let (to_si, zero) = match appearance.color_by {
        Quantity::Speed => (spacing * DVec4::X, 0.0),
        Quantity::Pressure => (density * spacing * spacing * DVec4::Y, 0.0),
        Quantity::Density => (density * DVec4::Z, density),
        Quantity::Id | Quantity::Liquid => (DVec4::W, 0.0),
    };
    let [low, high] = scale(subject, appearance).1;
    (to_si / (high - low), (zero - low) / (high - low))
}

/// In linear light.
pub fn table() -> [[f32; 4]; COLORS] {
    std::array::from_fn(|index| {
        let [r, g, b] = color(index as f64 / (COLORS - 1) as f64).map(linear);
        [r, g, b, 1.0]
    })
}

pub fn linear(srgb: u8) -> f32 {
    let part = f32::from(srgb) / 255.0;
    if part < 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) }
}
