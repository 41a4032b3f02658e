// What a user's hand does to the liquid. Twin of `Brush` in src/physics/hand.rs.

fn brush_acceleration(position: vec3f, velocity: vec3f) -> vec3f {
    let brush = params.brush;
    let offset = (position - brush.center.xyz) / brush.radius;
    let across = offset - dot(offset, brush.axis.xyz) * brush.axis.xyz;
    let weight = saturate(2.0 * (1.0 - dot(across, across)));
    let wanted = brush.velocity.xyz - brush.inward * offset / max(length(offset), 0.5);
    return weight * (brush.rate * (wanted - velocity) - brush.lift * params.gravity.xyz);
}
