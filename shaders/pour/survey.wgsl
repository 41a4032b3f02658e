// Pouring, 1 of 2: which candidates are due, and have room.
// Twin of `Openings::admit` in src/physics/openings.rs.

@group(1) @binding(1) var<storage> places: array<vec4u>;
@group(1) @binding(2) var<storage> starts: array<u32>;
@group(1) @binding(3) var<storage, read_write> verdicts: array<u32>;

// A particle that is too near counts as more than a full kernel.
fn kernels(point: vec3f) -> f32 {
    let screen = screen_near(point);
    var sum = 0.0;
    for (var walk = walk_around(point); has_candidates(walk) && sum <= MOST_FILL;) {
        let range = next_candidates(&walk);
        for (var j = range.x; j < range.y; j++) {
            let apart = walk.position - position_of(places[j]);
            let squared_gap = dot(apart, apart);
            let crowding = select(kernel_value(squared_gap), 2.0, squared_gap < LEAST_GAP * LEAST_GAP);
            sum += visibility(screen, apart) * crowding;
        }
    }
    return sum;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= candidates() {
        return;
    }
    var verdict = IDLE;
    if is_due(i) {
        let position = born(i).position;
        let has_room = is_in_domain(position) && nearest_surface(position).distance >= LEAST_CLEARANCE
            && kernels(position) + wall_share(position).w <= MOST_FILL;
        verdict = select(BLOCKED, WANTED, has_room);
    }
    verdicts[i] = verdict;
}
