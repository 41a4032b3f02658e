//! A hierarchy of boxes over triangles: the nearest point, and what a line along x crosses.

use glam::{DVec3, Vec3};

use super::Bounds;

const LEAF: usize = 4;

#[derive(Clone, Copy)]
pub struct Facet {
    pub corners: [Vec3; 3],
    /// Whatever the caller tells facets apart by.
    pub label: u32,
}

/// Node i has the halves 2i + 1 and 2i + 2 of its facets.
pub struct Tree {
    pub facets: Vec<Facet>,
    boxes: Vec<[Vec3; 2]>,
}

/// Where a line along x passes through a facet.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub x: f64,
    /// 1 from its front to its back, else −1.
    pub sense: i32,
    pub label: u32,
}

impl Facet {
    pub fn new(corners: [DVec3; 3], label: u32) -> Self {
        Self { corners: corners.map(DVec3::as_vec3), label }
    }

    pub fn points(&self) -> [DVec3; 3] {
        self.corners.map(Vec3::as_dvec3)
    }

    /// Along the normal, and as long as the facet is large.
    pub fn area(&self) -> DVec3 {
        let [a, b, c] = self.points();
        0.5 * (b - a).cross(c - a)
    }

    pub fn nearest(&self, point: DVec3) -> DVec3 {
        let ([a, b, c], area) = (self.points(), self.area());
        let mut best: Option<DVec3> = None;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (edge, offset) = (to - from, point - from);
            if edge.cross(offset).dot(area) <= 0.0 {
                let part = offset.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE);
                let foot = from + part.clamp(0.0, 1.0) * edge;
                let is_nearer = |it| point.distance_squared(foot) < point.distance_squared(it);
                best = if best.is_none_or(is_nearer) { Some(foot) } else { best };
            }
        }
        best.unwrap_or_else(|| point - (point - a).project_onto(area))
    }

    /// Whether the line between two points passes through it or its edge.
    pub fn is_between(&self, from: DVec3, to: DVec3) -> bool {
        let ([a, b, c], area) = (self.points().map(|it| it - from), self.area());
        let [u, v, w] = [(b, c), (c, a), (a, b)].map(|(p, q)| p.cross(q).dot(to - from));
        let is_inside = u.min(v).min(w) >= 0.0 || u.max(v).max(w) <= 0.0;
        is_inside && a.dot(area) * (a - (to - from)).dot(area) < 0.0
    }

    /// An edge gives the same product to both of its facets, so no line slips between them.
    fn crossing(&self, y: f64, z: f64) -> Option<Crossing> {
        let [a, b, c] = self.points().map(|it| it - DVec3::new(0.0, y, z));
        let [u, v, w] = [(b, c), (c, a), (a, b)].map(|(from, to)| from.y * to.z - from.z * to.y);
        let sense = i32::from(u.max(v).max(w) < 0.0) - i32::from(u.min(v).min(w) > 0.0);
        let x = (u * a.x + v * b.x + w * c.x) / (u + v + w);
        (sense != 0).then_some(Crossing { x, sense, label: self.label })
    }
}

fn halves(facets: &[Facet]) -> (&[Facet], &[Facet]) {
    facets.split_at(facets.len() / 2)
}

fn sort(facets: &mut [Facet]) {
    if facets.len() <= LEAF {
        return;
    }
    let middle = |facet: &Facet| facet.corners.iter().sum::<Vec3>();
    let all = facets.iter().map(middle);
    let (low, high) = all.fold((Vec3::MAX, Vec3::MIN), |(a, b), it| (a.min(it), b.max(it)));
    let (axis, half) = ((high - low).max_position(), facets.len() / 2);
    facets.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
    let (early, late) = facets.split_at_mut(half);
    rayon::join(|| sort(early), || sort(late));
}

fn enclose(boxes: &mut [[Vec3; 2]], node: usize, facets: &[Facet]) -> [Vec3; 2] {
    let join = |[a, b]: [Vec3; 2], [c, d]: [Vec3; 2]| [a.min(c), b.max(d)];
    boxes[node] = if facets.len() <= LEAF {
        facets.iter().flat_map(|it| it.corners).map(|it| [it; 2]).fold([Vec3::MAX, Vec3::MIN], join)
    } else {
        let (early, late) = halves(facets);
        join(enclose(boxes, 2 * node + 1, early), enclose(boxes, 2 * node + 2, late))
    };
    boxes[node]
}

impl Tree {
    pub fn new(mut facets: Vec<Facet>) -> Self {
        sort(&mut facets);
        let mut boxes = vec![[Vec3::ZERO; 2]; 2 * facets.len().div_ceil(LEAF).next_power_of_two()];
        enclose(&mut boxes, 0, &facets);
        Self { facets, boxes }
    }

    /// The nearest point of any facet. `guess` is a facet that is likely to be near, and becomes
    /// the nearest. There must be one.
    pub fn nearest(&self, point: DVec3, guess: &mut usize) -> DVec3 {
        let foot = self.facets[*guess].nearest(point);
        let mut best = (foot.distance_squared(point), foot, *guess);
        self.search(point, (0, 0), &self.facets, &mut best);
        *guess = best.2;
        best.1
    }

    fn search(
        &self,
        point: DVec3,
        (node, first): (usize, usize),
        facets: &[Facet],
        best: &mut (f64, DVec3, usize),
    ) {
        if facets.len() <= LEAF {
            for (index, facet) in (first..).zip(facets) {
                let foot = facet.nearest(point);
                if foot.distance_squared(point) < best.0 {
                    *best = (foot.distance_squared(point), foot, index);
                }
            }
            return;
        }
        let ((early, late), at) = (halves(facets), point.as_vec3());
        let parts = [(2 * node + 1, first, early), (2 * node + 2, first + early.len(), late)];
        let [a, b] = parts.map(|part| {
            let [low, high] = self.boxes[part.0];
            (f64::from(at.max(low).min(high).distance_squared(at)), part)
        });
        for (gap, (node, first, facets)) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
            if gap < best.0 {
                self.search(point, (node, first), facets, best);
            }
        }
    }

    /// Whether the test holds for any of the facets that may reach into the box.
    pub fn any_in(&self, bounds: Bounds, mut holds: impl FnMut(&Facet) -> bool) -> bool {
        let mut waiting = vec![(0, &self.facets[..])];
        while let Some((node, facets)) = waiting.pop() {
            let [min, max] = self.boxes[node].map(Vec3::as_dvec3);
            if bounds.intersection(Bounds { min, max }).is_empty() {
                continue;
            } else if facets.len() > LEAF {
                let (early, late) = halves(facets);
                waiting.extend([(2 * node + 1, early), (2 * node + 2, late)]);
            } else if facets.iter().any(&mut holds) {
                return true;
            }
        }
        false
    }

    /// Of the line along x through `point`, in no order. The line is moved by far less than f32
    /// resolves, which takes it off the edges of a regular mesh.
    pub fn crossings(&self, point: DVec3) -> Vec<Crossing> {
        let size = f64::from((self.boxes[0][1] - self.boxes[0][0]).max_element());
        let (y, z) = (point.y + 1.234_567e-9 * size, point.z + 0.765_431e-9 * size);
        let [min, max] = [f64::MIN, f64::MAX].map(|x| DVec3::new(x, y, z));
        let mut found = Vec::new();
        self.any_in(Bounds { min, max }, |facet| {
            found.extend(facet.crossing(y, z));
            false
        });
        found
    }
}

/// How many closed surfaces hold the point at `x` on a line with these crossings, less the hollows.
pub fn winding<'a>(crossings: impl IntoIterator<Item = &'a Crossing>, x: f64) -> i32 {
    crossings.into_iter().filter(|it| it.x < x).map(|it| it.sense).sum()
}
