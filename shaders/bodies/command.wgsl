// What thrusters and a user's hand do to a body in one step. Twin of src/physics/command.rs.

struct Command {
    thrust: Twist,
    aim: vec4f,
    anchor: vec4f,
    goal: vec4f,
    quickness: f32,
    pull_quickness: f32,
    top_speed: f32,
    strength: f32,
}

@group(0) @binding(7) var<uniform> commands: array<Command, max(BODIES, 1u)>;

// With gravity.
fn commanded(body: u32, build: Build) -> Twist {
    let command = commands[at(body)];
    let turn = bodies[body].turn;
    let motion = motion_of(body);
    let off = product(command.aim, vec4f(-turn.xyz, turn.w));
    let miss = select(2.0, -2.0, off.w < 0.0) * off.xyz;
    let steering = turned_inertia(build, turn) * (command.quickness * miss - 2.0 * motion.angular.xyz);
    let driven = twist(
        params.gravity.xyz + rotated(turn, command.thrust.linear.xyz),
        rotated(turn, command.thrust.angular.xyz) + command.quickness * steering
            - command.pull_quickness * bodies[body].momentum.xyz,
    );
    let arm = rotated(turn, command.anchor.xyz);
    let wanted = command.pull_quickness * (arm_to(body, command.goal.xyz) - arm);
    let lack = at_most_long(wanted, command.top_speed) - twist_at(motion, arm);
    let axes = diagonal(vec3f(1.0));
    let ease = compliance(body, arm, axes[0]) + compliance(body, arm, axes[1]) + compliance(body, arm, axes[2]);
    return plus(driven, twist_of(arm, at_most_long(lack / (params.dt * max(ease, 1.0)), command.strength)));
}
