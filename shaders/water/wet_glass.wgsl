// Glass over the water's image. Under water it all but vanishes, as it does in nature.

@fragment
fn fragment(pane: Pane) -> @location(0) vec4f {
    let uv = pane.clip.xy / vec2f(textureDimensions(liquid_depth));
    return visibility(uv, seen(pane.point).z, 0.02) * glass(pane);
}
