//! What balls and nodes do to the liquid, and it to them. Twin of `shaders/beads/wet.wgsl`.
//!
//! A particle that comes within a bead's wet radius is pushed out by a damped spring, as stiff as
//! the step allows. The liquid's own pressure does the rest.

use std::f64::consts::PI;

use glam::DVec3;

use super::{BeadState, Beads};
use crate::scene::{Kind, Style};

/// Spacings from a ball to the first particles. It is more than the half that they keep from a
/// wall, since they lack neighbours on that side and so pack closer.
const BALL_CLEARANCE: f64 = 0.7;
const NODE_CLEARANCE: f64 = 0.5;
/// The part of an overlap that the longest step takes out.
const FIRMNESS: f64 = 0.5;
/// Spacings by which the liquid may press into a bead.
const DEEPEST: f64 = 0.15;
/// The damping starts from nothing, and is never more than this times the spring's force.
pub const MOST_WET_DAMPING: f64 = 4.0;

impl Kind {
    pub fn wet_radius(&self) -> f64 {
        // A cloth must also close the middles of its squares, when it is stretched by half.
        match self.style {
            Style::Ball => self.radius + BALL_CLEARANCE,
            _ => (self.radius + NODE_CLEARANCE).max(2.2 * self.radius),
        }
    }
}

impl Beads {
    /// About how many particles can push a bead along one direction.
    pub fn wet_crowd(&self, kind: &Kind) -> f64 {
        let (radius, is_flat) = (kind.wet_radius(), self.dimensions == 2);
        match kind.style {
            Style::Ball => {
                if is_flat {
                    1.3 * PI * radius
                } else {
                    1.7 * PI * radius * radius
                }
            }
            _ => 1.0 + (2.0 * kind.radius).powi(self.dimensions as i32 - 1),
        }
    }

    /// And how many beads of this kind can touch one particle.
    fn around_particle(&self, kind: &Kind) -> f64 {
        (2.0 * kind.radius).powi(1 - self.dimensions as i32).max(1.0)
    }

    /// Each of the two counts as shared out among all that can touch it, so no crowd overshoots.
    fn firmness(&self, kind: &Kind) -> f64 {
        FIRMNESS / (self.around_particle(kind) + self.wet_crowd(kind) * kind.inverse_mass())
    }

    pub fn wet_stiffness(&self, kind: &Kind) -> f64 {
        self.firmness(kind) / self.longest_step.powi(2)
    }

    /// The longest step at which the lightest keeps out liquid that has the pressure of this speed.
    pub(super) fn for_liquid(&self, speed: f64) -> f64 {
        let wet = self.kinds.iter().filter(|it| self.are_wet && it.is_tangible());
        let firmness = wet
            .map(|it| self.firmness(it) * self.around_particle(it))
            .fold(f64::INFINITY, f64::min);
        (2.0 * DEEPEST * firmness).sqrt() / speed
    }

    /// The force on a particle. `moving` is 0 while the beads are held, and else 1.
    #[inline(always)]
    pub fn wet_push(
        &self,
        bead: &BeadState,
        moving: f64,
        position: DVec3,
        velocity: DVec3,
    ) -> Option<DVec3> {
        let (kind, apart) = (self.kind(bead), position - bead.position);
        if apart.length_squared() >= kind.wet_radius().powi(2) {
            return None;
        }
        let distance = apart.length();
        let (overlap, normal) = (kind.wet_radius() - distance, apart / distance.max(1e-6));
        let closing = self.longest_step * (moving * bead.velocity - velocity).dot(normal);
        let depth = (overlap + closing.min(MOST_WET_DAMPING * overlap)).clamp(0.0, 1.0);
        Some(self.wet_stiffness(kind) * depth * normal)
    }
}
