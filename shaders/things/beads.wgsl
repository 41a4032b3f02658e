// Balls, nodes and sparks, read from the solver's own buffers. Twin of src/render/beads.rs.

struct Shown {
    balls: u32,
    first_spark: u32,
    count: u32,
    // The balls that have trails, the row of their newest sample, and the samples to show.
    trailed: u32,
    newest: u32,
    samples: u32,
    rows: u32,
    unused: u32,
}

@group(2) @binding(0) var<storage> beads: array<Bead>;
@group(2) @binding(1) var<storage> kinds: array<Kind>;
@group(2) @binding(2) var<storage> trails: array<Bead>;
@group(2) @binding(3) var<uniform> all_shown: array<Shown, 2>;

var<private> shown: Shown;

// The counts come through `at`, since branches depend on them.
fn begin() {
    shown = all_shown[at(0u)];
}

fn position_of(bead: Bead) -> vec3f {
    return bead.anchor + bead.offset;
}

fn color_of(kind: u32, usual: vec3f) -> vec3f {
    return given_or(kinds[kind].color, usual);
}

fn is_billiard() -> bool {
    return shown.balls < 9u;
}

// Those of pool's balls 1 to 8, or else a rainbow over the ids, which shows how they mix.
fn ball_color(id: u32) -> vec3f {
    var billiard = array(0xff10c4fau, 0xffc04818u, 0xff2020d8u, 0xff8c2860u, 0xff1470f8u, 0xff3c8010u,
        0xff241c80u, 0xff202020u);
    let hue = 0.8 * f32(id) / f32(shown.balls) + vec3f(0.0, 0.667, 0.333);
    let rainbow = mix(vec3f(0.04), vec3f(0.8, 0.62, 0.85), saturate(6.0 * abs(fract(hue) - 0.5) - 1.0));
    return color_of(beads[id].kind, select(rainbow, given_or(billiard[id % 8u], rainbow), is_billiard()));
}

// On an opaque surface. In 2D it comes from the eye's upper left.
fn daylight(normal: vec3f) -> vec3f {
    if DIMENSIONS == 2u {
        return vec3f(0.4 + 0.7 * saturate(dot(normal, vec3f(-0.3, 0.5, 0.812))));
    }
    return SKYLIGHT * (1.5 + 0.5 * normal.y - 0.6 * dot(normal, view.ahead.xyz)) + SUNLIGHT
        * saturate(0.2 + dot(normal, SUN));
}

// From the camera's axes, with z towards the eye.
fn unseen(direction: vec3f) -> vec3f {
    return direction.x * view.right.xyz + direction.y * view.up.xyz - direction.z * view.ahead.xyz;
}

// A corner of a band around the line between two points, as they are seen, with a margin beyond its ends.
fn band_corner(start: vec3f, end: vec3f, offset: vec2f, reach: vec2f) -> vec3f {
    let span = end.xy / select(end.z, 1.0, DIMENSIONS == 2u) - start.xy / select(start.z, 1.0, DIMENSIONS == 2u);
    let along = select(vec2f(1.0, 0.0), span / max(length(span), 1e-20), any(span != vec2f()));
    let shift = offset.x * reach.x * along + offset.y * reach.y * vec2f(-along.y, along.x);
    return select(start, end, offset.x > 0.0) + vec3f(shift, 0.0);
}
