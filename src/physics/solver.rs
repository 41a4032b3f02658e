//! The order of a step, and what each backend provides to walk it.

use std::time::Instant;

use glam::DVec3;

use super::{
    Acoustics, Awaited, BeadState, BeadTotals, BodyState, Edit, Effort, Extras, FlowSums, Hand,
    Kept, Model, Poured, Query, Samples, Snapshot, Wanted,
};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Moves the free bodies, finds their contacts, and lists where the solids are.
    Solids,
    /// Moves the balls, nodes and sparks, and sorts them into their grid.
    Beads,
    /// Hashes the particles to the grid, and drops those that left the domain.
    Sort,
    /// Finds the density, and from it the pressure.
    Density,
    /// The acceleration from pressure, viscosity, tension, walls and beads; diffusion and shifting.
    Forces,
    /// In thick liquids: gives `Forces` the friction of the velocities that the next step will have.
    Viscosity,
    /// With DFSPH: the two solves, which correct what `Forces` found with the last step's pressure.
    Pressure,
    /// Emitters, gravity, motion, the guard against leaks, and drains.
    Integrate,
}

impl Stage {
    /// A step ends as the start does, so densities and forces belong to the present positions.
    pub fn of_step(model: &Model) -> Vec<Self> {
        let all = [
            Self::Beads,
            Self::Integrate,
            Self::Sort,
            Self::Density,
            Self::Forces,
            Self::Viscosity,
            Self::Pressure,
        ];
        Self::after_solids(model, &all)
    }

    /// What makes new particles ready for a step.
    pub fn of_start(model: &Model) -> Vec<Self> {
        Self::of_step(model).into_iter().filter(|stage| *stage != Self::Integrate).collect()
    }

    /// Those that the scene has, after `Solids` if it has that. Each new step must begin with it.
    pub fn after_solids(model: &Model, stages: &[Self]) -> Vec<Self> {
        let is_there = |stage: &Self| match stage {
            Self::Solids => model.places_solids(),
            Self::Beads => model.beads.any(),
            Self::Viscosity if model.liquid.implicit.is_none() => false,
            Self::Pressure if model.liquid.projection.is_none() => false,
            _ => !model.is_dry,
        };
        [&[Self::Solids], stages].concat().into_iter().filter(is_there).collect()
    }

    /// Whether the backends count it in `Totals::steps`.
    pub fn is_counted(self, purpose: Purpose) -> bool {
        matches!(self, Self::Forces | Self::Pressure)
            || self == Self::Beads && purpose == Purpose::Flow
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Solids => "solids",
            Self::Beads => "beads",
            Self::Sort => "sort",
            Self::Density => "density",
            Self::Forces => "forces",
            Self::Viscosity => "viscosity",
            Self::Pressure => "pressure",
            Self::Integrate => "integrate",
        }
    }
}

/// One step of velocity Verlet. Between steps the stored velocities are half a step behind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub dt: f64,
    /// The time over which the acceleration acts: half of the last step, and half of this one.
    pub kick: f64,
    /// The step for which pressure and viscosity are solved. The next tick's may differ a little.
    pub ahead: f64,
    /// At its end.
    pub time: f64,
    /// What a failure in it is reported with.
    pub number: u32,
    pub purpose: Purpose,
    pub effort: Effort,
    pub hand: Hand,
    pub acoustics: Acoustics,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// No time passes: the particles keep their positions and their pressures.
    Start,
    Flow,
    /// Pressure alone moves the particles, without inertia, and their velocities stay.
    Easing,
    /// The walls stand still, and the liquid keeps only the fraction `keep` of its velocity. While
    /// it `levels`, its volume is driven to the rest volume.
    Settling {
        keep: f64,
        levels: bool,
    },
}

/// One particle, in solver units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    /// Its id and its liquid, as `Mixture` packs them.
    pub tag: u32,
    pub position: DVec3,
    pub velocity: DVec3,
    /// Density over rest density, less 1, as the last `Density` found it.
    pub density_offset: f64,
    /// With the corrected scheme: the pressure. With DFSPH: p / ρ².
    pub memory: f64,
    /// With the corrected scheme on the CPU: Σ W and the solids' fraction, for drawing.
    pub concentration: f64,
}

/// What `Forces` finds for one particle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rates {
    /// Without gravity.
    pub acceleration: DVec3,
    /// What the next step adds to the memory: diffusion, or less the density solve's pressure.
    pub memory: f64,
    /// The velocity with which shifting moves the particle through the liquid.
    pub shift: DVec3,
    /// 1 − θ: 0 at a free surface and in a new particle, and 1 inside the liquid. The sort moves it.
    pub interior: f64,
}

/// Sums and maxima over the living particles, in solver units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub particles: u64,
    /// The next two are weighted by it.
    pub mass: f64,
    pub position: DVec3,
    pub speed_squared: f64,
    pub compression: f64,
    pub max_speed_squared: f64,
    pub max_compression: f64,
    /// With the corrected scheme.
    pub flow: FlowSums,
    pub beads: BeadTotals,
    pub poured: Poured,
    /// The counted stages that have run to their end.
    pub steps: u32,
    /// Those of all solves of DFSPH so far, or the attempts of the adaptive step. It wraps around.
    pub iterations: u32,
    /// The first thing that went wrong, and the number of its step.
    pub failure: Option<(Failure, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    TooFast,
    /// More particles around one cell than a shader may loop over.
    Crowded,
}

/// A fingerprint of a set of particles, whatever their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Neighbours {
    pub count: u32,
    pub checksum: u32,
}

pub trait Solver: Send {
    /// Walks `stages` once for each step. The work may still be under way when this returns.
    fn run(&mut self, stages: &[Stage], steps: &[Step]) -> Result<()>;

    /// Walks `stages` for one step. Returns the seconds that each took, if the backend can tell.
    fn run_timed(&mut self, stages: &[Stage], step: Step) -> Result<Option<Vec<f64>>> {
        let timed = |&stage: &Stage| {
            let start = Instant::now();
            self.run(&[stage], &[step]).map(|()| Some(start.elapsed().as_secs_f64()))
        };
        stages.iter().map(timed).collect()
    }

    /// How many such steps are safe to send at once; `None` if `run` does the work itself.
    fn most_steps_at_once(&self, _stages: &[Stage], _step: &Step) -> Option<u64> {
        None
    }

    /// Asks for the totals as they are after all that has been run so far.
    fn request_totals(&mut self) -> Result<()>;

    /// Whether `take_totals` would not have to wait.
    fn has_totals(&self) -> Result<bool> {
        Ok(true)
    }

    /// Waits for the oldest totals that were asked for; `None` if there are none.
    fn take_totals(&mut self) -> Result<Option<Totals>>;

    /// Asks for what the probes need, as it is after all that has been run so far.
    fn request_samples(&mut self, query: &Query) -> Result<()>;

    /// Waits for the oldest samples that were asked for; `None` if there are none.
    fn take_samples(&mut self) -> Result<Option<Samples>>;

    /// The living particles, in the order in which they are stored.
    fn states(&mut self) -> Result<Vec<State>>;

    /// What the last `Forces` found, in the order of `states`.
    fn rates(&mut self) -> Result<Vec<Rates>>;

    /// The particles that the grid finds within each one's kernel, in the order of `states`.
    fn neighbours(&mut self) -> Result<Vec<Neighbours>>;

    /// The free bodies, as they are after all that has been run so far.
    fn bodies(&mut self) -> Result<Vec<BodyState>>;

    /// The same for the beads, by id.
    fn beads(&mut self) -> Result<Vec<BeadState>>;

    /// Starts to read back what is there after all that has been run so far.
    fn awaited(&mut self, wanted: Wanted) -> Result<Awaited> {
        let mut snapshot = Snapshot { bodies: self.bodies()?, ..Snapshot::default() };
        if let Some(query) = wanted.query {
            self.request_samples(query)?;
            snapshot.samples = self.take_samples()?.unwrap_or_default();
        }
        if wanted.particles {
            (snapshot.states, snapshot.rates) = (self.states()?, self.rates()?);
        }
        if wanted.beads {
            snapshot.beads = self.beads()?;
        }
        let mut snapshot = Some(snapshot);
        Ok(Box::new(move || Ok(snapshot.take())))
    }

    /// Compiles now what such edits, and queries of this size, would when they first come.
    fn prepare(&mut self, _edits: &[Edit], _query: &Query) -> Result<()> {
        Ok(())
    }

    /// After `Integrate`, and before `Sort`.
    fn edit(&mut self, edit: &Edit) -> Result<()>;

    fn extras(&mut self) -> Result<Extras>;

    /// Takes over what a backend held. This one has the same particles, sorted and in the order
    /// of `kept`, and has placed the same bodies.
    fn restore(&mut self, kept: &Kept) -> Result<()>;

    /// Memory held between steps.
    fn bytes(&self) -> u64;
}

impl Purpose {
    pub fn holds_bodies(self) -> bool {
        matches!(self, Self::Easing | Self::Settling { .. })
    }
}

impl Step {
    /// Before any step, with no time for the pressure to act in.
    pub const START: Self = Self {
        dt: 0.0,
        kick: 0.0,
        ahead: 0.0,
        time: 0.0,
        number: 0,
        purpose: Purpose::Start,
        effort: Effort::NONE,
        hand: Hand::IDLE,
        acoustics: Acoustics::INITIAL,
    };

    /// How far the stored velocities are behind after it.
    pub fn lag(&self) -> f64 {
        0.5 * self.wall_span()
    }

    /// The span over which the solids' speeds are found; zero while they are held still.
    pub fn wall_span(&self) -> f64 {
        if self.purpose == Purpose::Flow { self.dt } else { 0.0 }
    }

    /// The time over which the continuity equation is integrated.
    pub fn get_elapsed_time(&self) -> f64 {
        if self.purpose == Purpose::Start { 0.0 } else { self.dt }
    }

    /// The part of its velocity that a particle keeps.
    pub fn keep(&self) -> f64 {
        match self.purpose {
            Purpose::Start | Purpose::Flow => 1.0,
            Purpose::Easing => 0.0,
            Purpose::Settling { keep, .. } => keep,
        }
    }
}

impl State {
    /// With its velocity brought up to the end of `step`.
    pub fn caught_up(self, rates: &Rates, gravity: DVec3, step: &Step) -> Self {
        Self { velocity: self.velocity + step.lag() * (rates.acceleration + gravity), ..self }
    }
}

impl Totals {
    /// With one more particle, as it is at the end of `step`.
    #[inline(always)]
    pub fn including(self, (model, step): (&Model, &Step), state: State, rates: &Rates) -> Self {
        let liquid = &model.liquid;
        let (state, substance) =
            (state.caught_up(rates, liquid.gravity, step), liquid.mixture.of(state.tag));
        let mass = substance.mass;
        let flow = liquid.scheme.map(|_| {
            let speed_squared = mass * state.velocity.distance_squared(model.frame_velocity);
            FlowSums::new(speed_squared, state.memory, rates.interior, liquid.sound_speed)
        });
        let (speed_squared, compression) = (state.velocity.length_squared(), state.density_offset);
        self.plus(Self {
            particles: 1,
            mass,
            position: mass * state.position,
            speed_squared: mass * speed_squared,
            compression: compression.max(0.0),
            max_speed_squared: speed_squared,
            max_compression: compression,
            flow: flow.unwrap_or_default(),
            ..self
        })
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            particles: self.particles + other.particles,
            mass: self.mass + other.mass,
            position: self.position + other.position,
            speed_squared: self.speed_squared + other.speed_squared,
            compression: self.compression + other.compression,
            max_speed_squared: self.max_speed_squared.max(other.max_speed_squared),
            max_compression: self.max_compression.max(other.max_compression),
            flow: self.flow.merge(other.flow),
            ..self
        }
    }

    /// The greatest of the liquid, and the greatest that a bead has or can soon be given.
    pub fn max_speeds(&self, model: &Model) -> [f64; 2] {
        let speed = self.beads.max_speed_squared.sqrt();
        [
            self.max_speed_squared.sqrt(),
            speed * model.beads.speed_gain(speed.max(1e-30), self.beads.kinetic_energy),
        ]
    }

    pub fn mean_compression(&self) -> f64 {
        self.compression / self.particles.max(1) as f64
    }
}

impl Neighbours {
    pub fn including(self, id: u32) -> Self {
        let mixed = id.wrapping_add(1).wrapping_mul(0x9e37_79b1);
        let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca77);
        Self { count: self.count + 1, checksum: self.checksum.wrapping_add(mixed) }
    }
}
