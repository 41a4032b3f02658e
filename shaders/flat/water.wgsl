// The liquid of a 2D scene, where it fills over half of the space that the solids leave.

const GROUND = vec3f(0.035, 0.043, 0.058);
const SHALLOW = vec3f(0.02, 0.42, 0.68);
const DEEP = vec3f(0.002, 0.05, 0.24);
const RUSHING = vec3f(0.08, 0.7, 0.8);

// The part of a particle's disc that is on its own side of a line this far away.
fn side_part(gap: f32) -> f32 {
    let x = clamp(gap / FIELD_RADIUS, -1.0, 1.0);
    return 0.5 + x * (1.02 + x * x * (-0.8 + 0.28 * x * x));
}

fn free_part(point: vec3f) -> f32 {
    var free = f32(CONTAINERS == 0u);
    for (var i = 0u; i < CONTAINERS; i++) {
        let shape = solids[at(i)].shape;
        let all = faces(shape, point, 0.0);
        var inside = side_part(-all.a.gap) * side_part(-all.b.gap);
        if is_mesh(shape) {
            inside = side_part(sampled(shape, point).felt.distance);
        }
        free = max(free, inside);
    }
    let listed = obstacles_at(point);
    for (var i = next_obstacle(listed, CONTAINERS); i < SOLIDS; i = next_obstacle(listed, i + 1u)) {
        free *= side_part(surface(solids[at(i)].shape, point).distance);
    }
    return free;
}

// From the cut and the seams of periodic space.
fn limit_gap(point: vec3f) -> f32 {
    let gaps = min(point - view.seam_min.xyz, view.seam_max.xyz - point);
    return min(view.cut.w - dot(point, view.cut.xyz), min(gaps.x, gaps.y));
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let point = point_at(pixel.uv);
    let gap = nearest_surface(point).distance;
    let sums = smooth_at(field, pixel.uv).xy;
    let limit = limit_gap(point);
    let fill = sums.x / max(free_part(point) * side_part(limit), 0.2);
    let slope = vec2f(dpdx(fill), -dpdy(fill));
    let size = pixel_at(1.0, view.height);
    // Pixels from the surface, near it.
    let under = (fill - 0.45) / max(length(slope), 0.02 * size);
    let cover = saturate(0.5 + under) * saturate(0.5 + limit / size) * f32(gap > -size);

    let dimness = 1.0 - exp(-2.2 * smooth_at(gloom, pixel.uv).x);
    let speed = sums.y / max(sums.x, 0.05);
    let own = tint_of(smooth_at(tint, pixel.uv));
    let deep = select(DEEP, 0.3 * own, TINTED);
    let rushing = select(RUSHING, sqrt(own), TINTED);
    var color = mix(mix(select(SHALLOW, own, TINTED), deep, dimness), rushing, 0.6 * smoothstep(0.0, 1.0, speed));
    // With no surface to move, only the colour can show the flow.
    if FLOODED {
        color = mix(deep, rushing, saturate(1.5 * speed));
    }
    color *= mix(1.0, paper(point), 0.5);
    let skin = fading(0.45, 0.9, fill) * smoothstep(0.8, 2.0, gap);
    color = mix(color, select(vec3f(0.5, 0.82, 0.92), mix(own, vec3f(1.0), 0.4), TINTED), 0.55 * skin * skin);
    color = mix(color, vec3f(0.93, 0.97, 1.0), 0.9 * smooth_at(foam, pixel.uv).x);
    color = mix(color, select(vec3f(0.7, 0.92, 1.0), mix(own, vec3f(1.0), 0.7), TINTED), 0.75 * saturate(1.3 * view.line + 0.5 - under));
    return vec4f(with_solids(mix(GROUND * paper(point), color, cover), point), 1.0);
}
