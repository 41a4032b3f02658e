// Adds up how much of the plane the liquid fills, and that times its speed.

struct Sprite {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    // How far the point is short of the middle of the nearest wall, which hides what is beyond.
    @location(1) short_of_wall: f32,
    @location(2) @interpolate(flat) peak: vec2f,
}

@vertex
fn vertex(corner: Corner) -> Sprite {
    let particle = particle_at(item_of(corner));
    let wide = smoothstep(0.0, 0.6, company(particle.index));
    let radius = max(mix(0.85, FIELD_RADIUS, wide), 2.0 * pixel_at(1.0, view.liquid_height));
    let offset = offset_of(corner);
    let wall = nearest(particle.position);
    let shape = solids[at(wall.solid)].shape;
    let half = select(min(shape.half.x, shape.half.y), 0.5 * shape.thickness, shape.thickness > 0.0);
    var middle = select(half, 1e3, wall.solid < CONTAINERS || shape.form > CYLINDER);
    if is_mesh(shape) {
        middle = sampled(shape, particle.position).middle;
    }
    let short = min(wall.surface.distance, 1e3) + middle + radius * dot(offset, wall.surface.normal.xy);
    let speed = length(motions[particle.index].xyz) / view.flow_speed;
    let clip = sprite_clip(particle, seen(particle.position), radius * offset);
    return Sprite(clip, offset, short, spread_peak(radius) * vec2f(1.0, speed));
}

@fragment
fn fragment(sprite: Sprite) -> @location(0) vec4f {
    return vec4f(sprite.peak * spread(sprite.offset) * f32(sprite.short_of_wall > 0.0), 0.0, 0.0);
}
