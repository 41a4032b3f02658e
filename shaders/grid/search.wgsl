// The first sweep of a step, which finds the neighbours in the grid and lists them. The stage that
// includes this defines `meet`, which must add nothing for a particle beyond the kernel.

// Returns false, part of the way, if the candidates are too many to loop over.
fn search(i: u32, position: vec3f) -> bool {
    var candidates = 0u;
    var runs = 0u;
    for (var walk = walk_around(position); has_candidates(walk);) {
        let range = next_candidates(&walk);
        if candidates > MOST_CANDIDATES {
            break;
        }
        candidates += range.y - range.x;
        var hits = 0u;
        var bit = 1u;
        // The kernel is zero beyond its radius, and cheaper than a branch that lanes disagree on.
        for (var j = range.x; j < range.y; j++) {
            let apart = walk.position - positions(j).xyz;
            meet(apart);
            hits |= select(0u, bit, dot(apart, apart) < RADIUS * RADIUS);
            bit <<= 1u;
        }
        if LIST_ROOM > 0u && hits != 0u {
            if runs < LIST_ROOM {
                lists[run_index(i, runs)] = vec2u(range.x, hits);
            }
            runs++;
        }
    }
    if LIST_ROOM > 0u && runs != LIST_ROOM {
        let fits = runs < LIST_ROOM;
        lists[run_index(i, select(0u, runs, fits))] = select(NO_LIST, vec2u(), fits);
    }
    return candidates <= MOST_CANDIDATES;
}
