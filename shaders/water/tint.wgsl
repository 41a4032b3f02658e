// Adds up the liquids' colours along each ray. What is near the surface counts most, so that a layer
// is seen in its own colour.

struct Sprite {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) peak: vec4f,
}

@vertex
fn vertex(corner: Corner) -> Sprite {
    var particle = particle_at(item_of(corner));
    let center = seen(particle.position);
    let radius = max(2.0, 3.5 * pixel_at(center.z, view.liquid_height));
    var weight = thin_out(&particle, radius) * spread_peak(radius);
    if DIMENSIONS == 3u {
        let under = max(center.z - depth_at(liquid_depth, uv_of(clip_of(center))), 0.0);
        weight *= 0.02 + exp(-under / (1.0 + 0.12 * view.bulk));
    }
    let offset = offset_of(corner);
    let peak = weight * vec4f(view.tints[liquid_of(particle)].rgb, 1.0);
    return Sprite(sprite_clip(particle, center, radius * offset), offset, peak);
}

@fragment
fn fragment(sprite: Sprite) -> @location(0) vec4f {
    return sprite.peak * square(spread(sprite.offset));
}
