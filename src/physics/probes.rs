//! The sums over particles that probes are made of.

use glam::{DMat4, DVec3, DVec4};

use super::contact::wall_load;
use super::walls::{Fraction, Wall};
use super::{Liquid, Model, Rates, State, Touching};
use crate::geometry::Shape;

/// What a backend is asked for.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub points: Vec<DVec3>,
    pub sums: Vec<Sum>,
}

#[derive(Clone, Debug)]
pub enum Sum {
    /// The particles in a shape, as the x of the first vector.
    Inside(Shape),
    /// The particles as the x of the first vector, and as that of the second the farthest that one lies
    /// along this unit vector.
    Reach(DVec3),
    /// The force on the solid with this place in the scene and on its parts, and its torque about a point.
    /// Without `includes_pressure`, the caller integrates the pressure over the solid's surface.
    Load { solid: usize, about: DVec3, includes_pressure: bool },
}

/// `solver::sph::compute_probe_force`, which this layer cannot import.
type CorrectedForce = fn((&Model, f64), (usize, bool), &Witness) -> DVec3;

/// The answers, in the order of the query.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    pub fits: Vec<Fit>,
    pub sums: Vec<[DVec3; 2]>,
}

/// The normal equations of a linear fit to the particles around a point, weighted by the kernel.
/// The basis is (xⱼ − x, 1), and the fields are the velocity and the pressure.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub moments: DMat4,
    pub fields: DMat4,
}

/// A particle, with all that a probe reads of it.
#[derive(Clone, Copy)]
pub struct Witness {
    pub own: Touching,
    pub pressure: f64,
    /// Without gravity.
    pub acceleration: DVec3,
}

impl Witness {
    pub fn new(liquid: &Liquid, state: &State, rates: &Rates) -> Self {
        let State { position, velocity, density_offset, memory, .. } = *state;
        let pressure_term = liquid.pressure_term(density_offset, memory);
        Self {
            own: Touching { position, velocity, pressure_term, tag: state.tag },
            pressure: liquid.gauge_pressure(state),
            acceleration: rates.acceleration,
        }
    }
}

impl Fit {
    pub const EMPTY: Self = Self { moments: DMat4::ZERO, fields: DMat4::ZERO };

    /// To the particles of `near`, each with x − xⱼ, whose velocities are `lag` behind.
    pub fn of(
        model: &Model,
        lag: f64,
        point: DVec3,
        near: impl Iterator<Item = (DVec3, Witness)>,
    ) -> Self {
        let Model { liquid, walls, .. } = model;
        let screen = walls.screen(point, liquid.kernel.radius);
        near.fold(Self::EMPTY, |fit, (apart, other)| {
            let seen = screen.map_or(1.0, |screen| screen.visibility(apart.into()));
            let basis = (-apart).extend(1.0);
            let weighted = seen * liquid.kernel.value(apart.length_squared()) * basis;
            let velocity = other.own.velocity + lag * (other.acceleration + liquid.gravity);
            let outer = |of: DVec4| {
                DMat4::from_cols(weighted * of.x, weighted * of.y, weighted * of.z, weighted * of.w)
            };
            Self {
                moments: fit.moments + outer(basis),
                fields: fit.fields + outer(velocity.extend(other.pressure)),
            }
        })
    }

    /// Σ W
    pub fn weight(&self) -> f64 {
        self.moments.w_axis.w
    }

    /// The velocity and the pressure at `offset` from the point. There must be some weight.
    pub fn at(&self, offset: DVec3) -> DVec4 {
        // Along a direction in which the particles hardly spread, the fit has no slope.
        let ridge = DMat4::from_diagonal(DVec3::splat(1e-3 * self.weight()).extend(0.0));
        self.fields.transpose() * ((self.moments + ridge).inverse() * offset.extend(1.0))
    }
}

impl Sum {
    /// What one particle adds, when the next step is `ahead` long.
    fn term(
        &self,
        (model, ahead): (&Model, f64),
        particle: &Witness,
        compute_force: CorrectedForce,
    ) -> [DVec3; 2] {
        let Witness { mut own, acceleration, .. } = *particle;
        if model.liquid.implicit.is_some() {
            own.velocity += ahead * (acceleration + model.liquid.gravity);
        }
        match *self {
            Self::Inside(ref shape) => {
                let nearest = shape.center + model.period.shortest(own.position - shape.center);
                [DVec3::X * f64::from(shape.surface(nearest).distance < 0.0), DVec3::ZERO]
            }
            Self::Reach(along) => [DVec3::X, DVec3::X * own.position.dot(along)],
            Self::Load { solid: source, about, includes_pressure } => {
                let push = |wall: Wall, free: Fraction| match [wall.owner.source, wall.owner.whole]
                    .contains(&source)
                {
                    true => wall_load(&model.liquid, wall, free, own),
                    false => DVec3::ZERO,
                };
                let force = match model.liquid.scheme {
                    Some(_) => compute_force(
                        (model, ahead),
                        (source, includes_pressure),
                        &Witness { own, ..*particle },
                    ),
                    None => -model.walls.free_with(own.position, push).gradient,
                };
                [force, model.period.shortest(own.position - about).cross(force)]
            }
        }
    }

    pub fn over(
        &self,
        model: &Model,
        ahead: f64,
        particles: impl Iterator<Item = Witness>,
        compute_force: CorrectedForce,
    ) -> [DVec3; 2] {
        let terms = particles.map(|particle| self.term((model, ahead), &particle, compute_force));
        terms.fold([DVec3::ZERO; 2], |sum, term| {
            Self::joined(matches!(self, Self::Reach(_)), sum, term)
        })
    }

    /// Of two sets of particles together.
    pub fn joined(is_reach: bool, [a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> [DVec3; 2] {
        [a + c, if is_reach && a.x * c.x > 0.0 { b.max(d) } else { b + d }]
    }
}
