//! A user's triangles as a volume, or as a wall of some thickness.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::DVec3;

use super::Bounds;
use super::bake::{Recipe, bake};
use super::field::Field;
use super::repair::{Holes, Triangles};
use super::shells::{exposed, face_outwards};
use super::tree::{Facet, Tree};

/// Holes of more than this part of its area make a mesh an open surface.
const MOST_HOLES: f64 = 0.1;
/// Fields that a mesh keeps: the rough one, and those for its last two spacings.
const MOST_KEPT: usize = 3;

/// In metres, around the middle of its box.
pub struct Mesh {
    /// As they are drawn.
    pub triangles: Triangles,
    /// Where that middle is among the points that were given.
    pub middle: DVec3,
    /// Half the size of that box. In 2D, z is 0.
    pub half: DVec3,
    /// Above zero, the triangles are the middle of a wall.
    pub thickness: f64,
    pub holes: Holes,
    /// What bounds the volume. In 2D it is the outline, drawn out along z.
    pub(super) skin: Tree,
    /// All of the closed surfaces, if parts of them are buried and so not of the skin.
    pub(super) closed: Option<Tree>,
    /// The points that it touches with.
    pub(super) feelers: OnceLock<Vec<DVec3>>,
    fingerprint: u64,
    baked: Mutex<Vec<(Recipe, Arc<Field>)>>,
}

/// What triangles are to be taken as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Treatment {
    pub dimensions: usize,
    pub thickness: f64,
    /// Holes of any size get a lid.
    pub is_container: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Defect {
    NoArea,
    /// By this part of its area.
    Open(f64),
    NoVolume,
}

impl Mesh {
    pub fn new(mut given: Triangles, treatment: Treatment) -> Result<Self, Defect> {
        let Treatment { dimensions, thickness, is_container } = treatment;
        let bounds = given.bounds();
        let (middle, size) = (bounds.center(), bounds.size().max_element());
        given.points.iter_mut().for_each(|point| *point -= middle);
        let mut triangles = given.welded();
        drop(given);
        if triangles.corners.is_empty() || triangles.area() <= 1e-12 * size * size {
            return Err(Defect::NoArea);
        }
        let is_drawing = dimensions == 2 && bounds.size().z <= 1e-6 * size;
        let (mut holes, mut buried_too) = (Holes::default(), None);
        let skin = if is_drawing {
            outline(&mut triangles, size)
        } else if thickness > 0.0 {
            triangles.drop_doubles(false);
            Tree::new(triangles.facets().collect())
        } else {
            triangles.drop_doubles(true);
            triangles.align();
            holes = triangles.close();
            if holes.wide_area > MOST_HOLES && !is_container {
                return Err(Defect::Open(holes.area));
            }
            let closed = Tree::new(face_outwards(&mut triangles, is_container));
            match exposed(&closed) {
                Some(facets) => {
                    buried_too = Some(closed);
                    Tree::new(facets)
                }
                None => closed,
            }
        };
        let (skin, closed) = match dimensions == 2 && !is_drawing {
            true => (cut(&skin, size), buried_too.map(|it| cut(&it, size))),
            false => (skin, buried_too),
        };
        let volume: f64 = skin.facets.iter().map(|it| it.area().dot(it.points()[0]) / 3.0).sum();
        let area: f64 = skin.facets.iter().map(|it| it.area().length()).sum();
        if skin.facets.is_empty() || thickness == 0.0 && volume <= 1e-7 * area.powf(1.5) {
            return Err(Defect::NoVolume);
        }
        let mut hasher = DefaultHasher::new();
        let bits = bytemuck::cast_slice::<_, u64>(&triangles.points);
        (bits, &triangles.corners, thickness.to_bits()).hash(&mut hasher);
        let half = 0.5 * (bounds.size() + thickness);
        let flat = |vector: DVec3| if dimensions == 2 { vector.with_z(0.0) } else { vector };
        Ok(Self {
            triangles,
            middle: flat(middle),
            half: flat(half),
            thickness,
            holes,
            skin,
            closed,
            feelers: OnceLock::new(),
            fingerprint: hasher.finish(),
            baked: Mutex::default(),
        })
    }

    /// In 2D.
    pub fn outline(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.skin.facets.iter().filter_map(section)
    }

    /// `progress` is given the part that is done, unless the field is there already.
    pub fn field(&self, recipe: Recipe, progress: &(dyn Fn(f64) + Sync)) -> Arc<Field> {
        let baked = || self.baked.lock().unwrap_or_else(PoisonError::into_inner);
        let known = baked().iter().position(|(other, _)| *other == recipe);
        let field = match known {
            Some(index) => baked().remove(index).1,
            None => Arc::new(bake(self, recipe, progress)),
        };
        let mut baked = baked();
        baked.insert(0, (recipe, field.clone()));
        baked.truncate(MOST_KEPT);
        field
    }

    /// Whether a triangle is between two points.
    pub fn parts(&self, from: DVec3, to: DVec3) -> bool {
        self.skin.any_in(Bounds::around([from, to]), |facet| facet.is_between(from, to))
    }

    /// What bounds it: triangles, or in 2D the two ends of each line of its outline and then one again.
    pub fn pieces(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.skin.facets.iter().filter_map(|facet| match self.half.z {
            0.0 => section(facet).map(|[from, to]| [from, to, to]),
            _ => Some(facet.points()),
        })
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Mesh of {} triangles", self.triangles.corners.len())
    }
}

/// Where a facet passes through z = 0, with the volume on the left.
fn section(facet: &Facet) -> Option<[DVec3; 2]> {
    let [a, b, c] = facet.points();
    let edges = [(a, b), (b, c), (c, a)];
    let through = |below: DVec3, above: DVec3| {
        (below.z < 0.0 && above.z >= 0.0)
            .then(|| below.lerp(above, below.z / (below.z - above.z)).with_z(0.0))
    };
    let down = edges.iter().find_map(|&(from, to)| through(to, from))?;
    let up = edges.iter().find_map(|&(from, to)| through(from, to))?;
    Some([down, up])
}

/// Walls that stand on these lines, and reach `depth` to each side.
fn prism(lines: impl Iterator<Item = [DVec3; 2]>, depth: f64) -> Tree {
    let wall = |[from, to]: [DVec3; 2]| {
        let [a, b, c, d] = [(from, -depth), (to, -depth), (to, depth), (from, depth)]
            .map(|(point, z)| point.with_z(z));
        [Facet::new([a, b, c], 0), Facet::new([a, c, d], 0)]
    };
    Tree::new(lines.filter(|[from, to]| from != to).flat_map(wall).collect())
}

fn cut(tree: &Tree, size: f64) -> Tree {
    prism(tree.facets.iter().filter_map(section), size)
}

/// Of triangles that all lie in the plane.
fn outline(triangles: &mut Triangles, size: f64) -> Tree {
    for triangle in 0..triangles.corners.len() {
        if triangles.facet(triangle, 0).area().z < 0.0 {
            triangles.corners[triangle].reverse();
        }
    }
    triangles.drop_doubles(false);
    let edges = triangles.open_edges().into_iter();
    prism(edges.map(|ends| ends.map(|it| triangles.points[it as usize])), size)
}
