// The particles that a program adds, as candidates: see pour/born.wgsl.

struct Arrivals {
    count: u32,
    first_id: u32,
    capacity: u32,
    each: array<Born>,
}

@group(1) @binding(0) var<storage> arrivals: Arrivals;

const LEAST_GAP = ADDED_GAP;
const LEAST_CLEARANCE = ADDED_CLEARANCE;

fn candidates() -> u32 {
    return arrivals.count;
}

fn first_id_and_capacity() -> vec2u {
    return vec2u(arrivals.first_id, arrivals.capacity);
}

fn is_due(i: u32) -> bool {
    return true;
}

fn born(i: u32) -> Born {
    return arrivals.each[i];
}
