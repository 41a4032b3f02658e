// The end of a bead's step, and the whole of its contacts if it meets no others.
// Twin of `Path::finished` in src/physics/impact.rs and `Path::alone` in src/physics/resting.rs.
//
// The first items are the grid's slots, which are left ready for the sort. The rest go by id.

@group(1) @binding(0) var<storage> kinds: array<Kind>;
@group(1) @binding(1) var<storage> links: array<vec4u>;
@group(1) @binding(2) var<storage> phases: array<Phase>;
@group(1) @binding(3) var<storage> paths: array<vec4f>;
@group(1) @binding(4) var<storage, read_write> beads: array<Bead>;
@group(1) @binding(5) var<storage, read_write> places: array<vec4u>;
@group(1) @binding(6) var<storage, read_write> motions: array<vec4f>;
@group(1) @binding(7) var<storage, read_write> control: Control;

fn alone(path: ptr<function, Path>) -> vec3f {
    for (var round = 0u; round < LONE_ROUNDS; round++) {
        let impact = rebound(*path);
        if !impact.happens {
            break;
        }
        *path = rebounded(*path, impact);
    }
    var end = path.end;
    for (var round = 0u; round < PRESSINGS; round++) {
        let before = end;
        end = pressed_by_solids(*path, end);
        if all(end == before) {
            break;
        }
    }
    return end;
}

fn finished(id: u32, bead: Bead, path: Path, end: vec3f) -> Bead {
    let pressing = (end - path.end) / params.dt;
    var next = bead;
    next.velocity = path.velocity + path.lag + pressing;
    if !is_finite(next.velocity + end) || any(abs(params.dt * next.velocity) > vec3f(LONGEST_BEAD_MOVE)) {
        atomicMin(&control.too_fast, params.number);
        return bead;
    }
    next.borne = vec4f(at_most_long(0.5 * pressing, length(path.lag)), 0.0);
    next.anchor += round(16.0 * end) / 16.0;
    next.offset = end - (next.anchor - bead.anchor);
    let position = next.anchor + next.offset;
    let is_inside = all(position >= setting.domain_min.xyz) && all(position <= setting.domain_max.xyz);
    if !is_inside && id < setting.balls && first_link(id) == first_link(id + 1u) {
        next.life = GONE;
    }
    return next;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let item = begin(invocation);
    if item + 1u == setting.count {
        atomicAdd(&control.steps, 1u);
    }
    let is_slot = GRIDDED && item < setting.tangible;
    var id = item;
    if is_slot {
        id = places[item].w;
    }
    if id >= setting.count {
        return;
    }
    var bead = beads[id];
    if bead.life != GONE {
        var path = Path();
        var end = vec3f();
        if PAIRED && is_slot {
            path.end = paths[ENDS * setting.tangible + item].xyz;
            path.velocity = paths[VELOCITIES * setting.tangible + item].xyz;
            path.lag = paths[LAGS * setting.tangible + item].xyz;
            end = paths[setting.source * setting.tangible + item].xyz;
        } else if HAS_LONERS {
            path = new_path(bead.anchor, id, bead.kind, bead.offset, phases[phase_index(END, id)]);
            end = alone(&path);
        }
        bead = finished(id, bead, path, end);
    }
    if SPARKLING && kinds[bead.kind].style >= SPARKS {
        bead = respawned(id, bead);
    }
    beads[id] = bead;
    if is_slot {
        places[item] = vec4u(bitcast<vec3u>(bead.anchor), select(id, REMOVED, bead.life == GONE));
        motions[item] = vec4f(bead.offset, f32(bead.kind));
    }
}
