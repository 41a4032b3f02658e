// Glass among spheres, which a depth test hides.

@fragment
fn fragment(pane: Pane) -> @location(0) vec4f {
    return glass(pane);
}
