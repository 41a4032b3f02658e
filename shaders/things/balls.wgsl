// Each ball as a square across the line of sight, shaded as a sphere.

struct Disc {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) color: vec3f,
    // As it is seen, and then its radius.
    @location(2) @interpolate(flat) center: vec4f,
}

// The axes of a square that faces the eye from there, as the camera sees them.
fn facing_eye(center: vec3f) -> mat3x3f {
    let away = select(normalize(center), vec3f(0.0, 0.0, 1.0), DIMENSIONS == 2u);
    let right = normalize(vec3f(away.z, 0.0, -away.x));
    return mat3x3f(right, cross(away, right), -away);
}

@vertex
fn vertex(corner: Corner) -> Disc {
    begin();
    let id = min(item_of(corner), max(shown.balls, 1u) - 1u);
    let center = seen(position_of(beads[id]));
    // Under a pixel, balls would flicker or vanish.
    let radius = max(kinds[beads[id].kind].radius, 0.6 * pixel_at(center.z, view.height));
    let offset = offset_of(corner);
    let clip = clip_of(center + facing_eye(center) * vec3f(radius * offset, 0.0));
    let is_drawn = item_of(corner) < shown.balls && beads[id].life != GONE;
    return Disc(select(NOWHERE, clip, is_drawn), offset, ball_color(id), vec4f(center, radius));
}

// The normal is as the camera sees it. With the cover of the pixel.
fn shaded(disc: Disc, normal: vec3f) -> vec4f {
    let world = unseen(normal * vec3f(1.0, 1.0, -1.0));
    let glint = smoothstep(0.965, 0.995, dot(normal, vec3f(-0.25, 0.35, -0.903)));
    let pixels = disc.center.w / pixel_at(disc.center.z, view.height);
    return vec4f(disc.color * daylight(world) + 0.45 * glint, saturate(0.5 + (1.0 - length(disc.offset)) * pixels));
}

fn normal_of(disc: Disc) -> vec3f {
    return facing_eye(disc.center.xyz) * vec3f(disc.offset, sqrt(saturate(1.0 - dot(disc.offset, disc.offset))));
}
