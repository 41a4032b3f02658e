// The particles, read from the solver's own buffers. An instance is a batch of squares: one of four
// corners leaves most of a GPU's lanes idle.

@group(0) @binding(5) var<storage> places: array<vec4u>;
@group(0) @binding(6) var<storage> motions: array<vec4f>;
@group(0) @binding(7) var<storage> density_offsets: array<f32>;

const REMOVED = 0xffffffffu;
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

struct Corner {
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) batch: u32,
}

struct Particle {
    index: u32,
    // With the number of its liquid in the lowest bits.
    id: u32,
    position: vec3f,
    is_drawn: bool,
}

fn item_of(corner: Corner) -> u32 {
    return corner.batch * BATCH + corner.vertex / 4u;
}

// From -1 to 1.
fn offset_of(corner: Corner) -> vec2f {
    return 2.0 * vec2f(vec2u(corner.vertex & 1u, (corner.vertex >> 1u) & 1u)) - 1.0;
}

fn particle_at(item: u32) -> Particle {
    let index = min(item, view.particles - 1u);
    let place = places[index];
    let position = bitcast<vec3f>(place.xyz);
    let is_cut = dot(position, view.cut.xyz) > view.cut.w;
    return Particle(index, place.w, position, item == index && place.w != REMOVED && !is_cut);
}

fn liquid_of(particle: Particle) -> u32 {
    return particle.id & ((1u << LIQUID_BITS) - 1u);
}

// Its place among this many amounts of foam, and what is added to its own amount there. Poured
// particles have more ids than there are places, and that tells whose an amount is.
fn foam_place(particle: Particle, places: u32) -> vec2u {
    let id = select(0u, particle.id >> LIQUID_BITS, particle.is_drawn);
    if !GROWS {
        return vec2u(id, 0u);
    }
    return vec2u(id % places, 2u * (id / places % 64u));
}

fn foam_in(stored: f32, place: vec2u) -> f32 {
    let amount = stored - f32(place.y);
    return select(0.0, amount, amount >= 0.0 && amount <= 1.0);
}

// 0 for a lone drop, and 1 among a full set of neighbours or walls.
fn company(index: u32) -> f32 {
    var summed = 1.0 + density_offsets[index];
    if CORRECTED {
        summed = density_offsets[arrayLength(&density_offsets) / 2u + index];
    }
    return (summed - view.own_share) / (1.0 - view.own_share);
}

// Of the size at which particles merge into a surface. A drop is smaller.
fn fullness(index: u32) -> f32 {
    return mix(0.45, 1.0, smoothstep(0.0, 0.45, company(index)));
}

// A corner of a square that faces the eye.
fn sprite_clip(particle: Particle, center: vec3f, reach: vec2f) -> vec4f {
    return select(NOWHERE, clip_of(center + vec3f(reach, 0.0)), particle.is_drawn);
}

// How a particle's volume of 1 is spread over a disc: this, times 3 / (π radius²).
fn spread(offset: vec2f) -> f32 {
    return square(saturate(1.0 - dot(offset, offset)));
}

fn spread_peak(radius: f32) -> f32 {
    return 0.955 / square(radius);
}

// Where particles are spread widely to cover a few pixels, a sample of them stands for all. That is
// quicker, and a sum in f16 would drop their tiny parts. Returns how many this one stands for.
fn thin_out(particle: ptr<function, Particle>, radius: f32) -> f32 {
    let one_in = clamp(floor(square(radius) / 6.0), 1.0, 64.0);
    particle.is_drawn &= pack4x8unorm(random(particle.id, 0u)) % u32(one_in) == 0u;
    return one_in;
}
