// Contacts, 4 of 4, a few times: moves the paths' ends out of each other and of the solids, from the
// column `source` to the column `sum`.

var<private> end: vec3f;
var<private> push: vec3f;
// A large ball sums in two whole numbers, of these units.
const COARSE = 1.0 / 1048576.0;
const FINE = COARSE / 65536.0;
var<private> coarse: vec3i;
var<private> fine: vec3i;

fn meet(other: u32) {
    let theirs = paths[cell(setting.source, other)];
    let apart = (own.anchor - position_of(places[other])) + (end - theirs.xyz);
    let moved = pressed(own, theirs.w, paths[cell(TRAITS, other)].y, apart);
    push += moved;
    if LARGE_BALLS > 0u {
        let units = round(moved / COARSE);
        coarse += vec3i(units);
        fine += vec3i(round((moved - units * COARSE) / FINE));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let slot = begin(invocation);
    if !is_taken(slot) {
        return;
    }
    own = path_in(slot);
    end = paths[cell(setting.source, slot)].xyz;
    meet_listed(slot);
    if is_large(slot) {
        push = COARSE * vec3f(coarse) + FINE * vec3f(fine);
    }
    paths[cell(setting.sum, slot)] = vec4f(pressed_by_solids(own, end + push), own.radius);
}
