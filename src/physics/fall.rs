//! What gravity, the walls and the start can do to the liquid. In SI.

use glam::DVec3;

use super::{State, Units};
use crate::geometry::{Bounds, Shape, Solid, Solids};
use crate::scene::{Definition, Emitter, FreeBody, Thruster};

pub const EARTH_GRAVITY: f64 = 9.81;

pub struct Fall {
    /// The most energy that a kilogram can lose before a solid stops it, in J/kg.
    pub head: f64,
    /// The speed at which the liquid as a whole meets its first solid, or itself.
    pub impact_speed: f64,
    pub top_speed: f64,
}

impl Fall {
    pub fn new(definition: &Definition, units: Units, states: &[State]) -> Self {
        let (gravity, spacing) = (definition.period().across(definition.gravity), units.spacing);
        let place = |state: &State| units.to_metres(state.position);
        let potential = |point: DVec3| -gravity.dot(point);
        let lowest =
            |bounds: Bounds| bounds.corners().map(potential).into_iter().fold(f64::MAX, f64::min);
        let energy = |state: &State| {
            potential(place(state)) + 0.5 * (spacing * state.velocity).length_squared()
        };
        let half_particle = 0.5 * spacing * gravity.length();
        let highest = states.iter().map(energy).fold(f64::MIN, f64::max) + half_particle;
        let bodies = definition.bodies.iter().enumerate();
        let highest = bodies
            .map(|(index, body)| potential(body.center) + body_energy(definition, index, body))
            .fold(highest, f64::max);

        let things = definition.assembly.things.iter().filter(|it| it.mass() > 0.0);
        let highest = things
            .clone()
            .map(|it| 0.5 * it.top_speed().powi(2) + potential(it.bounds().center()))
            .fold(highest, f64::max);
        let highest =
            definition.emitters.iter().map(|it| jet_energy(definition, it)).fold(highest, f64::max);
        let liquid = Bounds::around(states.iter().map(place).chain([units.origin]));
        let jets = definition.emitters.iter().map(|it| it.extent(&definition.solids, gravity));
        let liquid = jets.fold(liquid, Bounds::union);
        let liquid = things.map(|it| it.bounds()).fold(liquid, Bounds::union);
        // Only a domain that is open above has no end; nothing rises far above the scene.
        let mut room = definition.full_domain().intersection(definition.solids.enclosure());
        let extent = definition.extent();
        room.max.y = room.max.y.min(extent.max.y + 2.0 * extent.size().max_element());
        // The liquid meets an endless plane only where that is within the containers.
        let containers = definition.solids.containers().map(Solid::swept).reduce(Bounds::union);
        let reach = containers.filter(|it| !it.is_empty()).map_or(room, |it| it.intersection(room));
        let stops = definition.solids.0.iter().map(|solid| part_within(solid, reach));
        let floor =
            stops.filter(|part| !part.is_empty()).map(lowest).fold(lowest(liquid), f64::min);
        // Liquid that nothing moves still needs some stiffness.
        let head = if highest > floor { highest - floor } else { EARTH_GRAVITY * spacing };
        let top_speed = (2.0 * head.max(highest - lowest(room))).sqrt();

        let count = states.len().max(1) as f64;
        let drift = match definition.solids.0.as_slice() {
            [] => states.iter().map(|state| state.velocity).sum::<DVec3>() / count,
            // Liquid that moves with the only solid does not hit it.
            [Solid { motion: Some(motion), shape, .. }] => {
                motion.drive(shape.center, 0.0, 1e-3).velocity
            }
            _ => DVec3::ZERO,
        };
        let thrown: f64 = states.iter().map(|state| state.velocity.distance_squared(drift)).sum();
        // Liquid in a free body falls as far as that does.
        let stays = |solid: &&Solid| solid.body.is_none_or(|body| !definition.may_carry(body));
        let ground = Solids(definition.solids.0.iter().filter(stays).cloned().collect());
        let drops = states.iter().step_by(1 + states.len() / 2048).filter_map(|state| {
            let (down, farthest) = (gravity.try_normalize()?, room.size().length());
            ground.free_path(place(state), down, farthest, 0.1 * spacing)
        });
        // A lattice stands up to a spacing and a half off a slanted wall without having to fall.
        let drop = drops.reduce(f64::min).map_or(0.0, |drop| (drop - 1.5 * spacing).max(0.0));
        let impact_speed =
            (thrown * spacing * spacing / count + 2.0 * gravity.length() * drop).sqrt();
        Self { head, impact_speed, top_speed }
    }

    /// With this much more energy in a kilogram.
    pub fn with_head(self, more: f64) -> Self {
        Self {
            head: self.head + more,
            top_speed: self.top_speed.hypot((2.0 * more).sqrt()),
            ..self
        }
    }

    pub fn at_least(self, speed: f64) -> Self {
        Self {
            head: self.head.max(0.5 * speed * speed),
            top_speed: self.top_speed.max(speed),
            ..self
        }
    }
}

/// For a kilogram that leaves the nozzle at its highest.
fn jet_energy(definition: &Definition, emitter: &Emitter) -> f64 {
    let gravity = definition.period().across(definition.gravity);
    let motion = emitter.rides.and_then(|it| definition.solids.0[it].motion.as_ref());
    let moved = motion.iter().flat_map(|motion| {
        motion.samples().into_iter().map(|(time, span)| {
            let carried = motion.drive(emitter.position, time, span).velocity.length();
            (motion.pose(time).point(emitter.position), carried)
        })
    });
    let energy = |(position, carried): (DVec3, f64)| {
        0.5 * (emitter.speed.top_speed() + carried).powi(2) - gravity.dot(position)
    };
    moved.chain([(emitter.position, 0.0)]).map(energy).fold(f64::MIN, f64::max)
}

/// For a kilogram of its fastest point: what it starts with, and what its thrusters add across the scene.
fn body_energy(definition: &Definition, index: usize, body: &FreeBody) -> f64 {
    let own = || definition.thrusters.iter().filter(|it| it.body == index);
    let twisting = |it: &Thruster| {
        let torque = it.torque + (it.at - body.center).cross(it.force);
        (body.inertia.inverse() * torque).length() * body.radius / body.mass
    };
    let acceleration = definition.most_thrust(index) + own().map(twisting).sum::<f64>();
    let steering: f64 =
        own().flat_map(|it| it.steering).map(|it| 2.0 * it.turn.length() / it.time).sum();
    let speed = body.velocity.length() + (body.spin.length() + steering) * body.radius;
    0.5 * (speed * speed + acceleration * definition.extent().size().max_element())
}

/// A box around the part of the solid's surface that is within `room`.
fn part_within(solid: &Solid, room: Bounds) -> Bounds {
    let onto_plane = |corner: DVec3| {
        let surface = solid.shape.surface(corner);
        corner - surface.distance * surface.normal
    };
    let whole = match solid.shape.bounds() {
        Some(_) => solid.swept(),
        None => Bounds::around(room.corners().map(onto_plane)),
    };
    whole.intersection(room)
}

/// The most that the moving solids do.
#[derive(Default)]
pub struct Stirring {
    /// Of any point of a solid.
    pub speed: f64,
    /// With which a wall pushes the liquid, or drags it along.
    pub pushing_speed: f64,
    pub dragging_speed: f64,
    /// Along a wall's normal, and that normal.
    pub acceleration: f64,
    pub direction: DVec3,
}

impl Stirring {
    pub fn new(definition: &Definition) -> Self {
        let mut most = Self::default();
        let extent = definition.extent();
        for solid in &definition.solids.0 {
            most.dragging_speed = most.dragging_speed.max(solid.surface_velocity.length());
            let Some(motion) = &solid.motion else { continue };
            let points = surface_points(&solid.shape, extent);
            for sample in motion.samples() {
                most.add_sample(solid, &points, sample, DVec3::ZERO);
            }
        }
        most
    }

    /// Includes what the `points` of a solid do at `time`, relative to `frame_velocity`.
    pub fn add_sample(
        &mut self,
        Solid { shape, no_slip, motion, .. }: &Solid,
        points: &[(DVec3, DVec3)],
        (time, span): (f64, f64),
        frame_velocity: DVec3,
    ) {
        let Some(motion) = motion else { return };
        let (pose, drive) = (motion.pose(time), motion.drive(shape.center, time, span));
        for &(point, normal) in points {
            let (arm, normal) = (pose.direction(point - shape.center), pose.direction(normal));
            let velocity = drive.velocity_at(arm) - frame_velocity;
            self.speed = self.speed.max(velocity.length());
            self.pushing_speed = self.pushing_speed.max(velocity.dot(normal).abs());
            self.dragging_speed = self.dragging_speed.max(f64::from(*no_slip) * velocity.length());
            let acceleration = drive.acceleration_at(arm).dot(normal).abs();
            if acceleration > self.acceleration {
                (self.acceleration, self.direction) = (acceleration, normal);
            }
        }
    }
}

/// Points all over a shape, near its corners too, with their normals.
pub fn surface_points(shape: &Shape, extent: Bounds) -> Vec<(DVec3, DVec3)> {
    let around = match shape.bounds() {
        Some(_) => shape.local_bounds().corners().map(|corner| shape.to_world(corner)),
        None => extent.corners(),
    };
    // Between any two corners of a box lies a corner, or the middle of an edge or a face.
    let between = (0..8).flat_map(|a| (a..8).map(move |b| around[a].lerp(around[b], 0.49)));
    let near_corners =
        (0..8).flat_map(|a| [1, 2, 4].map(|axis| around[a].lerp(around[a ^ axis], 0.02)));
    let onto = |point: DVec3| {
        let surface = shape.surface(point.lerp(around[0].midpoint(around[7]), 0.01));
        (point - surface.distance * surface.normal, surface.normal)
    };
    between.chain(near_corners).map(onto).collect()
}

/// The speed that gravity along a periodic axis gives the liquid: in the run's time, or against
/// the friction of a channel as wide as the scene.
pub fn streaming_speed(definition: &Definition) -> f64 {
    let period = definition.period();
    let along = definition.gravity.distance(period.across(definition.gravity));
    let width = period.across(definition.extent().size()).max_element();
    let has_friction = definition.solids.have_friction();
    let viscosity = if has_friction { definition.least_viscosity() } else { 0.0 };
    // Without a second wall, the liquid is like half of a channel twice as wide.
    along * definition.duration.max(1.0).min(width * width / (2.0 * viscosity))
}
