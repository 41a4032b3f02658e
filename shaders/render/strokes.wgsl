// Lines and dots with soft edges. Twin of `Stroke` in src/render/strokes.rs.

struct Stroke {
    // With the width, in thin lines.
    @location(0) start: vec4f,
    // With the solid along whose axes both are given; negative for a mark that nothing hides.
    @location(1) end: vec4f,
    @location(2) color: vec4f,
}

struct Ribbon {
    @builtin(position) clip: vec4f,
    // Pixels from the middle of the stroke; along it only for a dot.
    @location(0) @interpolate(linear) offset: vec2f,
    @location(1) @interpolate(linear) nearness: f32,
    @location(2) @interpolate(flat) half_width: f32,
    @location(3) @interpolate(flat) color: vec4f,
}

fn placed(local: vec3f, solid: f32) -> vec3f {
    let shape = solids[at(u32(max(solid, 0.0)))].shape;
    let point = shape.center.xyz + mat3x3f(shape.right.xyz, shape.up.xyz, shape.front.xyz) * local;
    return seen(select(point, local, solid < 0.0));
}

// `end`, moved along the stroke until it is in front of the eye.
fn in_front(end: vec3f, other: vec3f) -> vec3f {
    let part = (1.01 * view.near - end.z) / max(other.z - end.z, 1e-6);
    return mix(end, other, select(saturate(part), 0.0, DIMENSIONS == 2u));
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, stroke: Stroke) -> Ribbon {
    let a = placed(stroke.start.xyz, stroke.end.w);
    let b = placed(stroke.end.xyz, stroke.end.w);
    let start = clip_of(in_front(a, b));
    let end = clip_of(in_front(b, a));
    let pixels = 0.5 * view.height * view.lens / view.lens.y;
    let span = (end.xy / end.w - start.xy / start.w) * pixels;
    let is_dot = all(stroke.start.xyz == stroke.end.xyz);
    let along = select(span / max(length(span), 1e-9), vec2f(1.0, 0.0), is_dot);
    let half_width = 0.5 * stroke.start.w * view.line;
    let side = 2.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.0;
    let offset = (half_width + 1.0) * side * vec2f(f32(is_dot), 1.0);
    let clip = select(start, end, side.x > 0.0);
    let shift = (offset.x * along + offset.y * vec2f(-along.y, along.x)) / pixels;
    let nearness = select(1.0 / clip.w, 1e6, stroke.end.w < 0.0);
    return Ribbon(clip + vec4f(shift * clip.w, 0.0, 0.0), offset, nearness, half_width, stroke.color);
}

@fragment
fn fragment(ribbon: Ribbon) -> @location(0) vec4f {
    let cover = saturate(ribbon.half_width + 0.5 - length(ribbon.offset));
    let uv = ribbon.clip.xy * view.lens.y / (view.height * view.lens);
    let shown = visibility(uv, 1.0 / ribbon.nearness, 0.12);
    return cover * shown * ribbon.color.a * vec4f(ribbon.color.rgb, 1.0);
}
