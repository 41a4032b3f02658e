//! A step's parameters and counters, as the shaders have them.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::bodies::TALLY_UNIT;
use super::grid::Grid;
use crate::physics::{Brush, Model, Poured, Purpose, Step, VolumeTolerance};
use crate::scene::MOST_LIQUIDS;

/// Stands in a failure's counter until the failure happens.
pub const NEVER: u32 = u32::MAX;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedBrush {
    center: [f32; 4],
    axis: [f32; 4],
    velocity: [f32; 4],
    radius: f32,
    inward: f32,
    rate: f32,
    lift: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Params {
    brush: PackedBrush,
    gravity: [f32; 4],
    domain_min: [f32; 4],
    domain_max: [f32; 4],
    period_start: [f32; 4],
    period: [f32; 4],
    body_min: [f32; 4],
    body_max: [f32; 4],
    up: [f32; 4],
    frame_velocity: [f32; 4],
    volume_tolerance: [f32; 4],
    strides: [u32; 4],
    cells_per_spacing: [f32; 4],
    substances: [[f32; 4]; MOST_LIQUIDS],
    capacity: u32,
    slots: u32,
    number: u32,
    purpose: u32,
    sound_speed: f32,
    viscosity: f32,
    diffusion: f32,
    shifting: f32,
    dt: f32,
    kick: f32,
    keep: f32,
    lag: f32,
    speed_limit: f32,
    ahead: f32,
    most_iterations: [u32; 2],
    least_iterations: u32,
    body_acceleration: f32,
    parting_speed: f32,
    body_speed_limit: f32,
    time: f32,
    spectrum_middle: f32,
    spectrum_half_width: f32,
    most_compression: f32,
    artificial_viscosity: f32,
    pressure_rate: f32,
    elapsed_time: f32,
    tally_unit: f32,
    max_tension: f32,
    padding_first: u32,
    padding: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Control {
    pub steps: u32,
    pub too_fast: u32,
    pub crowded: u32,
    pub iterations: u32,
    in_hand: u32,
    next: u32,
    error_low: u32,
    error_high: u32,
    pub living: u32,
    emitted: u32,
    drained: u32,
    blocked: u32,
    refused: u32,
    is_choked: u32,
    net_tension: [i32; 4],
    contacts: u32,
    /// The first of the bodies' words.
    pub tallies: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Partial {
    pub position: [f32; 4],
    pub speed_squared: f32,
    pub compression: f32,
    pub max_speed_squared: f32,
    pub max_compression: f32,
    pub flow: [f32; 4],
    pub interior_flow: [f32; 4],
}

pub fn padded(vector: DVec3) -> [f32; 4] {
    vector.as_vec3().extend(0.0).into()
}

impl Params {
    pub fn new(model: &Model, grid: &Grid, capacity: u32, step: &Step) -> Self {
        let Model { liquid, domain, period, bodies, .. } = model;
        let brush = model.brush.unwrap_or(Brush { radius: 1.0, ..Brush::default() });
        let spectrum = liquid.implicit.unwrap_or_default().spectrum(step.ahead);
        let scheme = liquid.scheme.unwrap_or_default();
        let VolumeTolerance { compliance, expansion, contraction, agitation } =
            scheme.get_volume_tolerance(step.purpose);
        let base_sound_speed = liquid.sound_speed / step.acoustics.sound_speed_ratio;
        Self {
            brush: PackedBrush {
                center: padded(brush.center),
                axis: padded(brush.axis),
                velocity: padded(brush.velocity),
                radius: brush.radius as f32,
                inward: brush.inward as f32,
                rate: brush.rate as f32,
                lift: brush.lift as f32,
            },
            gravity: padded(liquid.gravity),
            domain_min: padded(domain.min),
            domain_max: padded(domain.max),
            period_start: padded(period.start),
            period: padded(period.length),
            body_min: padded(bodies.domain.min),
            body_max: padded(bodies.domain.max),
            up: padded(bodies.up),
            frame_velocity: padded(model.frame_velocity),
            volume_tolerance: [compliance, expansion, contraction, agitation].map(|it| it as f32),
            strides: grid.strides.extend(0).into(),
            cells_per_spacing: grid.cells_per_spacing.extend(0.0).into(),
            substances: liquid
                .mixture
                .each
                .map(|it| padded(DVec3::new(it.mass, it.viscosity, it.cohesion))),
            capacity,
            slots: grid.slots,
            number: step.number,
            purpose: match step.purpose {
                Purpose::Flow => 0,
                Purpose::Start => 1,
                Purpose::Easing => 2,
                Purpose::Settling { .. } => 3,
            },
            sound_speed: liquid.sound_speed as f32,
            viscosity: liquid.viscosity as f32,
            diffusion: scheme.diffusion as f32,
            shifting: scheme.shifting as f32,
            dt: step.dt as f32,
            kick: step.kick as f32,
            keep: step.keep() as f32,
            lag: step.lag() as f32,
            speed_limit: model.speed_limit(step.dt) as f32,
            ahead: step.ahead as f32,
            most_iterations: step.effort.most,
            least_iterations: step.effort.least,
            body_acceleration: bodies.acceleration as f32,
            parting_speed: bodies.parting_speed as f32,
            body_speed_limit: model.body_speed_limit(step.dt) as f32,
            time: step.time as f32,
            spectrum_middle: spectrum.middle as f32,
            spectrum_half_width: spectrum.half_width as f32,
            most_compression: model.openings.most_compression as f32,
            artificial_viscosity: scheme.artificial_viscosity as f32,
            pressure_rate: step.acoustics.pressure_rate as f32,
            elapsed_time: step.get_elapsed_time() as f32,
            tally_unit: (TALLY_UNIT * base_sound_speed.powi(2)) as f32,
            max_tension: liquid.mixture.all().iter().map(|it| it.cohesion).fold(0.0, f64::max)
                as f32,
            padding_first: 0,
            padding: [0; 2],
        }
    }
}

impl Control {
    pub fn new(Poured { emitted, drained, blocked, refused, is_choked }: Poured) -> Self {
        let failures = Self { too_fast: NEVER, crowded: NEVER, ..Self::zeroed() };
        Self { emitted, drained, blocked, refused, is_choked: is_choked.into(), ..failures }
    }

    pub fn poured(&self) -> Poured {
        let Self { emitted, drained, blocked, refused, is_choked, .. } = *self;
        Poured { emitted, drained, blocked, refused, is_choked: is_choked != 0 }
    }
}

/// Each interval of the walls' table with both its ends, so that a look-up is one load.
pub fn wall_intervals(model: &Model) -> Vec<[f32; 4]> {
    let ends = model.walls.table.windows(2);
    ends.map(|ends| [ends[0].x, ends[0].y, ends[1].x, ends[1].y].map(|value| value as f32))
        .collect()
}

#[cfg(test)]
pub fn layouts() -> [super::portability::Layout; 4] {
    use super::portability::{Layout, layout};
    [
        layout!("Brush", PackedBrush: center axis velocity radius inward rate lift),
        layout!("Params", Params: brush gravity domain_min domain_max period_start period body_min
            body_max up frame_velocity volume_tolerance strides cells_per_spacing substances capacity slots number purpose
            sound_speed viscosity diffusion shifting
            dt kick keep lag speed_limit ahead most_iterations least_iterations
            body_acceleration parting_speed body_speed_limit time spectrum_middle
            spectrum_half_width most_compression artificial_viscosity pressure_rate elapsed_time
            tally_unit max_tension padding_first padding),
        layout!("Control", Control: steps too_fast crowded iterations in_hand next error_low
            error_high living emitted drained blocked refused is_choked net_tension contacts tallies),
        layout!("Partial", Partial: position speed_squared compression max_speed_squared
            max_compression flow interior_flow),
    ]
}
