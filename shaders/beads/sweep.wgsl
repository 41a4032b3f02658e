// One sweep of an integrator. Twin of src/physics/integrator.rs. The columns that it writes are not
// those that it reads of other beads.

// Of the sizes that enter a step: what f32 may lose.
const ROUNDING = 4e-7;

@group(1) @binding(0) var<storage> beads: array<Bead>;
@group(1) @binding(1) var<storage> kinds: array<Kind>;
@group(1) @binding(2) var<storage> links: array<vec4u>;
@group(1) @binding(3) var<storage> loads: array<vec4i>;
@group(1) @binding(4) var<storage, read_write> phases: array<Phase>;
// The bits of the greatest error, which are in its order.
@group(1) @binding(5) var<storage, read_write> worst: atomic<u32>;

fn moved(phase: Phase, weights: vec4f, velocity: vec4f, gain: vec4f) -> Phase {
    let way = params.dt * (weights.x * velocity + weights.y * gain);
    return Phase(phase.position + way, phase.velocity + weights.z * gain);
}

fn starting(id: u32) -> Phase {
    let bead = beads[id];
    var velocity = bead.velocity;
    if WET {
        let kind = bead.kind;
        velocity += params.kick * kinds[kind].inverse_mass * kinds[kind].load_unit * vec3f(loads[id].xyz);
    }
    return Phase(vec4f(bead.offset, 0.0), vec4f(velocity, 0.0));
}

fn doubling_error(start: Phase, whole: Phase, halves: Phase) -> f32 {
    let error = max(distance(whole.position, halves.position), params.dt
        * distance(whole.velocity, halves.velocity));
    let lost = ROUNDING * (length(start.position) + params.dt * (length(start.velocity) + length(halves.velocity)));
    return select(3e38, max(error - lost, 0.0), is_finite(whole.velocity.xyz + halves.velocity.xyz + error));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let id = begin(invocation);
    if id >= setting.count {
        return;
    }
    let place = phase_index(setting.sum, id);
    if setting.job == PLAIN {
        phases[place] = starting(id);
        return;
    }
    let start = phases[phase_index(setting.base, id)];
    let own = phases[phase_index(setting.source, id)];
    if ADAPTIVE && setting.job == GO_ON {
        phases[place] = own;
        return;
    } else if ADAPTIVE && setting.job == MEASURE {
        atomicMax(&worst, bitcast<u32>(doubling_error(start, own, phases[place])));
        return;
    }
    let kind = beads[id].kind;
    var sum = start;
    var trial = start;
    if kinds[kind].inverse_mass > 0.0 && beads[id].life != GONE {
        let found = acceleration(select(setting.source, setting.base, IMPLICIT), setting.source, id,
            f32(IMPLICIT) * params.dt);
        let gain = params.dt * vec4f(found.xyz, 0.0);
        if IMPLICIT {
            let residual = (start.velocity - own.velocity + gain) / (1.0 + params.dt * found.w);
            let before = select(phases[place].velocity, own.velocity, setting.adding.y == 1.0);
            let relaxed = before + setting.adding.y * (own.velocity - before + setting.adding.x * residual);
            let fallen = start.velocity + params.dt * kinds[kind].weight * params.gravity;
            sum.velocity = select(relaxed, fallen, setting.job == GUESS);
            sum.position += params.dt * sum.velocity;
        } else {
            if setting.source != setting.base {
                sum = phases[place];
            }
            sum = moved(sum, setting.adding, own.velocity, gain);
            trial = moved(start, setting.trying, own.velocity, gain);
        }
    }
    phases[place] = sum;
    if setting.trial != setting.sum {
        phases[phase_index(setting.trial, id)] = trial;
    }
}
