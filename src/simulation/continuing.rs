//! Changing a scene's settings while it runs: a new simulation takes the liquid over as it is.

use std::sync::Arc;

use glam::DVec3;

use super::{Particle, Plan, Simulation, Target};
use crate::error::Result;
use crate::physics::{BeadState, BodyState, State};
use crate::scene::Scene;

impl Simulation {
    /// `scene` must start as this one's did. This one is left as it was.
    pub(crate) fn continued_as(&mut self, scene: &Scene, target: Target) -> Result<Self> {
        self.continued(scene, target, self.hand_can_pour())
    }

    /// The same, with a nozzle for the hand and room for what it pours.
    pub(crate) fn continued_to_pour(&mut self, scene: &Scene, target: Target) -> Result<Self> {
        self.continued(scene, target, true)
    }

    fn continued(&mut self, scene: &Scene, target: Target, pours: bool) -> Result<Self> {
        let scene = match self.plan.model.is_dry {
            true => scene.clone(),
            false => scene.with("solver.spacing", &format!("{:?}", self.spacing()))?,
        };
        // Less gravity must not soften liquid that still has the speed or the height of more.
        let speed = self.stats().max_speed.max(self.first_flow_speed);
        let fall = scene.definition.gravity.abs().dot(self.plan.extent.size());
        let speed = if pours { speed.max((2.0 * fall).sqrt()) } else { speed };
        let mut plan = Plan::going_on(&scene, target, speed, &|_| {})?;
        if pours {
            plan.allow_pouring(&scene.definition);
        }
        if self.plan.model.is_handled {
            plan.allow_hand();
        }
        let (old, units, liquid) = (self.plan.model.liquid, plan.units, plan.model.liquid);
        let per_pascal = 1.0 / (self.plan.units.density * units.spacing.powi(2));
        let mixture = liquid.mixture;
        let state = |particle: &Particle| State {
            tag: mixture.tag(particle.id as u32, particle.liquid),
            position: units.to_solver(particle.position.into()),
            velocity: DVec3::from(particle.velocity) / units.spacing,
            memory: liquid
                .memory_at(per_pascal * particle.pressure, mixture.tag(0, particle.liquid)),
            ..State::default()
        };
        plan.states = self.particles()?.iter().map(state).collect();
        let from = self.plan.units;
        let body = |it: BodyState| BodyState {
            position: units.to_solver(from.to_metres(it.position)),
            ..it
        };
        plan.model.bodies.states = self.bodies()?.into_iter().map(body).collect();
        let bead = |it: BeadState| BeadState {
            position: units.to_solver(from.to_metres(it.position)),
            ..it
        };
        plan.model.bead_states = Arc::new(self.bead_states()?.into_iter().map(bead).collect());
        (plan.seeded, plan.at_rest, plan.clock.start) = (self.plan.seeded, false, self.time());
        let openings = &mut plan.model.openings;
        (openings.first_id, openings.counts) = (plan.seeded as u32, self.poured());
        if openings.bring_more() {
            openings.capacity = openings.capacity.max(plan.states.len());
        }
        // The sound speed falls only gradually, since the stored pressures belong to the present one.
        let sound_speed = self.record.acoustics.sound_speed_ratio * old.sound_speed;
        let follows_flow = plan.settings.sound_speed_range.is_some() && old.scheme.is_some();
        let mut next = Self::idle(plan, self.handling)?;
        if follows_flow {
            next.record.acoustics.sound_speed_ratio = (sound_speed / liquid.sound_speed).max(1.0);
        }
        next.compute_initial_forces()?;
        next.first_flow_speed = self.first_flow_speed;
        // Liquid that the new settings find compressed would burst.
        let needs_easing = self.totals.mean_compression() > scene.definition.solver.compression
            || old.kernel != liquid.kernel
            || old.scheme.is_some() != liquid.scheme.is_some()
            || old.projection.is_some() != liquid.projection.is_some();
        if needs_easing { next.settle() } else { next.first_solve() }?;
        Ok(next)
    }
}
