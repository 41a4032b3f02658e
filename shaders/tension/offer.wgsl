// Surface tension, 1 of 2: what each particle hands to its neighbours of its pull, and its stress
// along the walls. Twin of `Cohering::add` and `Tension::offer` in src/physics/tension.rs.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> lists: array<vec2u>;

var<private> screen: Screen;
var<private> cohesion: f32;
var<private> force: vec3f;
var<private> company: f32;
var<private> offset: vec3f;

fn meet(j: u32, apart: vec3f, unused: f32) {
    let r2 = dot(apart, apart);
    let seen = visibility(screen, apart);
    let other = substance_of(tag_at(j)).cohesion;
    force += seen * (cohesion + other - TENSION_CONTRAST * abs(cohesion - other)) * kernel_gradient(r2) * apart;
    company += seen * handed(r2);
    if WETTING {
        offset += seen * handed(r2) * apart;
    }
}

fn stress_at(position: vec3f) -> f32 {
    let wall = nearest(position);
    let cosine = solids[at(wall.solid)].surface_velocity.w;
    let nearness = saturate(1.0 - wall.surface.distance / RADIUS);
    let height = wall.surface.distance - dot(wall.surface.normal, offset) / max(company, 1.0);
    let thickness = select(1.0, clamp(2.0 * (height - 0.5) / FILM_RISE - 1.0, -1.0, 1.0), cosine > 0.0);
    return cohesion * WALL_STRESS * cosine * nearness * thickness;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= starts[params.slots] {
        return;
    }
    let position = positions(i).xyz;
    cohesion = substance_of(tag_at(i)).cohesion;
    screen = screen_near(position);
    sweep(i, position);
    let share = wall_share(position);
    var offer = vec4f((force + cohesion * share.xyz) / max(company, 1.0), 0.0);
    if WETTING {
        offer.w = stress_at(position);
    }
    set_offers(i, offer);
}
