//! The scene's probes: what to ask a backend for, and what its answers mean in SI.

use glam::{DQuat, DVec3, DVec4};

use super::Landing;
use crate::error::{Error, Result};
use crate::geometry::{Form, Pose, Shape, Solid, Solids, SurfacePoint};
use crate::physics::{BodyState, CLEARANCE, Fit, Hand, Model, Purpose, Query, Samples, Sum, Units};
use crate::scene::{Definition, Measure, Probe};

/// A point is in the liquid where that fills this much of its kernel's free part.
const WET: f64 = 0.5;
/// Spacings between the points of a level gauge.
const RUNG: f64 = 0.5;
const MOST_RUNGS: f64 = 16_384.0;
/// Of all gauges. Their fits must go in the smallest buffer that a device may have.
const MOST_POINTS: usize = 1_000_000;
/// Of one solid. A larger one has its load summed from the particles, whose noise then averages out.
const MAX_SURFACE_POINTS: usize = 20_000;
/// Seconds to each side, over which the velocity of a given motion is found.
const TRACKING_SPAN: f64 = 1e-6;

pub struct Instruments {
    pub columns: Vec<String>,
    /// In solver units.
    probes: Vec<Probe>,
    /// For each probe: where it integrates the pressure, if it is a load that does.
    surface_points: Vec<Vec<(usize, SurfacePoint)>>,
    /// The scene's own solids, which probes ride.
    carriers: Solids,
    model: Model,
    start: Solids,
    units: Units,
    up: DVec3,
    /// The points of each level gauge.
    rungs: usize,
}

/// A query, with what reading its answer needs.
pub struct Question {
    pub query: Query,
    /// With the names of their probes.
    pub landings: Vec<(String, Landing)>,
    spots: Vec<Spot>,
    /// The force and the torque of a unit of pressure at each surface point.
    unit_loads: Vec<[DVec3; 2]>,
    /// The columns that need no particles.
    pub known: Vec<f64>,
    /// Those of the probes of beads, which the caller reads.
    pub of_beads: Vec<f64>,
}

/// A point, as it was asked for and as it is sampled: clear of the solids.
struct Spot {
    offset: DVec3,
    /// The part of the kernel that the solids leave; none inside one.
    free: f64,
}

/// With the corrected scheme, the summed reactions on a submerged solid are noisy, so its pressure is
/// integrated. They are exact on a flat wall, and a solid that is partly buried in another has those.
fn sample_loaded_surface(model: &Model, source: usize) -> Vec<(usize, SurfacePoint)> {
    let solids = &model.walls.solids;
    let is_part = |solid: &Solid| [solid.source, solid.whole].contains(&source);
    let parts: Vec<usize> = (0..solids.0.len()).filter(|&it| is_part(&solids.0[it])).collect();
    let is_closed = |&index: &usize| {
        let solid = &solids.0[index];
        !solid.container && solid.shape.form != Form::Plane && model.vessel != Some(index)
    };
    if model.liquid.scheme.is_none() || model.period.repeats().any() || !parts.iter().all(is_closed)
    {
        return Vec::new();
    }
    let points = solids.sample_surface(&parts, 1.0);
    let others = Solids(solids.0.iter().filter(|solid| !is_part(solid)).cloned().collect());
    let is_exposed = |(index, point): &(usize, SurfacePoint)| {
        let solid = &solids.0[*index];
        solid.body.is_some()
            || others.nearest_surface(solid.shape.to_world(point.position)).distance > 0.5
    };
    if points.len() <= MAX_SURFACE_POINTS && points.iter().all(is_exposed) {
        points
    } else {
        Vec::new()
    }
}

impl Instruments {
    pub fn new(definition: &Definition, units: Units, model: &Model) -> Result<Self> {
        let rescaled = |probe: &Probe| {
            let measure = probe.measure.clone().mapped(
                |at| units.to_solver(at),
                |it: &Shape| it.rescaled(units.origin, units.spacing),
            );
            Probe { measure, ..probe.clone() }
        };
        let probes: Vec<Probe> = definition.probes.iter().map(rescaled).collect();
        let solids = &model.walls.solids;
        for probe in &probes {
            let (Measure::Pressure(at) | Measure::Velocity(at) | Measure::Level(at)) =
                probe.measure
            else {
                continue;
            };
            // It can come out only of those that move against it.
            let moves_as_probe =
                |solid: &&Solid| match probe.rides.filter(|&it| definition.solids.0[it].moves()) {
                    Some(ridden) => solid.whole == definition.solids.0[ridden].whole,
                    None => !solid.moves(),
                };
            let is_enclosed = solids.containers().all(|solid| moves_as_probe(&solid));
            let lasting =
                solids.0.iter().filter(moves_as_probe).filter(|it| is_enclosed || !it.container);
            let depth =
                -Solids(lasting.cloned().collect()).nearest_surface(model.period.wrap(at)).distance;
            if depth > 1.0 {
                let message = format!(
                    "this probe is {:.3} m inside a solid; put it on the surface{}",
                    depth * units.spacing,
                    if solids.0.iter().flat_map(|it| &it.motion).any(|it| it.starts_displaced()) {
                        ". A motion table that is not zero at t = 0 has moved its solid"
                    } else {
                        ""
                    }
                );
                return Err(Error::input(&probe.place, message));
            }
        }
        let up = (-model.period.across(model.liquid.gravity)).normalize_or(DVec3::Y);
        // Waves rise above the scene's own box.
        let rungs = (2.0 * model.extent.dot(up.abs()) / RUNG + 8.0).min(MOST_RUNGS) as usize;
        let mut gauges = probes.iter().filter(|it| matches!(it.measure, Measure::Level(_)));
        if let Some(extra) = gauges.nth(MOST_POINTS / rungs) {
            let message =
                format!("a scene this tall holds at most {} `level` probes", MOST_POINTS / rungs);
            return Err(Error::input(&extra.place, message));
        }
        let gauge_count =
            probes.iter().filter(|it| matches!(it.measure, Measure::Level(_))).count();
        let mut spare_points = MOST_POINTS - gauge_count * rungs;
        let sample = |probe: &Probe| match probe.measure {
            Measure::Force { solid, .. } if spare_points >= MAX_SURFACE_POINTS => {
                let points = sample_loaded_surface(model, solid);
                spare_points -= points.len();
                points
            }
            _ => Vec::new(),
        };
        Ok(Self {
            surface_points: probes.iter().map(sample).collect(),
            columns: probes.iter().flat_map(Probe::columns).collect(),
            probes,
            carriers: definition.solids.rescaled(units.origin, units.spacing),
            model: model.clone(),
            start: solids.clone(),
            units,
            up,
            rungs,
        })
    }

    /// Takes over which solids are loose.
    pub(super) fn follow(&mut self, model: &Model) {
        (self.model, self.start) = (model.clone(), model.walls.solids.clone());
    }

    pub fn of_beads(&self) -> Vec<Measure> {
        let measures = self.probes.iter().map(|it| it.measure.clone());
        measures.filter(|it| matches!(it, Measure::TrackBall(_) | Measure::Pins(_))).collect()
    }

    pub fn watch_landings(&self) -> bool {
        self.probes.iter().any(|probe| matches!(probe.measure, Measure::Landing { .. }))
    }

    /// From where a solid starts to where it is: by its motion or its steering and then by a hand,
    /// or as its body.
    fn poses(&self, solid: Option<usize>, time: f64, hand: &Hand) -> [Option<Pose>; 2] {
        let (solid, bodies) = (solid.map(|it| &self.carriers.0[it]), &self.model.bodies);
        let own = |it: &Solid| {
            it.motion.as_ref().map(|it| it.pose(time)).or(hand.steering_of(it).map(|it| it.pose))
        };
        match solid.and_then(|it| it.body) {
            Some(body) => [Some(bodies.each[body].pose(&bodies.states[body])), None],
            None => [solid.and_then(own), hand.grip.map(|it| it.pose)],
        }
    }

    /// The columns of a `track` probe. A solid that is not free is followed at its shape's centre.
    fn track(&self, source: usize, time: f64, hand: &Hand) -> Vec<f64> {
        let solid @ Solid { shape, motion, body, .. } = &self.carriers.0[source];
        let poses = self.poses(Some(source), time, hand).into_iter().flatten();
        let first = (shape.center, DQuat::from_mat3(&shape.axes));
        let (center, turn) = poses.fold(first, |(at, turn), it| (it.point(at), it.turn * turn));
        let driven = motion.as_ref().map(|it| it.drive(shape.center, time, TRACKING_SPAN).velocity);
        let steered = hand
            .steering_of(solid)
            .map(|it| it.drive.velocity_at(center - it.pose.point(it.pose.pivot)));
        let (position, velocity) = match body.map(|it| &self.model.bodies.states[it]) {
            Some(state) => (state.position, state.velocity),
            None => (center, driven.or(steered).unwrap_or_default()),
        };
        let vectors = [self.units.to_metres(position), self.units.spacing * velocity];
        vectors.iter().flat_map(DVec3::to_array).chain([turn.w, turn.x, turn.y, turn.z]).collect()
    }

    /// The probes go along with solids that the `hand` has moved.
    pub fn question(&mut self, time: f64, hand: &Hand, bodies: Vec<BodyState>) -> Question {
        self.model.bodies.states = bodies;
        self.model.bodies.place(&mut self.model.walls.solids, Purpose::Flow);
        self.model.walls.solids.pose(&self.start, time, 0.0);
        hand.carry(&mut self.model.walls.solids);
        let Model { walls, period, .. } = &self.model;
        let (mut points, mut sums, mut known, mut landings) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut unit_loads = Vec::new();
        for (probe, surface) in self.probes.iter().zip(&self.surface_points) {
            let carried = |measure: Measure, pose: Pose| {
                measure.mapped(|at| pose.point(at), |it| pose.shape(it))
            };
            match self
                .poses(probe.rides, time, hand)
                .into_iter()
                .flatten()
                .fold(probe.measure.clone(), carried)
            {
                Measure::Pressure(at) | Measure::Velocity(at) => points.push(at),
                Measure::Level(at) => {
                    points.extend((0..self.rungs).map(|it| at + RUNG * it as f64 * self.up))
                }
                Measure::Volume(shape) => sums.push(Sum::Inside(shape)),
                Measure::Front(along) => sums.push(Sum::Reach(along)),
                Measure::Force { solid, about } => {
                    for (index, point) in surface {
                        let shape = &walls.solids.0[*index].shape;
                        let (position, force) =
                            (shape.to_world(point.position), shape.axes * -point.area);
                        points.push(position);
                        unit_loads.push([force, (position - about).cross(force)]);
                    }
                    sums.push(Sum::Load { solid, about, includes_pressure: surface.is_empty() })
                }
                Measure::TrackBall(_) | Measure::Pins(_) => {}
                Measure::Track(solid) => known.extend(self.track(solid, time, hand)),
                Measure::Landing { body, soft_speed, soft_tilt } => {
                    let state = (body, &self.model.bodies.states[body]);
                    let landing =
                        Landing::of(state, &self.model, self.units, [soft_speed, soft_tilt]);
                    known.extend(landing.columns());
                    landings.push((probe.name.clone(), landing));
                }
            }
        }
        let spot = |point: &mut DVec3| {
            let asked = period.wrap(*point);
            let cleared = walls
                .solids
                .cleared(asked, CLEARANCE)
                .filter(|it| it.distance(asked) < 1.0 + CLEARANCE);
            let at = cleared.unwrap_or(asked);
            *point = period.wrap(at);
            Spot { offset: asked - at, free: cleared.map_or(0.0, |at| 1.0 - walls.share(at).value) }
        };
        Question {
            spots: points.iter_mut().map(spot).collect(),
            query: Query { points, sums },
            unit_loads,
            known,
            landings,
            of_beads: Vec::new(),
        }
    }

    /// A value for each column.
    pub fn read(&self, question: &Question, samples: &Samples) -> Vec<f64> {
        let Units { spacing, density, mass, .. } = self.units;
        let (mut points, mut sums) =
            (question.spots.iter().zip(&samples.fits), samples.sums.iter());
        let (mut known, mut of_beads) = (question.known.iter(), question.of_beads.iter());
        let mut values = Vec::with_capacity(self.columns.len());
        let mut unit_loads = question.unit_loads.iter();
        for (probe, surface) in self.probes.iter().zip(&self.surface_points) {
            let mut fields =
                || points.next().map_or(DVec4::ZERO, |(spot, fit)| spot.read_fields(fit));
            let mut sum = || sums.next().copied().unwrap_or_default();
            match probe.measure {
                Measure::Pressure(_) => values.push(density * spacing * spacing * fields().w),
                Measure::Velocity(_) => values.extend((spacing * fields().truncate()).to_array()),
                Measure::Level(_) => values.push(
                    spacing * level(&points.by_ref().take(self.rungs).collect::<Vec<_>>(), self.up),
                ),
                Measure::Track(_) | Measure::Landing { .. } => {
                    values.extend(known.by_ref().take(probe.columns().len()))
                }
                Measure::TrackBall(_) | Measure::Pins(_) => {
                    values.extend(of_beads.by_ref().take(probe.columns().len()))
                }
                Measure::Volume(_) => values.push(mass / density * sum()[0].x),
                Measure::Front(along) => {
                    let [count, reach] = sum();
                    let front = self.units.origin.dot(along) + spacing * (reach.x + 0.5);
                    values.push(if count.x > 0.0 { front } else { 0.0 });
                }
                Measure::Force { .. } => {
                    let [mut force, mut torque] = sum();
                    for [unit_force, unit_torque] in unit_loads.by_ref().take(surface.len()) {
                        let pressure = fields().w;
                        (force, torque) =
                            (force + pressure * unit_force, torque + pressure * unit_torque);
                    }
                    values.extend(
                        [force, spacing * torque]
                            .map(|it| (mass * spacing * it).to_array())
                            .concat(),
                    );
                }
            }
        }
        // No negative zeros.
        values.iter().map(|value| value + 0.0).collect()
    }
}

impl Spot {
    /// The velocity and the pressure; zero if the point is dry.
    fn read_fields(&self, fit: &Fit) -> DVec4 {
        if self.fill(fit) < WET {
            return DVec4::ZERO;
        }
        // In a thin sheet, the fit's slope would extrapolate to a suction that no particle has.
        let (fields, mean_pressure) = (fit.at(self.offset), fit.fields.w_axis.w / fit.weight());
        fields.with_w(fields.w.max(mean_pressure.min(0.0)))
    }

    fn fill(&self, fit: &Fit) -> f64 {
        if self.free > 0.05 { fit.weight() / self.free } else { 0.0 }
    }
}

/// The height of the first rung that is dry, between it and the last wet one; or of a ceiling.
fn level(rungs: &[(&Spot, &Fit)], up: DVec3) -> f64 {
    for (index, (spot, fit)) in rungs.iter().enumerate() {
        let (below, fill) = (index.checked_sub(1).map(|it| rungs[it]), spot.fill(fit));
        let depth = spot.offset.dot(up) - CLEARANCE;
        match below {
            None if fill < WET => return 0.0,
            Some(_) if depth > 0.0 => {
                return (RUNG * index as f64 - depth).max(0.0);
            }
            Some((under, fit)) if fill < WET => {
                let wetter = under.fill(fit);
                return RUNG * (index as f64 - (WET - fill) / (wetter - fill));
            }
            _ => {}
        }
    }
    RUNG * rungs.len().saturating_sub(1) as f64
}
