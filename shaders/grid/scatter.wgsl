// Sort, 5 of 6: copy the living particles into the order of their slots.

@group(1) @binding(0) var<storage> places: array<vec4u>;
@group(1) @binding(1) var<storage> motions: array<vec4f>;
@group(1) @binding(2) var<storage> ranks: array<u32>;
@group(1) @binding(3) var<storage> starts: array<u32>;
@group(1) @binding(4) var<storage, read_write> spare_motions: array<vec4f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= params.capacity {
        return;
    }
    let place = places[i];
    if place.w != REMOVED {
        let sorted = starts[slot_of(position_of(place))] + ranks[i];
        set_spare_places(sorted, place);
        spare_motions[sorted] = motions[i];
        scatter_attributes(i, sorted);
    }
}
