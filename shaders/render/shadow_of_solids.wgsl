// Adds up how much of the sun's light the solids take. Glass takes most where the light grazes it.

@vertex
fn vertex(vertex: Vertex) -> Pane {
    var pane = pane_of(vertex);
    pane.clip = shadow_clip(on_floor(pane.point));
    return pane;
}

@fragment
fn fragment(pane: Pane) -> @location(0) vec4f {
    let taken = 1.5 * pane.opacity + 0.45 * fresnel(abs(dot(normalize(pane.normal), SUN)), 0.03);
    return vec4f(0.0, 0.0, select(0.0, taken, pane.point.y > view.floor.y + 0.1), 0.0);
}
