// Contacts, 1 of 4: each bead's path, and the beads that it may meet. With large balls it runs
// again, to close their lists.

@group(1) @binding(7) var<storage, read_write> phases: array<Phase>;

// Of a closeness, in whole numbers.
const CLOSE = 65536.0;

var<private> own_slot: u32;
var<private> listed: u32;
var<private> close: u32;

fn count_index(large: u32) -> u32 {
    return TALLY_WORDS * BODIES + large - params.capacity;
}

// Twin of `closeness` in src/physics/impact.rs.
fn count_closeness(other: u32) {
    close += u32(CLOSE * saturate(1.5 - 2.0 * gap_between(own_slot, other) / setting.skin));
}

fn meet(other: u32) {
    if is_large(other) {
        let place = atomicAdd(&control.tallies[count_index(other)], 1u);
        if place < LARGE_ROOM {
            lists[list_index(other, place)] = own_slot;
        }
    }
    if listed < BEAD_LIST_ROOM && !is_large(own_slot) {
        lists[cell(listed, own_slot)] = other;
    }
    listed++;
    count_closeness(other);
}

fn close_large_list(slot: u32) {
    let count = atomicExchange(&control.tallies[count_index(slot)], 0u);
    if count >= LARGE_ROOM {
        atomicMin(&control.crowded, params.number);
    }
    let length = min(count, LARGE_ROOM - 1u);
    lists[list_index(slot, length)] = NOTHING;
    for (var place = 0u; place < length; place++) {
        count_closeness(lists[list_index(slot, place)]);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let slot = begin(invocation);
    let is_again = LARGE_BALLS > 0u && setting.job == AGAIN;
    if !is_taken(slot) || (is_again && !is_large(slot)) {
        return;
    }
    own_slot = slot;
    if is_again {
        close_large_list(slot);
    } else if !search(slot) {
        atomicMin(&control.crowded, params.number);
    }
    if listed != BEAD_LIST_ROOM && !is_large(slot) {
        let fits = listed < BEAD_LIST_ROOM;
        lists[cell(select(0u, listed, fits), slot)] = select(NO_ROOM, NOTHING, fits);
    }
    let id = places[slot].w;
    own = new_path(position_of(places[slot]), id, u32(motions[slot].w), motions[slot].xyz,
        phases[phase_index(END, id)]);
    own.lightness *= max(SHARING * f32(close) / CLOSE, 1.0);
    set_path(slot, own);
}
