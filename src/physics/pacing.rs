//! The time step, and whether viscosity is solved for. In SI. `docs/method.md` gives the reasons.

use glam::DVec3;

use super::bodies::give;
use super::contact::NEAREST_FRICTION;
use super::thick::MOST_STIFFNESS;
use super::{Effort, Implicit, Kernel, Liquid, PairSums, Settings, Units};
use crate::scene::{Definition, Method, ViscosityMethod};

/// The part of the linear stability limit that a step uses. The rest is for disorder, walls and
/// the stiffening of compressed liquid.
const SAFETY: f64 = 0.5;
/// Spacings that the fastest expected particle may move in a step.
const LONGEST_MOVE: f64 = 0.5;
/// And that a solid may: less than the clearance, so that it passes no particle.
pub const LONGEST_WALL_MOVE: f64 = 0.2;
/// With DFSPH: the part of the kernel's width that the fastest particle may move in a step, at
/// most these spacings, and down to this compression. The error of its straight path grows with the
/// square of that.
const SOLVED_MOVE: f64 = 0.22;
const LONGEST_SOLVED_MOVE: f64 = 0.4;
const SOLVED_COMPRESSION: f64 = 1e-3;
/// That error is greatest at walls, so it weighs more in liquid of fewer layers than this.
const SOLVED_LAYERS: f64 = 32.0;
/// The mean compression in the step in which a compact body of liquid meets a wall, over the square
/// of the spacings that it moves.
const LANDING_COMPRESSION: f64 = 0.2;
/// The squared frequency of a body on the liquid around it, over its `give` and that of the
/// lattice. Light bodies diverge at about a quarter of this, which is twice the step.
const BODY_STIFFNESS: f64 = 0.5;
/// The spacings that a body may fall from rest in a step, times two. It sinks into nothing then.
const LONGEST_DROP: f64 = 0.002;
/// The most iterations of each solve, for each spacing that sound would travel in a step.
const ITERATIONS_PER_SPACING: [f64; 2] = [1.0, 3.0];
/// What a step of each method costs, in sweeps of the viscosity solve.
const STEP_COSTS: [f64; 2] = [4.0, 10.0];

/// What set the time step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepLimit {
    Sound,
    Viscosity,
    Speed,
    LightBody,
    BodySpeed,
    BallSpeed,
    Contacts,
    Springs,
    Drag,
    Gravitation,
    Frame,
    Given,
}

impl StepLimit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sound => "sound speed",
            Self::Viscosity => "viscosity",
            Self::Speed => "particle speed",
            Self::LightBody => "light body",
            Self::BodySpeed => "body speed",
            Self::BallSpeed => "ball speed",
            Self::Contacts => "resting contacts",
            Self::Springs => "springs",
            Self::Drag => "drag",
            Self::Gravitation => "gravitation",
            Self::Frame => "frame rate",
            Self::Given => "given",
        }
    }
}

/// What a step is found from, besides the settings.
pub struct Pacing<'a> {
    pub definition: &'a Definition,
    pub units: Units,
    pub liquid: Liquid,
    /// Of the particles, with those that will be poured.
    pub count: usize,
    pub wall_speed: f64,
    pub impact_speed: f64,
}

impl Pacing<'_> {
    /// The settings with their step, by the scene's `viscosity_method` or else by the one that
    /// gets through a second sooner.
    pub fn cheapest(&self, settings: Settings) -> Settings {
        let Definition { solver, output, .. } = self.definition;
        let [explicit, implicit] = [false, true].map(|it| self.paced(settings, it));
        let cost = |it: &Settings| {
            let sweeps = it.implicit.map_or(0.0, |it| f64::from(it.sweeps + 2));
            let step = it.longest_step.min(it.stable_step).min(1.0 / output.fps);
            (STEP_COSTS[solver.method as usize] + sweeps) / step
        };
        match solver.viscosity_method {
            _ if !self.definition.has_liquid() => explicit,
            ViscosityMethod::Auto if cost(&implicit) < cost(&explicit) => implicit,
            ViscosityMethod::Implicit => implicit,
            _ => explicit,
        }
    }

    fn paced(&self, mut settings: Settings, is_implicit: bool) -> Settings {
        let Self { definition, units, ref liquid, .. } = *self;
        let (solver, spacing) = (&definition.solver, units.spacing);
        let (solves, sound_speed) = (solver.method == Method::Dfsph, settings.sound_speed);
        let has_friction = definition.solids.have_friction();
        let gives = definition.bodies.iter().map(|body| give(body, definition, units));
        let [frequency, viscous, other] = fastest_rates(liquid, has_friction, 0.0);
        let felt = if is_implicit { viscous / MOST_STIFFNESS } else { viscous };
        // The step is stable while (ω dt)² + 2 γ dt < 4.
        let stable = |[frequency, _, other]: [f64; 3]| match definition.has_liquid() {
            true => SAFETY * 4.0 / (felt.max(other) + felt.max(other).hypot(2.0 * frequency)),
            false => f64::INFINITY,
        };
        let give = gives.fold(0.0, f64::max);
        let with_bodies = fastest_rates(liquid, has_friction, give);
        let mut oscillating = stable(with_bodies);
        let mut is_body_limited = oscillating < stable([frequency, viscous, other]);
        let mut is_viscous = 2.0 * felt.max(other) > frequency;
        let is_given = solver.time_step.or(solver.cfl).is_some();
        settings.scheme = settings.scheme.map(|it| it.with_limits(give, felt.max(with_bodies[2])));
        let scheme = settings.scheme.filter(|_| definition.has_liquid());
        if let Some(scheme) = scheme {
            // A step that is not given is shortened for the measured speed in each tick.
            let speed = f64::from(is_given) * settings.flow_speed / spacing;
            oscillating = scheme.compute_stable_step(liquid.sound_speed, speed);
            is_body_limited = scheme.body_factor > 1.0 || with_bodies[2] * oscillating > 0.75;
            is_viscous =
                oscillating * scheme.compute_acoustic_rate(liquid.sound_speed, speed) < 0.5;
        }
        let mut of_bodies = f64::INFINITY;
        if !definition.bodies.is_empty() {
            of_bodies = spacing * LONGEST_WALL_MOVE / settings.flow_speed;
        }
        if !definition.has_liquid() && !definition.bodies.is_empty() {
            of_bodies =
                of_bodies.min((LONGEST_DROP * spacing / definition.gravity.length()).sqrt());
        }
        let walled = (spacing * LONGEST_WALL_MOVE / self.wall_speed).min(of_bodies);
        let moving = |spacings: f64| match solves {
            // Light particles bear the pressure of the heavy liquid, which would shake them.
            true => {
                walled.min(spacing * spacings / (definition.quickening() * settings.flow_speed))
            }
            false if scheme.is_some() && !is_given => walled,
            false => walled.min(spacing * spacings / settings.top_speed),
        };
        let safe_move = match solves {
            true => solved_move(&liquid.kernel, solver.compression, self.count),
            false => LONGEST_MOVE,
        };
        let by_cfl = |cfl: f64| match solves {
            true => oscillating.min(moving(cfl * solver.support)),
            false => cfl * (solver.support * spacing) / sound_speed,
        };
        let (given, mut moving) = (solver.time_step.or(solver.cfl.map(by_cfl)), moving(safe_move));
        if solves {
            let landing = (solver.compression / LANDING_COMPRESSION).sqrt();
            moving = moving.min(spacing * landing / self.impact_speed);
        }
        settings.stable_step = oscillating.min(moving);
        settings.longest_step = given.unwrap_or(settings.stable_step);
        settings.limit = match given {
            _ if settings.longest_step * definition.output.fps > 1.0 => StepLimit::Frame,
            Some(_) => StepLimit::Given,
            None if of_bodies <= settings.stable_step => StepLimit::BodySpeed,
            None if moving < oscillating => StepLimit::Speed,
            None if is_body_limited => StepLimit::LightBody,
            None if is_viscous => StepLimit::Viscosity,
            None => StepLimit::Sound,
        };
        let step = settings.longest_step.min(1.0 / definition.output.fps);
        settings.implicit = is_implicit.then(|| Implicit::new(viscous, step));
        if scheme.is_some() && !is_given {
            settings.longest_move = Some(LONGEST_MOVE * solver.support);
        }
        if solves {
            let longest_move = solver.cfl.map_or(safe_move, |cfl| cfl * solver.support);
            settings.longest_move = solver.time_step.is_none().then_some(longest_move);
            // An iteration carries the pressure about as far as a step of WCSPH does.
            let most = |each: f64| (each * (sound_speed * step / spacing).clamp(3.0, 100.0)) as u32;
            settings.effort = Effort { least: 1, most: ITERATIONS_PER_SPACING.map(most) };
        }
        settings
    }
}

/// The spacings that the fastest particle may move in a step of DFSPH.
fn solved_move(kernel: &Kernel, compression: f64, particles: usize) -> f64 {
    let root = 1.0 / kernel.dimensions as f64;
    let (width, layers) = (kernel.value(0.0_f64).powf(-root), (particles.max(1) as f64).powf(root));
    let allowed = compression * (layers / SOLVED_LAYERS).min(1.0);
    (SOLVED_MOVE * width).min(LONGEST_SOLVED_MOVE) * (allowed / SOLVED_COMPRESSION).sqrt().min(1.0)
}

/// Bounds for any wave along the seeding lattice, and for a body with this `give` in it: on the
/// frequency, on the decay by viscosity, and on the decay of the body's slip.
fn fastest_rates(liquid: &Liquid, has_friction: bool, give: f64) -> [f64; 3] {
    let gradient = |r: f64| liquid.kernel.gradient(r * r);
    let (mut slopes, mut opposed) = (0.0, PairSums::new(0.0));
    for point in liquid.kernel.lattice().filter(|point| *point != DVec3::ZERO) {
        let gradient = gradient(point.length());
        slopes -= gradient * point.x.abs();
        opposed.add(liquid, point.into(), [2.0, 0.0, 0.0], [0.0; 2], (gradient, None));
    }
    // A narrow kernel is far steeper between the lattice's points, where two particles collide.
    let steepest =
        [0.5, 0.625, 0.75].map(|r| -2.0 * gradient(r) * r).into_iter().fold(slopes, f64::max);
    // A wall pushes with about the slopes of all the neighbours.
    let friction = f64::from(has_friction) * liquid.viscosity * slopes / NEAREST_FRICTION;
    let frequency = if liquid.projection.is_some() { 0.0 } else { steepest * liquid.sound_speed };
    [
        frequency * (BODY_STIFFNESS * give).max(1.0).sqrt(),
        friction - opposed.acceleration[0],
        give * friction,
    ]
}
