//! Parameters of the corrected scheme, whose formulas are in `solver::sph`, and its stability limit.

use super::{Kernel, Purpose};
use crate::scene::{KernelKind, Solver};

/// The mean compression that the sound speed aims at, as a fraction of `compression`.
pub const MEAN_COMPRESSION_TARGET: f64 = 0.5;
/// `Scheme::length`s that sound travels in a step.
const COURANT_NUMBER: f64 = 0.55;
/// Weight of the fastest particle's speed in the signal speed. Without it, splashes diverge.
const ADVECTION_WEIGHT: f64 = 0.5;
/// The product of the fastest viscous decay rate and the step; it is stable below 2.
const VISCOUS_NUMBER: f64 = 1.5;
/// The `give` of a body from which the acoustic damper's force on it limits the step.
const MAX_BODY_GIVE: f64 = 2.0;

/// Weight of the neighbors' surface indicators with which shifting fades near a surface. A free
/// drop needs the lower one, or it stays a faceted crystal; on a wall that would agitate it.
const SHIFTING_SPREAD: f64 = 5.0;
const FREE_DROP_SHIFTING_SPREAD: f64 = 1.0;

/// By how much the concentration falls when the seeding lattice relaxes into a closer packing.
const PACKING_DEFICIT: f64 = 0.005;

/// The Mach number of the flow's bulk speed, at which its dynamic pressure suits `compression`.
pub fn compute_bulk_mach_number(compression: f64) -> f64 {
    1.5 * compression.sqrt()
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Scheme {
    /// R: the radius of the Wendland kernel with the same second moment.
    pub length: f64,
    /// W(0), and the lattice's Σ F over the neighbors.
    pub self_weight: f64,
    pub slope_sum: f64,
    /// The scene's `artificial_viscosity`, `density_diffusion` and `shifting`.
    pub artificial_viscosity: f64,
    pub diffusion: f64,
    pub shifting: f64,
    pub shifting_spread: f64,
    /// The scene's.
    compression: f64,
    /// The factor by which light bodies shorten the acoustic step; at least 1.
    pub body_factor: f64,
    /// The fastest decay by explicit viscosity, per second.
    pub viscous_rate: f64,
}

/// Which volume errors the pressure does not relax. The error is C − 1 − `compliance` × p / c².
#[derive(Clone, Copy)]
pub struct VolumeTolerance {
    pub compliance: f64,
    /// The bounds of the error in calm liquid, both positive.
    pub expansion: f64,
    pub contraction: f64,
    /// 1 if strain narrows the bounds, else 0.
    pub agitation: f64,
}

/// The values that may change from tick to tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Acoustics {
    /// The sound speed over `Settings::sound_speed`.
    pub sound_speed_ratio: f64,
    /// Without a free surface: the uniform rate that keeps the mean pressure from drifting.
    pub pressure_rate: f64,
}

/// Bounds of a sound speed that follows the flow, in solver units.
#[derive(Clone, Copy, Debug)]
pub struct SoundSpeedRange {
    /// The greatest mean pressure that the scene can explain.
    pub max_pressure: f64,
    /// The speed at which the liquid as a whole is expected to meet its first solid.
    pub first_impact_speed: f64,
}

/// Sums over the particles from which the sound speed follows. Speeds are relative to
/// `Model::frame_velocity`, and times the square root of the particle's mass.
#[derive(Clone, Copy, Debug, Default)]
pub struct FlowSums {
    pub pressure: f64,
    pub speed_squared: f64,
    pub max_speed_squared: f64,
    /// Σ `interior`, which also weights each of the next sums. Spray has no part in them.
    pub interior: f64,
    /// Σ (speed / sound speed)⁸
    pub mach_power: f64,
    /// Σ 1 and Σ speed, also weighted by how free of pressure the particle is.
    pub ballistic_count: f64,
    pub ballistic_speed: f64,
}

/// A particle is in free flight while its pressure is under this fraction of mass × speed².
pub const BALLISTIC_PRESSURE: f64 = 0.05;

impl Default for Acoustics {
    fn default() -> Self {
        Self::INITIAL
    }
}

impl Acoustics {
    pub const INITIAL: Self = Self { sound_speed_ratio: 1.0, pressure_rate: 0.0 };
}

impl Scheme {
    /// `is_free_drop` says that the liquid has surface tension, and the scene no solids.
    pub fn new(kernel: &Kernel, solver: &Solver, is_free_drop: bool) -> Self {
        let spread = |kind: KernelKind| kind.gradient_spread(kernel.dimensions);
        let neighbors = kernel.lattice().map(|point| point.length_squared()).filter(|it| *it > 0.0);
        Self {
            length: kernel.radius * (spread(kernel.kind) / spread(KernelKind::WendlandC2)).sqrt(),
            self_weight: kernel.value(0.0),
            slope_sum: neighbors.map(|squared| -kernel.gradient(squared)).sum(),
            artificial_viscosity: solver.artificial_viscosity,
            diffusion: solver.density_diffusion,
            shifting: solver.shifting,
            shifting_spread: if is_free_drop { FREE_DROP_SHIFTING_SPREAD } else { SHIFTING_SPREAD },
            compression: solver.compression,
            body_factor: 1.0,
            viscous_rate: 0.0,
        }
    }

    /// With the limits of a body with this `give`, and of this viscous decay rate.
    pub fn with_limits(self, give: f64, viscous_rate: f64) -> Self {
        Self { body_factor: (give / MAX_BODY_GIVE).max(1.0), viscous_rate, ..self }
    }

    /// Calm liquid may keep the volume that it was seeded with, since a relaxation from there would
    /// make it ring. A `compliance` under 1 would amplify sound, were that not damped.
    pub fn get_volume_tolerance(&self, purpose: Purpose) -> VolumeTolerance {
        let (compliance, expansion, contraction) = match purpose {
            Purpose::Settling { levels: true, .. } => (0.0, PACKING_DEFICIT, 0.0),
            _ => (1.0, 1.5 * (self.compression + PACKING_DEFICIT), PACKING_DEFICIT),
        };
        let agitation = f64::from(!purpose.holds_bodies());
        VolumeTolerance { compliance, expansion, contraction, agitation }
    }

    /// The inverse of the longest step that sound and advection allow.
    pub fn compute_acoustic_rate(&self, sound_speed: f64, max_speed: f64) -> f64 {
        // Both terms are explicit, and stable at the Courant number up to their defaults.
        let dissipation = (0.4 + 6.0 * self.diffusion).max(0.6 + 5.0 * self.artificial_viscosity);
        let signal_speed = dissipation.max(self.body_factor) * sound_speed;
        (signal_speed + ADVECTION_WEIGHT * max_speed) / (COURANT_NUMBER * self.length)
    }

    pub fn compute_stable_step(&self, sound_speed: f64, max_speed: f64) -> f64 {
        (self.compute_acoustic_rate(sound_speed, max_speed) + self.viscous_rate / VISCOUS_NUMBER)
            .recip()
    }
}

impl FlowSums {
    /// Of one particle. `speed_squared` includes its mass, and `pressure` is its memory.
    pub fn new(speed_squared: f64, pressure: f64, interior: f64, sound_speed: f64) -> Self {
        let support = pressure.abs() / (BALLISTIC_PRESSURE * speed_squared).max(1e-20);
        let ballistic_count = interior * (1.0 - support).max(0.0);
        Self {
            pressure,
            speed_squared,
            max_speed_squared: speed_squared,
            interior,
            mach_power: interior * (speed_squared / (sound_speed * sound_speed)).powi(4),
            ballistic_count,
            ballistic_speed: ballistic_count * speed_squared.sqrt(),
        }
    }

    pub fn merge(self, other: Self) -> Self {
        Self {
            pressure: self.pressure + other.pressure,
            speed_squared: self.speed_squared + other.speed_squared,
            max_speed_squared: self.max_speed_squared.max(other.max_speed_squared),
            interior: self.interior + other.interior,
            mach_power: self.mach_power + other.mach_power,
            ballistic_count: self.ballistic_count + other.ballistic_count,
            ballistic_speed: self.ballistic_speed + other.ballistic_speed,
        }
    }
}
