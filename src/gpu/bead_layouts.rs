//! Balls, nodes and sparks as the shaders have them.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, Vec4};

use super::solids::{material_parts, pack_color};
use super::uniforms::padded;
use crate::physics::{BeadState, BeadTotals, Beads};
use crate::scene::{Kind, Link, Source};

/// Of a bead's load, for all the particles around it at the deepest overlap. A word holds 32 times
/// that.
const LOAD_UNITS: f64 = (1 << 26) as f64;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedKind {
    material: [f32; 4],
    usual_material: [f32; 4],
    source: [f32; 4],
    launch: [f32; 4],
    timing: [f32; 4],
    radius: f32,
    mass: f32,
    inverse_mass: f32,
    weight: f32,
    linear_drag: f32,
    quadratic_drag: f32,
    wet_radius: f32,
    wet_stiffness: f32,
    load_unit: f32,
    thing: u32,
    style: u32,
    first: u32,
    counts: [u32; 2],
    color: u32,
    unused: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedBead {
    pub anchor: [f32; 3],
    pub kind: u32,
    pub offset: [f32; 3],
    pub life: u32,
    velocity: [f32; 3],
    age: f32,
    borne: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Setting {
    wind: [f32; 4],
    domain_min: [f32; 4],
    domain_max: [f32; 4],
    pub adding: [f32; 4],
    pub trying: [f32; 4],
    pub base: u32,
    pub source: u32,
    pub sum: u32,
    pub trial: u32,
    pub job: u32,
    count: u32,
    tangible: u32,
    balls: u32,
    gust_length: f32,
    gravitation: f32,
    softening: f32,
    skin: f32,
    longest_step: f32,
    seed: u32,
    unused: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct BeadPartial {
    moment: [f32; 4],
    weight: f32,
    kinetic_energy: f32,
    potential_energy: f32,
    max_speed_squared: f32,
    count: u32,
    sparks: u32,
    unused: [u32; 2],
}

pub fn load_unit(beads: &Beads, kind: &Kind) -> f64 {
    if beads.are_wet && kind.is_tangible() {
        beads.wet_stiffness(kind) * beads.wet_crowd(kind) / LOAD_UNITS
    } else {
        0.0
    }
}

pub fn pack_kinds(beads: &Beads) -> Vec<PackedKind> {
    let pack = |kind: &Kind| {
        let Source { position, velocity, speed, start, stop, interval, period, lifetime } =
            kind.source;
        PackedKind {
            material: padded(material_parts(kind.material)),
            usual_material: padded(material_parts(kind.usual_material())),
            source: position.extend(speed).as_vec4().into(),
            launch: velocity.extend(lifetime).as_vec4().into(),
            timing: [start, stop, interval, period].map(|it| it as f32),
            radius: kind.radius as f32,
            mass: kind.mass as f32,
            inverse_mass: kind.inverse_mass() as f32,
            weight: kind.weight as f32,
            linear_drag: kind.linear_drag as f32,
            quadratic_drag: kind.quadratic_drag as f32,
            wet_radius: kind.wet_radius() as f32,
            wet_stiffness: beads.wet_stiffness(kind) as f32,
            load_unit: load_unit(beads, kind) as f32,
            thing: kind.thing,
            style: kind.style as u32,
            first: kind.first,
            counts: kind.counts,
            color: pack_color(kind.color),
            unused: 0,
        }
    };
    beads.kinds.iter().map(pack).collect()
}

pub fn pack_beads(states: &[BeadState]) -> Vec<PackedBead> {
    let pack = |state: &BeadState| {
        let anchor = ((16.0 * state.position).round() / 16.0).as_vec3();
        PackedBead {
            anchor: anchor.into(),
            kind: state.kind,
            offset: (state.position - anchor.as_dvec3()).as_vec3().into(),
            life: state.life,
            velocity: state.velocity.as_vec3().into(),
            age: state.age,
            borne: padded(state.borne),
        }
    };
    states.iter().map(pack).collect()
}

/// After the place of each bead's first, four to an item.
pub fn pack_links(beads: &Beads) -> Vec<[u32; 4]> {
    let head = beads.first_links.len().div_ceil(4) as u32;
    let firsts = beads
        .first_links
        .chunks(4)
        .map(|four| std::array::from_fn(|at| head + four.get(at).unwrap_or(&0)));
    let pack = |link: &Link| {
        let [length, stiffness, damping] =
            [link.length, link.stiffness, link.damping].map(|it| (it as f32).to_bits());
        [link.other | u32::from(link.is_cord) << 31, length, stiffness, damping]
    };
    firsts.chain(beads.links.iter().map(pack)).collect()
}

impl PackedBead {
    pub fn unpacked(&self, load: DVec3) -> BeadState {
        let vector = |parts: [f32; 3]| Vec3::from(parts).as_dvec3();
        let Self { kind, life, age, .. } = *self;
        let borne = Vec4::from(self.borne).truncate().as_dvec3();
        BeadState {
            position: vector(self.anchor) + vector(self.offset),
            velocity: vector(self.velocity),
            borne,
            load,
            kind,
            life,
            age,
        }
    }
}

impl Setting {
    pub fn new(beads: &Beads, count: usize) -> Self {
        let (medium, gravitation) = (beads.medium, beads.gravitation.unwrap_or_default());
        Self {
            wind: medium.wind.extend(medium.gusts * medium.wind.length()).as_vec4().into(),
            domain_min: padded(beads.domain.min),
            domain_max: padded(beads.domain.max),
            count: count as u32,
            tangible: beads.tangible as u32,
            balls: beads.balls as u32,
            gust_length: medium.gust_length as f32,
            gravitation: gravitation.constant as f32,
            softening: gravitation.softening as f32,
            skin: beads.skin() as f32,
            longest_step: beads.longest_step as f32,
            seed: beads.seed,
            ..Self::zeroed()
        }
    }
}

/// From a copy of the partial sums.
pub fn add_up(partials: &[u8]) -> BeadTotals {
    let each = bytemuck::pod_collect_to_vec::<u8, BeadPartial>(partials).into_iter();
    let totals = each.map(|it| BeadTotals {
        count: it.count.into(),
        sparks: it.sparks.into(),
        mass: it.moment[3].into(),
        moment: Vec4::from(it.moment).truncate().as_dvec3(),
        weight: it.weight.into(),
        kinetic_energy: it.kinetic_energy.into(),
        potential_energy: it.potential_energy.into(),
        max_speed_squared: it.max_speed_squared.into(),
    });
    totals.fold(BeadTotals::default(), BeadTotals::plus)
}

#[cfg(test)]
pub fn layouts() -> [super::portability::Layout; 4] {
    use super::portability::{Layout, layout};
    [
        layout!("Kind", PackedKind: material usual_material source launch timing radius mass inverse_mass weight
            linear_drag quadratic_drag wet_radius wet_stiffness load_unit thing style first counts color unused),
        layout!("Bead", PackedBead: anchor kind offset life velocity age borne),
        layout!("Setting", Setting: wind domain_min domain_max adding trying base source sum trial job count tangible
            balls gust_length gravitation softening skin longest_step seed unused),
        layout!("BeadPartial", BeadPartial: moment weight kinetic_energy potential_energy max_speed_squared count
            sparks unused),
    ]
}
