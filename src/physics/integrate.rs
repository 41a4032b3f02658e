//! The kick and the drift of velocity Verlet, kept out of the solids.

use glam::DVec3;

use super::{LONGEST_WALL_MOVE, Loads, Model, Openings, Purpose, Rates, State, Step};
use crate::geometry::Solid;

/// The guard keeps particles this far from solids. Pressure holds them at about twice that.
pub const CLEARANCE: f64 = 0.25;
/// Enough for a particle at the clearance to slide by the widest kernel's radius.
const MOST_STRIDES: usize = 20;
/// In a step, between two solids. It cannot see a third, and must not pass that one's middle.
pub const LONGEST_SLIDE: f64 = 0.1;
/// The normals of two solids that pinch a particle have a product below this.
pub const FACING: f64 = -0.5;

pub enum Fate {
    Moved(State),
    Removed,
    Drained,
    /// Its speed is not finite, or is more than the scene can explain or the step can follow.
    Diverged,
}

/// `model` is that of the step, and no solid of it is within `room` of the particle. What the guard
/// does to free bodies goes to `loads`. Without `OPEN`, there must be no nozzle and no drain.
#[inline(always)]
pub fn integrate<const OPEN: bool>(
    model: &Model,
    step: &Step,
    state: State,
    rates: Rates,
    room: f64,
    loads: &mut Loads,
) -> Fate {
    let moving =
        step.keep() * state.velocity + step.kick * (rates.acceleration + model.liquid.gravity);
    let speed_squared = moving.length_squared();
    if speed_squared.is_nan() || speed_squared > model.speed_limit(step.dt).powi(2) {
        return Fate::Diverged;
    }
    let moving = if OPEN { Openings::held(model, &state).unwrap_or(moving) } else { moving };
    let path = step.dt * (moving + rates.shift);
    let moved = |position: DVec3, moving: DVec3| {
        let velocity = if step.purpose == Purpose::Easing { state.velocity } else { moving };
        let memory = state.memory + rates.memory;
        match model.domain.contains(position) {
            _ if OPEN && Openings::swallow(model, position) => Fate::Drained,
            true => Fate::Moved(State { position, velocity, memory, ..state }),
            false => Fate::Removed,
        }
    };
    let is_clear = path.length_squared() < (room - CLEARANCE).max(0.0).powi(2);
    if is_clear && model.period.length == DVec3::ZERO {
        return moved(state.position + path, moving);
    }
    let (position, moving) =
        guard(model, (state.position, state.tag), path, moving, step.dt, loads);
    moved(model.period.wrap(position), moving)
}

/// Sweeps the particle along its path in strides shorter than the distance to the nearest solid,
/// so that it cannot cross one however thin. What the solids turn back is taken off its velocity.
/// Solids are where the step ends; in a step they move by less than the clearance. Only a free body
/// can outrun that, and then the sweep starts from where the body has carried the particle.
#[inline(never)]
fn guard(
    Model { walls, bodies, liquid, .. }: &Model,
    (mut position, tag): (DVec3, u32),
    mut path: DVec3,
    mut velocity: DVec3,
    dt: f64,
    loads: &mut Loads,
) -> (DVec3, DVec3) {
    let room = |point: DVec3| walls.nearest(point).0.distance.min(walls.listed_within);
    let wall_velocity =
        |solid: &Solid, point: DVec3| solid.drive.velocity_at(point - solid.shape.center);
    let (first, solid) = walls.nearest(position);
    let mut distance = first.distance.min(walls.listed_within);
    if let Some(part) = solid.filter(|it| it.body.is_some() && distance < walls.reach) {
        let moved = dt * wall_velocity(part, position);
        let carried = moved - moved.clamp_length_max(LONGEST_WALL_MOVE);
        if carried != DVec3::ZERO {
            (position, path) = (position + carried, path - carried);
            distance = room(position);
        }
    }
    for _ in 0..MOST_STRIDES {
        let length = path.length();
        if distance - length >= CLEARANCE {
            return (position + path, velocity);
        }
        let part = (0.9 * distance.max(0.0) / length.max(1e-20)).min(1.0);
        position += part * path;
        path *= 1.0 - part;
        let (surface, solid) = walls.nearest(position);
        distance = surface.distance.min(walls.listed_within);
        if let Some(solid) = solid.filter(|_| distance < CLEARANCE) {
            let push = CLEARANCE - distance;
            position += push * surface.normal;
            let wall = wall_velocity(solid, position);
            let closing = wall - velocity;
            let mut change = closing.dot(surface.normal).min(push / dt).max(0.0) * surface.normal;
            let (next, other) = walls.nearest(position);
            distance = next.distance.min(walls.listed_within);
            let is_pinched = distance < CLEARANCE
                && next.normal.dot(surface.normal) < FACING
                && other.is_some_and(|it| {
                    it.whole != solid.whole
                        && (it.body != solid.body || wall_velocity(it, position) != wall)
                });
            if is_pinched {
                // It takes the middle of the gap and slides out. Were it held, it would gain speed for ever.
                let along = |it: DVec3| it.reject_from_normalized(surface.normal);
                let slide = along(-closing).clamp_length_max(LONGEST_SLIDE / dt);
                change = closing + slide;
                position += 0.5 * (CLEARANCE - distance) * next.normal;
                position += (1.0 - part) * dt * (along(wall) + slide);
            }
            if let Some(body) = solid.body {
                // A light body gives way, to all the particles that may hit it at once.
                change /= 1.0 + bodies.each[body].give;
                loads.add(bodies, body, position, -liquid.mixture.of(tag).mass * change / dt);
            }
            velocity += change;
            if is_pinched {
                break;
            }
        }
        if part == 1.0 {
            break;
        }
    }
    (position, velocity)
}
