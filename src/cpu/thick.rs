//! The solve for implicit viscosity, on vector lanes.

use fearless_simd::Simd;

use super::chunk::Chunk;
use super::clusters::Space;
use super::columns::set_vector;
use super::pairs::sweep;
use super::wide::{Vectors, Wide, at, cut, less, own, own_traits, sums, traits};
use crate::physics::{Bonds, Rates, Relaxing, Spectrum, Step, drag_between, drag_bodies};

#[inline(always)]
pub fn first_guesses<S: Simd>(
    simd: S,
    (space, solve): (Space, (Spectrum, f64)),
    chunk: &mut Chunk,
    mut out: [&mut [f32]; 3],
) {
    let liquid = &space.model.liquid;
    for cluster in &chunk.lists.clusters {
        let own_traits = own_traits(simd, space.traits, cluster.particles.start);
        let mut all = Bonds::new(Wide::splat(simd, 0.0));
        sweep(
            simd,
            space,
            (&chunk.lists, cluster),
            #[inline(always)]
            |pair| {
                let both = [&own_traits, &traits(simd, space.traits, pair.j)];
                all.add(liquid, pair.apart, (pair.gradient(), both));
            },
        );
        let (diagonal, off_diagonal) = (sums(all.diagonal), sums(all.off_diagonal));
        for (lane, i) in cluster.particles.clone().enumerate() {
            let (mine, own) =
                (i - chunk.particles.start, (at(space.positions, i).as_dvec3(), space.ids[i]));
            let bonds =
                Bonds { diagonal: diagonal(lane).into(), off_diagonal: off_diagonal(lane).into() };
            let found = &chunk.findings[mine];
            let wanted = found.rates().acceleration + liquid.gravity;
            let (relaxing, guess) =
                Relaxing::new(space.model, solve, own, (wanted, &bonds), found.share());
            chunk.relaxing[mine] = relaxing;
            set_vector(&mut out, mine, guess.as_vec3());
        }
    }
}

#[inline(always)]
pub fn next_guesses<S: Simd>(
    simd: S,
    (space, spectrum): (Space, Spectrum),
    guesses: Vectors,
    chunk: &mut Chunk,
    mut out: [&mut [f32]; 3],
) {
    let (liquid, guesses) = (&space.model.liquid, cut(guesses, space.positions[0].len()));
    for cluster in &chunk.lists.clusters {
        let first = cluster.particles.start;
        let (guess, own_traits) =
            (own(simd, guesses, first), own_traits(simd, space.traits, first));
        let mut drag = [Wide::splat(simd, 0.0); 3];
        sweep(
            simd,
            space,
            (&chunk.lists, cluster),
            #[inline(always)]
            |pair| {
                let both = [&own_traits, &traits(simd, space.traits, pair.j)];
                let vectors = [pair.apart, less(guess, guesses, pair.j)];
                drag_between(&mut drag, liquid, vectors, (pair.gradient(), both));
            },
        );
        let drag = sums(drag);
        for (lane, i) in cluster.particles.clone().enumerate() {
            let mine = i - chunk.particles.start;
            let wanted = chunk.findings[mine].rates().acceleration + liquid.gravity;
            let next = chunk.relaxing[mine]
                .relax(spectrum, [wanted, at(guesses, i).as_dvec3(), drag(lane)]);
            set_vector(&mut out, mine, next.as_vec3());
        }
    }
}

/// Makes the last guesses the accelerations, and gives `paths` the velocities along the paths.
pub fn accept(
    (space, step): (Space, &Step),
    [guesses, velocities]: [Vectors; 2],
    chunk: &mut Chunk,
    mut paths: [&mut [f32]; 3],
) {
    let model = space.model;
    for (mine, i) in chunk.particles.clone().enumerate() {
        let (found, guess) = (&mut chunk.findings[mine], at(guesses, i).as_dvec3());
        let rates = Rates { acceleration: guess - model.liquid.gravity, ..found.rates() };
        if model.bodies.any() && found.share().value > 0.0 {
            let own = (at(space.positions, i).as_dvec3(), space.ids[i]);
            let changes = [step.ahead * guess, rates.acceleration - found.rates().acceleration];
            drag_bodies(model, own, changes, found.share().value, &mut chunk.loads);
        }
        found.set_rates(&rates);
        let path = rates.path_velocity(at(velocities, i).as_dvec3(), model.liquid.gravity, step);
        set_vector(&mut paths, mine, path.as_vec3());
    }
}
