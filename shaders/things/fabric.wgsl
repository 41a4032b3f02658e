// The triangles of cloth and jelly. Twin of `Corner` in src/scene/beads.rs.

struct Knot {
    // Its own id and then, along each axis, those before and after it.
    @location(0) first: vec4u,
    @location(1) rest: vec4u,
    @location(2) offset: vec4f,
    @location(3) normal: vec4f,
}

struct Weave {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    // In a cloth's squares.
    @location(2) place: vec2f,
    @location(3) @interpolate(flat) kind: u32,
}

fn way_to(own: u32, other: u32) -> vec3f {
    return position_of(beads[other]) - position_of(beads[own]);
}

fn weave_of(knot: Knot) -> Weave {
    let id = knot.first.x;
    let kind = kinds[beads[id].kind];
    let right = way_to(knot.first.y, knot.first.z);
    let up = way_to(knot.first.w, knot.rest.x);
    let front = select(way_to(knot.rest.y, knot.rest.z), vec3f(0.0, 0.0, 1.0), DIMENSIONS == 2u);
    let is_cloth = kind.counts.x > 0u;
    let cofactors = mat3x3f(cross(up, front), cross(front, right), cross(right, up));
    let normal = select(cofactors * knot.normal.xyz, cofactors[2], is_cloth);
    let point = position_of(beads[id]) + mat3x3f(right, up, front) * knot.offset.xyz;
    let columns = max(kind.counts.x, 1u);
    let place = vec2f(vec2u((id - kind.first) % columns, (id - kind.first) / columns))
        / f32(max(kind.counts.x, kind.counts.y));
    return Weave(clip_of(seen(point)), point, normal / max(length(normal), 1e-9),
        select(vec2f(), 8.0 * place, is_cloth), beads[id].kind);
}
