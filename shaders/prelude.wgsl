// What every stage of the solver shares. The host puts the scene's options before this as
// constants. Twin of src/gpu/uniforms.rs.
//
// A particle is a `place` (the bits of its position, and its tag) and a `motion` (its velocity, and
// its density's memory). A stage that needs no id reads places as floats.
// With a summed density, the density stage leaves `pressed` (the velocity again, and p / ρ²);
// sph/terms.wgsl has what the corrected scheme leaves. The force stage leaves `changes` (the
// acceleration, and the memory's change). What a sweep reads of the
// neighbours comes through functions such as `positions(j)`: see src/gpu/tables.rs.

// Purposes of a step.
const FLOW = 0u;
const START = 1u;
const EASING = 2u;
const SETTLING = 3u;

struct Brush {
    center: vec4f,
    axis: vec4f,
    velocity: vec4f,
    radius: f32,
    inward: f32,
    rate: f32,
    lift: f32,
}

// Of the step in hand.
struct Params {
    brush: Brush,
    gravity: vec4f,
    domain_min: vec4f,
    domain_max: vec4f,
    period_start: vec4f,
    period: vec4f,
    body_min: vec4f,
    body_max: vec4f,
    up: vec4f,
    frame_velocity: vec4f,
    // The fields of `VolumeTolerance` in src/physics/scheme.rs, in their order.
    volume_tolerance: vec4f,
    strides: vec4u,
    cells_per_spacing: vec4f,
    // The mass, the viscosity and the cohesion of each.
    substances: array<vec4f, MOST_LIQUIDS>,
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
    most_iterations: vec2u,
    least_iterations: u32,
    body_acceleration: f32,
    parting_speed: f32,
    body_speed_limit: f32,
    time: f32,
    // The middle and the half width, of the implicit viscosity's eigenvalues.
    spectrum_middle: f32,
    spectrum_half_width: f32,
    most_compression: f32,
    artificial_viscosity: f32,
    pressure_rate: f32,
    // Of the continuity equation: `dt`, or 0 at the start.
    elapsed_time: f32,
    // Of a load on a body.
    tally_unit: f32,
    max_tension: f32,
    padding_first: u32,
    padding: vec2u,
}

// Counters that the GPU keeps and the host reads later. Each failure holds its step's number.
struct Control {
    steps: atomic<u32>,
    too_fast: atomic<u32>,
    crowded: atomic<u32>,
    // Of the pressure solves: those so far, the one in hand, the next, and the summed error of the
    // one in hand as two words.
    iterations: u32,
    in_hand: u32,
    next: u32,
    error_low: atomic<u32>,
    error_high: atomic<u32>,
    // As the last totals found it.
    living: u32,
    // Twin of `Poured` in src/physics/openings.rs.
    emitted: u32,
    drained: atomic<u32>,
    blocked: u32,
    refused: u32,
    is_choked: u32,
    // The sum of the capillary forces, and whether there is a contact line: see sph/curvature.wgsl.
    net_tension: array<atomic<i32>, 4>,
    // Of the bodies: see bodies/touch.wgsl and bodies/tally.wgsl. Then one for each large ball.
    contacts: atomic<u32>,
    tallies: array<atomic<u32>, TALLY_WORDS * BODIES + LARGE_BALLS + 1u>,
}

@group(0) @binding(0) var<uniform> params: Params;

// The id of a particle that has left the domain, and of the empty places after the living ones.
const REMOVED = 0xffffffffu;

// The host folds a long row of workgroups into two dimensions.
struct Invocation {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

fn group_index(invocation: Invocation) -> u32 {
    return invocation.group.x + invocation.group.y * invocation.groups.x;
}

fn item_index(invocation: Invocation) -> u32 {
    return group_index(invocation) * WORKGROUP_SIZE + invocation.lane;
}

// Twin of src/physics/mixture.rs.
struct Substance {
    mass: f32,
    viscosity: f32,
    cohesion: f32,
}

fn liquid_of(tag: u32) -> u32 {
    return tag & ((1u << LIQUID_BITS) - 1u);
}

fn substance_of(tag: u32) -> Substance {
    if MIXED {
        let row = params.substances[liquid_of(tag)];
        return Substance(row.x, row.y, row.z);
    }
    return Substance(1.0, params.viscosity, select(0.0, params.substances[0].z, TENSE));
}

fn viscosity_with(own: Substance, other: Substance) -> f32 {
    if !MIXED {
        return own.viscosity;
    }
    return 2.0 * own.viscosity * (other.viscosity / max(own.viscosity + other.viscosity, 1e-30));
}

fn position_of(place: vec4u) -> vec3f {
    return bitcast<vec3f>(place.xyz);
}

// By the exponent's bits: compilers assume that floats are finite, and drop other tests.
fn is_finite(v: vec3f) -> bool {
    let exponents = bitcast<vec3u>(v) & vec3u(0x7f800000u);
    return all(exponents != vec3u(0x7f800000u));
}

fn holds_bodies() -> bool {
    return params.purpose >= EASING;
}

// A stored velocity, brought up to the end of the step.
fn caught_up(velocity: vec3f, acceleration: vec3f) -> vec3f {
    return velocity + params.lag * (acceleration + params.gravity.xyz);
}

fn is_in_domain(point: vec3f) -> bool {
    return all(point >= params.domain_min.xyz) && all(point <= params.domain_max.xyz);
}

// Into the period that begins at `start`. Twin of `Period::wrap` in src/geometry/period.rs.
fn wrap(point: vec3f, start: vec3f) -> vec3f {
    let period = params.period.xyz;
    return point - period * floor((point - start) / max(period, vec3f(1.0)));
}

// The shortest of the vectors that mean the same as `apart`.
fn shortest(apart: vec3f) -> vec3f {
    if !PERIODIC {
        return apart;
    }
    return wrap(apart, -0.5 * params.period.xyz);
}
