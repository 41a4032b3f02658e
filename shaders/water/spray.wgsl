// The droplets, as short streaks. Twin of `Droplet` in spraying.wgsl: two vectors each.

@group(0) @binding(9) var<storage> droplets: array<vec4f>;

struct Streak {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) opacity: f32,
}

@vertex
fn vertex(corner: Corner) -> Streak {
    let place = droplets[2u * item_of(corner)];
    let motion = droplets[2u * item_of(corner) + 1u];
    let center = seen(place.xyz);
    let size = view.middle.w * (0.0009 + 0.0016 * square(motion.w));
    let radius = max(size, 0.9 * pixel_at(center.z, view.height));
    let blur = 0.006 * flow_time() * (seen(place.xyz + motion.xyz) - center).xy;
    let along = blur / max(length(blur), 1e-9);
    let offset = offset_of(corner);
    let reach = offset.x * (radius * along + blur) + offset.y * radius * vec2f(-along.y, along.x);
    let uv = uv_of(clip_of(center));
    var opacity = saturate(3.0 * place.w) * size / radius * visibility(uv, center.z + 1.0, 0.0);
    if DIMENSIONS == 2u {
        opacity *= fading(0.4, 0.8, smooth_at(field, uv).x);
    }
    opacity *= f32(dot(place.xyz, view.cut.xyz) < view.cut.w);
    return Streak(select(NOWHERE, clip_of(center + vec3f(reach, 0.0)), opacity > 0.01), offset, opacity);
}

@fragment
fn fragment(streak: Streak) -> @location(0) vec4f {
    let middle = saturate(1.0 - dot(streak.offset, streak.offset));
    // Dark at its edge, as a drop is, so that it shows against the floor as against the water.
    let color = mix(select(vec3f(0.1, 0.35, 0.55), 0.6 * view.mean_tint.rgb, TINTED), vec3f(1.0), middle * middle);
    return 0.9 * streak.opacity * saturate(3.0 * middle) * vec4f(color, 1.0);
}
