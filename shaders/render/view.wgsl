// What every drawing pass shares, in solver units. Twin of src/render/view.rs.
// A depth buffer holds `near` over the depth, so 0 is nothing. Never branch on `view` alone:
// lavapipe would compile the shader again for each frame.

struct View {
    eye: vec4f,
    right: vec4f,
    up: vec4f,
    ahead: vec4f,
    // The liquid is drawn where dot(point, cut.xyz) is under cut.w, and between the seams.
    cut: vec4f,
    seam_min: vec4f,
    seam_max: vec4f,
    // A corner of a tile, and then a tile's side.
    floor: vec4f,
    // The middle of the scene, and then the distance to its corners.
    middle: vec4f,
    // And then 1 for a liquid thin enough to ripple and foam, down to 0 for one that is not.
    gravity: vec4f,
    // From speed, pressure, density and id to a place on the colour map.
    color_weights: vec4f,
    // Half the size of the picture at a depth of 1, or in 2D at any.
    lens: vec2f,
    // Pixels from bottom to top: of the picture, and of the water's images.
    height: f32,
    liquid_height: f32,
    near: f32,
    // Pixels in the width of a thin line.
    line: f32,
    color_offset: f32,
    sound_speed: f32,
    flow_speed: f32,
    // The side of a cube that holds the liquid.
    bulk: f32,
    // A particle's own part of its summed density.
    own_share: f32,
    // Simulated seconds since the foam and the spray last moved, and a number for that occasion.
    elapsed: f32,
    round: u32,
    particles: u32,
    // The time in `flow_time`s, as an angle.
    phase: f32,
    // Pixels along the image of the shadows.
    shadow_side: f32,
    colors: array<vec4f, COLORS>,
    // Of each liquid: its mass and its cohesion; its colour, and how readily it foams.
    liquids: array<vec4f, MOST_LIQUIDS>,
    tints: array<vec4f, MOST_LIQUIDS>,
    mean_tint: vec4f,
    // The colour of the liquid that is a mirror; negative without one.
    metal: vec4f,
    // The shift and the mask that give what a sphere shows of its tag.
    shown_bits: vec4u,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(4) var bilinear: sampler;

// To the right, up, and depth.
fn seen(point: vec3f) -> vec3f {
    let offset = point - view.eye.xyz;
    return vec3f(dot(offset, view.right.xyz), dot(offset, view.up.xyz), dot(offset, view.ahead.xyz));
}

fn clip_of(seen: vec3f) -> vec4f {
    if DIMENSIONS == 2u {
        return vec4f(seen.xy / view.lens, 0.5, 1.0);
    }
    return vec4f(seen.xy / view.lens, view.near, seen.z);
}

// From the top left corner of the picture, from 0 to 1.
fn uv_of(clip: vec4f) -> vec2f {
    return 0.5 + vec2f(0.5, -0.5) * clip.xy / clip.w;
}

fn slope_at(uv: vec2f) -> vec2f {
    return vec2f(2.0, -2.0) * (uv - 0.5) * view.lens;
}

// From the eye to what is seen there at a depth of 1.
fn ray_at(uv: vec2f) -> vec3f {
    let slope = slope_at(uv);
    return view.ahead.xyz + slope.x * view.right.xyz + slope.y * view.up.xyz;
}

// The size of a pixel, in an image of this height.
fn pixel_at(depth: f32, height: f32) -> f32 {
    return 2.0 * view.lens.y * select(depth, 1.0, DIMENSIONS == 2u) / height;
}

fn texel_at(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(image));
    return textureLoad(image, vec2u(clamp(uv * size, vec2f(0.0), size - 1.0)), 0);
}

fn smooth_at(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(image, bilinear, uv, 0.0);
}

fn depth_at(image: texture_2d<f32>, uv: vec2f) -> f32 {
    return view.near / max(texel_at(image, uv).x, 1e-12);
}

// The side of the scene over the speed of its flow.
fn flow_time() -> f32 {
    return view.middle.w / view.flow_speed;
}

// Four numbers from 0 to 1.
fn random(a: u32, b: u32) -> vec4f {
    var bits = (a + 1u) * 0x9e3779b1u ^ (b + 1u) * 0x85ebca77u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    return unpack4x8unorm(bits ^ (bits >> 15u));
}

// From 1 down to 0. Metal and Vulkan leave `smoothstep` undefined with its edges reversed.
fn fading(start: f32, end: f32, x: f32) -> f32 {
    return 1.0 - smoothstep(start, end, x);
}

fn square(x: f32) -> f32 {
    return x * x;
}
