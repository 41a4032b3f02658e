// Adds up the light that cloth and jelly take from the floor.

@vertex
fn vertex(knot: Knot) -> Weave {
    var weave = weave_of(knot);
    weave.clip = shadow_clip(on_floor(weave.point));
    return weave;
}

@fragment
fn fragment(weave: Weave) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, select(0.0, 1.2, weave.point.y > view.floor.y), 0.0);
}
