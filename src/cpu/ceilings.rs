//! The processor's own copy bandwidth and arithmetic rate.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::fast::pool;
use crate::error::Result;
use crate::physics::{Ceilings, best_rate};

/// Far more than the caches hold.
const COPIED: usize = 128 << 20;
const ROUNDS: u32 = 1 << 16;
/// Enough that none waits for its last result.
const CHAINS: usize = 12;

/// Returns the operations done.
#[inline(always)]
fn compute<S: Simd>(simd: S, rounds: u64) -> f64 {
    let factor = S::f32s::splat(simd, black_box(0.5));
    let mut chains = black_box([factor; CHAINS]);
    for _ in 0..rounds {
        for chain in &mut chains {
            *chain = chain.mul_add(factor, factor);
        }
    }
    black_box(chains);
    rounds as f64 * (2 * CHAINS * S::f32s::LEN) as f64
}

/// Spends about `seconds` on each.
pub fn ceilings(threads: usize, seconds: f64) -> Result<Ceilings> {
    let pool = pool(threads)?;
    let (source, mut copied) = (vec![1_u8; COPIED], vec![0; COPIED]);
    let bytes_per_second = best_rate(seconds, |repeats| {
        for _ in 0..repeats {
            let parts =
                black_box(&mut copied).par_chunks_mut(1 << 20).zip(source.par_chunks(1 << 20));
            pool.install(|| parts.for_each(|(to, from)| to.copy_from_slice(from)));
        }
        Ok(2.0 * f64::from(repeats) * COPIED as f64)
    })?;
    let operations_per_second = best_rate(seconds, |repeats| {
        let rounds = u64::from(repeats) * u64::from(ROUNDS);
        let each = pool.broadcast(|_| dispatch!(Level::new(), simd => compute(simd, rounds)));
        Ok(each.iter().sum())
    })?;
    Ok(Ceilings { bytes_per_second, operations_per_second })
}
