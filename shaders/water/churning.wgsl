// Foam gathers on particles that clash with their neighbours near the surface, and fades. It is kept
// by id, and only drawn: the flow knows nothing of it.

@group(0) @binding(8) var<storage, read_write> foam_by_id: array<f32>;

// The root of the mean square of the relative velocities. The solver keeps its particles in rows,
// so those beside one in the buffer are a fair sample of its neighbours.
fn clash(particle: Particle) -> f32 {
    let velocity = motions[particle.index].xyz;
    var sums = vec2f(0.0, 1.0);
    for (var k = 0u; k < 8u; k++) {
        let other = particle_at(particle.index + k + u32(k >= 4u) - 4u);
        let apart = other.position - particle.position;
        let relative = motions[other.index].xyz - velocity;
        if other.is_drawn && dot(apart, apart) < 6.0 {
            sums += vec2f(dot(relative, relative) / max(dot(apart, apart), 1.0), 1.0);
        }
    }
    return sqrt(sums.x / sums.y);
}

@compute @workgroup_size(BATCH)
fn main(@builtin(global_invocation_id) at: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let item = at.x + at.y * groups.x * BATCH;
    var particle = particle_at(item);
    if item != particle.index || particle.id == REMOVED {
        return;
    }
    let churn = view.tints[liquid_of(particle)].w * smoothstep(0.07, 0.2, clash(particle) / view.flow_speed);
    let airy = fading(0.8, 0.97, company(item));
    let time = view.elapsed / flow_time();
    // Foam gathers on what is cut away too.
    particle.is_drawn = true;
    let place = foam_place(particle, arrayLength(&foam_by_id));
    let before = foam_in(foam_by_id[place.x], place);
    let gathered = mix(1.0, before, exp(-9.0 * churn * airy * time));
    let amount = max(gathered * exp(-0.5 * time) - 0.05 * time, 0.0);
    if max(before, amount) > 0.0 {
        foam_by_id[place.x] = f32(place.y) + amount;
    }
}
