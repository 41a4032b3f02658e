// The first sweep: the correction matrices, the velocity gradient, and from it the pressure.
// Twin of src/solver/sph/gradients.rs.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> lists: array<vec2u>;
@group(1) @binding(2) var<storage, read_write> motions: array<vec4f>;
// The second half holds the concentrations, for drawing.
@group(1) @binding(3) var<storage, read_write> density_offsets: array<f32>;
@group(1) @binding(4) var<storage, read_write> shifts: array<vec4f>;

struct GradientSums {
    concentration: f32,
    concentration_gradient: vec3f,
    velocity_difference: vec3f,
    moment: Symmetric,
    // Its columns are the rows of G.
    velocity_moment: mat3x3f,
    acceleration: vec3f,
}

// Before they are scaled by the free fraction.
struct WallMoments {
    moment: Symmetric,
    reference_moment: Symmetric,
    velocity_moment: Symmetric,
}

var<private> particle: Particle;
var<private> substance: Substance;
var<private> max_signal_speed: f32;
var<private> screen: Screen;
var<private> sums: GradientSums;
var<private> walls: WallMoments;

fn meet(j: u32, apart: vec3f, unused: f32) {
    let offset = -apart;
    let distance_squared = dot(apart, apart);
    let seen = visibility(screen, apart);
    let slope = -seen * kernel_gradient(distance_squared);
    let gradient = slope * offset;
    let velocity = velocities(j).xyz - particle.velocity;
    sums.concentration += seen * kernel_value(distance_squared);
    sums.concentration_gradient += gradient;
    sums.velocity_difference += slope * velocity;
    sums.moment = add_scaled(sums.moment, 1.0, from_outer(offset, gradient));
    sums.velocity_moment += mat3x3f(velocity.x * gradient, velocity.y * gradient, velocity.z * gradient);

    let inverse_distance = compute_inverse_distance(distance_squared);
    let separation_speed = dot(velocity, offset) * inverse_distance;
    var signal_speed = clamp(-SHOCK_VISCOSITY * separation_speed, 0.0, max_signal_speed);
    var viscosity = substance.viscosity;
    if MIXED {
        let other = substance_of(tag_at(j));
        signal_speed *= compute_mass_weights(substance, other).y;
        viscosity = viscosity_with(substance, other) / substance.mass;
    }
    if FLOODED {
        sums.acceleration += 2.0 * viscosity * slope * velocity;
    } else {
        signal_speed += 2.0 * (f32(DIMENSIONS) + 2.0) * viscosity * inverse_distance;
    }
    sums.acceleration += separation_speed * signal_speed * gradient;
}

fn visit_face(face: WallFace) {
    let projection = from_outer(compute_face_weight(face) * face.normal, face.normal);
    let normal_speed = dot(compute_slip(face, particle), face.normal);
    walls.moment = add_scaled(walls.moment, 2.0 * face.slope * face.distance, projection);
    walls.reference_moment = add_scaled(walls.reference_moment, face.volume_fraction, projection);
    walls.velocity_moment = add_scaled(walls.velocity_moment, 2.0 * face.slope * normal_speed, projection);
}

fn compute_trace(matrix: mat3x3f) -> f32 {
    return matrix[0].x + matrix[1].y + matrix[2].z;
}

// Twin of `PressureUpdate::apply`.
fn update_pressure(previous: f32, concentration: f32, divergence: f32, interior: f32) -> vec2f {
    let bulk_modulus = squared(params.sound_speed);
    let min_pressure = -select(MAX_SUCTION * interior, 1.0, FLOODED) * bulk_modulus - MAX_CURVATURE * substance.cohesion;
    var pressure = max(previous - params.elapsed_time * bulk_modulus * divergence, min_pressure);
    let isolation = saturate((SELF_WEIGHT + ISOLATED_CONCENTRATION - concentration) / SURFACE_RAMP);
    pressure *= 1.0 - 0.5 * sign(params.elapsed_time) * isolation;
    if REGIONS > 0u {
        pressure = bulk_modulus * limit_density(particle.position, pressure / bulk_modulus, concentration - 1.0);
    }
    let damping = ACOUSTIC_DAMPING * SCHEME_LENGTH * params.sound_speed * sqrt(substance.mass) * divergence;
    return vec2f(pressure, max(pressure - damping, min_pressure));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= starts[params.slots] {
        return;
    }
    let motion = velocities(i);
    particle = Particle(positions(i).xyz, motion.xyz, tag_at(i));
    substance = substance_of(particle.tag);
    max_signal_speed = MAX_SHOCK_SPEED * params.sound_speed;
    screen = screen_near(particle.position);
    sweep(i, particle.position);

    let free_fraction = max(visit_faces(particle.position), MIN_FREE_FRACTION);
    let even_moment = add_scaled(from_scalar(free_fraction), free_fraction, walls.reference_moment);
    var moment = add_scaled(sums.moment, free_fraction, walls.moment);
    if DIMENSIONS == 2u {
        moment.diagonal.z = even_moment.diagonal.z;
    }
    let concentration = sums.concentration + 1.0 - free_fraction;
    let surface = select(saturate((SURFACE_CONCENTRATION - concentration) / SURFACE_RAMP), 0.0, FLOODED);
    let error = compute_norm(add_scaled(moment, -1.0, even_moment)) / MAX_MOMENT_ERROR;
    let interior = select(min(shifts[i].w, 1.0 - surface), 1.0, FLOODED);
    let blend = max(min(error - 1.0, 1.0), 1.0 - interior);

    let blended = interpolate(moment, even_moment, blend);
    let correction = invert(add_scaled(add_scaled(blended, -1.0, even_moment), 1.0, from_scalar(1.0)));
    let velocity_moment = sums.velocity_moment + free_fraction * to_rows(walls.velocity_moment);
    let exact = to_rows(invert_moment(moment, even_moment)) * velocity_moment;
    let limited = to_rows(invert(blended)) * velocity_moment;
    let divergence = compute_trace(limited) + 0.5 * params.elapsed_time * compute_trace(limited * limited);
    let strain = exact + transpose(exact);
    let viscosity = 0.5 * params.artificial_viscosity * SCHEME_LENGTH * params.sound_speed;
    let roughness = viscosity / (SLOPE_SUM * sqrt(substance.mass))
        * (sums.concentration_gradient * exact - sums.velocity_difference);
    let company = saturate((sums.concentration - SELF_WEIGHT) / MIN_NEIGHBOR_WEIGHT);
    let pressures = update_pressure(motion.w, sums.concentration + company * (1.0 - free_fraction), company * divergence, interior);

    motions[i] = vec4f(motion.xyz, pressures.x);
    density_offsets[i] = pressures.x / squared(params.sound_speed);
    density_offsets[params.capacity + i] = concentration;
    shifts[params.capacity + i] = vec4f(moment.diagonal, blend);
    shifts[2u * params.capacity + i] = vec4f(moment.off_diagonal, 0.5 * sqrt(compute_trace(strain * strain)));
    shifts[3u * params.capacity + i] = vec4f(sums.acceleration, free_fraction);
    set_terms(2u * i, bitcast<vec4u>(vec4f(roughness, pressures.y)));
    set_terms(2u * i + 1u, pack_correction(SharedTerms(pressures.y, roughness, correction, surface)));
}
