//! A mesh as a grid of distances, in cells. Twin of `shaders/geometry/field.wgsl`.

use std::sync::Arc;

use glam::{DVec3, UVec3, Vec3};

use super::{Mesh, Surface};

/// Cells under its surface at which the middle of a wall is, if the wall is not thin.
pub const DEEPEST_MIDDLE: f64 = 8.0;
/// What a node's 16-bit numbers reach: the felt distance in cells, and its slope.
pub const FELT_RANGE: f64 = 16.0;
pub const SLOPE_RANGE: f64 = 2.0;
/// What a node across a thin wall still counts for, so that some weight is always left.
pub const LEAST_TRUST: f64 = 1e-4;

/// The bits of the distance; the felt distance and its slope, 16 bits each; the normal and the
/// root of the middle, 8 bits each.
pub type Node = [u32; 4];

/// Distances are positive on the side of the liquid.
pub struct Field {
    /// Nodes along each axis, around the middle of the mesh's box; in 2D, one along z.
    pub counts: UVec3,
    pub nodes: Vec<Node>,
    /// In metres.
    pub cell: f64,
    /// The liquid is inside the mesh.
    pub is_hollow: bool,
    pub has_thin_walls: bool,
}

/// A mesh as a part of a shape.
#[derive(Clone, Debug)]
pub struct Meshed {
    pub mesh: Arc<Mesh>,
    pub field: Arc<Field>,
    /// In the shape's unit of length.
    pub cell: f64,
    /// Where its nodes begin, among those of all the scene's fields.
    pub first: u32,
}

/// What a field says of a point.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub surface: Surface,
    /// The distance of a flat wall that would fill as much of a kernel, and its gradient.
    pub felt: Surface,
    /// The tangent plane of the nearest node. Unlike `surface`, it is not rounded in a corner.
    pub facet: Surface,
    /// How far under the surface the middle of the wall is.
    pub middle: f64,
}

impl Sample {
    pub fn packed(&self) -> Node {
        let bits = |value: f64, most: f64| (value.clamp(-1.0, 1.0) * most).round() as i32 as u32;
        let pair = |a: f64, b: f64| bits(a, 32767.0) & 0xffff | bits(b, 32767.0) << 16;
        let slope = self.felt.normal / SLOPE_RANGE;
        let bytes = self.surface.normal.extend((self.middle / DEEPEST_MIDDLE).sqrt()).to_array();
        [
            (self.surface.distance as f32).to_bits(),
            pair(self.felt.distance / FELT_RANGE, slope.x),
            pair(slope.y, slope.z),
            u32::from_le_bytes(bytes.map(|it| bits(it, 127.0) as u8)),
        ]
    }

    #[inline(always)]
    fn unpacked(node: &Node) -> Self {
        let halves: [i16; 4] = bytemuck::cast([node[1], node[2]]);
        let [felt, slope @ ..] = halves.map(|it| f64::from(it) * (1.0 / 32767.0));
        let bytes = node[3].to_le_bytes();
        let [normal @ .., middle] = bytes.map(|it| f64::from(it as i8) * (1.0 / 127.0));
        let surface = Surface { distance: f32::from_bits(node[0]).into(), normal: normal.into() };
        Self {
            surface,
            facet: surface,
            felt: Surface { distance: FELT_RANGE * felt, normal: SLOPE_RANGE * DVec3::from(slope) },
            middle: DEEPEST_MIDDLE * middle * middle,
        }
    }
}

/// A weighted mean of nodes. Each adds half of what its slope says of the point, which is exact to
/// second order, and the mean slope makes up for weights that lean to one side.
#[derive(Default)]
struct Blend {
    value: f64,
    slope: DVec3,
    weight: f64,
    lean: DVec3,
}

impl Blend {
    #[inline(always)]
    fn add(&mut self, weight: f64, node: Surface, apart: DVec3) {
        self.value += weight * (node.distance + 0.5 * node.normal.dot(apart));
        self.slope += weight * node.normal;
        self.weight += weight;
        self.lean += weight * apart;
    }

    #[inline(always)]
    fn mean(&self) -> Surface {
        let normal = self.slope / self.weight;
        Surface { distance: (self.value + 0.5 * normal.dot(self.lean)) / self.weight, normal }
    }
}

impl Field {
    /// `offset` is from the middle of the grid.
    ///
    /// A node across a thin wall counts as the mirror image of its surface, as if the wall were thick
    /// and the node in it. So a wall may be thinner than a cell. What is felt there does not count.
    pub fn sample(&self, offset: DVec3) -> Sample {
        let last = (self.counts - 1).as_dvec3();
        let place = (offset + 0.5 * last).clamp(DVec3::ZERO, last);
        let base = place.floor().min(last - 1.0).max(DVec3::ZERO);
        let (mut near, mut felt, mut middle) = (Blend::default(), Blend::default(), 0.0);
        let (mut facet, mut facet_weight) = (Surface::NONE, 0.0);
        for bits in 0..if self.counts.z == 1 { 4 } else { 8 } {
            let corner = UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
            let at = base.as_uvec3() + corner;
            let index = at.x + self.counts.x * (at.y + self.counts.y * at.z);
            let node = Sample::unpacked(&self.nodes[index as usize]);
            let (apart, Surface { distance, normal }) = (place - at.as_dvec3(), node.surface);
            let (tent, gap) = ((1.0 - apart.abs()).element_product(), distance + normal.dot(apart));
            let before = |depth: f64| (0.5 + 2.0 * (gap + depth)).clamp(LEAST_TRUST, 1.0);
            // A free node cannot speak for what is behind its wall, however thick that seems to it.
            let own =
                tent * before(if distance > 0.0 { node.middle.min(0.125) } else { node.middle });
            let mirrored = Surface { distance: distance + 2.0 * node.middle, normal }.flipped();
            near.add(own, node.surface, apart);
            if node.middle < 0.99 * DEEPEST_MIDDLE {
                near.add(tent * (1.0 - before(node.middle)), mirrored, apart);
            }
            if own > facet_weight {
                (facet, facet_weight) = (Surface { distance: gap, normal }, own);
            }
            felt.add(own, node.felt, apart);
            middle += own * node.middle;
        }
        let (middle, near, felt) = (middle / felt.weight, near.mean(), felt.mean());
        // All of the mesh is within the grid, so it is at least as far as the diagonal says.
        let (beyond, side) = (offset + 0.5 * last - place, near.distance.signum());
        let distance = side * (near.distance.powi(2) + beyond.length_squared()).sqrt();
        let normal = near.normal + beyond * (side / near.distance.abs().max(1.0));
        Sample {
            surface: Surface { distance, normal: normal / normal.length().max(1e-6) },
            felt: Surface { distance: felt.distance + side * beyond.length(), ..felt },
            facet,
            middle,
        }
    }

    /// Of the node with this number, from the middle of the grid.
    pub(super) fn offset(counts: UVec3, number: usize) -> Vec3 {
        let number = number as u32;
        let index = UVec3::new(
            number % counts.x,
            number / counts.x % counts.y,
            number / counts.x / counts.y,
        );
        index.as_vec3() - 0.5 * (counts - 1).as_vec3()
    }
}

impl PartialEq for Meshed {
    fn eq(&self, other: &Self) -> bool {
        self.mesh == other.mesh
    }
}

impl std::fmt::Debug for Field {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Field of {} nodes", self.counts)
    }
}
