// Implicit viscosity, at first: each particle's constants, and its first guess.
// Twin of `Relaxing::new` in src/physics/thick.rs.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> lists: array<vec2u>;
@group(1) @binding(2) var<storage> changes: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> relaxing: array<Relaxing>;

// Twin of `Bonds`.
var<private> diagonal: vec3f;
var<private> off_diagonal: vec3f;

const AXES = vec3f(1.0, 1.0, f32(DIMENSIONS) - 2.0);

fn meet(j: u32, apart: vec3f, unused: f32) {
    let weight = -weight_of(j, apart);
    if FLOODED {
        diagonal += weight * min(1e12 * dot(apart, apart), 1.0) * AXES;
    } else {
        diagonal += weight * apart * apart;
        off_diagonal += weight * apart * apart.yzx;
    }
}

fn firmest() -> f32 {
    let count = f32(DIMENSIONS);
    let mean = dot(diagonal, AXES) / count;
    let uneven = (diagonal - mean) * AXES;
    return mean + sqrt((dot(uneven, uneven) + 2.0 * dot(off_diagonal, off_diagonal)) * (count - 1.0) / count);
}

fn wall_term(wall: Wall, free: vec4f, own: Touching) -> vec3f {
    return vec3f(wall_friction(wall, free, own.position, own.tag), 0.0, 0.0);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= starts[params.slots] {
        return;
    }
    let position = positions(i).xyz;
    substance = substance_of(tag_at(i));
    screen = screen_near(position);
    sweep(i, position);
    let walls = free_with(Touching(position, vec3f(), 0.0, tag_at(i)));
    let scale = params.ahead / substance.mass;
    let middle = params.spectrum_middle;
    let care = min((middle + params.spectrum_half_width) / (1.0 + scale * (2.0 * firmest() + walls.x)), 1.0);
    let guess = care * (changes[i].xyz + params.gravity.xyz) / middle;
    relaxing[i] = Relaxing(guess, params.spectrum_half_width / middle, walls.x, scale, care);
    set_next(i, vec4f(guess, 0.0));
}
