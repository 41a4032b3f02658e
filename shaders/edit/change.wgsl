// Removes or pushes the particles in a rounded box. Twin of `Edit::changed` in src/physics/edit.rs.

struct Change {
    center: vec4f,
    half: vec4f,
    velocity: vec4f,
    radius: f32,
    top_speed: f32,
    removes: u32,
    unused: u32,
}

@group(1) @binding(0) var<storage> change: Change;
@group(1) @binding(1) var<storage, read_write> places: array<vec4u>;
@group(1) @binding(2) var<storage, read_write> motions: array<vec4f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= params.capacity {
        return;
    }
    let place = places[i];
    let beyond = max(abs(shortest(position_of(place) - change.center.xyz)) - change.half.xyz, vec3f());
    if place.w == REMOVED || dot(beyond, beyond) > change.radius * change.radius {
        return;
    }
    if change.removes != 0u {
        places[i] = vec4u(place.xyz, REMOVED);
        return;
    }
    let motion = motions[i];
    let pushed = motion.xyz + change.velocity.xyz;
    let most = max(change.top_speed, length(motion.xyz));
    motions[i] = vec4f(pushed * (most / max(length(pushed), most)), motion.w);
}
