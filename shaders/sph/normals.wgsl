// Surface tension, 1 of 2: each particle's surface vector, as its direction and its length.
// Twin of `NormalSums` in src/solver/sph/tension.rs.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> lists: array<vec2u>;
@group(1) @binding(2) var<storage, read_write> control: Control;

var<private> screen: Screen;
var<private> tension: f32;
var<private> concentration: f32;
var<private> concentration_gradient: vec3f;
var<private> tension_gradient: vec3f;

fn meet(j: u32, apart: vec3f, unused: f32) {
    let seen = visibility(screen, apart);
    let gradient = seen * kernel_gradient(dot(apart, apart)) * apart;
    concentration += seen * kernel_value(dot(apart, apart));
    concentration_gradient += gradient;
    if MIXED {
        tension_gradient += (substance_of(tag_at(j)).cohesion - tension) * gradient;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i < 4u {
        atomicStore(&control.net_tension[i], 0);
    }
    if i >= starts[params.slots] {
        return;
    }
    let position = positions(i).xyz;
    tension = substance_of(tag_at(i)).cohesion;
    screen = screen_near(position);
    sweep(i, position);
    let share = wall_share(position);
    let filled = min(concentration / max(1.0 - share.w, MIN_FREE_FRACTION), 1.0);
    let gradient = concentration_gradient + 0.5 * filled * share.xyz;
    let weight = select(saturate((length(gradient) - MIN_SURFACE_GRADIENT) / SURFACE_GRADIENT_RAMP), 0.0, FLOODED);
    // In units of the greatest tension, the square of its length stays within f32.
    let vector = (tension_gradient + 2.0 * tension * weight * gradient) / params.max_tension;
    set_surfaces(i, vec4f(vector / max(length(vector), 1e-18), params.max_tension * length(vector)));
}
