// Ripples finer than the particles can carry, on liquid that is thin and moves.

// From 0 to 1, for the thickness and that times the speed.
fn unrest(sums: vec2f) -> f32 {
    return view.gravity.w * smoothstep(0.02, 0.3, sums.y / max(sums.x, 0.1));
}

// Their slope: waves that cross, each bent by the last.
fn ripples(point: vec3f) -> vec3f {
    var place = 17.0 * (point - view.middle.xyz) / view.middle.w;
    var heading = vec3f(0.8, 0.36, 0.48);
    var slope = vec3f();
    for (var wave = 0; wave < 6; wave++) {
        let swing = cos(dot(place, heading) + f32(2 + wave) * view.phase);
        slope += swing * heading * (1.0 - 0.1 * f32(wave));
        place = 1.33 * place + 0.9 * swing * heading.yzx;
        heading = vec3f(-0.74, -1.0, -0.74) * heading + vec3f(0.68, 0.0, -0.68) * heading.zyx;
    }
    return slope;
}
