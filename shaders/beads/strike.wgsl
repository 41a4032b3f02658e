// Contacts, 3 of 4, in each round: the impacts that were chosen. Of two beads that chose each other,
// the first does the work for both, and no other reads their paths.

@group(1) @binding(7) var<storage, read_write> stale: array<atomic<u32>>;

fn meet(other: u32) {
    atomicStore(&stale[other], 1u);
}

fn choice_of(slot: u32) -> u32 {
    let halves = vec2u(paths[cell(CHOICES, slot)].xy);
    return (halves.x << 16u) | halves.y;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let slot = begin(invocation);
    if !is_taken(slot) {
        return;
    }
    let choice = choice_of(slot);
    if choice == NOTHING || (choice != A_SOLID && choice_of(choice) != slot) {
        return;
    }
    if choice == A_SOLID {
        own = path_in(slot);
        let impact = rebound(own);
        if impact.happens {
            set_path(slot, rebounded(own, impact));
        }
    } else if slot < choice {
        own = path_in(slot);
        let other = path_in(choice);
        let impact = impact_of(own, other);
        if impact.happens {
            set_path(slot, struck(own, other, impact, 1.0));
            set_path(choice, struck(other, own, impact, -1.0));
        }
    }
    meet(slot);
    meet_listed(slot);
}
