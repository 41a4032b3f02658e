// The nearest of the particles' spheres, which overlap each other and reach into the walls.

struct Sprite {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    // The depth of the centre, and the radius.
    @location(1) @interpolate(flat) sphere: vec2f,
}

struct Bump {
    // From the centre to the point: to the right, up, and towards the eye.
    @location(0) arm: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(corner: Corner) -> Sprite {
    let particle = particle_at(item_of(corner));
    let center = seen(particle.position);
    let radius = max(fullness(particle.index), 0.9 * pixel_at(center.z, view.liquid_height));
    let offset = offset_of(corner);
    return Sprite(sprite_clip(particle, center, radius * offset), offset, vec2f(center.z, min(radius, 1.0)));
}

@fragment
fn fragment(sprite: Sprite) -> Bump {
    let height_squared = 1.0 - dot(sprite.offset, sprite.offset);
    if height_squared < 0.0 {
        discard;
    }
    let arm = sprite.sphere.y * vec3f(sprite.offset, sqrt(height_squared));
    return Bump(vec4f(0.5 + 0.5 * arm, 1.0), saturate(view.near / (sprite.sphere.x - arm.z)));
}
