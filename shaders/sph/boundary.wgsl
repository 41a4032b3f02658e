// The terms of one wall face. Twin of src/solver/sph/boundary.rs.

struct Particle {
    position: vec3f,
    velocity: vec3f,
    tag: u32,
}

// The particle's velocity relative to the wall.
fn compute_slip(face: WallFace, particle: Particle) -> vec3f {
    let sliding = solids[at(face.wall.owner)].surface_velocity.xyz;
    let wall_velocity = velocity_at(face.wall.solid, particle.position - face.distance * face.normal);
    return particle.velocity - wall_velocity - (sliding - dot(sliding, face.normal) * face.normal);
}

fn compute_face_weight(face: WallFace) -> f32 {
    return 1.0 / max(1.0 - face.volume_fraction, MIN_FREE_FRACTION);
}

fn compute_normal_gradient(face: WallFace, position: vec3f) -> f32 {
    let wall_acceleration = acceleration_at(face.wall.solid, position - face.distance * face.normal);
    return dot(params.gravity.xyz - wall_acceleration, face.normal);
}

fn limit_normal_gradient(face: WallFace, normal_gradient: f32, pressure: f32) -> f32 {
    let bound = MAX_WALL_PRESSURE_CHANGE * abs(pressure) / max(face.distance, CLEARANCE);
    return clamp(normal_gradient, -bound, bound);
}

// The force of the impact damper and of no-slip friction on a particle.
fn compute_contact_force(face: WallFace, particle: Particle, free_fraction: f32) -> vec3f {
    let slip = compute_slip(face, particle);
    let substance = substance_of(particle.tag);
    let slope = face.slope * free_fraction * compute_face_weight(face);
    let approach_speed = max(-dot(slip, face.normal), 0.0);
    let rate = IMPACT_DAMPING * approach_speed * slope;
    var recoil = 0.0;
    let body = solids[at(face.wall.solid)].body;
    if BODIES > 0u && body != NO_BODY {
        recoil = bodies[body].give;
    }
    let damping = substance.mass * approach_speed * rate / ((1.0 + rate * params.ahead) * (1.0 + recoil));
    let friction = 2.0 * substance.viscosity * slope / max(face.distance, NEAREST_FRICTION);
    return damping * face.normal - select(0.0, friction, solids[at(face.wall.owner)].no_slip != 0u) * slip;
}

// Twin of the function in src/solver/sph/loads.rs.
fn compute_pressure_reaction(face: WallFace, particle: Particle, pressure: f32) -> vec3f {
    let substance = substance_of(particle.tag);
    let limited = limit_normal_gradient(face, compute_normal_gradient(face, particle.position), pressure / substance.mass);
    let increase = -substance.mass * face.distance * limited;
    return 2.0 * face.slope * (pressure + increase) * face.normal;
}
