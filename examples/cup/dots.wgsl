// A disc for each of malja's `ParticleRecord`s, seen from the side.

struct Dot {
    @builtin(position) place: vec4f,
    @location(0) corner: vec2f,
    @location(1) speed: f32,
}

// Metres from the middle of the picture to its right edge, and to its top.
const HALF = vec2f(0.24, 0.18);

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) radius: f32,
    @location(2) velocity: vec3f,
) -> Dot {
    // An empty slot has no radius, and so covers nothing.
    let corner = 2.0 * vec2f(vec2u(index & 1u, index >> 1u)) - 1.0;
    let seen = position.xy + radius * corner - vec2f(0.0, 0.1);
    return Dot(vec4f(seen / HALF, 0.0, 1.0), corner, length(velocity));
}

@fragment
fn fragment(dot: Dot) -> @location(0) vec4f {
    if length(dot.corner) > 1.0 {
        discard;
    }
    return vec4f(mix(vec3f(0.05, 0.25, 0.8), vec3f(1.0), saturate(0.7 * dot.speed)), 1.0);
}
