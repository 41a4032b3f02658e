// Solids, 4 of 4: the deepest contacts of each feeler, for the next step.
// Twin of `touches` in src/physics/touch.rs, and of `Contact::new` in src/physics/impulse.rs.

@group(1) @binding(0) var<storage> feelers: array<Feeler>;
@group(1) @binding(1) var<storage> neighbours: array<Listed>;
@group(1) @binding(2) var<storage, read_write> contacts: array<Contact>;
// The slots that hold a contact, in any order.
@group(1) @binding(3) var<storage, read_write> touching: array<u32>;
@group(1) @binding(4) var<storage, read_write> control: Control;

struct Kept {
    point: vec3f,
    gap: f32,
    normal: vec3f,
    key: u32,
    force: vec3f,
    carried: f32,
}

var<private> kept: array<Kept, CONTACTS_PER_FEELER>;

fn keep(found: Kept) {
    var shallowest = 0u;
    for (var slot = 1u; slot < CONTACTS_PER_FEELER; slot++) {
        shallowest = select(shallowest, slot, kept[slot].gap > kept[shallowest].gap);
    }
    if found.gap < kept[shallowest].gap {
        kept[shallowest] = found;
    }
}

fn feel_solid(feeler: Feeler, other: u32, start: vec3f) {
    let own = solids[at(feeler.solid)];
    let shape = solids[at(other)].shape;
    let is_inside = other < CONTAINERS || (shape.thickness > 0.0 && holds(other, start));
    let within = feeler.radius + reach(own) + reach(solids[at(other)]);
    let has_faces = is_inside && !is_mesh(shape);
    for (var face = select(OUTSIDE, 0u, has_faces); face < OUTSIDE + u32(!has_faces); face++) {
        let felt = nearest_touch(own.shape, feeler, other, face, within);
        let normal = felt.wall.normal;
        let gap = felt.wall.distance - feeler.radius;
        let is_hollow = feeler.share != NO_SHARE && own.shape.thickness > 0.0;
        let is_over_rim = own.shape.open_top != 0u && dot(normal, own.shape.up.xyz) < 0.0;
        var is_missed = is_hollow && (is_over_rim || gap < -0.75 * own.shape.thickness);
        if CONTAINERS > 1u && other < CONTAINERS && felt.wall.distance <= within {
            let beyond = felt.ball - (felt.wall.distance + feeler.radius) * normal;
            is_missed |= enclosure(beyond).surface.distance > 0.99 * feeler.radius;
        }
        if felt.wall.distance <= within && !is_missed {
            keep(Kept(felt.ball - feeler.radius * normal, gap, normal, 4u * other + face, vec3f(), 0.0));
        }
    }
}

fn surface_velocity(solid: u32, found: Kept) -> vec3f {
    return velocity_at(solid, found.point) + across(solids[at(solid)].surface_velocity.xyz, found.normal);
}

// Counts the contact among the body's, and returns its inverse mass.
fn counted(body: u32) -> f32 {
    if body == NO_BODY {
        return 0.0;
    }
    atomicAdd(&control.tallies[TALLY_WORDS * body + CONTACT_COUNT], 1u);
    return bodies[body].moves.w;
}

fn new_contact(own: u32, found: Kept) -> Contact {
    let other = found.key / 4u;
    let sides = vec2u(solids[at(own)].body, solids[at(other)].body);
    let lower = min(solids[at(own)].material, solids[at(other)].material).xyz;
    let material = select(lower, USUAL_MATERIAL, lower == vec3f(UNSET));
    let velocity = surface_velocity(own, found) - surface_velocity(other, found);
    let friction = select(material.z, material.y, length(across(velocity, found.normal)) <= resting_speed());
    let lightness = counted(sides.x) + counted(sides.y);
    let force = at_most_long(found.force, 2.0 * found.carried + params.body_acceleration / lightness);
    return Contact(
        found.point, found.gap, found.normal, material.x, velocity, friction, force, length(force),
        vec3f(), found.key, sides,
    );
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= arrayLength(&feelers) {
        return;
    }
    let feeler = feelers[i];
    let near = neighbours[feeler.solid];
    let start = to_world(solids[at(feeler.solid)].shape, feeler.start);
    let container = enclosure(start).solid;
    for (var slot = 0u; slot < CONTACTS_PER_FEELER; slot++) {
        kept[slot] = Kept(vec3f(), -ABSENT, vec3f(), NO_KEY, vec3f(), 0.0);
    }
    for (var other = next_listed(near, 0u); other < SOLIDS; other = next_listed(near, other + 1u)) {
        let is_own_share = feeler.share == NO_SHARE || ((other * 40503u) >> 8u) % SPHERE_SHARES == feeler.share;
        if is_own_share && (other >= CONTAINERS || other == container) {
            feel_solid(feeler, other, start);
        }
    }
    let first = CONTACTS_PER_FEELER * i;
    for (var old = first; old < first + CONTACTS_PER_FEELER; old++) {
        for (var slot = 0u; slot < CONTACTS_PER_FEELER && kept[slot].key != NO_KEY; slot++) {
            if contacts[old].key == kept[slot].key {
                kept[slot].force = contacts[old].force;
                kept[slot].carried = contacts[old].carried;
            }
        }
        contacts[old].key = NO_KEY;
    }
    for (var slot = 0u; slot < CONTACTS_PER_FEELER && kept[slot].key != NO_KEY; slot++) {
        contacts[first + slot] = new_contact(feeler.solid, kept[slot]);
        touching[atomicAdd(&control.contacts, 1u)] = first + slot;
    }
}
