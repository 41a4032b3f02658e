//! An assembly as the solver has it. Each ball, node and spark is a bead.

use glam::DVec3;

use super::assembly::Style;
use crate::geometry::Material;

/// The most balls that are kept out of the grid, and the fewest beads among which that pays.
const MOST_LARGE: usize = 64;

/// What the beads of one table share. Its pinned ones are a kind of their own.
#[derive(Clone, Debug, Default)]
pub struct Kind {
    /// The place of its table among the things.
    pub thing: u32,
    pub style: Style,
    /// The id of the table's first bead.
    pub first: u32,
    /// Of a cloth: its nodes along each side, of which the first counts fastest. Else zero.
    pub counts: [u32; 2],
    pub radius: f64,
    pub mass: f64,
    pub is_pinned: bool,
    /// It is one of a few balls that are far larger than the rest, and stays out of the grid.
    pub is_large: bool,
    /// The part of gravity that buoyancy leaves.
    pub weight: f64,
    /// For a unit of mass.
    pub linear_drag: f64,
    pub quadratic_drag: f64,
    pub material: Material,
    pub color: Option<[u8; 3]>,
    pub source: Source,
}

/// Where and when sparks are born.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source {
    pub position: DVec3,
    pub velocity: DVec3,
    pub speed: f64,
    pub start: f64,
    pub stop: f64,
    /// From the birth in one slot to that in the next, and to its own next.
    pub interval: f64,
    pub period: f64,
    pub lifetime: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Bead {
    pub kind: u32,
    pub position: DVec3,
    pub velocity: DVec3,
}

/// A damped spring, as one of its ends has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    pub other: u32,
    pub length: f64,
    pub stiffness: f64,
    pub damping: f64,
    /// It only pulls.
    pub is_cord: bool,
}

/// What is drawn between the nodes.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub corners: Vec<Corner>,
    /// Places among the corners.
    pub triangles: Vec<[u32; 3]>,
    /// The two ends, and the thing that it belongs to.
    pub lines: Vec<[u32; 3]>,
}

/// A node of a cloth or of a jelly.
#[derive(Clone, Copy, Debug, Default)]
pub struct Corner {
    pub id: u32,
    /// The nodes before and after it along each axis. It stands for those that it lacks.
    pub around: [u32; 6],
    /// Of a jelly: the way to its surface, in the three vectors between those; and the products of
    /// the surface's normal with them. Both stay as it is deformed.
    pub offset: DVec3,
    pub normal: DVec3,
}

/// By id: the balls, the nodes, the points that springs are tied to, and the sparks.
#[derive(Clone, Debug, Default)]
pub struct Laid {
    pub kinds: Vec<Kind>,
    pub beads: Vec<Bead>,
    /// Each once, with the bead at its first end.
    pub links: Vec<(u32, Link)>,
    pub figure: Figure,
    pub warnings: Vec<String>,
}

impl Kind {
    pub fn inverse_mass(&self) -> f64 {
        if self.is_pinned { 0.0 } else { self.mass.recip() }
    }

    /// It meets other beads, and the liquid.
    pub fn is_tangible(&self) -> bool {
        matches!(self.style, Style::Ball | Style::Node) && self.radius > 0.0
    }

    pub fn is_spark(&self) -> bool {
        self.source.lifetime > 0.0
    }

    /// The nodes of one table pass through each other.
    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        (self.style == Style::Ball || self.thing != other.thing)
            && !(self.is_pinned && other.is_pinned)
    }
}

impl Laid {
    pub fn kind(&self, id: usize) -> &Kind {
        &self.kinds[self.beads[id].kind as usize]
    }

    /// The ids below this are those of the balls and the nodes.
    pub fn tangible(&self) -> usize {
        self.beads.partition_point(|it| self.kinds[it.kind as usize].is_tangible())
    }

    pub fn mean_radius(&self) -> f64 {
        (0..self.tangible()).map(|id| self.kind(id).radius).sum::<f64>()
            / self.tangible().max(1) as f64
    }

    pub fn large(&self) -> Vec<u32> {
        (0..self.tangible()).filter(|&id| self.kind(id).is_large).map(|id| id as u32).collect()
    }

    pub(super) fn mark_large(&mut self) {
        let mut least = 2.0 * self.mean_radius();
        while self.tangible() > MOST_LARGE {
            self.kinds
                .iter_mut()
                .for_each(|it| it.is_large = it.style == Style::Ball && it.radius > least);
            if self.large().len() <= MOST_LARGE {
                break;
            }
            least *= 1.5;
        }
    }

    /// Returns the id of the first.
    pub(super) fn add(&mut self, kind: Kind, beads: impl IntoIterator<Item = [DVec3; 2]>) -> u32 {
        let (first, number) = (self.beads.len() as u32, self.kinds.len() as u32);
        self.kinds.push(Kind { first, ..kind });
        self.beads.extend(beads.into_iter().map(|[position, velocity]| Bead {
            kind: number,
            position,
            velocity,
        }));
        first
    }
}
