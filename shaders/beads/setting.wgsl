// What the beads' passes are told besides the step. Twin of src/gpu/bead_layouts.rs.
// Their `params` have the beads' own grid, and their RADIUS is its reach.

struct Setting {
    // And then the gusts' speed.
    wind: vec4f,
    domain_min: vec4f,
    domain_max: vec4f,
    // Of the sweep in hand: see src/physics/integrator.rs.
    adding: vec4f,
    trying: vec4f,
    base: u32,
    source: u32,
    sum: u32,
    trial: u32,
    job: u32,
    count: u32,
    tangible: u32,
    balls: u32,
    gust_length: f32,
    gravitation: f32,
    softening: f32,
    skin: f32,
    longest_step: f32,
    seed: u32,
    unused: vec2u,
}

// An array, for the reason that `at` gives.
@group(3) @binding(0) var<uniform> settings: array<Setting, 2>;

var<private> setting: Setting;

// The item of this invocation.
fn begin(invocation: Invocation) -> u32 {
    setting = settings[at(0u)];
    return item_index(invocation);
}

// Its position is an offset from its bead's anchor.
struct Phase {
    position: vec4f,
    velocity: vec4f,
}

fn phase_index(column: u32, id: u32) -> u32 {
    return column * setting.count + id;
}
