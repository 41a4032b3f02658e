// The forces on a bead, but for those of contacts and the liquid.
// Twin of src/physics/bead_forces.rs. `placed` is the column that says where the beads are.

fn apart_in(placed: u32, id: u32, other: u32) -> vec3f {
    let offsets = phases[phase_index(placed, other)].position - phases[phase_index(placed, id)].position;
    return (beads[other].anchor - beads[id].anchor) + offsets.xyz;
}

fn wind_at(point: vec3f) -> vec3f {
    let place = (point - params.time * setting.wind.xyz) / setting.gust_length;
    let turns = place * mat3x3f(0.31, 0.23, 0.37, 0.71, 0.19, 0.83, 1.3, 0.47, 1.1);
    let side = 2.0 * fract(turns) - 1.0;
    let gust = 4.0 * side * (1.0 - abs(side)) * vec3f(0.5, 0.5, f32(DIMENSIONS == 3u));
    return setting.wind.xyz + setting.wind.w * gust;
}

fn cloth_side(placed: u32, id: u32, place: u32, count: u32, stride: u32) -> vec3f {
    return apart_in(placed, id - stride * u32(place > 0u), id + stride * u32(place + 1u < count));
}

fn cloth_normal(placed: u32, id: u32, kind: u32) -> vec3f {
    let counts = kinds[kind].counts;
    let number = id - kinds[kind].first;
    var across = vec3f(0.0, 0.0, 1.0);
    if DIMENSIONS == 3u {
        across = cloth_side(placed, id, number / counts.x, counts.y, counts.x);
    }
    let normal = cross(cloth_side(placed, id, number % counts.x, counts.x, 1u), across);
    return normal / max(length(normal), 1e-12);
}

// And then its rate.
fn drag(placed: u32, id: u32, kind: u32, velocity: vec3f) -> vec4f {
    let own = phases[phase_index(placed, id)];
    let wind = wind_at(beads[id].anchor + own.position.xyz);
    let rate = kinds[kind].linear_drag + kinds[kind].quadratic_drag * distance(own.velocity.xyz, wind);
    var felt = velocity - wind;
    if LINKED && kinds[kind].counts.x > 0u {
        let normal = cloth_normal(placed, id, kind);
        felt = normal * dot(normal, felt) + SKIN_FRICTION * felt;
    }
    return vec4f(-rate * felt, rate);
}

fn gravitation(placed: u32, id: u32) -> vec3f {
    var sum = vec3f();
    for (var other = 0u; other < setting.balls; other++) {
        let apart = apart_in(placed, id, other);
        let nearness = inverseSqrt(max(dot(apart, apart) + setting.softening * setting.softening, 1e-12));
        let pull = setting.gravitation * kinds[beads[other].kind].mass * nearness * nearness;
        sum += select(pull, 0.0, other == id || beads[other].life == GONE) * (nearness * apart);
    }
    return sum;
}

// With the velocities of the column `moving`. And then the rate of its drag.
fn acceleration(placed: u32, moving: u32, id: u32, ahead: f32) -> vec4f {
    let kind = beads[id].kind;
    let velocity = phases[phase_index(moving, id)].velocity.xyz;
    var pull = vec3f();
    let end = first_link(id + 1u);
    for (var index = first_link(id); index < end; index++) {
        let link = link_at(index);
        let relative = phases[phase_index(moving, link.other)].velocity.xyz - velocity;
        pull += link_force(link, apart_in(placed, id, link.other), relative, ahead);
    }
    var sum = kinds[kind].weight * params.gravity.xyz + kinds[kind].inverse_mass * pull;
    if GRAVITATING {
        sum += gravitation(placed, id);
    }
    if HANDLED {
        let own = phases[phase_index(placed, id)];
        sum += brush_acceleration(beads[id].anchor + own.position.xyz, own.velocity.xyz);
    }
    if DRAGGED {
        return vec4f(sum, 0.0) + drag(placed, id, kind, velocity);
    }
    return vec4f(sum, 0.0);
}
