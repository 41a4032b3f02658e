// The force at a contact. Twin of src/physics/impulse.rs.

fn closing(contact: Contact) -> f32 {
    return -dot(contact.velocity, contact.normal);
}

fn goal(contact: Contact) -> f32 {
    let bounces = closing(contact) > max(resting_speed(), contact.gap / params.dt) && contact.restitution > 0.0;
    return select(-max(contact.gap, 0.0) / params.dt, contact.restitution * closing(contact), bounces);
}

fn gained(body: u32, point: vec3f) -> vec3f {
    if body == NO_BODY {
        return vec3f();
    }
    return params.kick * twist_at(rates(body, tallied(body)), arm_to(body, point));
}

// Its compliance, and that of a body that is free and is pushed at its centre.
fn yielding(body: u32, point: vec3f, direction: vec3f) -> vec2f {
    if body == NO_BODY {
        return vec2f();
    }
    let count = atomicLoad(&control.tallies[TALLY_WORDS * body + CONTACT_COUNT]);
    return f32(count) * bodies[body].moves.w * vec2f(compliance(body, arm_to(body, point), direction), 1.0);
}

fn inertia(contact: Contact, direction: vec3f) -> f32 {
    let both = yielding(contact.bodies.x, contact.point, direction)
        + yielding(contact.bodies.y, contact.point, direction);
    return select(0.0, 1.0 / max(both.x, LOCKED * both.y), both.x > LOCKED * both.y);
}

fn corrected(contact: Contact, change: vec3f) -> vec3f {
    let normal = contact.normal;
    let velocity = contact.velocity + gained(contact.bodies.x, contact.point)
        - gained(contact.bodies.y, contact.point);
    let force = contact.force + CONTACT_MOMENTUM * change;
    let lack = goal(contact) - dot(velocity, normal);
    let pressing = max(dot(force, normal) + lack * inertia(contact, normal) / params.kick, 0.0);
    let slip = across(velocity, normal);
    let holding = across(force, normal)
        - slip * (inertia(contact, slip / max(length(slip), 1e-12)) / params.kick);
    return pressing * normal + at_most_long(holding, contact.friction * pressing);
}

fn mending(contact: Contact) -> vec3f {
    let speed = clamp((-contact.gap - SLOP) / params.dt, 0.0, params.parting_speed);
    return speed / params.dt * inertia(contact, contact.normal) * contact.normal;
}
