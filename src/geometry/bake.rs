//! From a mesh to its field: the distances, their signs, and how thick the walls are.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec3, IVec3, UVec3, Vec3};
use rayon::prelude::*;

use super::felt::{Stencil, sharpened, slope};
use super::field::{DEEPEST_MIDDLE, Field, Sample};
use super::tree::winding;
use super::{Mesh, Surface};

/// Nodes along each side of a block that one look at the mesh can tell is far from it.
const BLOCK: u32 = 4;
/// Cells from the surface within which nodes are exact on its solid side, and beyond the kernel.
const MARGIN: f64 = 2.0;

/// All lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub cell: f64,
    /// Of the kernel.
    pub radius: f64,
    /// The root of the kernel's mean of x².
    pub width: f64,
    pub is_hollow: bool,
}

/// A node in the making, in cells.
#[derive(Clone, Copy, Default)]
pub struct Raw {
    pub distance: f32,
    pub normal: Vec3,
    pub middle: f32,
}

pub struct Grid {
    pub counts: UVec3,
    pub nodes: Vec<Raw>,
}

impl Recipe {
    /// For distances alone.
    pub fn rough(cell: f64, is_hollow: bool) -> Self {
        Self { cell, radius: 0.0, width: 0.0, is_hollow }
    }

    pub fn counts(&self, mesh: &Mesh) -> DVec3 {
        let margin = MARGIN + if self.is_hollow { 0.0 } else { self.radius / self.cell };
        let counts = (2.0 * (mesh.half / self.cell + margin)).ceil() + 1.0;
        if mesh.half.z == 0.0 { counts.with_z(1.0) } else { counts }
    }
}

impl Raw {
    /// How far a point that is `apart` from this node is in front of its surface.
    pub fn gap(&self, apart: Vec3) -> f32 {
        self.distance + self.normal.dot(apart)
    }

    /// Whether a thin wall is between the two.
    pub fn hides(&self, apart: Vec3) -> bool {
        self.gap(apart) + self.middle < 0.0
    }
}

impl Grid {
    pub fn index(&self, number: usize) -> IVec3 {
        (Field::offset(self.counts, number) + 0.5 * (self.counts - 1).as_vec3()).as_ivec3()
    }

    pub fn number(&self, index: IVec3) -> Option<usize> {
        let (at, UVec3 { x, y, .. }) = (index.as_uvec3(), self.counts);
        at.cmplt(self.counts).all().then(|| (at.x + x * (at.y + y * at.z)) as usize)
    }

    /// The nodes before and after one along an axis, unless a thin wall hides them.
    pub fn beside(&self, number: usize, axis: usize) -> [Option<usize>; 2] {
        [-1, 1].map(|way: i32| {
            let step = way * IVec3::AXES[axis];
            self.number(self.index(number) + step)
                .filter(|&it| !self.nodes[it].hides(-step.as_vec3()))
        })
    }

    /// Half the thickness of the wall under a node, from the first node there that faces away or is
    /// free again.
    fn middle(&self, number: usize, thin: f32) -> f32 {
        let (own, place) = (self.nodes[number], self.index(number).as_vec3());
        let foot = place - own.distance * own.normal;
        let far_side = (1..=2 * thin as u32 + 2).find_map(|halves| {
            let point = foot - 0.5 * halves as f32 * own.normal;
            let index = point.round();
            let other = self.nodes[self.number(index.as_ivec3())?];
            let (is_beyond, gap) =
                (other.distance > 0.0 && own.gap(index - place) < 0.0, other.gap(point - index));
            match other.normal.dot(own.normal) < -0.8 {
                true => Some(-other.gap(foot - index)),
                false => (is_beyond && gap > 0.1).then_some(0.5 * halves as f32 - gap),
            }
        });
        let middle =
            far_side.filter(|it| *it < thin).map_or(DEEPEST_MIDDLE as f32, |it| 0.5 * it.max(0.0));
        // In the joint of two thin walls, the way in leads along the other one.
        let around = (0..27).filter_map(|n| {
            self.number(place.as_ivec3() + IVec3::new(n % 3, n / 3 % 3, n / 9) - 1)
        });
        let deepest = || around.map(|it| -self.nodes[it].distance).fold(0.0, f32::max);
        (own.distance <= 0.0)
            .then(deepest)
            .filter(|it| *it < 0.5)
            .map_or(middle, |it| it.min(middle))
    }
}

pub fn bake(mesh: &Mesh, recipe: Recipe, progress: &(dyn Fn(f64) + Sync)) -> Field {
    let (counts, radius) = (recipe.counts(mesh).as_uvec3(), recipe.radius / recipe.cell);
    let mut grid = distances(mesh, recipe, counts, &|part| progress(0.7 * part));
    let is_near = |node: &Raw| (-MARGIN - 1.0..radius + MARGIN).contains(&node.distance.into());
    // Liquid keeps half a cell from each side, and is out of reach across anything thicker.
    let thin = (radius as f32 - 1.0).max(2.0);
    let all = || (0..counts.element_product() as usize).into_par_iter();
    let middle = |number: usize| match is_near(&grid.nodes[number]) {
        true => grid.middle(number, thin),
        false => DEEPEST_MIDDLE as f32,
    };
    let middles: Vec<f32> = all().map(middle).collect();
    grid.nodes.iter_mut().zip(middles).for_each(|(node, middle)| node.middle = middle);

    let (stencil, rounds) =
        (Stencil::new(recipe.width / recipe.cell, counts.z == 1), AtomicUsize::new(0));
    let felt = |number: usize| {
        if number.is_multiple_of(1 << 14) {
            let done = rounds.fetch_add(1, Ordering::Relaxed) << 14;
            progress(0.7 + 0.3 * done as f64 / grid.nodes.len() as f64);
        }
        let node = &grid.nodes[number];
        let stencil = stencil.as_ref().filter(|_| is_near(node));
        stencil.map_or(node.distance, |stencil| stencil.felt(&grid, number))
    };
    let felt: Vec<f32> = all().map(felt).collect();
    let slope = |number: usize| match is_near(&grid.nodes[number]) {
        true => slope(&grid, &felt, number),
        false => grid.nodes[number].normal,
    };
    let slopes: Vec<Vec3> = all().map(slope).collect();
    let node = |number: usize| {
        let Raw { distance, normal, middle } = grid.nodes[number];
        let slope =
            if is_near(&grid.nodes[number]) { sharpened(&grid, &slopes, number) } else { normal };
        let [surface, felt] = [(distance, normal), (felt[number], slope)]
            .map(|(distance, it)| Surface { distance: distance.into(), normal: it.as_dvec3() });
        Sample { surface, facet: surface, felt, middle: middle.into() }.packed()
    };
    let is_thin = |node: &Raw| node.distance > 0.0 && f64::from(node.middle) < DEEPEST_MIDDLE;
    let has_thin_walls = grid.nodes.iter().any(is_thin);
    let Recipe { cell, is_hollow, .. } = recipe;
    Field { counts, nodes: all().map(node).collect(), cell, is_hollow, has_thin_walls }
}

/// Exact near the surface. Farther off they are only never more than the true ones.
fn distances(mesh: &Mesh, recipe: Recipe, counts: UVec3, progress: &(dyn Fn(f64) + Sync)) -> Grid {
    let Recipe { cell, radius, is_hollow, .. } = recipe;
    let place = |number: usize| cell * Field::offset(counts, number).as_dvec3();
    let mut nodes = vec![Raw::default(); counts.element_product() as usize];
    let (row, layer) = (counts.x as usize, (counts.x * counts.y) as usize);
    let side = |is_inside: bool| if is_inside == is_hollow { 1.0 } else { -1.0 };
    nodes.par_chunks_mut(row).enumerate().for_each(|(line, nodes)| {
        let closed = mesh.closed.as_ref().unwrap_or(&mesh.skin);
        let crossings =
            if mesh.thickness > 0.0 { Vec::new() } else { closed.crossings(place(line * row)) };
        for (number, node) in (line * row..).zip(nodes) {
            node.distance = side(winding(&crossings, place(number).x) > 0);
        }
    });

    let wall = 0.5 * mesh.thickness;
    let (slab, done) =
        (BLOCK as usize * if counts.z == 1 { row } else { layer }, AtomicUsize::new(0));
    let slabs = nodes.len().div_ceil(slab);
    nodes.par_chunks_mut(slab).enumerate().for_each(|(index, nodes)| {
        let (mut guess, blocks) = (0, counts.map(|it| it.div_ceil(BLOCK)));
        let mut looks = vec![None; (blocks.x * blocks.y) as usize];
        for (number, node) in (index * slab..).zip(nodes) {
            let block = (number % row / BLOCK as usize, number % layer / row / BLOCK as usize);
            let (point, sign) = (place(number), f64::from(node.distance));
            let look = &mut looks[block.0 + blocks.x as usize * block.1];
            let (first, its_foot): (DVec3, DVec3) =
                *look.get_or_insert_with(|| (point, mesh.skin.nearest(point, &mut guess)));
            let least = first.distance(its_foot) - first.distance(point);
            let exact_within = wall + (MARGIN + 1.0) * cell + if sign > 0.0 { radius } else { 0.0 };
            let is_far = least > exact_within && counts.z > 1;
            let foot = if is_far { its_foot } else { mesh.skin.nearest(point, &mut guess) };
            let (away, distance) = (point - foot).normalize_and_length();
            let outward = || mesh.skin.facets[guess].area().normalize_or(DVec3::Y);
            let normal = match distance > 1e-4 * cell {
                true => sign * away,
                false => f64::from(side(false)) * outward(),
            };
            let distance = sign * (if is_far { least } else { distance } - wall) / cell;
            *node = Raw { distance: distance as f32, normal: normal.as_vec3(), middle: 0.0 };
        }
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / slabs as f64);
    });
    Grid { counts, nodes }
}
