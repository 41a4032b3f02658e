//! A simulation's solids and free bodies as they are now, and taking hold of one.

use glam::DVec3;

use super::handling::{Held, Line, Touch};
use super::{Landing, Plan, Simulation};
use crate::error::Result;
use crate::geometry::Shape;
use crate::physics::{BodyState, Model, Purpose, Step, Walls, throttle};
use crate::scene::Definition;

/// Spacings by which the pointer may miss a body.
const NEAR_ENOUGH: f64 = 0.5;
/// Radians in a step, up to which a body turns rightly.
const LONGEST_TURN: f64 = 0.3;

impl Simulation {
    /// In solver units. With free bodies, this waits for the steps that were sent.
    pub(crate) fn bodies(&mut self) -> Result<Vec<BodyState>> {
        let states = self.solver.bodies().map_err(|error| error.at(self.time()))?;
        Ok(self.bodies_after(&states, &self.last))
    }

    pub(super) fn bodies_after(&self, states: &[BodyState], step: &Step) -> Vec<BodyState> {
        let all = self.plan.model.bodies.each.iter().zip(states);
        all.map(|(body, state)| body.caught_up(state, step)).collect()
    }

    /// With the solids where they are now.
    pub(crate) fn walls(&mut self) -> Result<Walls> {
        Ok(self.posed_model()?.walls)
    }

    fn posed_model(&mut self) -> Result<Model> {
        let mut model = self.plan.model.clone();
        model.move_to(&self.plan.model, &self.last);
        model.bodies.states = self.bodies()?;
        model.bodies.place(&mut model.walls.solids, Purpose::Flow);
        Ok(model)
    }

    /// What each `landing` probe reads, with its name.
    pub(crate) fn landings(&mut self) -> Result<Vec<(String, Landing)>> {
        if !self.plan.instruments.watch_landings() {
            return Ok(Vec::new());
        }
        Ok(self.question()?.landings)
    }

    /// Warnings about the first body that has left the domain, and the first that spins too fast.
    pub(crate) fn doubts_about_bodies(&mut self, definition: &Definition) -> Result<Vec<String>> {
        let (states, Plan { model, clock, .. }) = (self.bodies()?, &self.plan);
        let first = |holds: &dyn Fn(&BodyState) -> bool| {
            states.iter().position(holds).map(|it| &definition.bodies[it])
        };
        let lost = first(&|it| !model.bodies.domain.contains(it.position));
        let blurred = first(&|it| it.spin.length() * clock.dt() > LONGEST_TURN);
        let lost = lost.map(|body| format!("{body} left the domain, and stopped there"));
        let blurred = blurred
            .map(|body| format!("{body} spins too fast for the step; give a shorter `time_step`"));
        Ok(lost.into_iter().chain(blurred).collect())
    }

    /// Of each thruster, in the last step.
    pub(crate) fn throttles(&self) -> Vec<f64> {
        self.plan.model.bodies.thrusters.iter().map(|it| throttle(it, &self.last)).collect()
    }

    /// The keys that are down from now on, a bit for each, if the model allows a hand.
    pub(crate) fn press(&mut self, keys: u32) {
        self.handling.keys = Some(keys);
    }

    /// Pulls the body that the line of sight met at the `start` of the drag, or without one carries
    /// the loose solids. Both lines are in metres.
    pub(crate) fn grab(&mut self, start: Line, now: Line) -> Result<()> {
        let units = self.plan.units;
        let held = match self.handling.touch {
            Touch::Body { held, .. } => Some(held),
            Touch::Solids { .. } => None,
            _ => self.body_on(Line { point: units.to_solver(start.point), ..start })?,
        };
        let point = units.to_solver(now.point);
        let at_depth = |held: Held| {
            point
                + now.axis * (held.place - point).dot(start.axis)
                    / now.axis.dot(start.axis).max(0.1)
        };
        self.touch(match held {
            Some(held) => Touch::Body { held, goal: at_depth(held) },
            None => Touch::Solids { shift: now.point - start.point, turn: DVec3::ZERO },
        });
        Ok(())
    }

    fn body_on(&mut self, line: Line) -> Result<Option<Held>> {
        let Model { walls, bodies, .. } = self.posed_model()?;
        let hits = walls.solids.0.iter().filter_map(|it| Some((it.body?, line.entry(&it.shape)?)));
        Ok(hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(body, depth)| {
            let (place, state) = (line.point + depth * line.axis, &bodies.states[body]);
            Held { body, anchor: state.turn.inverse() * (place - state.position), place }
        }))
    }
}

impl Line {
    /// How far along it the line first meets the shape. In 2D a vessel is met inside too.
    fn entry(&self, shape: &Shape) -> Option<f64> {
        let (middle, radius) = ((shape.center - self.point).dot(self.axis), shape.radius());
        let gap = |depth: f64| shape.surface(self.point + depth * self.axis).distance;
        if shape.half.z == 0.0 {
            let filled = Shape { thickness: 0.0, open_top: false, ..shape.clone() };
            let inside = filled.surface(self.point + middle * self.axis).distance;
            return (gap(middle).min(inside) < NEAR_ENOUGH).then_some(middle);
        }
        let strides =
            std::iter::successors(Some(middle - radius), |depth| Some(depth + gap(*depth)));
        strides.take_while(|depth| *depth < middle + radius).find(|depth| gap(*depth) < NEAR_ENOUGH)
    }
}
