// What the sweeps of implicit viscosity share. Twin of `Relaxing` in src/physics/thick.rs.

struct Relaxing {
    change: vec3f,
    ratio: f32,
    friction: f32,
    scale: f32,
    care: f32,
}

var<private> screen: Screen;
var<private> substance: Substance;

// The factor of the viscous term with neighbour j.
fn weight_of(j: u32, apart: vec3f) -> f32 {
    let r2 = dot(apart, apart);
    let viscosity = viscosity_with(substance, substance_of(tag_at(j)));
    let weight = visibility(screen, apart) * kernel_gradient(r2) * viscosity;
    return weight * select(2.0 * (f32(DIMENSIONS) + 2.0) / (r2 + 0.01), 2.0, FLOODED);
}
