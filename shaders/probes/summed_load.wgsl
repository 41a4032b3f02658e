// One particle's part of a solid's load, with a summed density.

var<private> probed_source: u32;

fn wall_term(wall: Wall, free: vec4f, own: Touching) -> vec3f {
    return select(vec3f(), wall_load(wall, free, own), is_part_of(wall.owner, probed_source));
}

fn compute_probe_force(sum: Sum, place: vec4u, velocity: vec3f, pressure: f32, acceleration: vec3f) -> vec3f {
    probed_source = sum.solid;
    return -free_with(Touching(position_of(place), velocity, pressure, place.w)).xyz;
}
