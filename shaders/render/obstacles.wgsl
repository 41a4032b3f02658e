// Solids that are not glass.

const CLAY = vec3f(0.8, 0.36, 0.14);

@vertex
fn vertex(vertex: Vertex) -> Pane {
    return pane_of(vertex);
}

@fragment
fn fragment(pane: Pane) -> @location(0) vec4f {
    let normal = facing(pane, pane.point - view.eye.xyz);
    let light = SKYLIGHT * (1.1 + 0.3 * normal.y + 0.2 * normal.z)
        + SUNLIGHT * saturate(0.2 + dot(normal, SUN));
    return vec4f(paint(pane.solid, CLAY) * light, 1.0);
}
