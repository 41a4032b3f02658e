// Sprites that add up to a thickness of liquid, and to that times its speed.

struct Sprite {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) peak: vec2f,
}

// It may thin the particle out.
fn peak_of(particle: ptr<function, Particle>, radius: f32) -> vec2f {
    let speed = length(motions[particle.index].xyz) / view.flow_speed;
    return thin_out(particle, radius) * spread_peak(radius) * vec2f(1.0, speed);
}

@fragment
fn fragment(sprite: Sprite) -> @location(0) vec4f {
    return vec4f(sprite.peak * spread(sprite.offset), 0.0, 0.0);
}
