// Partial sums over the beads, which the host adds up in f64.
// Twin of `BeadTotals` in src/physics/beads.rs.

struct BeadPartial {
    // And then the mass.
    moment: vec4f,
    weight: f32,
    kinetic_energy: f32,
    potential_energy: f32,
    max_speed_squared: f32,
    count: u32,
    sparks: u32,
    unused: vec2u,
}

@group(1) @binding(0) var<storage> beads: array<Bead>;
@group(1) @binding(1) var<storage> kinds: array<Kind>;
@group(1) @binding(2) var<storage> links: array<vec4u>;
@group(1) @binding(3) var<storage> loads: array<vec4i>;
@group(1) @binding(4) var<storage, read_write> partials: array<BeadPartial>;

fn distance_to(own: Bead, other: u32) -> f32 {
    return length((beads[other].anchor - own.anchor) + (beads[other].offset - own.offset));
}

fn potential_energy(id: u32, own: Bead) -> f32 {
    var potential = -kinds[own.kind].weight * dot(params.gravity.xyz, own.anchor + own.offset);
    for (var other = 0u; GRAVITATING && other < setting.balls; other++) {
        let apart = max(length(vec2f(distance_to(own, other), setting.softening)), 1e-9);
        let depth = setting.gravitation * kinds[beads[other].kind].mass / apart;
        potential -= select(depth, 0.0, other == id || beads[other].life == GONE)
            * select(1.0, 0.5, id < setting.balls);
    }
    var energy = kinds[own.kind].mass * potential;
    for (var index = first_link(id); index < first_link(id + 1u); index++) {
        let link = link_at(index);
        let stretch = distance_to(own, link.other) - link.length;
        energy += select(0.25 * link.stiffness * stretch * stretch, 0.0, link.is_cord && stretch < 0.0);
    }
    return energy;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let first = begin(invocation);
    let stride = arrayLength(&partials);
    if first >= stride {
        return;
    }
    var sums = BeadPartial();
    for (var id = first; id < setting.count; id += stride) {
        let own = beads[id];
        let mass = kinds[own.kind].mass;
        if own.life == GONE || kinds[own.kind].style >= SPARKS {
            sums.sparks += u32(own.life != GONE);
            continue;
        }
        var velocity = own.velocity + own.borne.xyz;
        if WET {
            velocity += params.lag * kinds[own.kind].inverse_mass * kinds[own.kind].load_unit
                * vec3f(loads[id].xyz);
        }
        sums.count += u32(id < setting.tangible);
        sums.moment += mass * vec4f(own.anchor + own.offset, 1.0);
        sums.weight += mass * kinds[own.kind].weight;
        sums.kinetic_energy += 0.5 * mass * dot(velocity, velocity);
        sums.potential_energy += potential_energy(id, own);
        sums.max_speed_squared = max(sums.max_speed_squared, dot(velocity, velocity));
    }
    partials[first] = sums;
}
