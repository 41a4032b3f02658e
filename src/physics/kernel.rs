//! The smoothing kernels, as functions of q = r / radius.
//!
//! Wendland's C2 function and the cubic and quintic B-splines are the usual ones of SPH. Poly6 for
//! the density with spiky for the gradient is the pair of Müller, Charypar and Gross (2003).

use std::f64::consts::PI;

use glam::DVec3;

use super::Lanes;
use crate::scene::KernelKind;

/// Slopes are divided by q; below this q the pair counts as one point, and gets no direction.
const SMALLEST_Q: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kernel {
    pub kind: KernelKind,
    pub dimensions: usize,
    pub radius: f64,
    pub value_scale: f64,
    pub gradient_scale: f64,
}

impl Kernel {
    /// The kernel that integrates to 1.
    pub fn continuous(kind: KernelKind, dimensions: usize, radius: f64) -> Self {
        // π times the factors for the value and for the gradient, at radius 1.
        let (value, gradient) = match (kind, dimensions) {
            (KernelKind::WendlandC2, 2) => (7.0, 7.0),
            (KernelKind::WendlandC2, _) => (10.5, 10.5),
            (KernelKind::CubicSpline, 2) => (80.0 / 7.0, 80.0 / 7.0),
            (KernelKind::CubicSpline, _) => (16.0, 16.0),
            (KernelKind::QuinticSpline, 2) => (15309.0 / 478.0, 15309.0 / 478.0),
            (KernelKind::QuinticSpline, _) => (2187.0 / 40.0, 2187.0 / 40.0),
            (KernelKind::Poly6Spiky, 2) => (4.0, 10.0),
            (KernelKind::Poly6Spiky, _) => (315.0 / 64.0, 15.0),
        };
        let volume = PI * radius.powi(dimensions as i32);
        let (value_scale, gradient_scale) = (value / volume, gradient / (volume * radius * radius));
        Self { kind, dimensions, radius, value_scale, gradient_scale }
    }

    /// The kernel that is exact on the seeding lattice: it sums to 1, so that liquid starts at rest
    /// density, and its gradient gives the slope of a linear field.
    pub fn new(kind: KernelKind, dimensions: usize, radius: f64) -> Self {
        let kernel = Self::continuous(kind, dimensions, radius);
        let sum: f64 = kernel.lattice().map(|point| kernel.value(point.length_squared())).sum();
        let slope = |point: DVec3| -point.x * point.x * kernel.gradient(point.length_squared());
        Self {
            value_scale: kernel.value_scale / sum,
            gradient_scale: kernel.gradient_scale / kernel.lattice().map(slope).sum::<f64>(),
            ..kernel
        }
    }

    /// The points of the unit lattice in a cube that holds the kernel.
    pub fn lattice(&self) -> impl Iterator<Item = DVec3> + use<> {
        let reach = self.radius.ceil() as i32;
        let depth = if self.dimensions == 2 { 0 } else { reach };
        let line = |reach: i32| (-reach..=reach).map(f64::from);
        line(depth).flat_map(move |z| {
            line(reach).flat_map(move |y| line(reach).map(move |x| DVec3::new(x, y, z)))
        })
    }

    /// W at the squared distance `r2`. The shapes are in r, and the powers of the radius are in
    /// the last factor, which leaves a sweep the least to do.
    #[inline(always)]
    pub fn value<L: Lanes>(&self, r2: L) -> L {
        let (r, radius) = (r2.root(), self.radius);
        let outer = r.short_of(radius);
        let (shape, power) = match self.kind {
            KernelKind::WendlandC2 => {
                (outer.fourth() * r.fused(r.constant(4.0), r.constant(radius)), 5)
            }
            KernelKind::CubicSpline => {
                let inner = (outer - r).at_least(0.0);
                (inner.squared().fused(inner.times(-0.5), outer.cubed()), 3)
            }
            KernelKind::QuinticSpline => {
                let (a, b, c) = (outer, r.short_of(radius * 2.0 / 3.0), r.short_of(radius / 3.0));
                (a.fourth() * a - (b.fourth() * b).times(6.0) + (c.fourth() * c).times(15.0), 5)
            }
            KernelKind::Poly6Spiky => (r2.short_of(radius * radius).cubed(), 6),
        };
        shape.times(self.value_scale / radius.powi(power))
    }

    /// F, such that ∇W = F (xᵢ − xⱼ).
    #[inline(always)]
    pub fn gradient<L: Lanes>(&self, r2: L) -> L {
        let (r, radius, scale) = (r2.root(), self.radius, self.gradient_scale);
        let outer = r.short_of(radius);
        let (slope, factor) = match self.kind {
            KernelKind::WendlandC2 => return outer.cubed().times(-20.0 * scale / radius.powi(3)),
            KernelKind::CubicSpline => {
                let inner = (outer - r).at_least(0.0);
                ((inner - outer) * (inner + outer), 3.0 / radius)
            }
            KernelKind::QuinticSpline => {
                let (b, c) = (r.short_of(radius * 2.0 / 3.0), r.short_of(radius / 3.0));
                (
                    b.fourth().times(6.0) - outer.fourth() - c.fourth().times(15.0),
                    5.0 / radius.powi(3),
                )
            }
            KernelKind::Poly6Spiky => (outer.squared(), -3.0 / radius),
        };
        slope * (r.constant(factor * scale) / r.at_least(SMALLEST_Q * radius))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all() -> impl Iterator<Item = Kernel> {
        KernelKind::ALL.into_iter().flat_map(|kind| {
            [(2, 2.0), (3, 2.0), (2, 3.3), (3, 2.6)].map(|(d, r)| Kernel::continuous(kind, d, r))
        })
    }

    fn integral(kernel: &Kernel, of: impl Fn(f64) -> f64) -> f64 {
        let step = 1.2 * kernel.radius / 20_000.0;
        let shell = |r: f64| if kernel.dimensions == 2 { 2.0 * PI * r } else { 4.0 * PI * r * r };
        (0..20_000).map(|i| (f64::from(i) + 0.5) * step).map(|r| of(r) * shell(r) * step).sum()
    }

    #[test]
    fn kernels_integrate_to_one() {
        for kernel in all() {
            let value = integral(&kernel, |r| kernel.value(r * r));
            // By parts, ∫ x·∇W = −d ∫ W: this holds spiky, which has no value here, to 1 as well.
            let moment = integral(&kernel, |r| -r * r * kernel.gradient(r * r));
            assert!((value - 1.0).abs() < 1e-7, "{kernel:?}: {value}");
            assert!((moment / kernel.dimensions as f64 - 1.0).abs() < 1e-7, "{kernel:?}: {moment}");
        }
    }

    #[test]
    fn kernels_have_the_spread_that_meshes_are_baked_for() {
        for kernel @ Kernel { kind, dimensions, radius, .. } in all() {
            let spread = integral(&kernel, |r| r * r * kernel.value(r * r)) / dimensions as f64;
            assert!(
                (spread / (radius * radius) - kind.spread(dimensions)).abs() < 1e-4,
                "{kernel:?}: {spread}"
            );
        }
    }

    #[test]
    fn gradients_match_finite_differences() {
        for kernel in all() {
            let (h, d) = (kernel.radius, kernel.dimensions as i32);
            let spiky =
                |r: f64| 5.0 * f64::from(d) / (PI * h.powi(d + 3)) * (h - r).max(0.0).powi(3);
            let value = |r: f64| match kernel.kind {
                KernelKind::Poly6Spiky => spiky(r),
                _ => kernel.value(r * r),
            };
            for r in (1..110).map(|i| f64::from(i) * 0.01 * h) {
                let difference = (value(r + 1e-6) - value(r - 1e-6)) / 2e-6;
                assert!(
                    (kernel.gradient(r * r) * r - difference).abs() < 1e-8,
                    "{kernel:?} at {r}"
                );
            }
        }
    }

    #[test]
    fn wendland_sums_to_more_than_one_on_the_lattice_until_that_is_divided_out() {
        let sum = |k: Kernel| k.lattice().map(|at| k.value(at.length_squared())).sum::<f64>();
        assert!((sum(Kernel::continuous(KernelKind::WendlandC2, 3, 2.0)) - 1.034).abs() < 5e-4);
        assert!((sum(Kernel::new(KernelKind::WendlandC2, 3, 2.0)) - 1.0).abs() < 1e-12);
    }
}
