// The part of the floor that shadows fall on, and where a point's shadow falls in it.

fn on_floor(point: vec3f) -> vec2f {
    return point.xz - SUN.xz / SUN.y * (point.y - view.floor.y);
}

// Half its side.
fn shadow_reach() -> f32 {
    return 1.7 * view.middle.w;
}

fn shadow_clip(spot: vec2f) -> vec4f {
    return vec4f((spot - on_floor(view.middle.xyz)) / shadow_reach(), 0.5, 1.0);
}
