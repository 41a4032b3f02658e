//! The step that the beads allow. `docs/mechanics-method.md` gives the reasons.

use super::fall::Stirring;
use super::integrator::LONGEST_IMPLICIT_TURN;
use super::pacing::StepLimit;
use super::{BeadState, Beads, Settings, Units};
use crate::scene::{Definition, Integrator, Kind, Link, Make, Style};

/// Of the stable limit of the stiffest wave in a fabric.
const SAFETY: f64 = 0.8;
/// Radians of a spring's swing or of the tightest orbit, and the part of its speed that drag takes.
const RESOLVED: f64 = 0.1;
/// Implicit Euler takes this many of a fabric's explicit steps at once.
const IMPLICIT_GAIN: f64 = 8.0;
/// g dt² over the radius, for each ball that the lowest carries. It then sinks in by about 1% of
/// its diameter.
const SINKING: f64 = 0.015;
const MOST_MASS_RATIO: f64 = 1e4;
const MOST_SPEED_GAIN: f64 = 8.0;
/// Radii that a spark may move among solids.
const LONGEST_SPARK_MOVE: f64 = 8.0;
/// The step of what sets no limit.
const NEVER: f64 = f64::INFINITY;

impl Beads {
    /// Gershgorin's bounds on the frequency and the rate of decay of any wave in the links.
    pub fn fastest_rates(&self, states: &[BeadState]) -> (f64, f64) {
        let linked = states.iter().enumerate().filter(|_| !self.links.is_empty());
        let (squared, decay) = linked.fold((0.0_f64, 0.0_f64), |most, (id, state)| {
            let ends = |link: &Link| {
                if self.kind(&states[link.other as usize]).is_pinned { 1.0 } else { 2.0 }
            };
            let sum = |part: fn(&Link) -> f64| {
                self.kind(state).inverse_mass()
                    * self.links_of(id).iter().map(|it| ends(it) * part(it)).sum::<f64>()
            };
            (most.0.max(sum(|it| it.stiffness)), most.1.max(sum(|it| it.damping)))
        });
        (squared.sqrt(), decay)
    }

    /// How many times the greatest speed an impact can give a lighter ball. `kinetic_energy` is of all.
    pub fn speed_gain(&self, speed: f64, kinetic_energy: f64) -> f64 {
        let (least, most) = self
            .free_balls()
            .fold((f64::MAX, 0.0), |(least, most), it| (it.mass.min(least), it.mass.max(most)));
        // The lists allow for a gain of two.
        (most / least)
            .cbrt()
            .min(0.5 * (2.0 * kinetic_energy / least).sqrt() / speed)
            .clamp(1.0, MOST_SPEED_GAIN)
    }

    /// Of any that is tangible, from gravity and buoyancy.
    pub fn most_weight(&self) -> f64 {
        self.kinds
            .iter()
            .filter(|it| it.is_tangible())
            .map(|it| it.weight.abs())
            .fold(0.0, f64::max)
    }

    /// The longest step with which the links stay bounded.
    fn stable_for_links(&self, states: &[BeadState]) -> f64 {
        let (frequency, decay) = self.fastest_rates(states);
        let explicit = SAFETY * 4.0 / (decay + decay.hypot(2.0 * frequency));
        // It feeds every wave, so its damping must take out more.
        let of_fabrics = (self.balls..self.tangible).flat_map(|id| self.links_of(id));
        let damping_time =
            of_fabrics.map(|it| it.damping / it.stiffness).fold(f64::INFINITY, f64::min);
        match self.integrator {
            Integrator::Midpoint => {
                explicit.min(SAFETY * (4.0 * damping_time / frequency.powi(2)).cbrt())
            }
            _ => explicit,
        }
    }

    /// Of each spring that the scene gives: its frequency or its rate of decay, and the speed that
    /// it can give a ball. The greatest of each.
    fn of_springs(&self, definition: &Definition, states: &[BeadState]) -> (f64, f64) {
        let is_spring = |line: &&[u32; 3]| {
            matches!(definition.assembly.things[line[2] as usize].make, Make::Spring(_))
        };
        let rates = self.figure.lines.iter().filter(is_spring).flat_map(|&[from, to, _]| {
            let ends = [from, to].map(|id| &states[id as usize]);
            let lightness: f64 = ends.iter().map(|it| self.kind(it).inverse_mass()).sum();
            self.links_of(from as usize).iter().filter(move |it| it.other == to).map(move |link| {
                let frequency = (lightness * link.stiffness).sqrt();
                (
                    frequency.max(lightness * link.damping),
                    frequency * link.stretch(ends[0].position.distance(ends[1].position)).abs(),
                )
            })
        });
        rates.fold((0.0, 0.0), |most, it| (most.0.max(it.0), most.1.max(it.1)))
    }

    fn for_drag(&self, gravity: f64, speed: f64) -> f64 {
        let wind = self.medium.wind.length() * (1.0 + self.medium.gusts);
        let longest = |kind: &Kind| {
            let terminal = (kind.quadratic_drag * gravity * kind.weight.abs()).sqrt();
            let rate = kind.linear_drag + 2.0 * (kind.quadratic_drag * (speed + wind) + terminal);
            (if kind.style == Style::Ball { RESOLVED } else { 0.5 }) / rate
        };
        self.kinds.iter().filter(|it| !it.is_pinned).map(longest).fold(NEVER, f64::min)
    }

    fn free_balls(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.iter().filter(|it| it.style == Style::Ball && !it.is_pinned)
    }

    /// By the tightest orbit that two balls can have.
    fn for_gravitation(&self) -> f64 {
        let Some(gravitation) = self.gravitation else { return NEVER };
        let balls = || self.kinds.iter().filter(|it| it.style == Style::Ball);
        let smallest = balls().map(|it| it.radius).fold(f64::MAX, f64::min);
        let squared = |it: &Kind| {
            2.0 * gravitation.constant * it.mass
                / (it.radius + smallest).hypot(gravitation.softening).powi(3)
        };
        RESOLVED / balls().map(squared).fold(0.0, f64::max).sqrt()
    }

    /// A contact carries its load by an overlap, which goes with the square of the step.
    /// `bodies` are the least and the greatest mass of a free body.
    fn for_piles(&self, gravity: f64, bodies: [f64; 2]) -> f64 {
        let tangible = || self.kinds.iter().filter(|it| it.is_tangible() && !it.is_pinned);
        let heaviest = self.free_balls().map(|it| it.mass).fold(bodies[1], f64::max);
        let layers = (self.balls as f64).powf(1.0 / self.dimensions as f64);
        let squared = |kind: &Kind| {
            let ratio =
                (heaviest / kind.mass).max(4.0 * kind.mass / bodies[0]).clamp(1.0, MOST_MASS_RATIO);
            let load = if kind.style == Style::Ball {
                layers - 1.0 + ratio
            } else {
                (0.1 * ratio).max(1.0)
            };
            SINKING * kind.radius / (load * gravity * kind.weight.abs().max(1.0))
        };
        tangible().map(squared).fold(NEVER, f64::min).sqrt()
    }

    fn for_sparks(&self) -> f64 {
        let thrown = |it: &Kind| {
            LONGEST_SPARK_MOVE * it.radius / (it.source.speed + it.source.velocity.length())
        };
        self.kinds.iter().filter(|it| it.is_spark()).map(thrown).fold(NEVER, f64::min)
    }

    fn can_touch(&self, definition: &Definition) -> bool {
        self.tangible > 0 && (!definition.solids.0.is_empty() || self.have_grid())
    }

    fn top_speed(&self, states: &[BeadState]) -> f64 {
        states[..self.tangible].iter().map(|it| it.velocity.length()).fold(0.0, f64::max)
    }

    /// The first step of each pair keeps the beads bounded, and the second also exact enough.
    fn step_limits(
        &self,
        states: &[BeadState],
        definition: &Definition,
        units: Units,
        flow_speed: f64,
    ) -> [(StepLimit, [f64; 2]); 9] {
        let masses = definition.bodies.iter().map(|it| it.mass / units.mass);
        let bodies = masses.fold([NEVER, 0.0], |[least, most], it| [least.min(it), most.max(it)]);
        let gravity = definition.gravity.length() / units.spacing;
        let can_touch = self.can_touch(definition);
        let touching = |step: f64| if can_touch { step } else { NEVER };
        let (spring_rate, spring_speed) = self.of_springs(definition, states);
        let links = self.stable_for_links(states);
        let drag = self.for_drag(gravity, self.top_speed(states) + spring_speed);
        let (links, drag, resolved) = match self.integrator {
            Integrator::ImplicitEuler => ([NEVER, IMPLICIT_GAIN * links], [NEVER, drag], RESOLVED),
            Integrator::Adaptive if self.tangible == self.balls => ([NEVER; 2], [NEVER; 2], NEVER),
            Integrator::Adaptive => ([NEVER, touching(links)], [NEVER; 2], NEVER),
            Integrator::Euler => ([links; 2], [4.0 * drag, drag], 0.1 * RESOLVED),
            _ => ([links; 2], [4.0 * drag, drag], RESOLVED),
        };
        let tangible = self.kinds.iter().filter(|it| it.is_tangible());
        let smallest = tangible.map(|it| it.radius).fold(NEVER, f64::min);
        let stirred = 0.5 * smallest * units.spacing / Stirring::new(definition).speed;
        let sparks = if definition.solids.0.is_empty() { NEVER } else { self.for_sparks() };
        [
            (StepLimit::Springs, links),
            (StepLimit::Springs, [NEVER, resolved / spring_rate]),
            (StepLimit::Drag, drag),
            (StepLimit::Gravitation, [NEVER, resolved / RESOLVED * self.for_gravitation()]),
            (StepLimit::Contacts, [touching(self.for_piles(gravity, bodies)); 2]),
            (StepLimit::BallSpeed, [touching(0.5 * self.skin() / spring_speed); 2]),
            (StepLimit::BallSpeed, [stirred; 2]),
            (StepLimit::Speed, [NEVER, sparks]),
            (
                StepLimit::LightBody,
                [self.for_liquid(definition.quickening() * flow_speed / units.spacing); 2],
            ),
        ]
    }

    /// Takes the step of the run. Returns what is wrong, if the integrator cannot take it.
    pub fn set_longest_step(&mut self, step: f64, states: &[BeadState]) -> Result<(), String> {
        self.longest_step = step;
        let (frequency, decay) = self.fastest_rates(states);
        let solvable =
            (LONGEST_IMPLICIT_TURN / frequency).min(LONGEST_IMPLICIT_TURN.powi(2) / decay);
        if self.integrator == Integrator::ImplicitEuler && step > solvable {
            return Err(format!(
                "`implicit-euler` can solve for these springs over at most {solvable:.2e} s; \
                 give a shorter `time_step`"
            ));
        }
        Ok(())
    }
}

impl Settings {
    /// Shortens the step to what the beads need.
    pub fn fit_to_beads(
        &mut self,
        beads: &Beads,
        states: &[BeadState],
        definition: &Definition,
        units: Units,
    ) {
        let (given, frame) = (definition.solver.time_step, 1.0 / definition.output.fps);
        if !definition.has_liquid() && definition.bodies.is_empty() {
            (self.stable_step, self.longest_step, self.longest_move) =
                (NEVER, given.unwrap_or(frame), None);
            self.limit =
                if self.longest_step < frame { StepLimit::Given } else { StepLimit::Frame };
        }
        for (limit, [stable, longest]) in
            beads.step_limits(states, definition, units, self.flow_speed)
        {
            self.stable_step = self.stable_step.min(stable);
            if given.is_none() && longest < self.longest_step.min(frame) {
                (self.longest_step, self.limit) = (longest, limit);
            }
        }
        if !beads.can_touch(definition) {
            return;
        }
        let longest_move = 0.5 * beads.skin();
        let at_first = longest_move / beads.top_speed(states);
        if given.is_some() {
            self.stable_step = self.stable_step.min(at_first);
            return;
        }
        self.longest_bead_move = Some(longest_move);
        if at_first < self.longest_step.min(frame) {
            self.limit = StepLimit::BallSpeed;
        }
    }
}
