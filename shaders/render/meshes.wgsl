// The triangles of the solids. Twin of `Vertex` in src/render/meshes.rs.

// A point with its opacity, and a normal with its solid, along that solid's own axes.
struct Vertex {
    @location(0) point: vec4f,
    @location(1) normal: vec4f,
}

struct Pane {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) opacity: f32,
    @location(3) @interpolate(flat) solid: u32,
}

fn pane_of(vertex: Vertex) -> Pane {
    let shape = solids[at(u32(vertex.normal.w))].shape;
    let axes = mat3x3f(shape.right.xyz, shape.up.xyz, shape.front.xyz);
    let point = shape.center.xyz + axes * vertex.point.xyz;
    return Pane(clip_of(seen(point)), point, axes * vertex.normal.xyz, vertex.point.w, u32(vertex.normal.w));
}

// The pane's normal on the side that a ray meets.
fn facing(pane: Pane, ray: vec3f) -> vec3f {
    return normalize(pane.normal) * select(1.0, -1.0, dot(pane.normal, ray) > 0.0);
}
