// The second sweep of an iteration: what the changes of pressure do, and whether to go on.
// Twin of `Solving::push` in src/physics/projection.rs. Here `positions` also give the changes.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> lists: array<vec2u>;
@group(1) @binding(2) var<storage> solving: array<Solving>;
@group(1) @binding(3) var<storage, read_write> motions: array<vec4f>;
@group(1) @binding(4) var<storage, read_write> changes: array<vec4f>;
@group(1) @binding(5) var<storage, read_write> control: Control;

var<private> screen: Screen;
var<private> own: vec4f;
var<private> pairs: vec3f;

// Twin of `Solving::push_bodies`.
fn meet_part(solid: u32, alone: vec4f, weight: f32) {
    add_force(solids[at(solid)].body, own.xyz, -own.w * weight * alone.xyz);
}

fn meet(j: u32, apart: vec3f, other_change: f32) {
    let gradient = visibility(screen, apart) * kernel_gradient(dot(apart, apart));
    pairs -= (own.w + other_change) * gradient * apart;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    let iteration = control.in_hand;
    if iteration == SOLVED {
        return;
    }
    let living = starts[params.slots];
    if i == 0u {
        let low = f32(atomicExchange(&control.error_low, 0u));
        let error = low + 4294967296.0 * f32(atomicExchange(&control.error_high, 0u));
        let mean = error / (UNITS_PER_TOLERANCE * f32(max(living, 1u)));
        control.next = next_iteration(iteration, mean);
        control.is_choked = u32(mean * DENSITY_TOLERANCE > CHOKING_ERROR);
        control.iterations++;
        atomicAdd(&control.steps, u32(control.next == SOLVED));
    }
    if i >= living {
        return;
    }
    own = positions(i);
    screen = screen_near(own.xyz);
    sweep(i, own.xyz);
    if BODIES > 0u && solving[i].extras[FREE] > 0.0 {
        meet_bodies(own.xyz, solving[i].extras[FREE]);
    }
    let forgotten = select(0.0, own.w, is_density(iteration));
    let mobility = select(1.0, solving[i].extras[MOBILITY], MIXED);
    let change = changes[i] + vec4f(mobility * (pairs - own.w * solving[i].wall.xyz), -forgotten);
    let motion = motions[i];
    changes[i] = change;
    motions[i] = vec4f(motion.xyz, motion.w + own.w);
    set_paths(i, vec4f(path_velocity(motion.xyz, change.xyz), 0.0));
}
