// In 3D a ball has the depth of its surface.

struct Shaded {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn fragment(disc: Disc) -> Shaded {
    if dot(disc.offset, disc.offset) > 1.0 {
        discard;
    }
    let normal = normal_of(disc);
    return Shaded(vec4f(shaded(disc, normal).rgb, 1.0),
        saturate(view.near / (disc.center.z + disc.center.w * normal.z)));
}
