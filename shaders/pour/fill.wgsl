// Pouring, 2 of 2: one workgroup numbers the new particles in the order of the candidates, and puts
// them after the living ones, where the next sort finds them.

@group(1) @binding(1) var<storage> starts: array<u32>;
@group(1) @binding(2) var<storage> verdicts: array<u32>;
@group(1) @binding(3) var<storage, read_write> places: array<vec4u>;
@group(1) @binding(4) var<storage, read_write> motions: array<vec4f>;
@group(1) @binding(5) var<storage, read_write> control: Control;

// The blocked are counted in the upper half of a word.
const HALF_WORD = 0x10000u;

fn saturating(count: u32, more: u32) -> u32 {
    return count + min(more, ~count);
}

@compute @workgroup_size(SCAN_LANES)
fn main(invocation: Invocation) {
    let living = starts[params.slots];
    let limits = first_id_and_capacity();
    let first_id = limits.x + control.emitted;
    let room = min(limits.y - living, (REMOVED >> LIQUID_BITS) - first_id);
    var wanted = 0u;
    var blocked = 0u;
    for (var first = 0u; first < candidates(); first += SCAN_LANES) {
        let i = min(first + invocation.lane, candidates() - 1u);
        var verdict = select(IDLE, verdicts[i], i == first + invocation.lane);
        verdict = select(verdict, BLOCKED, verdict == WANTED && control.is_choked != 0u);
        let scanned = scan_workgroup(invocation.lane, select(verdict, HALF_WORD, verdict == BLOCKED));
        let rank = wanted + scanned.x % HALF_WORD;
        if verdict == WANTED && rank < room {
            let particle = born(i);
            let tag = ((first_id + rank) << LIQUID_BITS) | particle.liquid;
            places[living + rank] = vec4u(bitcast<vec3u>(particle.position), tag);
            motions[living + rank] = particle.velocity;
        }
        wanted += scanned.y % HALF_WORD;
        blocked += scanned.y / HALF_WORD;
    }
    // Each lane has read the counter.
    storageBarrier();
    if invocation.lane == 0u {
        control.emitted += min(wanted, room);
        control.refused = saturating(control.refused, wanted - min(wanted, room));
        control.blocked = saturating(control.blocked, blocked);
    }
}
