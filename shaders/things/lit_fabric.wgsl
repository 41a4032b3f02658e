// Cloth is chequered and lets some light through; jelly is glossy.

@vertex
fn vertex(knot: Knot) -> Weave {
    return weave_of(knot);
}

@fragment
fn fragment(weave: Weave) -> @location(0) vec4f {
    let stripes = saturate(0.5 + (abs(fract(0.5 * weave.place + 0.25) - 0.5) - 0.25) * 2.0
        / max(fwidth(weave.place), vec2f(1e-6)));
    let facet = normalize(cross(dpdx(weave.point), dpdy(weave.point)));
    let jelly = color_of(weave.kind, vec3f(0.1, 0.55, 0.12));
    if DIMENSIONS == 2u {
        return vec4f(jelly * (0.75 + 0.5 * length(weave.normal)) + 0.1 * weave.normal.y, 1.0);
    }
    let ray = normalize(weave.point - view.eye.xyz);
    var normal = normalize(weave.normal + 1e-3 * facet * sign(-dot(facet, ray)));
    if kinds[weave.kind].counts.x == 0u {
        let away = reflect(ray, normal);
        let gloss = 0.5 * fresnel(-dot(normal, ray), 0.05) * min(surroundings(away, 0.0), vec3f(12.0));
        return vec4f(jelly * (daylight(normal) + 0.25) + gloss, 1.0);
    }
    normal *= select(1.0, -1.0, dot(normal, ray) > 0.0);
    let cloth = color_of(weave.kind, vec3f(0.65, 0.06, 0.05)) * (0.72 + 0.2 * (stripes.x + stripes.y));
    return vec4f(cloth * (daylight(normal) + 0.45 * SUNLIGHT * saturate(-dot(normal, SUN))), 1.0);
}
