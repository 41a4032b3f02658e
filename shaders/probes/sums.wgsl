// Partial sums over all particles for each probe, which the host adds up in f64.
// Twin of `Sum` in src/physics/probes.rs. A file for each scheme defines `compute_probe_force`.

// The load on a solid about the shape's centre, or without a solid the particles in the shape, or
// their reach along that centre. A reach marks its first half in w.
struct Sum {
    shape: Shape,
    solid: u32,
    // Invocations for each sum.
    stride: u32,
    includes_pressure: u32,
    unused: u32,
}

struct Halves {
    first: vec4f,
    second: vec4f,
}

const NO_SOLID = 0xffffffffu;
const REACH = 0xfffffffeu;

@group(1) @binding(0) var<storage> places: array<vec4u>;
@group(1) @binding(1) var<storage> motions: array<vec4f>;
@group(1) @binding(2) var<storage> density_offsets: array<f32>;
@group(1) @binding(3) var<storage> changes: array<vec4f>;
@group(1) @binding(4) var<storage> starts: array<u32>;
@group(1) @binding(5) var<storage> sums: array<Sum>;
@group(1) @binding(6) var<storage, read_write> partials: array<Halves>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let item = item_index(invocation);
    if item >= arrayLength(&partials) {
        return;
    }
    let sum = sums[item / sums[0].stride];
    var halves = Halves();
    for (var i = item % sum.stride; i < starts[params.slots]; i += sum.stride) {
        let position = position_of(places[i]);
        let nearest = wrap(position, sum.shape.center.xyz - 0.5 * params.period.xyz);
        if sum.solid == NO_SOLID {
            halves.first.x += f32(surface(sum.shape, nearest).distance < 0.0);
        } else if sum.solid == REACH {
            let reach = dot(position, sum.shape.center.xyz);
            halves.second.x = select(max(halves.second.x, reach), reach, halves.first.x == 0.0);
            halves.first = vec4f(halves.first.x + 1.0, 0.0, 0.0, 1.0);
        } else {
            let acceleration = changes[i].xyz;
            let term = pressure_term(density_offsets[i], motions[i].w);
            let gained = select(0.0, params.ahead, THICK) * (acceleration + params.gravity.xyz);
            let force = compute_probe_force(sum, places[i], motions[i].xyz + gained, term, acceleration);
            halves.first += vec4f(force, 0.0);
            halves.second += vec4f(cross(nearest - sum.shape.center.xyz, force), 0.0);
        }
    }
    partials[item] = halves;
}
