//! A simulation's balls, nodes and sparks as they are now.

use super::{Plan, Simulation};
use crate::error::Result;
use crate::physics::{BeadState, GONE, Step, pin_load};
use crate::scene::Measure;

/// A ball, a node of a rope, a cloth or a jelly, or a spark.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ball {
    /// Balls are numbered from 0 in the order of the scene, and so are nodes, and sparks.
    pub id: u64,
    /// In metres.
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// In metres.
    pub radius: f64,
    /// In kg; zero for a spark.
    pub mass: f64,
}

impl Plan {
    /// With the velocities that they have at the end of `step`.
    pub(super) fn caught_up(&self, mut states: Vec<BeadState>, step: &Step) -> Vec<BeadState> {
        states.iter_mut().for_each(|it| it.velocity = self.model.beads.caught_up(it, step));
        states
    }

    /// The balls, the nodes and the sparks among beads that are caught up.
    pub fn balls_of(&self, states: &[BeadState]) -> [Vec<Ball>; 3] {
        let (beads, units) = (&self.model.beads, self.units);
        [0..beads.balls, beads.balls..beads.tangible, beads.first_spark..states.len()].map(|ids| {
            let slots = ids.len() as u64;
            let ball = |(slot, state): (u64, &BeadState)| Ball {
                id: slot + slots * u64::from(state.life),
                position: units.to_metres(state.position).into(),
                velocity: (units.spacing * state.velocity).into(),
                radius: units.spacing * beads.kind(state).radius,
                mass: match beads.kind(state).is_spark() {
                    true => 0.0,
                    false => units.mass * beads.kind(state).mass,
                },
            };
            (0..).zip(&states[ids]).filter(|(_, it)| it.life != GONE).map(ball).collect()
        })
    }
}

impl Simulation {
    /// In solver units, by id.
    pub(crate) fn bead_states(&mut self) -> Result<Vec<BeadState>> {
        self.catch_up()?;
        self.solver.beads().map_err(|error| error.at(self.time()))
    }

    /// The same, with their velocities brought up to the present.
    pub(crate) fn present_beads(&mut self) -> Result<Vec<BeadState>> {
        let states = self.bead_states()?;
        Ok(self.plan.caught_up(states, &self.last))
    }

    /// The balls, the nodes and the sparks that are there now.
    pub(crate) fn beads(&mut self) -> Result<[Vec<Ball>; 3]> {
        self.present_beads().map(|states| self.plan.balls_of(&states))
    }

    /// Reads back the balls that are still in the domain, in the order of their ids.
    pub fn balls(&mut self) -> Result<Vec<Ball>> {
        self.beads().map(|[balls, ..]| balls)
    }

    /// Reads back the nodes of the ropes, then of the cloths, and then of the jellies.
    pub fn nodes(&mut self) -> Result<Vec<Ball>> {
        self.beads().map(|[_, nodes, _]| nodes)
    }

    /// Reads back the sparks that are alive. No id is used twice in a run.
    pub fn sparks(&mut self) -> Result<Vec<Ball>> {
        self.beads().map(|[.., sparks]| sparks)
    }

    /// The columns of each probe of beads, in SI.
    pub(super) fn bead_readings(&mut self) -> Result<Vec<f64>> {
        if self.plan.instruments.of_beads().is_empty() {
            return Ok(Vec::new());
        }
        let states = self.solver.beads().map_err(|error| error.at(self.time()))?;
        Ok(self.readings_of(&states, &self.last))
    }

    /// The same, of beads as they are after `step`.
    pub(super) fn readings_of(&self, states: &[BeadState], step: &Step) -> Vec<f64> {
        let (model, units) = (&self.plan.model, self.plan.units);
        let vectors =
            self.plan.instruments.of_beads().into_iter().flat_map(|measure| match measure {
                Measure::TrackBall(id) => {
                    let state = &states[id as usize];
                    vec![
                        units.to_metres(state.position),
                        units.spacing * model.beads.caught_up(state, step),
                    ]
                }
                Measure::Pins(thing) => {
                    vec![units.mass * units.spacing * pin_load(model, step, states, thing)]
                }
                _ => Vec::new(),
            });
        vectors.flat_map(|it| it.to_array()).collect()
    }
}
