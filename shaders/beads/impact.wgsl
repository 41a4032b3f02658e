// What two beads do to each other in a step. Twin of src/physics/impact.rs.

// Its start and its end are offsets from its anchor.
struct Path {
    anchor: vec3f,
    start: vec3f,
    end: vec3f,
    velocity: vec3f,
    lag: vec3f,
    since: f32,
    radius: f32,
    inverse_mass: f32,
    lightness: f32,
    room: f32,
    kind: u32,
    id: u32,
    has_hit_body: bool,
}

struct Impact {
    happens: bool,
    time: f32,
    normal: vec3f,
    closing: f32,
    overlap: f32,
    solid: u32,
}

fn resting_speed() -> f32 {
    return 2.0 * params.dt * length(params.gravity.xyz);
}

fn rank(impact: Impact) -> f32 {
    return select(3e38, select(-impact.closing, impact.time, impact.time > 0.0), impact.happens);
}

fn path_at(path: Path, time: f32) -> vec3f {
    return path.end - (params.dt - time) * path.velocity;
}

fn true_velocity(path: Path, time: f32) -> vec3f {
    return path.velocity + (2.0 * time / params.dt - 1.0) * path.lag;
}

fn deflected(path: Path, time: f32, change: vec3f, shift: vec3f) -> Path {
    let moved = (params.dt - time) * change + shift;
    var next = path;
    next.end += moved;
    next.velocity += change;
    next.since = time;
    next.room -= length(moved);
    return next;
}

fn impact_of(own: Path, other: Path) -> Impact {
    let since = max(own.since, other.since);
    let relative = own.velocity - other.velocity;
    let apart = (own.anchor - other.anchor) + (own.end - other.end) - (params.dt - since) * relative;
    let touching = own.radius + other.radius;
    let approach = -dot(apart, relative);
    let beyond = dot(apart, apart) - touching * touching;
    let discriminant = approach * approach - dot(relative, relative) * beyond;
    let at_start = length((own.anchor - other.anchor) + (own.start - other.start));
    let bearing = clamp(touching - at_start, 0.0, BEARING_OVERLAP * touching);
    if approach <= 0.0 && beyond < 0.0 && since > 0.0 {
        // They are entangled.
        let at_end = (own.anchor - other.anchor) + (own.end - other.end);
        let overlap = touching - length(at_end) - bearing;
        return Impact(overlap > NO_OVERLAP * touching, since, at_end / max(length(at_end), 1e-20), 0.0,
            overlap, 0u);
    } else if approach <= 0.0 || discriminant <= 0.0 {
        return Impact();
    }
    let wait = max(beyond, 0.0) / (approach + sqrt(discriminant));
    let time = since + wait;
    let size = length(apart + wait * relative);
    let normal = (apart + wait * relative) / max(size, 1e-20);
    let closing = dot(true_velocity(other, time) - true_velocity(own, time), normal);
    let least = resting_speed() + 2.0 * bearing / params.dt + 4.0 * distance(own.lag, other.lag)
        + NO_CLOSING * (length(own.velocity) + length(other.velocity));
    return Impact(time <= params.dt && closing > least, time, normal, closing, touching - size - bearing, 0u);
}

// How far the other moves a path's end, when the two ends are this far `apart`.
fn pressed(own: Path, other_radius: f32, other_lightness: f32, apart: vec3f) -> vec3f {
    let size = length(apart);
    let share = own.inverse_mass / (own.lightness + other_lightness);
    return share * max(own.radius + other_radius - size, 0.0) / max(size, 1e-9) * apart;
}

fn lower_material(own: vec4f, other: vec4f, usual: vec4f) -> vec4f {
    let lower = min(own, other);
    return vec4f(select(lower, usual, lower == vec4f(UNSET)).xyz, other.w);
}

// `side` is −1 for the other of the two that the impact was found for.
fn struck(own: Path, other: Path, impact: Impact, side: f32) -> Path {
    let usual = min(kinds[own.kind].usual_material, kinds[other.kind].usual_material);
    let restitution = lower_material(kinds[own.kind].material, kinds[other.kind].material, usual).x;
    let way = side * own.inverse_mass / (own.inverse_mass + other.inverse_mass) * impact.normal;
    let change = (1.0 + restitution) * impact.closing * way;
    return deflected(own, impact.time, change, max(impact.overlap, 0.0) * way);
}
