// The water and the glass over the stage.

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let layer = smooth_at(glazed, pixel.uv);
    return vec4f(layer.rgb + (1.0 - layer.a) * fitted(smooth_at(stage, pixel.uv).rgb), 1.0);
}
