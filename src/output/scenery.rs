//! The solids and the nets of a scene as meshes, where the liquid meets them.

use glam::{DMat3, DVec3};

use super::piece::{Piece, Values, velocities};
use crate::geometry::{Bounds, Form, Shape, Solid};
use crate::physics::{BeadState, Beads, GONE, Units};
use crate::scene::{Corner, Definition};

/// A plane is cut to this many times the size of the scene.
const PLANE_SIZE: f64 = 1.5;

/// Of each of the scene's solids: its surface in metres, along its own axes.
#[derive(Default)]
pub struct Hulls(Vec<Piece>);

fn hull(shape: &Shape, extent: Bounds, is_flat: bool) -> Piece {
    let mut piece = Piece::default();
    if shape.form == Form::Plane {
        let (middle, half) = (
            shape.to_local(extent.center()).with_y(0.0),
            0.5 * PLANE_SIZE * extent.size().length(),
        );
        let corner = |(x, z)| middle + half * DVec3::new(x, 0.0, z);
        if is_flat {
            let along = shape.axes.transpose() * shape.axes.y_axis.cross(DVec3::Z);
            piece.add_line([half, -half].map(|it| middle + it * along));
        } else {
            let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)];
            piece.points.extend(corners.map(|it| corner(it).to_array()));
            piece.triangles.extend([[0, 1, 2], [0, 2, 3]]);
        }
    } else if is_flat {
        shape.outline().into_iter().for_each(|ends| piece.add_line(ends));
    } else {
        let triangles = shape.triangles();
        (piece.points, piece.triangles) = (bytemuck::cast_vec(triangles.points), triangles.corners);
    }
    piece
}

impl Hulls {
    pub fn new(definition: &Definition) -> Self {
        let (extent, is_flat) = (definition.extent(), definition.dimensions == 2);
        Self(definition.solids.0.iter().map(|it| hull(&it.shape, extent, is_flat)).collect())
    }

    /// `solids` are some of the walls', in solver units.
    pub fn placed<'a>(&self, solids: impl Iterator<Item = &'a Solid>, units: Units) -> Piece {
        let (mut all, mut numbers, mut moving) = (Piece::default(), Vec::new(), Vec::new());
        for Solid { shape, source, drive, .. } in solids.filter(|it| !it.is_bridge) {
            let (hull, first) = (&self.0[*source], all.points.len() as u32);
            for arm in hull.points.iter().map(|it| shape.axes * DVec3::from(*it)) {
                all.points.push((units.to_metres(shape.center) + arm).into());
                moving.push((units.spacing * drive.velocity_at(arm / units.spacing)).into());
            }
            numbers.resize(all.points.len(), *source as u64);
            all.triangles.extend(hull.triangles.iter().map(|it| it.map(|corner| first + corner)));
            all.lines.extend(hull.lines.iter().map(|it| it.map(|end| first + end)));
        }
        let fields = vec![("solid", Values::Whole(numbers)), velocities(moving.into_iter())];
        Piece { fields, ..all }
    }
}

/// The faces of cloth and jelly, and the lines of ropes and springs. Each bead has its velocity
/// at the time of the frame.
pub fn nets(beads: &Beads, states: &[BeadState], units: Units) -> Piece {
    let (figure, place) = (&beads.figure, |id: u32| states[id as usize].position);
    let on_surface = |&Corner { id, around, offset, .. }: &Corner| {
        let [right, up, front] = [0, 2, 4].map(|it| place(around[it + 1]) - place(around[it]));
        (id, place(id) + DMat3::from_cols(right, up, front) * offset)
    };
    let mut points: Vec<(u32, DVec3)> = figure.corners.iter().map(on_surface).collect();
    let mut piece = Piece { triangles: figure.triangles.clone(), ..Piece::default() };
    for &[from, to, _] in &figure.lines {
        if [from, to].iter().all(|it| states[*it as usize].life != GONE) {
            piece.lines.push([0, 1].map(|it| it + points.len() as u32));
            points.extend([from, to].map(|id| (id, place(id))));
        }
    }
    piece.points = points.iter().map(|it| units.to_metres(it.1).into()).collect();
    let own = points.iter().map(|it| &states[it.0 as usize]);
    piece.fields = vec![velocities(own.map(|it| (units.spacing * it.velocity).into()))];
    piece
}
