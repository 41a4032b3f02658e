//! Where bodies touch solids and each other. Twin of `shaders/bodies/touch.wgsl`.

use glam::DVec3;

use super::{Contact, Model, Step};
use crate::geometry::{Bounds, Feeler, Form, Listed, SPHERE_SHARES, Solid, Solids, Surface};

/// The deepest contacts that a feeler keeps: one for each wall of a corner.
pub const CONTACTS_PER_FEELER: usize = 3;
/// Spacings within which solids that do not move against each other count as touching.
pub const TOUCHING: f64 = 0.05;
/// An edge that nears a solid less steeply than this lies along it.
pub const FLAT: f64 = 0.02;
pub const HALVINGS: u32 = 10;
/// In place of the number of a face: all of the surface.
const OUTSIDE: usize = 3;

pub type Touches = [Option<Contact>; CONTACTS_PER_FEELER];

/// A place of a feeler's ball, and the other solid as seen from there.
#[derive(Clone, Copy)]
struct Felt {
    ball: DVec3,
    wall: Surface,
}

/// Spacings within which a solid can touch anything in the next step.
fn reach(solid: &Solid, step: &Step) -> f64 {
    TOUCHING + 2.0 * step.ahead * solid.top_speed()
}

/// For each solid, those that it may touch in the next step.
pub fn neighbours(solids: &Solids, step: &Step) -> Vec<Listed> {
    let boxes: Vec<Bounds> =
        solids.0.iter().map(|it| it.shape.surroundings(reach(it, step))).collect();
    let of = |(own, solid): (usize, &Solid)| {
        let (enclosure, container) = Solids::nearest_of(solids.containers(), solid.shape.center);
        let size = solid.shape.radius() + reach(solid, step);
        let is_at_wall = container.is_some_and(|it| enclosure.distance < size + reach(it, step));
        let may_touch = |&other: &usize| match &solids.0[other] {
            it if it.body == solid.body => false,
            it if it.container => is_at_wall,
            _ => !boxes[own].intersection(boxes[other]).is_empty(),
        };
        (0..solids.0.len()).filter(may_touch).collect()
    };
    solids.0.iter().enumerate().map(of).collect()
}

/// One of the inner faces of a solid, or its outside.
fn wall(solid: &Solid, face: usize, point: DVec3) -> Surface {
    if face < OUTSIDE {
        let face = solid.shape.faces(point, 0.0)[face];
        return Surface { distance: -face.gap, normal: -face.normal };
    } else if solid.shape.thickness == 0.0 {
        return solid.surface(point);
    }
    // Over the rim of a shell, its own distance is too short for a large ball.
    let (side, rim) = (solid.shape.shell_side(point).0, solid.shape.rim(point));
    let (normal, distance) =
        (side.distance * side.normal + rim.distance * rim.normal).normalize_and_length();
    if side.distance.min(rim.distance) > 1e-6 {
        Surface { distance, normal }
    } else {
        side.farther(rim)
    }
}

/// With the feeler's ring around `center`. A mesh is exact only near its surface, and so is asked
/// again from the side of the ball.
fn feel(feeler: &Feeler, up: DVec3, (other, face): (&Solid, usize), center: DVec3) -> Felt {
    let inward = if other.shape.form == Form::Mesh { (feeler.radius - 0.5).max(0.0) } else { 0.0 };
    let mut felt = Felt { ball: center, wall: wall(other, face, center) };
    for _ in 0..if feeler.ring + inward > 0.0 { 2 } else { 0 } {
        let aside = felt.wall.normal.reject_from_normalized(up);
        let ball = center - feeler.ring * aside / aside.length().max(0.05);
        let tip = ball - inward * felt.wall.normal;
        let Surface { distance, normal } = wall(other, face, tip);
        felt =
            Felt { ball, wall: Surface { distance: distance + (ball - tip).dot(normal), normal } };
    }
    felt
}

/// Slides the feeler along its edge for as long as that brings it nearer, if it can get `within`.
fn nearest(own: &Solid, feeler: &Feeler, other: (&Solid, usize), within: f64) -> Felt {
    let [from, to] = [feeler.from, feeler.to].map(|local| own.shape.to_world(local));
    let at = |part: f64| feel(feeler, own.shape.axes.y_axis, other, from.lerp(to, part));
    let length = from.distance(to);
    let nears = |felt: &Felt| felt.wall.normal.dot(to - from) < -FLAT * length;
    let first = at(0.0);
    if !nears(&first) {
        return first;
    }
    // If the far end is nearer still, it has a feeler of its own.
    let (mut best, mut low, mut high) = (at(1.0), 0.0, 1.0);
    if nears(&best) || first.wall.distance + best.wall.distance - length > 2.0 * within {
        return first;
    }
    for _ in 0..HALVINGS {
        let (middle, felt) = (0.5 * (low + high), at(0.5 * (low + high)));
        if nears(&felt) {
            low = middle;
        } else {
            (high, best) = (middle, felt);
        }
    }
    if best.wall.distance < first.wall.distance { best } else { first }
}

/// The contacts of one feeler with the solids that are `near`. Those that were there `before`
/// start from their last force.
pub fn touches(
    model: &Model,
    (solid, feeler): &(usize, Feeler),
    near: Listed,
    before: &Touches,
    step: &Step,
) -> Touches {
    let (solids, mut kept) = (&model.walls.solids, Touches::default());
    let own = &solids.0[*solid];
    let start = own.shape.to_world(feeler.from);
    for index in near {
        let other = &solids.0[index];
        let is_own_container = || {
            Solids::nearest_of(solids.containers(), start)
                .1
                .is_some_and(|it| std::ptr::eq(it, other))
        };
        let is_own_share =
            feeler.share.is_none_or(|it| ((index as u32 * 40_503) >> 8) % SPHERE_SHARES == it);
        if !is_own_share || other.container && !is_own_container() {
            continue;
        }
        let is_inside = other.container || other.shape.thickness > 0.0 && other.holds(start);
        let within = feeler.radius + reach(own, step) + reach(other, step);
        let has_faces = is_inside && other.shape.form != Form::Mesh;
        for face in if has_faces { 0..OUTSIDE } else { OUTSIDE..OUTSIDE + 1 } {
            let Felt { ball, wall } = nearest(own, feeler, (other, face), within);
            let gap = wall.distance - feeler.radius;
            // The ball around a hollow sphere stands only for its outside, and up to its rim.
            let is_hollow = feeler.share.is_some() && own.shape.thickness > 0.0;
            let is_over_rim = own.shape.open_top && wall.normal.dot(own.shape.axes.y_axis) < 0.0;
            if wall.distance > within
                || is_hollow && (is_over_rim || gap < -0.75 * own.shape.thickness)
            {
                continue;
            }
            // The wall of one container is an opening if the ball would fit in another beyond it.
            let beyond = ball - (wall.distance + feeler.radius) * wall.normal;
            let room_beyond = || Solids::nearest_of(solids.containers(), beyond).0.distance;
            if other.container
                && model.walls.container_count > 1
                && room_beyond() > 0.99 * feeler.radius
            {
                continue;
            }
            let depth = |it: &Option<Contact>| it.map_or(f64::MAX, |it| it.gap);
            let shallowest = kept.iter_mut().reduce(|a, b| if depth(b) > depth(a) { b } else { a });
            if let Some(slot) = shallowest.filter(|it| gap < depth(it)) {
                let (key, point) = (4 * index + face, ball - feeler.radius * wall.normal);
                let before = before.iter().flatten().find(|it| it.key == key);
                let place = (point, Surface { distance: gap, ..wall });
                *slot = Some(Contact::new(&model.bodies, key, [own, other], place, before, step));
            }
        }
    }
    kept
}
