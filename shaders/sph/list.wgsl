// Lists each particle's neighbors, so that both sweeps evaluate the kernel only for those.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage, read_write> lists: array<vec2u>;
@group(1) @binding(2) var<storage, read_write> control: Control;

fn meet(apart: vec3f) {}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i < starts[params.slots] && !search(i, positions(i).xyz) {
        atomicMin(&control.crowded, params.number);
    }
}
