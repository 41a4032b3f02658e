// Each particle as a square that faces the eye, shaded as a sphere. It writes no depth of its own,
// so that hidden ones are dropped before they are shaded.

// A little over half a spacing, so that liquid at rest shows few holes.
const SPHERE_RADIUS = 0.56;
// Towards the light, as the camera sees it, and halfway from there to the eye.
const LIGHT = vec3f(-0.3, 0.5, 0.812);
const HALFWAY = vec3f(-0.158, 0.263, 0.952);

struct Sprite {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) color: vec3f,
}

// Twin of `Liquid::pressure` in src/physics/liquid.rs.
fn pressure(offset: f32, memory: f32) -> f32 {
    if CORRECTED {
        return memory;
    }
    if SOLVES {
        return memory * square(1.0 + offset);
    }
    let e = max(offset, 0.0);
    let series = 1.0 + e * (3.0 + e * (5.0 + e * (5.0 + e * (3.0 + e * (1.0 + e / 7.0)))));
    return square(view.sound_speed) * e * series;
}

fn color_of(particle: Particle) -> vec3f {
    let motion = motions[particle.index];
    let offset = density_offsets[particle.index];
    let liquid = view.liquids[liquid_of(particle)];
    let gauge = pressure(offset, motion.w) - select(liquid.y, 0.0, CORRECTED);
    let number = (particle.id >> view.shown_bits.x) & view.shown_bits.y;
    let values = vec4f(length(motion.xyz), gauge, liquid.x * offset + (liquid.x - 1.0), f32(number));
    let place = saturate(dot(values, view.color_weights) + view.color_offset) * f32(COLORS - 1u);
    let below = min(u32(place), COLORS - 2u);
    return mix(view.colors[below].rgb, view.colors[below + 1u].rgb, place - f32(below));
}

@vertex
fn vertex(corner: Corner) -> Sprite {
    let particle = particle_at(item_of(corner));
    let center = seen(particle.position);
    // Under a pixel, spheres would flicker or vanish.
    let radius = max(SPHERE_RADIUS, 0.7 * pixel_at(center.z, view.height));
    let offset = offset_of(corner);
    var clip = sprite_clip(particle, center, radius * offset);
    // At the depth of its front, or the floor would cut it.
    clip.z *= select(1.0 + SPHERE_RADIUS / center.z, 1.0, DIMENSIONS == 2u);
    return Sprite(clip, offset, color_of(particle));
}

@fragment
fn fragment(sprite: Sprite) -> @location(0) vec4f {
    let height_squared = 1.0 - dot(sprite.offset, sprite.offset);
    if height_squared < 0.0 {
        discard;
    }
    let normal = vec3f(sprite.offset, sqrt(height_squared));
    let glint = smoothstep(0.97, 1.0, dot(normal, HALFWAY));
    return vec4f(sprite.color * (0.35 + 0.75 * max(dot(normal, LIGHT), 0.0)) + 0.08 * glint, 1.0);
}
