//! What one picture is to show, and that as the shaders' uniform.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, Vec3};

use super::colors::{self, COLORS};
use super::tints::Tint;
use super::{Camera, Subject};
use crate::gpu::{Gpu, is_hardware, padded};
use crate::scene::{Appearance, MOST_LIQUIDS, Quantity};

/// Beyond all that is drawn, and still with digits to spare.
const FAR: f64 = 1e7;
/// The most pixels of water in a window: on a GPU, and on a software adapter.
const MOST_LIQUID_PIXELS: [f64; 2] = [1.1e6, 1.3e5];

#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub camera: &'a Camera,
    pub appearance: &'a Appearance,
    /// Pixels, from the top left corner of what is drawn to.
    pub size: UVec2,
    pub fineness: Fineness,
    /// Of the centre of mass up to now, in metres; empty for no marker.
    pub trail: &'a [DVec3],
    /// Of the scene's thrusters.
    pub throttles: &'a [f64],
}

/// What is drawn at which resolution.
#[derive(Clone, Copy, PartialEq)]
pub struct Fineness {
    /// Pixels along an edge, as parts of the picture's.
    pub liquid: f64,
    pub stage: f64,
    /// Pixels along the shadows.
    pub shadow: u32,
    /// Pixels in the width of a thin line.
    pub line: f64,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct View {
    eye: [f32; 4],
    right: [f32; 4],
    up: [f32; 4],
    ahead: [f32; 4],
    cut: [f32; 4],
    seam_min: [f32; 4],
    seam_max: [f32; 4],
    floor: [f32; 4],
    middle: [f32; 4],
    gravity: [f32; 4],
    color_weights: [f32; 4],
    lens: [f32; 2],
    height: f32,
    liquid_height: f32,
    near: f32,
    line: f32,
    color_offset: f32,
    sound_speed: f32,
    flow_speed: f32,
    bulk: f32,
    own_share: f32,
    pub elapsed: f32,
    pub round: u32,
    particles: u32,
    phase: f32,
    shadow_side: f32,
    colors: [[f32; 4]; COLORS],
    liquids: [[f32; 4]; MOST_LIQUIDS],
    tints: [[f32; 4]; MOST_LIQUIDS],
    mean_tint: [f32; 4],
    metal: [f32; 4],
    shown_bits: [u32; 4],
}

impl Fineness {
    /// For a window, where time matters. A software adapter draws the floor coarsely too.
    pub fn live(gpu: &Gpu, appearance: &Appearance, size: UVec2, line: f64) -> Self {
        let is_software = !is_hardware(&gpu.info);
        let most = MOST_LIQUID_PIXELS[usize::from(is_software)];
        let usual = (most / size.as_dvec2().element_product()).sqrt().min(1.0);
        let liquid = appearance.liquid_resolution.unwrap_or(usual);
        let is_coarse = is_software && appearance.look == crate::scene::Look::Water;
        Self {
            liquid,
            stage: if is_coarse { liquid } else { 1.0 },
            shadow: if is_software { 144 } else { 384 },
            line,
        }
    }
}

/// At least one pixel each way.
pub fn scaled(size: UVec2, part: f64) -> UVec2 {
    (size.as_dvec2() * part).round().as_uvec2().max(UVec2::ONE)
}

impl View {
    /// Without a camera: enough for the foam and the spray.
    pub fn of(subject: &Subject) -> Self {
        let Subject { units, liquid, extent, period, tints, .. } = subject;
        let tint = |number: usize| tints[number.min(tints.len() - 1)];
        let radius = 0.5 * extent.size().length();
        // 1, 2 or 5 times a power of ten, in metres.
        let about = radius * units.spacing / 4.0;
        let power = 10_f64.powf(about.log10().floor());
        let tile =
            power * [5.0, 2.0].into_iter().find(|it| it * power < 1.4 * about).unwrap_or(1.0);
        let near_corner = (units.to_metres(extent.center()) / (2.0 * tile)).round() * 2.0 * tile;
        let corner = units.to_solver(near_corner);
        let corner = if subject.dimensions() == 2 { corner } else { corner.with_y(subject.floor) };
        let seam =
            |at: DVec3, far: f64| padded(DVec3::select(period.repeats(), at, DVec3::splat(far)));
        Self {
            cut: [0.0, 1.0, 0.0, FAR as f32],
            seam_min: seam(period.start, -FAR),
            seam_max: seam(period.start + period.length, FAR),
            floor: corner.extend(tile / units.spacing).as_vec4().into(),
            middle: extent.center().extend(radius).as_vec4().into(),
            gravity: liquid
                .gravity
                .extend(tints.iter().map(|it| it.liveliness.into()).fold(0.0, f64::max))
                .as_vec4()
                .into(),
            sound_speed: liquid.sound_speed as f32,
            flow_speed: (subject.flow_speed / units.spacing) as f32,
            bulk: (subject.expected.max(1) as f32).powf(1.0 / subject.dimensions() as f32),
            own_share: liquid.kernel.value(0.0_f64) as f32,
            particles: subject.buffers.capacity,
            colors: colors::table(),
            liquids: liquid.mixture.each.map(|it| [it.mass as f32, it.cohesion as f32, 0.0, 0.0]),
            tints: std::array::from_fn(|number| {
                let Tint { color, is_metal, liveliness } = tint(number);
                color.extend(if is_metal { 0.0 } else { liveliness }).into()
            }),
            mean_tint: (tints.iter().map(|it| it.color).sum::<Vec3>() / tints.len() as f32)
                .extend(0.0)
                .into(),
            metal: tints
                .iter()
                .find(|it| it.is_metal)
                .map_or([-1.0; 4], |it| it.color.extend(0.0).into()),
            ..Self::zeroed()
        }
    }

    /// At this simulated time.
    pub fn at(self, time: f64) -> Self {
        let turns = time * f64::from(self.flow_speed / self.middle[3]);
        Self { phase: (turns % std::f64::consts::TAU) as f32, ..self }
    }

    pub fn seeing(self, subject: &Subject, shot: &Shot) -> Self {
        let (units, pixels) = (subject.units, shot.size.as_dvec2());
        let sight = shot.camera.sight(pixels.x / pixels.y);
        let lens =
            sight.half / if subject.dimensions() == 2 { units.spacing } else { sight.distance };
        let cut = shot
            .appearance
            .cut
            .map(|it| it.normal.extend(it.normal.dot(units.to_solver(it.point))));
        let (color_weights, color_offset) = colors::weights(subject, shot.appearance);
        Self {
            eye: padded(units.to_solver(sight.eye)),
            right: padded(sight.turn * DVec3::X),
            up: padded(sight.turn * DVec3::Y),
            ahead: padded(sight.turn * DVec3::NEG_Z),
            cut: cut.map_or(self.cut, |cut| cut.as_vec4().into()),
            color_weights: color_weights.as_vec4().into(),
            lens: lens.as_vec2().into(),
            height: pixels.y as f32,
            liquid_height: scaled(shot.size, shot.fineness.liquid).y as f32,
            near: (0.02 * sight.distance / units.spacing) as f32,
            shadow_side: shot.fineness.shadow as f32,
            line: shot.fineness.line as f32,
            color_offset: color_offset as f32,
            shown_bits: match (shot.appearance.color_by, subject.liquid.mixture.bits()) {
                (Quantity::Liquid, bits) => [0, (1 << bits) - 1, 0, 0],
                (_, bits) => [bits, u32::MAX, 0, 0],
            },
            ..self
        }
    }
}

#[cfg(test)]
pub fn layout() -> crate::gpu::portability::Layout {
    use crate::gpu::portability::{Layout, layout};
    layout!("View", View: eye right up ahead cut seam_min seam_max floor middle gravity color_weights
        lens height liquid_height near line color_offset sound_speed flow_speed bulk own_share
        elapsed round particles phase shadow_side colors liquids tints mean_tint metal shown_bits)
}
