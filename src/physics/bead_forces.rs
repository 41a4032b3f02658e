//! The forces on a bead, but for those of contacts and the liquid.
//! Twin of `shaders/beads/forces.wgsl`.

use glam::DVec3;

use super::{BeadState, Beads, GONE, Model, Phase, Step};
use crate::scene::{Gravitation, Kind, Link, Medium};

/// The drag along a cloth, as a part of that across it.
pub const SKIN_FRICTION: f64 = 0.03;

/// The strain over which a cord's damping sets in, so that its force has no jump.
pub const TAUT: f64 = 1e-3;

/// What the forces depend on.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub model: &'a Model,
    pub step: &'a Step,
    pub states: &'a [BeadState],
    /// Where the beads are taken to be.
    pub phases: &'a [Phase],
}

/// Like a sine of period 1, which a GPU may give with few digits.
fn wave(turns: f64) -> f64 {
    let side = 2.0 * (turns - turns.floor()) - 1.0;
    4.0 * side * (1.0 - side.abs())
}

/// Gusts are waves that the wind carries along.
#[inline(always)]
fn wind_at(medium: &Medium, point: DVec3, time: f64, dimensions: usize) -> DVec3 {
    if medium.gusts == 0.0 {
        return medium.wind;
    }
    let place = (point - time * medium.wind) / medium.gust_length;
    let phases = DVec3::new(
        place.dot(DVec3::new(0.31, 0.23, 0.37)),
        place.dot(DVec3::new(0.71, 0.19, 0.83)),
        place.dot(DVec3::new(1.3, 0.47, 1.1)),
    );
    let gust = phases.map(wave) * DVec3::new(0.5, 0.5, f64::from(dimensions == 3));
    medium.wind + medium.gusts * medium.wind.length() * gust
}

impl Link {
    #[inline(always)]
    pub fn stretch(&self, distance: f64) -> f64 {
        if self.is_cord { (distance - self.length).max(0.0) } else { distance - self.length }
    }

    /// On the end that has it. `apart` and `relative` are the other's less its own. `ahead` is
    /// the time over which it is continued as linear, without the buckling of one that is
    /// compressed (Baraff and Witkin, 1998).
    #[inline(always)]
    pub fn force(&self, apart: DVec3, relative: DVec3, ahead: f64) -> DVec3 {
        let distance = apart.length();

        let nearness = distance.max(1e-9).recip();
        let (along, stretch) = (apart * nearness, distance - self.length);
        let (parting, swinging) =
            (relative.dot(along), ahead * self.stiffness * (stretch * nearness).max(0.0));
        let taut =
            if self.is_cord { (stretch / (TAUT * self.length)).clamp(0.0, 1.0) } else { 1.0 };
        let resisting = taut * (self.stiffness * ahead + self.damping) - swinging;
        (self.stiffness * self.stretch(distance) + resisting * parting) * along
            + swinging * relative
    }
}

impl Surroundings<'_> {
    /// Of a cloth at this node; zero for other beads.
    #[inline(always)]
    fn normal(&self, id: usize, kind: &Kind) -> DVec3 {
        let [columns, rows] = kind.counts.map(|it| it as usize);
        if columns == 0 {
            return DVec3::ZERO;
        }
        let number = id - kind.first as usize;
        let side = |at: usize, count: usize, stride: usize| {
            self.phases[id + stride * usize::from(at + 1 < count)].position
                - self.phases[id - stride * usize::from(at > 0)].position
        };
        let across = if rows == 1 { DVec3::Z } else { side(number / columns, rows, columns) };
        let normal = side(number % columns, columns, 1).cross(across);
        normal / normal.length().max(1e-12)
    }

    /// The acceleration at `velocity`, with the rate that the bead's own phase gives; and that rate.
    #[inline(always)]
    fn drag(&self, id: usize, kind: &Kind, velocity: DVec3) -> (DVec3, f64) {
        if kind.linear_drag + kind.quadratic_drag == 0.0 {
            return (DVec3::ZERO, 0.0);
        }
        let (beads, own) = (&self.model.beads, self.phases[id]);
        let wind = wind_at(&beads.medium, own.position, self.step.time, beads.dimensions);
        let (rate, normal) = (
            kind.linear_drag + kind.quadratic_drag * own.velocity.distance(wind),
            self.normal(id, kind),
        );
        let felt = if kind.counts[0] > 0 {
            normal * normal.dot(velocity - wind) + SKIN_FRICTION * (velocity - wind)
        } else {
            velocity - wind
        };
        (-rate * felt, rate)
    }

    /// Plummer's softened form.
    fn gravitation(&self, id: usize, Gravitation { constant, softening }: Gravitation) -> DVec3 {
        let beads: &Beads = &self.model.beads;
        let sources =
            self.states[..beads.balls].iter().zip(self.phases).filter(|(it, _)| it.life != GONE);
        let pull = |(state, phase): (&BeadState, &Phase)| {
            let apart = phase.position - self.phases[id].position;
            let squared = (apart.length_squared() + softening * softening).max(1e-12);
            beads.kind(state).mass / (squared * squared.sqrt()) * apart
        };
        constant * sources.map(pull).sum::<DVec3>()
    }

    /// With the velocities of `moving`, and the links continued `ahead`. Also the rate of its drag.
    #[inline(always)]
    pub fn acceleration(&self, id: usize, moving: &[Phase], ahead: f64) -> (DVec3, f64) {
        let Model { beads, liquid, brush, .. } = self.model;
        let (kind, own, velocity) =
            (beads.kind(&self.states[id]), self.phases[id], moving[id].velocity);
        let pull = |link: &Link| {
            let other = link.other as usize;
            link.force(
                self.phases[other].position - own.position,
                moving[other].velocity - velocity,
                ahead,
            )
        };
        let (drag, rate) = self.drag(id, kind, velocity);
        let mut acceleration = kind.weight * liquid.gravity + drag;
        if !beads.links.is_empty() {
            acceleration +=
                kind.inverse_mass() * beads.links_of(id).iter().map(pull).sum::<DVec3>();
        }
        if let Some(gravitation) = beads.gravitation {
            acceleration += self.gravitation(id, gravitation);
        }
        if let Some(brush) = brush {
            acceleration += brush.acceleration(own.position, own.velocity, liquid.gravity);
        }
        (acceleration, rate)
    }
}

/// What the springs, the liquid and their own weight put on the pinned beads of a thing.
pub fn pin_load(model: &Model, step: &Step, states: &[BeadState], thing: u32) -> DVec3 {
    let beads = &model.beads;
    let pins = states
        .iter()
        .enumerate()
        .filter(|(_, it)| beads.kind(it).is_pinned && beads.kind(it).thing == thing);
    let load = |(id, own): (usize, &BeadState)| {
        let pull = |link: &Link| {
            let other = &states[link.other as usize];
            link.force(other.position - own.position, beads.caught_up(other, step), 0.0)
        };
        let weight = beads.kind(own).mass * beads.kind(own).weight * model.liquid.gravity;
        own.load + weight + beads.links_of(id).iter().map(pull).sum::<DVec3>()
    };
    pins.map(load).sum()
}
