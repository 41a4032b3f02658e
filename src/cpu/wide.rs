//! Registers of `f32` as the lanes that the physics is written in.

use fearless_simd::prelude::*;
use glam::{DVec3, Vec3};

use crate::physics::{Lanes, Traits};

/// The widest register of any instruction set, in `f32`.
pub const MOST_LANES: usize = 16;
/// Neighbours that a sweep takes at once. One would leave the processor waiting for its root.
pub const WAYS: usize = 4;

/// A column for each axis.
pub type Vectors<'a> = [&'a [f32]; 3];

/// A register for each of `N` neighbours, with a lane for each particle of a cluster.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd, const N: usize = WAYS>(pub [S::f32s; N], S);

/// For one neighbor at a time.
pub type Register<S> = Wide<S, 1>;

/// The array of `$value` for each `$way`, without a closure that might not be inlined.
macro_rules! each_way {
    ($simd:expr, |$way:ident| $value:expr) => {{
        let mut wide = Self::splat($simd, 0.0);
        for $way in 0..N {
            wide.0[$way] = $value;
        }
        wide
    }};
}

impl<S: Simd, const N: usize> Wide<S, N> {
    pub const LANES: usize = S::f32s::LEN;

    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self([S::f32s::splat(simd, value); N], simd)
    }

    /// Of the particles from `first` on.
    #[inline(always)]
    pub fn own(simd: S, column: &[f32], first: usize) -> Self {
        Self([load(simd, column, first); N], simd)
    }

    /// Of each neighbour, the same in all lanes.
    #[inline(always)]
    pub fn others(simd: S, column: &[f32], others: [u32; N]) -> Self {
        each_way!(simd, |way| S::f32s::splat(simd, column[others[way] as usize]))
    }

    #[inline(always)]
    pub fn gathered<const M: usize>(simd: S, of_lane: impl Fn(usize) -> [f64; M]) -> [Self; M] {
        let mut all = [Self::splat(simd, 0.0); M];
        for lane in 0..Self::LANES {
            for (wide, value) in all.iter_mut().zip(of_lane(lane)) {
                wide.0.iter_mut().for_each(|way| way.as_mut_slice()[lane] = value as f32);
            }
        }
        all
    }

    /// Each lane's sum over the neighbours.
    #[inline(always)]
    pub fn sums(self) -> [f32; MOST_LANES] {
        let (mut sum, mut lanes) = (self.0[0], [0.0; MOST_LANES]);
        for part in &self.0[1..] {
            sum += *part;
        }
        sum.store_slice(&mut lanes[..Self::LANES]);
        lanes
    }
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, column: &[f32], first: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[first..][..S::f32s::LEN])
}

/// The vectors of the particles from `first` on.
#[inline(always)]
pub fn own<S: Simd, const N: usize>(simd: S, [x, y, z]: Vectors, first: usize) -> [Wide<S, N>; 3] {
    [Wide::own(simd, x, first), Wide::own(simd, y, first), Wide::own(simd, z, first)]
}

/// Each lane's vector less each neighbour's.
#[inline(always)]
pub fn less<S: Simd, const N: usize>(
    own: [Wide<S, N>; 3],
    [x, y, z]: Vectors,
    j: [u32; N],
) -> [Wide<S, N>; 3] {
    let simd = own[0].1;
    let [x, y, z] = [Wide::others(simd, x, j), Wide::others(simd, y, j), Wide::others(simd, z, j)];
    [own[0] - x, own[1] - y, own[2] - z]
}

/// Of the particles from `first` on.
#[inline(always)]
pub fn own_traits<S: Simd, const N: usize>(
    simd: S,
    columns: Vectors,
    first: usize,
) -> Traits<Wide<S, N>> {
    let [mobility, viscosity, cohesion] = own(simd, columns, first);
    Traits { mobility, viscosity, cohesion }
}

/// Of each neighbour.
#[inline(always)]
pub fn traits<S: Simd, const N: usize>(
    simd: S,
    [mobility, viscosity, cohesion]: Vectors,
    j: [u32; N],
) -> Traits<Wide<S, N>> {
    Traits {
        mobility: Wide::others(simd, mobility, j),
        viscosity: Wide::others(simd, viscosity, j),
        cohesion: Wide::others(simd, cohesion, j),
    }
}

#[inline(always)]
pub fn sums<S: Simd>([x, y, z]: [Wide<S>; 3]) -> impl Fn(usize) -> DVec3 {
    let [x, y, z] = [x.sums(), y.sums(), z.sums()];
    #[inline(always)]
    move |lane| at([&x, &y, &z], lane).as_dvec3()
}

#[inline(always)]
pub fn at([x, y, z]: Vectors, i: usize) -> Vec3 {
    Vec3::new(x[i], y[i], z[i])
}

/// Cut to one length, so that one check of an index serves them all.
#[inline(always)]
pub fn cut([x, y, z]: Vectors, length: usize) -> Vectors {
    [&x[..length], &y[..length], &z[..length]]
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<S: Simd, const N: usize> std::ops::$name for Wide<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each_way!(self.1, |way| std::ops::$name::$method(self.0[way], other.0[way]))
            }
        }
    };
}
operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl<S: Simd, const N: usize> Lanes for Wide<S, N> {
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.1, value as f32)
    }

    #[inline(always)]
    fn at_least(self, floor: f64) -> Self {
        each_way!(self.1, |way| self.0[way].max(floor as f32))
    }

    #[inline(always)]
    fn at_most(self, ceiling: f64) -> Self {
        each_way!(self.1, |way| self.0[way].min(ceiling as f32))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        each_way!(self.1, |way| self.0[way].max(other.0[way]))
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        each_way!(self.1, |way| self.0[way].min(other.0[way]))
    }

    #[inline(always)]
    fn root(self) -> Self {
        each_way!(self.1, |way| self.0[way].sqrt())
    }

    #[inline(always)]
    fn fused(self, factor: Self, term: Self) -> Self {
        each_way!(self.1, |way| self.0[way].mul_add(factor.0[way], term.0[way]))
    }
}
