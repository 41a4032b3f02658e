// The end of the force stage with summed WCSPH.

fn wall_term(wall: Wall, free: vec4f, own: Touching) -> vec3f {
    return wall_push(wall, free, own);
}

fn finish(i: u32, position: vec3f, acceleration: vec3f) {}
