// A 2D scene without its liquid: squared paper, and the solids from their distance.

// Over which a particle in the liquid is spread.
const FIELD_RADIUS = 2.6;
const GLASS_BODY = vec3f(0.2, 0.3, 0.31);
const GLASS_EDGE = vec3f(0.62, 0.76, 0.78);
const CLAY = vec3f(0.55, 0.23, 0.08);

fn point_at(uv: vec2f) -> vec3f {
    return vec3f(view.eye.xy + slope_at(uv), 0.0);
}

// A factor for the colour of the ground.
fn paper(point: vec3f) -> f32 {
    let away = (point.xy - view.middle.xy) / view.middle.w;
    let gaps = view.floor.w * abs(fract((point.xy - view.floor.xy) / view.floor.w + 0.5) - 0.5);
    let ruled = saturate(0.5 + 0.5 * view.line - min(gaps.x, gaps.y) / pixel_at(1.0, view.height));
    return (1.0 + 0.25 * ruled) * (0.45 + 0.55 / (1.0 + 0.8 * dot(away, away)));
}

// `behind`, with a solid over it that the point is this deep in.
fn with_solid(behind: vec3f, inside: f32, is_glass: bool, color: vec3f) -> vec3f {
    let depth = inside / pixel_at(1.0, view.height);
    let sheen = 1.0 + 0.25 * fading(0.0, 5.0 * view.line, depth);
    let body = select(color, mix(behind, GLASS_BODY, 0.5), is_glass) * sheen;
    let edge = 0.8 * saturate(0.5 + 1.2 * view.line - depth);
    return mix(behind, mix(body, select(min(1.4 * color, vec3f(1.0)), GLASS_EDGE, is_glass), edge), saturate(0.5 + depth));
}

// The containers are drawn as if their wall had a thickness, and nothing is drawn beyond that.
fn with_solids(behind_all: vec3f, point: vec3f) -> vec3f {
    let outside = -enclosure(point).surface.distance;
    var color = behind_all;
    // Fixed solids of one given colour that follow each other are drawn as one.
    var last_color = 0u;
    var last_inside = ABSENT;
    let listed = obstacles_at(point);
    for (var i = next_obstacle(listed, CONTAINERS); i < SOLIDS; i = next_obstacle(listed, i + 1u)) {
        let own = solids[at(i)].color;
        let joins = own != 0u && own == last_color && solids[at(i)].body == NO_BODY;
        let alone = min(-surface(solids[at(i)].shape, point).distance, -outside);
        let inside = max(alone, select(ABSENT, last_inside, joins));
        last_color = select(0u, own, solids[at(i)].body == NO_BODY);
        last_inside = inside;
        color = with_solid(color, inside, solids[at(i)].is_glass != 0u, paint(i, CLAY));
    }
    return with_solid(color, min(outside, 0.025 * view.middle.w - outside), true, CLAY);
}
