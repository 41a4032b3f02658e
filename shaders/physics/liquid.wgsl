// The equation of state, and the pair terms of a summed density. Twin of src/physics/liquid.rs.

fn pressure(offset: f32, memory: f32) -> f32 {
    if CORRECTED {
        return memory;
    }
    if SOLVES {
        return memory * squared(1.0 + offset);
    }
    let e = max(offset, 0.0);
    let series = 1.0 + e * (3.0 + e * (5.0 + e * (5.0 + e * (3.0 + e * (1.0 + e / 7.0)))));
    return squared(params.sound_speed) * e * series;
}

fn pressure_term(offset: f32, memory: f32) -> f32 {
    return pressure(offset, memory) / select(squared(1.0 + offset), 1.0, CORRECTED);
}

// Twin of `Liquid::gauge_pressure`.
fn gauge_pressure(offset: f32, memory: f32, tag: u32) -> f32 {
    let own = pressure(offset, memory);
    let gauge = own - substance_of(tag).cohesion;
    return select(max(gauge, min(own, 0.0)), own, CORRECTED);
}

struct PairSums {
    acceleration: vec3f,
    crowding: vec3f,
    slopes_squared: f32,
}

fn add_pair(
    sums: ptr<private, PairSums>,
    own: Substance,
    apart: vec3f,
    relative: vec3f,
    terms: vec2f,
    gradient: f32,
    other_tag: u32,
) {
    let other = substance_of(other_tag);
    let viscosity = viscosity_with(own, other);
    var central = -(terms.x + terms.y);
    if FLOODED {
        sums.acceleration += 2.0 * viscosity * gradient * relative;
    } else {
        let strength = 2.0 * (f32(DIMENSIONS) + 2.0) * viscosity;
        central += strength * dot(relative, apart) / (dot(apart, apart) + 0.01);
    }
    sums.acceleration += gradient * central * apart;
    if SOLVES {
        sums.crowding += gradient * apart;
        sums.slopes_squared += gradient * gradient * dot(apart, apart) / other.mass;
    }
}
