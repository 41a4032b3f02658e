//! The parts of a shape with which it touches others: balls that can slide along its edges.

use std::f64::consts::TAU;

use glam::DVec3;

use super::{Bounds, Form, Mesh, Shape};

/// Of a shape's least size: the radius to which its edges are rounded. A ball's centre is then clear
/// of what it rests on, and has a normal even where two edges line up.
const ROUNDING: f64 = 0.04;
const RIM_POINTS: u32 = 16;
/// For a compact mesh. A slender one has more, up to eight times as many.
const MESH_POINTS: f64 = 96.0;
/// A sphere has this many feelers, which share the other solids between them.
pub const SPHERE_SHARES: u32 = 6;

/// Along the shape's own axes, from its centre.
#[derive(Clone, Copy, Debug)]
pub struct Feeler {
    /// It touches here, or as far towards `to` as that brings it nearer.
    pub from: DVec3,
    pub to: DVec3,
    pub radius: f64,
    /// Above zero, it is anywhere on a ring of this radius around the shape's y.
    pub ring: f64,
    /// If it is the outside of a sphere: which share of the other solids it feels.
    pub share: Option<u32>,
}

impl Feeler {
    fn line(from: DVec3, to: DVec3, radius: f64) -> Self {
        Self { from, to, radius, ring: 0.0, share: None }
    }

    fn both_ways(self) -> [Self; 2] {
        [self, Self { from: self.to, to: self.from, ..self }]
    }
}

impl Shape {
    /// A plane has none.
    pub fn feelers(&self) -> Vec<Feeler> {
        let (bounds, is_flat) = (self.local_bounds(), self.half.z == 0.0);
        let across = if is_flat { DVec3::new(1.0, 1.0, 0.0) } else { DVec3::ONE };
        let least = bounds.size().to_array().into_iter().filter(|size| *size > 0.0);
        let wall = if self.thickness > 0.0 { 0.5 * self.thickness } else { f64::MAX };
        let radius = least.map(|it| ROUNDING * it).fold(wall, f64::min);
        let inset = Bounds { min: bounds.min + radius * across, max: bounds.max - radius * across };
        let around = |radius: f64, y: f64| {
            let count = if is_flat { 2 } else { RIM_POINTS };
            let angles = (0..=count).map(move |at| TAU * f64::from(at) / f64::from(count));
            angles.map(move |it| across * DVec3::new(radius * it.cos(), y, radius * it.sin()))
        };
        match (&self.mesh, self.form) {
            (Some(meshed), _) => {
                let scale = meshed.cell / meshed.field.cell;
                let radius = 0.5 * scale * meshed.mesh.thickness;
                let points = meshed.mesh.feelers.get_or_init(|| scattered(&meshed.mesh)).iter();
                points.map(|it| Feeler::line(scale * it, scale * it, radius)).collect()
            }
            (_, Form::Plane) => Vec::new(),
            (_, Form::Sphere) => {
                let ball = Feeler::line(DVec3::ZERO, DVec3::ZERO, bounds.max.x);
                let balls = (0..SPHERE_SHARES).map(|share| Feeler { share: Some(share), ..ball });
                let rim = around(inset.max.x, inset.max.y).skip(1).filter(|_| self.open_top);
                balls.chain(rim.map(|it| Feeler::line(it, it, radius))).collect()
            }
            (_, Form::Cylinder) if !is_flat => {
                let up = |from: DVec3| Feeler::line(from, from.with_y(inset.max.y), radius);
                let rolling = Feeler { ring: inset.max.x, ..up(inset.min.y * DVec3::Y) };
                let sides = around(inset.max.x, inset.min.y).skip(1).map(up);
                sides.chain([rolling]).flat_map(Feeler::both_ways).collect()
            }
            _ => {
                let (corners, axes) = (inset.corners(), 3 - usize::from(is_flat));
                let edges =
                    (0..1 << axes).flat_map(|at| (0..axes).map(move |it| (at, at ^ 1 << it)));
                edges.map(|(from, to)| Feeler::line(corners[from], corners[to], radius)).collect()
            }
        }
    }
}

/// Points of a mesh: first those that stand out, and then each as far from the others as can be.
fn scattered(mesh: &Mesh) -> Vec<DVec3> {
    let least = mesh.half.to_array().into_iter().filter(|it| *it > 0.0).fold(f64::MAX, f64::min);
    let slenderness = (mesh.half.max_element() / least).min(64.0);
    let gap = mesh.half.length() / (8.0 + 2.0 * slenderness);
    let along = |(from, to): (DVec3, DVec3)| {
        let parts = (from.distance(to) / gap).ceil().max(1.0);
        (0..parts as u32).map(move |at| from.lerp(to, f64::from(at) / parts))
    };
    let edges = || mesh.pieces().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
    let ways = (0..27).map(|n| DVec3::from([n % 3, n / 3 % 3, n / 9].map(f64::from)) - 1.0);
    let mut extremes: Vec<(DVec3, DVec3)> = ways.map(|way| (way, -1e18 * way)).collect();
    extremes.retain(|(way, _)| *way != DVec3::ZERO && (mesh.half.z > 0.0 || way.z == 0.0));
    for (point, _) in edges() {
        let passed = extremes.iter_mut().filter(|(way, best)| way.dot(point - *best) > 0.0);
        passed.for_each(|(_, best)| *best = point);
    }
    let stride = 1 + edges().flat_map(along).count() / 20_000;
    let candidates = edges().flat_map(along).step_by(stride);
    let mut candidates: Vec<(DVec3, f64)> = candidates.map(|it| (it, f64::MAX)).collect();
    let (mut points, mut extremes) = (Vec::new(), extremes.into_iter().map(|it| it.1));
    while points.len() < (MESH_POINTS * slenderness.sqrt()) as usize {
        let farthest = || candidates.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let loneliest = || farthest().filter(|it| it.1 > 0.5 * gap).map(|it| it.0);
        let Some(next) = extremes.find(|it| !points.contains(it)).or_else(loneliest) else { break };
        candidates.iter_mut().for_each(|(point, apart)| *apart = apart.min(point.distance(next)));
        points.push(next);
    }
    points
}
