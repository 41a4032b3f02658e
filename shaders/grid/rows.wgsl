// The particles that may be within a kernel, as one range for each row that the kernel meets.
// The stage that includes this binds `starts`.

const ROWS_ACROSS = 2u * ROWS_PER_RADIUS + 1u;
const ROWS = select(ROWS_ACROSS * ROWS_ACROSS, ROWS_ACROSS, DIMENSIONS == 2u);
const AXIS_BITS = vec3u(1u, 2u, 4u);

struct Walk {
    // The kernel's centre: the particle, and then its images beyond the periodic seams.
    position: vec3f,
    // The same in cells.
    center: vec3f,
    home: vec3f,
    shift: vec3f,
    // As a bit for each axis: the seams that are near, and those that the next image is beyond.
    seams: u32,
    next_image: u32,
    // Cells to a kernel radius along a row.
    cuts: f32,
    slots: u32,
    row: u32,
    // The slots of a row that lie past the table's end, and so at its start.
    wrapped: u32,
    // The particles of the present row that are still to come.
    rest: vec2u,
}

fn walk_around(position: vec3f) -> Walk {
    let scale = params.cells_per_spacing.xyz;
    var shift = vec3f();
    var seams = 0u;
    if PERIODIC {
        let inside = position - params.period_start.xyz;
        let period = params.period.xyz;
        shift = select(vec3f(), -period, inside > period - RADIUS);
        shift = select(shift, period, inside < vec3f(RADIUS));
        seams = dot(vec3u(shift != vec3f()), AXIS_BITS);
    }
    let cuts = RADIUS * scale.x;
    let center = position * scale;
    return Walk(position, center, position, shift, seams, seams, cuts, params.slots, 0u, 0u, vec2u());
}

fn has_candidates(walk: Walk) -> bool {
    return walk.row < ROWS || walk.wrapped > 0u || walk.rest.x < walk.rest.y
        || (PERIODIC && walk.next_image != 0u);
}

// The first particle of the next row, and the one after its last.
fn next_row(walk: ptr<function, Walk>) -> vec2u {
    var first = 0u;
    var end = walk.wrapped;
    walk.wrapped = 0u;
    if end == 0u {
        if PERIODIC && walk.row == ROWS {
            let beyond = (vec3u(walk.next_image) & AXIS_BITS) != vec3u();
            walk.position = walk.home + select(vec3f(), walk.shift, beyond);
            walk.center = walk.position * params.cells_per_spacing.xyz;
            walk.next_image = (walk.next_image - 1u) & walk.seams;
            walk.row = 0u;
        }
        let layer = select(walk.row / ROWS_ACROSS, ROWS_PER_RADIUS, DIMENSIONS == 2u);
        let aside_by = vec2f(vec2u(walk.row % ROWS_ACROSS, layer)) - f32(ROWS_PER_RADIUS);
        let row = floor(walk.center.yz) + aside_by;
        walk.row++;
        // Only the cells along the longest chord of the kernel within this row.
        let aside = (walk.center.yz - clamp(walk.center.yz, row, row + 1.0)) / f32(ROWS_PER_RADIUS);
        let chord_squared = 1.0 - dot(aside, aside);
        if chord_squared <= 0.0 {
            return vec2u();
        }
        let half_chord = walk.cuts * sqrt(chord_squared);
        let low = floor(walk.center.x - half_chord);
        first = wrapped_slot(vec3f(low, row));
        let past = first + u32(floor(walk.center.x + half_chord) - low) + 1u;
        end = min(past, walk.slots);
        walk.wrapped = past - end;
    }
    return vec2u(starts[first], starts[end]);
}

// The next range of at most 32 particles, which may be empty.
fn next_candidates(walk: ptr<function, Walk>) -> vec2u {
    var row = walk.rest;
    if row.x == row.y {
        row = next_row(walk);
    }
    let end = min(row.x + 32u, row.y);
    walk.rest = vec2u(end, row.y);
    return vec2u(row.x, end);
}
