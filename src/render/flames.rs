//! The flames of thrusters, as strokes on their bodies.

use glam::{DVec3, Vec4};

use super::strokes::{Stroke, stroke};
use crate::geometry::{Shape, Solids};
use crate::physics::Model;

/// From the outside in: the width in thin lines, the length and the spread as parts of the
/// flame's, and the colour in linear light.
const TONGUES: [(f64, f64, f64, Vec4); 3] = [
    (5.0, 1.0, 0.16, Vec4::new(1.0, 0.16, 0.01, 0.55)),
    (4.0, 0.7, 0.1, Vec4::new(1.0, 0.55, 0.05, 0.8)),
    (3.0, 0.4, 0.05, Vec4::new(1.0, 0.95, 0.7, 1.0)),
];
const LINES: [f64; 5] = [-1.0, -0.5, 0.0, 0.5, 1.0];
pub const STROKES_PER_FLAME: usize = TONGUES.len() * LINES.len();

/// Along the axes of a part of the thruster's body.
#[derive(Clone)]
pub struct Flame {
    solid: usize,
    /// Where it leaves the body, and its tip from there, at a throttle of 1 and of −1.
    nozzles: [(DVec3, DVec3); 2],
}

impl Flame {
    /// For each thruster; `None` for one without a force.
    pub fn all(model: &Model) -> Vec<Option<Self>> {
        let solids = &model.walls.solids.0;
        let flame = |body: usize, at: DVec3, force: DVec3| {
            let parts = Solids(solids.iter().filter(|it| it.body == Some(body)).cloned().collect());
            let solid = solids.iter().position(|it| it.body == Some(body))?;
            let (size, Shape { axes, center, .. }) =
                (parts.bounds().size().length(), &solids[solid].shape);
            let nozzle = |way: DVec3| {
                let inside = parts.free_path(at + size * way, -way, size, 0.05).unwrap_or(size);
                let local = [at + (size - inside) * way - center, 0.45 * size * way];
                local.map(|it| axes.transpose() * it).into()
            };
            let ahead = force.try_normalize()?;
            Some(Self { solid, nozzles: [-ahead, ahead].map(nozzle) })
        };
        model.bodies.thrusters.iter().map(|it| flame(it.body, it.at, it.force)).collect()
    }

    pub fn strokes(&self, throttle: f64, time: f64) -> impl Iterator<Item = Stroke> {
        let (start, full) = self.nozzles[usize::from(throttle < 0.0)];
        let aside = full.cross(DVec3::Z).try_normalize().unwrap_or(DVec3::X) * full.length();
        let lines = TONGUES.into_iter().flat_map(|tongue| LINES.map(|line| (tongue, line)));
        lines.filter(move |_| throttle != 0.0).map(move |((width, length, spread, color), line)| {
            let flicker = 0.9 + 0.1 * (47.0 * time + 5.0 * line + 9.0 * length).sin();
            let tip = full * (length * flicker * throttle.abs().sqrt() * (1.0 - 0.3 * line * line));
            let foot = start + 0.6 * spread * line * aside;
            stroke(
                [foot, start + tip + 0.3 * spread * line * aside],
                Some(self.solid),
                width,
                color,
            )
        })
    }
}
