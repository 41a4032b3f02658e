// The records of the liquid.

@group(0) @binding(2) var<storage> places: array<vec4u>;
@group(0) @binding(3) var<storage> motions: array<vec4f>;
@group(0) @binding(4) var<storage> density_offsets: array<f32>;

const REMOVED = 0xffffffffu;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= scale.firsts.x {
        return;
    }
    let place = places[i];
    var record = Record();
    if place.w != REMOVED {
        record = record_of(bitcast<vec3f>(place.xyz), 0.5, motions[i].xyz, place.w >> scale.liquid_bits);
        record.liquid = place.w & ((1u << scale.liquid_bits) - 1u);
        record.density = scale.densities[record.liquid / 4u][record.liquid % 4u] * (1.0 + density_offsets[i]);
    }
    records[i] = record;
}
