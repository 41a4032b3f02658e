// How much of a particle's kernel the solids fill. Twin of src/physics/walls.rs.
// A fraction is a vec4f: its gradient, then its value.

// For each interval: the share behind a plane and its slope, at the start and at the end.
@group(0) @binding(4) var<uniform> wall_table: array<vec4f, WALL_INTERVALS>;

const WHOLE = vec4f(0.0, 0.0, 0.0, 1.0);

fn times(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz, a.w * b.w);
}

fn behind_plane(gap: f32) -> vec2f {
    var beyond = vec2f(0.0);
    if abs(gap) < WALL_REACH {
        let place = abs(gap) * SAMPLES_PER_SPACING;
        let interval = min(u32(place), WALL_INTERVALS - 1u);
        let ends = wall_table[interval];
        beyond = mix(ends.xy, ends.zw, place - f32(interval));
    }
    return vec2f(select(beyond.x, 1.0 - beyond.x, gap < 0.0), beyond.y);
}

fn behind_face(face: Face, hollow: bool) -> vec4f {
    let near = behind_plane(face.gap);
    let far = behind_plane(select(ABSENT, face.far_gap, hollow));
    return vec4f((near.y - far.y) * face.normal, max(near.x + far.x - 1.0, 0.0));
}

fn behind_faces(all: Faces, hollow: bool) -> vec4f {
    let two = times(behind_face(all.a, hollow), behind_face(all.b, hollow));
    return times(two, behind_face(all.c, hollow));
}

// The faces as `Walls::within` has them.
fn rounded(shape: Shape, all: Faces) -> Faces {
    let bends = f32(shape.form == SPHERE) + f32((shape.form == SPHERE || shape.form == CYLINDER) && DIMENSIONS == 3u);
    let fall = 0.5 * bends * SPREAD;
    let radius = select(0.0, 0.5 * (all.a.gap - all.a.far_gap), bends > 0.0);
    let nearness = 1.0 / (radius * radius + SPREAD);
    let steepness = 1.0 + fall * (SPREAD - radius * radius) * nearness * nearness;
    return Faces(Face(all.a.gap + fall * radius * nearness, all.a.far_gap, steepness * all.a.normal), all.b, all.c);
}

fn behind_surface(plane: Surface) -> vec4f {
    let share = behind_plane(plane.distance);
    return vec4f(share.y * plane.normal, share.x);
}

fn filled_by(shape: Shape, point: vec3f) -> vec4f {
    if is_mesh(shape) {
        return behind_surface(sampled(shape, point).felt);
    }
    if shape.thickness == 0.0 {
        return behind_faces(rounded(shape, faces(shape, point, 0.0)), false);
    }
    let is_inner = shell_side(shape, point).is_inner;
    var all = faces(shape, point, select(shape.thickness, 0.0, is_inner));
    if !is_inner {
        all = rounded(shape, all);
    }
    let side = behind_faces(all, is_inner);
    return times(select(side, WHOLE - side, is_inner), behind_surface(rim(shape, point)));
}

fn inside_of(container: u32, point: vec3f) -> vec4f {
    let shape = solids[at(container)].shape;
    if is_mesh(shape) {
        return WHOLE - behind_surface(sampled(shape, point).felt);
    }
    return behind_faces(faces(shape, point, 0.0), true);
}

// The solid that gives a wall its shape, and the one whose wall it is.
struct Wall {
    solid: u32,
    owner: u32,
}

struct Container {
    wall: Wall,
    free: vec4f,
}

// The container that leaves the most of the kernel free. There must be one.
fn find_container(point: vec3f) -> Container {
    var widest = Container(Wall(), vec4f(0.0, 0.0, 0.0, -1.0));
    var owned = -1.0;
    for (var i = 0u; i < CONTAINERS; i++) {
        let inside = inside_of(i, point);
        if inside.w > widest.free.w {
            widest.free = inside;
            widest.wall.solid = i;
        }
        if solids[at(i)].is_bridge == 0u && inside.w > owned {
            owned = inside.w;
            widest.wall.owner = i;
        }
    }
    return widest;
}

fn gap_to(solid: u32, position: vec3f) -> f32 {
    return max(select(1.0, -1.0, solid < CONTAINERS) * surface(solids[at(solid)].shape, position).distance, 0.0);
}

fn wall_share(point: vec3f) -> vec4f {
    var free = vec4f(0.0, 0.0, 0.0, select(-1.0, 1.0, CONTAINERS == 0u));
    for (var i = 0u; i < CONTAINERS; i++) {
        let inside = inside_of(i, point);
        free = select(free, inside, inside.w > free.w);
    }
    let listed = obstacles_at(point);
    for (var i = next_obstacle(listed, CONTAINERS); i < SOLIDS; i = next_obstacle(listed, i + 1u)) {
        free = times(free, WHOLE - filled_by(solids[at(i)].shape, point));
    }
    return WHOLE - free;
}

struct Screen {
    middle: Surface,
    edge: Surface,
}

fn screen_of(shape: Shape, point: vec3f) -> Screen {
    if is_mesh(shape) {
        let found = sampled(shape, point);
        return Screen(Surface(found.surface.distance + found.middle, found.surface.normal), Surface(ABSENT, vec3f()));
    }
    if shape.thickness > 0.0 {
        let side = shell_side(shape, point).surface;
        return Screen(Surface(side.distance + 0.5 * shape.thickness, side.normal), rim(shape, point));
    }
    var all = faces(shape, point, 0.0);
    let half = shape.half;
    if half.y < half.x {
        all = Faces(all.b, all.a, all.c);
    }
    if half.z > 0.0 && half.z < min(half.x, half.y) {
        all = Faces(all.c, all.b, all.a);
    }
    let middle = Surface(0.5 * (all.a.gap - all.a.far_gap), all.a.normal);
    return Screen(middle, farther(plane_of(all.b), plane_of(all.c)));
}

fn next_thin(listed: Listed, start: u32) -> u32 {
    return select(next_obstacle(listed, max(start, SOLIDS - THIN_OBSTACLES)), start, start < THIN_CONTAINERS);
}

// The nearest thin wall within the kernel, or a screen that hides nothing.
fn screen_near(point: vec3f) -> Screen {
    var screen = Screen();
    var least = RADIUS;
    if THIN_CONTAINERS + THIN_OBSTACLES == 0u {
        return screen;
    }
    let listed = obstacles_at(point);
    for (var i = next_thin(listed, 0u); i < SOLIDS; i = next_thin(listed, i + 1u)) {
        let gap = select(1.0, -1.0, i < CONTAINERS) * surface(solids[at(i)].shape, point).distance;
        if gap < least && (gap > 0.0 || i >= CONTAINERS) {
            least = gap;
            screen = screen_of(solids[at(i)].shape, point);
        }
    }
    return screen;
}

fn visibility(screen: Screen, apart: vec3f) -> f32 {
    if THIN_CONTAINERS + THIN_OBSTACLES == 0u {
        return 1.0;
    }
    let height = screen.middle.distance - dot(apart, screen.middle.normal);
    let beyond_edge = screen.edge.distance - 0.5 * dot(apart, screen.edge.normal);
    let across = -height * screen.middle.distance / (CLEARANCE * CLEARANCE);
    return 1.0 - saturate(across) * saturate(-beyond_edge / CLEARANCE);
}
