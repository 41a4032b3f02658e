// The scatter also moves each particle's `interior`, into the second half of the spare table.

@group(1) @binding(5) var<storage, read_write> shifts: array<vec4f>;

fn scatter_attributes(source: u32, destination: u32) {
    set_spare_places(params.capacity + destination, bitcast<vec4u>(shifts[source]));
}
