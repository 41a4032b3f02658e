// The births and deaths of sparks. Twin of src/physics/spark.rs.

fn hashed(number: u32) -> u32 {
    var bits = (number ^ (number >> 16u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 15u)) * 0x297a2d39u;
    return bits ^ (bits >> 15u);
}

fn fractions(key: u32, draw: u32) -> vec3f {
    return (vec3f((vec3u(hashed(key + draw)) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) + 0.5) / 1024.0;
}

fn respawned(id: u32, bead: Bead) -> Bead {
    let kind = kinds[bead.kind];
    let first_birth = kind.timing.x + f32(id - kind.first) * kind.timing.z;
    let lives = max(floor((params.time - first_birth) / kind.timing.w), 0.0);
    let birth = first_birth + lives * kind.timing.w;
    var next = bead;
    next.life = u32(min(lives, 2e9));
    let key = hashed(hashed(hashed(setting.seed) ^ id) ^ next.life);
    let luck = fractions(key, 0u);
    next.age = (params.time - birth) / (kind.launch.w * mix(LEAST_LIFE, 1.0, luck.x));
    if params.time < first_birth || birth > kind.timing.y || next.age >= 1.0 {
        next.life = GONE;
    } else if next.life != bead.life {
        let normal = fractions(key, 1u) + fractions(key, 2u) + fractions(key, 3u) - 1.5;
        let direction = normalize(normal) * vec3f(1.0, 1.0, f32(DIMENSIONS == 3u));
        let part = select(mix(LEAST_BURST_SPEED, 1.0, luck.y), sqrt(luck.y), kind.timing.z > 0.0);
        next.velocity = kind.launch.xyz + part * kind.source.w * direction;
        next.anchor = round(16.0 * kind.source.xyz) / 16.0;
        next.offset = kind.source.xyz - next.anchor
            + at_most_long((params.time - birth) * next.velocity, 0.5 * kind.radius);
        next.borne = vec4f();
    }
    return next;
}
