// Regions that swallow waves. Twin of src/physics/damper.rs.

struct Damper {
    shape: Shape,
    beach: Shape,
    ramp: f32,
    rate: f32,
    unused: vec2u,
}

@group(0) @binding(5) var<uniform> dampers: array<Damper, max(DAMPERS, 1u)>;

fn damper_acceleration(position: vec3f, velocity: vec3f) -> vec3f {
    var rate = 0.0;
    for (var i = 0u; i < DAMPERS; i++) {
        let damper = dampers[at(i)];
        let depth = saturate(-surface(damper.beach, position).distance / damper.ramp);
        rate += select(damper.rate * depth * depth, 0.0, surface(damper.shape, position).distance > 0.0);
    }
    return -rate * velocity;
}
