// One particle's part of a solid's load. Twin of `compute_probe_force` in src/solver/sph/loads.rs.

struct ProbeState {
    particle: Particle,
    pressure: f32,
    free_fraction: f32,
    source: u32,
    includes_pressure: bool,
    is_balanced: bool,
    force: vec3f,
}

var<private> probe: ProbeState;

fn visit_face(face: WallFace) {
    let reaction = compute_contact_force(face, probe.particle, probe.free_fraction)
        + f32(probe.includes_pressure) * compute_pressure_reaction(face, probe.particle, probe.pressure);
    probe.force += (f32(probe.is_balanced) - f32(is_part_of(face.wall.owner, probe.source))) * reaction;
}

fn compute_probe_force(sum: Sum, place: vec4u, velocity: vec3f, pressure: f32, acceleration: vec3f) -> vec3f {
    let position = position_of(place);
    let free_fraction = max(1.0 - wall_share(position).w, MIN_FREE_FRACTION);
    let is_balanced = is_in_vessel(position) && is_part_of(VESSEL, sum.solid);
    let balance = substance_of(place.w).mass * (compute_external_acceleration(position, velocity) - acceleration);
    probe = ProbeState(
        Particle(position, velocity, place.w), pressure, free_fraction, sum.solid, sum.includes_pressure != 0u,
        is_balanced, select(vec3f(), balance, is_balanced),
    );
    visit_faces(position);
    return probe.force;
}
