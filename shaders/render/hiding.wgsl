// How much of something that is drawn last shows through what was drawn before.

// `through_water` is what is left of it under water.
fn visibility(uv: vec2f, depth: f32, through_water: f32) -> f32 {
    if DIMENSIONS == 2u {
        return 1.0;
    }
    let submerged = texel_at(water, uv).a * smoothstep(1.2, 2.5, depth - depth_at(liquid_depth, uv));
    let is_hidden = 0.997 * depth - 0.3 > depth_at(stage_depth, uv);
    return select(mix(1.0, through_water, submerged), 0.0, is_hidden);
}
