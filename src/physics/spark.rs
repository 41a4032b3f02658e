//! The births and deaths of sparks. Twin of `shaders/beads/spark.wgsl`.
//!
//! Each slot has its births at known times, so nothing is counted or handed out.

use glam::DVec3;

use super::{BeadState, Beads, GONE};
use crate::scene::Source;

/// Of the `lifetime`, and in a burst of the `speed`: the least that a spark gets.
pub const LEAST_LIFE: f64 = 0.6;
pub const LEAST_BURST_SPEED: f64 = 0.7;

fn hashed(number: u32) -> u32 {
    let bits = (number ^ number >> 16).wrapping_mul(0x2c1b_3c6d);
    let bits = (bits ^ bits >> 15).wrapping_mul(0x297a_2d39);
    bits ^ bits >> 15
}

/// Three numbers from 0 to 1.
fn fractions(key: u32, draw: u32) -> DVec3 {
    let bits = hashed(key.wrapping_add(draw));
    DVec3::from([0, 10, 20].map(|shift| f64::from(bits >> shift & 1023) + 0.5)) / 1024.0
}

/// The slot at `time`: with the spark that it had, a new one, or none.
pub fn respawned(beads: &Beads, id: usize, state: BeadState, time: f64) -> BeadState {
    let kind = beads.kind(&state);
    let Source { position, velocity, speed, start, stop, interval, period, lifetime } = kind.source;
    let first_birth = start + f64::from(id as u32 - kind.first) * interval;
    let lives = ((time - first_birth) / period).floor().max(0.0);
    let (birth, life) = (first_birth + lives * period, lives.min(2e9) as u32);
    let key = hashed(hashed(hashed(beads.seed) ^ id as u32) ^ life);
    let luck = fractions(key, 0);
    let age = (time - birth) / (lifetime * (LEAST_LIFE + (1.0 - LEAST_LIFE) * luck.x));
    if time < first_birth || birth > stop || age >= 1.0 {
        return BeadState { life: GONE, ..state };
    } else if life == state.life {
        return BeadState { age: age as f32, ..state };
    }
    // A sum of even draws is nearly normal, and so points every way alike.
    let normal = fractions(key, 1) + fractions(key, 2) + fractions(key, 3) - 1.5;
    // In 2D it is seen from the front, so that a burst fills its circle.
    let direction = normal.normalize() * DVec3::new(1.0, 1.0, f64::from(beads.dimensions == 3));
    let part = if interval > 0.0 {
        luck.y.sqrt()
    } else {
        LEAST_BURST_SPEED + (1.0 - LEAST_BURST_SPEED) * luck.y
    };
    let velocity = velocity + part * speed * direction;
    // It is born within the step, but gets no farther than is known to be free.
    let position = position + ((time - birth) * velocity).clamp_length_max(0.5 * kind.radius);
    BeadState {
        position,
        velocity,
        life,
        age: age as f32,
        kind: state.kind,
        ..BeadState::default()
    }
}
