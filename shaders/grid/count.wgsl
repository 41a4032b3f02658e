// Sort, 1 of 6: count each slot's particles. A particle's rank there differs from run to run.

@group(1) @binding(0) var<storage> places: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;
@group(1) @binding(2) var<storage, read_write> ranks: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= params.capacity {
        return;
    }
    let place = places[i];
    if place.w != REMOVED {
        ranks[i] = atomicAdd(&counts[slot_of(position_of(place))], 1u);
    }
}
