// One rigid body. Twin of src/physics/body.rs. Forces, torques, momenta and inertia are all for a
// unit of its mass. The pass that includes this declares `bodies`.

struct Twist {
    linear: vec4f,
    angular: vec4f,
}

// A position or a velocity is a whole number of sixteenths, and a rest. Steps add to the rest,
// where f32 does not round them away.
struct Body {
    position: vec4f,
    position_rest: vec4f,
    velocity: vec4f,
    velocity_rest: vec4f,
    turn: vec4f,
    momentum: vec4f,
    spin: vec4f,
    response: mat3x3f,
    smoothed: Twist,
    driven: Twist,
    // The axes that it moves along, and then its inverse mass.
    moves: vec4f,
    give: f32,
    hardest: f32,
    lean: f32,
    touches: u32,
}

// What else does not change.
struct Build {
    inertia: mat3x3f,
    start: vec4f,
    turns: vec4f,
}

fn twist(linear: vec3f, angular: vec3f) -> Twist {
    return Twist(vec4f(linear, 0.0), vec4f(angular, 0.0));
}

fn twist_of(arm: vec3f, force: vec3f) -> Twist {
    return twist(force, cross(arm, force));
}

fn plus(a: Twist, b: Twist) -> Twist {
    return Twist(a.linear + b.linear, a.angular + b.angular);
}

fn twist_at(rates: Twist, arm: vec3f) -> vec3f {
    return rates.linear.xyz + cross(rates.angular.xyz, arm);
}

fn arm_to(body: u32, point: vec3f) -> vec3f {
    return point - bodies[body].position.xyz - bodies[body].position_rest.xyz;
}

fn motion_of(body: u32) -> Twist {
    return Twist(bodies[body].velocity + bodies[body].velocity_rest, bodies[body].spin);
}

fn rates(body: u32, push: Twist) -> Twist {
    return twist(bodies[body].moves.xyz * push.linear.xyz, bodies[body].response * push.angular.xyz);
}

fn compliance(body: u32, arm: vec3f, direction: vec3f) -> f32 {
    return dot(twist_at(rates(body, twist_of(arm, direction)), arm), direction);
}

fn product(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn rotated(turn: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector);
}

fn diagonal(parts: vec3f) -> mat3x3f {
    return mat3x3f(parts.x, 0.0, 0.0, 0.0, parts.y, 0.0, 0.0, 0.0, parts.z);
}

fn turned_inertia(build: Build, turn: vec4f) -> mat3x3f {
    let fixed = diagonal(vec3f(1.0));
    let axes = mat3x3f(rotated(turn, fixed[0]), rotated(turn, fixed[1]), rotated(turn, fixed[2]));
    return axes * build.inertia * transpose(axes);
}

fn response(build: Build, turn: vec4f) -> mat3x3f {
    let free = diagonal(build.turns.xyz);
    let among = free * turned_inertia(build, turn) * free + diagonal(1.0 - build.turns.xyz);
    let minors = mat3x3f(cross(among[1], among[2]), cross(among[2], among[0]), cross(among[0], among[1]));
    return free * minors * free * (1.0 / dot(among[0], minors[0]));
}

fn turned(turn: vec4f, angles: vec3f) -> vec4f {
    return normalize(product(vec4f(angles * (0.5 + dot(angles, angles) / 24.0), 1.0), turn));
}

fn at_most_long(vector: vec3f, most: f32) -> vec3f {
    return vector * min(1.0, most / max(length(vector), 1e-20));
}
