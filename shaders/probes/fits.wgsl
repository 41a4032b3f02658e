// The normal equations of a linear fit around each point. Twin of `Fit` in src/physics/probes.rs.

struct Fit {
    moments: mat4x4f,
    fields: mat4x4f,
}

@group(1) @binding(0) var<storage> places: array<vec4u>;
@group(1) @binding(1) var<storage> motions: array<vec4f>;
@group(1) @binding(2) var<storage> density_offsets: array<f32>;
@group(1) @binding(3) var<storage> changes: array<vec4f>;
@group(1) @binding(4) var<storage> starts: array<u32>;
@group(1) @binding(5) var<storage> points: array<vec4f>;
@group(1) @binding(6) var<storage, read_write> fits: array<Fit>;

fn outer(column: vec4f, row: vec4f) -> mat4x4f {
    return mat4x4f(column * row.x, column * row.y, column * row.z, column * row.w);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= arrayLength(&points) {
        return;
    }
    let point = points[i].xyz;
    let screen = screen_near(point);
    var fit = Fit();
    for (var walk = walk_around(point); has_candidates(walk);) {
        let range = next_candidates(&walk);
        for (var j = range.x; j < range.y; j++) {
            let apart = walk.position - position_of(places[j]);
            let r2 = dot(apart, apart);
            if r2 < RADIUS * RADIUS {
                let basis = vec4f(-apart, 1.0);
                let weighted = visibility(screen, apart) * kernel_value(r2) * basis;
                let velocity = caught_up(motions[j].xyz, changes[j].xyz);
                let fields = vec4f(velocity, gauge_pressure(density_offsets[j], motions[j].w, places[j].w));
                fit.moments += outer(weighted, basis);
                fit.fields += outer(weighted, fields);
            }
        }
    }
    fits[i] = fit;
}
