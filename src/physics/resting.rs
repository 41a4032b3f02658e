//! A bead that presses on solids, and it on free bodies. Twin of `shaders/beads/resting.wgsl`.

use glam::DVec3;

use super::impact::{PRESSINGS, Path};
use super::rebound::{GRAZING, STRIDE, Touch, gripped, slip, velocity_of};
use super::{FACING, Loads, Model, Step};
use crate::geometry::Solid;

/// The product of the normals of two walls between which there is no wedge.
pub const PARALLEL: f64 = -0.9999;
/// Of a contact with a free body, as a part of the load that it carries.
pub const MOST_DAMPING: f64 = 0.8;
/// Of a bead that meets no others, in a step.
pub const LONE_ROUNDS: u32 = 4;

impl Path {
    /// The way out of a solid from `end`, with what its friction holds back.
    fn way_out(
        &self,
        (touch, solid): (&Touch, &Solid),
        end: DVec3,
        (model, step): (&Model, &Step),
    ) -> DVec3 {
        let (normal, point) = (touch.normal, touch.point - self.radius * touch.normal);
        let depth = (touch.depth - (end - touch.point).dot(normal)).max(0.0);
        let slip = step.dt * slip(solid, point, self.velocity + (end - self.end) / step.dt, normal);
        depth * normal - gripped(self.material(model, solid), slip, depth)
    }

    /// By the deepest of the free bodies. That gives way, to all the beads that may press on it and
    /// in each pressing, so the two are held apart as by a damped spring.
    fn pressed_by_body(
        &self,
        end: DVec3,
        within @ (model, step): (&Model, &Step),
        loads: &mut Loads,
    ) -> Option<DVec3> {
        let Model { walls, bodies, beads, .. } = model;
        let touch = walls
            .first_touch(self.at(self.since, step.dt), end, self.radius, |it| it.body.is_some())?;
        let (solid, normal, point) =
            (touch.solid?, touch.normal, touch.point - self.radius * touch.normal);
        let (body, way) = (solid.body?, self.way_out((&touch, solid), end, within));
        let (depth, closing) = (
            way.dot(normal),
            (step.dt * (velocity_of(solid, point) - self.velocity) - (end - self.end)).dot(normal),
        );
        let broadest = bodies.each[body].give / bodies.each[body].inverse_mass;
        let crowd = (broadest / (2.0 * self.radius).powi(beads.dimensions as i32 - 1))
            .clamp(1.0, beads.tangible.max(1) as f64);
        let (give, bearing) = (
            self.give(model, solid, point, normal).max(1e-6),
            (depth - closing).min(depth).max(0.0),
        );
        // The heavier of the two swings slowly, and needs the more damping.
        let damping = (give.max(give.recip()).sqrt() * closing).clamp(-bearing, bearing);
        let push = (way + MOST_DAMPING * damping * normal)
            / (1.0 + 2.0 * f64::from(PRESSINGS) * crowd * give);
        if !self.has_hit_body {
            loads.add(bodies, body, point, -push / (self.inverse_mass * step.dt * step.dt));
        }
        let push = f64::from(!self.has_hit_body) * push;
        Some(end + push + (depth - STRIDE * self.radius - push.dot(normal)).max(0.0) * normal)
    }

    /// `end`, moved out of the solids and held back by their friction. It takes three for a corner.
    #[inline(always)]
    pub fn pressed_by_solids(
        &self,
        mut end: DVec3,
        within @ (model, step): (&Model, &Step),
        loads: &mut Loads,
    ) -> DVec3 {
        if self.room > end.distance(self.end) {
            return end;
        } else if model.bodies.any() {
            end = self.pressed_by_body(end, within, loads).unwrap_or(end);
        }
        let (mut from, mut last) = (self.at(self.since, step.dt), DVec3::ZERO);
        for _ in 0..3 {
            let Some(touch) =
                model.walls.first_touch(from, end, self.radius, |it| it.body.is_none())
            else {
                break;
            };
            let Some(solid) = touch.solid else { return touch.point };
            if touch.normal.dot(last) < FACING {
                // Crushed between two, it can only slide along both. Each would throw it at the other.
                let (way, wedge) = (end - self.start, (touch.normal + last).normalize_or_zero());
                let out = if touch.normal.dot(last) < PARALLEL {
                    DVec3::ZERO
                } else {
                    (way.dot(wedge).clamp(0.0, GRAZING * self.radius) - way.dot(wedge)) * wedge
                };
                return self.start
                    + way.reject_from_normalized((touch.normal - last).normalize())
                    + out;
            }
            (end, last) = (end + self.way_out((&touch, solid), end, within), touch.normal);
            // From so deep, a sweep would only find the same solid again.
            if touch.depth > STRIDE * self.radius {
                from = end;
            }
        }
        end
    }

    /// The whole step of a bead that meets no others: its last path, and where it ends.
    #[inline(always)]
    pub fn alone(mut self, within: (&Model, &Step), loads: &mut Loads) -> (Self, DVec3) {
        for _ in 0..LONE_ROUNDS {
            let Some(rebound) = self.rebound(within.0, within.1) else { break };
            self = self.rebounded(rebound, within, loads);
        }
        let mut end = self.end;
        for _ in 0..PRESSINGS {
            let before = end;
            end = self.pressed_by_solids(end, within, loads);
            if end == before {
                break;
            }
        }
        (self, end)
    }
}
