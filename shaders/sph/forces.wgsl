// The second sweep: the acceleration, the pressure's diffusion, and shifting.
// Twin of src/solver/sph/forces.rs.

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> lists: array<vec2u>;
@group(1) @binding(2) var<storage> motions: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> changes: array<vec4f>;
@group(1) @binding(4) var<storage, read_write> control: Control;
@group(1) @binding(5) var<storage, read_write> shifts: array<vec4f>;

struct ForceSums {
    concentration: f32,
    surface: f32,
    concentration_gradient: vec3f,
    pressure_difference: f32,
    pressure_moment: vec3f,
    residual: vec3f,
    acceleration: vec3f,
}

struct WallForces {
    reference_moment: Symmetric,
    pressure_moment: vec3f,
    residual: vec3f,
    concentration_gradient: vec3f,
    contact_force: vec3f,
    pressure_difference: f32,
}

var<private> particle: Particle;
var<private> substance: Substance;
var<private> gravity: f32;
var<private> own: SharedTerms;
var<private> gradients: Gradients;
var<private> screen: Screen;
var<private> sums: ForceSums;
var<private> walls: WallForces;
// The free body whose vessel holds the particle, and the force on it.
var<private> holder: u32;
var<private> holder_force: vec3f;

fn load_terms(i: u32) -> SharedTerms {
    return unpack_terms(terms(2u * i), terms_bits(2u * i + 1u));
}

fn load_gradients(i: u32) -> Gradients {
    let first = shifts[params.capacity + i];
    let second = shifts[2u * params.capacity + i];
    let third = shifts[3u * params.capacity + i];
    return Gradients(Symmetric(first.xyz, second.xyz), first.w, third.xyz, second.w, third.w);
}

fn meet(j: u32, apart: vec3f, unused: f32) {
    let other = load_terms(j);
    let distance_squared = dot(apart, apart);
    let seen = visibility(screen, apart);
    let value = seen * kernel_value(distance_squared);
    let slope = -seen * kernel_gradient(distance_squared);
    let gradient = -slope * apart;
    var central = dot(own.roughness - other.roughness, apart) * squared(compute_inverse_distance(distance_squared));
    var difference = other.pressure - own.pressure;
    if MIXED {
        let weights = compute_mass_weights(substance, substance_of(tag_at(j)));
        let repulsion = min(INTERFACE_REPULSION * abs(weights.y - 1.0), MAX_INTERFACE_REPULSION);
        difference *= weights.x;
        central = (central - repulsion * gravity) * weights.y;
    }
    sums.concentration += value;
    sums.surface += value * other.surface;
    sums.concentration_gradient += gradient;
    sums.pressure_difference += slope * difference;
    sums.pressure_moment += difference * gradient;
    sums.residual += multiply(other.correction, gradient);
    sums.acceleration += central * gradient;
}

// Twin of `add_face_loads` in src/solver/sph/loads.rs.
fn add_face_loads(face: WallFace, contact_force: vec3f) {
    let body = solids[at(face.wall.solid)].body;
    if body == holder {
        return;
    }
    let reaction = contact_force + compute_pressure_reaction(face, particle, own.pressure);
    holder_force += reaction;
    if body != NO_BODY {
        add_force(body, particle.position, -select(contact_force, reaction, body == VESSEL_BODY));
    }
}

fn visit_face(face: WallFace) {
    let weight = gradients.free_fraction * compute_face_weight(face);
    let slope = weight * face.slope * face.normal;
    walls.reference_moment = add_scaled(walls.reference_moment, weight * face.volume_fraction, from_outer(face.normal, face.normal));
    let exact = compute_normal_gradient(face, particle.position);
    let normal_gradient = mix(exact, limit_normal_gradient(face, exact, own.pressure / substance.mass), own.surface);
    walls.pressure_moment += 2.0 * face.distance * normal_gradient * slope;
    walls.pressure_difference -= weight * face.slope * normal_gradient;
    walls.residual -= 2.0 * dot(multiply(own.correction, face.normal), face.normal) * slope;
    walls.concentration_gradient -= slope;
    let force = compute_contact_force(face, particle, gradients.free_fraction);
    walls.contact_force += force;
    if BODIES > 0u {
        add_face_loads(face, force);
    }
}

fn compute_acceleration(pressure_gradient: vec3f, interior: f32) -> vec3f {
    let bound = MAX_RESIDUAL_PRESSURE * SCHEME_LENGTH * length(pressure_gradient) + MAX_CURVATURE * substance.cohesion / substance.mass;
    let unbounded = own.pressure / substance.mass;
    let residual_pressure = unbounded + interior * (clamp(unbounded, -bound, bound) - unbounded);
    let residual = multiply(own.correction, sums.concentration_gradient) + sums.residual + walls.residual;
    let blended = interpolate(gradients.moment, walls.reference_moment, gradients.blend);
    return sums.acceleration + gradients.acceleration + walls.contact_force / substance.mass
        - multiply(invert(blended), sums.pressure_moment + walls.pressure_moment)
        - residual_pressure * multiply(invert(walls.reference_moment), residual);
}

fn compute_pressure_rate(pressure: f32, pressure_gradient: vec3f, interior: f32) -> f32 {
    let root = sqrt(substance.mass);
    let laplacian = sums.pressure_difference + walls.pressure_difference
        - dot(pressure_gradient, sums.concentration_gradient + walls.concentration_gradient);
    let diffusion = params.diffusion * SCHEME_LENGTH * params.sound_speed * root * laplacian;
    if FLOODED {
        return diffusion + params.pressure_rate;
    }
    let tolerance = params.volume_tolerance;
    let error = sums.concentration - gradients.free_fraction - tolerance.x * pressure / squared(params.sound_speed);
    let calm = short_of(1.0, tolerance.w * gradients.strain_rate * SCHEME_LENGTH / (AGITATED_STRAIN_RATE * params.sound_speed));
    let excess = (error - clamp(error, -calm * tolerance.y, calm * tolerance.z)) * squared(params.sound_speed);
    return diffusion + VOLUME_RELAXATION * params.sound_speed / (SCHEME_LENGTH * root) * interior * excess;
}

fn compute_collapse_rate(pressure: f32, pressure_gradient: vec3f) -> f32 {
    let surface_pressure = SURFACE_DEPTH * substance.mass * length(pressure_gradient) + MAX_CURVATURE * substance.cohesion;
    return -COLLAPSE_RATE * params.sound_speed / sqrt(substance.mass) * own.surface * max(pressure - surface_pressure, 0.0);
}

// Twin of `NetTension::compute_correction` in src/solver/sph/tension.rs.
fn compute_tension_correction() -> vec3f {
    let units = vec3i(atomicLoad(&control.net_tension[0]), atomicLoad(&control.net_tension[1]), atomicLoad(&control.net_tension[2]));
    let correction = -NET_TENSION_UNIT * params.max_tension * vec3f(units) / f32(starts[params.slots]);
    return select(vec3f(), correction, atomicLoad(&control.net_tension[3]) == 0);
}

fn compute_shift() -> vec3f {
    let mobility = max(1.0 - own.surface - SHIFTING_SPREAD * sums.surface, 0.0);
    let per_step = squared(SCHEME_LENGTH) / max(params.ahead, 1e-12);
    let of_flow = STRAIN_SHIFTING * squared(SCHEME_LENGTH) * gradients.strain_rate + BASE_SHIFTING * SCHEME_LENGTH * params.sound_speed;
    let diffusivity = mix(min(params.shifting * of_flow, MAX_SHIFTING * per_step), SETTLING_SHIFTING * per_step, f32(params.purpose == SETTLING));
    return -diffusivity * mobility * (sums.concentration_gradient + walls.concentration_gradient);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    // The last invocation counts the stage, so that a submission that was cut short shows.
    if i + 1u == params.capacity {
        atomicAdd(&control.steps, 1u);
    }
    if i >= starts[params.slots] {
        return;
    }
    let motion = motions[i];
    particle = Particle(positions(i).xyz, motion.xyz, tag_at(i));
    substance = substance_of(particle.tag);
    gravity = length(params.gravity.xyz);
    own = load_terms(i);
    screen = screen_near(particle.position);
    sweep(i, particle.position);

    gradients = load_gradients(i);
    holder = find_vessel_body(particle.position);
    walls.reference_moment = from_scalar(gradients.free_fraction);
    visit_faces(particle.position);
    let interior = max(1.0 - own.surface - SURFACE_SPREAD * sums.surface, 0.0);
    let pressure_gradient = multiply(invert_moment(gradients.moment, walls.reference_moment), sums.pressure_moment + walls.pressure_moment);
    var acceleration = compute_acceleration(pressure_gradient, interior);
    var extra_force = vec3f();
    if WET || TENSE {
        extra_force = changes[i].xyz;
    }
    if TENSE {
        extra_force += compute_tension_correction();
    }
    acceleration += extra_force / substance.mass;
    if VESSEL_BODY != NO_BODY && holder != NO_BODY {
        add_force(holder, particle.position, holder_force - substance.mass * acceleration);
    }
    acceleration += compute_external_acceleration(particle.position, particle.velocity);
    let touches_bead = WET && any(extra_force != vec3f());
    let pressure_rate = compute_pressure_rate(motion.w, pressure_gradient, interior)
        + select(compute_collapse_rate(motion.w, pressure_gradient), 0.0, touches_bead);
    changes[i] = vec4f(acceleration, params.ahead * pressure_rate);
    shifts[i] = vec4f(compute_shift(), interior);
}
