// The records of balls, nodes and sparks, with the ids of `Plan::balls_of` in src/simulation/beads.rs.

@group(0) @binding(2) var<storage> beads: array<Bead>;
@group(0) @binding(3) var<storage> kinds: array<Kind>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= arrayLength(&beads) {
        return;
    }
    let firsts = scale.firsts;
    let slot = firsts.x + i;
    let is_spark = slot >= firsts.w;
    let bead = beads[i];
    var record = Record();
    if bead.life != GONE && (slot < firsts.z || is_spark) {
        var id = slot - select(firsts.x, firsts.y, slot >= firsts.y);
        if is_spark {
            id = slot - firsts.w + bead.life * (arrayLength(&records) - firsts.w);
        }
        record = record_of(bead.anchor + bead.offset, kinds[bead.kind].radius, bead.velocity, id);
    }
    records[slot] = record;
}
