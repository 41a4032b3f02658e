// The first sweep of an iteration: the change to each pressure, and the summed error. The host
// sends as many iterations as a step may take, and those that it does not need do nothing.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> lists: array<vec2u>;
@group(1) @binding(2) var<storage> density_offsets: array<f32>;
@group(1) @binding(3) var<storage, read_write> solving: array<Solving>;
@group(1) @binding(4) var<storage, read_write> control: Control;

// Errors add up as whole numbers, whose order does not matter. A workgroup's fit in one word.
const MOST_ERROR_UNITS = 2e6;

var<workgroup> group_error: atomic<u32>;
var<private> screen: Screen;
var<private> path: vec3f;
var<private> position: vec3f;
var<private> closing: f32;

// Twin of `Solving::body_rate` in src/physics/projection.rs.
fn meet_part(solid: u32, alone: vec4f, weight: f32) {
    let body = solids[at(solid)].body;
    let expected = twist_at(rates(body, plus(tallied(body), bodies[body].driven)), arm_to(body, position));
    closing += select(params.ahead, 0.0, holds_bodies()) * weight * dot(expected, alone.xyz);
}

fn meet(j: u32, apart: vec3f, unused: f32) {
    let gradient = visibility(screen, apart) * kernel_gradient(dot(apart, apart));
    closing += gradient * dot(path - paths(j).xyz, apart);
}

fn corrected(i: u32, iteration: u32) -> u32 {
    position = positions(i).xyz;
    path = paths(i).xyz;
    screen = screen_near(position);
    sweep(i, position);
    var own = solving[i];
    if own.extras[FREE] > 0.0 {
        meet_bodies(position, own.extras[FREE]);
    }
    let error = correct(&own, iteration, density_offsets[i], path, closing);
    solving[i].pressure = own.pressure;
    set_changed(i, vec4f(position, own.pressure.change));
    return u32(min(error * UNITS_PER_TOLERANCE / tolerance(iteration) + 0.5, MOST_ERROR_UNITS));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    let iteration = control.next;
    if i == 0u {
        control.in_hand = iteration;
    }
    if invocation.lane == 0u {
        atomicStore(&group_error, 0u);
    }
    workgroupBarrier();
    if iteration != SOLVED && i < starts[params.slots] {
        atomicAdd(&group_error, corrected(i, iteration));
    }
    workgroupBarrier();
    if invocation.lane == 0u && iteration != SOLVED {
        let error = atomicLoad(&group_error);
        if atomicAdd(&control.error_low, error) > ~error {
            atomicAdd(&control.error_high, 1u);
        }
    }
}
