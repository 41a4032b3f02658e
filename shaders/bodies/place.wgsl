// Solids, 2 of 4: copy each solid as the host has posed it, and put the parts of free bodies where
// those are. The later passes have `posed` as their `solids`.
// Twin of `Bodies::place` in src/physics/bodies.rs.

@group(1) @binding(0) var<storage> builds: array<Build>;
@group(1) @binding(1) var<storage> bodies: array<Body>;
@group(1) @binding(2) var<storage, read_write> posed: array<Solid>;
@group(1) @binding(3) var<storage, read_write> boxes: array<Boxes>;

fn placed(given: Solid) -> Solid {
    var part = given;
    let body = bodies[given.body];
    let arm = rotated(body.turn, given.shape.center.xyz - builds[given.body].start.xyz);
    part.shape.center = body.position + (body.position_rest + vec4f(arm, 0.0));
    part.shape.right = vec4f(rotated(body.turn, given.shape.right.xyz), 0.0);
    part.shape.up = vec4f(rotated(body.turn, given.shape.up.xyz), 0.0);
    part.shape.front = vec4f(rotated(body.turn, given.shape.front.xyz), 0.0);
    part.surface_velocity = vec4f(rotated(body.turn, given.surface_velocity.xyz), given.surface_velocity.w);
    let moving = f32(!holds_bodies());
    let inward = cross(body.spin.xyz, cross(body.spin.xyz, arm));
    part.velocity = moving * vec4f(twist_at(motion_of(given.body), arm), 0.0);
    part.spin = moving * body.spin;
    part.acceleration = moving * vec4f(twist_at(body.smoothed, arm) + inward, 0.0);
    part.spin_rate = moving * body.smoothed.angular;
    return part;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= SOLIDS {
        return;
    }
    var solid = solids[at(i)];
    if solid.body != NO_BODY {
        solid = placed(solid);
    }
    posed[i] = solid;
    let wall = enclosure(solid.shape.center.xyz);
    let size = length(outer_half(solid.shape)) + reach(solid) + reach(solids[at(wall.solid)]);
    boxes[i] = Boxes(
        surroundings(solid.shape, RADIUS),
        surroundings(solid.shape, reach(solid)),
        u32(wall.surface.distance < size),
    );
}
