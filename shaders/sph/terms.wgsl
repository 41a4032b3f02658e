// What the first sweep leaves for the second. Twin of `Gradients` and `SharedTerms` in
// src/solver/sph/gradients.rs.
//
// `shifts` has four planes: the shift and `interior`, and then the three vectors of `Gradients`.
// The shared table has two entries a particle: the roughness and the pressure, and then the packed
// correction and σ.

struct Gradients {
    moment: Symmetric,
    blend: f32,
    acceleration: vec3f,
    strain_rate: f32,
    free_fraction: f32,
}

struct SharedTerms {
    pressure: f32,
    roughness: vec3f,
    correction: Symmetric,
    surface: f32,
}

// The correction is within 0.5 of the identity, so 16 bits resolve 1.5e-5.
const CORRECTION_RANGE = 0.5;

// Of `Control::net_tension`, in units of the greatest tension.
const NET_TENSION_UNIT = 1.0 / 1048576.0;

fn pack_correction(terms: SharedTerms) -> vec4u {
    let d = (terms.correction.diagonal - 1.0) / CORRECTION_RANGE;
    let o = terms.correction.off_diagonal / CORRECTION_RANGE;
    return vec4u(pack2x16snorm(d.xy), pack2x16snorm(vec2f(d.z, o.z)), pack2x16snorm(o.xy), bitcast<u32>(terms.surface));
}

fn unpack_terms(first: vec4f, second: vec4u) -> SharedTerms {
    // Sign extension by shifts takes fewer instructions than `unpack2x16snorm`, which clamps.
    let scale = CORRECTION_RANGE / 32767.0;
    let low = scale * vec3f(bitcast<vec3i>(second.xyz << vec3u(16u)) >> vec3u(16u));
    let high = scale * vec3f(bitcast<vec3i>(second.xyz) >> vec3u(16u));
    let correction = Symmetric(vec3f(low.x, high.x, low.y) + 1.0, vec3f(low.z, high.z, high.y));
    return SharedTerms(first.w, first.xyz, correction, bitcast<f32>(second.w));
}

// 2 / (mᵢ + mⱼ), and that times mⱼ.
fn compute_mass_weights(own: Substance, other: Substance) -> vec2f {
    return vec2f(1.0, other.mass) * (2.0 / (own.mass + other.mass));
}

fn compute_inverse_distance(distance_squared: f32) -> f32 {
    return inverseSqrt(max(distance_squared, 1e-8));
}
