// Clears the liquid's loads on the beads.

@group(1) @binding(0) var<storage, read_write> loads: array<vec4i>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let id = item_index(invocation);
    if id < arrayLength(&loads) {
        loads[id] = vec4i();
    }
}
