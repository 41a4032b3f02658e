// Sort, 4 of 6: write where each slot's particles start, and clear the counts for the next sort.
// The entry after the last, starts[slots], is the number of living particles.

@group(1) @binding(0) var<storage> block_sums: array<u32>;
@group(1) @binding(1) var<storage, read_write> counts: array<vec4u>;
@group(1) @binding(2) var<storage, read_write> starts: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if 4u * i <= params.slots {
        starts[i] = block_sums[i / SCAN_LANES] + counts[i];
        counts[i] = vec4u();
    }
}
