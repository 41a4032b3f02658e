//! From triangles as a file has them to closed surfaces that all face outwards.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};
use rayon::prelude::*;

use super::Bounds;
use super::tree::Facet;

/// Points within this part of the mesh's size are one.
const WELD: f64 = 1e-5;

#[derive(Clone, Default)]
pub struct Triangles {
    pub points: Vec<DVec3>,
    pub corners: Vec<[u32; 3]>,
}

/// What was closed, in parts of the mesh's own area.
#[derive(Clone, Copy, Default)]
pub struct Holes {
    pub count: usize,
    pub area: f64,
    /// Without those of a single triangle.
    pub wide_area: f64,
}

/// Sets that can be joined. Each member also knows whether it is the reverse of its set's root.
struct Groups(Vec<(u32, bool)>);

impl Groups {
    fn new(count: usize) -> Self {
        Self((0..count as u32).map(|own| (own, false)).collect())
    }

    fn root(&mut self, mut member: u32) -> (u32, bool) {
        let mut is_reversed = false;
        while self.0[member as usize].0 != member {
            let (parent, against_parent) = self.0[member as usize];
            let (next, against_next) = self.0[parent as usize];
            self.0[member as usize] = (next, against_parent != against_next);
            (member, is_reversed) = (next, is_reversed != (against_parent != against_next));
        }
        (member, is_reversed)
    }

    fn join(&mut self, a: u32, b: u32, are_opposed: bool) {
        let ((a, first), (b, second)) = (self.root(a), self.root(b));
        if a != b {
            self.0[a.max(b) as usize] = (a.min(b), (first != second) != are_opposed);
        }
    }
}

impl Triangles {
    pub fn facet(&self, triangle: usize, label: u32) -> Facet {
        Facet::new(self.corners[triangle].map(|it| self.points[it as usize]), label)
    }

    pub fn facets(&self) -> impl Iterator<Item = Facet> {
        (0..self.corners.len()).map(|triangle| self.facet(triangle, 0))
    }

    pub fn area(&self) -> f64 {
        self.facets().map(|facet| facet.area().length()).sum()
    }

    /// Of the points that a triangle uses.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners.as_flattened().iter().map(|&it| self.points[it as usize]))
    }

    /// With each point once, and without the triangles that this leaves no three of.
    pub fn welded(&self) -> Self {
        let near = (WELD * self.bounds().size().max_element()).max(1e-300);
        let (mut cells, mut points) = (HashMap::<I64Vec3, u32>::new(), Vec::<DVec3>::new());
        let mut weld = |point: DVec3| {
            let home = (point / near).round().as_i64vec3();
            let low = (point / near).floor().as_i64vec3();
            let beside = (0..8).map(|bits| low + I64Vec3::new(bits & 1, bits >> 1 & 1, bits >> 2));
            let known = [home].into_iter().chain(beside).find_map(|cell| cells.get(&cell).copied());
            known.unwrap_or_else(|| {
                cells.insert(home, points.len() as u32);
                points.push(point);
                points.len() as u32 - 1
            })
        };
        let mut numbers = vec![None; self.points.len()];
        let mut number =
            |it: u32| *numbers[it as usize].get_or_insert_with(|| weld(self.points[it as usize]));
        let all = self.corners.iter().map(|corners| corners.map(&mut number));
        let corners = all.filter(|[a, b, c]| a != b && b != c && c != a).collect();
        Self { points, corners }
    }

    /// Keeps one of a triangle that is there several times. In a volume, one that is also there
    /// reversed is where two shells touch, and goes, unless most are: that is a mesh with two sides.
    pub fn drop_doubles(&mut self, is_volume: bool) {
        let key = |&[a, b, c]: &[u32; 3]| {
            let mut sorted = [a, b, c];
            sorted.sort_unstable();
            (sorted, (a < b) ^ (b < c) ^ (c < a))
        };
        self.corners.par_sort_by_key(key);
        let groups = || self.corners.chunk_by(|a, b| key(a).0 == key(b).0);
        let cancels = |group: &[[u32; 3]]| key(&group[0]) != key(&group[group.len() - 1]);
        let stays = !is_volume || 2 * groups().filter(|it| cancels(it)).count() > groups().count();
        let single = groups().filter(|it| stays || !cancels(it)).map(|it| it[0]).collect();
        let given = std::mem::replace(&mut self.corners, single);
        // Two closed shells that overlap may each need a face that they share.
        if !stays && given.len() > self.corners.len() && !self.open_edges().is_empty() {
            let single = std::mem::replace(&mut self.corners, given);
            if !self.open_edges().is_empty() {
                self.corners = single;
            }
        }
    }

    /// Each with its lower point first, its triangle, and whether that runs along it upwards.
    fn sorted_edges(&self) -> Vec<([u32; 2], u32, bool)> {
        let of = |(triangle, &[a, b, c]): (u32, &[u32; 3])| {
            [(a, b), (b, c), (c, a)].map(|(a, b)| ([a.min(b), a.max(b)], triangle, a < b))
        };
        let mut edges: Vec<_> = (0..).zip(&self.corners).flat_map(of).collect();
        edges.par_sort_unstable();
        edges
    }

    /// For each triangle: the first of its patch, which it is joined to across edges that only two
    /// triangles have, and whether it faces the other way.
    pub fn patches(&self) -> Vec<(u32, bool)> {
        let mut patches = Groups::new(self.corners.len());
        for edge in self.sorted_edges().chunk_by(|a, b| a.0 == b.0) {
            if let [(_, a, first), (_, b, second)] = *edge {
                patches.join(a, b, first == second);
            }
        }
        (0..self.corners.len() as u32).map(|it| patches.root(it)).collect()
    }

    /// Turns each triangle the way of its neighbours, and each patch the way that most of it was.
    pub fn align(&mut self) {
        let roots = self.patches();
        let mut votes = vec![0.0; roots.len()];
        for (facet, &(root, is_reversed)) in self.facets().zip(&roots) {
            votes[root as usize] += facet.area().length() * if is_reversed { -1.0 } else { 1.0 };
        }
        for (corners, (root, is_reversed)) in self.corners.iter_mut().zip(roots) {
            if is_reversed != (votes[root as usize] < 0.0) {
                corners.reverse();
            }
        }
    }

    /// The edges that no triangle runs back along, each as its own triangle runs.
    pub fn open_edges(&self) -> Vec<[u32; 2]> {
        let mut open = Vec::new();
        for edge in self.sorted_edges().chunk_by(|a, b| a.0 == b.0) {
            let ([low, high], upwards) = (edge[0].0, edge.iter().filter(|it| it.2).count());
            let ends = if 2 * upwards > edge.len() { [low, high] } else { [high, low] };
            open.extend(std::iter::repeat_n(ends, (2 * upwards).abs_diff(edge.len())));
        }
        open
    }

    /// The ends of each edge at which the surface ends, or bends by an angle of under this cosine.
    pub fn sharp_edges(&self, cosine: f64) -> Vec<[DVec3; 2]> {
        let normal = |&(_, triangle, is_upwards): &([u32; 2], u32, bool)| {
            self.facet(triangle as usize, 0).area().normalize_or_zero()
                * if is_upwards { 1.0 } else { -1.0 }
        };
        let edges = self.sorted_edges();
        let edges = edges.chunk_by(|a, b| a.0 == b.0);
        let sharp =
            edges.filter(|edge| !matches!(edge, [a, b] if normal(a).dot(normal(b)) < -cosine));
        sharp.map(|edge| edge[0].0.map(|it| self.points[it as usize])).collect()
    }

    /// Closes each hole and crack with a fan around its middle.
    pub fn close(&mut self) -> Holes {
        let (whole, mut open) = (self.area(), self.open_edges());
        let mut rims = Groups::new(self.points.len());
        open.iter().for_each(|&[a, b]| rims.join(a, b, false));
        let roots: Vec<u32> = (0..self.points.len() as u32).map(|it| rims.root(it).0).collect();
        open.sort_by_key(|edge| roots[edge[0] as usize]);
        let mut holes = Holes::default();
        for rim in open.chunk_by(|a, b| roots[a[0] as usize] == roots[b[0] as usize]) {
            let sum: DVec3 = rim.iter().map(|edge| self.points[edge[0] as usize]).sum();
            let (middle, first) = (self.points.len() as u32, self.corners.len());
            self.points.push(sum / rim.len() as f64);
            self.corners.extend(rim.iter().map(|&[a, b]| [b, a, middle]));
            let fan = (first..self.corners.len()).map(|it| self.facet(it, 0).area());
            let area = fan.sum::<DVec3>().length() / whole;
            holes.count += usize::from(area > WELD * WELD);
            holes.area += area;
            holes.wide_area += if rim.len() > 3 { area } else { 0.0 };
        }
        holes
    }

    /// For each triangle, the number of the connected surface that it is a part of.
    pub fn shells(&self) -> Vec<u32> {
        let mut groups = Groups::new(self.points.len());
        for &[a, b, c] in &self.corners {
            groups.join(a, b, false);
            groups.join(a, c, false);
        }
        let (mut numbers, mut count) = (vec![None; self.points.len()], 0..);
        let mut number =
            |root: u32| *numbers[root as usize].get_or_insert_with(|| count.next().unwrap_or(0));
        self.corners.iter().map(|corners| number(groups.root(corners[0]).0)).collect()
    }
}
