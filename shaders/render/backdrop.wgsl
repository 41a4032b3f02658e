// The sky, and a tiled floor that fades into its haze. From below there is no floor.

struct Backdrop {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// From -1 to 1: the mean of a square wave over the width of a pixel.
fn stripes(place: vec2f, width: vec2f) -> vec2f {
    let before = abs(fract(0.5 * (place - 0.5 * width)) - 0.5);
    let after = abs(fract(0.5 * (place + 0.5 * width)) - 0.5);
    return 2.0 * (before - after) / width;
}

@fragment
fn fragment(pixel: Pixel) -> Backdrop {
    let ray = ray_at(pixel.uv);
    let above = view.eye.y - view.floor.y;
    let depth = max(above, 0.0) / max(-ray.y, 1e-4);
    let point = view.eye.xyz + depth * ray;
    let place = (point.xz - view.floor.xz) / view.floor.w;
    let tiles = stripes(place, fwidth(place) + 1e-3);
    let light = SKYLIGHT + SUNLIGHT * smooth_at(sunlight, uv_of(shadow_clip(point.xz))).rgb;
    let away = (point.xz - view.middle.xz) / view.middle.w;
    let has_floor = above > 0.0 && ray.y < 0.0;
    let clear = select(0.0, 1.0 / square(1.0 + 0.15 * dot(away, away)), has_floor);
    let heaven = mix(HAZE, vec3f(0.46, 0.48, 0.5), smoothstep(0.0, 0.8, normalize(ray).y));
    let color = mix(heaven, FLOOR * light * (1.0 + 0.14 * tiles.x * tiles.y), clear);
    return Backdrop(vec4f(color, 1.0), select(0.0, saturate(view.near / depth), has_floor));
}
