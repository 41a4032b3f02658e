// A bead that hits a solid. Twin of src/physics/rebound.rs.

struct Touch {
    happens: bool,
    // The strides ran out.
    is_stalled: bool,
    part: f32,
    // From the anchor.
    point: vec3f,
    depth: f32,
    normal: vec3f,
    solid: u32,
}

// Which solids count, as bits.
const DRIVEN = 1u;
const FREE = 2u;

// Twin of `Walls::nearest_within` in src/physics/walls.rs.
fn nearest_within(point: vec3f, reach: f32, which: u32) -> Nearest {
    var listed = obstacles_at(point);
    if HAS_SLABS && reach > LISTED_WITHIN {
        listed = Listed(vec4u(0xffffffffu), vec4u(0xffffffffu));
    }
    var best = enclosure(point);
    let known = select(LISTED_WITHIN, -ABSENT, reach > LISTED_WITHIN);
    best.surface.distance = select(min(best.surface.distance, known), known, which == FREE);
    for (var i = next_obstacle(listed, CONTAINERS); i < SOLIDS; i = next_obstacle(listed, i + 1u)) {
        let outside = surface(solids[at(i)].shape, point);
        if outside.distance < best.surface.distance && (which & select(FREE, DRIVEN, body_of(i) == NO_BODY)) != 0u {
            best = Nearest(outside, i);
        }
    }
    return best;
}

// Its distance is positive in free space.
fn surface_of(solid: u32, point: vec3f) -> Surface {
    let outside = surface(solids[at(solid)].shape, point);
    let side = select(1.0, -1.0, solid < CONTAINERS);
    return Surface(side * outside.distance, side * outside.normal);
}

fn new_path(anchor: vec3f, id: u32, kind: u32, start: vec3f, free: Phase) -> Path {
    let way = free.position.xyz - start;
    let velocity = way / params.dt;
    let radius = kinds[kind].radius;
    let lightness = kinds[kind].inverse_mass;
    let room = nearest_within(anchor + free.position.xyz, 2.0 * radius, DRIVEN | FREE).surface.distance
        - radius - length(way);
    return Path(
        anchor, start, free.position.xyz, velocity, free.velocity.xyz - velocity, 0.0, radius, lightness, lightness,
        select(3e38, room, lightness > 0.0), kind, id, false,
    );
}

fn first_touch(path: Path, start: vec3f, end: vec3f, which: u32) -> Touch {
    let size = max(distance(start, end), 1e-20);
    var part = 0.0;
    var gap = 0.0;
    for (var stride = 0u; stride < MOST_BEAD_STRIDES; stride++) {
        part = min(part + (max(gap, 0.0) + STRIDE * path.radius) / size, 1.0);
        let point = end + (1.0 - part) * (start - end);
        let wall = nearest_within(path.anchor + point, 2.0 * path.radius, which);
        gap = wall.surface.distance - path.radius;
        let happens = gap < select(0.0, -GRAZING * path.radius, part < 1.0);
        if happens || part == 1.0 {
            return Touch(happens, false, part, point, -gap, wall.surface.normal, wall.solid);
        }
    }
    return Touch(false, true, part, mix(start, end, part), 0.0, vec3f(), 0u);
}

fn body_of(solid: u32) -> u32 {
    return select(NO_BODY, solids[at(solid)].body, BODIES > 0u);
}

fn slip_on(solid: u32, point: vec3f, velocity: vec3f, normal: vec3f) -> vec3f {
    let relative = velocity - velocity_at(solid, point) - solids[at(solid)].surface_velocity.xyz;
    return relative - dot(relative, normal) * normal;
}

fn gripped(material: vec4f, slip: vec3f, push: f32) -> vec3f {
    return select(at_most_long(slip, material.z * push), slip, length(slip) <= material.y * push);
}

fn material_on(path: Path, solid: u32) -> vec4f {
    return lower_material(kinds[path.kind].material, solids[at(solid)].material, kinds[path.kind].usual_material);
}

fn give(path: Path, solid: u32, point: vec3f, direction: vec3f) -> f32 {
    let body = body_of(solid);
    if body == NO_BODY {
        return 0.0;
    }
    return bodies[body].moves.w / path.inverse_mass * compliance(body, arm_to(body, point), direction);
}

fn rebound(path: Path) -> Impact {
    if SOLIDS == 0u || path.room > 0.0 {
        return Impact();
    }
    let touch = first_touch(path, path_at(path, path.since), path.end, DRIVEN | FREE);
    if !touch.happens || (path.has_hit_body && body_of(touch.solid) != NO_BODY) {
        return Impact();
    }
    let moving = velocity_at(touch.solid, path.anchor + touch.point);
    var time = params.dt - (1.0 - touch.part) * (params.dt - path.since);
    var normal = touch.normal;
    let radius = clamp(surface_of(touch.solid, path.anchor + (path.start + params.dt * moving)).distance, 0.0,
        path.radius);
    let bearing = path.radius - radius;
    var depth = touch.depth - bearing - (params.dt - time) * dot(moving, normal);
    for (var round = 0; round < 2; round++) {
        let closing = dot(moving - path.velocity, normal);
        if closing <= 0.0 {
            return Impact(path.since > 0.0 && depth > NO_OVERLAP * path.radius, time, normal, 0.0, depth,
                touch.solid);
        }
        time = clamp(time - depth / closing, path.since, params.dt);
        let point = path.anchor + (path_at(path, time) + (params.dt - time) * moving);
        let wall = surface_of(touch.solid, point);
        depth = radius - wall.distance;
        normal = wall.normal;
    }
    let closing = dot(moving - true_velocity(path, time), normal);
    let least = max(resting_speed(), 4.0 * length(path.lag)) + 2.0 * bearing / params.dt + NO_CLOSING
        * length(path.velocity);
    return Impact(closing > least, time, normal, closing, depth, touch.solid);
}

fn rebounded(path: Path, impact: Impact) -> Path {
    let solid = impact.solid;
    let normal = impact.normal;
    let material = material_on(path, solid);
    let point = path.anchor + path_at(path, impact.time) - path.radius * normal;
    let push = (1.0 + material.x) * impact.closing / (1.0 + give(path, solid, point, normal));
    var slip = slip_on(solid, point, true_velocity(path, impact.time), normal);
    slip /= 1.0 + give(path, solid, point, slip / max(length(slip), 1e-20));
    let held = gripped(material, slip, push);
    let change = push * normal - held - f32(impact.closing > 0.0) * material.w * (slip - held);
    var is_held = false;
    if body_of(solid) != NO_BODY {
        is_held = bodies[body_of(solid)].touches != 0u;
        add_force(body_of(solid), point, -change / (path.inverse_mass * params.dt));
    }
    let closing = dot(velocity_at(solid, point) - path.velocity - change, normal);
    let left = impact.overlap + (params.dt - impact.time) * closing;
    var next = deflected(path, impact.time, change, f32(!is_held) * max(left, 0.0) * normal);
    next.has_hit_body |= body_of(solid) != NO_BODY;
    return next;
}
