// The wall faces within a particle's kernel, one at a time. Twin of src/physics/wall_faces.rs.
// The pass that includes this defines `visit_face`.

struct WallFace {
    wall: Wall,
    // Into the liquid.
    normal: vec3f,
    distance: f32,
    volume_fraction: f32,
    slope: f32,
}

fn is_hollow_at(solid: u32, point: vec3f) -> bool {
    let shape = solids[at(solid)].shape;
    return !is_mesh(shape) && (solid < CONTAINERS
        || (shape.thickness > 0.0 && rim(shape, point).distance < -WALL_REACH && shell_side(shape, point).is_inner));
}

struct CornerFaces {
    first: vec4f,
    second: vec4f,
    distances: vec2f,
}

fn split_corner(solid: u32, free: vec4f, point: vec3f) -> CornerFaces {
    let shape = solids[at(solid)].shape;
    if !is_mesh(shape) {
        return CornerFaces(free, WHOLE, vec2f(gap_to(solid, point), 0.0));
    }
    let found = sampled(shape, point);
    let normal = found.facet.normal / max(length(found.facet.normal), 1e-20);
    let facet = WHOLE - behind_surface(Surface(found.facet.distance, normal));
    let sine = length(cross(free.xyz, normal)) / max(length(free.xyz), 1e-20);
    let weight = saturate(sine / CORNER_SINE - 1.0) * saturate((facet.w - free.w) / CORNER_FRACTION);
    let distance = max(mix(found.surface.distance, found.facet.distance, weight), 0.0);
    if weight == 0.0 {
        return CornerFaces(free, WHOLE, vec2f(distance, 0.0));
    }
    let first = mix(free, facet, weight);
    let value = free.w / first.w;
    let proximity = pow(clamp(2.0 * (1.0 - value), 1e-9, 1.0), 1.0 / FRACTION_EXPONENT);
    let second = vec4f((free.xyz - value * first.xyz) / first.w, value);
    return CornerFaces(first, second, vec2f(distance, max(WALL_REACH * (1.0 - proximity), found.surface.distance)));
}

// `free` is what this solid alone leaves of the kernel. The table's slopes are doubled.
fn visit_solid(wall: Wall, free: vec4f, point: vec3f) {
    let is_hollow = is_hollow_at(wall.solid, point);
    var sides: Faces;
    var corner: CornerFaces;
    var remaining = 3u;
    if is_hollow {
        sides = faces(solids[at(wall.solid)].shape, point, 0.0);
    } else {
        corner = split_corner(wall.solid, free, point);
        remaining = 1u + u32(any(corner.second != WHOLE));
    }
    var is_far = false;
    // One loop serves both kinds of solid, so that `visit_face` is inlined once.
    while remaining > 0u {
        var face: WallFace;
        if is_hollow {
            let distance = -select(sides.a.gap, sides.a.far_gap, is_far);
            let share = behind_plane(distance);
            face = WallFace(wall, select(-1.0, 1.0, is_far) * sides.a.normal, max(distance, 0.0), share.x, -0.5 * share.y);
            is_far = !is_far && -sides.a.far_gap < WALL_REACH;
        } else {
            let slope = length(corner.first.xyz);
            face = WallFace(wall, corner.first.xyz / max(slope, 1e-20), corner.distances.x, 1.0 - corner.first.w, 0.5 * slope);
            corner = CornerFaces(corner.second, corner.first, corner.distances.yx);
        }
        if face.slope > 0.0 {
            visit_face(face);
        }
        if !is_far {
            sides = Faces(sides.b, sides.c, sides.a);
            remaining = select(remaining - 1u, 0u, sides.a.gap <= ABSENT && sides.b.gap <= ABSENT);
        }
    }
}

// Returns the fraction of the kernel that the solids leave free.
fn visit_faces(point: vec3f) -> f32 {
    var free_fraction = 1.0;
    if CONTAINERS > 0u {
        let container = find_container(point);
        free_fraction = container.free.w;
        if container.free.w < 1.0 {
            visit_solid(container.wall, container.free, point);
        }
    }
    let listed = obstacles_at(point);
    for (var i = next_obstacle(listed, CONTAINERS); i < SOLIDS; i = next_obstacle(listed, i + 1u)) {
        let free = WHOLE - filled_by(solids[at(i)].shape, point);
        free_fraction *= free.w;
        if free.w < 1.0 {
            visit_solid(Wall(i, i), free, point);
        }
    }
    return free_fraction;
}
