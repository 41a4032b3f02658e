//! What emitters and drains do to particles. Twin of `shaders/physics/openings.wgsl`.

use std::sync::Arc;

use glam::DVec3;

use super::nozzle::{Nozzle, Site};
use super::{CLEARANCE, Model, Purpose, Settings, State, Step, Units};
use crate::geometry::{Shape, Solids};
use crate::scene::{Definition, Emitter};

/// A site gets no particle where the density is more than this already. With more, DFSPH forms clumps.
pub const MOST_FILL: f64 = 1.15;
/// The most compression that counts at a nozzle, over the usual one of the flow; and the part of that
/// which each square spacing of distance adds. A new particle can land on an old one.
const NOZZLE_COMPRESSION: f64 = 3.0;
pub const SOFTENING: f64 = 0.7;
/// The part of that compression at which a nozzle no longer holds a particle. It would be a piston.
pub const YIELDING: f64 = 0.9;
/// A drain takes a particle that touches it, so one that is flush with the floor works.
pub const DRAIN_REACH: f64 = 0.6;
/// In the corrected scheme, liquid this near to a drain has no pressure, with which a floor would
/// hold it out of reach.
pub const OUTLET_DEPTH: f64 = 1.0;
/// A single workgroup numbers them, and its loops must stay short.
pub const MOST_SITES: usize = 1 << 17;
const POURED_ROOM: Room = Room { gap: 0.0, clearance: 0.5 * CLEARANCE };

/// A particle that is about to join the liquid.
#[derive(Clone, Copy, Debug)]
pub struct Born {
    pub position: DVec3,
    pub velocity: DVec3,
    pub liquid: usize,
}

/// The spacings that it needs from other particles, and from solids.
#[derive(Clone, Copy)]
pub struct Room {
    pub gap: f64,
    pub clearance: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Openings {
    /// The first layer of each nozzle's jet, and then the drains.
    pub regions: Vec<Region>,
    pub nozzles: Vec<Nozzle>,
    pub sites: Arc<Vec<Site>>,
    /// The most particles that live at once, if that is more than there are at the start.
    pub capacity: usize,
    /// The id of the first particle that is poured, and the counts that a backend starts with.
    pub first_id: u32,
    pub counts: Poured,
    pub most_compression: f64,
    /// A program may add particles.
    pub take_more: bool,
}

#[derive(Clone, Debug)]
pub struct Region {
    /// Along the axes of the solid that it rides, and from the centre of that.
    pub shape: Shape,
    /// A place among the walls' solids.
    pub rides: Option<usize>,
    /// In the step in hand.
    pub is_open: bool,
    open: [f64; 2],
}

/// Counts of particles since the start. None wraps around.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Poured {
    pub emitted: u32,
    pub drained: u32,
    /// Those that were due, but had no room at the nozzle, or no slot or id.
    pub blocked: u32,
    pub refused: u32,
    /// With DFSPH: the last step could not be solved, as in a tank that is full. Nothing is poured.
    pub is_choked: bool,
}

impl Region {
    fn new(shape: Shape, rides: Option<usize>, open: [f64; 2], solids: &Solids) -> Self {
        let place = |source| solids.0.iter().position(|it| it.source == source && !it.is_bridge);
        let rides = rides.and_then(place);
        let shape = match rides.map(|it| &solids.0[it].shape) {
            Some(ridden) => Shape {
                center: ridden.to_local(shape.center),
                axes: ridden.axes.transpose() * shape.axes,
                ..shape
            },
            None => shape,
        };
        Self { shape, rides, is_open: false, open }
    }

    #[inline(always)]
    fn distance(&self, model: &Model, point: DVec3) -> f64 {
        let ridden = self.rides.map(|it| &model.walls.solids.0[it].shape);
        let center = ridden.map_or(self.shape.center, |it| it.to_world(self.shape.center));
        let image = match model.period.length == DVec3::ZERO {
            true => point,
            false => center + model.period.shortest(point - center),
        };
        self.shape.surface(ridden.map_or(image, |it| it.to_local(image))).distance
    }

    /// Of liquid that leaves it at `speed`.
    fn velocity(&self, model: &Model, point: DVec3, speed: f64) -> DVec3 {
        let own = speed * self.shape.axes.y_axis;
        self.rides.map(|it| &model.walls.solids.0[it]).map_or(own, |ridden| {
            ridden.shape.axes * own + ridden.drive.velocity_at(point - ridden.shape.center)
        })
    }
}

impl Openings {
    /// `solids` are the walls'. The caller gives it its capacity.
    pub fn new(
        definition: &Definition,
        (units, settings): (Units, &Settings),
        solids: &Solids,
        seeded: usize,
    ) -> Self {
        let heaviest = definition.densities()[1] / units.density;
        let usual = match settings.sound_speed_range {
            Some(_) => 0.0,
            None => 0.5 * heaviest * (settings.flow_speed / settings.sound_speed).powi(2),
        };
        let drains = definition.drains.iter().map(|it| {
            Region::new(it.shape.rescaled(units.origin, units.spacing), it.rides, it.open, solids)
        });
        let mut openings = Self {
            regions: drains.collect(),
            first_id: seeded as u32,
            take_more: definition.solver.capacity.is_some(),
            most_compression: NOZZLE_COMPRESSION * usual.max(definition.solver.compression),
            ..Self::default()
        };
        definition.emitters.iter().for_each(|it| openings.add(it, units, solids, |it| it));
        openings
    }

    /// `adapt` may change the nozzle.
    pub fn add(
        &mut self,
        emitter: &Emitter,
        units: Units,
        solids: &Solids,
        adapt: fn(Nozzle) -> Nozzle,
    ) {
        let (nozzle, shape, sites) = Nozzle::new(emitter, units.spacing, self.nozzles.len());
        let shape = Shape { center: shape.center + units.to_solver(emitter.position), ..shape };
        let region = Region::new(shape, emitter.rides, emitter.speed.open, solids);
        self.regions.insert(self.nozzles.len(), region);
        self.nozzles.push(adapt(nozzle));
        Arc::make_mut(&mut self.sites).extend(sites);
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        !self.regions.is_empty()
    }

    /// Whether there can be more ids than slots.
    pub fn bring_more(&self) -> bool {
        self.take_more || !self.nozzles.is_empty()
    }

    fn drains(&self) -> impl Iterator<Item = &Region> {
        self.regions[self.nozzles.len()..].iter().filter(|it| it.is_open)
    }

    pub fn move_to(&mut self, step: &Step) {
        for region in &mut self.regions {
            let middle = step.time - 0.5 * step.dt;
            region.is_open =
                step.purpose == Purpose::Flow && (region.open[0]..region.open[1]).contains(&middle);
        }
        for (nozzle, region) in self.nozzles.iter_mut().zip(&mut self.regions) {
            nozzle.move_to(step);
            region.is_open = nozzle.speed > 0.0;
            if let (true, Some(spout)) = (nozzle.is_hands(), step.hand.spout) {
                region.shape.center = spout.center;
            }
        }
    }

    /// A particle's density offset, limited near the nozzles and the drains, with WCSPH. `summed` is
    /// the offset of its summed density. The continuity equation does not see particles appear.
    #[inline(never)]
    pub fn limit_density(model: &Model, position: DVec3, [mut offset, summed]: [f64; 2]) -> f64 {
        let Model { liquid, openings, .. } = model;
        for (number, region) in openings.regions.iter().enumerate() {
            let distance = region.distance(model, position).max(0.0);
            let is_near = region.is_open && distance < liquid.kernel.radius + 0.5;
            let most = openings.most_compression * (1.0 + SOFTENING * distance * distance);
            offset = match (number < openings.nozzles.len(), liquid.scheme.is_some()) {
                (true, false) if openings.nozzles[number].is_fresh => offset.min(most),
                (true, true) if is_near => summed.clamp(0.0, most),
                (false, true) if is_near => offset.max(0.0) * f64::from(distance >= OUTLET_DEPTH),
                _ => offset,
            };
        }
        offset
    }

    /// The velocity of a particle in the first layer of a jet.
    #[inline(never)]
    pub fn held(model: &Model, &State { position, density_offset, .. }: &State) -> Option<DVec3> {
        if density_offset > YIELDING * model.openings.most_compression {
            return None;
        }
        Self::jet_at(model, position)
    }

    /// With DFSPH: what brings a particle in that layer to the jet's velocity in a step of `dt`. The
    /// pressure is solved for after it, and so moves the liquid ahead out of the way, or resists.
    #[inline(never)]
    pub fn jet_acceleration(model: &Model, dt: f64, position: DVec3, velocity: DVec3) -> DVec3 {
        Self::jet_at(model, position).map_or(DVec3::ZERO, |jet| (jet - velocity) / dt)
    }

    fn jet_at(model: &Model, position: DVec3) -> Option<DVec3> {
        let mut all = model.openings.nozzles.iter().zip(&model.openings.regions);
        let (nozzle, region) =
            all.find(|(_, it)| it.is_open && it.distance(model, position) < 0.0)?;
        Some(region.velocity(model, position, nozzle.speed))
    }

    #[inline(never)]
    pub fn swallow(model: &Model, position: DVec3) -> bool {
        model.openings.drains().any(|it| it.distance(model, position) < DRAIN_REACH)
    }

    /// A few layers of each jet, as if the nozzles had been pouring.
    pub fn sample_jets(model: &Model, layers: u32) -> Vec<State> {
        let Model { openings, walls, liquid, .. } = model;
        let each =
            openings.sites.iter().flat_map(|site| (2..2 + layers).map(move |layer| (site, layer)));
        let points = each.map(|(site, layer)| {
            (
                model.period.wrap(openings.point_of(model, site, layer.into())),
                openings.nozzles[site.nozzle].liquid,
            )
        });
        let free =
            points.filter(|it| model.domain.contains(it.0) && walls.nearest(it.0).0.distance > 0.5);
        let state = |(id, (position, own))| State {
            tag: liquid.mixture.tag(id, own),
            position,
            ..State::default()
        };
        (0..).zip(free).map(state).collect()
    }

    /// This far along the jet from where particles start, and not yet wrapped into the period.
    fn point_of(&self, model: &Model, site: &Site, way: f64) -> DVec3 {
        let Region { shape, rides, .. } = &self.regions[site.nozzle];
        let point = shape.to_world(DVec3::new(site.across.x, way - shape.half.y, site.across.y));
        rides.map_or(point, |it| model.walls.solids.0[it].shape.to_world(point))
    }

    /// The particles that are due in this step and have room. The rest is as for `admit`.
    pub fn pour(
        model: &Model,
        living: usize,
        counts: &mut Poured,
        near: impl Fn(DVec3) -> Vec<DVec3>,
    ) -> Vec<State> {
        let openings = &model.openings;
        let due = openings.sites.iter().filter_map(|site| {
            let (nozzle, region) = (&openings.nozzles[site.nozzle], &openings.regions[site.nozzle]);
            let way = Some(nozzle.due[site.half]).filter(|it| *it >= 0.0)?;
            let point = openings.point_of(model, site, way);
            let velocity = region.velocity(model, point, nozzle.speed);
            Some(Born { position: model.period.wrap(point), velocity, liquid: nozzle.liquid })
        });
        Self::admit(model, (due, POURED_ROOM), living, counts, near)
    }

    /// The candidates that have room, with their ids. `living` are there already, and `near` gives
    /// a point less the position of each of those within its kernel.
    pub fn admit(
        model: &Model,
        (candidates, room): (impl Iterator<Item = Born>, Room),
        living: usize,
        counts: &mut Poured,
        near: impl Fn(DVec3) -> Vec<DVec3>,
    ) -> Vec<State> {
        let (Model { openings, walls, liquid, .. }, mut born) = (model, Vec::new());
        // A particle that is too near counts as more than a full kernel.
        let crowding = |squared: f64| {
            if squared < room.gap * room.gap { 2.0 } else { liquid.kernel.value(squared) }
        };
        let kernels = |point: DVec3| -> f64 {
            let screen = walls.screen(point, liquid.kernel.radius);
            let seen = |apart: DVec3| screen.map_or(1.0, |it| it.visibility(apart.into()));
            near(point).into_iter().map(|it| seen(it) * crowding(it.length_squared())).sum()
        };
        for Born { position, velocity, liquid: number } in candidates {
            let id = openings.first_id + counts.emitted;
            if counts.is_choked
                || !model.domain.contains(position)
                || walls.nearest(position).0.distance < room.clearance
                || kernels(position) + walls.share(position).value > MOST_FILL
            {
                counts.blocked = counts.blocked.saturating_add(1);
            } else if living + born.len() >= openings.capacity || id >= liquid.mixture.ids() {
                counts.refused = counts.refused.saturating_add(1);
            } else {
                counts.emitted += 1;
                let tag = liquid.mixture.tag(id, number);
                born.push(State { tag, position, velocity, ..State::default() });
            }
        }
        born
    }
}
