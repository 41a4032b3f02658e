//! Several closed surfaces as one volume. One inside another is a hollow, and those that overlap
//! are united.

use std::collections::BTreeMap;

use glam::DVec3;
use rayon::prelude::*;

use super::Bounds;
use super::repair::Triangles;
use super::tree::{Facet, Tree, winding};

/// Points of a shell that must all be inside another for it to be a hollow.
const WITNESSES: usize = 256;
/// In a container, a shell is a hollow even if it only fits when scaled by this: baffles are drawn
/// up to the walls, or a little through them.
const BAFFLE: f64 = 0.9;
/// Where shells overlap, the seam is found to this part of the mesh's size, and with many to that.
const SEAM: f64 = 1.0 / 400.0;
const COARSEST_SEAM: f64 = 1.0 / 50.0;
/// Pairs of patches are not compared beyond this many, and all count as overlapping.
const MOST_COMPARED: usize = 2048;

/// Turns each of the closed `triangles` to face out of the volume. Returns them, labelled by patch.
pub fn face_outwards(triangles: &mut Triangles, is_container: bool) -> Vec<Facet> {
    let labels = triangles.shells();
    let mut shells = vec![Vec::new(); labels.iter().max().map_or(0, |&last| last as usize + 1)];
    for (index, &label) in labels.iter().enumerate() {
        shells[label as usize].push(triangles.facet(index, label));
    }
    let tree = (shells.len() > 1).then(|| Tree::new(shells.concat()));
    let depth = |tree, shell| {
        let scales = [1.0, BAFFLE].into_iter().take(1 + usize::from(is_container));
        scales.map(|scale| holders(tree, shell, scale)).max().unwrap_or(0)
    };
    let is_wrong = |shell| {
        let shell: &Vec<Facet> = shell;
        let volume: f64 = shell.iter().map(|it| it.area().dot(it.points()[0])).sum();
        (volume < 0.0) != tree.as_ref().is_some_and(|tree| depth(tree, shell) % 2 == 1)
    };
    let wrong: Vec<bool> = shells.par_iter().map(is_wrong).collect();
    let all = triangles.corners.iter_mut().zip(&labels);
    all.filter(|(_, label)| wrong[**label as usize]).for_each(|(corners, _)| corners.reverse());
    let patches = triangles.patches().into_iter().enumerate();
    patches.map(|(index, (label, _))| triangles.facet(index, label)).collect()
}

/// The number of other shells that hold all of this one, when that is scaled about its middle.
fn holders(tree: &Tree, shell: &[Facet], scale: f64) -> usize {
    let middle = Bounds::around(shell.iter().flat_map(Facet::points)).center();
    let points = || shell.iter().flat_map(Facet::points).map(|it| middle.lerp(it, scale));
    let farthest = |way: DVec3| points().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
    let extremes = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter_map(farthest);
    let mut holding: Option<Vec<u32>> = None;
    for point in extremes.chain(points().step_by(1 + 3 * shell.len() / WITNESSES)) {
        let mut crossings = tree.crossings(point);
        crossings.sort_by_key(|it| it.label);
        let around = crossings.chunk_by(|a, b| a.label == b.label);
        let around = around.filter(|it| winding(*it, point.x) != 0).map(|it| it[0].label);
        let still_holds = |label: &u32| holding.as_ref().is_none_or(|it| it.contains(label));
        holding = Some(around.filter(|it| *it != shell[0].label).filter(still_holds).collect());
        if holding.as_ref().is_some_and(Vec::is_empty) {
            break;
        }
    }
    holding.map_or(0, |it| it.len())
}

/// The facets of `closed` without what is buried in other patches; `None` if nothing is.
pub fn exposed(closed: &Tree) -> Option<Vec<Facet>> {
    let mut boxes = BTreeMap::new();
    for facet in &closed.facets {
        let own = boxes.entry(facet.label).or_insert(Bounds::EMPTY);
        *own = own.union(Bounds::around(facet.points()));
    }
    let size = boxes.values().copied().fold(Bounds::EMPTY, Bounds::union).size().max_element();
    let seam = (SEAM * (boxes.len() as f64 / 4.0).sqrt()).clamp(SEAM, COARSEST_SEAM);
    let trimmer = Trimmer { closed, shortest: seam * size, hair: 1e-4 * size };
    let may_overlap = |facet: &&Facet| {
        let own = Bounds::around(facet.points()).grown(trimmer.hair);
        let meets = |(label, other): (&u32, &Bounds)| {
            *label != facet.label && !own.intersection(*other).is_empty()
        };
        boxes.len() > MOST_COMPARED || boxes.iter().any(meets)
    };
    let trimmed = |facet| trimmer.trimmed(*Some(facet).filter(may_overlap)?);
    let pieces: Vec<Option<Vec<Facet>>> = closed.facets.par_iter().map(trimmed).collect();
    pieces.iter().any(Option::is_some).then(|| {
        let all = closed.facets.iter().zip(pieces);
        all.flat_map(|(whole, pieces)| pieces.unwrap_or_else(|| vec![*whole])).collect()
    })
}

struct Trimmer<'a> {
    closed: &'a Tree,
    /// Of a piece that is still halved.
    shortest: f64,
    /// Surfaces that are nearer than this touch.
    hair: f64,
}

impl Trimmer<'_> {
    /// The pieces of a facet that are exposed, found by halving it along seams; `None` if all are.
    fn trimmed(&self, facet: Facet) -> Option<Vec<Facet>> {
        let [a, b, c] = facet.points();
        let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        let [a, b, c] = turns.max_by(|p, q| p[0].distance(p[1]).total_cmp(&q[0].distance(q[1])))?;
        // A sliver would give pieces without end.
        let is_small =
            a.distance(b) < self.shortest || facet.area().length() < (0.1 * self.shortest).powi(2);
        if is_small || !self.has_seam(&facet) {
            return self.is_buried(&facet).then(Vec::new);
        }
        let halves =
            [[a, a.midpoint(b), c], [a.midpoint(b), b, c]].map(|it| Facet::new(it, facet.label));
        match halves.map(|half| self.trimmed(half)) {
            [None, None] => None,
            pieces => {
                let both = halves.into_iter().zip(pieces);
                Some(both.flat_map(|(half, pieces)| pieces.unwrap_or_else(|| vec![half])).collect())
            }
        }
    }

    /// Whether another patch may come through the facet, or up to it.
    fn has_seam(&self, facet: &Facet) -> bool {
        let heights = |of: &Facet, over: &Facet| {
            let (foot, normal) = (over.points()[0], over.area().normalize_or_zero());
            let [a, b, c] = of.points().map(|it| (it - foot).dot(normal));
            (a.min(b).min(c), a.max(b).max(c))
        };
        let around = Bounds::around(facet.points()).grown(self.hair);
        self.closed.any_in(around, |other| {
            let (own, others) = (heights(facet, other), heights(other, facet));
            other.label != facet.label
                && own.0 < -self.hair
                && own.1 > self.hair
                && others.0 < self.hair
                && others.1 > -self.hair
                && !around.intersection(Bounds::around(other.points())).is_empty()
        })
    }

    /// Of patches that lie on each other and face one way, only the first is exposed. A sheet has
    /// as much on one side as on the other, and stays unless it is where two shells touch.
    fn is_buried(&self, facet: &Facet) -> bool {
        let (middle, area) = (facet.points().iter().sum::<DVec3>() / 3.0, facet.area());
        let winding = |side: f64| {
            let point = middle + side * self.hair * area.normalize_or_zero();
            winding(&self.closed.crossings(point), point.x)
        };
        let outside = winding(1.0);
        let around = Bounds::around([middle]).grown(self.hair);
        let touches = |other: &Facet| {
            other.label != facet.label && other.nearest(middle).distance(middle) < self.hair
        };
        let covers = |other: &Facet| {
            other.label < facet.label
                && other.area().dot(area) > 0.99 * other.area().length() * area.length()
                && touches(other)
        };
        outside > 0 && (winding(-1.0) != outside || self.closed.any_in(around, touches))
            || self.closed.any_in(around, covers)
    }
}
