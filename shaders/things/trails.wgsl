// Where the first balls have been: a piece between each two samples, and one up to the ball.

struct Piece {
    @builtin(position) clip: vec4f,
    @location(0) side: f32,
    @location(1) @interpolate(flat) color: vec4f,
}

// The ball itself comes before its samples.
fn sample_of(id: u32, back: u32) -> Bead {
    if back == 0u {
        return beads[id];
    }
    return trails[(shown.newest + shown.rows + 1u - back) % shown.rows * shown.trailed + id];
}

@vertex
fn vertex(corner: Corner) -> Piece {
    begin();
    let id = min(item_of(corner) / shown.rows, max(shown.trailed, 1u) - 1u);
    let back = item_of(corner) % shown.rows;
    let newer = sample_of(id, back);
    let start = seen(position_of(newer));
    let offset = offset_of(corner);
    let width = 1.6 * view.line * pixel_at(start.z, view.height);
    let point = band_corner(start, seen(position_of(sample_of(id, back + 1u))), offset, vec2f(0.0, width));
    let outside = distance(position_of(newer), position_of(beads[id])) > 0.7 * kinds[newer.kind].radius
        || DIMENSIONS == 2u;
    let is_drawn = item_of(corner) < shown.rows * shown.trailed && back < shown.samples && newer.life != GONE
        && outside;
    let youth = 1.0 - 0.85 * f32(back) / f32(max(shown.samples, 1u));
    let opacity = 0.9 * youth * visibility(uv_of(clip_of(start)), start.z, 0.3);
    return Piece(select(NOWHERE, clip_of(point), is_drawn), offset.y, vec4f(ball_color(id) + 0.04, opacity));
}

@fragment
fn fragment(piece: Piece) -> @location(0) vec4f {
    return piece.color.a * saturate(2.0 * (1.0 - abs(piece.side))) * vec4f(piece.color.rgb, 1.0);
}
