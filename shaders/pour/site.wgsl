// A column of a jet. Twin of `Site` in src/physics/nozzle.rs.

struct Site {
    across: vec2f,
    nozzle: u32,
    half: u32,
}

@group(1) @binding(0) var<storage> sites: array<Site>;

const LEAST_GAP = 0.0;
const LEAST_CLEARANCE = 0.5 * CLEARANCE;

fn candidates() -> u32 {
    return arrayLength(&sites);
}

fn first_id_and_capacity() -> vec2u {
    return vec2u(regions[0].first_id, regions[0].capacity);
}

fn due_at(site: Site) -> f32 {
    let due = regions[at(site.nozzle)].due;
    return select(due.x, due.y, site.half == 1u);
}

fn is_due(i: u32) -> bool {
    return due_at(sites[i]) >= 0.0;
}

fn born(i: u32) -> Born {
    let site = sites[i];
    let shape = regions[at(site.nozzle)].shape;
    let local = vec3f(site.across.x, due_at(site) - shape.half.y, site.across.y);
    let point = frame_of(site.nozzle) * vec4f(shape.center.xyz + axes_of(shape) * local, 1.0);
    let position = select(point, wrap(point, params.period_start.xyz), PERIODIC);
    return Born(position, regions[at(site.nozzle)].liquid, vec4f(jet_velocity(site.nozzle, point), 0.0));
}
