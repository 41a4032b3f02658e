//! The least that each stage must move and compute, and so the least time that it can take.

use std::f64::consts::PI;

use super::{Kernel, Stage};

/// What a machine does at best, as measured on it.
#[derive(Clone, Copy, Debug)]
pub struct Ceilings {
    /// Read and written, in a copy too large for the caches.
    pub bytes_per_second: f64,
    /// In f32, where a fused multiply and add counts as two.
    pub operations_per_second: f64,
}

impl Ceilings {
    /// Seconds for one particle, and for `Pressure` and `Viscosity` one iteration. Each of its numbers moves once,
    /// and only true neighbours are worked on: the search for them counts as waste.
    pub fn least_time(&self, stage: Stage, kernel: &Kernel) -> f64 {
        let ball = if kernel.dimensions == 2 { PI } else { 4.0 / 3.0 * PI };
        let neighbours = ball * kernel.radius.powi(kernel.dimensions as i32);
        let (bytes, operations_per_pair) = match stage {
            Stage::Solids | Stage::Beads => (0.0, 0.0),
            Stage::Integrate => (80.0, 0.0),
            Stage::Sort => (64.0, 0.0),
            Stage::Density => (52.0, 18.0),
            Stage::Forces => (48.0, 35.0),
            Stage::Viscosity => (96.0, 30.0),
            Stage::Pressure => (200.0, 46.0),
        };
        let computing = neighbours * operations_per_pair / self.operations_per_second;
        computing.max(bytes / self.bytes_per_second)
    }
}

/// The best rate of `work`, which is given a number of repeats and returns the amount that it did.
/// Batches grow until one takes a quarter of `seconds`.
pub fn best_rate<E>(seconds: f64, mut work: impl FnMut(u32) -> Result<f64, E>) -> Result<f64, E> {
    // The first batch pays for compiling, and for memory that is touched for the first time.
    work(1)?;
    let (start, mut repeats, mut best) = (std::time::Instant::now(), 1, 0.0_f64);
    loop {
        let before = start.elapsed().as_secs_f64();
        let (amount, now) = (work(repeats)?, start.elapsed().as_secs_f64());
        best = best.max(amount / (now - before).max(1e-9));
        if now >= seconds {
            return Ok(best);
        } else if now - before < 0.125 * seconds {
            repeats = (2 * repeats).min(4096);
        }
    }
}
