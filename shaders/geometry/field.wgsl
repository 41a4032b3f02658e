// A mesh as a grid of distances, which are positive on the side of the liquid.
// Twin of src/geometry/field.rs.

// Those of all the scene's fields, in rows of NODE_ROW.
@group(0) @binding(3) var nodes: texture_2d<u32>;

struct Sample {
    surface: Surface,
    felt: Surface,
    facet: Surface,
    middle: f32,
}

// A plane is a slope, and then a value. The lean ends with the weight.
struct Blend {
    plane: vec4f,
    lean: vec4f,
}

fn blended(sum: Blend, weight: f32, node: vec4f, apart: vec3f) -> Blend {
    let plane = vec4f(node.xyz, node.w + 0.5 * dot(node.xyz, apart));
    return Blend(sum.plane + weight * plane, sum.lean + weight * vec4f(apart, 1.0));
}

fn mean(sum: Blend) -> vec4f {
    let slope = sum.plane.xyz / sum.lean.w;
    return vec4f(slope, (sum.plane.w + 0.5 * dot(slope, sum.lean.xyz)) / sum.lean.w);
}

fn sampled(shape: Shape, point: vec3f) -> Sample {
    let axes = mat3x3f(shape.right.xyz, shape.up.xyz, shape.front.xyz);
    let cell = shape.half.w;
    let last = vec3f(shape.grid.xyz) - 1.0;
    let asked = (point - shape.center.xyz) * axes / cell + 0.5 * last;
    let place = clamp(asked, vec3f(0.0), last);
    let base = max(min(floor(place), last - 1.0), vec3f(0.0));
    var near = Blend();
    var felt = Blend();
    var middle = 0.0;
    var facet = vec4f();
    var facet_weight = 0.0;
    for (var bits = 0u; bits < 1u << DIMENSIONS; bits++) {
        let at = vec3u(base) + ((vec3u(bits) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
        let index = shape.grid.w + at.x + shape.grid.x * (at.y + shape.grid.y * at.z);
        let node = textureLoad(nodes, vec2u(index % NODE_ROW, index / NODE_ROW), 0);
        let bytes = unpack4x8snorm(node.w);
        let halves = vec4f(unpack2x16snorm(node.y), unpack2x16snorm(node.z));
        let plane = vec4f(bytes.xyz, bitcast<f32>(node.x));
        let depth = DEEPEST_MIDDLE * bytes.w * bytes.w;
        let apart = place - vec3f(at);
        let tents = 1.0 - abs(apart);
        let depths = vec2f(select(depth, min(depth, 0.125), plane.w > 0.0), depth);
        let before = clamp(0.5 + 2.0 * (dot(plane, vec4f(apart, 1.0)) + depths), vec2f(LEAST_TRUST), vec2f(1.0));
        let weights = tents.x * tents.y * tents.z * vec2f(before.x, select(0.0, 1.0 - before.y, depth < 0.99 * DEEPEST_MIDDLE));
        near = blended(near, weights.x, plane, apart);
        near = blended(near, weights.y, -vec4f(plane.xyz, plane.w + 2.0 * depth), apart);
        felt = blended(felt, weights.x, vec4f(SLOPE_RANGE * halves.yzw, FELT_RANGE * halves.x), apart);
        facet = select(facet, vec4f(plane.xyz, dot(plane, vec4f(apart, 1.0))), weights.x > facet_weight);
        facet_weight = max(facet_weight, weights.x);
        middle += weights.x * depth;
    }
    let nearest = mean(near);
    let felt_plane = mean(felt);
    let beyond = asked - place;
    let side = select(1.0, -1.0, nearest.w < 0.0);
    let normal = nearest.xyz + beyond * (side / max(abs(nearest.w), 1.0));
    return Sample(
        Surface(cell * side * length(vec4f(beyond, nearest.w)), axes * normal / max(length(normal), 1e-6)),
        Surface(cell * (felt_plane.w + side * length(beyond)), axes * felt_plane.xyz),
        Surface(cell * facet.w, axes * facet.xyz),
        cell * middle / felt.lean.w,
    );
}
