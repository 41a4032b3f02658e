//! A scene's balls, nodes and sparks in solver units, and what they add up to.
//! Twin of `shaders/beads/bead.wgsl` and `totals.wgsl`.

use glam::DVec3;

use super::spark::respawned;
use super::{Model, Step, Units};
use crate::geometry::Bounds;
use crate::scene::{
    Definition, Figure, Gravitation, Integrator, Kind, Laid, Link, Medium, Source, Style,
};

/// The `life` of a ball that has left the domain, and of a slot without a spark.
pub const GONE: u32 = u32::MAX;
/// Spacings from the origin at which a ball is removed.
const FARTHEST: f64 = 1e8;
/// Too little to move any body, and still a number in f32.
const SPARK_MASS: f64 = 1e-15;
/// Of the adaptive step, in spacings a second.
const USUAL_TOLERANCE: f64 = 1e-5;

#[derive(Clone, Debug, Default)]
pub struct Beads {
    pub kinds: Vec<Kind>,
    /// Each bead's, from its place in `first_links` to the next. Both are empty without any.
    pub links: Vec<Link>,
    pub first_links: Vec<u32>,
    pub figure: Figure,
    /// The ids below these are those of the balls, and of the balls and the nodes.
    pub balls: usize,
    pub tangible: usize,
    /// The sparks have the ids from this on.
    pub first_spark: usize,
    /// The ids of the balls that stay out of the grid. They take its last slots.
    pub large: Vec<u32>,
    /// Some can meet each other, and they can meet liquid.
    pub are_paired: bool,
    pub are_wet: bool,
    /// The mean radius of those that are tangible.
    pub radius: f64,
    pub medium: Medium,
    pub gravitation: Option<Gravitation>,
    /// A ball that leaves it is removed.
    pub domain: Bounds,
    pub integrator: Integrator,
    pub tolerance: f64,
    /// The run's longest step.
    pub longest_step: f64,
    pub seed: u32,
    pub dimensions: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BeadState {
    pub position: DVec3,
    /// It has gained half a step more from other forces than from lasting contacts and the liquid.
    pub velocity: DVec3,
    /// What the contacts would add in that half.
    pub borne: DVec3,
    /// The liquid's force.
    pub load: DVec3,
    pub kind: u32,
    /// Which spark of its slot it is, and the part of its lifetime that is over.
    pub life: u32,
    pub age: f32,
}

/// Over the balls and nodes, but for the count of sparks.
#[derive(Clone, Copy, Debug, Default)]
pub struct BeadTotals {
    pub count: u64,
    pub sparks: u64,
    pub mass: f64,
    pub moment: DVec3,
    /// The mass, less that of the medium that it displaces.
    pub weight: f64,
    pub kinetic_energy: f64,
    /// Of gravity from the solver's origin, of the springs, and of the balls' gravitation.
    pub potential_energy: f64,
    pub max_speed_squared: f64,
}

impl Beads {
    /// With their states at the start.
    pub fn new(definition: &Definition, units: Units, laid: Laid) -> (Self, Vec<BeadState>) {
        let (Definition { assembly, solver, .. }, Units { spacing, mass, .. }) =
            (definition, units);
        let rescaled = |kind: &Kind| Kind {
            radius: kind.radius / spacing,
            mass: if kind.is_spark() { SPARK_MASS } else { kind.mass / mass },
            quadratic_drag: kind.quadratic_drag * spacing,
            source: Source {
                position: units.to_solver(kind.source.position),
                velocity: kind.source.velocity / spacing,
                speed: kind.source.speed / spacing,
                ..kind.source
            },
            ..kind.clone()
        };
        let tangible = laid.tangible();
        let balls = assembly.ball_count() as usize;
        let (links, first_links) = both_ways(&laid, units);
        let mut limits = definition.domain;
        if !definition.solids.0.is_empty() && definition.gravity.y < 0.0 {
            limits.min.y = definition.full_domain().min.y;
        }
        let [min, max] = [limits.min, limits.max]
            .map(|it| units.to_solver(it).clamp(DVec3::splat(-FARTHEST), DVec3::splat(FARTHEST)));
        let Medium { wind, gust_length, .. } = assembly.medium;
        let beads = Self {
            kinds: laid.kinds.iter().map(rescaled).collect(),
            links,
            first_links,
            balls,
            tangible,
            first_spark: laid.beads.partition_point(|it| !laid.kinds[it.kind as usize].is_spark()),
            large: laid.large(),
            are_paired: balls > 1
                || tangible > 0 && laid.kind(0).thing != laid.kind(tangible - 1).thing,
            are_wet: tangible > 0 && definition.has_liquid(),
            radius: laid.mean_radius() / spacing,
            medium: Medium {
                wind: wind / spacing,
                gust_length: gust_length / spacing,
                ..assembly.medium
            },
            gravitation: assembly.gravitation.map(|it| Gravitation {
                constant: it.constant * mass / spacing.powi(3),
                softening: it.softening / spacing,
            }),
            domain: Bounds { min, max },
            integrator: solver.integrator,
            tolerance: solver.tolerance.map_or(USUAL_TOLERANCE, |it| it / spacing),
            longest_step: 0.0,
            seed: (definition.seed ^ definition.seed >> 32) as u32,
            dimensions: definition.dimensions,
            figure: laid.figure,
        };
        let states = laid.beads.iter().enumerate().map(|(id, bead)| {
            let (position, velocity) = (units.to_solver(bead.position), bead.velocity / spacing);
            let state = BeadState { position, velocity, kind: bead.kind, ..BeadState::default() };
            if beads.kind(&state).is_spark() {
                respawned(&beads, id, BeadState { life: GONE, ..state }, 0.0)
            } else {
                state
            }
        });
        let states = states.collect();
        (beads, states)
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        !self.kinds.is_empty()
    }

    #[inline(always)]
    pub fn kind(&self, state: &BeadState) -> &Kind {
        &self.kinds[state.kind as usize]
    }

    #[inline(always)]
    pub fn links_of(&self, id: usize) -> &[Link] {
        match self.first_links.get(id..id + 2) {
            Some(&[first, end]) => &self.links[first as usize..end as usize],
            _ => &[],
        }
    }

    /// Whether they are sorted into a grid.
    pub fn have_grid(&self) -> bool {
        self.are_paired || self.are_wet
    }

    /// Pairs with a narrower gap than this are listed. It is twice what a step should move one.
    pub fn skin(&self) -> f64 {
        self.radius
    }

    /// From the centre of a bead in the grid to that of any other or of a particle that it may meet.
    pub fn reach(&self) -> f64 {
        let reach = |kind: &Kind| {
            let of_pairs = f64::from(self.are_paired) * (2.0 * kind.radius + self.skin());
            of_pairs.max(f64::from(self.are_wet) * kind.wet_radius())
        };
        self.kinds
            .iter()
            .filter(|it| it.is_tangible() && !it.is_large)
            .map(reach)
            .fold(0.0, f64::max)
    }

    /// The velocity at the end of `step`.
    #[inline(always)]
    pub fn caught_up(&self, state: &BeadState, step: &Step) -> DVec3 {
        state.velocity + state.borne + step.lag() * self.kind(state).inverse_mass() * state.load
    }
}

/// Each link as both of its ends have it, and where each bead's begin.
fn both_ways(laid: &Laid, Units { spacing, mass, .. }: Units) -> (Vec<Link>, Vec<u32>) {
    let both = laid.links.iter().flat_map(|&(from, link)| {
        let link = Link {
            length: link.length / spacing,
            stiffness: link.stiffness / mass,
            damping: link.damping / mass,
            ..link
        };
        [(from, link), (link.other, Link { other: from, ..link })]
    });
    let mut both: Vec<(u32, Link)> = both.collect();
    both.sort_by_key(|it| it.0);
    let ids = (0..=laid.beads.len() as u32).filter(|_| !both.is_empty());
    let firsts = ids.map(|id| both.partition_point(|it| it.0 < id) as u32).collect();
    (both.into_iter().map(|it| it.1).collect(), firsts)
}

impl BeadTotals {
    /// Of one bead. It has half of the energy that it shares with each other.
    pub fn of(model: &Model, step: &Step, states: &[BeadState], id: usize) -> Self {
        let (beads, own) = (&*model.beads, &states[id]);
        let kind = beads.kind(own);
        if own.life == GONE || kind.is_spark() {
            return Self { sparks: u64::from(own.life != GONE), ..Self::default() };
        }
        let stored = |link: &Link| {
            let stretch = link.stretch(own.position.distance(states[link.other as usize].position));
            0.25 * link.stiffness * stretch * stretch
        };
        let mut potential = -kind.weight * model.liquid.gravity.dot(own.position);
        if let Some(Gravitation { constant, softening }) = beads.gravitation {
            let sources = states[..beads.balls]
                .iter()
                .enumerate()
                .filter(|(at, it)| *at != id && it.life != GONE);
            let depth = |(_, it): (usize, &BeadState)| {
                beads.kind(it).mass / own.position.distance(it.position).hypot(softening).max(1e-9)
            };
            potential -= constant
                * sources.map(depth).sum::<f64>()
                * if kind.style == Style::Ball { 0.5 } else { 1.0 };
        }
        let speed_squared = beads.caught_up(own, step).length_squared();
        Self {
            count: u64::from(id < beads.tangible),
            sparks: 0,
            mass: kind.mass,
            moment: kind.mass * own.position,
            weight: kind.mass * kind.weight,
            kinetic_energy: 0.5 * kind.mass * speed_squared,
            potential_energy: kind.mass * potential
                + beads.links_of(id).iter().map(stored).sum::<f64>(),
            max_speed_squared: speed_squared,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sparks: self.sparks + other.sparks,
            mass: self.mass + other.mass,
            moment: self.moment + other.moment,
            weight: self.weight + other.weight,
            kinetic_energy: self.kinetic_energy + other.kinetic_energy,
            potential_energy: self.potential_energy + other.potential_energy,
            max_speed_squared: self.max_speed_squared.max(other.max_speed_squared),
        }
    }
}
