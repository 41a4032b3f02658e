// Solids, 1 of 4: solve the contacts, move the bodies, and clear their tallies. It is one
// workgroup, so that iterations need no dispatches. Twin of src/cpu/rigid.rs.

@group(1) @binding(0) var<storage> builds: array<Build>;
@group(1) @binding(1) var<storage> touching: array<u32>;
@group(1) @binding(2) var<storage, read_write> bodies: array<Body>;
@group(1) @binding(3) var<storage, read_write> contacts: array<Contact>;
@group(1) @binding(4) var<storage, read_write> control: Control;

// The bodies to move, and the contacts to solve: none but in a step of the flow.
var<workgroup> counts: vec2u;

// To both of its bodies, at this place in their tallies.
fn add_to_sides(contact: Contact, word: u32, force: vec3f) {
    for (var side = 0u; side < 2u; side++) {
        let body = select(contact.bodies.x, contact.bodies.y, side == 1u);
        if body != NO_BODY {
            add_twist(TALLY_WORDS * body + word, twist_on(body, contact.point, select(force, -force, side == 1u)));
        }
    }
}

// Floats that are not negative are in the order of their bits.
fn note_touch(body: u32, speed: f32) {
    if body != NO_BODY {
        atomicMax(&control.tallies[TALLY_WORDS * body + HARDEST], bitcast<u32>(max(speed, 1e-30)));
    }
}

// The `driven` of a body holds the liquid's load when this begins.
fn advanced(index: u32) -> Body {
    var body = bodies[index];
    let build = builds[index];
    let total = tallied(index);
    let hardest = bitcast<f32>(atomicLoad(&control.tallies[TALLY_WORDS * index + HARDEST]));
    let tilt = rotated(body.turn, params.up.xyz) - params.up.xyz;
    body.driven = Twist(total.linear - body.driven.linear, total.angular - body.driven.angular);
    if hardest > resting_speed() {
        body.driven = commanded(index, build);
    }
    body.touches = u32(hardest > 0.0);
    if body.hardest >= 0.0 || atomicLoad(&control.tallies[TALLY_WORDS * index + CONTACT_COUNT]) == 0u {
        body.hardest = max(body.hardest, hardest);
        body.lean = max(body.lean, f32(body.touches) * 0.5 * dot(tilt, tilt));
    }
    let position = body.position.xyz + body.position_rest.xyz;
    if any(position < params.body_min.xyz) || any(position > params.body_max.xyz) {
        return Body(
            body.position, body.position_rest, vec4f(), vec4f(), body.turn, vec4f(), vec4f(),
            body.response, Twist(), Twist(), body.moves, body.give, body.hardest, body.lean, body.touches,
        );
    }

    let change = rates(index, total);
    let mended = rates(index, tallied_twist(TALLY_WORDS * index + MENDING));
    let smoothing = SMOOTHING / (1.0 + body.give);
    body.smoothed.linear = mix(body.smoothed.linear, change.linear, smoothing);
    body.smoothed.angular = mix(body.smoothed.angular, change.angular, smoothing);
    body.velocity_rest += params.kick * change.linear;
    body.momentum += params.kick * build.turns * total.angular;
    body.position_rest += params.dt * (body.velocity + body.velocity_rest + params.dt * mended.linear);
    let sped = round(16.0 * body.velocity_rest) / 16.0;
    let moved = round(16.0 * body.position_rest) / 16.0;
    body.velocity += sped;
    body.velocity_rest -= sped;
    body.position += moved;
    body.position_rest -= moved;
    let halfway = turned(body.turn, 0.5 * params.dt * (body.response * body.momentum.xyz));
    let spin = response(build, halfway) * body.momentum.xyz + params.dt * mended.angular.xyz;
    body.turn = turned(body.turn, params.dt * spin);
    body.response = response(build, body.turn);
    body.spin = vec4f(body.response * body.momentum.xyz, 0.0);
    let speeds = abs(body.velocity.xyz) + abs(body.spin.xyz);
    if !is_finite(speeds) || any(speeds > vec3f(params.body_speed_limit)) {
        atomicMin(&control.too_fast, params.number);
    }
    return body;
}

@compute @workgroup_size(BODY_LANES)
fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        counts = u32(params.purpose == FLOW) * vec2u(BODIES, atomicExchange(&control.contacts, 0u));
    }
    let count = workgroupUniformLoad(&counts);
    for (var body = lane; body < count.x; body += BODY_LANES) {
        bodies[body].driven = tallied(body);
        add_twist(TALLY_WORDS * body, commanded(body, builds[body]));
    }
    for (var k = lane; k < count.y; k += BODY_LANES) {
        contacts[touching[k]].change = contacts[touching[k]].force;
        add_to_sides(contacts[touching[k]], MENDING, mending(contacts[touching[k]]));
    }
    for (var iteration = 0u; iteration <= CONTACT_ITERATIONS && count.y > 0u; iteration++) {
        storageBarrier();
        for (var k = lane; k < count.y; k += BODY_LANES) {
            add_to_sides(contacts[touching[k]], 0u, contacts[touching[k]].change);
        }
        storageBarrier();
        for (var k = lane; k < count.y; k += BODY_LANES) {
            let contact = contacts[touching[k]];
            if iteration < CONTACT_ITERATIONS {
                let force = corrected(contact, f32(iteration > 0u) * contact.change);
                contacts[touching[k]].change = force - contact.force;
                contacts[touching[k]].force = force;
            } else if any(contact.force != vec3f()) {
                note_touch(contact.bodies.x, length(contact.velocity));
                note_touch(contact.bodies.y, length(contact.velocity));
            }
        }
    }
    storageBarrier();
    for (var body = lane; body < count.x; body += BODY_LANES) {
        bodies[body] = advanced(body);
    }
    storageBarrier();
    for (var word = lane; word < TALLY_WORDS * BODIES; word += BODY_LANES) {
        atomicStore(&control.tallies[word], 0u);
    }
}
