// Which of many obstacles are near a point. Twin of src/geometry/slabs.rs.

// A bit for each solid.
struct Listed {
    low: vec4u,
    high: vec4u,
}

struct Slabs {
    // Slabs to a spacing.
    scale: vec4f,
    sets: array<Listed, select(1u, 3u * SLABS, HAS_SLABS)>,
}

@group(0) @binding(2) var<uniform> slabs: Slabs;

fn obstacles_at(point: vec3f) -> Listed {
    if !HAS_SLABS {
        return Listed();
    }
    let place = clamp(floor(point * slabs.scale.x), vec3f(-1e9), vec3f(1e9));
    let slab = bitcast<vec3u>(vec3i(place)) % SLABS + vec3u(0u, SLABS, 2u * SLABS);
    let low = slabs.sets[slab.x].low & slabs.sets[slab.y].low & slabs.sets[slab.z].low;
    if SOLIDS <= 128u {
        return Listed(low, vec4u());
    }
    return Listed(low, slabs.sets[slab.x].high & slabs.sets[slab.y].high & slabs.sets[slab.z].high);
}

// For each word, whose first bit stands for the solid `firsts`: its first solid from `start` on.
fn firsts_in(words: vec4u, firsts: vec4u, start: u32) -> vec4u {
    let begins = max(vec4u(start), firsts);
    let left = words >> ((begins - firsts) % 32u);
    let has_one = (left != vec4u()) & (begins < firsts + 32u);
    return select(vec4u(SOLIDS), begins + firstTrailingBit(left), has_one);
}

// The first from `start` on, or else SOLIDS.
fn next_listed(listed: Listed, start: u32) -> u32 {
    var found = firsts_in(listed.low, vec4u(0u, 32u, 64u, 96u), start);
    if SOLIDS > 128u {
        found = min(found, firsts_in(listed.high, vec4u(128u, 160u, 192u, 224u), start));
    }
    return min(min(found.x, found.y), min(found.z, found.w));
}

fn next_obstacle(listed: Listed, start: u32) -> u32 {
    if !HAS_SLABS {
        return start;
    }
    return next_listed(listed, start);
}
