// For `compare`: a fingerprint of each particle's neighbours. Twin of `Neighbours` in
// src/physics/solver.rs.

@group(1) @binding(0) var<storage> places: array<vec4u>;
@group(1) @binding(1) var<storage> starts: array<u32>;
@group(1) @binding(2) var<storage, read_write> fingerprints: array<vec2u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= starts[params.slots] {
        return;
    }
    let position = position_of(places[i]);
    var found = vec2u();
    for (var walk = walk_around(position); has_candidates(walk);) {
        let range = next_candidates(&walk);
        for (var j = range.x; j < range.y; j++) {
            let apart = walk.position - position_of(places[j]);
            if dot(apart, apart) < RADIUS * RADIUS {
                let mixed = (places[j].w + 1u) * 0x9e3779b1u;
                found += vec2u(1u, (mixed ^ (mixed >> 15u)) * 0x85ebca77u);
            }
        }
    }
    fingerprints[i] = found;
}
