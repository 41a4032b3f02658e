//! Saving a simulation, and going on from that as if nothing had happened.

use super::clock::Clock;
use super::handling::Handling;
use super::saved::{LastStep, Particles, Saved, StoredAcoustics, StoredRecord, StoredRecording};
use super::{Plan, Simulation, Target};
use crate::error::{Error, Result};
use crate::physics::{
    BeadState, BodyState, Extras, Kept, Mixture, Purpose, Rates, Stage, State, Step,
    TENSION_CONTRAST, Tension,
};
use crate::scene::Scene;

/// Format 1 added each liquid's surface tension over `tension_depth` to its pressure.
struct Migration {
    mixture: Mixture,
    tension_depth: f64,
}

impl Saved {
    /// Whether it holds the continuity scheme of format 1, which `plan` replaces.
    fn needs_migration(&self, plan: &Plan) -> bool {
        self.acoustics.is_none() && plan.model.liquid.scheme.is_some()
    }

    /// The particle at `index`. The pressure of a migrated one is that of its stored density, by
    /// Tait's equation. It keeps its acceleration, which its stored velocity lags behind.
    fn get_particle(&self, index: usize, migrated_to: Option<&Migration>) -> (State, Rates) {
        let (state, rates) = (self.particles.state(index), self.particles.rates(index));
        let Some(Migration { mixture, tension_depth }) = migrated_to else { return (state, rates) };
        let bulk_modulus = (self.sound_speed / self.spacing).powi(2);
        let pressure = bulk_modulus / 7.0 * ((1.0 + state.density_offset).powi(7) - 1.0)
            - mixture.of(state.tag).cohesion / tension_depth;
        let rates = Rates { acceleration: rates.acceleration, ..Rates::default() };
        (State { memory: pressure, ..state }, rates)
    }
}

impl Plan {
    /// For `scene` from where `saved` left it. Its duration may have changed since.
    pub fn resuming(
        scene: &Scene,
        target: Target,
        saved: &Saved,
        baking: &(dyn Fn(f64) + Sync),
    ) -> Result<Self> {
        let mut plan = Self::watched(scene, target.clone(), baking)?;
        // Another release may find another spacing for the same count.
        if plan.units.spacing != saved.spacing {
            plan = Self::watched(&scene.at_spacing(saved.spacing)?, target, baking)?;
        }
        let (Self { model, .. }, particles) = (&plan, &saved.particles);
        let mixture = &model.liquid.mixture;
        let fits = model.bodies.each.len() == saved.bodies.len()
            && model
                .bead_states
                .iter()
                .map(|it| it.kind)
                .eq(saved.beads.iter().map(|&it| BeadState::from(it).kind))
            && (0..particles.count())
                .all(|it| mixture.number(particles.tag(it)) < mixture.all().len())
            && (mixture.bits(), plan.units.density) == (saved.liquid_bits, saved.density)
            && Clock::from(saved.clock).is_sound();
        if !fits {
            return Err(Error::input(&scene.name, "the checkpoint's state does not fit its scene"));
        }
        let slots = plan.slots().max(saved.slots);
        plan.target.capacity(&scene.definition).admit(slots)?;
        let shift = plan.units.to_solver(saved.origin);
        let state = |it: State| State { position: it.position + shift, ..it };
        plan.states = (0..particles.count()).map(|it| state(particles.state(it))).collect();
        let body = |it: BodyState| BodyState { position: it.position + shift, ..it };
        plan.model.bodies.states = saved.bodies.iter().map(|&it| body(it.into())).collect();
        let openings = &mut plan.model.openings;
        (openings.capacity, openings.first_id) = (slots as usize, saved.seeded as u32);
        openings.counts = saved.poured.into();
        let mut clock = Clock::from(saved.clock);
        if saved.needs_migration(&plan) {
            clock = clock.split_ticks(&plan.clock);
        }
        (plan.seeded, plan.clock) = (saved.seeded, clock.fitted(plan.clock.longest_dt()));
        Ok(plan)
    }
}

impl Simulation {
    /// The probes' samples must all have been taken.
    pub(crate) fn save(&mut self) -> Result<Saved> {
        let (states, beads) = (self.states()?, self.bead_states()?);
        let (time, solver) = (self.time(), &mut self.solver);
        let mut read = || Ok((solver.rates()?, solver.bodies()?, solver.extras()?));
        let (rates, bodies, extras) = read().map_err(|error: Error| error.at(time))?;
        let Step { dt, kick, ahead, number, .. } = self.last;
        Ok(Saved {
            spacing: self.plan.units.spacing,
            origin: self.plan.units.origin,
            density: self.plan.units.density,
            sound_speed: self.plan.settings.sound_speed,
            liquid_bits: self.plan.model.liquid.mixture.bits(),
            seeded: self.plan.seeded,
            slots: self.plan.slots(),
            clock: self.plan.clock.into(),
            last: LastStep { dt, kick, ahead, number },
            record: StoredRecord::new(&self.record),
            acoustics: Some(StoredAcoustics::new(&self.record, self.last.acoustics)),
            poured: self.poured().into(),
            recording: self.recording.as_ref().map(StoredRecording::new),
            particles: Particles::new(&states, &rates),
            bodies: bodies.into_iter().map(Into::into).collect(),
            beads: beads.into_iter().map(Into::into).collect(),
            extras,
        })
    }

    /// `plan` is that of `Plan::resuming`.
    pub(crate) fn resumed(plan: Plan, saved: &Saved) -> Result<Self> {
        let shift = plan.units.to_solver(saved.origin);
        let mut simulation = Self::idle(plan, Handling::default())?;
        let LastStep { dt, kick, ahead, number } = saved.last;
        let (effort, standing) = (simulation.plan.settings.effort, simulation.standing_step());
        let acoustics = saved.acoustics.map(|it| it.last_step.into()).unwrap_or_default();
        let placing = Step { dt, kick, ahead, number, effort, acoustics, ..standing };
        let liquid = &simulation.plan.model.liquid;
        let migration = saved.needs_migration(&simulation.plan).then(|| Migration {
            mixture: liquid.mixture,
            tension_depth: Tension::new(&liquid.kernel).depth / TENSION_CONTRAST,
        });
        let stages = Stage::after_solids(&simulation.plan.model, &[Stage::Sort, Stage::Density]);
        simulation.solver.run(&stages, &[placing])?;

        // Each backend has an order of its own.
        let particles = &saved.particles;
        let mut by_tag: Vec<usize> = (0..particles.count()).collect();
        by_tag.sort_unstable_by_key(|it| particles.tag(*it));
        let restored = |sorted: State| {
            let found = by_tag.partition_point(|it| particles.tag(*it) < sorted.tag);
            let (state, rates) =
                saved.get_particle(by_tag[found.min(by_tag.len() - 1)], migration.as_ref());
            (
                State { position: sorted.position, concentration: sorted.concentration, ..state },
                rates,
            )
        };
        let (states, rates) = simulation.solver.states()?.into_iter().map(restored).unzip();
        let bead = |it: BeadState| BeadState { position: it.position + shift, ..it };
        simulation.solver.restore(&Kept {
            states,
            rates,
            bodies: simulation.plan.model.bodies.states.clone(),
            beads: saved.beads.iter().map(|&it| bead(it.into())).collect(),
            extras: if shift.length() == 0.0 { saved.extras.clone() } else { Extras::default() },
        })?;
        let purpose = if simulation.steps() > 0 { Purpose::Flow } else { Purpose::Start };
        simulation.take_over(Step { purpose, ..placing })?;
        simulation.record = saved.record.restore(saved.acoustics);
        if migration.is_some() {
            simulation.adopt_migrated_flow()?;
        }
        simulation.recording = saved.recording.as_ref().map(StoredRecording::restore);
        Ok(simulation)
    }

    /// Format 1 holds no measurements of the flow, so they are taken from the restored particles.
    fn adopt_migrated_flow(&mut self) -> Result<()> {
        self.record.tick_speeds = [self.totals.max_speeds(&self.plan.model); 2];
        self.record.tick_metrics = [self.measure_flow(); 2];
        if self.plan.clock.into_tick == 0 { self.pace_tick() } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;

    #[test]
    fn a_state_is_taken_at_its_own_spacing_where_the_scene_now_gives_another() {
        for name in ["ball-bowl", "flag", "dam-break-2d"] {
            let scene = Scene::builtin(name).unwrap().with("solver.particles", "60").unwrap();
            let mut saved = Simulation::new(&scene, &Backend::Cpu.into()).unwrap().save().unwrap();
            saved.spacing *= 0.999;
            let plan = Plan::resuming(&scene, Target::Reference, &saved, &|_| ()).unwrap();
            assert_eq!(plan.units.spacing, saved.spacing);
            let counts = (plan.states.len(), plan.model.bead_states.len());
            assert_eq!(counts, (saved.particles.count(), saved.beads.len()));
        }
    }
}
