// Adds up the liquid along each ray, and that times its speed.

@vertex
fn vertex(corner: Corner) -> Sprite {
    var particle = particle_at(item_of(corner));
    let center = seen(particle.position);
    let radius = max(1.6 * fullness(particle.index), 3.0 * pixel_at(center.z, view.liquid_height));
    let offset = offset_of(corner);
    let peak = peak_of(&particle, radius);
    return Sprite(sprite_clip(particle, center, radius * offset), offset, peak);
}
