// The walls that bound the liquid at a pixel. Where the liquid touches one, the wall's own shape is
// drawn in place of the particles'.

// The particle that is nearest at a pixel, and the solid that is nearest to it.
struct Front {
    point: vec3f,
    center: vec3f,
    solid: Nearest,
    // If that is a mesh, how far under its surface the middle of its wall is.
    middle: f32,
}

fn nearer(a: Surface, b: Surface) -> Surface {
    return flipped(farther(flipped(a), flipped(b)));
}

fn front_at(uv: vec2f) -> Front {
    let ray = ray_at(uv);
    let depth = depth_at(liquid_depth, uv);
    let arm = 2.0 * texel_at(bumps, uv).xyz - 1.0;
    let center = view.eye.xyz + (depth + arm.z) * ray - arm.x * view.right.xyz - arm.y * view.up.xyz;
    var front = Front(view.eye.xyz + depth * ray, center, nearest(center), -ABSENT);
    let shape = solids[at(front.solid.solid)].shape;
    if is_mesh(shape) {
        front.middle = sampled(shape, center).middle;
    }
    return front;
}

// The cut and the seams of periodic space.
fn nearest_limit(point: vec3f) -> Surface {
    var limit = Surface(view.cut.w - dot(point, view.cut.xyz), -view.cut.xyz);
    if PERIODIC {
        let gaps = min(point - view.seam_min.xyz, view.seam_max.xyz - point);
        let least = min(gaps.x, min(gaps.y, gaps.z));
        let inward = sign(view.seam_min.xyz + view.seam_max.xyz - 2.0 * point);
        limit = nearer(limit, Surface(least, select(vec3f(), inward, gaps == vec3f(least))));
    }
    return limit;
}

// All that is beyond a thin wall, seen from the front particle, counts as solid: its sphere may reach
// right through.
fn wall_near(front: Front, point: vec3f) -> Surface {
    var wall = nearer(nearest_surface(point), nearest_limit(point));
    let tangent = front.solid.surface;
    let height = tangent.distance + dot(point - front.center, tangent.normal);
    if MESHES && height + front.middle < 0.0 {
        wall = nearer(wall, Surface(height, tangent.normal));
    }
    let shape = solids[at(front.solid.solid)].shape;
    if SOLIDS > CONTAINERS && shape.thickness > 0.0 {
        let is_inner = shell_side(shape, front.center).is_inner;
        var side = behind(faces(shape, point, select(shape.thickness, 0.0, is_inner)));
        if is_inner {
            side = flipped(side);
        }
        if min(rim(shape, point).distance, rim(shape, front.center).distance + 1.0) < 0.0 {
            wall = nearer(wall, side);
        }
    }
    return wall;
}
