//! The corrected scheme's two sweeps on the `reference` backend.

use glam::{DVec3, DVec4};

use super::Reference;
use crate::physics::{Loads, Rates, Scheme, State};
use crate::solver::sph::{
    CurvatureSums, ForceSums, GradientSums, KernelTerms, NeighborPair, NetTension, NormalSums,
    Particle, WallForces, WallMoments, add_surface_load, compute_rates,
};

impl Reference {
    fn get_particle(&self, i: usize) -> Particle {
        let State { position, velocity, tag, .. } = self.states[i];
        Particle { position, velocity, tag }
    }

    /// Calls `visit` with the index of each neighbor of particle `i`, and with the pair.
    fn visit_pairs(&self, i: usize, mut visit: impl FnMut(usize, NeighborPair<f64>)) {
        let kernel = &self.model.liquid.kernel;
        let occluder = self.model.walls.screen(self.states[i].position, kernel.radius);
        for (j, separation, _) in self.pairs(i) {
            let (offset, traits) = ((-separation).into(), [self.traits(i), self.traits(j)]);
            let kernel = KernelTerms::new(kernel, offset, occluder.as_ref());
            visit(j, NeighborPair { offset, kernel, traits: Some(traits.each_ref()) });
        }
    }

    pub(super) fn compute_gradients(&mut self, scheme: &Scheme) {
        self.terms.clear();
        for i in 0..self.states.len() {
            let (liquid, particle) = (&self.model.liquid, self.get_particle(i));
            let mut sums = GradientSums::new(0.0);
            self.visit_pairs(i, |j, pair| {
                sums.add_pair::<3>(
                    liquid,
                    pair,
                    (self.states[j].velocity - particle.velocity).into(),
                );
            });
            let (gradients, mut shared, update) = sums.finish(
                (liquid, scheme, self.step.get_elapsed_time()),
                WallMoments::new(&self.model, particle),
                self.rates[i].interior,
                self.traits(i).mobility,
            );
            let state = &mut self.states[i];
            [state.memory, shared.pressure] =
                update.apply((&self.model, scheme, &self.step), particle, state.memory);
            state.density_offset = state.memory / liquid.sound_speed.powi(2);
            state.concentration = update.concentration;
            self.terms.push((gradients, shared));
        }
    }

    pub(super) fn compute_corrected_rates(
        &self,
        scheme: &Scheme,
        i: usize,
        extra_force: DVec3,
        loads: &mut Loads,
    ) -> Rates {
        let (context, particle) = ((&self.model, &self.step), self.get_particle(i));
        let ((gradients, shared), mut sums) = (&self.terms[i], ForceSums::new(0.0));
        self.visit_pairs(i, |j, pair| {
            sums.add_pair::<3>(pair, [shared, &self.terms[j].1], self.model.liquid.gravity.length())
        });
        let response = sums.finish(
            (&self.model.liquid, scheme, &self.step),
            (gradients, shared),
            WallForces::new(context, (particle, shared), gradients.free_fraction, loads),
            [self.states[i].memory, self.traits(i).mobility, self.traits(i).cohesion],
        );
        compute_rates(context, (particle, response), extra_force, loads)
    }

    pub(super) fn compute_capillary_forces(&self) -> Vec<DVec3> {
        let compute_share = |i: usize| self.model.walls.share(self.states[i].position);
        let compute_surface = |i: usize| {
            let mut sums = NormalSums::new(0.0);
            self.visit_pairs(i, |_, pair| sums.add_pair(pair));
            sums.finish(&self.model, self.states[i].tag, compute_share(i))
        };
        let surfaces: Vec<DVec4> = (0..self.states.len()).map(compute_surface).collect();
        let mut net = NetTension::default();
        let compute_force = |(i, surface): (usize, &DVec4)| {
            let (mut sums, normal) = (CurvatureSums::new(0.0), surface.truncate().into());
            self.visit_pairs(i, |j, pair| sums.add_pair(pair, normal, surfaces[j].into()));
            sums.finish(
                &self.model,
                (self.states[i].position, *surface),
                compute_share(i),
                &mut net,
            )
        };
        let forces: Vec<DVec3> = surfaces.iter().enumerate().map(compute_force).collect();
        forces.iter().map(|force| force + net.compute_correction(forces.len())).collect()
    }

    pub(super) fn add_surface_loads(&self, loads: &mut Loads) {
        for point in self.model.bodies.surface_points.iter() {
            add_surface_load(&self.model, point, loads, |position, visit| {
                for (state, (_, shared)) in self.states.iter().zip(&self.terms) {
                    let separation = position - state.position;
                    if separation.length_squared() < self.model.liquid.kernel.radius.powi(2) {
                        visit(separation, shared.pressure, state.tag);
                    }
                }
            });
        }
    }
}
