//! Free bodies as the shaders have them, and their buffers.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DQuat, DVec3, Vec4};

use super::Gpu;
use super::buffers::{Buffers, Store};
use super::solids::{PackedSolid, at_least_one, pack_slabs};
use super::uniforms::{Control, padded};
use crate::geometry::{Feeler, Listed, MOST_SOLIDS, SLABS};
use crate::physics::{Body, BodyState, CONTACTS_PER_FEELER, Command, Model, Twist};

/// Of each body in `Control`. `shaders/bodies/tally.wgsl` says what they hold.
pub const TALLY_WORDS: usize = 26;
/// Of a tallied force for a unit of mass, over the square of the lowest sound speed.
pub const TALLY_UNIT: f64 = 1.0 / (1_u64 << 40) as f64;
/// Of the structs that only the shaders read: `Contact` and `Boxes`.
pub const CONTACT_BYTES: usize = 96;
pub const BOXES_BYTES: usize = 80;

type PackedTwist = [[f32; 4]; 2];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedBody {
    position: [f32; 4],
    position_rest: [f32; 4],
    velocity: [f32; 4],
    velocity_rest: [f32; 4],
    turn: [f32; 4],
    momentum: [f32; 4],
    spin: [f32; 4],
    response: [[f32; 4]; 3],
    smoothed: PackedTwist,
    driven: PackedTwist,
    moves: [f32; 4],
    give: f32,
    hardest: f32,
    lean: f32,
    touches: u32,
}

// Both are uniforms, of which no device must take more.
const _: () = assert!(MOST_SOLIDS * size_of::<PackedBody>() <= 1 << 16);
const _: () = assert!(MOST_SOLIDS * size_of::<PackedSolid>() <= 1 << 16);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Build {
    inertia: [[f32; 4]; 3],
    start: [f32; 4],
    turns: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedFeeler {
    start: [f32; 4],
    end: [f32; 4],
    radius: f32,
    ring: f32,
    share: u32,
    solid: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedSurfacePoint {
    position: [f32; 3],
    solid: u32,
    area: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedCommand {
    thrust: PackedTwist,
    aim: [f32; 4],
    anchor: [f32; 4],
    goal: [f32; 4],
    quickness: f32,
    pull_quickness: f32,
    top_speed: f32,
    strength: f32,
}

fn columns(matrix: DMat3) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|column| padded(matrix.col(column)))
}

fn pack_twist(twist: Twist) -> PackedTwist {
    [twist.linear, twist.angular].map(padded)
}

fn vector(parts: [f32; 4]) -> DVec3 {
    Vec4::from(parts).truncate().as_dvec3()
}

impl PackedBody {
    fn new((body, state): (&Body, &BodyState)) -> Self {
        let [[position, position_rest], [velocity, velocity_rest]] =
            [state.position, state.velocity].map(|whole| {
                let sixteenths = (16.0 * whole).round() / 16.0;
                [sixteenths, whole - sixteenths].map(padded)
            });
        Self {
            position,
            position_rest,
            velocity,
            velocity_rest,
            turn: state.turn.as_quat().into(),
            momentum: padded(state.momentum),
            spin: padded(state.spin),
            response: columns(state.response),
            smoothed: pack_twist(state.smoothed),
            driven: pack_twist(state.driven),
            moves: body.moves.extend(body.inverse_mass).as_vec4().into(),
            give: body.give as f32,
            hardest: state.hardest as f32,
            lean: state.lean as f32,
            touches: state.touches.into(),
        }
    }

    fn unpacked(&self, load: Twist) -> BodyState {
        let twist =
            |halves: PackedTwist| Twist { linear: vector(halves[0]), angular: vector(halves[1]) };
        let [x, y, z] = self.response.map(vector);
        BodyState {
            position: vector(self.position) + vector(self.position_rest),
            velocity: vector(self.velocity) + vector(self.velocity_rest),
            turn: DQuat::from_array(self.turn.map(f64::from)).normalize(),
            momentum: vector(self.momentum),
            spin: vector(self.spin),
            response: DMat3::from_cols(x, y, z),
            smoothed: twist(self.smoothed),
            load,
            driven: twist(self.driven),
            hardest: self.hardest.into(),
            lean: self.lean.into(),
            touches: self.touches != 0,
        }
    }
}

pub fn pack_commands(commands: &[Command]) -> Vec<PackedCommand> {
    let pack = |Command { thrust, aim, quickness, pull }: &Command| PackedCommand {
        thrust: pack_twist(*thrust),
        aim: aim.as_quat().into(),
        anchor: padded(pull.anchor),
        goal: padded(pull.goal),
        quickness: *quickness as f32,
        pull_quickness: pull.quickness as f32,
        top_speed: pull.top_speed as f32,
        strength: pull.strength as f32,
    };
    at_least_one(commands.iter().map(pack))
}

/// The buffers of the `Solids` stage. Without that stage, only those that every pass binds.
pub fn make_buffers(gpu: &Gpu, buffers: &mut Buffers, model: &Model) {
    let Model { bodies, walls, .. } = model;
    let states: Vec<_> = bodies.each.iter().zip(&bodies.states).map(PackedBody::new).collect();
    buffers.fill(gpu, Store::Bodies, &states);
    buffers.fill(gpu, Store::Slabs, &pack_slabs(walls));
    if !model.places_solids() {
        return;
    }
    let build = |body: &Body| Build {
        inertia: columns(body.inertia),
        start: padded(body.start),
        turns: padded(body.turns),
    };
    buffers.fill(gpu, Store::Builds, &bodies.each.iter().map(build).collect::<Vec<_>>());
    let feeler =
        |&(solid, Feeler { from, to, radius, ring, share }): &(usize, Feeler)| PackedFeeler {
            start: padded(from),
            end: padded(to),
            radius: radius as f32,
            ring: ring as f32,
            share: share.unwrap_or(u32::MAX),
            solid: solid as u32,
        };
    buffers.fill(gpu, Store::Feelers, &bodies.feelers.iter().map(feeler).collect::<Vec<_>>());
    let points = bodies.surface_points.iter().map(|&(solid, point)| PackedSurfacePoint {
        position: point.position.as_vec3().into(),
        solid: solid as u32,
        area: padded(point.area),
    });
    buffers.fill(gpu, Store::SurfacePoints, &points.collect::<Vec<_>>());
    let (slots, solids) = (CONTACTS_PER_FEELER * bodies.feelers.len(), walls.solids.0.len());
    let sizes = [
        (Store::Contacts, slots, CONTACT_BYTES),
        (Store::Touching, slots, size_of::<u32>()),
        (Store::Posed, solids, size_of::<PackedSolid>()),
        (Store::Boxes, solids, BOXES_BYTES),
        (Store::Neighbours, solids, size_of::<Listed>()),
    ];
    sizes.into_iter().for_each(|(store, count, size)| buffers.make(gpu, store, count as u32, size));
}

/// The words that hold a solid, in all the sets that the `Solids` stage lists.
pub fn listed_words(buffers: &Buffers) -> u32 {
    let (solids, has_slabs) =
        (buffers.length(Store::Posed), buffers.length(Store::Slabs) > SLABS as u32);
    (solids + u32::from(has_slabs) * 3 * SLABS as u32) * solids.div_ceil(32)
}

/// Makes the tallies hold the liquid's loads on these bodies.
pub fn write_loads(gpu: &Gpu, buffers: &Buffers, states: &[BodyState], sound_speed: f64) {
    for (number, BodyState { load, .. }) in states.iter().enumerate() {
        let sums = [load.linear, load.angular]
            .map(|it| (it / (TALLY_UNIT * sound_speed.powi(2))).round().as_i64vec3());
        let place = std::mem::offset_of!(Control, tallies) + 4 * TALLY_WORDS * number;
        gpu.queue.write_buffer(&buffers[Store::Control], place as u64, bytemuck::bytes_of(&sums));
    }
}

/// From a copy of the bodies, and then of the control block.
pub fn unpack(bytes: &[u8], count: usize, sound_speed: f64) -> Vec<BodyState> {
    let (bodies, control) = bytes.split_at(count * size_of::<PackedBody>());
    let tallies = control[std::mem::offset_of!(Control, tallies)..].as_chunks().0;
    let state = |(body, tallies): (PackedBody, &[u8; 4 * TALLY_WORDS])| {
        let sums: [i64; 6] = bytemuck::pod_read_unaligned(&tallies[..48]);
        let [x, y, z, angular @ ..] = sums.map(|it| it as f64 * TALLY_UNIT * sound_speed.powi(2));
        let load = Twist { linear: DVec3::new(x, y, z), angular: angular.into() };
        body.unpacked(load)
    };
    bytemuck::pod_collect_to_vec(bodies).into_iter().zip(tallies).map(state).collect()
}

#[cfg(test)]
pub fn layouts() -> [super::portability::Layout; 5] {
    use super::portability::{Layout, layout};
    [
        layout!("Body", PackedBody: position position_rest velocity velocity_rest turn momentum spin
            response smoothed driven moves give hardest lean touches),
        layout!("SurfacePoint", PackedSurfacePoint: position solid area),
        layout!("Build", Build: inertia start turns),
        layout!("Feeler", PackedFeeler: start end radius ring share solid),
        layout!("Command", PackedCommand: thrust aim anchor goal quickness pull_quickness top_speed
            strength),
    ]
}
