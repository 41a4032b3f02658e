// A running sum across one workgroup of SCAN_LANES, in two levels of short serial sums.

const SCAN_RUN = 8u;

var<workgroup> lane_sums: array<u32, SCAN_LANES>;
var<workgroup> run_sums: array<u32, SCAN_LANES / SCAN_RUN>;

// The sum of `value` over the lanes before this one, and over all lanes.
fn scan_workgroup(lane: u32, value: u32) -> vec2u {
    lane_sums[lane] = value;
    workgroupBarrier();
    let run = lane / SCAN_RUN;
    var before = 0u;
    for (var other = run * SCAN_RUN; other < lane; other++) {
        before += lane_sums[other];
    }
    if lane % SCAN_RUN == SCAN_RUN - 1u {
        run_sums[run] = before + value;
    }
    workgroupBarrier();
    var total = 0u;
    for (var other = 0u; other < SCAN_LANES / SCAN_RUN; other++) {
        before += select(0u, run_sums[other], other < run);
        total += run_sums[other];
    }
    return vec2u(before, total);
}

// The running sums within a vector, each with its own component.
fn running(v: vec4u) -> vec4u {
    return vec4u(v.x, v.x + v.y, v.x + v.y + v.z, v.x + v.y + v.z + v.w);
}
