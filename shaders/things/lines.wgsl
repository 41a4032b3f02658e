// Ropes, springs and the cloth of a 2D scene, as bands between two beads.

struct Line {
    // The two ends, and then the kind that gives its look; none for a spring.
    @location(0) ends: vec4u,
}

struct Band {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) color: vec3f,
    // Of a spring; zero for a rope.
    @location(2) @interpolate(flat) coils: f32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, line: Line) -> Band {
    let start = seen(position_of(beads[line.ends.x]));
    let end = seen(position_of(beads[line.ends.y]));
    let offset = 2.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.0;
    let is_spring = line.ends.z == GONE;
    let kind = select(line.ends.z, 0u, is_spring);
    let ball = max(kinds[beads[line.ends.x].kind].radius, kinds[beads[line.ends.y].kind].radius);
    let least = view.line * pixel_at(select(start.z, end.z, offset.x > 0.0), view.height);
    let radius = max(select(0.7 * kinds[kind].radius, 0.35 * ball, is_spring), least);
    let point = band_corner(start, end, offset, vec2f(select(0.3, 0.0, is_spring), 1.0) * radius);
    let usual = select(vec3f(0.62, 0.42, 0.18), vec3f(0.65, 0.06, 0.05), kinds[kind].counts.x > 0u);
    let color = select(color_of(kind, usual), vec3f(0.6, 0.63, 0.68), is_spring);
    return Band(clip_of(point), offset, color, select(0.0, 9.0, is_spring && radius > 2.0 * least));
}

@fragment
fn fragment(band: Band) -> @location(0) vec4f {
    let zigzag = 4.0 * abs(fract(0.5 * band.coils * band.offset.x + 0.25) - 0.5) - 1.0 - band.offset.y;
    let wire = 1.1 * view.line * fwidth(zigzag);
    if band.coils > 0.0 && abs(zigzag) > wire {
        discard;
    }
    return vec4f(band.color * (1.0 - 0.45 * square(band.offset.y)), 1.0);
}
