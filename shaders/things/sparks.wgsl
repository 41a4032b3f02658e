// Sparks and spray as streaks, smoke and fire as puffs. What glows adds its light and hides little.

struct Puff {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    // Times its cover, and the cover.
    @location(1) @interpolate(flat) color: vec4f,
}

@vertex
fn vertex(corner: Corner) -> Puff {
    begin();
    let id = min(shown.first_spark + item_of(corner), shown.count - 1u);
    let spark = beads[id];
    let style = kinds[spark.kind].style;
    let left = 1.0 - spark.age;
    var size = kinds[spark.kind].radius;
    var streak = 0.0;
    var color: vec4f;
    if style == SPARKS {
        let hot = mix(color_of(spark.kind, vec3f(1.0, 0.4, 0.06)), vec3f(1.0, 0.9, 0.7),
            square(square(square(left))));
        color = saturate(1.8 * left) * vec4f(1.3 * hot, 0.6);
        streak = 0.04;
    } else if style == SPRAYED {
        color = 0.85 * saturate(3.0 * left) * vec4f(color_of(spark.kind, vec3f(0.55, 0.78, 1.0)), 1.0);
        streak = 0.015;
    } else if style == SMOKE {
        size *= 1.0 + 4.0 * spark.age;
        color = 0.1 * saturate(10.0 * spark.age) * square(left) * vec4f(color_of(spark.kind, vec3f(0.3)), 1.0);
    } else {
        size *= 0.7 + 1.3 * left;
        let flame = mix(color_of(spark.kind, vec3f(1.0, 0.1, 0.01)), vec3f(1.0, 0.55, 0.08), left * left);
        color = saturate(12.0 * spark.age) * left * vec4f(0.3 * flame, 0.14);
    }
    let center = seen(position_of(spark));
    let radius = max(size, 0.9 * view.line * pixel_at(center.z, view.height));
    let tail = seen(position_of(spark) - min(streak, spark.age * kinds[spark.kind].launch.w) * spark.velocity);
    let offset = offset_of(corner);
    color *= sqrt(size / radius) * visibility(uv_of(clip_of(center)), center.z - size, 0.3);
    let is_drawn = shown.first_spark + item_of(corner) < shown.count && spark.life != GONE;
    return Puff(select(NOWHERE, clip_of(band_corner(tail, center, offset, vec2f(radius))), is_drawn), offset,
        color);
}

@fragment
fn fragment(puff: Puff) -> @location(0) vec4f {
    return smoothstep(0.0, 0.9, 1.0 - dot(puff.offset, puff.offset)) * puff.color;
}
