// Solids, 3 of 4: one word of a set of solids. The sets are those that each solid may touch, and
// then those of the slabs. Twin of `neighbours` in src/physics/touch.rs, and of `Slabs::new`.

@group(1) @binding(0) var<storage> boxes: array<Boxes>;
@group(1) @binding(1) var<storage, read_write> neighbours: array<u32>;
// The four words of the scale, and then the sets.
@group(1) @binding(2) var<storage, read_write> slab_words: array<u32>;

const WORDS = 8u;

fn may_touch(own: u32, other: u32) -> bool {
    let a = boxes[own].touched;
    let b = boxes[other].touched;
    let overlap = all(max(a.min.xyz, b.min.xyz) <= min(a.max.xyz, b.max.xyz));
    let is_near = select(overlap, boxes[own].is_at_wall != 0u, other < CONTAINERS);
    return is_near && solids[at(own)].body != solids[at(other)].body;
}

fn is_in_slab(slab: u32, solid: u32) -> bool {
    let axis = vec3f(vec3u(slab / SLABS) == vec3u(0u, 1u, 2u));
    let felt = boxes[solid].felt;
    let along = vec2f(dot(felt.min.xyz, axis), dot(felt.max.xyz, axis));
    let ends = clamp(floor(along * bitcast<f32>(slab_words[0])), vec2f(-1e9), vec2f(1e9));
    return solid >= CONTAINERS && f32((slab - bitcast<u32>(i32(ends.x))) % SLABS) <= ends.y - ends.x;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    // Words that hold no solid stay zero.
    let used = (SOLIDS + 31u) / 32u;
    let list = item_index(invocation) / used;
    let word = item_index(invocation) % used;
    let end = min(SOLIDS, 32u * word + 32u);
    var bits = 0u;
    if list < SOLIDS {
        for (var solid = 32u * word; solid < end; solid++) {
            bits |= u32(may_touch(list, solid)) << (solid % 32u);
        }
        neighbours[WORDS * list + word] = bits;
    } else if HAS_SLABS && list < SOLIDS + 3u * SLABS {
        for (var solid = 32u * word; solid < end; solid++) {
            bits |= u32(is_in_slab(list - SOLIDS, solid)) << (solid % 32u);
        }
        slab_words[4u + WORDS * (list - SOLIDS) + word] = bits;
    }
}
