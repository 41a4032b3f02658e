// Springs. Twin of `Link` in src/physics/bead_forces.rs. The pass that includes this binds `links`,
// which begins with the place of each bead's first, four to an item.

const CORD = 0x80000000u;

struct Link {
    other: u32,
    is_cord: bool,
    length: f32,
    stiffness: f32,
    damping: f32,
}

fn first_link(id: u32) -> u32 {
    if !LINKED {
        return 0u;
    }
    return links[id / 4u][id % 4u];
}

fn link_at(index: u32) -> Link {
    let words = links[index];
    let numbers = bitcast<vec3f>(words.yzw);
    return Link(words.x & ~CORD, words.x >= CORD, numbers.x, numbers.y, numbers.z);
}

fn link_force(link: Link, apart: vec3f, relative: vec3f, ahead: f32) -> vec3f {
    let size = length(apart);
    let nearness = 1.0 / max(size, 1e-9);
    let along = apart * nearness;
    let stretch = size - link.length;
    let parting = dot(relative, along);
    let swinging = ahead * link.stiffness * max(stretch * nearness, 0.0);
    let taut = select(1.0, saturate(stretch / max(TAUT * link.length, 1e-20)), link.is_cord);
    let resisting = taut * (link.stiffness * ahead + link.damping) - swinging;
    let tension = link.stiffness * select(stretch, max(stretch, 0.0), link.is_cord) + resisting * parting;
    return tension * along + swinging * relative;
}
