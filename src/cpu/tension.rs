//! The two sweeps of surface tension, on vector lanes.

use fearless_simd::Simd;
use glam::DVec3;

use super::chunk::Chunk;
use super::clusters::Space;
use super::columns::set_vector;
use super::pairs::sweep;
use super::wide::{Wide, at, own_traits, sums, traits};
use crate::physics::{Cohering, Lanes, Rates, Tension, dot, handed, tension_force};

/// Finds each particle's offer and its stress along the walls.
#[inline(always)]
pub fn offers<S: Simd>(
    simd: S,
    (space, tension): (Space, &Tension),
    chunk: &mut Chunk,
    mut out: [&mut [f32]; 4],
) {
    let (liquid, one) = (&space.model.liquid, Wide::splat(simd, 1.0));
    for cluster in &chunk.lists.clusters {
        let own = own_traits(simd, space.traits, cluster.particles.start);
        let mut all = Cohering::new(Wide::splat(simd, 0.0));
        sweep(
            simd,
            space,
            (&chunk.lists, cluster),
            #[inline(always)]
            |pair| {
                let both = [&own, &traits(simd, space.traits, pair.j)];
                all.add(pair.kernel, pair.apart, both, pair.unless_hidden(one));
            },
        );
        let (force, company, offset) = (sums(all.force), all.company.sums(), sums(all.offset));
        for (lane, i) in cluster.particles.clone().enumerate() {
            let mine = i - chunk.particles.start;
            let pull = Cohering {
                force: force(lane).into(),
                company: company[lane].into(),
                offset: offset(lane).into(),
            };
            let own = (at(space.positions, i).as_dvec3(), liquid.mixture.of(space.ids[i]).cohesion);
            let (offer, stress) =
                tension.offer(space.model, own, &pull, chunk.findings[mine].share());
            set_vector(&mut out, mine, offer.as_vec3());
            out[3][mine] = stress as f32;
        }
    }
}

/// Leaves the force in each particle's rates, with any of the beads', for the forces to add to.
#[inline(always)]
pub fn takings<S: Simd>(simd: S, space: Space, offers: [&[f32]; 4], chunk: &mut Chunk) {
    for cluster in &chunk.lists.clusters {
        let stress = Wide::own(simd, offers[3], cluster.particles.start);
        let [mut taken, mut stressed] = [[Wide::splat(simd, 0.0); 3]; 2];
        sweep(
            simd,
            space,
            (&chunk.lists, cluster),
            #[inline(always)]
            |pair| {
                let part = pair.unless_hidden(handed(pair.kernel, dot(pair.apart, pair.apart)));
                let size = pair.gradient() * (stress + Wide::others(simd, offers[3], pair.j));
                for axis in 0..3 {
                    taken[axis] = part.fused(Wide::others(simd, offers[axis], pair.j), taken[axis]);
                    stressed[axis] = size.fused(pair.apart[axis], stressed[axis]);
                }
            },
        );
        let (taken, stressed) = (sums(taken), sums(stressed));
        for (lane, i) in cluster.particles.clone().enumerate() {
            let found = &mut chunk.findings[i - chunk.particles.start];
            let (position, sums) =
                (at(space.positions, i).as_dvec3(), [taken(lane), stressed(lane)]);
            let wet =
                if space.model.beads.are_wet { found.rates().acceleration } else { DVec3::ZERO };
            let acceleration = wet + tension_force(space.model, position, sums);
            found.set_rates(&Rates { acceleration, ..Rates::default() });
        }
    }
}
