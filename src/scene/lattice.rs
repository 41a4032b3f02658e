//! Regular points through a fluid's shape, along the shape's own axes.

use glam::{DVec3, I64Vec3};
use rayon::prelude::*;

use crate::geometry::{Bounds, Form, Shape, Solids};

/// What rounding may cost, in spacings, where a length is meant to be a whole number of them.
pub const SLACK: f64 = 1e-6;

pub struct Lattice {
    shape: Shape,
    /// The local position of the point with index zero.
    first: DVec3,
    step: DVec3,
    counts: I64Vec3,
}

impl Lattice {
    /// The seeding lattice, cut to the part that can lie within `room`. It starts half a spacing
    /// in from flat sides, and is centred between round ones.
    pub fn seeding(shape: &Shape, spacing: f64, room: Bounds) -> Self {
        let bounds = shape.local_bounds();
        let flat = bounds.size().z == 0.0;
        let mut counts = (bounds.size() / spacing + SLACK).round();
        if flat {
            counts.z = 1.0;
        }
        let centred = bounds.center() - 0.5 * spacing * (counts - 1.0);
        let from_side = bounds.min + 0.5 * spacing;
        let first = match shape.form {
            Form::Box | Form::Mesh if flat => from_side.with_z(0.0),
            Form::Box | Form::Mesh => from_side,
            Form::Cylinder => centred.with_y(from_side.y),
            Form::Sphere | Form::Plane => centred,
        };
        let needed = local_part(shape, room);
        let low = ((needed.min - first) / spacing).floor().max(DVec3::ZERO);
        let high = (((needed.max - first) / spacing).ceil() + 1.0).min(counts);
        let counts = if needed.is_empty() { DVec3::ZERO } else { (high - low).max(DVec3::ZERO) };
        let (first, step) = (first + low * spacing, DVec3::splat(spacing));
        Self { shape: shape.clone(), first, step, counts: counts.as_i64vec3() }
    }

    /// The centres of equal cells that fill the part of the shape's box within `room`.
    pub fn sampling(shape: &Shape, dimensions: usize, room: Bounds) -> Self {
        let needed = local_part(shape, room);
        let counts = match dimensions {
            _ if needed.is_empty() => I64Vec3::ZERO,
            2 => I64Vec3::new(256, 256, 1),
            _ => I64Vec3::splat(40),
        };
        let step = needed.size() / counts.as_dvec3();
        Self { shape: shape.clone(), first: needed.min + 0.5 * step, step, counts }
    }

    /// As a float, since a mistyped spacing can give more points than an integer holds.
    pub fn size(&self) -> f64 {
        self.counts.as_dvec3().element_product()
    }

    /// The volume that each point stands for; in 2D, the area.
    pub fn cell_volume(&self, dimensions: usize) -> f64 {
        self.step.to_array()[..dimensions].iter().product()
    }

    pub fn point(&self, number: usize) -> DVec3 {
        self.point_at(self.index(number))
    }

    pub fn index(&self, number: usize) -> I64Vec3 {
        let (number, I64Vec3 { x, y, .. }) = (number as i64, self.counts);
        I64Vec3::new(number % x, number / x % y, number / (x * y))
    }

    fn number(&self, index: I64Vec3) -> Option<usize> {
        let inside = index.cmpge(I64Vec3::ZERO).all() && index.cmplt(self.counts).all();
        inside.then(|| (index.x + self.counts.x * (index.y + self.counts.y * index.z)) as usize)
    }

    fn point_at(&self, index: I64Vec3) -> DVec3 {
        self.shape.to_world(self.first + self.step * index.as_dvec3())
    }

    /// Whether the shape holds a point of this lattice. A box's last layer may lie on its side.
    pub fn holds(&self, point: DVec3) -> bool {
        self.shape.surface(point).distance < 2.0 * SLACK * self.step.x
    }

    /// The points of a seeding lattice that are less than a spacing from `point` along every axis.
    pub fn overlapping(&self, point: DVec3) -> impl Iterator<Item = usize> {
        let place = (self.shape.to_local(point) - self.first) / self.step;
        let around = Bounds { min: (place + SLACK).floor(), max: (place - SLACK).ceil() };
        around.corners().into_iter().filter_map(|corner| self.number(corner.as_i64vec3()))
    }

    /// For each point, whether it is in the shape, has room, and can be reached from any `start`.
    pub fn free_points(
        &self,
        has_room: impl Fn(DVec3) -> bool + Sync,
        start: Option<DVec3>,
        solids: &Solids,
    ) -> Vec<bool> {
        let points = (0..self.size() as usize).into_par_iter().map(|number| self.point(number));
        let mut kept: Vec<bool> = points.map(|it| self.holds(it) && has_room(it)).collect();
        if let Some(start) = start {
            self.keep_connected(&mut kept, start, solids);
        }
        kept
    }

    /// Clears the points of `kept` that cannot be reached from `start` without crossing a solid.
    fn keep_connected(&self, kept: &mut [bool], start: DVec3, solids: &Solids) {
        let touch = 1e-3 * self.step.x.min(self.step.y);
        let is_clear = |from: DVec3, to: DVec3| solids.is_clear(from, to, touch);
        let distance = |number: usize| self.point(number).distance_squared(start);
        let mut entry: Option<usize> = None;
        for number in (0..kept.len()).filter(|&number| kept[number]) {
            let is_nearer = entry.is_none_or(|best| distance(number) < distance(best));
            if is_nearer && is_clear(start, self.point(number)) {
                entry = Some(number);
            }
        }
        let mut reached = vec![false; kept.len()];
        let mut waiting = Vec::from_iter(entry);
        entry.inspect(|&entry| reached[entry] = true);
        while let Some(number) = waiting.pop() {
            let index = self.index(number);
            for next in I64Vec3::AXES.into_iter().flat_map(|axis| [index + axis, index - axis]) {
                let Some(other) = self.number(next) else { continue };
                if kept[other]
                    && !reached[other]
                    && is_clear(self.point_at(index), self.point_at(next))
                {
                    reached[other] = true;
                    waiting.push(other);
                }
            }
        }
        kept.copy_from_slice(&reached);
    }
}

/// The part of the shape's local box that can lie within `room`.
fn local_part(shape: &Shape, room: Bounds) -> Bounds {
    let part = shape.bounds().unwrap_or(Bounds::EMPTY).intersection(room);
    if part.is_empty() {
        return Bounds::EMPTY;
    }
    let corners = part.corners().map(|corner| shape.to_local(corner));
    Bounds::around(corners).intersection(shape.local_bounds())
}
