//! How a free body stands to the ground, and how it has met it. In SI.

use glam::DVec3;

use crate::geometry::{Solid, Solids};
use crate::physics::{BodyState, Model, Units};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landing {
    /// From its lowest point to the solid under that, or without one to y = 0.
    pub height: f64,
    /// Its velocity against gravity, and its speed across it.
    pub vertical: f64,
    pub horizontal: f64,
    /// From its first orientation, in degrees.
    pub tilt: f64,
    /// The greatest speed with which it has touched a solid so far.
    pub impact: f64,
    pub verdict: Verdict,
    /// The most speed and tilt that a soft touch has.
    pub soft_speed: f64,
    pub soft_tilt: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Flying,
    Soft,
    TooFast,
    TooTilted,
}

impl Landing {
    /// `model` has the solids where they are now. `soft_tilt` is in radians.
    pub(super) fn of(
        (body, state): (usize, &BodyState),
        model: &Model,
        units: Units,
        [soft_speed, soft_tilt]: [f64; 2],
    ) -> Self {
        let (solids, up) = (&model.walls.solids.0, model.bodies.up);
        let is_other = |solid: &&Solid| solid.body != Some(body);
        let others = Solids(solids.iter().filter(is_other).cloned().collect());
        let own =
            model.bodies.feelers.iter().filter(|(solid, _)| solids[*solid].body == Some(body));
        let heights = own.map(|(solid, feeler)| {
            let ball = solids[*solid].shape.to_world(feeler.from);
            let drop = others.free_path(ball, -up, 1e7, 1e-3);
            drop.unwrap_or(units.to_metres(ball).dot(up) / units.spacing) - feeler.radius
        });
        let degrees = |leaning: f64| (1.0 - leaning).clamp(-1.0, 1.0).acos().to_degrees();
        let (velocity, impact) = (units.spacing * state.velocity, units.spacing * state.hardest);
        let soft_tilt = soft_tilt.to_degrees();
        Self {
            height: units.spacing * heights.fold(f64::MAX, f64::min).max(0.0),
            vertical: velocity.dot(up),
            horizontal: DVec3::reject_from_normalized(velocity, up).length(),
            tilt: degrees(state.leaning(up)),
            impact: if impact < 1e-12 { 0.0 } else { impact },
            verdict: match state.hardest {
                ..=0.0 => Verdict::Flying,
                _ if impact > soft_speed => Verdict::TooFast,
                _ if degrees(state.lean) > soft_tilt => Verdict::TooTilted,
                _ => Verdict::Soft,
            },
            soft_speed,
            soft_tilt,
        }
    }

    /// As a probe has them.
    pub(super) fn columns(&self) -> [f64; 6] {
        let verdict = match self.verdict {
            Verdict::Flying => 0.0,
            Verdict::Soft => 1.0,
            _ => -1.0,
        };
        [self.height, self.vertical, self.horizontal, self.tilt, self.impact, verdict]
    }

    /// For people.
    pub fn judgement(&self) -> String {
        let Self { impact, soft_speed, soft_tilt, .. } = self;
        match self.verdict {
            Verdict::Flying => "no touchdown".to_owned(),
            Verdict::Soft => format!("soft landing, at {impact:.2} m/s"),
            Verdict::TooFast => {
                format!("crash, at {impact:.2} m/s; soft is up to {soft_speed} m/s")
            }
            Verdict::TooTilted => format!("crash, tilted by over {soft_tilt:.0}°"),
        }
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Flying => "flying",
            Self::Soft => "soft",
            Self::TooFast | Self::TooTilted => "crash",
        }
    }
}
