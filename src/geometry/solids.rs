//! The free space that a set of solids leaves. Twin of `shaders/geometry/solids.wgsl`.

use glam::DVec3;

use super::{Bounds, Drive, Motion, Period, Shape, Surface};

/// Each step carries a pose for this many.
pub const MOST_STEERED: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    pub shape: Shape,
    /// All outside the shape is solid, unless it is inside another container.
    pub container: bool,
    pub no_slip: bool,
    /// How the wall slides in place, along the shape's own axes.
    pub surface_velocity: DVec3,
    /// The cosine of the angle at which a liquid's surface meets it.
    pub wetting: f64,
    pub motion: Option<Motion>,
    /// Of the shape's centre, at the time that the solid is posed for.
    pub drive: Drive,
    /// Its place in the scene. A bridge or a periodic copy has that of its original.
    pub source: usize,
    /// It only joins two containers, and its walls are theirs.
    pub is_bridge: bool,
    /// A hand may carry it.
    pub is_loose: bool,
    /// Its whole's number among those that a program steers.
    pub steering: Option<usize>,
    /// The place in the scene of the solid that it is a part of, or else its own.
    pub whole: usize,
    /// The free body that it is a part of.
    pub body: Option<usize>,
    pub material: Material,
    pub paint: Paint,
}

/// How bodies and balls meet a solid. The first three are `UNSET` where the scene gives none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Material {
    pub restitution: f64,
    pub static_friction: f64,
    pub kinetic_friction: f64,
    /// The part of its speed along the solid that a ball loses at each bounce.
    pub tangential_loss: f64,
}

/// How a solid is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    /// In sRGB.
    pub color: Option<[u8; 3]>,
    pub is_glass: bool,
}

impl Material {
    /// Above every value that a scene can give, so that the lower of two is one that was given.
    pub const UNSET: f64 = 1e9;
    pub const USUAL: Self = Self {
        restitution: 0.2,
        static_friction: 0.6,
        kinetic_friction: 0.5,
        tangential_loss: 0.0,
    };

    /// `usual` has what neither gives.
    pub fn against(self, other: Self, usual: Self) -> Self {
        let lower = |part: fn(Self) -> f64| match part(self).min(part(other)) {
            Self::UNSET => part(usual),
            given => given,
        };
        Self {
            restitution: lower(|it| it.restitution),
            static_friction: lower(|it| it.static_friction),
            kinetic_friction: lower(|it| it.kinetic_friction),
            tangential_loss: self.tangential_loss.max(other.tangential_loss),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solids(pub Vec<Solid>);

impl Solid {
    /// The distance is positive in free space.
    #[inline(always)]
    pub fn surface(&self, point: DVec3) -> Surface {
        let surface = self.shape.surface(point);
        if self.container { surface.flipped() } else { surface }
    }

    /// Of any of its points, at most.
    pub fn top_speed(&self) -> f64 {
        self.drive.velocity.length() + self.drive.spin.length() * self.shape.radius()
    }

    pub fn moves(&self) -> bool {
        self.motion.is_some() || self.is_loose || self.steering.is_some() || self.body.is_some()
    }

    /// Whether the point is in this container, or in this shell and under its rim. Of a mesh, only
    /// the box around it is asked.
    #[inline]
    pub fn holds(&self, point: DVec3) -> bool {
        Surface::behind(&self.shape.faces(point, 0.0)).distance < 0.0
            && (self.container || self.shape.rim(point).distance < 0.0)
    }

    /// Where the point that starts at `point` and rides this solid is at `time`.
    pub fn carried(&self, point: DVec3, time: f64) -> DVec3 {
        self.motion.as_ref().map_or(point, |motion| motion.pose(time).point(point))
    }

    /// Where it is at the start, and poses that show all of its motion.
    fn shapes(&self) -> impl Iterator<Item = Shape> {
        let moved = self.motion.iter().flat_map(|motion| {
            motion.samples().into_iter().map(|(time, _)| motion.pose(time).shape(&self.shape))
        });
        moved.chain([self.shape.clone()])
    }

    /// The box around all the places that it visits; empty for a plane.
    pub fn swept(&self) -> Bounds {
        self.shapes().filter_map(|shape| shape.bounds()).fold(Bounds::EMPTY, Bounds::union)
    }
}

impl Solids {
    pub fn containers(&self) -> impl Iterator<Item = &Solid> {
        self.0.iter().filter(|solid| solid.container)
    }

    pub fn obstacles(&self) -> impl Iterator<Item = &Solid> {
        self.0.iter().filter(|solid| !solid.container)
    }

    pub fn have_friction(&self) -> bool {
        self.0.iter().any(|solid| solid.no_slip)
    }

    pub fn any_moves(&self) -> bool {
        self.0.iter().any(Solid::moves)
    }

    /// Puts a copy of `start` where it is at `time`, with its rates over `span` seconds to each
    /// side. With no span it stands still. The parts of free bodies stay as they are.
    pub fn pose(&mut self, start: &Self, time: f64, span: f64) {
        for (posed, solid) in self.0.iter_mut().zip(&start.0) {
            posed.surface_velocity = if span > 0.0 { solid.surface_velocity } else { DVec3::ZERO };
            if let Some(motion) = &solid.motion {
                posed.shape = motion.pose(time).shape(&solid.shape);
                let laps =
                    Period { start: solid.shape.center - 0.5 * motion.lap, length: motion.lap };
                posed.shape.center = laps.wrap(posed.shape.center);
                posed.drive = match span > 0.0 {
                    // Before `span`, the difference would reach back to before the start.
                    true => motion.drive(solid.shape.center, time.max(span), span),
                    false => Drive::default(),
                };
            } else if solid.is_loose || solid.steering.is_some() {
                (posed.shape, posed.drive) = (solid.shape.clone(), solid.drive);
            }
        }
    }

    /// The nearest solid surface, and whose it is. The distance is positive in free space.
    #[inline(always)]
    pub fn nearest(&self, point: DVec3) -> (Surface, Option<&Solid>) {
        Self::nearest_of(self.0.iter(), point)
    }

    #[inline(always)]
    pub fn nearest_of<'a>(
        solids: impl Iterator<Item = &'a Solid>,
        point: DVec3,
    ) -> (Surface, Option<&'a Solid>) {
        let (mut enclosure, mut obstacle) = ((Surface::NONE, None), (Surface::NONE, None));
        for solid in solids {
            let surface = solid.surface(point);
            if !solid.container && surface.distance < obstacle.0.distance {
                obstacle = (surface, Some(solid));
            } else if solid.container
                && (enclosure.1.is_none() || surface.distance > enclosure.0.distance)
            {
                enclosure = (surface, Some(solid));
            }
        }
        if obstacle.0.distance < enclosure.0.distance { obstacle } else { enclosure }
    }

    #[inline(always)]
    pub fn nearest_surface(&self, point: DVec3) -> Surface {
        self.nearest(point).0
    }

    /// The point, moved straight out of the solids until it is `clearance` from them, if that works.
    pub fn cleared(&self, mut point: DVec3, clearance: f64) -> Option<DVec3> {
        for _ in 0..8 {
            let Surface { distance, normal } = self.nearest_surface(point);
            if distance > 0.99 * clearance {
                return Some(point);
            }
            point += (clearance - distance) * normal;
        }
        None
    }

    /// How far a point can go along the unit vector `direction` before it comes within `touch`
    /// of a solid, or `None` if it gets past `limit`.
    pub fn free_path(&self, from: DVec3, direction: DVec3, limit: f64, touch: f64) -> Option<f64> {
        let mut gone = 0.0;
        // A path that grazes a wall for this many strides counts as stopped there.
        for _ in 0..4096 {
            let distance = self.nearest_surface(from + gone * direction).distance;
            if distance < touch {
                break;
            }
            gone += distance;
            if gone > limit {
                return None;
            }
        }
        Some(gone)
    }

    /// Whether a point can go straight to another without coming within `touch` of a solid. A field
    /// is not exact enough to stop it at a very thin wall, so a mesh's triangles are asked too.
    pub fn is_clear(&self, from: DVec3, to: DVec3, touch: f64) -> bool {
        let (direction, length) = (to - from).normalize_and_length();
        let is_in_way = |solid @ Solid { shape, .. }: &Solid| {
            let Some(meshed) = &shape.mesh else { return false };
            let local = |point| shape.to_local(point) * (meshed.field.cell / meshed.cell);
            solid.surface(from).distance < length + meshed.cell
                && (!solid.container || self.containers().count() == 1)
                && meshed.mesh.parts(local(from), local(to))
        };
        self.free_path(from, direction, length, touch).is_none() && !self.0.iter().any(is_in_way)
    }

    /// The box around all the places that solids with an end visit.
    pub fn bounds(&self) -> Bounds {
        self.0.iter().map(Solid::swept).fold(Bounds::EMPTY, Bounds::union)
    }

    /// A box outside which there is never free space.
    pub fn enclosure(&self) -> Bounds {
        let closed = |solid: &Solid| {
            Some(solid.swept()).filter(|it| !it.is_empty() && !solid.shape.open_top)
        };
        let each = self.containers().map(|solid| closed(solid).unwrap_or(Bounds::EVERYWHERE));
        each.reduce(Bounds::union).unwrap_or(Bounds::EVERYWHERE)
    }

    /// The same solids, measured from `origin` in multiples of `unit`.
    pub fn rescaled(&self, origin: DVec3, unit: f64) -> Self {
        let rescale = |solid: &Solid| Solid {
            shape: solid.shape.rescaled(origin, unit),
            surface_velocity: solid.surface_velocity / unit,
            motion: solid.motion.clone().map(|Motion { pivot, metre, lap, path }| Motion {
                pivot: (pivot - origin) / unit,
                metre: metre / unit,
                lap: lap / unit,
                path,
            }),
            ..*solid
        };
        Self(self.0.iter().map(rescale).collect())
    }
}
