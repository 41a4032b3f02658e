//! A program's changes to the liquid while it runs. They wait for the next step.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};

use super::results::is_sound;
use super::{Particle, Plan, Simulation};
use crate::error::{Error, Result};
use crate::physics::{ADDED_ROOM, Born, Edit, MOST_ARRIVALS, Model, Stage, Step, Zone};

/// Each takes up to six command buffers of a frame, and Metal loses the device at 4,096.
const MOST_WAITING: usize = 256;
/// The density that added particles may give each other. A lattice of one spacing has 1.
const MOST_PACKED: f64 = 1.001;

/// A part of space, for [`Simulation::remove_particles`] and [`Simulation::push_particles`].
#[derive(Clone, Copy, Debug)]
pub struct Region(Zone);

impl Region {
    /// All within `radius` of `center`, in metres; in 2D a disc.
    pub fn sphere(center: [f64; 3], radius: f64) -> Self {
        Self(Zone { center: center.into(), half: DVec3::ZERO, radius })
    }

    /// A box along the axes, between two corners in metres. In 2D its z has no meaning.
    pub fn cuboid(min: [f64; 3], max: [f64; 3]) -> Self {
        let (min, max) = (DVec3::from(min), DVec3::from(max));
        Self(Zone { center: min.midpoint(max), half: 0.5 * (max - min), radius: 0.0 })
    }
}

#[derive(Default)]
pub struct Edits {
    /// Additions are not thinned yet.
    waiting: Vec<Edit>,
    /// Particles that were left out for being too near each other.
    pub thinned: u64,
    /// When an edit last set liquid moving, and how fast at most.
    quickened: (f64, f64),
}

impl Edits {
    pub fn are_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Calls in a row share an edit, since each costs a sort.
    fn add(&mut self, born: Born) {
        match self.waiting.last_mut() {
            Some(Edit::Add(all)) if all.len() < MOST_ARRIVALS => all.push(born),
            _ => self.waiting.push(Edit::Add(vec![born])),
        }
    }

    /// With each row of additions thinned as one.
    fn take(&mut self, model: &Model) -> Vec<Edit> {
        let (waiting, mut ready) = (std::mem::take(&mut self.waiting), Vec::new());
        for row in waiting.chunk_by(|a, b| matches!((a, b), (Edit::Add(_), Edit::Add(_)))) {
            let mut all = Vec::new();
            for edit in row {
                match edit {
                    Edit::Add(some) => all.extend(some),
                    other => ready.push(other.clone()),
                }
            }
            let kept = thinned(model, &all);
            self.thinned += (all.len() - kept.len()) as u64;
            ready.extend(kept.chunks(MOST_ARRIVALS).map(|it| Edit::Add(it.to_vec())));
        }
        ready
    }

    /// A speed that the totals from `since` cannot show yet.
    pub fn recent_speed(&self, since: f64) -> f64 {
        if self.quickened.0 >= since { self.quickened.1 } else { 0.0 }
    }
}

/// Those that crowd none before them.
fn thinned(model: &Model, candidates: &[Born]) -> Vec<Born> {
    let (kernel, shifts) = (model.liquid.kernel, model.period.shifts());
    let cell = |position: DVec3| (position / kernel.radius).floor().as_i64vec3();
    let mut cells: HashMap<I64Vec3, Vec<usize>> = HashMap::new();
    let mut kept: Vec<(Born, f64)> = Vec::new();
    for born in candidates {
        let around = |image: DVec3| {
            let all = (0..27).map(move |n| cell(image) + I64Vec3::new(n % 3, n / 3 % 3, n / 9) - 1);
            let all = all.filter_map(|it| cells.get(&it)).flatten();
            let kept = &kept;
            all.map(move |&other| (other, kept[other].0.position.distance_squared(image)))
        };
        let near: Vec<(usize, f64)> =
            shifts.iter().flat_map(|it| around(born.position + it)).collect();
        let own = kernel.value(0.0) + near.iter().map(|it| kernel.value(it.1)).sum::<f64>();
        let is_spared = |&(other, squared): &(usize, f64)| {
            squared >= ADDED_ROOM.gap.powi(2)
                && kept[other].1 + kernel.value(squared) <= MOST_PACKED
        };
        if own <= MOST_PACKED && near.iter().all(is_spared) {
            near.iter().for_each(|&(other, squared)| kept[other].1 += kernel.value(squared));
            cells.entry(cell(born.position)).or_default().push(kept.len());
            kept.push((*born, own));
        }
    }
    kept.into_iter().map(|it| it.0).collect()
}

impl Simulation {
    /// Adds liquid in the next step, with new ids. Of each particle only the position, the velocity
    /// and the liquid count. The scene must give a `capacity`, and sum its densities.
    ///
    /// Give them a [`spacing`](Self::spacing) apart. One that is nearer than that to another, or
    /// than half of it to a solid, or beyond the domain or the capacity, counts in
    /// [`Stats::left_out`](crate::Stats::left_out).
    pub fn add_particles(&mut self, particles: &[Particle]) -> Result<()> {
        let place = "add_particles";
        self.check_editable(place, true)?;
        let Plan { model, units, definition, settings, .. } = &self.plan;
        if !model.openings.bring_more() {
            return Err(Error::input(
                place,
                "the scene has no room for more; give `capacity` in [solver]",
            ));
        }
        let born = |(index, particle): (usize, &Particle)| {
            let (position, velocity) =
                (DVec3::from(particle.position), DVec3::from(particle.velocity));
            let fault = if !is_sound(position) || !is_sound(velocity) {
                "its position and velocity must be numbers from -1e9 to 1e9".to_owned()
            } else if let Some(misfit) = particle.misfit(definition) {
                misfit.to_owned()
            } else if velocity.length() > 1.001 * settings.flow_speed {
                let most = settings.flow_speed;
                format!("the liquid bears only {most:.3} m/s; raise `top_speed` in [solver]")
            } else {
                let position = model.period.wrap(units.to_solver(position));
                return Ok(Born {
                    position,
                    velocity: velocity / units.spacing,
                    liquid: particle.liquid,
                });
            };
            Err(Error::input(format!("{place}, particle {index}"), fault))
        };
        let all: Vec<Born> = particles.iter().enumerate().map(born).collect::<Result<_>>()?;
        self.note_speed(all.iter().map(|it| it.velocity.length()).fold(0.0, f64::max));
        all.into_iter().for_each(|it| self.edits.add(it));
        Ok(())
    }

    /// Removes the liquid that is in `region` in the next step. The scene must sum its densities.
    pub fn remove_particles(&mut self, region: Region) -> Result<()> {
        self.check_editable("remove_particles", true)?;
        let zone = self.zone("remove_particles", region)?;
        self.edits.waiting.push(Edit::Remove(zone));
        Ok(())
    }

    /// Adds `velocity`, in m/s, to the liquid that is in `region` in the next step. That takes none
    /// beyond the speed that the liquid bears, which is at least the scene's `top_speed`.
    /// For a steady force, push by it times each frame's seconds.
    pub fn push_particles(&mut self, region: Region, velocity: [f64; 3]) -> Result<()> {
        let (place, velocity) = ("push_particles", DVec3::from(velocity));
        self.check_editable(place, false)?;
        let (zone, Plan { units, definition, settings, .. }) =
            (self.zone(place, region)?, &self.plan);
        if !is_sound(velocity) || definition.dimensions == 2 && velocity.z != 0.0 {
            return Err(Error::input(
                place,
                "the velocity must be numbers from -1e9 to 1e9, with z = 0 in 2D",
            ));
        }
        let top_speed = settings.flow_speed / units.spacing;
        let velocity = (velocity / units.spacing).clamp_length_max(1e3 * top_speed);
        self.note_speed(top_speed.min(self.totals.max_speed_squared.sqrt() + velocity.length()));
        self.edits.waiting.push(Edit::Push { zone, velocity, top_speed });
        Ok(())
    }

    /// An empty edit for each set of shaders that the scene's edits can need.
    pub(super) fn kinds_of_edit(&self) -> Vec<Edit> {
        let nowhere = Zone { center: DVec3::ZERO, half: DVec3::ZERO, radius: 0.0 };
        let allows = |changes_count| self.check_editable("", changes_count).is_ok();
        let adds = allows(true) && self.plan.model.openings.bring_more();
        let kinds =
            [adds.then(|| Edit::Add(Vec::new())), allows(false).then_some(Edit::Remove(nowhere))];
        kinds.into_iter().flatten().collect()
    }

    fn note_speed(&mut self, speed: f64) {
        let (now, tick) = (self.time(), self.plan.clock.tick_length());
        self.edits.quickened = (now + tick, speed.max(self.edits.recent_speed(now)));
    }

    fn check_editable(&self, place: &str, changes_count: bool) -> Result<()> {
        let Plan { definition, settings, .. } = &self.plan;
        let fault = if !definition.has_liquid() {
            "the scene has no liquid; give `capacity` and `spacing` in [solver] to start with none"
        } else if changes_count && settings.flooded {
            "the liquid fills its space; give `capacity` in [solver] to let it have a surface"
        } else if self.edits.waiting.len() >= MOST_WAITING {
            "too many changes are waiting; advance the simulation first"
        } else {
            return Ok(());
        };
        Err(Error::input(place, fault))
    }

    fn zone(&self, place: &str, Region(Zone { center, half, radius }): Region) -> Result<Zone> {
        let (units, is_flat) = (self.plan.units, self.plan.definition.dimensions == 2);
        let [center, half] = [center, half].map(|it| if is_flat { it.with_z(0.0) } else { it });
        if !is_sound(center)
            || !is_sound(half)
            || half.min_element() < 0.0
            || !(0.0..=1e9).contains(&radius)
        {
            let message = "the region must be of numbers up to 1e9, with `max` above `min` and no negative radius";
            return Err(Error::input(place, message));
        }
        Ok(Zone {
            center: units.to_solver(center),
            half: half / units.spacing,
            radius: radius / units.spacing,
        })
    }

    /// A step with the edits before its sort, so that its densities and forces are of their result.
    pub(super) fn run_with_edits(&mut self, stages: &[Stage], step: Step) -> Result<()> {
        let (before, after) =
            stages.split_at(stages.iter().take_while(|it| **it != Stage::Sort).count());
        self.solver.run(before, &[step])?;
        for edit in self.edits.take(&self.plan.model) {
            if let Edit::Add(_) = edit {
                self.solver.run(&[Stage::Sort], &[step])?;
            }
            self.solver.edit(&edit)?;
        }
        self.solver.run(after, &[step])
    }
}
