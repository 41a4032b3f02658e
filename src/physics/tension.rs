//! Surface tension with a summed density. Twin of `shaders/tension/`; `docs/pouring-method.md` has the reasons.
//!
//! A liquid pulls itself together as a uniform suction would, and its pressure rises to meet that.
//! The two would cancel. But the pull is handed on to the neighbours, and so acts a little deeper
//! under a surface than the pressure does. The tension is the suction times that depth.

use glam::DVec3;

use super::{Fraction, Kernel, Lanes, Model, Traits, dot};

/// A summed density gives the outermost layer no pressure to set against its pull. The factor that
/// this puts on the tension, and on the difference between two cohesions, is fitted to drops' periods.
pub const TENSION_CONTRAST: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tension {
    /// The tension for a unit of cohesion, in spacings.
    pub depth: f64,
    /// The stress along a wall at no distance, for a unit of tension and of the angle's cosine.
    pub wall_stress: f64,
    /// How far from a wall the middle of the first layer's neighbours is, beyond that layer.
    pub rise: f64,
}

/// What the neighbours add up to in the first sweep.
#[derive(Clone, Copy)]
pub struct Cohering<L> {
    pub force: [L; 3],
    /// Σ U, and Σ U (xᵢ − xⱼ)
    pub company: L,
    pub offset: [L; 3],
}

/// U: the part of a neighbour's pull that a particle takes over, before it is normalised.
#[inline(always)]
pub fn handed<L: Lanes>(kernel: &Kernel, r2: L) -> L {
    r2.times(kernel.radius.powi(-2)).short_of(1.0)
}

impl Tension {
    /// From the lattice under a flat surface, and over a flat wall.
    pub fn new(kernel: &Kernel) -> Self {
        let layers = || (0..kernel.radius.ceil() as u32).map(f64::from);
        let sum = |layer: f64, term: &dyn Fn(DVec3, f64) -> f64| -> f64 {
            let there = kernel.lattice().filter(|at| at.x >= -layer);
            there.map(|at| term(at, at.length_squared())).sum()
        };
        let pull = |layer: f64| sum(layer, &|at, r2| -kernel.gradient(r2) * at.x);
        let sinking = |layer: f64| {
            sum(layer, &|at, r2| handed(kernel, r2) * at.x)
                / sum(layer, &|_, r2| handed(kernel, r2))
        };
        let depth = layers().map(|it| pull(it) * sinking(it)).sum::<f64>()
            / layers().map(pull).sum::<f64>();
        let borne = |layer: f64| {
            ((layer + 0.5) / kernel.radius).short_of(1.0)
                * sum(layer, &|at, r2| -kernel.gradient(r2) * at.y * at.y)
        };
        Self {
            depth: TENSION_CONTRAST * depth,
            rise: sinking(0.0),
            wall_stress: 1.0 / layers().map(borne).sum::<f64>(),
        }
    }

    /// What a particle hands to each neighbour for a unit of U, and its stress along the walls.
    /// `share` is the walls', which pull as more of the same liquid would.
    #[inline(always)]
    pub fn offer(
        &self,
        model: &Model,
        (position, cohesion): (DVec3, f64),
        pull: &Cohering<f64>,
        share: Fraction,
    ) -> (DVec3, f64) {
        let force = (DVec3::from(pull.force) + cohesion * share.gradient) / pull.company.max(1.0);
        if !model.walls.have_wetting {
            return (force, 0.0);
        }
        let (wall, solid) = model.walls.nearest(position);
        let nearness = (wall.distance / model.liquid.kernel.radius).short_of(1.0).min(1.0);
        let cosine = solid.map_or(0.0, |it| it.wetting);
        // A film of one layer has too little tension to set against the stress, and gets it here.
        let height = wall.distance - wall.normal.dot(pull.offset.into()) / pull.company.max(1.0);
        let thickness = if cosine > 0.0 {
            (2.0 * (height - 0.5) / self.rise - 1.0).clamp(-1.0, 1.0)
        } else {
            1.0
        };
        (force, cohesion * self.depth * self.wall_stress * cosine * nearness * thickness)
    }
}

/// The force on a particle, from Σ U of the offers and Σ (τᵢ + τⱼ) ∇W of the stresses.
#[inline(always)]
pub fn tension_force(model: &Model, position: DVec3, [taken, stressed]: [DVec3; 2]) -> DVec3 {
    let mut force = taken;
    if stressed != DVec3::ZERO {
        force -= stressed.reject_from_normalized(model.walls.nearest(position).0.normal);
    }
    force
}

impl<L: Lanes> Cohering<L> {
    #[inline(always)]
    pub fn new(zero: L) -> Self {
        Self { force: [zero; 3], company: zero, offset: [zero; 3] }
    }

    /// `seen` is 0 behind a thin wall. Between two liquids the tension is the difference of
    /// theirs, which is Antonov's rule.
    #[inline(always)]
    pub fn add(&mut self, kernel: &Kernel, apart: [L; 3], [own, other]: [&Traits<L>; 2], seen: L) {
        let r2 = dot(apart, apart);
        let difference = (own.cohesion - other.cohesion).at_least(0.0)
            + (other.cohesion - own.cohesion).at_least(0.0);
        let suction = own.cohesion + other.cohesion - difference.times(TENSION_CONTRAST);
        let size = seen * suction * kernel.gradient(r2);
        let part = seen * handed(kernel, r2);
        for (axis, apart) in apart.into_iter().enumerate() {
            self.force[axis] = size.fused(apart, self.force[axis]);
            self.offset[axis] = part.fused(apart, self.offset[axis]);
        }
        self.company = self.company + part;
    }
}
