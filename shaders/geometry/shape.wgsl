// Shapes as the space behind at most three faces, or as a mesh. Twin of src/geometry/shape.rs.

const ABSENT = -1e18;
const BOX = 0u;
const SPHERE = 1u;
const CYLINDER = 2u;
const PLANE = 3u;
// With the liquid outside it, and inside it.
const MESH = 4u;
const HOLLOW_MESH = 5u;

struct Shape {
    center: vec4f,
    right: vec4f,
    up: vec4f,
    front: vec4f,
    // And then the cell of a mesh's field, whose `grid` is its counts and its first node.
    half: vec4f,
    grid: vec4u,
    thickness: f32,
    top: f32,
    form: u32,
    open_top: u32,
}

struct Face {
    gap: f32,
    far_gap: f32,
    normal: vec3f,
}

struct Faces {
    a: Face,
    b: Face,
    c: Face,
}

struct Surface {
    distance: f32,
    normal: vec3f,
}

const NO_FACE = Face(ABSENT, ABSENT, vec3f(0.0, 1.0, 0.0));

fn is_mesh(shape: Shape) -> bool {
    return MESHES && shape.form >= MESH;
}

fn slab_face(offset: vec3f, axis: vec3f, half: f32) -> Face {
    let along = dot(offset, axis);
    return Face(abs(along) - half, -abs(along) - half, select(axis, -axis, along < 0.0));
}

fn round_face(outward: vec3f, fallback: vec3f, radius: f32) -> Face {
    let size = length(outward);
    let normal = select(fallback, outward / max(size, 1e-12), size > 1e-12);
    return Face(size - radius, -size - radius, normal);
}

fn faces(shape: Shape, point: vec3f, growth: f32) -> Faces {
    let offset = point - shape.center.xyz;
    let half = shape.half.xyz + growth;
    let right = shape.right.xyz;
    let up = shape.up.xyz;
    let height = dot(offset, up);
    var ends = slab_face(offset, up, half.y);
    if shape.open_top != 0u {
        ends = Face(-height - half.y, ABSENT, -up);
    }
    if shape.form == BOX || is_mesh(shape) {
        var depth = NO_FACE;
        if DIMENSIONS == 3u {
            depth = slab_face(offset, shape.front.xyz, half.z);
        }
        return Faces(slab_face(offset, right, half.x), ends, depth);
    }
    if shape.form == SPHERE {
        let above = select(0.0, max(height, 0.0), shape.open_top != 0u);
        return Faces(round_face(offset - above * up, right, half.x), NO_FACE, NO_FACE);
    }
    if shape.form == CYLINDER {
        return Faces(round_face(offset - height * up, right, half.x), ends, NO_FACE);
    }
    return Faces(Face(height, ABSENT, up), NO_FACE, NO_FACE);
}

fn flipped(surface: Surface) -> Surface {
    return Surface(-surface.distance, -surface.normal);
}

fn farther(a: Surface, b: Surface) -> Surface {
    return Surface(max(a.distance, b.distance), select(a.normal, b.normal, b.distance > a.distance));
}

fn plane_of(face: Face) -> Surface {
    return Surface(face.gap, face.normal);
}

fn behind(all: Faces) -> Surface {
    let nearest = farther(farther(plane_of(all.a), plane_of(all.b)), plane_of(all.c));
    if nearest.distance <= 1e-12 {
        return nearest;
    }
    let outward = max(all.a.gap, 0.0) * all.a.normal + max(all.b.gap, 0.0) * all.b.normal
        + max(all.c.gap, 0.0) * all.c.normal;
    let size = length(outward);
    return Surface(size, outward / size);
}

fn rim(shape: Shape, point: vec3f) -> Surface {
    let height = dot(point - shape.center.xyz, shape.up.xyz) - shape.top;
    return Surface(select(ABSENT, height, shape.open_top != 0u), shape.up.xyz);
}

struct ShellSide {
    surface: Surface,
    is_inner: bool,
}

fn shell_side(shape: Shape, point: vec3f) -> ShellSide {
    let inner = flipped(behind(faces(shape, point, 0.0)));
    let outer = behind(faces(shape, point, shape.thickness));
    return ShellSide(farther(outer, inner), inner.distance > outer.distance);
}

// Of a shape that is no shell.
fn whole_surface(shape: Shape, point: vec3f) -> Surface {
    if is_mesh(shape) {
        let free = sampled(shape, point).surface;
        let side = select(1.0, -1.0, shape.form == HOLLOW_MESH);
        return Surface(side * free.distance, side * free.normal);
    }
    return behind(faces(shape, point, 0.0));
}

fn surface(shape: Shape, point: vec3f) -> Surface {
    if shape.thickness > 0.0 {
        return farther(shell_side(shape, point).surface, rim(shape, point));
    }
    return whole_surface(shape, point);
}
