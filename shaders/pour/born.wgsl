// A particle that is about to join the liquid. A file for each source binds its candidates first,
// and defines `candidates`, `is_due`, `born`, `first_id_and_capacity`, LEAST_GAP and LEAST_CLEARANCE.
// Twin of `Born` in src/physics/openings.rs.

struct Born {
    position: vec3f,
    liquid: u32,
    velocity: vec4f,
}

// What becomes of a candidate.
const IDLE = 0u;
const WANTED = 1u;
const BLOCKED = 2u;
