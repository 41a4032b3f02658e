// The water's colour and cover: refraction, absorption, the sky's reflection, and foam.

const REFRACTIVE_INDEX = 1.333;
// How far the spheres stand out of the liquid: seen from aside only their tops show.
const SWELLING = vec2f(0.75, 0.3);
// What is seen through water is a little brighter, for the light that it gathers.
const GATHERED = 1.25;
const SCATTERED = vec3f(0.0, 0.14, 0.34);

// Where a ray meets the liquid.
struct Entry {
    point: vec3f,
    normal: vec3f,
    cover: f32,
    // How far the free surface is from the wall there; negative where the ray comes through a wall.
    gap: f32,
}

// 1 for a ray that sees a level surface edge on.
fn levelness(ray: vec3f) -> f32 {
    return fading(0.06, 0.2, abs(ray.y));
}

fn entry_at(uv: vec2f, ray: vec3f) -> Entry {
    let plane = texel_at(planes, uv);
    let toward = 1.0 - dot(plane.yz, slope_at(uv));
    let normal = -plane.y * view.right.xyz - plane.z * view.up.xyz - toward * view.ahead.xyz;
    var entry = Entry(view.eye.xyz + ray_at(uv) / plane.x, normalize(normal), 1.0, 0.0);
    let cosine = max(-dot(ray, entry.normal), 0.12);
    entry.point += ray * mix(SWELLING.x, SWELLING.y, sqrt(cosine)) / cosine;
    let front = front_at(uv);
    // At a wall the plane is the free surface continued, which says no more than whether the ray
    // passes under that. Without one the wall is wet, and a level surface seen edge on gives none.
    let trust = select(-plane.w * (1.0 - levelness(ray)), 1.0, plane.w > 0.0);
    let ahead = dot(front.point - entry.point, ray);
    entry.point = front.point - ray * trust * clamp(ahead, -6.0, select(4.0, 1.5, plane.w <= 0.0));
    var wall = wall_near(front, entry.point);
    entry.gap = wall.distance - 7.0 * square(1.0 - trust) * f32(dot(ray, wall.normal) > -0.05);
    let free = entry.normal;
    // Newton's method, to where the ray comes out of the wall. It misses if it turns away first.
    for (var round = 0; round < 4 && wall.distance < -0.02 && dot(ray, wall.normal) > 0.0; round++) {
        entry.point -= ray * wall.distance / max(dot(ray, wall.normal), 0.05);
        wall = wall_near(front, entry.point);
    }
    let pixel = pixel_at(1.0 / plane.x, view.liquid_height);
    entry.cover = saturate(1.0 + (wall.distance + 0.02) / pixel);
    let wet = saturate(0.5 - entry.gap / pixel) * f32(dot(ray, wall.normal) > -0.05);
    entry.normal = normalize(mix(free, -wall.normal, wet));
    return entry;
}

// With that times the speed.
fn thickness_at(uv: vec2f, depth: f32) -> vec2f {
    let step = 0.35 * vec2f(view.lens.y / view.lens.x, 1.0) / (view.lens.y * depth);
    let across = step * vec2f(0.4, -1.0);
    let along = step * vec2f(1.0, 0.4);
    return 0.25 * (smooth_at(thickness, uv + across).xy + smooth_at(thickness, uv - across).xy
        + smooth_at(thickness, uv + along).xy + smooth_at(thickness, uv - along).xy);
}

// The stage, where the bent ray meets it. What stands in front of the water is not seen through it.
fn refracted(uv: vec2f, entry: Entry, ray: vec3f, path: f32, beyond: f32) -> vec3f {
    let bent = refract(ray, entry.normal, 1.0 / REFRACTIVE_INDEX);
    // It is bent back in part where it leaves, and in full by a thin sheet.
    let onward = mix(ray, bent, 0.5 * saturate(0.3 + 4.0 * path / view.bulk));
    let end = entry.point + path * bent + min(beyond, view.middle.w) * onward;
    let shifted = 1.0 - abs(1.0 - abs(uv_of(clip_of(seen(end)))));
    let is_behind = depth_at(stage_depth, shifted) > seen(entry.point).z;
    return smooth_at(stage, select(uv, shifted, is_behind)).rgb;
}

// The thickness smooths the outline between the spheres: a body ends where there is a part of what
// there is further in. Near a wall the wall does that, unless the surface is seen edge on.
fn outline(uv: vec2f, ray: vec3f, depth: f32, gap: f32) -> f32 {
    let reach = 0.8 * vec2f(view.lens.y / view.lens.x, 1.0) / (view.lens.y * depth);
    var direction = vec2f(0.0, 1.0);
    var range = vec2f(1e4, 0.0);
    for (var tap = 0; tap < 6; tap++) {
        let found = smooth_at(thickness, uv + reach * direction).x;
        range = vec2f(min(range.x, found), max(range.y, found));
        direction = mat2x2f(0.5, 0.866, -0.866, 0.5) * direction;
    }
    let here = smooth_at(thickness, uv).x;
    let below = smooth_at(thickness, uv + vec2f(0.0, reach.y)).x;
    let is_rim = smoothstep(5.0, 9.0, gap) * fading(0.2, 0.8, range.x);
    let least = 0.22 + max(0.4 * levelness(ray) * max(below - 2.0, 0.0), 0.3 * is_rim * (range.y - 1.5));
    // Far drops are spread thin.
    let spreading = square(max(2.0 * pixel_at(depth, view.liquid_height), 1.0));
    return smoothstep(least, 1.1 * least + 0.08, spreading * here);
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let ray = normalize(ray_at(pixel.uv));
    var entry = entry_at(pixel.uv, ray);
    let depth = seen(entry.point).z;
    let room = depth_at(stage_depth, pixel.uv) - depth;
    let sums = thickness_at(pixel.uv, depth);
    let path = clamp(room, 0.0, sums.x);
    let is_free = saturate(4.0 * entry.gap + 0.5);
    let normal = normalize(entry.normal + 0.08 * is_free * unrest(sums) * ripples(entry.point));
    entry.normal = normalize(normal - ray * max(dot(normal, ray) + 0.05, 0.0));

    // Even a drop has some colour, or it would be lost against the floor.
    let optical = path / view.bulk + select(0.13, 0.3, TINTED) * saturate(path);
    let own = tint_of(smooth_at(tint, pixel.uv));
    let lit = 0.75 + 0.35 * dot(entry.normal, SUN);
    let behind_it = GATHERED * refracted(pixel.uv, entry, ray, path, room - path);
    var color = behind_it * exp(-absorption_of(own) * optical);
    color = mix(color, select(SCATTERED, 0.55 * own * sqrt(own), TINTED) * lit, 1.0 - exp(-select(0.6, 1.1, TINTED) * optical));
    let mirrored = fresnel(-dot(entry.normal, ray), 0.03) * mix(0.3, 1.0, is_free);
    // What goes down from the free surface meets that again.
    var away = reflect(ray, entry.normal);
    away.y = mix(away.y, abs(away.y), is_free * saturate(2.0 * entry.normal.y));
    color = mix(color, surroundings(away, clouds(away)), mirrored);
    if TINTED {
        let sky = surroundings(away, 0.25 * clouds(away));
        let mirror = own * (0.1 + 0.3 * lit + mix(sky, vec3f(dot(sky, vec3f(0.45))), 0.75));
        color = mix(color, mirror, fading(0.08, 0.3, distance(own, view.metal.rgb)));
    }
    // The meniscus catches the light.
    let width = max(0.12, 0.003 * view.middle.w);
    color += 0.22 * saturate(1.0 - abs(entry.gap) / width);
    let froth = smooth_at(foam, pixel.uv).x;
    let white = vec3f(0.88, 0.97, 1.05) * (0.62 + 0.42 * lit);
    color = mix(color + select(vec3f(0.0, 0.25, 0.4), 0.4 * own, TINTED) * froth, white, froth);

    let cover = entry.cover * outline(pixel.uv, ray, depth, entry.gap) * saturate(4.0 * room);
    return cover * vec4f(fitted(color), 1.0);
}
