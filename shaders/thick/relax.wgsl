// Implicit viscosity, one sweep: from each `guesses` to the `next`.
// Twin of `drag_between` and `Relaxing::relax` in src/physics/thick.rs.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> lists: array<vec2u>;
@group(1) @binding(2) var<storage> changes: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> relaxing: array<Relaxing>;

var<private> guess: vec3f;
var<private> force: vec3f;

fn meet(j: u32, apart: vec3f, unused: f32) {
    let relative = guess - guesses(j).xyz;
    force += weight_of(j, apart) * select(dot(relative, apart) * apart, relative, FLOODED);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= starts[params.slots] {
        return;
    }
    let position = positions(i).xyz;
    substance = substance_of(tag_at(i));
    guess = guesses(i).xyz;
    screen = screen_near(position);
    sweep(i, position);

    var own = relaxing[i];
    let middle = params.spectrum_middle;
    let half_width = params.spectrum_half_width;
    let residual = changes[i].xyz + params.gravity.xyz - guess + own.scale * (force - own.friction * guess);
    let gain = 1.0 / (2.0 * middle - half_width * own.ratio);
    own.change = gain * (half_width * own.ratio * own.change + 2.0 * own.care * residual);
    own.ratio = gain * half_width;
    relaxing[i] = own;
    set_next(i, vec4f(guess + own.change, 0.0));
}
