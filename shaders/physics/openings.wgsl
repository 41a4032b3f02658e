// What emitters and drains do to particles. Twin of src/physics/openings.rs.

// The first layer of a nozzle's jet, or a drain.
struct Region {
    // Along the axes of the solid that it rides, and from the centre of that.
    shape: Shape,
    rides: u32,
    flags: u32,
    // The rest is a nozzle's.
    liquid: u32,
    speed: f32,
    due: vec2f,
    first_id: u32,
    capacity: u32,
}

const RIDES_NOTHING = 0xffffffffu;
const IS_OPEN = 1u;
const IS_FRESH = 2u;

@group(0) @binding(8) var<uniform> regions: array<Region, max(REGIONS, 1u)>;

fn has_flag(region: u32, flag: u32) -> bool {
    return (regions[at(region)].flags & flag) != 0u;
}

fn axes_of(shape: Shape) -> mat3x3f {
    return mat3x3f(shape.right.xyz, shape.up.xyz, shape.front.xyz);
}

// From a region's own frame: the axes, and then the origin.
fn frame_of(region: u32) -> mat4x3f {
    let rides = regions[at(region)].rides;
    if !RIDING || rides == RIDES_NOTHING {
        return mat4x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), vec3f());
    }
    let ridden = solids[at(rides)].shape;
    return mat4x3f(ridden.right.xyz, ridden.up.xyz, ridden.front.xyz, ridden.center.xyz);
}

fn region_distance(region: u32, point: vec3f) -> f32 {
    let frame = frame_of(region);
    let shape = regions[at(region)].shape;
    var image = point;
    if PERIODIC {
        let center = frame * vec4f(shape.center.xyz, 1.0);
        image = center + shortest(point - center);
    }
    return surface(shape, ((image - frame[3]) * frame).xyz).distance;
}

fn jet_velocity(nozzle: u32, point: vec3f) -> vec3f {
    let region = regions[at(nozzle)];
    let own = frame_of(nozzle) * vec4f(region.speed * region.shape.up.xyz, 0.0);
    if !RIDING || region.rides == RIDES_NOTHING {
        return own;
    }
    return own + velocity_at(region.rides, point);
}

fn limit_density(position: vec3f, found: f32, summed: f32) -> f32 {
    var offset = found;
    for (var i = 0u; i < REGIONS; i++) {
        let gap = max(region_distance(i, position), 0.0);
        let is_near = has_flag(i, IS_OPEN) && gap < RADIUS + 0.5;
        let most = params.most_compression * (1.0 + SOFTENING * gap * gap);
        if !CORRECTED {
            offset = select(offset, min(offset, most), has_flag(i, IS_FRESH));
        } else if is_near {
            offset = select(max(offset, 0.0) * f32(gap >= OUTLET_DEPTH), clamp(summed, 0.0, most), i < NOZZLES);
        }
    }
    return offset;
}

// The velocity of the jet whose first layer the point is in, and else `own`.
fn jet_at(position: vec3f, own: vec3f) -> vec3f {
    for (var i = 0u; i < NOZZLES; i++) {
        if has_flag(i, IS_OPEN) && region_distance(i, position) < 0.0 {
            return jet_velocity(i, position);
        }
    }
    return own;
}

fn held(position: vec3f, offset: f32, own: vec3f) -> vec3f {
    return select(jet_at(position, own), own, offset > YIELDING * params.most_compression);
}

fn jet_acceleration(position: vec3f, velocity: vec3f) -> vec3f {
    return (jet_at(position, velocity) - velocity) / max(params.dt, 1e-30);
}

fn swallow(position: vec3f) -> bool {
    for (var i = NOZZLES; i < REGIONS; i++) {
        if has_flag(i, IS_OPEN) && region_distance(i, position) < DRAIN_REACH {
            return true;
        }
    }
    return false;
}
