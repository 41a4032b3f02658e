// How near a feeler comes to a solid. Twin of `nearest` and what it calls in src/physics/touch.rs.

// In place of the number of a face: all of the surface.
const OUTSIDE = 3u;
const NO_SHARE = 0xffffffffu;

struct Feeler {
    start: vec4f,
    end: vec4f,
    radius: f32,
    ring: f32,
    share: u32,
    solid: u32,
}

struct Felt {
    ball: vec3f,
    wall: Surface,
}

fn wall(solid: u32, face: u32, point: vec3f) -> Surface {
    let shape = solids[at(solid)].shape;
    if face < OUTSIDE {
        let all = faces(shape, point, 0.0);
        let gap = select(select(all.a.gap, all.b.gap, face == 1u), all.c.gap, face == 2u);
        return Surface(-gap, -select(select(all.a.normal, all.b.normal, face == 1u), all.c.normal, face == 2u));
    }
    if shape.thickness == 0.0 {
        let outside = whole_surface(shape, point);
        let side = select(1.0, -1.0, solid < CONTAINERS);
        return Surface(side * outside.distance, side * outside.normal);
    }
    let side = shell_side(shape, point).surface;
    let edge = rim(shape, point);
    if min(side.distance, edge.distance) > 1e-6 {
        let outward = side.distance * side.normal + edge.distance * edge.normal;
        return Surface(length(outward), normalize(outward));
    }
    return farther(side, edge);
}

fn feel(feeler: Feeler, up: vec3f, other: u32, face: u32, center: vec3f) -> Felt {
    let inward = select(0.0, max(feeler.radius - 0.5, 0.0), is_mesh(solids[at(other)].shape));
    var felt = Felt(center, Surface());
    for (var round = 0u; round < select(1u, 3u, feeler.ring + inward > 0.0); round++) {
        let aside = across(felt.wall.normal, up);
        let ball = center - feeler.ring * aside / max(length(aside), 0.05);
        let tip = ball - inward * felt.wall.normal;
        let found = wall(other, face, tip);
        felt = Felt(ball, Surface(found.distance + dot(ball - tip, found.normal), found.normal));
    }
    return felt;
}

fn to_world(shape: Shape, local: vec4f) -> vec3f {
    return shape.center.xyz + mat3x3f(shape.right.xyz, shape.up.xyz, shape.front.xyz) * local.xyz;
}

// The rounds feel at the start, at the end, and then between.
fn nearest_touch(own: Shape, feeler: Feeler, other: u32, face: u32, within: f32) -> Felt {
    let start = to_world(own, feeler.start);
    let edge = to_world(own, feeler.end) - start;
    var first = Felt();
    var best = Felt();
    var span = vec2f(0.0, 1.0);
    for (var round = 0u; round < 2u + HALVINGS; round++) {
        let part = select(0.5 * (span.x + span.y), f32(round), round < 2u);
        let felt = feel(feeler, own.up.xyz, other, face, start + part * edge);
        let nears = dot(felt.wall.normal, edge) < -FLAT * length(edge);
        if round == 0u {
            first = felt;
        }
        let is_far = first.wall.distance + felt.wall.distance - length(edge) > 2.0 * within;
        if (round == 0u && !nears) || (round == 1u && (nears || is_far)) {
            return first;
        }
        span = select(vec2f(span.x, part), vec2f(part, span.y), nears);
        if !nears {
            best = felt;
        }
    }
    if best.wall.distance < first.wall.distance {
        return best;
    }
    return first;
}
