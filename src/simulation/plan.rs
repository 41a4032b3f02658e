//! All that is known about a run before a backend allocates anything.

use std::sync::Arc;

use glam::DVec3;

use super::clock::Clock;
use super::instruments::Instruments;
use super::results::is_sound;
use super::{Particle, Target, advice, bead_plan, pouring};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, MOST_SOLIDS};
use crate::physics::{Beads, InitialCondition, Model, Settings, State, Units};
use crate::scene::{Definition, Laid, Resolution, Scene, Seed, Standing, Survey};
use crate::solver::sph::AcousticController;

/// Spacings from the middle of the liquid at which f32 resolves a thousandth of one.
const COARSE: f64 = 8192.0;
/// And at which it resolves a hundredth, so that slow particles stand still.
const TOO_COARSE: f64 = 65_536.0;
/// More steps to a frame than any machine gets through.
const MOST_STEPS_PER_FRAME: f64 = 1e12;

pub struct Plan {
    pub target: Target,
    pub definition: Arc<Definition>,
    pub units: Units,
    /// Of the scene, in metres.
    pub extent: Bounds,
    pub settings: Settings,
    pub model: Model,
    pub clock: Clock,
    pub controller: AcousticController,
    pub instruments: Instruments,
    /// The liquid would stay as it is, if nothing moved it.
    pub at_rest: bool,
    /// Handed to the backend when the run starts.
    pub states: Vec<State>,
    pub seeded: u64,
    /// About how many particles there will be, with those that are poured.
    pub expected: u64,
    /// The free part of the fluids' shapes, and what the particles stand for, in m³ (m² in 2D).
    pub volume_asked: f64,
    pub volume_seeded: f64,
    pub warnings: Vec<String>,
}

impl Plan {
    /// With the particles that the scene's fluids seed.
    pub fn new(scene: &Scene, target: Target) -> Result<Self> {
        Self::watched(scene, target, &|_| {})
    }

    /// `baking` is given the part of the meshes that is done.
    pub fn watched(scene: &Scene, target: Target, baking: &(dyn Fn(f64) + Sync)) -> Result<Self> {
        Self::going_on(scene, target, 0.0, baking)
    }

    /// With settings that also suit liquid that already has this speed.
    pub(super) fn going_on(
        scene: &Scene,
        target: Target,
        present_speed: f64,
        baking: &(dyn Fn(f64) + Sync),
    ) -> Result<Self> {
        let capacity = target.capacity(&scene.definition);
        if let Resolution::Particles(count) = scene.definition.solver.resolution {
            capacity.admit(count)?;
        }
        let scene = &scene.baked(baking)?;
        let survey = Survey::new(&scene.definition)?;
        capacity.admit(survey.count())?;
        let seeding = survey.seed(capacity.particles)?;
        capacity.admit(seeding.count() as u64)?;
        let mut standing = survey.standing(&seeding);
        let mut seeds: Vec<Seed> = survey.seeds(&seeding, &standing).collect();
        let (laid, whole) = (
            bead_plan::laid(&scene.definition, &target, seeding.spacing, seeds.len())?,
            seeds.len(),
        );
        bead_plan::make_room(&mut seeds, &laid, seeding.spacing, scene.definition.dimensions);
        // The liquid meets a bead as it meets the air.
        standing.flooded &= seeds.len() == whole;
        let mut plan = Self::from_seeds(
            scene,
            target,
            seeding.spacing,
            (&seeds, laid),
            &standing,
            present_speed,
        )?;
        plan.volume_asked = survey.volume * seeds.len() as f64 / whole.max(1) as f64;
        let part = plan.volume_seeded / plan.volume_asked;
        if (part - 1.0).abs() > if scene.definition.solver.accurate { 0.05 } else { 0.15 } {
            let percent = 100.0 * part;
            plan.warnings.push(format!(
                "the particles fill {percent:.0}% of the volume asked; more of them would \
                 fit it better"
            ));
        }
        Ok(plan)
    }

    /// The balls and the nodes at the start, and the slots for sparks.
    pub fn bead_counts(&self) -> [u64; 3] {
        let Model { beads, bead_states, .. } = &self.model;

        [beads.balls, beads.tangible - beads.balls, bead_states.len() - beads.first_spark]
            .map(|it| it as u64)
    }

    /// For the liquid's particles.
    pub fn slots(&self) -> u64 {
        self.model.slots(self.seeded as usize) as u64
    }

    /// Of the beads and the particles at the start.
    pub fn starting_count(&self) -> u64 {
        self.count() - self.slots() + self.seeded
    }

    /// Of the beads and the slots.
    pub fn count(&self) -> u64 {
        self.slots() + self.bead_counts().iter().sum::<u64>()
    }

    /// Lets a user's hand into the run, which costs a little time.
    pub fn allow_hand(&mut self) {
        self.model.allow_hand();
        self.instruments.follow(&self.model);
    }

    /// With the caller's particles, each as large as one that the scene would seed.
    pub fn with_particles(scene: &Scene, target: Target, particles: &[Particle]) -> Result<Self> {
        let scene = &scene.baked(&|_| {})?;
        let definition = &scene.definition;
        target.capacity(definition).admit(particles.len() as u64)?;
        let spacing = match definition.solver.resolution {
            Resolution::Spacing(spacing) => spacing,
            Resolution::Particles(_) => Self::new(scene, target.clone())?.units.spacing,
        };
        let (domain, solids) = (definition.full_domain(), definition.met_solids(spacing));
        let seed = |particle: &Particle| Seed {
            position: particle.position.into(),
            velocity: particle.velocity.into(),
            pressure: particle.pressure,
            liquid: particle.liquid,
        };
        let seeds: Vec<Seed> = particles.iter().map(seed).collect();
        for (index, &Seed { position, velocity, pressure, .. }) in seeds.iter().enumerate() {
            let fault = if !is_sound(position)
                || !is_sound(velocity)
                || !is_sound(DVec3::X * pressure / definition.densities()[0])
            {
                "its position, velocity and pressure must be numbers from -1e9 to 1e9"
            } else if let Some(misfit) = particles[index].misfit(definition) {
                misfit
            } else if !domain.contains(position) {
                "it is outside the domain; move it, or widen [domain]"
            } else if solids.nearest_surface(position).distance <= 0.0 {
                "it is inside a solid; move it out"
            } else {
                continue;
            };
            let place =
                format!("particle {index} at t = 0 s, at {position} with velocity {velocity}");
            return Err(Error::input(place, fault));
        }
        let laid = bead_plan::laid(definition, &target, spacing, seeds.len())?;
        Self::from_seeds(scene, target, spacing, (&seeds, laid), &Standing::default(), 0.0)
    }

    fn from_seeds(
        scene: &Scene,
        target: Target,
        spacing: f64,
        (seeds, mut laid): (&[Seed], Laid),
        standing: &Standing,
        present_speed: f64,
    ) -> Result<Self> {
        let definition = &scene.definition;
        let liquid = Bounds::around(seeds.iter().map(|seed| seed.position));
        let origin = if liquid.is_empty() { definition.extent() } else { liquid }.center();
        let units = Units::new(definition, spacing, origin);
        let of_nozzles = pouring::check_nozzles(definition, spacing)
            .map_err(|message| Error::input(&scene.name, message))?;
        let state = |seed: &Seed| State {
            position: units.to_solver(seed.position),
            velocity: seed.velocity / spacing,
            ..State::default()
        };
        let mut states: Vec<State> = seeds.iter().map(state).collect();
        let initial = InitialCondition {
            flooded: standing.flooded,
            at_rest: standing.at_rest,
            mean_pressure: seeds.iter().map(|it| it.pressure).sum::<f64>()
                / seeds.len().max(1) as f64,
            speed: present_speed,
        };
        let mut settings = Settings::derive(definition, units, &states, initial);
        let moved = std::mem::take(&mut laid.warnings);
        let (mut beads, bead_states) = Beads::new(definition, units, laid);
        if beads.any() {
            settings.fit_to_beads(&beads, &bead_states, definition, units);
            beads
                .set_longest_step(
                    settings.longest_step.min(1.0 / definition.output.fps),
                    &bead_states,
                )
                .map_err(|it| Error::input(&scene.name, it))?;
        }
        let mut model = Model::new(definition, units, &settings, &states);
        (model.beads, model.bead_states) = (Arc::new(beads), Arc::new(bead_states));
        target.admit_beads(&model)?;
        if model.walls.solids.0.len() > MOST_SOLIDS {
            let message = format!(
                "a scene holds at most {MOST_SOLIDS} solids, with the openings between \
                 containers and the periodic copies"
            );
            return Err(Error::input(&scene.name, message));
        }
        let mixture = &model.liquid.mixture;
        if states.len() > mixture.ids() as usize {
            let message =
                format!("with this many liquids a scene holds at most {} particles", mixture.ids());
            return Err(Error::input(&scene.name, message));
        }
        for (id, (state, seed)) in (0..).zip(states.iter_mut().zip(seeds)) {
            let pressure = seed.pressure / units.density / (spacing * spacing);
            state.tag = mixture.tag(id, seed.liquid);
            state.memory = model.liquid.memory_at(pressure, state.tag);
        }
        let clock =
            Clock::new(definition.output.fps, settings.longest_step, settings.follows_flow());

        let mut warnings = check_period(definition, spacing, liquid)
            .map_err(|message| Error::input(&scene.name, message))?;
        warnings.extend(definition.warnings.iter().cloned().chain(of_nozzles));
        warnings.extend(advice::warnings(definition, &settings, spacing));
        warnings.extend(advice::about_bodies(definition, &model, spacing));
        warnings.extend(moved.into_iter().chain(bead_plan::warnings(definition, &model.beads)));
        let reach = 0.5 * liquid.size().max_element() / spacing;
        let spread = format!("the liquid is spread over {:.0} spacings", 2.0 * reach);
        if reach > TOO_COARSE {
            let message = format!("{spread}, more than f32 can resolve; use a larger spacing");
            return Err(Error::input(&scene.name, message));
        } else if reach > COARSE {
            warnings.push(format!("{spread}; f32 positions are coarse at its ends"));
        }
        let (dt, limit) = (clock.dt(), settings.limit.name());
        if dt * definition.output.fps * MOST_STEPS_PER_FRAME < 1.0
            || settings.sound_speed > 1e12 * spacing
        {
            let message =
                format!("the time step would be {dt:.1e} s (limit: {limit}), too short to run");
            return Err(Error::input(&scene.name, message));
        }
        if dt > 1.001 * settings.stable_step {
            let stable = settings.stable_step;
            warnings.push(format!("the time step of {dt:.2e} s is above the safe {stable:.2e} s"));
        }
        let volume = states.len() as f64 * units.mass / units.density;
        let mut plan = Self {
            instruments: Instruments::new(definition, units, &model)?,
            controller: AcousticController::new(definition, (units, &settings), &model, &states),
            definition: Arc::new(definition.clone()),
            model,
            at_rest: standing.at_rest,
            seeded: states.len() as u64,
            expected: states.len() as u64,
            volume_asked: volume,
            volume_seeded: volume,
            target,
            units,
            extent: definition.extent(),
            settings,
            clock,
            states,
            warnings,
        };
        plan.make_room_to_pour(definition, &scene.name)?;
        let had_lists = plan.target.has_lists();
        plan.target = plan.target.clone().fitted(definition, &plan.model, plan.slots());
        if had_lists && !plan.target.has_lists() {
            plan.warnings
                .push("there is no room for neighbour lists, so steps are slower".to_owned());
        }
        Ok(plan)
    }
}

/// The warnings about the periodic axes, or what is wrong with one.
fn check_period(
    definition: &Definition,
    spacing: f64,
    liquid: Bounds,
) -> std::result::Result<Vec<String>, String> {
    let (lengths, least) = (definition.period().length / spacing, 2.0 * definition.solver.support);
    let mut warnings = Vec::new();
    for (axis, name) in
        ["x", "y", "z"].into_iter().enumerate().filter(|(axis, _)| lengths[*axis] > 0.0)
    {
        let length = lengths[axis];
        let period = format!("the period along {name} is {length:.2} spacings");
        if length < least - 1e-9 {
            return Err(format!(
                "{period}, and must be at least twice the support, {least}; use a spacing \
                 of at most {:.3e} m",
                spacing * length / least
            ));
        } else if (length - length.round()).abs() > 0.01
            && liquid.size()[axis] / spacing > length - 2.0
        {
            warnings
                .push(format!("{period}; with a whole number the liquid would meet itself evenly"));
        }
    }
    Ok(warnings)
}
