// With a summed density: what the walls do to a particle. Twin of src/physics/contact.rs.
// The stage that includes this defines `wall_term`, which `free_with` sums over the solids.

struct Touching {
    position: vec3f,
    velocity: vec3f,
    pressure_term: f32,
    tag: u32,
}

fn friction_at(wall: Wall, slope: f32, gap: f32, tag: u32) -> f32 {
    let friction = substance_of(tag).viscosity * slope / max(gap, NEAREST_FRICTION);
    return select(0.0, friction, solids[at(wall.owner)].no_slip != 0u);
}

fn wall_friction(wall: Wall, free: vec4f, position: vec3f, tag: u32) -> f32 {
    return friction_at(wall, length(free.xyz), gap_to(wall.solid, position), tag);
}

fn wall_push(wall: Wall, free: vec4f, own: Touching) -> vec3f {
    if !FRICTION {
        return own.pressure_term * free.xyz;
    }
    let solid = wall.solid;
    let slope = length(free.xyz);
    let normal = free.xyz / max(slope, 1e-12);
    let gap = gap_to(solid, own.position);
    let foot = own.position - gap * normal;
    let sliding = solids[at(wall.owner)].surface_velocity.xyz;
    let slip = own.velocity - velocity_at(solid, foot) - (sliding - dot(sliding, normal) * normal);
    return own.pressure_term * free.xyz - friction_at(wall, slope, gap, own.tag) * slip;
}

fn wall_load(wall: Wall, free: vec4f, own: Touching) -> vec3f {
    return wall_push(wall, free, own) - substance_of(own.tag).cohesion * free.xyz;
}

// The sum of the terms, and then the part of the kernel that is free.
fn free_with(own: Touching) -> vec4f {
    var free = WHOLE;
    if CONTAINERS > 0u {
        let container = find_container(own.position);
        free = vec4f(wall_term(container.wall, container.free, own), container.free.w);
    }
    let listed = obstacles_at(own.position);
    for (var i = next_obstacle(listed, CONTAINERS); i < SOLIDS; i = next_obstacle(listed, i + 1u)) {
        let outside = WHOLE - filled_by(solids[at(i)].shape, own.position);
        free = times(free, vec4f(wall_term(Wall(i, i), outside, own), outside.w));
    }
    return free;
}
