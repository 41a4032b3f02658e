// The free space that the solids leave. Twin of src/geometry/solids.rs.

// As it is at the end of the step. The rates are those of the shape's centre.
struct Solid {
    shape: Shape,
    velocity: vec4f,
    spin: vec4f,
    acceleration: vec4f,
    spin_rate: vec4f,
    // And then the cosine of the contact angle.
    surface_velocity: vec4f,
    // Restitution, static friction, kinetic friction and tangential loss.
    material: vec4f,
    no_slip: u32,
    source: u32,
    is_bridge: u32,
    zero: u32,
    whole: u32,
    body: u32,
    // In sRGB, with no alpha if the scene gives none.
    color: u32,
    is_glass: u32,
}

const NO_BODY = 0xffffffffu;

// The containers with the thin ones first, then the obstacles with the thin ones last.
@group(0) @binding(1) var<uniform> solids: array<Solid, max(SOLIDS, 1u)>;

// The same index, which a driver cannot know. Lavapipe 22.3 compiles a shader anew, at every
// dispatch, around the uniforms that it finds at constant places in its branches.
fn at(solid: u32) -> u32 {
    return solid + solids[0].zero;
}

struct Nearest {
    surface: Surface,
    solid: u32,
}

// Of the containers alone.
fn enclosure(point: vec3f) -> Nearest {
    var best = Nearest(Surface(select(ABSENT, -ABSENT, CONTAINERS == 0u), vec3f(0.0, 1.0, 0.0)), 0u);
    for (var i = 0u; i < CONTAINERS; i++) {
        let inside = flipped(whole_surface(solids[at(i)].shape, point));
        if inside.distance > best.surface.distance {
            best = Nearest(inside, i);
        }
    }
    return best;
}

// An obstacle that is farther than LISTED_WITHIN may be left out.
fn nearest(point: vec3f) -> Nearest {
    var best = enclosure(point);
    let listed = obstacles_at(point);
    for (var i = next_obstacle(listed, CONTAINERS); i < SOLIDS; i = next_obstacle(listed, i + 1u)) {
        let outside = surface(solids[at(i)].shape, point);
        if outside.distance < best.surface.distance {
            best = Nearest(outside, i);
        }
    }
    return best;
}

fn nearest_surface(point: vec3f) -> Surface {
    return nearest(point).surface;
}

fn holds(solid: u32, point: vec3f) -> bool {
    let shape = solids[at(solid)].shape;
    return behind(faces(shape, point, 0.0)).distance < 0.0
        && (solid < CONTAINERS || rim(shape, point).distance < 0.0);
}

// Twin of `Model::find_vessel` in src/physics/model.rs.
fn is_in_vessel(point: vec3f) -> bool {
    return HAS_VESSEL && holds(VESSEL, point);
}

fn find_vessel_body(point: vec3f) -> u32 {
    if VESSEL_BODY == NO_BODY {
        return NO_BODY;
    }
    return select(NO_BODY, VESSEL_BODY, is_in_vessel(point));
}

// Whether `solid` is the scene's solid with index `source`, or a part of that.
fn is_part_of(solid: u32, source: u32) -> bool {
    return solids[at(solid)].source == source || solids[at(solid)].whole == source;
}

fn velocity_at(solid: u32, point: vec3f) -> vec3f {
    if !MOVING_SOLIDS {
        return vec3f();
    }
    let arm = point - solids[at(solid)].shape.center.xyz;
    return solids[at(solid)].velocity.xyz + cross(solids[at(solid)].spin.xyz, arm);
}

fn acceleration_at(solid: u32, point: vec3f) -> vec3f {
    if !MOVING_SOLIDS {
        return vec3f();
    }
    let arm = point - solids[at(solid)].shape.center.xyz;
    let spin = solids[at(solid)].spin.xyz;
    return solids[at(solid)].acceleration.xyz + cross(solids[at(solid)].spin_rate.xyz, arm)
        + cross(spin, cross(spin, arm));
}
