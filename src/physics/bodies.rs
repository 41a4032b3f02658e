//! A scene's free bodies in solver units, and what the liquid does to them.
//! The loads are the twins of `shaders/bodies/loads.wgsl`.

use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::body::{Body, BodyState, Twist};
use super::command::{Command, rescaled};
use super::impulse::iterations;
use super::{Purpose, Settings, Step, Units};
use crate::geometry::{Bounds, Drive, Feeler, Solids, SurfacePoint};
use crate::scene::{Definition, FreeBody, Thruster};

/// Of the speed of the flow: the fastest that solids are moved out of each other.
const PARTING: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Bodies {
    pub each: Vec<Body>,
    pub states: Vec<BodyState>,
    /// Of the step in hand.
    pub commands: Vec<Command>,
    /// For a unit of their bodies' mass.
    pub thrusters: Vec<Thruster>,
    /// Each with the place of its solid.
    pub feelers: Vec<(usize, Feeler)>,
    /// With the corrected scheme: where the pressure is integrated, each with its solid's index.
    pub surface_points: Arc<Vec<(usize, SurfacePoint)>>,
    /// A body that leaves it stops.
    pub domain: Bounds,
    /// Gravity, or what else is typical of the scene.
    pub acceleration: f64,
    pub parting_speed: f64,
    /// Of the contacts' forces, in each step.
    pub iterations: u32,
    /// Against gravity.
    pub up: DVec3,
    /// The place of each solid that is a part of one, its body, and its centre and axes at the start.
    parts: Vec<(usize, usize, DVec3, DMat3)>,
}

/// Forces on bodies, in the order in which they were found.
#[derive(Default)]
pub struct Loads(Vec<(usize, Twist)>);

/// As `Body` has it, in the heaviest liquid.
pub fn give(body: &FreeBody, definition: &Definition, units: Units) -> f64 {
    body.broadest * units.spacing * definition.densities()[1] / body.mass
}

impl Bodies {
    /// `solids` are the walls'.
    pub fn new(
        definition: &Definition,
        units: Units,
        settings: &Settings,
        solids: &Solids,
        domain: Bounds,
    ) -> Self {
        let spacing = units.spacing;
        let body = |body: &FreeBody| Body {
            inverse_mass: units.mass / body.mass,
            inertia: body.inertia * spacing.powi(-2),
            start: units.to_solver(body.center),
            moves: body.moves,
            turns: body.turns,
            give: give(body, definition, units),
        };
        let each: Vec<Body> = definition.bodies.iter().map(body).collect();
        let given = each.iter().zip(&definition.bodies);
        let all = || solids.0.iter().enumerate().filter(|_| !each.is_empty());
        let convex = all().filter(|(_, solid)| !solid.container);
        let feelers =
            convex.flat_map(|(at, it)| it.shape.feelers().into_iter().map(move |it| (at, it)));
        let parts =
            all().filter_map(|(at, it)| Some((at, it.body?, it.shape.center, it.shape.axes)));
        let typical = settings.flow_speed.powi(2) / (2.0 * definition.extent().size().length());
        Self {
            states: given.map(|(body, it)| body.starting(it.velocity / spacing, it.spin)).collect(),
            commands: vec![Command::NONE; each.len()],
            thrusters: definition
                .thrusters
                .iter()
                .map(|it| rescaled(it, definition, units))
                .collect(),
            feelers: feelers.collect(),
            surface_points: Arc::default(),
            domain,
            acceleration: definition.gravity.length().max(typical) / spacing,
            parting_speed: PARTING * settings.flow_speed / spacing,
            up: (-definition.gravity).normalize_or(DVec3::Y),
            iterations: iterations(&each),
            parts: parts.collect(),
            each,
        }
    }

    /// Gives each body but `vessel_body` about one surface point a spacing.
    pub fn sample_surfaces(&mut self, solids: &Solids, vessel_body: Option<usize>) {
        let sample_body = |body: usize| {
            let parts = self.parts.iter().filter(|part| part.1 == body).map(|part| part.0);
            solids.sample_surface(&parts.collect::<Vec<_>>(), 1.0)
        };
        let bodies = (0..self.each.len()).filter(|&body| Some(body) != vessel_body);
        self.surface_points = Arc::new(bodies.flat_map(sample_body).collect());
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        !self.each.is_empty()
    }

    /// Puts their parts where their states say. They stand still while the liquid settles.
    pub fn place(&self, solids: &mut Solids, purpose: Purpose) {
        for &(solid, body, center, axes) in &self.parts {
            let (solid, state) = (&mut solids.0[solid], &self.states[body]);
            let arm = state.turn * (center - self.each[body].start);
            solid.shape.center = state.position + arm;
            solid.shape.axes = DMat3::from_quat(state.turn) * axes;
            solid.drive = if purpose.holds_bodies() { Drive::default() } else { state.drive(arm) };
        }
    }

    /// Below this, bodies neither bounce nor count as sliding.
    pub fn resting_speed(&self, step: &Step) -> f64 {
        2.0 * self.acceleration * step.ahead
    }

    /// What the next step would add to the velocity of a point of a body.
    pub fn expected_gain(&self, body: usize, point: DVec3, step: &Step) -> DVec3 {
        let state = &self.states[body];
        let ahead = if step.purpose.holds_bodies() { 0.0 } else { step.ahead };
        ahead * self.each[body].rates(state, state.load + state.driven).at(point - state.position)
    }

    /// Of a force at a point of a body.
    #[inline]
    pub fn twist(&self, body: usize, point: DVec3, force: DVec3) -> Twist {
        Twist::of(point - self.states[body].position, self.each[body].inverse_mass * force)
    }

    /// Empties `loads`.
    pub fn bear(&mut self, loads: &mut Loads) {
        for (body, load) in loads.0.drain(..) {
            self.states[body].load = self.states[body].load + load;
        }
    }
}

impl Loads {
    #[inline]
    pub fn add(&mut self, bodies: &Bodies, body: usize, point: DVec3, force: DVec3) {
        let load = bodies.twist(body, point, force);
        match self.0.iter_mut().find(|(known, _)| *known == body) {
            Some((_, sum)) => *sum = *sum + load,
            None => self.0.push((body, load)),
        }
    }
}
