//! Which of many obstacles are near a point. Twin of `shaders/geometry/slabs.wgsl`.
//!
//! Space is cut into slabs along each axis, whose numbers wrap around. Each slab has a bit for each
//! obstacle that reaches into it, and those near a point are in all three of its slabs.

use glam::DVec3;

use super::Bounds;

pub const SLABS: usize = 64;
/// The most that a set holds, and so a scene.
pub const MOST_SOLIDS: usize = 256;

/// Places among the solids, which it yields in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Listed(pub [u64; MOST_SOLIDS / 64]);

#[derive(Clone, Debug)]
pub struct Slabs {
    /// Slabs in a unit of length.
    pub scale: f64,
    pub sets: [[Listed; SLABS]; 3],
}

impl Listed {
    #[inline(always)]
    fn with(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }
}

impl FromIterator<usize> for Listed {
    fn from_iter<I: IntoIterator<Item = usize>>(solids: I) -> Self {
        let mut listed = Self::default();
        let fitting = solids.into_iter().filter(|solid| *solid < MOST_SOLIDS);
        fitting.for_each(|solid| listed.0[solid / 64] |= 1 << (solid % 64));
        listed
    }
}

impl Iterator for Listed {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let word = self.0.iter().position(|bits| *bits != 0)?;
        let bit = self.0[word].trailing_zeros() as usize;
        self.0[word] &= self.0[word] - 1;
        Some(64 * word + bit)
    }
}

impl Slabs {
    /// Of solids with these places and boxes.
    pub fn new(scale: f64, solids: impl Iterator<Item = (usize, Bounds)>) -> Self {
        let mut slabs = Self { scale, sets: [[Listed::default(); SLABS]; 3] };
        for (solid, bounds) in solids {
            for axis in 0..3 {
                for slab in slabs.across(bounds, axis) {
                    slabs.sets[axis][slab].0[solid / 64] |= 1 << (solid % 64);
                }
            }
        }
        slabs
    }

    /// Counted from far enough back that the cast rounds down.
    #[inline(always)]
    fn slab(&self, along: f64) -> usize {
        (along * self.scale + f64::from(1 << 30)) as u32 as usize
    }

    #[inline(always)]
    fn across(&self, bounds: Bounds, axis: usize) -> impl Iterator<Item = usize> + use<> {
        let (first, last) = (self.slab(bounds.min[axis]), self.slab(bounds.max[axis]));
        (first..=last).take(SLABS).map(|slab| slab % SLABS)
    }

    #[inline(always)]
    pub fn at(&self, point: DVec3) -> Listed {
        let set = |axis: usize| self.sets[axis][self.slab(point[axis]) % SLABS];
        set(0).with(set(1), |a, b| a & b).with(set(2), |a, b| a & b)
    }

    #[inline(always)]
    pub fn within(&self, bounds: Bounds) -> Listed {
        let set = |axis: usize| {
            let sets = self.across(bounds, axis).map(|slab| self.sets[axis][slab]);
            sets.fold(Listed::default(), |all, set| all.with(set, |a, b| a | b))
        };
        set(0).with(set(1), |a, b| a & b).with(set(2), |a, b| a & b)
    }
}
