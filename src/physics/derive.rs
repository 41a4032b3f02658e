//! Sound speed, viscosity and tension, from the scene and its particles at the start. In SI.
//! `docs/method.md` gives the reasons.

use super::fall::{EARTH_GRAVITY, Fall, Stirring, streaming_speed};
use super::pacing::{Pacing, StepLimit};
use super::{
    Effort, Implicit, Kernel, Liquid, MEAN_COMPRESSION_TARGET, Mixture, Projection, Scheme,
    SoundSpeedRange, State, Substance, Tension, Units, compute_bulk_mach_number,
};
use crate::scene::NEGLIGIBLE_BOND;
use crate::scene::{Definition, Method};

/// The mean compression of a compact body of liquid that hits a wall, over its Mach number.
pub const IMPACT_COMPRESSION: f64 = 0.4;
/// The head that a liquid's cohesion counts as, over its pressure. A curved surface adds to that.
const CLINGING: f64 = 1.5;

/// Of the sound speed that the liquid needs at the start: what it may fall to, unless it is at rest.
const MIN_SOUND_SPEED_FRACTION: f64 = 0.7;
/// Spacings of depth whose pressure even weightless liquid is made stiff enough for.
const MIN_DEPTH: f64 = 2.0;

/// The corrected scheme's lowest viscosity with surface tension, over √(σ Δ / ρ). With less, a drop's
/// oscillation grows.
const CAPILLARY_VISCOSITY: f64 = 0.1;

/// The state in which the liquid starts.
#[derive(Clone, Copy, Debug, Default)]
pub struct InitialCondition {
    /// It has no free surface.
    pub flooded: bool,
    pub at_rest: bool,
    /// In Pa.
    pub mean_pressure: f64,
    /// In m/s, in a run that continues another.
    pub speed: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// In the lightest liquid; the lowest, if it follows the flow. With DFSPH, the one that would
    /// hold the same compression.
    pub sound_speed: f64,
    /// `None` if the sound speed is fixed.
    pub sound_speed_range: Option<SoundSpeedRange>,
    /// With the corrected scheme.
    pub scheme: Option<Scheme>,
    /// Kinematic: the thinnest liquid's own, or the artificial one that replaces it.
    pub viscosity: f64,
    /// These three are in solver units.
    pub mixture: Mixture,
    pub implicit: Option<Implicit>,
    pub tension: Option<Tension>,
    /// The liquid has no free surface.
    pub flooded: bool,
    /// Solids move, but neither push the liquid nor drag it.
    pub motion_is_unfelt: bool,
    /// The speed of the liquid after a fall to the lowest solid, with what drives it besides.
    pub flow_speed: f64,
    /// The speed of the liquid after the longest fall that the scene allows.
    pub top_speed: f64,
    /// The longest step that is safe.
    pub stable_step: f64,
    /// The longest step to take: the safe one, unless the scene says otherwise.
    pub longest_step: f64,
    pub limit: StepLimit,
    /// If the step follows the flow: the spacings that the fastest particle may move in one.
    pub longest_move: Option<f64>,
    /// The same for the fastest ball or node.
    pub longest_bead_move: Option<f64>,
    pub effort: Effort,
}

impl Settings {
    pub fn derive(
        definition: &Definition,
        units: Units,
        states: &[State],
        initial: InitialCondition,
    ) -> Self {
        let InitialCondition { flooded, speed: present_speed, .. } = initial;
        let (solver, spacing) = (&definition.solver, units.spacing);
        let kernel = Kernel::new(solver.kernel, definition.dimensions, solver.support);
        let tension = tension_of(definition, &kernel, spacing, flooded);
        let cohesion = |it: &crate::scene::Liquid| {
            tension.map_or(0.0, |tension| it.surface_tension / (tension.depth * spacing))
        };
        let clinging =
            definition.liquids.iter().map(|it| cohesion(it) / it.density).fold(0.0, f64::max);
        let fall = Fall::new(definition, units, states)
            .at_least(present_speed.max(definition.asked_speed()));
        let fall = fall.with_head(CLINGING * clinging);
        let stirring = Stirring::new(definition);
        let driven =
            stirring.dragging_speed.max(2.0 * stirring.pushing_speed) + streaming_speed(definition);
        let head = fall.head + driven * driven;
        let follows_flow = solver.continuity
            && definition.has_liquid()
            && [solver.sound_speed, solver.time_step, solver.cfl] == [None; 3];
        let slowest_sound = solver.sound_speed.unwrap_or_else(|| {
            if follows_flow {
                return compute_min_sound_speed(definition, spacing, initial, clinging);
            }
            let under_load = |head: f64| (head / solver.compression).sqrt();
            let on_impact = |speed: f64| IMPACT_COMPRESSION * speed / solver.compression;
            // A wall loads the liquid as gravity does, unless it is so sudden that it is an impact.
            let length = definition.extent().size().max_element();
            let shaken = under_load(stirring.acceleration * length)
                .min(on_impact(2.0 * stirring.pushing_speed));
            under_load(head).max(on_impact(fall.impact_speed)).max(shaken)
        });
        // DFSPH has no sound to damp, and takes the viscosity of a liquid that compresses by 1%.
        let signal_speed =
            if solver.method == Method::Dfsph { 10.0 * head.sqrt() } else { slowest_sound };
        let artificial =
            solver.artificial_viscosity * 0.5 * (solver.support * spacing) * signal_speed
                / (2.0 * (definition.dimensions as f64 + 2.0));
        let compute_viscosity = |it: &crate::scene::Liquid| {
            let (head, weight) = (cohesion(it) / it.density, definition.gravity.length() * spacing);
            // It fades with the Bond number of a spacing, where capillary waves no longer matter.
            let capillary =
                CAPILLARY_VISCOSITY * spacing * head.powf(1.5) / (head + weight).max(1e-300);
            it.kinematic_viscosity.max(if solver.continuity { capillary } else { artificial })
        };
        let substance = |it: &crate::scene::Liquid| Substance {
            mass: it.density / units.density,
            viscosity: it.density / units.density * compute_viscosity(it) / (spacing * spacing),
            cohesion: cohesion(it) / (units.density * spacing * spacing),
        };
        let is_free_drop = definition.solids.0.is_empty()
            && definition.liquids.iter().any(|it| cohesion(it) > 0.0);
        let top_speed = fall.top_speed + driven;
        let max_head = definition.gravity.abs().dot(definition.extent().size()) + top_speed.powi(2);
        // A nozzle in a full container would raise the pressure, and so the sound speed, up to this.
        let margin = if definition.emitters.is_empty() { 2.0 } else { 0.5 };
        let max_pressure = margin * max_head * (definition.quickening() / spacing).powi(2);
        let settings = Self {
            sound_speed_range: follows_flow.then_some(SoundSpeedRange {
                max_pressure,
                first_impact_speed: definition.quickening() * fall.impact_speed / spacing,
            }),
            scheme: solver.continuity.then(|| Scheme::new(&kernel, solver, is_free_drop)),
            sound_speed: definition.quickening() * slowest_sound,
            viscosity: definition.liquids.iter().map(compute_viscosity).fold(f64::MAX, f64::min),
            mixture: Mixture::new(&definition.liquids.iter().map(substance).collect::<Vec<_>>()),
            implicit: None,
            tension,
            flooded,
            motion_is_unfelt: driven < 1e-3 * stirring.speed,
            flow_speed: (2.0 * fall.head).sqrt().hypot(driven),
            top_speed,
            stable_step: 0.0,
            longest_step: 0.0,
            limit: StepLimit::Sound,
            longest_move: None,
            longest_bead_move: None,
            effort: Effort::NONE,
        };
        let count =
            states.len() + (definition.poured_volume() * units.density / units.mass) as usize;
        let pacing = Pacing {
            definition,
            units,
            liquid: settings.liquid(definition, kernel, spacing),
            count,
            wall_speed: stirring.speed,
            impact_speed: fall.impact_speed,
        };
        pacing.cheapest(settings)
    }

    pub fn follows_flow(&self) -> bool {
        self.longest_move.or(self.longest_bead_move).is_some()
    }

    /// In solver units.
    pub fn liquid(&self, definition: &Definition, kernel: Kernel, spacing: f64) -> Liquid {
        let (solver, sound_speed) = (&definition.solver, self.sound_speed / spacing);
        Liquid {
            kernel,
            scheme: self.scheme,
            flooded: self.flooded,
            projection: (solver.method == Method::Dfsph)
                .then(|| Projection::new(&kernel, solver.compression)),
            gravity: definition.gravity / spacing,
            sound_speed,
            mixture: self.mixture,
            viscosity: self.mixture.quickest_viscosity(),
            implicit: self.implicit,
            tension: self.tension,
        }
    }
}

/// In the heaviest liquid, where the sound speed follows the flow. `cohesion_head` is in J/kg.
fn compute_min_sound_speed(
    definition: &Definition,
    spacing: f64,
    initial: InitialCondition,
    cohesion_head: f64,
) -> f64 {
    let (compression, gravity) = (definition.solver.compression, definition.gravity.length());
    let min_head = MIN_DEPTH * spacing * if gravity > 0.0 { gravity } else { EARTH_GRAVITY };
    let head = (initial.mean_pressure / definition.densities()[1] + cohesion_head).max(min_head);
    let jets = definition.emitters.iter().map(|emitter| emitter.speed.top_speed());
    let walls = definition.solids.0.iter().map(|solid| solid.surface_velocity.length());
    let for_speed = jets.chain(walls).fold(0.0, f64::max) / compute_bulk_mach_number(compression);
    let fraction = if initial.at_rest { 1.0 } else { MIN_SOUND_SPEED_FRACTION };
    (fraction * (head / (MEAN_COMPRESSION_TARGET * compression)).sqrt()).max(for_speed)
}

/// `None` if no liquid has a surface, or if gravity outweighs the tension even within a spacing.
fn tension_of(
    definition: &Definition,
    kernel: &Kernel,
    spacing: f64,
    flooded: bool,
) -> Option<Tension> {
    let weight = definition.period().across(definition.gravity).length() * spacing * spacing;
    let counts =
        |it: &crate::scene::Liquid| NEGLIGIBLE_BOND * it.surface_tension > it.density * weight;
    (definition.liquids.iter().any(counts) && (!flooded || definition.liquids.len() > 1)).then(
        || match definition.solver.continuity {
            true => Tension { depth: 1.0, ..Tension::default() },
            false => Tension::new(kernel),
        },
    )
}
