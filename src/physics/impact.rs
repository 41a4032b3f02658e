//! What two beads do to each other in a step. Twin of `shaders/beads/impact.wgsl`.
//!
//! Impacts come first, in rounds. In each, a bead chooses its earliest, and two that choose each
//! other strike: impulses at the same time would not conserve energy. What is too slow to bounce,
//! or is left over, is then pressed apart for all beads at once.

use glam::DVec3;

use super::spark::respawned;
use super::{BeadState, Beads, GONE, Model, Phase, Step};
use crate::geometry::Material;

/// Of pressing, in each step. It is even, so that no overshoot is left.
pub const PRESSINGS: u32 = 4;
/// Of the distance at which two touch: the most overlap that may be carrying a pile's weight.
pub const BEARING_OVERLAP: f64 = 0.1;
/// Of their speeds: a closing speed that is only rounding.
pub const NO_CLOSING: f64 = 1e-5;
/// And of their size: an overlap that is.
pub const NO_OVERLAP: f64 = 1e-4;
/// Of its contacts: those that a bead shares its mass out among.
pub const SHARING: f64 = 2.0 / 3.0;
/// Spacings in a step. A faster bead means that the run has diverged.
pub const LONGEST_BEAD_MOVE: f64 = 1e6;

/// A bead's way through the step: straight, from its last impact to the end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Path {
    pub start: DVec3,
    pub end: DVec3,
    pub velocity: DVec3,
    /// The true velocity at the end, less that along the path.
    pub lag: DVec3,
    pub since: f64,
    pub radius: f64,
    pub inverse_mass: f64,
    /// The inverse mass that it has for each of its contacts.
    pub lightness: f64,
    /// How far the end can move with the whole path still clear of the solids.
    pub room: f64,
    pub kind: u32,
    pub id: u32,
    /// The body answers only in the next step.
    pub has_hit_body: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub time: f64,
    pub normal: DVec3,
    pub closing: f64,
    /// Beyond what carries a load.
    pub overlap: f64,
}

impl Beads {
    /// Of impacts, in each step.
    pub fn rounds(&self) -> u32 {
        // A shock takes a round for each ball of a row that it passes.
        match self.balls {
            0 | 1 => 2,
            17..=64 => self.balls as u32,
            _ => 16,
        }
    }
}

/// Below this, beads press on each other and do not bounce.
#[inline(always)]
pub fn resting_speed(model: &Model, step: &Step) -> f64 {
    2.0 * step.dt * model.liquid.gravity.length()
}

/// How much a neighbour with this gap counts as a contact. A jump would shake a pile.
#[inline(always)]
pub fn closeness(gap: f64, skin: f64) -> f64 {
    (1.5 - 2.0 * gap / skin).clamp(0.0, 1.0)
}

impl Impact {
    /// The lowest is chosen. Of those at the step's start, that is the hardest.
    #[inline(always)]
    pub fn rank(&self) -> f64 {
        if self.time > 0.0 { self.time } else { -self.closing }
    }
}

impl Path {
    /// `free` is where the forces alone would take it.
    #[inline(always)]
    pub fn new(model: &Model, id: usize, state: &BeadState, free: Phase, dt: f64) -> Self {
        let (kind, way) = (model.beads.kind(state), free.position - state.position);
        let (radius, inverse_mass, velocity) = (kind.radius, kind.inverse_mass(), way * dt.recip());
        Self {
            start: state.position,
            end: free.position,
            velocity,
            lag: free.velocity - velocity,
            since: 0.0,
            radius,
            inverse_mass,
            lightness: inverse_mass,
            room: match kind.is_pinned {
                true => f64::MAX,
                false => {
                    model.walls.nearest_within(free.position, 2.0 * radius, |_| true).0.distance
                        - radius
                        - way.length()
                }
            },
            kind: state.kind,
            id: id as u32,
            has_hit_body: false,
        }
    }

    #[inline(always)]
    pub fn at(&self, time: f64, dt: f64) -> DVec3 {
        self.end - (dt - time) * self.velocity
    }

    #[inline(always)]
    pub fn true_velocity(&self, time: f64, dt: f64) -> DVec3 {
        self.velocity + (2.0 * time / dt - 1.0) * self.lag
    }

    /// With `change` added to its velocity at `time`, and `shift` to its place.
    pub fn deflected(&self, time: f64, change: DVec3, shift: DVec3, dt: f64) -> Self {
        let moved = (dt - time) * change + shift;
        Self {
            end: self.end + moved,
            velocity: self.velocity + change,
            since: time,
            room: self.room - moved.length(),
            ..*self
        }
    }

    /// The overlap that carries a load.
    #[inline(always)]
    fn bearing(&self, other: &Self) -> f64 {
        let touching = self.radius + other.radius;
        (touching - self.start.distance(other.start)).clamp(0.0, BEARING_OVERLAP * touching)
    }

    /// Impacts that were taken out of their order can leave two inside each other as they part.
    /// Pressed apart, they would gain energy.
    fn entangled(&self, other: &Self, time: f64) -> Option<Impact> {
        let ((normal, distance), touching) =
            ((self.end - other.end).normalize_and_length(), self.radius + other.radius);
        let overlap = touching - distance - self.bearing(other);
        (overlap > NO_OVERLAP * touching).then_some(Impact { time, normal, closing: 0.0, overlap })
    }

    /// Both get the same, but for the normal's sign.
    #[inline(always)]
    pub fn impact(&self, other: &Self, dt: f64, resting_speed: f64) -> Option<Impact> {
        let (since, relative) = (self.since.max(other.since), self.velocity - other.velocity);
        let (apart, touching) =
            (self.end - other.end - (dt - since) * relative, self.radius + other.radius);
        let (approach, beyond) =
            (-apart.dot(relative), apart.length_squared() - touching * touching);
        let discriminant = approach * approach - relative.length_squared() * beyond;
        if approach <= 0.0 && beyond < 0.0 && since > 0.0 {
            return self.entangled(other, since);
        } else if approach <= 0.0 || discriminant <= 0.0 {
            return None;
        }
        let wait = beyond.max(0.0) / (approach + discriminant.sqrt());
        if since + wait > dt {
            return None;
        }
        let ((normal, distance), time) =
            ((apart + wait * relative).normalize_and_length(), since + wait);
        let closing = (other.true_velocity(time, dt) - self.true_velocity(time, dt)).dot(normal);
        // Two that carry a load go on pressing, unless they close faster than that load would make
        // them.
        let bearing = self.bearing(other);
        let least = resting_speed
            + 2.0 * bearing / dt
            + 4.0 * self.lag.distance(other.lag)
            + NO_CLOSING * (self.velocity.length() + other.velocity.length());
        (closing > least).then_some(Impact {
            time,
            normal,
            closing,
            overlap: touching - distance - bearing,
        })
    }

    /// By the impulse law. An overlap is taken out without speed.
    pub fn struck(&self, other: &Self, impact: Impact, (model, step): (&Model, &Step)) -> Self {
        let [own, theirs] = [self, other].map(|it| &model.beads.kinds[it.kind as usize]);
        let usual = own.usual_material().restitution.min(theirs.usual_material().restitution);
        let material =
            own.material.against(theirs.material, Material { restitution: usual, ..own.material });

        let way = self.inverse_mass / (self.inverse_mass + other.inverse_mass) * impact.normal;
        let change = (1.0 + material.restitution) * impact.closing * way;
        self.deflected(impact.time, change, impact.overlap.max(0.0) * way, step.dt)
    }

    /// How far the other, whose end is now this far `apart`, moves its end.
    #[inline(always)]
    pub fn pressed(&self, other: &Self, apart: DVec3) -> DVec3 {
        let (touching, squared) = (self.radius + other.radius, apart.length_squared());
        if squared >= touching * touching {
            return DVec3::ZERO;
        }
        let distance = squared.sqrt();
        self.inverse_mass * (touching - distance)
            / ((self.lightness + other.lightness) * distance.max(1e-9))
            * apart
    }

    /// The bead at the step's end, given where the pressing left it. `None` if it has diverged.
    #[inline(always)]
    pub fn finished(
        &self,
        end: DVec3,
        beads: &Beads,
        state: &BeadState,
        step: &Step,
    ) -> Option<BeadState> {
        let pressing = (end - self.end) * step.dt.recip();
        let velocity = self.velocity + self.lag + pressing;
        let borne = if pressing == DVec3::ZERO {
            pressing
        } else {
            (0.5 * pressing).clamp_length_max(self.lag.length())
        };
        let id = self.id as usize;
        let stays =
            beads.domain.contains(end) || id >= beads.balls || !beads.links_of(id).is_empty();
        let moved = BeadState {
            position: end,
            velocity,
            borne,
            life: if stays { state.life } else { GONE },
            ..*state
        };
        let is_sound = (step.dt * velocity).abs().cmple(DVec3::splat(LONGEST_BEAD_MOVE)).all();
        is_sound.then(|| {
            if beads.kind(state).is_spark() {
                respawned(beads, id, moved, step.time)
            } else {
                moved
            }
        })
    }
}
