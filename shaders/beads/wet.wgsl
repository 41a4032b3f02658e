// What balls and nodes do to each particle of the liquid, and it to them. The force stage adds to
// what this leaves in `changes`. Twin of src/physics/wetting.rs.

@group(1) @binding(0) var<storage> particles: array<vec4u>;
@group(1) @binding(1) var<storage> particle_motions: array<vec4f>;
@group(1) @binding(2) var<storage> places: array<vec4u>;
@group(1) @binding(3) var<storage> starts: array<u32>;
@group(1) @binding(4) var<storage> beads: array<Bead>;
@group(1) @binding(5) var<storage> kinds: array<Kind>;
@group(1) @binding(6) var<storage, read_write> changes: array<vec4f>;
// Whole numbers, whose order does not matter; four for each bead.
@group(1) @binding(7) var<storage, read_write> loads: array<atomic<i32>>;

fn wet_push(id: u32, position: vec3f, velocity: vec3f) -> vec3f {
    let bead = beads[id];
    let apart = (position - bead.anchor) - bead.offset;
    let size = length(apart);
    let overlap = kinds[bead.kind].wet_radius - size;
    if overlap <= 0.0 {
        return vec3f();
    }
    let normal = apart / max(size, 1e-6);
    let closing = setting.longest_step * dot(f32(!holds_bodies()) * bead.velocity - velocity, normal);
    let push = kinds[bead.kind].wet_stiffness * saturate(overlap + min(closing, MOST_WET_DAMPING * overlap))
        * normal;
    let units = vec3i(round(-push / kinds[bead.kind].load_unit));
    atomicAdd(&loads[4u * id], units.x);
    atomicAdd(&loads[4u * id + 1u], units.y);
    atomicAdd(&loads[4u * id + 2u], units.z);
    return push;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = begin(invocation);
    if i >= arrayLength(&particles) || particles[i].w == REMOVED {
        return;
    }
    var sum = vec3f();
    for (var slot = params.capacity; LARGE_BALLS > 0u && slot < setting.tangible; slot++) {
        if places[slot].w != REMOVED {
            sum += wet_push(places[slot].w, position_of(particles[i]), particle_motions[i].xyz);
        }
    }
    var candidates = 0u;
    for (var walk = walk_around(position_of(particles[i])); has_candidates(walk)
        && candidates <= MOST_CANDIDATES;) {
        let range = next_candidates(&walk);
        candidates += range.y - range.x;
        for (var slot = range.x; slot < range.y; slot++) {
            let apart = walk.position - position_of(places[slot]);
            if dot(apart, apart) < RADIUS * RADIUS {
                sum += wet_push(places[slot].w, walk.position, particle_motions[i].xyz);
            }
        }
    }
    changes[i] = vec4f(sum, 0.0);
}
