//! What particles read of each other, as one array for each number, and work on it in chunks.

use glam::Vec3;

use super::wide::{MOST_LANES, Vectors};

/// Particles in one task. It does not follow the thread count, so no result does.
pub const CHUNK: usize = 512;

/// Each with room for a whole register after the last particle.
#[derive(Clone)]
pub struct Columns<const N: usize>([Vec<f32>; N]);

impl<const N: usize> Columns<N> {
    pub fn new(particles: usize) -> Self {
        Self(std::array::from_fn(|_| vec![0.0; particles + MOST_LANES]))
    }

    /// Without any room, for what a scene does not need. Only `whole` may be asked of it.
    pub fn absent() -> Self {
        Self(std::array::from_fn(|_| Vec::new()))
    }

    #[inline(always)]
    pub fn whole(&self) -> [&[f32]; N] {
        self.0.each_ref().map(Vec::as_slice)
    }

    /// Cut to one length, so that one check of an index serves them all.
    #[inline(always)]
    pub fn of(&self, particles: usize) -> [&[f32]; N] {
        self.0.each_ref().map(|column| &column[..particles + MOST_LANES])
    }

    pub fn of_mut(&mut self, particles: usize) -> [&mut [f32]; N] {
        self.0.each_mut().map(|column| &mut column[..particles])
    }

    /// The first three columns as `of` has them, and the last one as `of_mut` has it.
    pub fn split_last_mut(&mut self, particles: usize) -> (Vectors<'_>, &mut [f32]) {
        let (first, last) = self.0.split_at_mut(N - 1);
        let vectors = [0, 1, 2].map(|axis| &first[axis][..particles + MOST_LANES]);
        (vectors, &mut last[0][..particles])
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|column| size_of_val(&column[..])).sum()
    }
}

/// The three columns from `first` on.
#[inline(always)]
pub fn vectors<'a>(columns: &[&'a [f32]], first: usize) -> Vectors<'a> {
    [columns[first], columns[first + 1], columns[first + 2]]
}

#[inline(always)]
pub fn set_vector(columns: &mut [&mut [f32]], i: usize, vector: Vec3) {
    (columns[0][i], columns[1][i], columns[2][i]) = vector.into();
}

/// Calls `work` on the pool's threads with each of `chunks` and its part of the columns.
pub fn each_chunk<T: Send, const N: usize>(
    chunks: &mut [T],
    mut columns: [&mut [f32]; N],
    work: &(impl Fn(&mut T, [&mut [f32]; N]) + Sync),
) {
    match chunks {
        [] => {}
        [chunk] => work(chunk, columns),
        _ => {
            let (early, late) = chunks.split_at_mut(chunks.len() / 2);
            let first = columns.each_mut().map(|all| all.split_off_mut(..early.len() * CHUNK));
            let first = first.map(Option::unwrap_or_default);
            rayon::join(|| each_chunk(early, first, work), || each_chunk(late, columns, work));
        }
    }
}
