//! The loop over a cluster's neighbours. A closure that is not inlined would lose the
//! instruction set.

use fearless_simd::Simd;

use super::clusters::{Cluster, Lists, Space};
use super::wide::{MOST_LANES, Register, Vectors, WAYS, Wide, at, cut, less, own};
use crate::physics::{Kernel, Lanes, Screen, dot};
use crate::scene::KernelKind::{CubicSpline, Poly6Spiky, QuinticSpline, WendlandC2};
use crate::solver::sph::{KernelTerms, NeighborPair};

/// Neighbors whose kernel values `sweep_in_blocks` computes before it uses them.
const BLOCK_LENGTH: usize = 32;

/// Listed particles, as the lanes of a cluster see them.
#[derive(Clone, Copy)]
pub struct Pair<'a, S: Simd> {
    pub j: [u32; WAYS],
    /// xᵢ − xⱼ
    pub apart: [Wide<S>; 3],
    pub kernel: &'a Kernel,
    screen: Option<&'a Screen<Wide<S>>>,
}

impl<S: Simd> Pair<'_, S> {
    /// W
    #[inline(always)]
    pub fn value(&self) -> Wide<S> {
        self.unless_hidden(self.kernel.value(dot(self.apart, self.apart)))
    }

    /// F, such that ∇W = F `apart`.
    #[inline(always)]
    pub fn gradient(&self) -> Wide<S> {
        self.unless_hidden(self.kernel.gradient(dot(self.apart, self.apart)))
    }

    #[inline(always)]
    pub fn unless_hidden(&self, term: Wide<S>) -> Wide<S> {
        match self.screen {
            Some(screen) => term * screen.visibility(self.apart),
            None => term,
        }
    }
}

/// Each lane's nearest thin wall, if the cluster is near one.
#[inline(always)]
fn find_screen<S: Simd, const N: usize>(
    simd: S,
    space: Space,
    cluster: &Cluster,
) -> Option<Screen<Wide<S, N>>> {
    let (walls, radius) = (&space.model.walls, space.model.liquid.kernel.radius);
    if !walls.any_is_thin() || !cluster.is_at_obstacle && f64::from(cluster.room) >= radius {
        return None;
    }
    let mut screens = [Screen { middle: [0.0; 4], edge: [0.0; 4] }; MOST_LANES];
    for (screen, i) in screens.iter_mut().zip(cluster.particles.clone()) {
        *screen = walls.screen(at(space.positions, i).as_dvec3(), radius).unwrap_or(*screen);
    }
    Some(Screen {
        middle: Wide::gathered(simd, |lane| screens[lane].middle),
        edge: Wide::gathered(simd, |lane| screens[lane].edge),
    })
}

/// Calls `meet` with each particle in a cluster's list. The kernel's kind and the screen's
/// presence become constants, which leaves the loop without a branch.
#[inline(always)]
pub fn sweep<S: Simd>(
    simd: S,
    space: Space,
    listed: (&Lists, &Cluster),
    meet: impl FnMut(Pair<S>),
) {
    let kernel = space.model.liquid.kernel;
    if let Some(screen) = find_screen(simd, space, listed.1) {
        return visit(simd, space, listed, kernel, Some(&screen), meet);
    }
    let of = |kind| Kernel { kind, ..kernel };
    match kernel.kind {
        WendlandC2 => visit(simd, space, listed, of(WendlandC2), None, meet),
        CubicSpline => visit(simd, space, listed, of(CubicSpline), None, meet),
        QuinticSpline => visit(simd, space, listed, of(QuinticSpline), None, meet),
        Poly6Spiky => visit(simd, space, listed, of(Poly6Spiky), None, meet),
    }
}

#[inline(always)]
fn visit<S: Simd>(
    simd: S,
    Space { positions, .. }: Space,
    (lists, cluster): (&Lists, &Cluster),
    kernel: Kernel,
    screen: Option<&Screen<Wide<S>>>,
    mut meet: impl FnMut(Pair<S>),
) {
    let positions = cut(positions, positions[0].len());
    let [x, y, z] = own(simd, positions, cluster.particles.start);
    for (shift, listed) in lists.images(cluster) {
        let image = [x.plus(shift.x.into()), y.plus(shift.y.into()), z.plus(shift.z.into())];
        for &j in listed {
            meet(Pair { j, apart: less(image, positions, j), kernel: &kernel, screen });
        }
    }
}

#[inline(always)]
fn compute_offset<S: Simd>(
    simd: S,
    own: [Register<S>; 3],
    [x, y, z]: Vectors,
    j: u32,
) -> [Register<S>; 3] {
    let other =
        [Wide::others(simd, x, [j]), Wide::others(simd, y, [j]), Wide::others(simd, z, [j])];
    [other[0] - own[0], other[1] - own[1], other[2] - own[2]]
}

/// Calls `meet` with the index of each particle in a cluster's list, and with the pair, which has no
/// traits. For long loop bodies: those would wait for each square root, so the kernel is evaluated
/// in a short loop of its own.
#[inline(always)]
pub fn sweep_in_blocks<S: Simd>(
    simd: S,
    space: Space,
    (lists, cluster): (&Lists, &Cluster),
    mut meet: impl FnMut(u32, NeighborPair<Register<S>>),
) {
    let (kernel, screen) = (space.model.liquid.kernel, find_screen::<S, 1>(simd, space, cluster));
    let positions = cut(space.positions, space.positions[0].len());
    let [x, y, z] = own(simd, positions, cluster.particles.start);
    let mut terms = [KernelTerms { value: x, slope: x, inverse_distance: x }; BLOCK_LENGTH];
    for (shift, listed) in lists.images(cluster) {
        let image = [x.plus(shift.x.into()), y.plus(shift.y.into()), z.plus(shift.z.into())];
        for block in listed.as_flattened().chunks(BLOCK_LENGTH) {
            if screen.is_none() && kernel.kind == WendlandC2 {
                let kernel = Kernel { kind: WendlandC2, ..kernel };
                for (terms, &j) in terms.iter_mut().zip(block) {
                    *terms =
                        KernelTerms::new(&kernel, compute_offset(simd, image, positions, j), None);
                }
            } else {
                for (terms, &j) in terms.iter_mut().zip(block) {
                    let offset = compute_offset(simd, image, positions, j);
                    *terms = KernelTerms::new(&kernel, offset, screen.as_ref());
                }
            }
            for (&kernel, &j) in terms.iter().zip(block) {
                let offset = compute_offset(simd, image, positions, j);
                meet(j, NeighborPair { offset, kernel, traits: None });
            }
        }
    }
}
