//! Where and when an emitter puts its particles.
//!
//! A jet is a lattice that is pushed out of the mouth. Every other column is half a layer behind,
//! so that a jet that gravity stretches does not part into discs.

use glam::{DVec2, DVec3};

use super::Step;
use crate::geometry::{Form, Shape};
use crate::scene::{Emitter, Schedule};

/// Layers by which the two halves of the columns are ahead at the start. They are no round numbers,
/// so that no layer is due at the very end of a step, where rounding would decide.
const HEAD_STARTS: [f64; 2] = [0.749_713, 0.249_713];
/// Spacings around the mouth in which particles are still held.
const RIM: f64 = 0.25;
/// Spacings from the mouth to where particles start, so that a mouth may lie in a wall.
const STANDOFF: f64 = 0.4;
/// Steps after it has poured in which particles near a nozzle may still lie on each other.
pub const AFTERMATH: u32 = 200;

#[derive(Clone, Debug)]
pub struct Nozzle {
    pub liquid: usize,
    /// Spacings from layer to layer, which make each particle stand for its own volume.
    pitch: f64,
    /// With the spacing in metres. The hand's nozzle has none.
    schedule: Option<(Schedule, f64)>,
    /// In the step in hand: its speed, and for each half of the columns how far from the mouth a
    /// new layer has got, or a negative number.
    pub speed: f64,
    pub due: [f64; 2],
    /// It is pouring, or has just been.
    pub is_fresh: bool,
}

/// A column of a jet.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// Along the nozzle's x and z.
    pub across: DVec2,
    pub nozzle: usize,
    pub half: usize,
}

/// A nozzle that a hand holds or has just held, in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spout {
    pub center: DVec3,
    /// The length of its jet before the step and after it.
    pub poured: [f64; 2],
}

/// In spacings, with the half that each is in.
fn columns(half: DVec2, is_round: bool, area: f64) -> Vec<(DVec2, usize)> {
    let is_disc = is_round && half.y > 0.0;
    let counts = (2.0 * half).round().max(DVec2::ONE) + 2.0 * f64::from(is_disc);
    let step = if is_disc { DVec2::ONE } else { 2.0 * half / counts };
    let all = (0..counts.y as usize).flat_map(|z| (0..counts.x as usize).map(move |x| (x, z)));
    let column = |(x, z): (usize, usize)| {
        (step * (DVec2::new(x as f64, z as f64) - 0.5 * (counts - 1.0)), (x + z) % 2)
    };
    let mut columns: Vec<(DVec2, usize)> = all.map(column).collect();
    if is_disc {
        columns.sort_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));
        columns.truncate(area.round().max(1.0) as usize);
        let middle = columns.iter().map(|it| it.0).sum::<DVec2>() / columns.len() as f64;
        columns.iter_mut().for_each(|it| it.0 -= middle);
    }
    columns
}

impl Nozzle {
    /// With the first layer of its jet as a shape about the origin, and the sites of nozzle `number`.
    pub fn new(emitter: &Emitter, spacing: f64, number: usize) -> (Self, Shape, Vec<Site>) {
        let (half, is_flat) = (emitter.half / spacing, emitter.half.y == 0.0);
        let area = emitter.area() / spacing.powi(if is_flat { 1 } else { 2 });
        let columns = columns(half, emitter.is_round, area);
        let pitch = columns.len() as f64 / area;
        let length = pitch.min(1.5);
        let shape = Shape {
            form: if emitter.is_round && !is_flat { Form::Cylinder } else { Form::Box },
            center: (STANDOFF + 0.5 * length) * emitter.axes.y_axis,
            axes: emitter.axes,
            half: DVec3::new(half.x + RIM, 0.5 * length, if is_flat { 0.0 } else { half.y + RIM }),
            thickness: 0.0,
            open_top: false,
            mesh: None,
        };
        let schedule = Some((emitter.speed.clone(), spacing));
        let sites = columns.into_iter().map(|(across, half)| Site { across, nozzle: number, half });
        let nozzle = Self {
            liquid: emitter.liquid,
            pitch,
            schedule,
            speed: 0.0,
            due: [-1.0; 2],
            is_fresh: false,
        };
        (nozzle, shape, sites.collect())
    }

    pub fn held_by_hand(self) -> Self {
        Self { schedule: None, ..self }
    }

    pub fn is_hands(&self) -> bool {
        self.schedule.is_none()
    }

    pub fn move_to(&mut self, step: &Step) {
        let span = step.wall_span();
        let [before, after] = match &self.schedule {
            _ if span == 0.0 => [0.0; 2],
            Some((speed, spacing)) => {
                [span, 0.0].map(|ago| speed.poured(step.time - ago) / spacing)
            }
            None => step.hand.spout.map_or([0.0; 2], |it| it.poured),
        };
        self.is_fresh = match &self.schedule {
            Some((speed, _)) => {
                speed.poured(step.time) > speed.poured(step.time - f64::from(AFTERMATH) * span)
            }
            None => step.hand.spout.is_some(),
        };
        self.speed = if after > before { (after - before) / span } else { 0.0 };
        self.due = HEAD_STARTS.map(|ahead| {
            let [before, after] = [before, after].map(|length| length / self.pitch + ahead);
            if after.floor() > before.floor() { self.pitch * after.fract() } else { -1.0 }
        });
    }
}
