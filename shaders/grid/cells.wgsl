// Rows along x, a kernel radius or half of one across, cut into cells and wrapped into a table of slots.
// See src/gpu/grid.rs.

fn wrapped_slot(cell: vec3f) -> u32 {
    let whole = bitcast<vec3u>(vec3i(floor(cell)));
    return (whole.x + whole.y * params.strides.y + whole.z * params.strides.z) & (params.slots - 1u);
}

fn slot_of(position: vec3f) -> u32 {
    return wrapped_slot(position * params.cells_per_spacing.xyz);
}
