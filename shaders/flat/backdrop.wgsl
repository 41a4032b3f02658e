// What the spheres of a 2D scene are drawn on.

// Light enough for the darkest of their colours.
const GROUND = vec3f(0.13, 0.14, 0.16);

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let point = point_at(pixel.uv);
    return vec4f(with_solids(GROUND * paper(point), point), 1.0);
}
