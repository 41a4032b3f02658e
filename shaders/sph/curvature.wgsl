// Surface tension, 2 of 2: the capillary force, which the force stage finds in `changes`.
// Twin of `CurvatureSums` in src/solver/sph/tension.rs.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> lists: array<vec2u>;
@group(1) @binding(2) var<storage, read_write> changes: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> control: Control;

var<private> screen: Screen;
var<private> normal: vec3f;
var<private> turning: f32;
var<private> extent: f32;

fn meet(j: u32, apart: vec3f, unused: f32) {
    let other = surfaces(j);
    let slope = -visibility(screen, apart) * kernel_gradient(dot(apart, apart));
    let weight = slope * other.w * (dot(normal, other.xyz) + 1.0);
    turning += weight * dot(other.xyz - normal, apart);
    extent += weight * (dot(apart, apart) - squared(dot(normal, apart)));
}

fn compute_force(i: u32, strength: f32) -> vec3f {
    let position = positions(i).xyz;
    screen = screen_near(position);
    sweep(i, position);
    let curvature = (f32(DIMENSIONS) - 1.0) * turning / (extent + CURVATURE_RIDGE * strength);
    var force = clamp(curvature, -MAX_CURVATURE, MAX_CURVATURE) * strength * normal;
    let share = wall_share(position);
    if share.w > 0.0 {
        let wall = nearest(position);
        let alignment = dot(normal, wall.surface.normal);
        let imbalance = solids[at(wall.solid)].surface_velocity.w + alignment;
        let weight = length(share.xyz) / max(1.0 - share.w, MIN_FREE_FRACTION);
        force -= imbalance * weight * strength * (normal - alignment * wall.surface.normal);
        atomicStore(&control.net_tension[3], 1);
    }
    // Integers add up in any order, and partial sums may wrap around.
    let units = vec3i(round(force / (NET_TENSION_UNIT * params.max_tension)));
    atomicAdd(&control.net_tension[0], units.x);
    atomicAdd(&control.net_tension[1], units.y);
    atomicAdd(&control.net_tension[2], units.z);
    return force;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= starts[params.slots] {
        return;
    }
    let own = surfaces(i);
    normal = own.xyz;
    var force = vec3f();
    if own.w > 0.0 {
        force = compute_force(i, own.w);
    }
    if WET {
        force += changes[i].xyz;
    }
    changes[i] = vec4f(force, 0.0);
}
