// Vessels as glass: clear where it faces the eye, and at a slant a mirror with a green body.

const BODY = vec3f(0.01, 0.075, 0.085);

@vertex
fn vertex(vertex: Vertex) -> Pane {
    return pane_of(vertex);
}

// Its colour times its cover, and the cover.
fn glass(pane: Pane) -> vec4f {
    let ray = normalize(pane.point - view.eye.xyz);
    let normal = facing(pane, ray);
    let cosine = -dot(normal, ray);
    let mirrored = 0.45 * fresnel(cosine, 0.045);
    let dimmed = pane.opacity + 0.6 * square(square(1.0 - cosine));
    // A tall window at each side draws the streaks by which the eye knows curved glass.
    let away = reflect(ray, normal);
    let aside = abs(dot(away, view.right.xyz)) / max(length(away.xz), 1e-3);
    let window = smoothstep(0.8, 0.86, aside) * fading(0.92, 0.97, aside)
        * fading(0.3, 0.85, abs(away.y + 0.15));
    let light = surroundings(away, 0.0) + vec3f(1.9, 2.5, 3.0) * window;
    let brightest = vec3f(0.22 + 0.7 * square(1.0 - cosine));
    let color = min(mirrored * light, brightest) * (1.0 - dimmed) + dimmed * BODY;
    // It fades over the last pixel of a round outline.
    let cover = saturate(0.7 * cosine / max(fwidth(cosine), 1e-6));
    return cover * vec4f(color, 1.0 - (1.0 - mirrored) * (1.0 - dimmed));
}
