// The foam of each particle near the surface: a haze, and bubbles that ride with it.

@group(0) @binding(8) var<storage> foam_by_id: array<f32>;

const FOAM_RADIUS = 1.3;

struct Sprite {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) amount: f32,
    // Places for bubbles along the radius.
    @location(2) @interpolate(flat) cells: f32,
    @location(3) @interpolate(flat) id: u32,
}

@vertex
fn vertex(corner: Corner) -> Sprite {
    var particle = particle_at(item_of(corner));
    let center = seen(particle.position);
    let place = foam_place(particle, arrayLength(&foam_by_id));
    var amount = foam_in(foam_by_id[place.x], place);
    if DIMENSIONS == 3u {
        let under = center.z - 1.0 - depth_at(liquid_depth, uv_of(clip_of(center)));
        amount *= mix(1.0, 0.12, smoothstep(0.5, 4.0, under));
    }
    // A lone drop is clear.
    amount *= smoothstep(0.0, 0.5, company(particle.index));
    particle.is_drawn &= amount > 0.02;
    let pixel = pixel_at(center.z, view.liquid_height);
    let radius = max(FOAM_RADIUS, 1.5 * pixel);
    let cells = radius / max(0.0075 * view.middle.w, 2.5 * pixel);
    let offset = offset_of(corner);
    let clip = sprite_clip(particle, center, radius * offset);
    // Each has its bubbles turned its own way.
    let turn = vec2f(cos(f32(particle.id % 44u)), sin(f32(particle.id % 44u)));
    let turned = offset.x * turn + offset.y * vec2f(-turn.y, turn.x);
    return Sprite(clip, turned, amount * FOAM_RADIUS / radius, cells, particle.id);
}

@fragment
fn fragment(sprite: Sprite) -> @location(0) vec4f {
    let amount = sprite.amount * saturate(1.0 - dot(sprite.offset, sprite.offset));
    let place = sprite.cells * sprite.offset + 64.0;
    let dice = random(sprite.id, u32(place.x) + 128u * u32(place.y));
    let radius = 0.2 + 0.22 * dice.z;
    let center = 0.5 + (1.0 - 2.0 * radius) * (dice.xy - 0.5);
    let bubble = fading(radius - 0.15, radius + 0.1, distance(fract(place), center));
    let haze = amount * (0.06 + 0.32 * amount);
    return vec4f(saturate(haze + 0.75 * bubble * saturate(4.0 * (0.85 * amount - dice.w))));
}
