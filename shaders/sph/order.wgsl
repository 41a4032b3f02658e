// The sort's last pass also restores `interior`, and fills the table of the velocities.

@group(1) @binding(4) var<storage, read_write> shifts: array<vec4f>;

fn order_attributes(source: u32, destination: u32, motion: vec4f) {
    shifts[destination] = bitcast<vec4f>(spare_places(params.capacity + source));
    set_velocities(destination, motion);
}

// A particle that is added in this slot starts as one at a free surface.
fn clear_attributes(slot: u32) {
    shifts[slot] = vec4f();
}
