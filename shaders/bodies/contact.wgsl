// A contact, as the pass that finds it leaves it for the pass that solves it.
// Twin of `Contact` in src/physics/impulse.rs.

// Of a slot without a contact.
const NO_KEY = 0xffffffffu;

struct Contact {
    point: vec3f,
    gap: f32,
    normal: vec3f,
    restitution: f32,
    velocity: vec3f,
    friction: f32,
    force: vec3f,
    carried: f32,
    // What the iteration in hand has changed the force by.
    change: vec3f,
    key: u32,
    bodies: vec2u,
}

fn resting_speed() -> f32 {
    return 2.0 * params.body_acceleration * params.ahead;
}

fn across(vector: vec3f, normal: vec3f) -> vec3f {
    return vector - dot(vector, normal) * normal;
}
