//! How much of a particle's kernel the solids fill, so that they count in density and pressure.
//!
//! A flat wall stands for the layers of the seeding lattice that it displaces, so liquid seeded
//! against it is at rest density. Faces that meet, and solids that meet, multiply their fractions.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::lanes::dot;
use super::{CLEARANCE, Kernel, Lanes};
use crate::geometry::{
    ABSENT, Bounds, Face, Form, Listed, Meshed, SLABS, Shape, Slabs, Solid, Solids, Surface,
};

pub const SAMPLES_PER_SPACING: f64 = 32.0;
/// With more obstacles than this, a particle looks only at those that the slabs list.
const MOST_UNLISTED: usize = 4;

#[derive(Clone, Debug)]
pub struct Walls {
    /// The containers with the thin ones first, then the obstacles with the thin ones last.
    pub solids: Solids,
    pub container_count: usize,
    /// Slabs to a spacing, if there are many obstacles, and the slabs if a backend keeps them here.
    pub slab_scale: Option<f64>,
    pub slabs: Option<Box<Slabs>>,
    obstacles: Listed,
    /// An obstacle that the slabs do not list is farther than this.
    pub listed_within: f64,
    /// Against the distance from a plane: the share of the kernel behind it, and the slope with
    /// which the liquid's mirror image pushes. That moves twice as fast as the gap.
    pub table: Vec<DVec2>,
    /// Beyond this distance a solid has no share.
    pub reach: f64,
    /// p in s ≈ (1 − distance / `reach`)ᵖ / 2, which gives a plane's distance from its share s.
    pub fraction_exponent: f64,
    /// The kernel's mean of x².
    pub spread: f64,
    /// The walls so thin that particles on either side can be within each other's kernel.
    pub thin_containers: usize,
    pub thin_obstacles: usize,
    /// A particle farther than this from every solid has no share.
    pub felt_within: f64,
    pub have_friction: bool,
    /// Some contact angle is not a right one.
    pub have_wetting: bool,
}

/// A part of a kernel, and its slope or something in proportion to that.
#[derive(Clone, Copy, Debug)]
pub struct Fraction {
    pub value: f64,
    pub gradient: DVec3,
}

/// The solid that gives a wall its shape, and the one whose wall it is. They differ at a bridge.
#[derive(Clone, Copy)]
pub struct Wall<'a> {
    pub solid: &'a Solid,
    pub owner: &'a Solid,
}

/// A thin wall near a particle, which hides the liquid on its far side.
#[derive(Clone, Copy, Debug)]
pub struct Screen<L> {
    /// The normal of the wall's middle plane, and then the particle's height over it.
    pub middle: [L; 4],
    /// The same for the wall's edge.
    pub edge: [L; 4],
}

impl Fraction {
    pub const NONE: Self = Self { value: 0.0, gradient: DVec3::ZERO };
    pub const WHOLE: Self = Self { value: 1.0, gradient: DVec3::ZERO };

    fn times(self, other: Self) -> Self {
        let gradient = self.value * other.gradient + other.value * self.gradient;
        Self { value: self.value * other.value, gradient }
    }

    pub fn rest(self) -> Self {
        Self { value: 1.0 - self.value, gradient: -self.gradient }
    }
}

impl Walls {
    /// `extent` is the size of the scene.
    pub fn new(mut solids: Solids, kernel: &Kernel, is_corrected: bool, extent: DVec3) -> Self {
        let reach = (2.0 * kernel.radius - 1.0).ceil() / 2.0;
        let samples = (reach * SAMPLES_PER_SPACING).ceil() as usize + 1;
        let distances = (0..samples).map(|sample| sample as f64 / SAMPLES_PER_SPACING);
        let table = distances.map(|at| mirrored_layers(kernel, at, is_corrected)).collect();
        let thin = kernel.radius - 2.0 * CLEARANCE;
        let is_thin = |solid: &Solid| match &solid.shape.mesh {
            Some(meshed) => meshed.field.has_thin_walls,
            None => !solid.container && wall_thickness(&solid.shape) < thin,
        };
        solids.0.sort_by_key(|solid| (!solid.container, is_thin(solid) != solid.container));
        let (container_count, obstacle_count) =
            (solids.containers().count(), solids.obstacles().count());
        let slab_scale = (obstacle_count > MOST_UNLISTED)
            .then(|| (SLABS as f64 / extent.max_element()).min(1.0));
        // The share reaches round an obstacle's corner by up to the diagonal of a cube.
        let felt_within = reach * if obstacle_count > 0 { 3.0_f64.sqrt() } else { 1.0 };
        let has_mesh = solids.0.iter().any(|solid| solid.shape.mesh.is_some());
        Self {
            container_count,
            slab_scale,
            slabs: None,
            obstacles: (container_count..solids.0.len()).collect(),
            listed_within: if slab_scale.is_some() { kernel.radius } else { -ABSENT },
            table,
            reach,
            fraction_exponent: (2.0 * displaced_layers(kernel, 0.5).x).ln()
                / (1.0 - 0.5 / reach).ln(),
            spread: kernel
                .lattice()
                .map(|at| at.x * at.x * kernel.value(at.length_squared()))
                .sum(),
            thin_containers: solids.containers().filter(|solid| is_thin(solid)).count(),
            thin_obstacles: solids.obstacles().filter(|solid| is_thin(solid)).count(),
            felt_within: if has_mesh { felt_within.max(kernel.radius + 1.0) } else { felt_within },
            have_friction: solids.have_friction(),
            have_wetting: solids.0.iter().any(|it| it.wetting != 0.0),
            solids,
        }
    }

    /// Of the obstacles as they stand now; `None` if there are few.
    pub fn listing(&self) -> Option<Box<Slabs>> {
        let around = |at: usize| (at, self.solids.0[at].shape.surroundings(self.listed_within));
        self.slab_scale.map(|scale| Box::new(Slabs::new(scale, self.obstacles.map(around))))
    }

    #[inline(always)]
    fn containers(&self) -> impl Iterator<Item = &Solid> {
        self.solids.0[..self.container_count].iter()
    }

    #[inline(always)]
    pub(super) fn obstacles_at(&self, point: DVec3) -> Listed {
        self.slabs.as_ref().map_or(self.obstacles, |slabs| slabs.at(point))
    }

    /// The nearest surface among the containers and the obstacles that are listed at the point.
    #[inline(always)]
    pub fn nearest(&self, point: DVec3) -> (Surface, Option<&Solid>) {
        let obstacles = self.obstacles_at(point).map(|at| &self.solids.0[at]);
        Solids::nearest_of(self.containers().chain(obstacles), point)
    }

    /// The same among those that `counts`. An obstacle may be as far as `reach`.
    #[inline(always)]
    pub fn nearest_within(
        &self,
        point: DVec3,
        reach: f64,
        counts: impl Fn(&Solid) -> bool,
    ) -> (Surface, Option<&Solid>) {
        let (listed, known) = if reach > self.listed_within {
            (self.obstacles, -ABSENT)
        } else {
            (self.obstacles_at(point), self.listed_within)
        };
        let all = self.containers().chain(listed.map(|at| &self.solids.0[at]));
        let (surface, solid) = Solids::nearest_of(all.filter(|it| counts(it)), point);
        (Surface { distance: surface.distance.min(known), ..surface }, solid)
    }

    /// How far any point of the box is at least from the solids. With slabs that is of the containers
    /// alone, and they also say whether an obstacle is listed anywhere in the box.
    #[inline(always)]
    pub fn room(&self, bounds: Bounds) -> (f64, bool) {
        let measured =
            if self.slabs.is_some() { self.container_count } else { self.solids.0.len() };
        let (middle, _) = Solids::nearest_of(self.solids.0[..measured].iter(), bounds.center());
        let is_listed =
            self.slabs.as_ref().is_some_and(|it| it.within(bounds) != Listed::default());
        (middle.distance - 0.5 * bounds.size().length(), is_listed)
    }

    /// The distance of `nearest` or less, and the `share`, without asking any solid twice or a far
    /// one at all. No container is within `room`.
    #[inline(always)]
    pub fn room_and_share(&self, point: DVec3, mut room: f64) -> (f64, Fraction) {
        let mut free = Fraction::WHOLE;
        if room < self.felt_within {
            room = Solids::nearest_of(self.containers(), point).0.distance;
        }
        if room < self.felt_within {
            free = self.enclosed(point, |_, free| free.gradient);
        }
        for Solid { shape, .. } in self.obstacles_at(point).map(|at| &self.solids.0[at]) {
            let distance = shape.surface(point).distance;
            room = room.min(distance);
            if distance < self.felt_within {
                free = free.times(self.filled_by(shape, point).rest());
            }
        }
        (room, free.rest())
    }

    pub fn any_is_thin(&self) -> bool {
        self.thin_containers + self.thin_obstacles > 0
    }

    /// The share of the kernel behind a plane that the particle is `gap` in front of, and its slope.
    #[inline]
    pub(super) fn behind_plane(&self, gap: f64) -> DVec2 {
        let place = gap.abs() * SAMPLES_PER_SPACING;
        let beyond = if gap.abs() < self.reach {
            let sample = (place as usize).min(self.table.len() - 2);
            self.table[sample].lerp(self.table[sample + 1], place - sample as f64)
        } else {
            DVec2::ZERO
        };
        if gap < 0.0 { DVec2::new(1.0 - beyond.x, beyond.y) } else { beyond }
    }

    /// The part of the kernel in the space behind all the faces. A hollow counts its far faces
    /// too. A solid does not: what lies beyond it is hidden, and so counts as more solid.
    fn behind_faces(&self, faces: &[Face; 3], hollow: bool) -> Fraction {
        faces.iter().fold(Fraction::WHOLE, |all, face| {
            let near = self.behind_plane(face.gap);
            let far = self.behind_plane(if hollow { face.far_gap } else { ABSENT });
            let value = (near.x + far.x - 1.0).max(0.0);
            all.times(Fraction { value, gradient: (near.y - far.y) * face.normal })
        })
    }

    /// The part of the kernel that one obstacle or shell fills.
    pub(super) fn filled_by(&self, shape: &Shape, point: DVec3) -> Fraction {
        if let Some(meshed) = &shape.mesh {
            return self.behind(shape.sample(meshed, point).felt);
        } else if shape.thickness == 0.0 {
            return self.within(shape, point, 0.0);
        }
        let wall = match shape.shell_side(point) {
            (_, true) => self.behind_faces(&shape.faces(point, 0.0), true).rest(),
            (_, false) => self.within(shape, point, shape.thickness),
        };
        wall.times(self.behind(shape.rim(point)))
    }

    /// Of a form that is grown by `growth`, from outside. A round face falls away under its tangent
    /// plane, by as much as the mean square of the kernel's reach to the sides over its diameter.
    #[inline(always)]
    fn within(&self, shape: &Shape, point: DVec3, growth: f64) -> Fraction {
        let mut faces = shape.faces(point, growth);
        let bends = match (shape.form, shape.half.z == 0.0) {
            (Form::Sphere, false) => 2.0,
            (Form::Sphere, true) | (Form::Cylinder, false) => 1.0,
            _ => return self.behind_faces(&faces, false),
        };
        let (round, fall) = (&mut faces[0], 0.5 * bends * self.spread);
        let radius = 0.5 * (round.gap - round.far_gap);
        let nearness = (radius * radius + self.spread).recip();
        round.gap += fall * radius * nearness;
        round.normal *= 1.0 + fall * (self.spread - radius * radius) * nearness * nearness;
        self.behind_faces(&faces, false)
    }

    pub(super) fn behind(&self, surface: Surface) -> Fraction {
        let share = self.behind_plane(surface.distance);
        Fraction { value: share.x, gradient: share.y * surface.normal }
    }

    #[inline(always)]
    fn inside_of(&self, container: &Shape, point: DVec3) -> Fraction {
        match container.mesh {
            Some(_) => self.filled_by(container, point).rest(),
            None => self.behind_faces(&container.faces(point, 0.0), true),
        }
    }

    /// Each part of a free body that the kernel reaches, with its body, the part of the kernel that
    /// it alone would leave, and how much of that the other solids leave. All leave `free`.
    #[inline]
    pub fn of_bodies(
        &self,
        point: DVec3,
        free: f64,
    ) -> impl Iterator<Item = (&Solid, usize, Fraction, f64)> {
        self.obstacles_at(point).filter_map(move |at| {
            let solid = &self.solids.0[at];
            let (body, own) = (solid.body?, self.filled_by(&solid.shape, point).rest());
            (own.value < 1.0).then(|| (solid, body, own, free / own.value.max(1e-3)))
        })
    }

    /// The part of the kernel that the solids leave free, and the sum of a `term` for each, which
    /// is given the part that this solid alone would leave. Solids cover each other's terms as they
    /// cover each other's slopes.
    #[inline]
    pub fn free_with(&self, point: DVec3, term: impl Fn(Wall, Fraction) -> DVec3) -> Fraction {
        self.obstacles_at(point).fold(self.enclosed(point, &term), |free, at| {
            let solid = &self.solids.0[at];
            let alone = self.filled_by(&solid.shape, point).rest();
            free.times(Fraction { gradient: term(Wall { solid, owner: solid }, alone), ..alone })
        })
    }

    /// The same for the containers alone.
    #[inline]
    fn enclosed(&self, point: DVec3, term: impl Fn(Wall, Fraction) -> DVec3) -> Fraction {
        let add_term = |(wall, free)| Fraction { gradient: term(wall, free), ..free };
        self.find_container(point).map_or(Fraction::WHOLE, add_term)
    }

    /// The container that leaves the most of the kernel free, and that fraction.
    #[inline(always)]
    pub(super) fn find_container(&self, point: DVec3) -> Option<(Wall<'_>, Fraction)> {
        let mut widest: Option<(&Solid, Fraction)> = None;
        let mut owner: Option<(&Solid, f64)> = None;
        for solid in self.containers() {
            let inside = self.inside_of(&solid.shape, point);
            if widest.is_none_or(|(_, best)| inside.value > best.value) {
                widest = Some((solid, inside));
            }
            if !solid.is_bridge && owner.is_none_or(|(_, best)| inside.value > best) {
                owner = Some((solid, inside.value));
            }
        }
        widest.zip(owner).map(|((solid, free), (owner, _))| (Wall { solid, owner }, free))
    }

    /// The part of the kernel that all solids fill: their term in the density.
    pub fn share(&self, point: DVec3) -> Fraction {
        self.free_with(point, |_, free| free.gradient).rest()
    }

    /// The rate at which the solids' motion changes their share at a point that stands still.
    pub fn share_rate(&self, point: DVec3) -> f64 {
        if !self.solids.any_moves() {
            return 0.0;
        }
        let term = |Wall { solid, .. }: Wall, free: Fraction| {
            DVec3::X * solid.drive.velocity_at(point - solid.shape.center).dot(free.gradient)
        };
        self.free_with(point, term).gradient.x
    }

    /// The nearest thin wall, if one is within `radius`.
    #[inline]
    pub fn screen(&self, point: DVec3, radius: f64) -> Option<Screen<f64>> {
        let mut nearest = (radius, None);
        let first_thin = self.solids.0.len() - self.thin_obstacles;
        let thin = (0..self.thin_containers)
            .chain(self.obstacles_at(point).filter(|at| *at >= first_thin));
        for solid in thin.map(|at| &self.solids.0[at]) {
            let distance = solid.surface(point).distance;
            if distance < nearest.0 && (distance > 0.0 || !solid.container) {
                nearest = (distance, Some(&solid.shape));
            }
        }
        nearest.1.map(|shape| Screen::of(shape, point))
    }
}

/// A summed density has no diffusion to damp what a wall pumps in, so the wall's push must be the
/// gradient of its share. There the distance is warped to change twice as fast wherever a layer of
/// the lattice rests.
fn mirrored_layers(kernel: &Kernel, distance: f64, is_corrected: bool) -> DVec2 {
    let (sin, cos) = if is_corrected { (0.0, -1.0) } else { (TAU * distance).sin_cos() };
    let warped = distance - sin / TAU;
    // The lattice does not give exactly a half on the plane itself; the blend closes that gap.
    let (shortfall, near) = (0.5 - displaced_layers(kernel, 0.0).x, (2.0 * warped).short_of(1.0));
    let blend = shortfall * near * DVec2::new(near, -4.0);
    (displaced_layers(kernel, warped) + blend) * DVec2::new(1.0, 1.0 - cos)
}

/// The kernel and its slope, summed over the lattice layers behind a plane at `distance`.
fn displaced_layers(kernel: &Kernel, distance: f64) -> DVec2 {
    let layers = kernel.lattice().filter(|point| point.x >= 0.0);
    let term = |point: DVec3| {
        let apart = point + DVec3::X * (distance + 0.5);
        let r2 = apart.length_squared();
        DVec2::new(kernel.value(r2), kernel.gradient(r2) * apart.x)
    };
    layers.map(term).sum()
}

impl Face {
    /// The distance to the opposite face.
    fn width(&self) -> f64 {
        -(self.gap + self.far_gap)
    }
}

fn wall_thickness(shape: &Shape) -> f64 {
    let widths = shape.faces(shape.center, 0.0).map(|face| face.width());
    if shape.thickness > 0.0 { shape.thickness } else { widths[0].min(widths[1]).min(widths[2]) }
}

impl Screen<f64> {
    fn new(middle: Surface, edge: Surface) -> Self {
        let [middle, edge] = [middle, edge].map(|it| it.normal.extend(it.distance).into());
        Self { middle, edge }
    }

    /// A mesh has no edge: its middle sinks away where the wall ends.
    fn of_mesh(shape: &Shape, meshed: &Meshed, point: DVec3) -> Self {
        let sample = shape.sample(meshed, point);
        let middle =
            Surface { distance: sample.surface.distance + sample.middle, ..sample.surface };
        Self::new(middle, Surface { distance: ABSENT, normal: DVec3::ZERO })
    }

    fn of(shape: &Shape, point: DVec3) -> Self {
        if let Some(meshed) = &shape.mesh {
            return Self::of_mesh(shape, meshed, point);
        } else if shape.thickness > 0.0 {
            let side = shape.shell_side(point).0;
            let middle = Surface { distance: side.distance + 0.5 * shape.thickness, ..side };
            return Self::new(middle, shape.rim(point));
        }
        let [mut broad, mut second, mut third] = shape.faces(point, 0.0);
        // Widths are compared by measure: those found from the gaps differ by rounding.
        let half = shape.half;
        if half.y < half.x {
            std::mem::swap(&mut broad, &mut second);
        }
        if half.z > 0.0 && half.z < half.x.min(half.y) {
            std::mem::swap(&mut broad, &mut third);
        }
        let edge = if third.gap > second.gap { third } else { second };
        Self::new(
            Surface { distance: 0.5 * (broad.gap - broad.far_gap), normal: broad.normal },
            Surface { distance: edge.gap, normal: edge.normal },
        )
    }
}

impl<L: Lanes> Screen<L> {
    /// 0 for a neighbour across the wall, else 1, with a short ramp between. Both particles of a
    /// pair get the same, since only the product of their heights and their midpoint enter.
    #[inline(always)]
    pub fn visibility(&self, apart: [L; 3]) -> L {
        let ([middle @ .., own_height], [edge @ .., own_beyond]) = (self.middle, self.edge);
        let height = own_height - dot(apart, middle);
        let beyond_edge = own_beyond - dot(apart, edge).times(0.5);
        let across = height * own_height.times(-1.0 / (CLEARANCE * CLEARANCE));
        let covered = beyond_edge.times(-1.0 / CLEARANCE);
        (across.at_least(0.0).at_most(1.0) * covered.at_least(0.0).at_most(1.0)).short_of(1.0)
    }
}
