// A bead that presses on solids. Twin of src/physics/resting.rs.

fn way_out(path: Path, touch: Touch, end: vec3f) -> vec3f {
    let point = path.anchor + touch.point - path.radius * touch.normal;
    let depth = max(touch.depth - dot(end - touch.point, touch.normal), 0.0);
    let slip = params.dt * slip_on(touch.solid, point, path.velocity + (end - path.end) / params.dt, touch.normal);
    return depth * touch.normal - gripped(material_on(path, touch.solid), slip, depth);
}

fn pressed_by_body(path: Path, end: vec3f) -> vec3f {
    let touch = first_touch(path, path_at(path, path.since), end, FREE);
    if !touch.happens {
        return end;
    }
    let body = body_of(touch.solid);
    let normal = touch.normal;
    let point = path.anchor + touch.point - path.radius * normal;
    let way = way_out(path, touch, end);
    let depth = max(dot(way, normal), 0.0);
    let closing = dot(params.dt * (velocity_at(touch.solid, point) - path.velocity) - (end - path.end), normal);
    let section = 2.0 * path.radius * select(2.0 * path.radius, 1.0, DIMENSIONS == 2u);
    let crowd = clamp(bodies[body].give / bodies[body].moves.w / section, 1.0, max(f32(setting.tangible), 1.0));
    let given = max(give(path, touch.solid, point, normal), 1e-6);
    let bearing = clamp(depth - closing, 0.0, depth);
    let damping = clamp(sqrt(max(given, 1.0 / given)) * closing, -bearing, bearing);
    let yielding = 1.0 + 2.0 * f32(PRESSINGS) * crowd * given;
    let push = f32(!path.has_hit_body) * (way + MOST_DAMPING * damping * normal) / yielding;
    add_force(body, point, -push / (path.inverse_mass * params.dt * params.dt));
    return end + push + max(depth - STRIDE * path.radius - dot(push, normal), 0.0) * normal;
}

fn crushed(path: Path, end: vec3f, normal: vec3f, last: vec3f) -> vec3f {
    let way = end - path.start;
    let across = normalize(normal - last);
    let wedge = (normal + last) / max(length(normal + last), 1e-9);
    let outward = clamp(dot(way, wedge), 0.0, GRAZING * path.radius) - dot(way, wedge);
    return end - dot(way, across) * across + select(outward, 0.0, dot(normal, last) < PARALLEL) * wedge;
}

fn pressed_by_solids(path: Path, given: vec3f) -> vec3f {
    var end = given;
    let is_near = SOLIDS > 0u && path.room <= distance(end, path.end);
    if BODIES > 0u && is_near {
        end = pressed_by_body(path, end);
    }
    var start = path_at(path, path.since);
    var last = vec3f();
    for (var face = 0; face < 3 && is_near; face++) {
        let touch = first_touch(path, start, end, DRIVEN);
        if !touch.happens {
            return select(end, touch.point, touch.is_stalled);
        } else if dot(touch.normal, last) < FACING {
            return crushed(path, end, touch.normal, last);
        }
        end += way_out(path, touch, end);
        last = touch.normal;
        start = select(start, end, touch.depth > STRIDE * path.radius);
    }
    return end;
}
