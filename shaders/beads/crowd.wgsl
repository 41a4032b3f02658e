// The paths of the beads that meet each other, in the order of the grid, and their lists.
// Twin of src/cpu/crowd.rs. The pass that includes this defines `meet`, which is given a slot.
//
// The large balls have the last slots, which no sort touches. The others write their lists, in any
// order, so what a large ball sums must not depend on that.

// In place of a slot. A list ends with the first, or begins with the second if it had no room.
const NOTHING = 0xffffffffu;
const NO_ROOM = 0xfffffffeu;
const A_SOLID = 0xfffffffeu;

@group(1) @binding(0) var<storage> places: array<vec4u>;
// The offset, and the kind.
@group(1) @binding(1) var<storage> motions: array<vec4f>;
@group(1) @binding(2) var<storage> starts: array<u32>;
@group(1) @binding(3) var<storage> kinds: array<Kind>;
@group(1) @binding(4) var<storage, read_write> paths: array<vec4f>;
@group(1) @binding(5) var<storage, read_write> lists: array<u32>;
@group(1) @binding(6) var<storage, read_write> control: Control;

var<private> own: Path;

fn cell(column: u32, slot: u32) -> u32 {
    return column * setting.tangible + slot;
}

fn is_large(slot: u32) -> bool {
    return LARGE_BALLS > 0u && slot >= params.capacity;
}

fn is_taken(slot: u32) -> bool {
    if is_large(slot) {
        return slot < setting.tangible && places[slot].w != REMOVED;
    }
    return slot < starts[params.slots];
}

fn list_index(slot: u32, place: u32) -> u32 {
    if is_large(slot) {
        return BEAD_LIST_ROOM * setting.tangible + (slot - params.capacity) * LARGE_ROOM + place;
    }
    return cell(place, slot);
}

fn path_in(slot: u32) -> Path {
    let end = paths[cell(ENDS, slot)];
    let velocity = paths[cell(VELOCITIES, slot)];
    let lag = paths[cell(LAGS, slot)];
    let traits = paths[cell(TRAITS, slot)];
    return Path(
        position_of(places[slot]), motions[slot].xyz, end.xyz, velocity.xyz, lag.xyz, velocity.w, end.w,
        traits.x, traits.y, traits.z, u32(traits.w), places[slot].w, lag.w > 0.0,
    );
}

fn set_path(slot: u32, path: Path) {
    paths[cell(ENDS, slot)] = vec4f(path.end, path.radius);
    paths[cell(VELOCITIES, slot)] = vec4f(path.velocity, path.since);
    paths[cell(LAGS, slot)] = vec4f(path.lag, f32(path.has_hit_body));
    paths[cell(TRAITS, slot)] = vec4f(path.inverse_mass, path.lightness, path.room, f32(path.kind));
}

// At the step's start.
fn gap_between(slot: u32, other: u32) -> f32 {
    let apart = (position_of(places[slot]) - position_of(places[other])) + (motions[slot].xyz - motions[other].xyz);
    return length(apart) - kinds[u32(motions[slot].w)].radius - kinds[u32(motions[other].w)].radius;
}

// Twin of `Kind::meets` in src/scene/beads.rs.
fn meets(a: u32, b: u32) -> bool {
    return (kinds[a].style == BALL || kinds[a].thing != kinds[b].thing) && kinds[a].inverse_mass
        + kinds[b].inverse_mass > 0.0;
}

fn is_near(slot: u32, other: u32) -> bool {
    return other != slot && gap_between(slot, other) < setting.skin
        && meets(u32(motions[slot].w), u32(motions[other].w));
}

// Returns false, part of the way, if the candidates are too many to loop over.
fn search(slot: u32) -> bool {
    for (var other = params.capacity; LARGE_BALLS > 0u && other < setting.tangible; other++) {
        if is_taken(other) && is_near(slot, other) {
            meet(other);
        }
    }
    if is_large(slot) {
        return true;
    }
    var candidates = 0u;
    for (var walk = walk_around(position_of(places[slot])); has_candidates(walk)
        && candidates <= MOST_CANDIDATES / 2u;) {
        let range = next_candidates(&walk);
        candidates += range.y - range.x;
        for (var other = range.x; other < range.y; other++) {
            let apart = walk.position - position_of(places[other]);
            if dot(apart, apart) < RADIUS * RADIUS && is_near(slot, other) {
                meet(other);
            }
        }
    }
    return candidates <= MOST_CANDIDATES / 2u;
}

fn meet_listed(slot: u32) {
    let room = select(BEAD_LIST_ROOM, LARGE_ROOM, is_large(slot));
    var other = lists[list_index(slot, 0u)];
    if other == NO_ROOM {
        _ = search(slot);
    }
    for (var next = 1u; other < NO_ROOM; next++) {
        meet(other);
        other = select(NOTHING, lists[list_index(slot, min(next, room - 1u))], next < room);
    }
}
