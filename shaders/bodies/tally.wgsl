// What many invocations add up for each body, in `control.tallies`: the three parts of a force and
// of a torque, the same for what mends its overlaps, the number of its contacts, and the greatest
// speed at one of those that press. Sums are whole numbers of two words, so their order does not matter.

const MENDING = 12u;
const CONTACT_COUNT = 24u;
const HARDEST = 25u;
const HIGH_UNIT = 4294967296.0;
// Of a term and of a sum, which is under half of what two words hold.
const MOST_UNITS = 4e18;

fn add_part(word: u32, units: f32) {
    if units != 0.0 {
        let high = round(units / HIGH_UNIT);
        let low = i32(units - high * HIGH_UNIT);
        let before = atomicAdd(&control.tallies[word], bitcast<u32>(low));
        let carry = i32(high) + i32(before > ~bitcast<u32>(low)) - i32(low < 0);
        if carry != 0 {
            let sum = bitcast<i32>(atomicAdd(&control.tallies[word + 1u], bitcast<u32>(carry))) + carry;
            if abs(f32(sum)) > MOST_UNITS / HIGH_UNIT {
                atomicMin(&control.too_fast, params.number);
            }
        }
    }
}

fn add_vector(word: u32, vector: vec3f) {
    let units = vector / params.tally_unit;
    if !is_finite(units) || any(abs(units) > vec3f(MOST_UNITS)) {
        atomicMin(&control.too_fast, params.number);
        return;
    }
    add_part(word, units.x);
    add_part(word + 2u, units.y);
    add_part(word + 4u, units.z);
}

fn add_twist(word: u32, push: Twist) {
    add_vector(word, push.linear.xyz);
    add_vector(word + 6u, push.angular.xyz);
}

fn twist_on(body: u32, point: vec3f, force: vec3f) -> Twist {
    return twist_of(arm_to(body, point), bodies[body].moves.w * force);
}

fn add_force(body: u32, point: vec3f, force: vec3f) {
    add_twist(TALLY_WORDS * body, twist_on(body, point, force));
}

fn tallied_part(word: u32) -> f32 {
    let low = bitcast<i32>(atomicLoad(&control.tallies[word]));
    let high = bitcast<i32>(atomicLoad(&control.tallies[word + 1u])) + i32(low < 0);
    return f32(high) * HIGH_UNIT + f32(low);
}

fn tallied_vector(word: u32) -> vec3f {
    return params.tally_unit * vec3f(tallied_part(word), tallied_part(word + 2u), tallied_part(word + 4u));
}

// No invocation may be adding to it.
fn tallied_twist(word: u32) -> Twist {
    return twist(tallied_vector(word), tallied_vector(word + 6u));
}

fn tallied(body: u32) -> Twist {
    return tallied_twist(TALLY_WORDS * body);
}
