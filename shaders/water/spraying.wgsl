// Droplets too small for the solver. Each idle one picks a particle at random, and leaves from it if
// that is foaming and fast; then it falls freely until it meets a solid or its time is over.

// The position with the part of its life that is left, and the velocity with the size.
struct Droplet {
    place: vec4f,
    motion: vec4f,
}

@group(0) @binding(8) var<storage, read_write> foam_by_id: array<f32>;
@group(0) @binding(9) var<storage, read_write> droplets: array<Droplet>;

// In the plane, droplets crowd far more.
const RATE = select(50.0, 12.0, DIMENSIONS == 2u);

fn thrown(slot: u32) -> Droplet {
    let pick = pack4x8unorm(random(slot, 3u * view.round));
    let particle = particle_at(pick % view.particles);
    let dice = random(slot, 3u * view.round + 1u);
    let aim = random(slot, 3u * view.round + 2u);
    let velocity = motions[particle.index].xyz;
    let place = foam_place(particle, arrayLength(&foam_by_id));
    let amount = foam_in(foam_by_id[place.x], place);
    let urge = square(amount) * smoothstep(0.15, 0.45, length(velocity) / view.flow_speed)
        * fading(0.5, 0.9, company(particle.index));
    let leaves = particle.is_drawn && dice.w + 0.002 < RATE * urge * view.elapsed / flow_time();
    let axes = vec3f(1.0, 1.0, f32(DIMENSIONS == 3u));
    let position = particle.position + 0.8 * axes * (dice.xyz - 0.5);
    let scatter = 0.3 * length(velocity) * axes * (aim.xyz - 0.5);
    return Droplet(vec4f(position, f32(leaves)), vec4f(1.04 * velocity + scatter, aim.w));
}

@compute @workgroup_size(BATCH)
fn main(@builtin(global_invocation_id) at: vec3u) {
    var droplet = droplets[at.x];
    if droplet.place.w <= 0.0 {
        droplets[at.x] = thrown(at.x);
        return;
    }
    let path = view.elapsed * (droplet.motion.xyz + 0.5 * view.elapsed * view.gravity.xyz);
    // It may cross no wall, however thin.
    let wall = nearest_surface(droplet.place.xyz);
    let lands = wall.distance + dot(path, wall.normal) < 0.0
        || nearest_surface(droplet.place.xyz + path).distance < 0.0;
    droplet.place += vec4f(path, -view.elapsed / flow_time() / (0.5 + droplet.motion.w) - f32(lands));
    droplet.motion += vec4f(view.elapsed * view.gravity.xyz, 0.0);
    droplets[at.x] = droplet;
}
