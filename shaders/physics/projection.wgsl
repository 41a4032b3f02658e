// The pressure of DFSPH. Twin of src/physics/projection.rs.

// An iteration is its solve, plus its number within that.
const DENSITY_SOLVE = 0x10000u;
const SOLVED = 0x20000u;
const UNITS_PER_TOLERANCE = 256.0;

struct Pressure {
    yielding: f32,
    term: f32,
    change: f32,
}

// The part of the kernel that the solids leave, if a free body is among them, and else zero. Only
// with several liquids is there room for one over the particle's mass.
const FREE = 0u;
const MOBILITY = select(0u, 1u, MIXED);
alias Extras = array<f32, MOBILITY + 1u>;

struct Solving {
    // The gradient of the walls' share, and the rate at which their own motion changes the share.
    wall: vec4f,
    pressure: Pressure,
    extras: Extras,
}

fn is_density(iteration: u32) -> bool {
    return iteration >= DENSITY_SOLVE;
}

fn tolerance(iteration: u32) -> f32 {
    return select(DIVERGENCE_TOLERANCE, DENSITY_TOLERANCE, is_density(iteration));
}

// `error` is the mean over the particles, in tolerances.
fn next_iteration(last: u32, error: f32) -> u32 {
    let number = last % DENSITY_SOLVE + 1u;
    let most = select(params.most_iterations.x, params.most_iterations.y, is_density(last));
    if number < params.least_iterations || (number < most && error > 1.0) {
        return last + 1u;
    }
    return select(DENSITY_SOLVE, SOLVED, is_density(last));
}

fn correct(own: ptr<function, Solving>, iteration: u32, offset: f32, path: vec3f, closing: f32) -> f32 {
    let term = select(own.pressure.term, 0.0, iteration == DENSITY_SOLVE);
    let mended = min(offset, select(0.0, MOST_MENDED, is_density(iteration)));
    let residual = mended + params.ahead * (closing + dot(path, own.wall.xyz) + own.wall.w);
    let scale = own.pressure.yielding / (params.ahead * params.ahead);
    let twice = 2.0 * f32(iteration % DENSITY_SOLVE);
    let momentum = min((twice - 1.0) / (twice + 3.0), MOST_MOMENTUM);
    let gain = 2.0 * (1.0 + momentum) / STIFFEST_WAVE;
    var change = max(gain * scale * residual + max(momentum, 0.0) * own.pressure.change, -term);
    if NOZZLES > 0u && is_density(iteration) {
        let mobility = select(1.0, own.extras[MOBILITY], MIXED);
        change = min(change, MOST_MENDING / (mobility * params.ahead * params.ahead) - term);
    }
    own.pressure = Pressure(own.pressure.yielding, term + change, change);
    return abs(max(residual, -term / scale));
}

fn path_velocity(velocity: vec3f, acceleration: vec3f) -> vec3f {
    return params.keep * velocity + params.ahead * (acceleration + params.gravity.xyz);
}
