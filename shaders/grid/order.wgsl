// Sort, 6 of 6: copy the particles back with each slot in the order of the ids, so that every sum
// over neighbours, and with it the whole run, repeats bit for bit.

@group(1) @binding(0) var<storage> spare_motions: array<vec4f>;
@group(1) @binding(1) var<storage> starts: array<u32>;
@group(1) @binding(2) var<storage, read_write> places: array<vec4u>;
@group(1) @binding(3) var<storage, read_write> motions: array<vec4f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= starts[params.slots] {
        if i < params.capacity {
            places[i] = vec4u(0u, 0u, 0u, REMOVED);
            clear_attributes(i);
        }
        return;
    }
    let place = spare_places(i);
    let slot = slot_of(position_of(place));
    let first = starts[slot];
    let end = starts[slot + 1u];
    // A slot too crowded to loop over stays as it is; the density stage reports it.
    var ordered = i;
    if end - first <= MOST_CANDIDATES {
        ordered = first;
        for (var j = first; j < end; j++) {
            ordered += u32(spare_places(j).w < place.w);
        }
    }
    places[ordered] = place;
    set_positions(ordered, place);
    let motion = spare_motions[i];
    motions[ordered] = motion;
    order_attributes(i, ordered, motion);
}
