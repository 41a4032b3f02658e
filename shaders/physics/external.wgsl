// Twin of `Model::compute_external_acceleration` in src/physics/model.rs.

fn compute_external_acceleration(position: vec3f, velocity: vec3f) -> vec3f {
    var sum = vec3f();
    if DAMPERS > 0u {
        sum += damper_acceleration(position, velocity);
    }
    if HANDLED {
        sum += brush_acceleration(position, velocity);
    }
    return sum;
}
