//! Work on beads in chunks, on the pool's threads or on the caller's alone.

use rayon::prelude::*;

use super::columns::CHUNK;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tasks {
    Shared,
    InTurn,
}

impl Tasks {
    /// Gives `work` the place of each chunk's first item, its items, and its own of `parts`.
    pub fn each<T: Send, P: Send>(
        self,
        items: &mut [T],
        parts: &mut [P],
        work: impl Fn(usize, &mut [T], &mut P) + Sync,
    ) {
        let work = |(number, (items, part)): (usize, (&mut [T], &mut P))| {
            work(number * CHUNK, items, part)
        };
        match self == Self::Shared && items.len() > CHUNK {
            true => items.par_chunks_mut(CHUNK).zip(parts).enumerate().for_each(work),
            false => items.chunks_mut(CHUNK).zip(parts).enumerate().for_each(work),
        }
    }
}
