// Contacts, 2 of 4, in each round: each bead's earliest impact.

// Not zero where a bead's own path or a neighbour's has changed since it chose.
@group(1) @binding(7) var<storage, read_write> stale: array<atomic<u32>>;

var<private> best: f32;
var<private> tie: u32;
var<private> choice: u32;

fn meet(other: u32) {
    let found = rank(impact_of(own, path_in(other)));
    let key = own.id ^ places[other].w;
    if found < best || (found == best && key < tie) {
        best = found;
        tie = key;
        choice = other;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let slot = begin(invocation);
    if !is_taken(slot) {
        return;
    }
    if setting.job == AGAIN && atomicLoad(&stale[slot]) == 0u {
        return;
    }
    atomicStore(&stale[slot], 0u);
    own = path_in(slot);
    let wall = rebound(own);
    best = rank(wall);
    choice = select(NOTHING, A_SOLID, wall.happens);
    meet_listed(slot);
    // As two halves, since the bits of a whole number need not be those of a float.
    paths[cell(CHOICES, slot)] = vec4f(f32(choice >> 16u), f32(choice & 0xffffu), 0.0, 0.0);
}
