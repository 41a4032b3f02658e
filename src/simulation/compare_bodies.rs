//! The free bodies of a backend against the reference's, from the same input.

use glam::DVec3;

use super::compare::{Check, field, paired};
use crate::cpu::Rigid;
use crate::error::Result;
use crate::physics::{BodyState, Model, Solver, Stage, Step};

/// The reference's bodies. Their contacts last from step to step, as the backend's do.
pub struct Twin {
    model: Model,
    rigid: Rigid,
}

impl Twin {
    pub fn new(model: &Model) -> Self {
        Self { model: model.clone(), rigid: Rigid::default() }
    }

    /// Runs the `Solids` stage, if the scene has one. Returns the model with the backend's bodies
    /// after it.
    pub fn compare(
        &mut self,
        solver: &mut dyn Solver,
        start: &Model,
        step: Step,
        rounding: f64,
    ) -> Result<(Model, Vec<Check>)> {
        let before = solver.bodies()?;
        solver.run(&Stage::after_solids(start, &[]), &[step])?;
        let mut moved = start.clone();
        moved.bodies.states = solver.bodies()?;
        moved.bodies.place(&mut moved.walls.solids, step.purpose);
        if before.is_empty() {
            return Ok((moved, Vec::new()));
        }
        self.model.move_to(start, &step);
        self.model.bodies.states = before;
        self.rigid.step(&mut self.model, &step);
        let (found, expected) = (&moved.bodies.states, &self.model.bodies.states);
        // A contact turns what is lost in its gap into a speed, and over its arm into a spin.
        let shortest_arm = start.bodies.each.iter().map(|it| it.inertia.z_axis.z.sqrt());
        let (speed, arm) = (rounding / step.dt, shortest_arm.fold(1.0, f64::min));
        let check = |quantity, part: fn(&BodyState) -> DVec3, rounding: f64| {
            field("solids", quantity, paired(found, expected, part), |_| rounding)
        };
        let checks = vec![
            check("body position", |it| it.position, rounding),
            check("body turn", |it| it.turn * DVec3::new(0.6, 0.8, 0.0), rounding / arm),
            check("body velocity", |it| it.velocity, speed),
            check("body spin", |it| it.spin, speed / arm),
        ];
        Ok((moved, checks))
    }
}

/// What the liquid has done to the bodies so far, on the backend and on the reference.
/// `error` is the part of a force that rounding can cost.
pub fn loads(
    stage: &'static str,
    [found, expected]: [&mut dyn Solver; 2],
    model: &Model,
    error: f64,
) -> Result<Vec<Check>> {
    let (found, expected) = (found.bodies()?, expected.bodies()?);
    // Torques count as the forces that would give them at the radius of gyration.
    let all = found.iter().zip(&expected).zip(&model.bodies.each);
    let pairs = all.flat_map(|((found, expected), body)| {
        let (loads, arm) = ([found.load, expected.load], body.inertia.z_axis.z.sqrt());
        [loads.map(|it| it.linear), loads.map(|it| it.angular / arm)]
    });
    let check = field(stage, "body load", pairs, |scale| error * scale);
    Ok(model.bodies.any().then_some(check).into_iter().collect())
}
