//! The walls' terms in both sweeps. Each wall face stands for the mirror image of the liquid.

use glam::DVec3;

use super::constants::{IMPACT_DAMPING, MAX_WALL_PRESSURE_CHANGE, MIN_FREE_FRACTION};
use super::matrix::Symmetric;
use crate::physics::{CLEARANCE, Lanes, Model, NEAREST_FRICTION, WallFace};

/// The attributes of a particle that the wall terms depend on.
#[derive(Clone, Copy)]
pub struct Particle {
    pub position: DVec3,
    pub velocity: DVec3,
    pub tag: u32,
}

/// The walls' terms in the first sweep.
#[derive(Clone, Copy)]
pub struct WallMoments<L> {
    /// φ: the fraction of the kernel outside the solids.
    pub free_fraction: L,
    /// Added to the moment matrix M.
    pub moment: Symmetric<L>,
    /// M₀: the moment matrix of evenly distributed liquid at this position.
    pub reference_moment: Symmetric<L>,
    /// Added to the velocity moment G.
    pub velocity_moment: Symmetric<L>,
}

/// The particle's velocity relative to the wall.
#[inline(always)]
fn compute_slip(face: &WallFace, particle: Particle) -> DVec3 {
    let (solid, owner) = (face.wall.solid, face.wall.owner);
    let sliding = (owner.shape.axes * owner.surface_velocity).reject_from_normalized(face.normal);
    let arm = particle.position - face.distance * face.normal - solid.shape.center;
    particle.velocity - solid.drive.velocity_at(arm) - sliding
}

/// 1 / (1 − s). Times φ, it is the fraction of the kernel that the other faces leave free.
#[inline(always)]
pub fn compute_face_weight(face: &WallFace) -> f64 {
    (1.0 - face.volume_fraction).max(MIN_FREE_FRACTION).recip()
}

/// The normal component of the pressure gradient per unit mass that keeps liquid on the wall.
#[inline(always)]
pub fn compute_normal_gradient(model: &Model, face: &WallFace, position: DVec3) -> f64 {
    let solid = face.wall.solid;
    let arm = position - face.distance * face.normal - solid.shape.center;
    (model.liquid.gravity - solid.drive.acceleration_at(arm)).dot(face.normal)
}

/// `normal_gradient`, within what a surface particle with this `pressure` per unit mass can have.
#[inline(always)]
pub fn limit_normal_gradient(face: &WallFace, normal_gradient: f64, pressure: f64) -> f64 {
    let bound = MAX_WALL_PRESSURE_CHANGE * pressure.abs() / face.distance.max(CLEARANCE);
    normal_gradient.min(bound).max(-bound)
}

/// The force of the impact damper and of no-slip friction on a particle, over a step of `dt`.
#[inline(always)]
pub fn compute_contact_force(
    model: &Model,
    face: &WallFace,
    particle: Particle,
    free_fraction: f64,
    dt: f64,
) -> DVec3 {
    let (slip, substance) = (compute_slip(face, particle), model.liquid.mixture.of(particle.tag));
    let slope = face.slope * free_fraction * compute_face_weight(face);
    let approach_speed = (-slip.dot(face.normal)).max(0.0);
    let rate = IMPACT_DAMPING * approach_speed * slope;
    // A light body recoils from all the particles that hit it at once.
    let recoil = face.wall.solid.body.map_or(0.0, |body| model.bodies.each[body].give);
    let damping = substance.mass * approach_speed * rate / ((1.0 + rate * dt) * (1.0 + recoil));
    let friction = f64::from(face.wall.owner.no_slip) * 2.0 * substance.viscosity * slope
        / face.distance.max(NEAREST_FRICTION);
    damping * face.normal - friction * slip
}

impl<L: Lanes> WallMoments<L> {
    pub const LENGTH: usize = 19;

    /// For a particle whose kernel reaches no solid.
    #[inline(always)]
    pub fn without_walls(zero: L) -> Self {
        let (one, empty) = (zero.constant(1.0), Symmetric::from_scalar(zero));
        Self {
            free_fraction: one,
            moment: empty,
            reference_moment: Symmetric::from_scalar(one),
            velocity_moment: empty,
        }
    }

    #[inline(always)]
    pub fn from_array(values: [L; 19]) -> Self {
        let [free_fraction, matrices @ ..] = values;
        let matrices = matrices.as_chunks().0;
        Self {
            free_fraction,
            moment: Symmetric::from_array(matrices[0]),
            reference_moment: Symmetric::from_array(matrices[1]),
            velocity_moment: Symmetric::from_array(matrices[2]),
        }
    }
}

impl WallMoments<f64> {
    #[inline(never)]
    pub fn new(model: &Model, particle: Particle) -> Self {
        let mut sums = Self::without_walls(0.0);
        let free_fraction = model.walls.visit_faces(
            particle.position,
            #[inline(always)]
            |face| {
                let weight = compute_face_weight(&face);
                let normal_speed = compute_slip(&face, particle).dot(face.normal);
                let slope = 2.0 * weight * face.slope;
                sums.moment.add_projection(slope * face.distance, face.normal);
                sums.reference_moment.add_projection(weight * face.volume_fraction, face.normal);
                sums.velocity_moment.add_projection(slope * normal_speed, face.normal);
            },
        );
        let free_fraction = free_fraction.max(MIN_FREE_FRACTION);
        let scale = |matrix| Symmetric::from_scalar(0.0).add_scaled(free_fraction, matrix);
        Self {
            free_fraction,
            moment: scale(sums.moment),
            reference_moment: scale(sums.reference_moment),
            velocity_moment: scale(sums.velocity_moment),
        }
    }

    #[inline(always)]
    pub fn to_array(self) -> [f64; Self::LENGTH] {
        let mut values = [self.free_fraction; Self::LENGTH];
        let matrices = [self.moment, self.reference_moment, self.velocity_moment];
        values[1..].copy_from_slice(matrices.map(Symmetric::to_array).as_flattened());
        values
    }
}
