// What the device does at best: a plain copy, and nothing but arithmetic.

@group(0) @binding(0) var<storage> source: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> copied: array<vec4f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    copied[id.x] = source[id.x];
}

// Eight chains that do not wait for each other, of 8 multiplies and adds each.
fn chains(v: mat2x4f, factor: vec4f) -> mat2x4f {
    var a = v[0];
    var b = v[1];
    a = fma(fma(fma(fma(a, factor, factor), factor, factor), factor, factor), factor, factor);
    b = fma(fma(fma(fma(b, factor, factor), factor, factor), factor, factor), factor, factor);
    a = fma(fma(fma(fma(a, factor, factor), factor, factor), factor, factor), factor, factor);
    b = fma(fma(fma(fma(b, factor, factor), factor, factor), factor, factor), factor, factor);
    return mat2x4f(a, b);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn compute(@builtin(global_invocation_id) id: vec3u) {
    let start = source[id.x];
    let factor = vec4f(start.x + 0.5);
    var v = mat2x4f(start, start + 1.0);
    for (var round = 0u; round < ROUNDS; round++) {
        v = chains(chains(chains(chains(v, factor), factor), factor), factor);
    }
    copied[id.x] = v[0] + v[1];
}
