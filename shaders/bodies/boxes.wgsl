// The boxes around a solid, and how far it can touch. Twin of `reach` in src/physics/touch.rs.

struct Bounds {
    min: vec4f,
    max: vec4f,
}

struct Boxes {
    // Around what feels it, and around what it may touch in the next step.
    felt: Bounds,
    touched: Bounds,
    is_at_wall: u32,
}

// Half the size of the box around the shape with its wall, and with its lid if it had one.
fn outer_half(shape: Shape) -> vec3f {
    return (shape.half.xyz + shape.thickness) * vec3f(1.0, 1.0, f32(DIMENSIONS - 2u));
}

fn reach(solid: Solid) -> f32 {
    let turning = length(solid.spin.xyz) * length(outer_half(solid.shape));
    return TOUCHING + 2.0 * params.ahead * (length(solid.velocity.xyz) + turning);
}

// Twin of `Shape::surroundings` in src/geometry/shape.rs.
fn surroundings(shape: Shape, margin: f32) -> Bounds {
    let outer = outer_half(shape) + margin;
    let lidless = select(0.0, 0.5 * shape.thickness, shape.open_top != 0u && shape.form != SPHERE);
    let turned = abs(shape.right) * outer.x + abs(shape.up) * (outer.y - lidless) + abs(shape.front) * outer.z;
    let half = select(select(turned, vec4f(outer.x), shape.form == SPHERE), vec4f(-ABSENT), shape.form == PLANE);
    let center = shape.center - lidless * shape.up;
    return Bounds(center - half, center + half);
}
