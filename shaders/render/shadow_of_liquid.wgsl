// Adds up the liquid between the sun and each spot of the floor, and that times its speed.

@vertex
fn vertex(corner: Corner) -> Sprite {
    var particle = particle_at(item_of(corner));
    let radius = max(1.7, 5.0 * shadow_reach() / view.shadow_side);
    let clip = shadow_clip(on_floor(particle.position) + radius * offset_of(corner));
    let peak = peak_of(&particle, radius) / SUN.y;
    let casts = particle.is_drawn && particle.position.y > view.floor.y;
    return Sprite(select(NOWHERE, clip, casts), offset_of(corner), peak);
}
