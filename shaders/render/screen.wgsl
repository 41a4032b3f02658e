// One triangle over the whole image, behind all else.

struct Pixel {
    @builtin(position) place: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Pixel {
    let clip = vec4f(4.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.0, 0.0, 1.0);
    return Pixel(clip, uv_of(clip));
}
