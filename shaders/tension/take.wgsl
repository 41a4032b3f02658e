// Surface tension, 2 of 2: the force on each particle. The force stage adds to what this leaves in
// `changes`. Twin of `tension_force` in src/physics/tension.rs.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> lists: array<vec2u>;
@group(1) @binding(2) var<storage, read_write> changes: array<vec4f>;

var<private> screen: Screen;
var<private> stress: f32;
var<private> taken: vec3f;
var<private> stressed: vec3f;

fn meet(j: u32, apart: vec3f, unused: f32) {
    let r2 = dot(apart, apart);
    let seen = visibility(screen, apart);
    let other = offers(j);
    taken += seen * handed(r2) * other.xyz;
    if WETTING {
        stressed += seen * (stress + other.w) * kernel_gradient(r2) * apart;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= starts[params.slots] {
        return;
    }
    let position = positions(i).xyz;
    stress = offers(i).w;
    screen = screen_near(position);
    sweep(i, position);
    var force = taken;
    if WETTING {
        let normal = nearest_surface(position).normal;
        force -= stressed - dot(stressed, normal) * normal;
    }
    if WET {
        force += changes[i].xyz;
    }
    changes[i] = vec4f(force, 0.0);
}
