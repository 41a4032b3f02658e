//! Free bodies and their thrusters, as plain values.

use glam::{DMat3, DVec3};

/// The names of the keys that a thruster can have, besides letters. Each key has a bit.
pub const ARROWS: [&str; 4] = ["up", "down", "left", "right"];

/// As it is at the start.
#[derive(Clone, Debug, PartialEq)]
pub struct FreeBody {
    pub name: Option<String>,
    /// The place of the solid that the others are parts of.
    pub solid: usize,
    pub mass: f64,
    pub center: DVec3,
    /// For a unit of mass, about the centre.
    pub inertia: DMat3,
    pub velocity: DVec3,
    pub spin: DVec3,
    /// 1 for each fixed axis that it can move along, and turn about; else 0.
    pub moves: DVec3,
    pub turns: DVec3,
    /// The most area with which it can press on liquid, counted higher if it turns more easily
    /// than its shape would.
    pub broadest: f64,
    /// From the centre to its farthest point, at most.
    pub radius: f64,
}

/// Its directions are those at the start, and turn with the body.
#[derive(Clone, Debug, PartialEq)]
pub struct Thruster {
    pub name: String,
    pub body: usize,
    pub force: DVec3,
    pub at: DVec3,
    pub torque: DVec3,
    pub steering: Option<Steering>,
    /// The bit of the key that opens it in the viewer.
    pub key: Option<u32>,
    pub throttle: Throttle,
}

/// Holds the body at its first orientation, turned by the throttle times `turn`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steering {
    /// An axis times radians.
    pub turn: DVec3,
    /// About the seconds that a turn takes.
    pub time: f64,
}

/// Times, each with the value that holds from then on. It is zero before the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Throttle(pub Vec<(f64, f64)>);

/// The bit of an arrow or a letter.
pub fn key_bit(name: &str) -> Option<u32> {
    match name.as_bytes() {
        [letter @ b'a'..=b'z'] => Some(ARROWS.len() as u32 + u32::from(letter - b'a')),
        _ => ARROWS.iter().position(|it| *it == name).map(|it| it as u32),
    }
}

pub fn key_name(bit: u32) -> String {
    let letter = || char::from(b'A' + (bit as usize - ARROWS.len()) as u8).to_string();
    ARROWS.get(bit as usize).map_or_else(letter, |arrow| (*arrow).to_owned())
}

/// For messages.
impl std::fmt::Display for FreeBody {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.name {
            Some(name) => write!(out, "the body `{name}`"),
            None => write!(out, "the body of solid {}", self.solid),
        }
    }
}

impl Throttle {
    /// Over a span of time, or at an instant.
    pub fn mean(&self, from: f64, to: f64) -> f64 {
        let next = self.0.partition_point(|(time, _)| *time <= from);
        let first = next.checked_sub(1).map_or(0.0, |row| self.0[row].1);
        let changes = self.0[next..].iter().take_while(|(time, _)| *time < to);
        let change = |(mean, before): (f64, f64), &(time, value): &(f64, f64)| {
            (mean + (value - before) * (to - time) / (to - from), value)
        };
        changes.fold((first, first), change).0
    }
}
