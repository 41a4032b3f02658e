//! The first sweep: the correction matrices, the velocity gradient, and from it the pressure.

use super::boundary::{Particle, WallMoments};
use super::constants::{
    ACOUSTIC_DAMPING, ISOLATED_CONCENTRATION, MAX_CURVATURE, MAX_MOMENT_ERROR, MAX_SHOCK_SPEED,
    MAX_SUCTION, MIN_DETERMINANT, MIN_NEIGHBOR_WEIGHT, SHOCK_VISCOSITY, SURFACE_CONCENTRATION,
    SURFACE_RAMP,
};
use super::matrix::{Symmetric, add_scaled, dot_in, scale};
use super::pair::{KernelTerms, NeighborPair};
use crate::physics::{Lanes, Liquid, Model, Openings, Scheme, Step, dot};

#[derive(Clone, Copy)]
pub struct GradientSums<L> {
    /// Σ W
    concentration: L,
    /// z = Σ w
    concentration_gradient: [L; 3],
    /// S = Σ F (vⱼ − vᵢ)
    velocity_difference: [L; 3],
    /// M = Σ x ⊗ w
    moment: Symmetric<L>,
    /// The rows of G = Σ (vⱼ − vᵢ) ⊗ w.
    velocity_moment: [[L; 3]; 3],
    acceleration: [L; 3],
}

/// Results of the first sweep that only the particle itself reads in the second.
#[derive(Clone, Copy)]
pub struct Gradients<L> {
    /// M, with the walls' terms.
    pub moment: Symmetric<L>,
    /// t: 0 for the full correction, and 1 for none.
    pub blend: L,
    /// From the liquid's viscosity and the shock viscosity.
    pub acceleration: [L; 3],
    pub strain_rate: L,
    pub free_fraction: L,
}

/// Results of the first sweep that the neighbors read in the second.
#[derive(Clone, Copy)]
pub struct SharedTerms<L> {
    /// q: the pressure, with the acoustic damper's.
    pub pressure: L,
    /// h: the velocity's deviation from a linear field, times the artificial viscosity.
    pub roughness: [L; 3],
    /// P
    pub correction: Symmetric<L>,
    /// σ: 1 on a free surface, and 0 inside the liquid.
    pub surface: L,
}

/// Inputs of the continuity equation.
#[derive(Clone, Copy)]
pub struct PressureUpdate<L> {
    /// C: Σ W and the solids' fraction of the kernel.
    pub concentration: L,
    pub divergence: L,
    /// 1 − max(θ, σ)
    pub interior: L,
}

/// B: the inverse of `moment`, or near singularity that of a blend with `reference`.
#[inline(always)]
pub fn invert_moment<L: Lanes>(moment: Symmetric<L>, reference: Symmetric<L>) -> Symmetric<L> {
    let threshold = reference.compute_determinant().times(MIN_DETERMINANT);
    let fraction = (moment.compute_determinant() / threshold).short_of(1.0).at_most(1.0);
    moment.interpolate(reference, fraction).invert()
}

impl<L: Lanes> GradientSums<L> {
    #[inline(always)]
    pub fn new(zero: L) -> Self {
        Self {
            concentration: zero,
            concentration_gradient: [zero; 3],
            velocity_difference: [zero; 3],
            moment: Symmetric::from_scalar(zero),
            velocity_moment: [[zero; 3]; 3],
            acceleration: [zero; 3],
        }
    }

    /// `velocity` is vⱼ − vᵢ, and `D` is at least the dimension count.
    #[inline(always)]
    pub fn add_pair<const D: usize>(
        &mut self,
        liquid: &Liquid,
        pair: NeighborPair<L>,
        velocity: [L; 3],
    ) {
        let NeighborPair { offset, kernel: KernelTerms { value, slope, inverse_distance }, traits } =
            pair;
        let gradient = scale(offset, slope);
        self.concentration = self.concentration + value;
        self.concentration_gradient =
            add_scaled::<L, D>(self.concentration_gradient, slope, offset);
        self.velocity_difference = add_scaled::<L, D>(self.velocity_difference, slope, velocity);
        self.moment.add_outer::<D>(offset, gradient);
        for (row, component) in self.velocity_moment.iter_mut().zip(velocity).take(D) {
            *row = add_scaled::<L, D>(*row, component, gradient);
        }

        let separation_speed = dot_in::<L, D>(velocity, offset) * inverse_distance;
        let mut signal_speed = (separation_speed.times(-SHOCK_VISCOSITY).at_least(0.0))
            .at_most(MAX_SHOCK_SPEED * liquid.sound_speed);
        let mut viscosity = value.constant(liquid.viscosity);
        if let (Some([own, other]), Some([_, mass_ratio])) = (traits, pair.compute_mass_weights()) {
            signal_speed = signal_speed * mass_ratio;
            viscosity = own.viscosity_with(other) * own.mobility;
        }
        // Morris's form is the more accurate, but only Monaghan's leaves a surface free of stress.
        if liquid.flooded {
            let factor = viscosity.times(2.0) * slope;
            self.acceleration = add_scaled::<L, D>(self.acceleration, factor, velocity);
        } else {
            let factor = viscosity.times(2.0 * (liquid.kernel.dimensions as f64 + 2.0));
            signal_speed = factor.fused(inverse_distance, signal_speed);
        }
        self.acceleration =
            add_scaled::<L, D>(self.acceleration, separation_speed * signal_speed, gradient);
    }

    /// `interior` is 1 − θ of the last step. The shared pressure is left zero, for
    /// `PressureUpdate::apply` to give.
    #[inline(always)]
    pub fn finish(
        &self,
        (liquid, scheme, dt): (&Liquid, &Scheme, f64),
        walls: WallMoments<L>,
        interior: L,
        inverse_mass: L,
    ) -> (Gradients<L>, SharedTerms<L>, PressureUpdate<L>) {
        let (zero, one) = (interior.constant(0.0), interior.constant(1.0));
        let reference = walls.reference_moment;
        let mut moment = self.moment.add_scaled(one, walls.moment);
        if liquid.kernel.dimensions == 2 {
            moment.diagonal[2] = reference.diagonal[2];
        }
        let concentration = self.concentration + one - walls.free_fraction;
        let deficit = concentration.short_of(SURFACE_CONCENTRATION).times(SURFACE_RAMP.recip());
        let surface = if liquid.flooded { zero } else { deficit.at_most(1.0) };
        let error = moment.subtract(reference).compute_norm().times(MAX_MOMENT_ERROR.recip());
        let interior = if liquid.flooded { one } else { interior.lesser(one - surface) };
        let blend = error.plus(-1.0).at_most(1.0).greater(one - interior);

        let blended = moment.interpolate(reference, blend);
        let correction = blended.subtract(reference).add_scaled(one, Symmetric::from_scalar(one));
        let (inverse_moment, inverse_blended) =
            (invert_moment(moment, reference), blended.invert());
        let wall_rows = walls.velocity_moment.to_rows();
        let (mut exact, mut limited) = ([[zero; 3]; 3], [[zero; 3]; 3]);
        for axis in 0..3 {
            let row = add_scaled::<L, 3>(self.velocity_moment[axis], one, wall_rows[axis]);
            (exact[axis], limited[axis]) =
                (inverse_moment.multiply(row), inverse_blended.multiply(row));
        }

        let viscosity = 0.5 * scheme.artificial_viscosity * scheme.length * liquid.sound_speed;
        let roughness_scale = inverse_mass.root().times(viscosity / scheme.slope_sum);
        let (mut divergence, mut strain_squared, mut roughness) = (zero, zero, [zero; 3]);
        for row in 0..3 {
            divergence = divergence + limited[row][row];
            for column in 0..3 {
                // The second-order term makes a rigid rotation over a whole step free of divergence.
                let product = limited[row][column] * limited[column][row];
                divergence = divergence + product.times(0.5 * dt);
                strain_squared =
                    strain_squared + (exact[row][column] + exact[column][row]).squared();
            }
            let linear_part = dot(exact[row], self.concentration_gradient);
            roughness[row] = roughness_scale * (linear_part - self.velocity_difference[row]);
        }
        let gradients = Gradients {
            moment,
            blend,
            acceleration: self.acceleration,
            strain_rate: strain_squared.root().times(0.5),
            free_fraction: walls.free_fraction,
        };
        let shared =
            SharedTerms { pressure: zero, roughness, correction: correction.invert(), surface };
        // A lone particle that slid along a curved wall would gain energy from that pressure.
        let company =
            self.concentration.plus(-scheme.self_weight).times(MIN_NEIGHBOR_WEIGHT.recip());
        let company = company.at_least(0.0).at_most(1.0);
        let concentration = company.fused(one - walls.free_fraction, self.concentration);
        let divergence = company * divergence;
        (gradients, shared, PressureUpdate { concentration, divergence, interior })
    }
}

impl PressureUpdate<f64> {
    /// Advances `pressure` over `step`. Returns it without and with the acoustic damper's.
    #[inline(always)]
    pub fn apply(
        self,
        (model, scheme, step): (&Model, &Scheme, &Step),
        particle: Particle,
        pressure: f64,
    ) -> [f64; 2] {
        let (liquid, dt) = (&model.liquid, step.get_elapsed_time());
        let substance = liquid.mixture.of(particle.tag);
        let bulk_modulus = liquid.sound_speed * liquid.sound_speed;
        let suction = if liquid.flooded { 1.0 } else { MAX_SUCTION * self.interior };
        let min_pressure = -suction * bulk_modulus - MAX_CURVATURE * substance.cohesion;
        let mut pressure = (pressure - dt * bulk_modulus * self.divergence).max(min_pressure);
        if dt > 0.0 {
            let shortfall = scheme.self_weight + ISOLATED_CONCENTRATION - self.concentration;
            pressure *= 1.0 - 0.5 * (shortfall / SURFACE_RAMP).clamp(0.0, 1.0);
        }
        if model.openings.any() {
            let offsets = [pressure / bulk_modulus, self.concentration - 1.0];
            pressure = bulk_modulus * Openings::limit_density(model, particle.position, offsets);
        }
        let mut impedance = liquid.sound_speed;
        if liquid.mixture.is_mixed() {
            impedance *= substance.mass.sqrt();
        }
        let damping = ACOUSTIC_DAMPING * scheme.length * impedance * self.divergence;
        [pressure, (pressure - damping).max(min_pressure)]
    }
}

impl<L: Lanes> Gradients<L> {
    pub const LENGTH: usize = 12;

    #[inline(always)]
    pub fn to_array(self) -> [L; 12] {
        let ([xx, yy, zz, yz, zx, xy], [x, y, z]) = (self.moment.to_array(), self.acceleration);
        [xx, yy, zz, yz, zx, xy, x, y, z, self.blend, self.strain_rate, self.free_fraction]
    }

    #[inline(always)]
    pub fn from_array(values: [L; 12]) -> Self {
        let [moment @ .., x, y, z, blend, strain_rate, free_fraction] = values;
        let moment = Symmetric::from_array(moment);
        Self { moment, blend, acceleration: [x, y, z], strain_rate, free_fraction }
    }
}

impl<L: Lanes> SharedTerms<L> {
    pub const LENGTH: usize = 11;

    /// The pressure comes first.
    #[inline(always)]
    pub fn to_array(self) -> [L; 11] {
        let ([xx, yy, zz, yz, zx, xy], [x, y, z]) = (self.correction.to_array(), self.roughness);
        [self.pressure, self.surface, x, y, z, xx, yy, zz, yz, zx, xy]
    }

    #[inline(always)]
    pub fn from_array([pressure, surface, x, y, z, correction @ ..]: [L; 11]) -> Self {
        let correction = Symmetric::from_array(correction);
        Self { pressure, roughness: [x, y, z], correction, surface }
    }
}
