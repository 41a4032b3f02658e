// A later sweep of a step: over a particle's list, or without one over the grid again. Both meet
// the same neighbours in the same order. The stage that includes this defines `meet`, which is
// given a neighbour's index, xᵢ − xⱼ, and the fourth number of its position.

// With one liquid nothing needs it, and it is not loaded.
fn tag_at(i: u32) -> u32 {
    if !MIXED {
        return 0u;
    }
    return positions_bits(i).w;
}

fn sweep(i: u32, position: vec3f) {
    if LIST_ROOM == 0u {
        sweep_grid(position);
        return;
    }
    var run = lists[i];
    if run.x == NO_LIST.x {
        sweep_grid(position);
    }
    // One flat loop, so that a lane with a short run does not wait for those with long ones.
    for (var next = 1u; run.y != 0u;) {
        let j = run.x + firstTrailingBit(run.y);
        run.y &= run.y - 1u;
        if run.y == 0u && next < LIST_ROOM {
            run = lists[run_index(i, next)];
            next++;
        }
        let other = positions(j);
        meet(j, shortest(position - other.xyz), other.w);
    }
}

fn sweep_grid(position: vec3f) {
    var candidates = 0u;
    for (var walk = walk_around(position); has_candidates(walk) && candidates <= MOST_CANDIDATES;) {
        let range = next_candidates(&walk);
        candidates += range.y - range.x;
        for (var j = range.x; j < range.y; j++) {
            let other = positions(j);
            let apart = walk.position - other.xyz;
            if dot(apart, apart) < RADIUS * RADIUS {
                meet(j, apart, other.w);
            }
        }
    }
}
