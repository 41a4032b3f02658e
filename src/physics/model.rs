//! A scene in solver units: all that a backend needs besides the particles.

use std::sync::Arc;

use glam::DVec3;

use super::{
    BeadState, Beads, Bodies, Brush, Damper, Implicit, Kernel, Liquid, Openings, Purpose, Settings,
    State, Step, Walls,
};
use crate::geometry::{Bounds, Field, Form, Period, Solid, Solids};
use crate::scene::Definition;

/// Particles are removed this many spacings from the origin, where f32 no longer tells them apart.
const FARTHEST: f64 = 4e6;
/// A body that moves more spacings than this in a step has diverged.
const LONGEST_BODY_MOVE: f64 = 1e3;

/// What solver units are in SI.
#[derive(Clone, Copy, Debug)]
pub struct Units {
    /// The middle of the liquid at the start. Positions near it keep their digits in f32.
    pub origin: DVec3,
    pub spacing: f64,
    /// Of the lightest liquid.
    pub density: f64,
    /// Of one particle of it; in 2D, per metre of depth.
    pub mass: f64,
}

/// A backend keeps a copy that it moves to each step.
#[derive(Clone, Debug)]
pub struct Model {
    pub liquid: Liquid,
    pub walls: Walls,
    pub bodies: Bodies,
    pub beads: Arc<Beads>,
    /// Those that a backend starts with.
    pub bead_states: Arc<Vec<BeadState>>,
    /// It has beads, and no liquid.
    pub is_dry: bool,
    pub dampers: Vec<Damper>,
    pub openings: Openings,
    /// Of all the meshes, in the order of their nodes.
    pub fields: Vec<Arc<Field>>,
    /// The size of the space that the liquid is likely to visit.
    pub extent: DVec3,
    pub domain: Bounds,
    pub period: Period,
    /// The index among the walls' solids of the one that holds all of the liquid at the start.
    pub vessel: Option<usize>,
    /// Without solids or beads: the liquid's mean velocity at the start.
    drift_velocity: Option<DVec3>,
    /// What the sound speed's rule measures velocities against, in the current step.
    pub frame_velocity: DVec3,
    /// Steps may bring a hand, whose brush is then here.
    pub is_handled: bool,
    pub brush: Option<Brush>,
    /// No particle of a sound run comes near this speed.
    implausible_speed: f64,
}

/// A shell or a mesh comes before a container. Only a container holds what is poured later, and the
/// push of beads would count as the vessel's.
fn find_vessel(definition: &Definition, solids: &Solids, states: &[State]) -> Option<usize> {
    let is_closed_system = definition.emitters.is_empty() && definition.solver.capacity.is_none();
    let holds_all = |solid: &Solid| {
        let can_hold = match solid.container {
            true => solids.containers().count() == 1,
            false => {
                is_closed_system && (solid.shape.thickness > 0.0 || solid.shape.mesh.is_some())
            }
        };
        can_hold && states.iter().all(|state| solid.holds(state.position))
    };
    let is_eligible = definition.solver.continuity && definition.assembly.is_empty();
    solids.0.iter().rposition(holds_all).filter(|_| is_eligible && definition.has_liquid())
}

impl Units {
    pub fn new(definition: &Definition, spacing: f64, origin: DVec3) -> Self {
        let density = definition.densities()[0];
        Self {
            origin,
            spacing,
            density,
            mass: density * spacing.powi(definition.dimensions as i32),
        }
    }

    pub fn to_solver(self, position: DVec3) -> DVec3 {
        (position - self.origin) / self.spacing
    }

    pub fn to_metres(self, position: DVec3) -> DVec3 {
        self.origin + self.spacing * position
    }
}

impl Model {
    /// Without its beads.
    pub fn new(
        definition: &Definition,
        units: Units,
        settings: &Settings,
        states: &[State],
    ) -> Self {
        let Units { origin, spacing, .. } = units;
        let solver = &definition.solver;
        let kernel = Kernel::new(solver.kernel, definition.dimensions, solver.support);
        let Period { start, length } = definition.period();
        let period = Period { start: units.to_solver(start), length: length / spacing };
        let limits = |Bounds { min, max }: Bounds| {
            let [min, max] = [(min, -FARTHEST), (max, FARTHEST)].map(|(end, far)| {
                let end =
                    units.to_solver(end).clamp(DVec3::splat(-FARTHEST), DVec3::splat(FARTHEST));
                DVec3::select(period.repeats(), DVec3::splat(far), end)
            });
            Bounds { min, max }
        };
        let solids = definition.met_solids(solver.support * spacing).rescaled(origin, spacing);
        let extent = definition.extent().size() / spacing;
        let walls = Walls::new(solids, &kernel, solver.continuity, extent);
        let vessel = find_vessel(definition, &walls.solids, states);
        let mut bodies =
            Bodies::new(definition, units, settings, &walls.solids, limits(definition.domain));
        if solver.continuity && definition.has_liquid() {
            bodies.sample_surfaces(&walls.solids, vessel.and_then(|it| walls.solids.0[it].body));
        }
        let is_isolated = walls.solids.0.is_empty() && definition.assembly.is_empty();
        let drift_velocity = (is_isolated && definition.emitters.is_empty()).then(|| {
            states.iter().map(|state| state.velocity).sum::<DVec3>() / states.len().max(1) as f64
        });
        let damper = |given: &crate::scene::Damper| {
            let shape = given.shape.rescaled(origin, spacing);
            let damper = Damper::new(shape, given.rate, bodies.acceleration, states);
            Damper { rate: damper.rate.min(0.5 / settings.longest_step), ..damper }
        };
        Self {
            vessel,
            drift_velocity,
            frame_velocity: DVec3::ZERO,
            liquid: settings.liquid(definition, kernel, spacing),
            openings: Openings::new(definition, (units, settings), &walls.solids, states.len()),
            walls,
            dampers: definition.dampers.iter().map(damper).collect(),
            bodies,
            beads: Arc::default(),
            bead_states: Arc::default(),
            is_dry: !definition.has_liquid() && !definition.assembly.is_empty(),
            fields: definition.fields.clone(),
            is_handled: false,
            brush: None,
            extent,
            domain: limits(definition.full_domain()),
            period,
            implausible_speed: 4.0 * settings.top_speed / spacing,
        }
    }

    /// Lets steps bring a hand. It carries all the solids, but for free bodies and a ground that
    /// is no part of a container, and none where space repeats.
    pub fn allow_hand(&mut self) {
        let solids = &mut self.walls.solids;
        let (is_enclosed, repeats) = (solids.containers().count() > 0, self.period.repeats().any());
        for solid in &mut solids.0 {
            solid.is_loose = !repeats
                && solid.body.is_none()
                && (is_enclosed || solid.shape.form != Form::Plane);
        }
        self.is_handled = true;
    }

    /// The slots that a backend needs, if it starts with this many particles.
    pub fn slots(&self, particles: usize) -> usize {
        particles.max(self.openings.capacity)
    }

    /// Whether its steps have the `Solids` stage.
    pub fn places_solids(&self) -> bool {
        self.bodies.any() || self.walls.slab_scale.is_some()
    }

    /// Makes a copy of `start` what it is at the end of `step`, but for its free bodies.
    pub fn move_to(&mut self, start: &Self, step: &Step) {
        // Liquid that starts with the velocity of its walls must not meet them at rest.
        let is_moving_start = step.purpose == Purpose::Start && start.liquid.scheme.is_some();
        let span = if is_moving_start { step.ahead } else { step.wall_span() };
        self.walls.solids.pose(&start.walls.solids, step.time, span);
        step.hand.carry(&mut self.walls.solids);
        self.brush = step.hand.brush;
        self.bodies.take_commands(step);
        self.openings.move_to(step);
        self.liquid = match step.purpose {
            Purpose::Start | Purpose::Flow => start.liquid,
            Purpose::Easing => Liquid {
                viscosity: 0.0,
                mixture: start.liquid.mixture.inert(),
                implicit: start.liquid.implicit.map(|it| Implicit { decay: 0.0, ..it }),
                gravity: DVec3::ZERO,
                ..start.liquid
            },
            Purpose::Settling { .. } => {
                Liquid { gravity: self.period.across(start.liquid.gravity), ..start.liquid }
            }
        };
        self.liquid.sound_speed *= step.acoustics.sound_speed_ratio;
        // The host does not know a free body's velocity on every backend.
        let vessel = self.vessel.map(|it| &self.walls.solids.0[it]).filter(|it| it.body.is_none());
        self.frame_velocity = match self.drift_velocity {
            Some(velocity) => velocity + step.time * self.liquid.gravity,
            None => vessel.map_or(DVec3::ZERO, |solid| solid.drive.velocity),
        };
    }

    /// The vessel, if it holds `point`.
    #[inline(always)]
    pub fn find_vessel(&self, point: DVec3) -> Option<&Solid> {
        self.vessel.map(|index| &self.walls.solids.0[index]).filter(|solid| solid.holds(point))
    }

    /// The free body that the vessel is a part of.
    #[inline(always)]
    pub fn get_vessel_body(&self) -> Option<usize> {
        self.walls.solids.0[self.vessel?].body
    }

    /// That body, if the vessel holds `point`.
    #[inline(always)]
    pub fn find_vessel_body(&self, point: DVec3) -> Option<usize> {
        self.get_vessel_body().filter(|_| self.find_vessel(point).is_some())
    }

    /// Of the dampers and the brush.
    #[inline(always)]
    pub fn compute_external_acceleration(&self, position: DVec3, velocity: DVec3) -> DVec3 {
        let mut sum = DVec3::ZERO;
        for damper in &self.dampers {
            sum += damper.acceleration(position, velocity);
        }
        if let Some(brush) = &self.brush {
            sum += brush.acceleration(position, velocity, self.liquid.gravity);
        }
        sum
    }

    pub fn body_speed_limit(&self, dt: f64) -> f64 {
        (LONGEST_BODY_MOVE / dt).min(1e15)
    }

    /// A faster particle means that the run has diverged.
    pub fn speed_limit(&self, dt: f64) -> f64 {
        self.implausible_speed
            .max(2.0 * self.liquid.sound_speed)
            .min(self.liquid.kernel.radius / dt)
    }
}
