// ρᵢ from Σⱼ Wᵢⱼ and the walls' share, and from it p / ρ².

@group(1) @binding(0) var<storage> starts: array<u32>;
@group(1) @binding(1) var<storage> motions: array<vec4f>;
@group(1) @binding(2) var<storage, read_write> density_offsets: array<f32>;
@group(1) @binding(3) var<storage, read_write> lists: array<vec2u>;
@group(1) @binding(4) var<storage, read_write> control: Control;

var<private> screen: Screen;
var<private> sum: f32;

fn meet(apart: vec3f) {
    sum += visibility(screen, apart) * kernel_value(dot(apart, apart));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let i = item_index(invocation);
    if i >= starts[params.slots] {
        return;
    }
    let position = positions(i).xyz;
    screen = screen_near(position);
    if !search(i, position) {
        atomicMin(&control.crowded, params.number);
        sum = 0.0;
    }
    let motion = motions[i];
    var offset = sum + wall_share(position).w - 1.0;
    if REGIONS > 0u && !SOLVES {
        offset = limit_density(position, offset, offset);
    }
    density_offsets[i] = offset;
    set_pressed(i, vec4f(motion.xyz, pressure_term(offset, motion.w)));
}
