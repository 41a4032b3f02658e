//! Regions that swallow waves. Twin of `shaders/physics/damper.wgsl`.

use std::f64::consts::TAU;

use glam::DVec3;

use super::State;
use crate::geometry::{Bounds, Form, Shape};

/// The usual rate, over the frequency of a wave in deep water that is as long as the ramp.
const STRENGTH: f64 = 1.0;

#[derive(Clone, Debug)]
pub struct Damper {
    pub shape: Shape,
    /// The same, drawn out past the sides that no wave comes through.
    pub beach: Shape,
    /// How deep in that the rate is full.
    pub ramp: f64,
    pub rate: f64,
}

impl Damper {
    /// A side is taken to let waves in if there is liquid beyond it at the start.
    pub fn new(shape: Shape, rate: Option<f64>, gravity: f64, states: &[State]) -> Self {
        let liquid = Bounds::around(states.iter().map(|it| shape.to_local(it.position)));
        let (own, mut beach, mut ramp) = (shape.local_bounds(), shape.clone(), f64::MAX);
        for axis in (0..3).filter(|&axis| shape.half[axis] > 0.0) {
            let (size, is_round) = (own.size()[axis], shape.form != Form::Box && axis != 1);
            let has_ends = matches!(shape.form, Form::Box | Form::Cylinder) && !is_round;
            let open = [liquid.min[axis] < own.min[axis], liquid.max[axis] > own.max[axis]];
            let open = if has_ends { open } else { [true; 2] };
            for (side, _) in [-1.0, 1.0].into_iter().zip(open).filter(|(_, is_open)| !is_open) {
                beach.half[axis] += own.size().length();
                beach.center += side * own.size().length() * shape.axes.col(axis);
            }
            ramp = ramp.min(size / open.into_iter().map(f64::from).sum::<f64>());
        }
        let wall = if shape.thickness > 0.0 { 0.5 * shape.thickness } else { f64::MAX };
        let ramp = ramp.min(wall).min(own.size().max_element());
        let rate = rate.unwrap_or(STRENGTH * (TAU * gravity / ramp).sqrt());
        Self { shape, beach, ramp, rate }
    }

    #[inline(never)]
    pub fn acceleration(&self, position: DVec3, velocity: DVec3) -> DVec3 {
        if self.shape.surface(position).distance > 0.0 {
            return DVec3::ZERO;
        }
        let depth = (-self.beach.surface(position).distance / self.ramp).clamp(0.0, 1.0);
        -self.rate * depth * depth * velocity
    }
}
