// The sun, the sky, and how their light is fitted to a screen.

const SUNLIGHT = vec3f(0.86, 0.79, 0.68);
const SKYLIGHT = vec3f(0.17, 0.2, 0.26);
const HAZE = vec3f(0.025, 0.032, 0.046);
const FLOOR = vec3f(0.56, 0.55, 0.53);
// What is absorbed and what is scattered, over the side of a cube that holds the liquid.
const ABSORPTION = vec3f(3.6, 0.95, 0.42);

// The colour of the liquid, from the sums of water/tint.wgsl.
fn tint_of(sums: vec4f) -> vec3f {
    return (sums.rgb + 1e-4 * view.mean_tint.rgb) / (sums.a + 1e-4);
}

// `ABSORPTION`, for a liquid of this colour.
fn absorption_of(color: vec3f) -> vec3f {
    return select(ABSORPTION, -2.0 * log(clamp(color, vec3f(0.01), vec3f(1.0))), TINTED);
}

// A scene's colour in linear light, or if it has no alpha the `usual` one.
fn given_or(color: u32, usual: vec3f) -> vec3f {
    let given = unpack4x8unorm(color);
    return mix(usual, given.rgb * (0.012 + given.rgb * (0.683 + 0.305 * given.rgb)), given.a);
}

fn paint(solid: u32, usual: vec3f) -> vec3f {
    return given_or(solids[at(solid)].color, usual);
}

fn glow(direction: vec3f, toward: vec3f, size: f32) -> f32 {
    return fading(0.0, size, 1.0 - dot(direction, toward));
}

// From 0 to 1, on a ceiling.
fn clouds(direction: vec3f) -> f32 {
    let height = saturate(direction.y);
    let at = direction.xz / (height + 0.25);
    let billow = sin(2.3 * at.x + 1.7 * sin(1.9 * at.y + 1.0)) * sin(2.9 * at.y + 1.3 * sin(2.1 * at.x));
    return square(smoothstep(0.1, 0.85, billow)) * smoothstep(0.05, 0.5, height);
}

// What a mirror shows. The sky is far brighter than the dusk that is drawn behind the scene.
fn surroundings(direction: vec3f, cloud: f32) -> vec3f {
    let blue = mix(vec3f(0.4, 0.65, 0.95), vec3f(0.05, 0.2, 0.6), sqrt(saturate(direction.y)));
    let sun = 4.0 * glow(direction, SUN, 0.06) + 160.0 * glow(direction, SUN, 0.008);
    let sky = mix(blue, vec3f(4.6, 5.8, 6.8), cloud) + SUNLIGHT * sun;
    return mix(0.25 * FLOOR, sky, smoothstep(-0.08, 0.02, direction.y));
}

// Schlick's form, for the part that is reflected head on.
fn fresnel(cosine: f32, head_on: f32) -> f32 {
    let slant = 1.0 - saturate(cosine);
    return head_on + (1.0 - head_on) * slant * square(square(slant));
}

// Leaves all but the highlights as they are, so that colours match their legend.
fn fitted(color: vec3f) -> vec3f {
    let over = max(color - 0.8, vec3f(0.0));
    return min(color, vec3f(0.8)) + over / (1.0 + 5.0 * over);
}
