//! Where solids are, and moving those that a program steers.

use glam::{DQuat, DVec3};

use super::following::{Follower, carrying_speed};
use super::{Plan, Simulation};
use crate::error::{Error, Result, spelling_advice};
use crate::geometry::{Bounds, Drive, MOST_STEERED, Pose, Solid};
use crate::physics::Grip;

/// A solid closes a gap at this many times the flow's speed over its own radius, per second.
const QUICKNESS: f64 = 2.0;

/// Where a solid is, and how it is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// Of the centre of its shape, in metres.
    pub position: [f64; 3],
    /// From how it stands in the scene, about that centre: a unit quaternion as x, y, z and w.
    pub rotation: [f64; 4],
}

impl Placement {
    /// With its centre at `position`, in metres, and turned as it is in the scene.
    pub fn at(position: [f64; 3]) -> Self {
        Self { position, rotation: DQuat::IDENTITY.into() }
    }

    /// Turned further by `radians` about `axis`, right-handed. In 2D the axis is z.
    #[must_use]
    pub fn turned(self, axis: [f64; 3], radians: f64) -> Self {
        let more = DQuat::from_scaled_axis(radians * DVec3::from(axis).normalize());
        Self { rotation: (more * DQuat::from_array(self.rotation)).into(), ..self }
    }
}

/// Those that have been steered, by their numbers.
#[derive(Clone, Copy, Default)]
pub struct Steering([Option<Course>; MOST_STEERED]);

/// In metres, from where the solid starts.
#[derive(Clone, Copy)]
struct Course {
    center: DVec3,
    /// Of the solid with its parts, about that centre.
    radius: f64,
    goal: (DVec3, DQuat),
    shift: Follower,
    turn: DQuat,
    /// Of a point at that radius.
    sweep: DVec3,
}

impl Course {
    fn stepped(mut self, plan: &Plan, dt: f64) -> Self {
        let quickness = (QUICKNESS * plan.settings.flow_speed / self.radius).min(0.1 / dt);
        self.shift.follow(self.goal.0, carrying_speed(plan), quickness, dt);
        let gap = self.goal.1 * self.turn.inverse();
        let gap = if gap.w < 0.0 { -gap } else { gap };
        let (axis, sine) = gap.xyz().normalize_and_length();
        let mut arc = Follower { at: DVec3::ZERO, velocity: self.sweep };
        arc.follow(
            2.0 * sine.atan2(gap.w) * self.radius * axis,
            carrying_speed(plan),
            quickness,
            dt,
        );
        let turn = (DQuat::from_scaled_axis(arc.at / self.radius) * self.turn).normalize();
        Self { turn, sweep: arc.velocity, ..self }
    }

    fn pose(self, Plan { units, .. }: &Plan) -> Pose {
        Pose {
            pivot: units.to_solver(self.center),
            shift: self.shift.at / units.spacing,
            turn: self.turn,
        }
    }
}

impl Steering {
    /// At the end of a step of `dt` seconds.
    pub(super) fn advance(&mut self, plan: &Plan, dt: f64) -> [Option<Grip>; MOST_STEERED] {
        self.0.each_mut().map(|course| {
            let course = course.as_mut()?;
            let next = course.stepped(plan, dt);
            let poses = [*course, next, next.stepped(plan, dt)].map(|it| it.pose(plan));
            *course = next;
            Some(Grip { pose: poses[1], drive: Drive::through(poses, poses[1].pivot, dt) })
        })
    }
}

impl Simulation {
    fn solid_named(&self, place: &str, name: &str) -> Result<&Solid> {
        let definition = &self.plan.definition;
        let named = || {
            definition.solid_names.iter().zip(&definition.solids.0).filter(|it| !it.0.is_empty())
        };
        named().find(|it| it.0 == name).map(|it| it.1).ok_or_else(|| {
            let names: Vec<&str> = named().map(|it| it.0.as_str()).collect();
            Error::input(place, format!("no such solid; {}", spelling_advice(name, &names)))
        })
    }

    /// Sends the solid of this name, which has `steered = true`, and its parts towards `goal`.
    ///
    /// It follows smoothly, at up to 0.4 of the scene's `top_speed` and as much again by turning,
    /// so a goal may jump. It stops where it would leave the domain. The liquid has no say in
    /// its motion.
    pub fn steer(&mut self, solid: &str, goal: Placement) -> Result<()> {
        let place = format!("steer({solid:?})");
        let (solid, Plan { definition, units, model, .. }) =
            (self.solid_named(&place, solid)?, &self.plan);
        let (position, turn) = (DVec3::from(goal.position), DQuat::from_array(goal.rotation));
        let refuse = |message: &str| Err(Error::input(&place, message));
        let Some(number) = solid.steering.filter(|_| solid.whole == solid.source) else {
            return refuse("this solid does not have `steered = true`");
        };
        if !position.is_finite() || !(0.5..2.0).contains(&turn.length()) {
            return refuse("the position must be finite, and the rotation a unit quaternion");
        } else if definition.dimensions == 2 && [position.z, turn.x, turn.y] != [0.0; 3] {
            return refuse("in a 2D scene z must be 0, and a rotation is about z");
        }
        let center = solid.shape.center;
        let parts = definition.solids.0.iter().filter(|it| it.steering == Some(number));
        // All of it stays in the domain, or a vessel would lose its liquid there.
        let corners = parts.clone().filter_map(|it| it.shape.bounds()).flat_map(Bounds::corners);
        let arms = corners.map(|it| turn.normalize() * (it - center));
        let span = Bounds::around(arms.chain([DVec3::ZERO]));
        let [min, max] = [model.domain.min, model.domain.max].map(|it| units.to_metres(it));
        let position = position.clamp((min - span.min).min(center), (max - span.max).max(center));
        let reach = |it: &Solid| match it.shape.bounds() {
            Some(_) => it.shape.center.distance(center) + it.shape.radius(),
            None => self.plan.extent.size().length(),
        };
        let radius = parts.map(reach).fold(units.spacing, f64::max);
        let (shift, sweep) = Default::default();
        let (goal, turn) = ((position - center, turn.normalize()), DQuat::IDENTITY);
        let first = Course { center, radius, goal, shift, turn, sweep };
        self.handling.steering.0[number].get_or_insert(first).goal = goal;
        Ok(())
    }

    /// Where the solid of this name is now. This never waits: while frames are under way on a GPU,
    /// a free body is where the last one that has arrived left it.
    pub fn placement(&mut self, solid: &str) -> Result<Placement> {
        let solid = self.solid_named(&format!("placement({solid:?})"), solid)?.clone();
        let (units, center) = (self.plan.units, solid.shape.center);
        let in_metres = |it: Pose| Pose {
            pivot: units.to_metres(it.pivot),
            shift: units.spacing * it.shift,
            ..it
        };
        let pose = match solid.body {
            Some(body) => {
                let state = self.known_bodies()?[body];
                Some(in_metres(self.plan.model.bodies.each[body].pose(&state)))
            }
            None => (solid.motion.as_ref().map(|it| it.pose(self.time()))).or(self
                .last
                .hand
                .steering_of(&solid)
                .map(|it| in_metres(it.pose))),
        };
        let moved =
            |it: Pose| Placement { position: it.point(center).into(), rotation: it.turn.into() };
        Ok(pose.map_or(Placement::at(center.into()), moved))
    }
}
