// Sort, 3 of 6: one workgroup turns the blocks' totals into the sum of all blocks before each.
// Even the largest table takes it only a few hundred rounds.

@group(1) @binding(0) var<storage, read_write> block_sums: array<vec4u>;

@compute @workgroup_size(SCAN_LANES)
fn main(invocation: Invocation) {
    let blocks = params.slots / (4u * SCAN_LANES) + 1u;
    var carried = 0u;
    for (var first = 0u; 4u * first < blocks; first += SCAN_LANES) {
        let i = first + invocation.lane;
        var totals = vec4u();
        if 4u * i < blocks {
            totals = select(vec4u(), block_sums[i], 4u * i + vec4u(0u, 1u, 2u, 3u) < vec4u(blocks));
        }
        let sums = running(totals);
        let scanned = scan_workgroup(invocation.lane, sums.w);
        if 4u * i < blocks {
            block_sums[i] = carried + scanned.x + sums - totals;
        }
        carried += scanned.y;
    }
}
