//! With a summed density: the sums over a chunk's neighbours, on vector lanes, and what each particle makes of its sum.
//! A closure that is not inlined would lose the instruction set.

use fearless_simd::Simd;
use glam::DVec3;

use super::chunk::Chunk;
use super::clusters::Space;
use super::columns::set_vector;
use super::pairs::sweep;
use super::wide::{Vectors, Wide, at, cut, less, own, own_traits, sums, traits};
use crate::physics::{
    Fraction, Iteration, Lanes, Liquid, Openings, PairSums, Rates, Solve, Solving, Step, Touching,
    dot, most_mending,
};

/// Lists the neighbours, and finds the densities and pressure terms.
#[inline(always)]
pub fn densities<S: Simd>(
    simd: S,
    space: Space,
    chunk: &mut Chunk,
    [memories, terms]: [&mut [f32]; 2],
) {
    let (liquid, walls) = (&space.model.liquid, &space.model.walls);
    chunk.lists.search(simd, space, chunk.particles.clone());
    for cluster in &chunk.lists.clusters {
        let mut sum = Wide::<S>::splat(simd, 0.0);
        sweep(
            simd,
            space,
            (&chunk.lists, cluster),
            #[inline(always)]
            |pair| sum = sum + pair.value(),
        );
        for (i, sum) in cluster.particles.clone().zip(sum.sums()) {
            let mine = i - chunk.particles.start;
            let (found, room) = (&mut chunk.findings[mine], f64::from(cluster.room));
            let (room, share) = match room < walls.felt_within || cluster.is_at_obstacle {
                true => walls.room_and_share(at(space.positions, i).as_dvec3(), room),
                false => (room, Fraction::NONE),
            };
            found.room = room as f32;
            found.set_share(share);
            let mut offset = f64::from(sum) + share.value - 1.0;
            if space.model.openings.any() && liquid.projection.is_none() {
                let position = at(space.positions, i).as_dvec3();
                offset = Openings::limit_density(space.model, position, [offset; 2]);
            }
            found.density_offset = offset as f32;
            terms[mine] =
                liquid.pressure_term(found.density_offset.into(), memories[mine].into()) as f32;
        }
    }
}

/// The constants are the liquid's; but with `MIXED`, which is slower anyway, the others do not
/// count. With DFSPH, `paths` get the velocities along the paths.
#[inline(always)]
pub fn forces<S: Simd, const FLOODED: bool, const SOLVES: bool, const MIXED: bool>(
    simd: S,
    (space, step): (Space, &Step),
    (velocities, terms): (Vectors, &[f32]),
    chunk: &mut Chunk,
    mut paths: [&mut [f32]; 3],
) {
    let (model, length) = (space.model, space.positions[0].len());
    let (velocities, terms) = (cut(velocities, length), &terms[..length]);
    let projection = model.liquid.projection.filter(|_| SOLVES || MIXED);
    let has_extra = model.beads.are_wet || model.liquid.tension.is_some();
    // Never so, but it tells the compiler, which takes the branches out of the loop.
    if projection.is_some() != SOLVES && !MIXED {
        return;
    }
    let liquid = match MIXED {
        true => model.liquid,
        false => Liquid { flooded: FLOODED, projection, ..model.liquid },
    };
    for cluster in &chunk.lists.clusters {
        let first = cluster.particles.start;
        let (velocity, term) = (own(simd, velocities, first), Wide::own(simd, terms, first));
        let own_traits = if MIXED { Some(own_traits(simd, space.traits, first)) } else { None };
        let mut all = PairSums::new(Wide::splat(simd, 0.0));
        sweep(
            simd,
            space,
            (&chunk.lists, cluster),
            #[inline(always)]
            |pair| {
                let relative = less(velocity, velocities, pair.j);
                let terms = [term, Wide::others(simd, terms, pair.j)];
                let other;
                let both = match &own_traits {
                    Some(own) => {
                        other = traits(simd, space.traits, pair.j);
                        Some([own, &other])
                    }
                    None => None,
                };
                all.add(&liquid, pair.apart, relative, terms, (pair.gradient(), both));
            },
        );
        let acceleration = sums(all.acceleration);
        let (crowding, slopes_squared) = (sums(all.crowding), all.slopes_squared.sums());
        for (lane, i) in cluster.particles.clone().enumerate() {
            let sums = PairSums {
                acceleration: acceleration(lane).into(),
                crowding: crowding(lane).into(),
                slopes_squared: slopes_squared[lane].into(),
            };
            let touching = Touching {
                position: at(space.positions, i).as_dvec3(),
                velocity: at(velocities, i).as_dvec3(),
                pressure_term: terms[i].into(),
                tag: if MIXED { space.ids[i] } else { 0 },
            };
            let mine = i - chunk.particles.start;
            let found = &mut chunk.findings[mine];
            let forces = (&sums, has_extra.then(|| found.rates().acceleration));
            let rates =
                Rates::new(model, step.dt, forces, touching, found.share(), &mut chunk.loads);
            found.set_rates(&rates);
            if let Some(projection) = &projection {
                chunk.solving[mine] =
                    Solving::new(model, projection, &sums, touching, found.share());
                let path = rates.path_velocity(touching.velocity, liquid.gravity, step);
                set_vector(&mut paths, mine, path.as_vec3());
            }
        }
    }
}

/// The first sweep of an iteration: the changes to the pressure, and the chunk's summed error.
#[inline(always)]
pub fn corrections<S: Simd>(
    simd: S,
    (space, step): (Space, &Step),
    (iteration, paths): (Iteration, Vectors),
    chunk: &mut Chunk,
    [changes, memories]: [&mut [f32]; 2],
) {
    let (paths, mut error) = (cut(paths, space.positions[0].len()), 0.0);
    for cluster in &chunk.lists.clusters {
        let path = own(simd, paths, cluster.particles.start);
        let mut sum = Wide::<S>::splat(simd, 0.0);
        sweep(
            simd,
            space,
            (&chunk.lists, cluster),
            #[inline(always)]
            |pair| sum = dot(less(path, paths, pair.j), pair.apart).fused(pair.gradient(), sum),
        );
        let closing = sum.sums();
        for (lane, i) in cluster.particles.clone().enumerate() {
            let (mine, path) = (i - chunk.particles.start, at(paths, i).as_dvec3());
            let offset = chunk.findings[mine].density_offset.into();
            let (solving, mut closing) = (&mut chunk.solving[mine], f64::from(closing[lane]));
            if solving.free > 0.0 {
                closing += solving.body_rate(space.model, at(space.positions, i).as_dvec3(), step);
            }
            error += solving.correct(
                (iteration, most_mending(space.model, space.ids[i])),
                step.ahead,
                offset,
                path,
                closing,
            );
            changes[mine] = chunk.solving[mine].change as f32;
            memories[mine] += changes[mine];
        }
    }
    chunk.error = error;
}

/// The second: what those changes do to the rates, and to the velocities along the paths.
#[inline(always)]
pub fn pushes<S: Simd>(
    simd: S,
    (space, step): (Space, &Step),
    (solve, changes, velocities): (Solve, &[f32], Vectors),
    chunk: &mut Chunk,
    mut paths: [&mut [f32]; 3],
) {
    let changes = &changes[..space.positions[0].len()];
    for cluster in &chunk.lists.clusters {
        let change = Wide::own(simd, changes, cluster.particles.start);
        let mut sum = [Wide::splat(simd, 0.0); 3];
        sweep(
            simd,
            space,
            (&chunk.lists, cluster),
            #[inline(always)]
            |pair| {
                let size = pair.gradient() * (change + Wide::others(simd, changes, pair.j));
                for (sum, apart) in sum.iter_mut().zip(pair.apart) {
                    *sum = size.fused(apart, *sum);
                }
            },
        );
        let pulled = sums(sum);
        for (lane, i) in cluster.particles.clone().enumerate() {
            let mine = i - chunk.particles.start;
            let mut rates = chunk.findings[mine].rates();
            let mass = space.model.liquid.mixture.of(space.ids[i]).mass;
            chunk.solving[mine].push(solve, -pulled(lane), mass, &mut rates);
            if chunk.solving[mine].free > 0.0 {
                let position = at(space.positions, i).as_dvec3();
                chunk.solving[mine].push_bodies(space.model, position, &mut chunk.loads);
            }
            chunk.findings[mine].set_rates(&rates);
            let velocity: DVec3 = at(velocities, i).as_dvec3();
            let path = rates.path_velocity(velocity, space.model.liquid.gravity, step);
            set_vector(&mut paths, mine, path.as_vec3());
        }
    }
}
