// What the passes over balls, nodes and sparks share, and the renderer too.
// Twin of `Kind` in src/scene/beads.rs and `BeadState` in src/physics/beads.rs.

const GONE = 0xffffffffu;

// Styles.
const BALL = 0u;
const NODE = 1u;
const SPARKS = 2u;
const SPRAYED = 3u;
const SMOKE = 4u;
const FIRE = 5u;

struct Kind {
    // Restitution, static friction and kinetic friction: as given, and where nothing gives them.
    material: vec4f,
    usual_material: vec4f,
    // Of sparks: the position and the speed, the velocity and the lifetime, and then the start, the
    // stop, the interval and the period.
    source: vec4f,
    launch: vec4f,
    timing: vec4f,
    radius: f32,
    mass: f32,
    inverse_mass: f32,
    weight: f32,
    linear_drag: f32,
    quadratic_drag: f32,
    wet_radius: f32,
    wet_stiffness: f32,
    // Of the whole numbers in which the liquid's force adds up.
    load_unit: f32,
    thing: u32,
    style: u32,
    first: u32,
    counts: vec2u,
    // In sRGB, with no alpha if the scene gives none.
    color: u32,
    unused: u32,
}

// A position is an anchor of whole sixteenths, and an offset. Steps add to the offset, where f32
// does not round them away, and anchors subtract exactly.
struct Bead {
    anchor: vec3f,
    kind: u32,
    offset: vec3f,
    life: u32,
    velocity: vec3f,
    age: f32,
    borne: vec4f,
}
