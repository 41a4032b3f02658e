//! The arithmetic that kernels and pair terms are written in.

use std::ops::{Add, Div, Mul, Sub};

/// One `f64`, or a register of `f32`.
pub trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// `value` in every lane. A register carries the proof of its instruction set, hence `self`.
    fn constant(self, value: f64) -> Self;
    fn at_least(self, floor: f64) -> Self;
    fn at_most(self, ceiling: f64) -> Self;
    fn root(self) -> Self;
    fn greater(self, other: Self) -> Self;
    fn lesser(self, other: Self) -> Self;
    /// self × factor + term, with one rounding where the processor has that.
    fn fused(self, factor: Self, term: Self) -> Self;

    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        self * self.constant(factor)
    }

    #[inline(always)]
    fn plus(self, term: f64) -> Self {
        self + self.constant(term)
    }

    /// max(edge − self, 0)
    #[inline(always)]
    fn short_of(self, edge: f64) -> Self {
        (self.constant(edge) - self).at_least(0.0)
    }

    #[inline(always)]
    fn squared(self) -> Self {
        self * self
    }

    #[inline(always)]
    fn cubed(self) -> Self {
        self * self * self
    }

    #[inline(always)]
    fn fourth(self) -> Self {
        self.squared().squared()
    }
}

#[inline(always)]
pub fn dot<L: Lanes>(a: [L; 3], b: [L; 3]) -> L {
    a[2].fused(b[2], a[1].fused(b[1], a[0] * b[0]))
}

impl Lanes for f64 {
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn at_least(self, floor: f64) -> Self {
        self.max(floor)
    }

    #[inline(always)]
    fn at_most(self, ceiling: f64) -> Self {
        self.min(ceiling)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn fused(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }
}
