// The end of the force stage with DFSPH. Twin of `Solving::new` in src/physics/projection.rs.

@group(1) @binding(4) var<storage, read_write> solving: array<Solving>;

// The walls are asked for `share_rate` of src/physics/walls.rs, in place of their push.
var<private> wants_rate: bool;

fn wall_term(wall: Wall, free: vec4f, own: Touching) -> vec3f {
    if wants_rate {
        return vec3f(dot(velocity_at(wall.solid, own.position), free.xyz), 0.0, 0.0);
    }
    return wall_push(wall, free, own);
}

fn finish(i: u32, position: vec3f, acceleration: vec3f) {
    var wall = vec4f(wall_share(position).xyz, 0.0);
    if MOVING_SOLIDS {
        wants_rate = true;
        wall.w = free_with(Touching(position, vec3f(), 0.0, 0u)).x;
    }
    let own_slope = sums.crowding + wall.xyz;
    let mobility = 1.0 / substance.mass;
    let stiffness = mobility * dot(own_slope, own_slope) + RESONANCE * sums.slopes_squared;
    let yielding = 1.0 / (max(stiffness, mobility * LEAST_STIFFNESS) + give);
    var kept = Solving(wall, Pressure(yielding, own.w, 0.0), Extras());
    kept.extras[FREE] = free_of_bodies;
    if MIXED {
        kept.extras[MOBILITY] = mobility;
    }
    solving[i] = kept;
    set_paths(i, vec4f(path_velocity(own.xyz, acceleration), 0.0));
}
