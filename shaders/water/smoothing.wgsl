// Fits a plane to the free surface within REACH spacings of each pixel, by least squares. Samples
// far from the last round's plane are of another surface and are left out, which keeps edges. A fit
// stays right where it has samples on one side only, and gives the normal with the depth.
// With ROUNDS_RIMS, what is missing or behind counts as falling away, so drops and crests are round.

// The planes have no slopes yet.
const IS_FIRST = SLACK > 2.0;
const PAIRS = 9;
// The golden angle.
const TURN = mat2x2f(-0.7374, 0.6755, -0.6755, -0.7374);

// Of 1, the offset, the height, the offset's squares, and the offset times the height.
struct Moments {
    weight: f32,
    offset: vec2f,
    height: f32,
    squares: vec3f,
    products: vec2f,
    // Of the samples' own slopes, less the pixel's.
    slopes: vec2f,
}

var<private> sums: Moments;

fn add(weight: f32, offset: vec2f, height: f32) {
    sums.weight += weight;
    sums.offset += weight * offset;
    sums.height += weight * height;
    sums.squares += weight * offset.xxy * offset.xyy;
    sums.products += weight * height * offset;
}

// `offset` is in spacings, and heights are over the pixel's own plane.
fn sample(own: vec4f, place: vec2i, offset: vec2f, closeness: f32) {
    let other = textureLoad(planes, clamp(place, vec2i(0), vec2i(textureDimensions(planes)) - 1), 0);
    let height = (other.x - own.x) / square(own.x) - dot(own.yz, offset);
    let allowed = 1.0 + length(offset) * mix(SLACK, 2.5, saturate(1.0 - abs(own.w)));
    let likeness = fading(allowed, 2.0 * allowed, abs(height));
    if ROUNDS_RIMS && height < 0.0 {
        let weight = mix(saturate(own.w - 1.0), saturate(other.w), likeness);
        add(closeness * weight, offset, max(height, -1.2 * REACH));
    } else {
        add(closeness * likeness * saturate(other.w), offset, clamp(height, -1e3, 1e3));
    }
    sums.slopes += closeness * likeness * saturate(other.w) * (other.yz - own.yz);
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let place = vec2i(pixel.place.xy);
    let own = textureLoad(planes, place, 0);
    let pixel_size = pixel_at(1.0 / own.x, view.liquid_height);
    let reach = max(REACH / pixel_size, 1.5 + 1.5 * REACH);
    add(saturate(own.w) + 1e-4, vec2f(), 0.0);
    var direction = vec2f(cos(7.0 * REACH), sin(7.0 * REACH));
    for (var pair = 0; pair < PAIRS; pair++) {
        let part = (f32(pair) + 0.6) / f32(PAIRS);
        let pixels = round(reach * sqrt(part) * direction);
        let offset = pixel_size * vec2f(pixels.x, -pixels.y);
        sample(own, place + vec2i(pixels), offset, 1.0 - 0.8 * part);
        sample(own, place - vec2i(pixels), -offset, 1.0 - 0.8 * part);
        direction = TURN * direction;
    }
    let middle = sums.offset / sums.weight;
    let height = sums.height / sums.weight;
    // Where the samples' places do not tell the slope, their own slopes do.
    let is_loose = select(f32(IS_FIRST), saturate(own.w - 1.0), ROUNDS_RIMS);
    let prior = square(reach * pixel_size) * mix(0.4, 0.004 + 0.03 / sums.weight, is_loose);
    let spread = sums.squares / sums.weight - middle.xxy * middle.xyy + vec3f(prior, 0.0, prior);
    let lean = (sums.products + prior * sums.slopes) / sums.weight - height * middle;
    let slope = (spread.zx * lean - spread.y * lean.yx) / (spread.x * spread.z - square(spread.y));
    let trust = select(smoothstep(0.1, 0.6, sums.weight) * f32(!IS_FIRST), 1.0, own.w > 0.0);
    let change = trust * vec3f((height - dot(slope, middle)) * square(own.x), slope);
    // A speck of free surface by a wall is a crevice too.
    let is_speck = IS_FIRST && own.w < 1.5 && sums.weight < 2.0;
    return vec4f(own.xyz + change, select(min(own.w, -trust), own.w, own.w > 0.0) * f32(!is_speck));
}
