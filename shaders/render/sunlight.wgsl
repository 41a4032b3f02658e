// The sun's light on the floor, from what blocks it. Liquid that bulges is a lens and gathers light,
// and ripples throw a net of it.

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let stride = max(1.4 / view.shadow_side, 0.4 / shadow_reach());
    var mean = vec3f();
    var bulge = 0.0;
    for (var tap = 0; tap < 16; tap++) {
        let offset = vec2f(vec2i(tap % 4, tap / 4)) - 1.5;
        let weights = (2.0 - abs(offset)) / 4.0;
        let found = weights.x * weights.y * smooth_at(blocked, pixel.uv + stride * offset).xyz;
        mean += found;
        bulge += found.x * (1.5 - dot(offset, offset));
    }
    // A coarse image gets a coarse net.
    let spot = max(view.shadow_side / 150.0, 1.2) * shadow_reach() * (pixel.uv - 0.5);
    let slope = ripples(view.middle.xyz + vec3f(spot.x, 0.0, spot.y));
    let net = square(saturate(1.0 - 1.1 * abs(slope.x))) + square(saturate(1.0 - 1.3 * abs(slope.z)));
    let rippled = unrest(mean.xy) * saturate(12.0 * mean.x / view.bulk);
    // Many particles are thinned out, and their bulges are then mostly noise.
    let focus = 30.0 * bulge / view.bulk * square(min(40.0 / view.bulk, 1.0));
    let gathered = (1.0 + clamp(focus, -0.4, 1.2)) * (1.0 + rippled * (1.3 * net - 0.5));
    let glass = mix(mean.z, smooth_at(blocked, pixel.uv).z, 0.3);
    let passed = exp(-0.8 * absorption_of(view.mean_tint.rgb) * mean.x / view.bulk - 0.5 * saturate(mean.x) - glass);
    let inside = fading(0.44, 0.5, max(abs(pixel.uv.x - 0.5), abs(pixel.uv.y - 0.5)));
    let left = select(vec3f(exp(-1.5 * mean.x - glass)), gathered * passed, IS_CLEAR);
    return vec4f(mix(vec3f(1.0), left, inside), 1.0);
}
