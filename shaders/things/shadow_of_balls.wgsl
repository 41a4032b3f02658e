// Adds up the light that the balls take from the floor.

struct Spot {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) taken: f32,
}

@vertex
fn vertex(corner: Corner) -> Spot {
    begin();
    let id = min(item_of(corner), max(shown.balls, 1u) - 1u);
    let radius = kinds[beads[id].kind].radius;
    let drawn = max(radius, 3.0 * shadow_reach() / view.shadow_side);
    let along = normalize(SUN.xz);
    let offset = offset_of(corner);
    let spot = on_floor(position_of(beads[id])) + drawn
        * (offset.x * along / SUN.y + offset.y * vec2f(-along.y, along.x));
    let casts = item_of(corner) < shown.balls && beads[id].life != GONE && position_of(beads[id]).y > view.floor.y;
    return Spot(select(NOWHERE, shadow_clip(spot), casts), offset, 3.0 * square(radius / drawn));
}

@fragment
fn fragment(spot: Spot) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, spot.taken * fading(0.7, 1.0, length(spot.offset)), 0.0);
}
