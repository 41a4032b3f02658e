// Implicit viscosity, at last: the guesses become the accelerations, and free bodies feel the
// difference. Twin of `drag_bodies` in src/physics/thick.rs.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> places: array<vec4u>;
@group(1) @binding(2) var<storage> motions: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> changes: array<vec4f>;
@group(1) @binding(4) var<storage, read_write> control: Control;

var<private> place: vec4u;
var<private> guess: vec3f;

// Nothing here sums over the walls.
fn wall_term(wall: Wall, free: vec4f, own: Touching) -> vec3f {
    return vec3f();
}

fn meet_part(solid: u32, alone: vec4f, weight: f32) {
    let friction = wall_friction(Wall(solid, solid), alone, position_of(place), place.w);
    add_force(solids[at(solid)].body, position_of(place), weight * friction * params.ahead * guess);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= starts[params.slots] {
        return;
    }
    place = places[i];
    guess = guesses(i).xyz;
    let acceleration = guess - params.gravity.xyz;
    let holder = find_vessel_body(position_of(place));
    if VESSEL_BODY != NO_BODY && holder != NO_BODY {
        add_force(holder, position_of(place), substance_of(place.w).mass * (changes[i].xyz - acceleration));
    } else if BODIES > 0u {
        meet_bodies(position_of(place), 1.0 - wall_share(position_of(place)).w);
    }
    changes[i] = vec4f(acceleration, changes[i].w);
    if SOLVES {
        set_paths(i, vec4f(path_velocity(motions[i].xyz, acceleration), 0.0));
    }
}
