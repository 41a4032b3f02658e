// The pressure force at each surface point of the free bodies.
// Twin of `add_surface_load` in src/solver/sph/loads.rs.

// Along the axes of its solid's shape.
struct SurfacePoint {
    position: vec3f,
    solid: u32,
    area: vec4f,
}

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> points: array<SurfacePoint>;
@group(1) @binding(2) var<storage, read_write> control: Control;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= arrayLength(&points) {
        return;
    }
    let point = points[i];
    let shape = solids[at(point.solid)].shape;
    let axes = mat3x3f(shape.right.xyz, shape.up.xyz, shape.front.xyz);
    let position = shape.center.xyz + axes * point.position;
    let area = axes * point.area.xyz;
    let clearance = CLEARANCE * area / max(length(area), 1e-20);
    let screen = screen_near(position + clearance);
    let gradient = params.gravity.xyz - acceleration_at(point.solid, position);
    // The weights, the pressures, and the hydrostatic increases.
    var sums = vec3f();
    var candidates = 0u;
    for (var walk = walk_around(position + clearance); has_candidates(walk) && candidates <= MOST_CANDIDATES;) {
        let range = next_candidates(&walk);
        candidates += range.y - range.x;
        for (var j = range.x; j < range.y; j++) {
            let place = positions_bits(j);
            let apart = walk.position - position_of(place);
            if dot(apart, apart) < RADIUS * RADIUS {
                let substance = substance_of(place.w);
                let weight = visibility(screen, apart) * kernel_value(dot(apart, apart));
                sums += weight * vec3f(1.0, terms(2u * j).w, substance.mass * dot(gradient, apart - clearance));
            }
        }
    }
    if sums.x > 0.0 {
        let pressure = max(sums.y + sums.z, min(sums.y, 0.0)) / max(sums.x, WETTED_CONCENTRATION);
        add_force(solids[at(point.solid)].body, position, -pressure * area);
    }
}
