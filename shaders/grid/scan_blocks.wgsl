// Sort, 2 of 6: turn each count into the sum of those before it in its block, and note the block's
// total. The table has four empty slots after its last.

@group(1) @binding(0) var<storage, read_write> counts: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> block_sums: array<u32>;

@compute @workgroup_size(SCAN_LANES)
fn main(invocation: Invocation) {
    let block = group_index(invocation);
    let i = block * SCAN_LANES + invocation.lane;
    let in_table = 4u * i <= params.slots;
    var own = vec4u();
    if in_table {
        own = counts[i];
    }
    let sums = running(own);
    let scanned = scan_workgroup(invocation.lane, sums.w);
    if in_table {
        counts[i] = scanned.x + sums - own;
        if invocation.lane == 0u {
            block_sums[block] = scanned.y;
        }
    }
}
