//! The second sweep: the acceleration, the pressure's diffusion, and shifting.

use glam::DVec3;

use super::boundary::{
    Particle, WallMoments, compute_contact_force, compute_face_weight, compute_normal_gradient,
    limit_normal_gradient,
};
use super::constants::{
    AGITATED_STRAIN_RATE, BASE_SHIFTING, COLLAPSE_RATE, INTERFACE_REPULSION, MAX_CURVATURE,
    MAX_INTERFACE_REPULSION, MAX_RESIDUAL_PRESSURE, MAX_SHIFTING, SETTLING_SHIFTING,
    STRAIN_SHIFTING, SURFACE_DEPTH, SURFACE_SPREAD, VOLUME_RELAXATION,
};
use super::gradients::{Gradients, SharedTerms, invert_moment};
use super::loads::add_face_loads;
use super::matrix::{Symmetric, add_scaled, dot_in, scale};
use super::pair::{KernelTerms, NeighborPair};
use crate::physics::{Lanes, Liquid, Loads, Model, Purpose, Rates, Scheme, Step, VolumeTolerance};

#[derive(Clone, Copy)]
pub struct ForceSums<L> {
    /// Σ W, and Σ σⱼ W.
    concentration: L,
    surface: L,
    /// z = Σ w
    concentration_gradient: [L; 3],
    /// Σ F (qⱼ − qᵢ) and Q = Σ (qⱼ − qᵢ) w, each pair's term divided by its mean mass.
    pressure_difference: L,
    pressure_moment: [L; 3],
    /// Σ Pⱼ w
    residual: [L; 3],
    acceleration: [L; 3],
}

/// The walls' terms in the second sweep.
#[derive(Clone, Copy)]
pub struct WallForces<L> {
    reference_moment: Symmetric<L>,
    /// Added to Q, to the residual E, and to z.
    pressure_moment: [L; 3],
    residual: [L; 3],
    concentration_gradient: [L; 3],
    contact_force: [L; 3],
    /// Added to Σ F (qⱼ − qᵢ). It prescribes the diffusive flux, which would else drain the volume.
    pressure_difference: L,
}

/// The results of the second sweep, before forces from outside the scheme.
#[derive(Clone, Copy)]
pub struct Response<L> {
    acceleration: [L; 3],
    pressure_rate: L,
    /// Added to `pressure_rate`, unless a bead presses on the particle.
    collapse_rate: L,
    shift: [L; 3],
    interior: L,
}

impl<L: Lanes> ForceSums<L> {
    #[inline(always)]
    pub fn new(zero: L) -> Self {
        Self {
            concentration: zero,
            surface: zero,
            concentration_gradient: [zero; 3],
            pressure_difference: zero,
            pressure_moment: [zero; 3],
            residual: [zero; 3],
            acceleration: [zero; 3],
        }
    }

    /// `D` is at least the dimension count, and `gravity` is its magnitude.
    #[inline(always)]
    pub fn add_pair<const D: usize>(
        &mut self,
        pair: NeighborPair<L>,
        [own, other]: [&SharedTerms<L>; 2],
        gravity: f64,
    ) {
        let NeighborPair { offset, kernel: KernelTerms { value, slope, inverse_distance }, .. } =
            pair;
        let (gradient, mut roughness) = (scale(offset, slope), own.roughness);
        for axis in 0..D {
            roughness[axis] = other.roughness[axis] - own.roughness[axis];
        }
        let mut central = dot_in::<L, D>(roughness, offset) * inverse_distance.squared();
        let mut difference = other.pressure - own.pressure;
        if let Some([inverse_mass, mass_ratio]) = pair.compute_mass_weights() {
            // Without it, liquids of similar density end as an emulsion that never separates.
            let contrast = mass_ratio.greater(mass_ratio.times(-1.0).plus(2.0)).plus(-1.0);
            let repulsion = contrast.times(INTERFACE_REPULSION).at_most(MAX_INTERFACE_REPULSION);
            difference = difference * inverse_mass;
            central = (central - repulsion.times(gravity)) * mass_ratio;
        }
        self.concentration = self.concentration + value;
        self.surface = value.fused(other.surface, self.surface);
        self.concentration_gradient =
            add_scaled::<L, D>(self.concentration_gradient, slope, offset);
        self.pressure_difference = slope.fused(difference, self.pressure_difference);
        self.pressure_moment = add_scaled::<L, D>(self.pressure_moment, difference, gradient);
        for (row, component) in other.correction.to_rows().into_iter().zip(gradient).take(D) {
            self.residual = add_scaled::<L, D>(self.residual, component, row);
        }
        self.acceleration = add_scaled::<L, D>(self.acceleration, central, gradient);
    }

    /// `pressure` is the particle's own, without the acoustic damper's.
    #[inline(always)]
    pub fn finish(
        &self,
        (liquid, scheme, step): (&Liquid, &Scheme, &Step),
        (gradients, own): (&Gradients<L>, &SharedTerms<L>),
        walls: WallForces<L>,
        [pressure, inverse_mass, tension]: [L; 3],
    ) -> Response<L> {
        let (one, reference) = (pressure.constant(1.0), walls.reference_moment);
        let (length, sound_speed) = (scheme.length, liquid.sound_speed);
        let interior = (own.surface + self.surface.times(SURFACE_SPREAD)).short_of(1.0);
        let pressure_moment = add_scaled::<L, 3>(self.pressure_moment, one, walls.pressure_moment);
        let gradient = invert_moment(gradients.moment, reference).multiply(pressure_moment);

        // Inside the liquid, the residual's force would make a uniform pressure act as a solid.
        let capillary_pressure = tension.times(MAX_CURVATURE);
        let slope = dot_in::<L, 3>(gradient, gradient).root();
        let bound = slope.times(MAX_RESIDUAL_PRESSURE * length) + capillary_pressure * inverse_mass;
        let unbounded = own.pressure * inverse_mass;
        let bounded = unbounded.lesser(bound).greater(bound.times(-1.0));
        let residual_pressure = interior.fused(bounded - unbounded, unbounded);
        let mut residual = own.correction.multiply(self.concentration_gradient);
        residual = add_scaled::<L, 3>(residual, one, self.residual);
        residual = reference.invert().multiply(add_scaled::<L, 3>(residual, one, walls.residual));
        let blended = gradients.moment.interpolate(reference, gradients.blend);
        let mut acceleration = self.acceleration;
        for (factor, term) in [
            (one, gradients.acceleration),
            (inverse_mass, walls.contact_force),
            (one.times(-1.0), blended.invert().multiply(pressure_moment)),
            (residual_pressure.times(-1.0), residual),
        ] {
            acceleration = add_scaled::<L, 3>(acceleration, factor, term);
        }

        let root = inverse_mass.root();
        let concentration_gradient =
            add_scaled::<L, 3>(self.concentration_gradient, one, walls.concentration_gradient);
        let laplacian = self.pressure_difference + walls.pressure_difference
            - dot_in::<L, 3>(gradient, concentration_gradient);
        let diffusion = laplacian.times(scheme.diffusion * length * sound_speed) / root;
        let relaxation = if liquid.flooded {
            one.constant(step.acoustics.pressure_rate)
        } else {
            let VolumeTolerance { compliance, expansion, contraction, agitation } =
                scheme.get_volume_tolerance(step.purpose);
            let error = self.concentration
                - gradients.free_fraction
                - pressure.times(compliance / sound_speed.powi(2));
            let strain_scale = agitation * length / (AGITATED_STRAIN_RATE * sound_speed);
            let calm = gradients.strain_rate.times(strain_scale).short_of(1.0);
            let tolerated = error.lesser(calm.times(contraction)).greater(calm.times(-expansion));
            let excess = (error - tolerated).times(sound_speed.powi(2));
            (interior * root * excess).times(VOLUME_RELAXATION * sound_speed / length)
        };

        // Missing neighbors under more than a surface's pressure mean a void, which must close.
        let surface_pressure = (slope / inverse_mass).times(SURFACE_DEPTH) + capillary_pressure;
        let collapse_rate = own.surface * root * (pressure - surface_pressure).at_least(0.0);

        let per_step = length * length / step.ahead.max(1e-12);
        let diffusivity = match step.purpose {
            Purpose::Settling { .. } => one.constant(SETTLING_SHIFTING * per_step),
            _ => (gradients.strain_rate.times(STRAIN_SHIFTING * length * length))
                .plus(BASE_SHIFTING * length * sound_speed)
                .times(scheme.shifting)
                .at_most(MAX_SHIFTING * per_step),
        };
        let mobility = (own.surface + self.surface.times(scheme.shifting_spread)).short_of(1.0);
        Response {
            acceleration,
            pressure_rate: diffusion + relaxation,
            collapse_rate: collapse_rate.times(-COLLAPSE_RATE * sound_speed),
            shift: scale(concentration_gradient, (diffusivity * mobility).times(-1.0)),
            interior,
        }
    }
}

impl<L: Lanes> WallForces<L> {
    pub const LENGTH: usize = 19;

    /// For a particle whose kernel reaches no solid.
    #[inline(always)]
    pub fn without_walls(zero: L) -> Self {
        Self {
            reference_moment: WallMoments::without_walls(zero).reference_moment,
            pressure_moment: [zero; 3],
            residual: [zero; 3],
            concentration_gradient: [zero; 3],
            contact_force: [zero; 3],
            pressure_difference: zero,
        }
    }

    #[inline(always)]
    pub fn from_array([pressure_difference, vectors @ ..]: [L; 19]) -> Self {
        let vectors = vectors.as_chunks().0;
        Self {
            reference_moment: Symmetric { diagonal: vectors[0], off_diagonal: vectors[1] },
            pressure_moment: vectors[2],
            residual: vectors[3],
            concentration_gradient: vectors[4],
            contact_force: vectors[5],
            pressure_difference,
        }
    }
}

impl WallForces<f64> {
    /// Adds the faces' reactions on free bodies to `loads`.
    #[inline(never)]
    pub fn new(
        (model, step): (&Model, &Step),
        (particle, own): (Particle, &SharedTerms<f64>),
        free_fraction: f64,
        loads: &mut Loads,
    ) -> Self {
        let mut reference_moment = Symmetric::from_scalar(free_fraction);
        let [mut pressure_moment, mut residual, mut gradient, mut contact_force] = [DVec3::ZERO; 4];
        let mut pressure_difference = 0.0;
        let specific_pressure = own.pressure / model.liquid.mixture.of(particle.tag).mass;
        model.walls.visit_faces(
            particle.position,
            #[inline(always)]
            |face| {
                let weight = free_fraction * compute_face_weight(&face);
                let slope = weight * face.slope * face.normal;
                reference_moment.add_projection(weight * face.volume_fraction, face.normal);
                let exact = compute_normal_gradient(model, &face, particle.position);
                let limited = limit_normal_gradient(&face, exact, specific_pressure);
                let normal_gradient = exact + own.surface * (limited - exact);
                pressure_moment += 2.0 * face.distance * normal_gradient * slope;
                residual -= 2.0 * own.correction.transform(face.normal).dot(face.normal) * slope;
                gradient -= slope;
                pressure_difference -= weight * face.slope * normal_gradient;
                let force =
                    compute_contact_force(model, &face, particle, free_fraction, step.ahead);
                contact_force += force;
                if model.bodies.any() {
                    add_face_loads(model, &face, (particle, own.pressure), force, loads);
                }
            },
        );
        Self {
            reference_moment,
            pressure_moment: pressure_moment.into(),
            residual: residual.into(),
            concentration_gradient: gradient.into(),
            contact_force: contact_force.into(),
            pressure_difference,
        }
    }

    #[inline(always)]
    pub fn to_array(self) -> [f64; Self::LENGTH] {
        let vectors = [
            self.reference_moment.diagonal,
            self.reference_moment.off_diagonal,
            self.pressure_moment,
            self.residual,
            self.concentration_gradient,
            self.contact_force,
        ];
        let mut values = [self.pressure_difference; Self::LENGTH];
        values[1..].copy_from_slice(vectors.as_flattened());
        values
    }
}

impl<L: Lanes> Response<L> {
    #[inline(always)]
    pub fn to_array(self) -> [L; 9] {
        let ([x, y, z], [shift_x, shift_y, shift_z]) = (self.acceleration, self.shift);
        [x, y, z, shift_x, shift_y, shift_z, self.pressure_rate, self.collapse_rate, self.interior]
    }

    #[inline(always)]
    pub fn from_array(
        [x, y, z, shift @ .., pressure_rate, collapse_rate, interior]: [L; 9],
    ) -> Self {
        Self { acceleration: [x, y, z], pressure_rate, collapse_rate, shift, interior }
    }
}

/// Adds `extra_force`, of beads and surface tension, and the external accelerations to `response`.
#[inline(always)]
pub fn compute_rates(
    (model, step): (&Model, &Step),
    (particle, response): (Particle, Response<f64>),
    extra_force: DVec3,
    loads: &mut Loads,
) -> Rates {
    let mass = model.liquid.mixture.of(particle.tag).mass;
    let acceleration = DVec3::from(response.acceleration) + extra_force * mass.recip();
    if let Some(body) = model.find_vessel_body(particle.position) {
        loads.add(&model.bodies, body, particle.position, -mass * acceleration);
    }
    let touches_bead = model.beads.are_wet && extra_force != DVec3::ZERO;
    Rates {
        acceleration: acceleration
            + model.compute_external_acceleration(particle.position, particle.velocity),
        memory: step.ahead
            * (response.pressure_rate + f64::from(!touches_bead) * response.collapse_rate),
        shift: response.shift.into(),
        interior: response.interior,
    }
}
