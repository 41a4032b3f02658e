// Partial sums and maxima over the living particles, which the host adds up in f64.
// Twin of `Totals` in src/physics/solver.rs.

struct Partial {
    // The positions times the masses, and then the masses.
    position: vec4f,
    speed_squared: f32,
    compression: f32,
    max_speed_squared: f32,
    max_compression: f32,
    // Twin of `FlowSums` in src/physics/scheme.rs: its first three fields, and then the other four.
    flow: vec4f,
    interior_flow: vec4f,
}

@group(1) @binding(0) var<storage> places: array<vec4u>;
@group(1) @binding(1) var<storage> motions: array<vec4f>;
@group(1) @binding(2) var<storage> density_offsets: array<f32>;
@group(1) @binding(3) var<storage> changes: array<vec4f>;
@group(1) @binding(4) var<storage> starts: array<u32>;
@group(1) @binding(5) var<storage> shifts: array<vec4f>;
@group(1) @binding(6) var<storage, read_write> partials: array<Partial>;
@group(1) @binding(7) var<storage, read_write> control: Control;

fn add_flow(sums: ptr<function, Partial>, i: u32, velocity: vec3f) {
    let substance = substance_of(places[i].w);
    let relative = velocity - params.frame_velocity.xyz;
    let speed_squared = substance.mass * dot(relative, relative);
    let pressure = motions[i].w;
    let support = abs(pressure) / max(BALLISTIC_PRESSURE * speed_squared, 1e-20);
    let mach_squared = speed_squared / (params.sound_speed * params.sound_speed);
    let mach_fourth = mach_squared * mach_squared;
    let ballistic = max(1.0 - support, 0.0);
    sums.flow = vec4f(sums.flow.xy + vec2f(pressure, speed_squared), max(sums.flow.z, speed_squared), 0.0);
    sums.interior_flow += shifts[i].w * vec4f(1.0, mach_fourth * mach_fourth, ballistic, ballistic * sqrt(speed_squared));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let first = item_index(invocation);
    let stride = arrayLength(&partials);
    if first >= stride {
        return;
    }
    let living = starts[params.slots];
    if first == 0u {
        control.living = living;
    }
    var sums = Partial();
    for (var i = first; i < living; i += stride) {
        let velocity = caught_up(motions[i].xyz, changes[i].xyz);
        let speed_squared = dot(velocity, velocity);
        let compression = max(density_offsets[i], 0.0);
        let mass = substance_of(places[i].w).mass;
        sums.position += mass * vec4f(position_of(places[i]), 1.0);
        sums.speed_squared += mass * speed_squared;
        sums.compression += compression;
        sums.max_speed_squared = max(sums.max_speed_squared, speed_squared);
        sums.max_compression = max(sums.max_compression, compression);
        if CORRECTED {
            add_flow(&sums, i, velocity);
        }
    }
    partials[first] = sums;
}
