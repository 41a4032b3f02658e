// A particle as another program's renderer gets it. Twin of src/embedding/records.rs.

struct Record {
    position: vec3f,
    radius: f32,
    velocity: vec3f,
    id: u32,
    density: f32,
    liquid: u32,
    reserved: vec2u,
}

struct Scale {
    origin: vec4f,
    densities: array<vec4f, 2>,
    firsts: vec4u,
    spacing: f32,
    liquid_bits: u32,
    unused: vec2u,
}

@group(0) @binding(0) var<uniform> scale: Scale;
@group(0) @binding(1) var<storage, read_write> records: array<Record>;

struct Invocation {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

fn item_index(invocation: Invocation) -> u32 {
    return invocation.id.x + invocation.id.y * invocation.groups.x * WORKGROUP_SIZE;
}

// From solver units.
fn record_of(position: vec3f, radius: f32, velocity: vec3f, id: u32) -> Record {
    let spacing = scale.spacing;
    return Record(scale.origin.xyz + spacing * position, spacing * radius, spacing * velocity, id, 0.0, 0u, vec2u());
}
