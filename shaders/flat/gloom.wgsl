// How much liquid the daylight has come through, from a fan of directions.

const STEPS = 48;

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let stride = 1.1 * view.bulk / f32(STEPS);
    let to_uv = vec2f(0.5, -0.5) / view.lens;
    var passed = 0.0;
    for (var step = 0; step < STEPS; step++) {
        let aside = 0.9 * (fract(0.618 * f32(step)) - 0.62);
        let uv = pixel.uv + (f32(step) + 0.5) * stride * vec2f(aside, 1.0) * to_uv;
        passed += saturate(smooth_at(field, uv).x);
    }
    return vec4f(passed * stride / view.bulk);
}
