//! The `cpu` backend: f32, on threads and on the widest vector lanes that the processor has.

use std::collections::VecDeque;

use fearless_simd::{Simd, dispatch};
use glam::DVec3;
use rayon::prelude::*;

use super::clusters::{Lists, near};
use super::flow::Flow;
use super::rows::REMOVED;
use super::wide::at;
use crate::error::{Error, Result};
use crate::physics::{
    BeadState, BodyState, Edit, Extras, Fit, Kept, Model, Neighbours, Query, Rates, Samples,
    Solver, Stage, State, Step, Totals, Witness,
};
use crate::scene::{Definition, Method};
use crate::solver::sph::compute_probe_force;

pub struct Fast {
    pool: rayon::ThreadPool,
    start: Model,
    flow: Flow,
    totals: VecDeque<Totals>,
    samples: VecDeque<Samples>,
}

pub fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::system(format!("cannot start threads: {cause}")))
}

impl Fast {
    pub fn new(model: &Model, states: &[State], threads: usize) -> Result<Self> {
        let pool = pool(threads)?;
        Ok(Self {
            flow: pool.install(|| Flow::new(model, states)),
            pool,
            start: model.clone(),
            totals: VecDeque::new(),
            samples: VecDeque::new(),
        })
    }

    /// On the narrowest registers, which are as wide as NEON's.
    #[cfg(test)]
    pub fn narrowed(mut self) -> Self {
        self.flow.level = fearless_simd::Level::baseline();
        self
    }

    /// About the most that it holds. The lists are longest on the narrowest registers.
    pub fn bytes_per_particle(definition: &Definition) -> u64 {
        let solver = &definition.solver;
        let listed = 0.65 * (2.0 * solver.support + 1.6).powi(definition.dimensions as i32);
        let is_rich = definition.may_be_rich();
        147 + listed as u64
            + 128 * u64::from(solver.continuity)
            + 64 * u64::from(solver.method == Method::Dfsph)
            + 64 * u64::from(is_rich)
    }
}

fn samples(flow: &Flow, query: &Query) -> Samples {
    let witness = |i| Witness::new(&flow.model.liquid, &flow.state(i), &flow.findings(i).rates());
    let fit = |point: &DVec3| {
        let near = near(flow.space(), point.as_vec3()).into_iter();
        let near = near.map(|(j, apart)| (apart.as_dvec3(), witness(j)));
        Fit::of(&flow.model, flow.step.lag(), *point, near)
    };
    let all = || (0..flow.ids.len()).map(witness);
    Samples {
        fits: query.points.par_iter().map(fit).collect(),
        sums: query
            .sums
            .par_iter()
            .map(|sum| sum.over(&flow.model, flow.step.ahead, all(), compute_probe_force))
            .collect(),
    }
}

/// From a search like that of the `Density` stage.
#[inline(always)]
fn fingerprints<S: Simd>(simd: S, flow: &Flow) -> Vec<Neighbours> {
    let (space, mut lists) = (flow.space(), Lists::default());
    let radius = flow.model.liquid.kernel.radius as f32;
    lists.search(simd, space, 0..flow.ids.len());
    let fingerprint = |cluster, i| {
        let images = lists.images(cluster).flat_map(|(shift, listed)| {
            let image = at(space.positions, i) + shift;
            let listed = listed.as_flattened().iter().map(|&j| j as usize);
            listed
                .filter(move |&j| image.distance_squared(at(space.positions, j)) < radius * radius)
        });
        images.map(|j| flow.ids[j]).fold(Neighbours::default(), Neighbours::including)
    };
    let each = lists.clusters.iter().flat_map(|it| it.particles.clone().map(move |i| (it, i)));
    each.map(|(cluster, i)| fingerprint(cluster, i)).collect()
}

impl Solver for Fast {
    fn run(&mut self, stages: &[Stage], steps: &[Step]) -> Result<()> {
        let Self { pool, start, flow, .. } = self;
        pool.install(|| {
            for step in steps {
                flow.step = *step;
                flow.model.move_to(start, step);
                stages.iter().for_each(|&stage| flow.run(stage));
            }
        });
        Ok(())
    }

    fn request_totals(&mut self) -> Result<()> {
        self.totals.push_back(self.pool.install(|| self.flow.totals()));
        Ok(())
    }

    fn take_totals(&mut self) -> Result<Option<Totals>> {
        Ok(self.totals.pop_front())
    }

    fn request_samples(&mut self, query: &Query) -> Result<()> {
        self.samples.push_back(self.pool.install(|| samples(&self.flow, query)));
        Ok(())
    }

    fn take_samples(&mut self) -> Result<Option<Samples>> {
        Ok(self.samples.pop_front())
    }

    fn states(&mut self) -> Result<Vec<State>> {
        let all = (0..self.flow.ids.len()).map(|i| self.flow.state(i));
        Ok(all.filter(|state| state.tag != REMOVED).collect())
    }

    fn rates(&mut self) -> Result<Vec<Rates>> {
        let living = (0..self.flow.ids.len()).filter(|&i| self.flow.ids[i] != REMOVED);
        Ok(living.map(|i| self.flow.get_rates(i)).collect())
    }

    fn neighbours(&mut self) -> Result<Vec<Neighbours>> {
        Ok(dispatch!(self.flow.level, simd => fingerprints(simd, &self.flow)))
    }

    fn bodies(&mut self) -> Result<Vec<BodyState>> {
        Ok(self.flow.model.bodies.states.clone())
    }

    fn beads(&mut self) -> Result<Vec<BeadState>> {
        Ok(self.flow.mechanics.states.clone())
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        self.pool.install(|| self.flow.edit(edit));
        Ok(())
    }

    fn extras(&mut self) -> Result<Extras> {
        let Flow { mechanics, rigid, .. } = &self.flow;
        Ok(Extras { doubling: mechanics.doubling, contacts: rigid.0.clone(), ..Extras::default() })
    }

    fn restore(&mut self, kept: &Kept) -> Result<()> {
        self.pool.install(|| self.flow.restore(kept));
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.flow.bytes() as u64
    }
}
