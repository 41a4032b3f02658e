// In 2D a ball is blended over the picture.

@fragment
fn fragment(disc: Disc) -> @location(0) vec4f {
    let color = shaded(disc, normal_of(disc));
    return color.a * vec4f(color.rgb, 1.0);
}
