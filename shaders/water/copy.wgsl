// The water, for the glass to be drawn over. The glass reads its cover, and so cannot share its image.

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    return textureLoad(water, vec2u(pixel.place.xy), 0);
}
