//! Lines and dots: the edges of glass, the seams of periodic space, the centre of mass.

use glam::{DVec3, Vec4};

use super::Subject;
use crate::geometry::Bounds;

/// In linear light, with the opacity.
const SEAM: Vec4 = Vec4::new(0.9, 0.8, 0.5, 0.8);
const RED: Vec4 = Vec4::new(0.9, 0.01, 0.01, 1.0);
const DASHES: u32 = 20;

/// The start with the width in thin lines, the end with the solid along whose axes both are given,
/// and the colour.
pub type Stroke = [[f32; 4]; 3];

pub fn stroke([start, end]: [DVec3; 2], solid: Option<usize>, width: f64, color: Vec4) -> Stroke {
    let solid = solid.map_or(-1.0, |solid| solid as f64);
    [start.extend(width).as_vec4(), end.extend(solid).as_vec4(), color].map(Vec4::into)
}

/// Dashes around each face at which space repeats.
pub fn seams(Subject { extent, period, .. }: &Subject) -> Vec<Stroke> {
    let margin =
        0.03 * extent.size().length() * period.across(extent.size().map(|it| f64::from(it > 0.0)));
    let corners = Bounds { min: extent.min - margin, max: extent.max + margin }.corners();
    let mut dashes = Vec::new();
    for (bits, along) in (0..8).flat_map(|bits| (0..3).map(move |along| (bits, along))) {
        let [start, end] = [corners[bits], corners[bits | 1 << along]];
        let is_on_seam = (0..3).any(|axis| axis != along && period.repeats().test(axis));
        if is_on_seam && start != end && (bits < 4 || extent.size().z > 0.0) {
            let at = |part: f64| start.lerp(end, part / (f64::from(DASHES) - 0.4));
            let ends = (0..DASHES).map(|dash| [0.0, 0.6].map(|it| at(f64::from(dash) + it)));
            dashes.extend(ends.map(|ends| stroke(ends, None, 1.3, SEAM)));
        }
    }
    dashes
}

/// `trail` is in metres, and ends at the marker.
pub fn marker(subject: &Subject, trail: &[DVec3]) -> Vec<Stroke> {
    let points: Vec<DVec3> = trail.iter().map(|it| subject.units.to_solver(*it)).collect();
    let piece = |(index, &ends): (usize, &[DVec3; 2])| {
        let youth = (index + 1) as f32 / points.len() as f32;
        stroke(ends, None, 2.0, RED.with_w(0.15 + 0.75 * youth))
    };
    let dots = [(14.0, Vec4::ONE), (10.5, RED)].into_iter();
    let dots =
        dots.filter_map(|(width, color)| Some(stroke([*points.last()?; 2], None, width, color)));
    points.array_windows().enumerate().map(piece).chain(dots).collect()
}
