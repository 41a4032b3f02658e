// The kick and the drift of velocity Verlet, kept out of the solids.
// Twin of src/physics/integrate.rs.

@group(1) @binding(0) var<storage> changes: array<vec4f>;
@group(1) @binding(1) var<storage> shifts: array<vec4f>;
@group(1) @binding(2) var<storage> starts: array<u32>;
@group(1) @binding(3) var<storage> density_offsets: array<f32>;
@group(1) @binding(4) var<storage, read_write> places: array<vec4u>;
@group(1) @binding(5) var<storage, read_write> motions: array<vec4f>;
@group(1) @binding(6) var<storage, read_write> control: Control;

const MOST_STRIDES = 20u;

fn guard(start: vec3f, mass: f32, whole_path: vec3f, velocity: ptr<function, vec3f>) -> vec3f {
    var position = start;
    var path = whole_path;
    let first = nearest(position);
    var gap = min(first.surface.distance, LISTED_WITHIN);
    if BODIES > 0u && solids[at(first.solid)].body != NO_BODY && gap < WALL_REACH {
        let moved = params.dt * velocity_at(first.solid, position);
        let carried = moved - at_most_long(moved, LONGEST_WALL_MOVE);
        position += carried;
        path -= carried;
        if any(carried != vec3f()) {
            gap = min(nearest_surface(position).distance, LISTED_WITHIN);
        }
    }
    for (var stride = 0u; stride < MOST_STRIDES; stride++) {
        let size = length(path);
        if gap - size >= CLEARANCE {
            return position + path;
        }
        let part = min(0.9 * max(gap, 0.0) / max(size, 1e-20), 1.0);
        position += part * path;
        path *= 1.0 - part;
        let wall = nearest(position);
        let normal = wall.surface.normal;
        gap = min(wall.surface.distance, LISTED_WITHIN);
        if gap < CLEARANCE {
            let push = CLEARANCE - gap;
            position += push * normal;
            let moving = velocity_at(wall.solid, position);
            let closing = moving - *velocity;
            var change = clamp(dot(closing, normal), 0.0, push / params.dt) * normal;
            let body = solids[at(wall.solid)].body;
            let next = nearest(position);
            gap = min(next.surface.distance, LISTED_WITHIN);
            let is_pinched = MOVING_SOLIDS && gap < CLEARANCE && dot(next.surface.normal, normal) < FACING
                && solids[at(next.solid)].whole != solids[at(wall.solid)].whole
                && (solids[at(next.solid)].body != body || any(velocity_at(next.solid, position) != moving));
            if is_pinched {
                let slide = at_most_long(dot(closing, normal) * normal - closing, LONGEST_SLIDE / max(params.dt, 1e-12));
                change = closing + slide;
                position += 0.5 * (CLEARANCE - gap) * next.surface.normal;
                position += (1.0 - part) * params.dt * (moving - dot(moving, normal) * normal + slide);
            }
            if BODIES > 0u && body != NO_BODY {
                change /= 1.0 + bodies[body].give;
                add_force(body, position, -mass * change / max(params.dt, 1e-30));
            }
            *velocity += change;
            if is_pinched {
                break;
            }
        }
        if part == 1.0 {
            break;
        }
    }
    return position;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= starts[params.slots] {
        return;
    }
    let place = places[i];
    let motion = motions[i];
    let change = changes[i];
    var moving = params.keep * motion.xyz + params.kick * (change.xyz + params.gravity.xyz);
    // The bound on each part comes first, since the length of a huge vector overflows.
    let in_range = is_finite(moving) && all(abs(moving) <= vec3f(params.speed_limit));
    if !in_range || length(moving) > params.speed_limit {
        atomicMin(&control.too_fast, params.number);
        return;
    }
    if NOZZLES > 0u {
        moving = held(position_of(place), density_offsets[i], moving);
    }
    var path = params.dt * moving;
    if CORRECTED {
        path += params.dt * shifts[i].xyz;
    }
    var position = guard(position_of(place), substance_of(place.w).mass, path, &moving);
    if PERIODIC {
        position = wrap(position, params.period_start.xyz);
    }
    var stays = is_in_domain(position);
    if swallow(position) {
        stays = false;
        atomicAdd(&control.drained, 1u);
    }
    places[i] = vec4u(bitcast<vec3u>(position), select(REMOVED, place.w, stays));
    motions[i] = vec4f(select(moving, motion.xyz, params.purpose == EASING), motion.w + change.w);
}
