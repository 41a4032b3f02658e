// aᵢ = Σⱼ (Πᵢⱼ − pᵢ/ρᵢ² − pⱼ/ρⱼ²) ∇Wᵢⱼ + the walls' push.
// The end is the twin of `Rates::new` in src/physics/contact.rs. A file for each method
// defines `wall_term` and `finish`.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> lists: array<vec2u>;
@group(1) @binding(2) var<storage, read_write> changes: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> control: Control;

var<private> own: vec4f;
var<private> substance: Substance;
var<private> screen: Screen;
var<private> sums: PairSums;
var<private> touching: Touching;
var<private> change: vec4f;
// With DFSPH: what light bodies add to the particle's stiffness, and `Solving::free`.
var<private> give: f32;
var<private> free_of_bodies: f32;

fn meet_part(solid: u32, alone: vec4f, weight: f32) {
    let body = solids[at(solid)].body;
    add_force(body, touching.position, -weight * wall_load(Wall(solid, solid), alone, touching));
    give += bodies[body].give * weight * length(alone.xyz);
    free_of_bodies = weight * max(alone.w, 1e-3);
}

fn meet(j: u32, apart: vec3f, unused: f32) {
    let other = pressed(j);
    let gradient = visibility(screen, apart) * kernel_gradient(dot(apart, apart));
    add_pair(&sums, substance, apart, own.xyz - other.xyz, vec2f(own.w, other.w), gradient, tag_at(j));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    // The last invocation counts the stage, so that a submission that was cut short shows.
    if i + 1u == params.capacity {
        atomicAdd(&control.steps, 1u);
        control.next = 0u;
    }
    if i >= starts[params.slots] {
        return;
    }
    let position = positions(i).xyz;
    own = pressed(i);
    substance = substance_of(tag_at(i));
    screen = screen_near(position);
    sweep(i, position);

    touching = Touching(position, own.xyz, own.w, tag_at(i));
    let push = free_with(touching);
    change = vec4f(sums.acceleration + push.xyz, 0.0);
    if WET || TENSE {
        change += changes[i];
    }
    change = vec4f(change.xyz / substance.mass, change.w);
    meet_bodies(position, push.w);
    change += vec4f(compute_external_acceleration(position, own.xyz), 0.0);
    if SOLVES && NOZZLES > 0u {
        change += vec4f(jet_acceleration(position, own.xyz), 0.0);
    }
    changes[i] = change;
    finish(i, position, change.xyz);
}
