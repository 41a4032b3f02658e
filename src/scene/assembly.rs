//! Balls, springs, ropes, cloth, jelly and sparks, as a scene gives them.

use glam::DVec3;

use crate::geometry::{Bounds, Form, Material, Shape, Solids};

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    /// The balls first, and the sparks last.
    pub things: Vec<Thing>,
    pub medium: Medium,
    pub gravitation: Option<Gravitation>,
    /// The count of `particles` that it was scaled to, in a scene without liquid.
    pub scaled_to: Option<u64>,
}

/// One table of the scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    /// Where it is defined, for messages.
    pub place: String,
    pub name: String,
    pub velocity: DVec3,
    pub material: Material,
    pub color: Option<[u8; 3]>,
    pub make: Make,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Make {
    Balls(Balls),
    Rope(Rope),
    Cloth(Cloth),
    Jelly(Jelly),
    Spring(Spring),
    Sparks(Sparks),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Balls {
    pub placing: Placing,
    pub count: u64,
    pub radius: f64,
    pub mass: f64,
    /// Added to the velocity: each part up to this either way, and a speed in any direction.
    pub spread: DVec3,
    pub speed: f64,
    /// In kg/s and kg/m.
    pub linear_drag: f64,
    pub quadratic_drag: f64,
    pub drag_coefficient: f64,
    pub is_pinned: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Placing {
    At(DVec3),
    Random(Shape),
    Grid(Shape),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Ball(u32),
    Point(DVec3),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spring {
    pub ends: [End; 2],
    pub stiffness: f64,
    pub damping: f64,
    pub length: Option<f64>,
}

/// What ropes, cloth and jelly share.
#[derive(Clone, Debug, PartialEq)]
pub struct Fabric {
    /// Between its nodes; by default it suits its size, and the liquid.
    pub pitch: Option<f64>,
    pub mass: f64,
    /// The force for a strain of 1, over the section; by default it bears what it may carry.
    pub stiffness: Option<f64>,
    pub damping_ratio: f64,
    /// Each holds the nodes that are nearest to the line between two points.
    pub pins: Vec<[DVec3; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rope {
    pub ends: [End; 2],
    /// Where those are given.
    pub points: [DVec3; 2],
    pub length: f64,
    pub fabric: Fabric,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cloth {
    pub corner: DVec3,
    /// In 2D the second is zero.
    pub sides: [DVec3; 2],
    pub nodes: Option<[u32; 2]>,
    /// As parts of the stiffness.
    pub shear: f64,
    pub bend: f64,
    pub fabric: Fabric,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Jelly {
    pub shape: Shape,
    pub volume: f64,
    pub fabric: Fabric,
}

/// A burst or a stream.
#[derive(Clone, Debug, PartialEq)]
pub struct Sparks {
    pub style: Style,
    pub position: DVec3,
    pub speed: f64,
    pub radius: f64,
    pub lifetime: f64,
    pub gravity_scale: f64,
    pub drag_rate: f64,
    pub start: f64,
    pub stop: f64,
    /// Those that can be alive at once. Each slot is used again after the `period`.
    pub slots: u64,
    pub period: f64,
    pub is_stream: bool,
}

/// How a bead is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Ball = 0,
    Node = 1,
    Sparks = 2,
    Spray = 3,
    Smoke = 4,
    Fire = 5,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Medium {
    pub density: f64,
    pub wind: DVec3,
    /// As a part of the wind's speed.
    pub gusts: f64,
    pub gust_length: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Gravitation {
    pub constant: f64,
    pub softening: f64,
}

/// In 2D, the area of the disc.
pub fn ball_volume(radius: f64, dimensions: usize) -> f64 {
    std::f64::consts::PI * radius * radius * if dimensions == 2 { 1.0 } else { radius * 4.0 / 3.0 }
}

/// The table that has the ball with this id.
pub fn owner_of(things: &[Thing], id: u32) -> Option<&Thing> {
    let mut end = 0;
    things.iter().find(|it| {
        end += it.balls().map_or(0, |it| it.count);
        u64::from(id) < end
    })
}

impl Cloth {
    /// Nodes along each side. `finest` is the pitch that would hold the scene's liquid.
    pub fn counts(&self, finest: f64) -> [u32; 2] {
        let lengths = self.sides.map(DVec3::length);
        let pitch = self.fabric.pitch.unwrap_or(finest.min(lengths[0].max(lengths[1]) / 31.0));
        self.nodes
            .unwrap_or(lengths.map(|it| ((it / pitch - 1e-6).ceil() as u32).saturating_add(1)))
    }
}

impl Thing {
    /// Of its beads, as the size of one. `finest` is the pitch that would hold the scene's liquid.
    pub fn pitch(&self, finest: f64, dimensions: usize) -> f64 {
        match &self.make {
            Make::Balls(Balls { radius, .. }) | Make::Sparks(Sparks { radius, .. }) => 2.0 * radius,
            Make::Spring(_) => f64::INFINITY,
            Make::Rope(rope) => rope.fabric.pitch.unwrap_or(rope.length / 32.0),
            Make::Cloth(cloth) => {
                let each = cloth.sides.iter().zip(cloth.counts(finest));
                each.map(|(side, count)| side.length() / f64::from(count.max(2) - 1))
                    .fold(0.0, f64::max)
            }
            Make::Jelly(Jelly { shape, volume, fabric }) => fabric.pitch.unwrap_or_else(|| {
                let sides = shape.local_bounds().size().to_array();
                let thinnest = sides[..dimensions].iter().copied().fold(f64::MAX, f64::min);
                let usual =
                    if dimensions == 2 { volume.sqrt() / 14.0 } else { volume.cbrt() / 8.0 };
                usual.min(thinnest / 3.0).min(2.0 * finest)
            }),
        }
    }

    /// About how many beads it has.
    pub fn count(&self, finest: f64, dimensions: usize) -> f64 {
        let pitch = self.pitch(finest, dimensions);
        match &self.make {
            Make::Balls(balls) => balls.count as f64,
            Make::Spring(_) => 0.0,
            Make::Rope(rope) => rope.length / pitch + 1.0,
            Make::Cloth(cloth) => cloth.counts(finest).map(f64::from).iter().product(),
            Make::Jelly(jelly) => jelly.volume / pitch.powi(dimensions as i32),
            Make::Sparks(sparks) => sparks.slots as f64,
        }
    }

    fn can_scale(&self) -> bool {
        !matches!(self.make, Make::Spring(_) | Make::Balls(Balls { placing: Placing::At(_), .. }))
    }

    /// Without all that can change while it runs.
    pub fn start(&self) -> (DVec3, Make) {
        let mut make = self.make.clone();
        match &mut make {
            Make::Balls(it) => {
                (it.mass, it.linear_drag, it.quadratic_drag, it.drag_coefficient) =
                    Default::default()
            }
            Make::Spring(it) => (it.stiffness, it.damping, it.length) = Default::default(),
            Make::Rope(Rope { fabric, .. })
            | Make::Cloth(Cloth { fabric, .. })
            | Make::Jelly(Jelly { fabric, .. }) => {
                (fabric.mass, fabric.stiffness, fabric.damping_ratio) = Default::default()
            }
            Make::Sparks(_) => {}
        }
        (self.velocity, make)
    }

    pub fn fabric(&self) -> Option<&Fabric> {
        match &self.make {
            Make::Rope(Rope { fabric, .. })
            | Make::Cloth(Cloth { fabric, .. })
            | Make::Jelly(Jelly { fabric, .. }) => Some(fabric),
            _ => None,
        }
    }

    pub fn balls(&self) -> Option<&Balls> {
        if let Make::Balls(balls) = &self.make { Some(balls) } else { None }
    }

    pub fn mass(&self) -> f64 {
        let of_balls = self.balls().map(|it| it.mass * it.count as f64);
        of_balls.or(self.fabric().map(|it| it.mass)).unwrap_or(0.0)
    }

    /// At the start.
    pub fn top_speed(&self) -> f64 {
        self.velocity.length() + self.balls().map_or(0.0, |it| it.spread.length() + it.speed)
    }

    /// At the start.
    pub fn bounds(&self) -> Bounds {
        match &self.make {
            Make::Balls(Balls { placing: Placing::At(at), radius, .. }) => {
                Bounds::around([*at]).grown(*radius)
            }
            Make::Balls(Balls {
                placing: Placing::Random(shape) | Placing::Grid(shape), ..
            })
            | Make::Jelly(Jelly { shape, .. }) => shape.bounds().unwrap_or(Bounds::EMPTY),
            Make::Spring(spring) => {
                Bounds::around(spring.ends.iter().filter_map(|end| match end {
                    End::Point(point) => Some(*point),
                    End::Ball(_) => None,
                }))
            }
            Make::Rope(rope) => Bounds::around(rope.points),
            Make::Cloth(Cloth { corner, sides: [a, b], .. }) => {
                Bounds::around([DVec3::ZERO, *a, *b, a + b].map(|it| corner + it))
            }
            Make::Sparks(sparks) => Bounds::around([sparks.position]).grown(sparks.radius),
        }
    }

    /// Where it is likely to fly or hang.
    fn haunt(&self, solids: &Solids, gravity: DVec3, duration: f64) -> Bounds {
        let (start, down) = (self.bounds(), gravity.normalize_or_zero());
        match &self.make {
            Make::Balls(Balls { placing: Placing::At(at), is_pinned: false, .. })
                if self.velocity != DVec3::ZERO =>
            {
                // Without a solid to stop it, it is shown until it is back at its own height.
                let back = (-2.0 * self.velocity.dot(down) / gravity.length().max(1e-30)).max(0.0);
                let times = (0..=256).map(|it| f64::from(it) / 256.0 * duration.min(back));
                let flight = times.map(|time| at + time * (self.velocity + 0.5 * time * gravity));
                start.union(Bounds::around(
                    flight.take_while(|it| solids.nearest_surface(*it).distance > 0.0),
                ))
            }
            Make::Sparks(Sparks {
                position, speed, lifetime, gravity_scale, drag_rate, ..
            }) => {
                let coasting = lifetime / (1.0 + 0.8 * drag_rate * lifetime);
                let falling = gravity_scale.min(0.0) * gravity * lifetime * lifetime
                    / (2.0 + drag_rate * lifetime);
                let braking = (gravity_scale * gravity.length()).max(1e-30);
                let rising = coasting.min(0.5 * self.velocity.length() / braking);
                Bounds::around([*position, position + rising * self.velocity + falling])
                    .grown(speed * coasting)
            }
            _ if self.fabric().is_some_and(|it| !it.pins.is_empty()) => {
                start.union(Bounds::around([start.center() + 0.5 * start.size().length() * down]))
            }
            _ => start,
        }
    }
}

impl Assembly {
    pub fn is_empty(&self) -> bool {
        self.things.is_empty()
    }

    pub fn can_scale(&self) -> bool {
        self.things.iter().any(Thing::can_scale)
    }

    pub fn ball_count(&self) -> u64 {
        self.things.iter().filter_map(Thing::balls).map(|it| it.count).sum()
    }

    pub fn count(&self, finest: f64, dimensions: usize) -> u64 {
        self.things.iter().map(|it| it.count(finest, dimensions)).sum::<f64>().round() as u64
    }

    /// The box that shows it.
    pub fn extent(&self, solids: &Solids, gravity: DVec3, duration: f64) -> Bounds {
        let haunts = self.things.iter().map(|it| it.haunt(solids, gravity, duration));
        let whole = haunts.fold(Bounds::EMPTY, Bounds::union);
        // What swings or orbits goes all round.
        let around = |hub: DVec3, moving: Bounds| {
            Bounds::around([hub])
                .grown(1.1 * (moving.max - hub).max(hub - moving.min).max_element())
        };
        let swings = self.things.iter().filter_map(|it| match it.make {
            Make::Spring(Spring { ends, .. }) | Make::Rope(Rope { ends, .. }) => match ends {
                [End::Point(hub), End::Ball(id)] | [End::Ball(id), End::Point(hub)] => {
                    Some(around(hub, owner_of(&self.things, id)?.bounds()))
                }
                _ => None,
            },
            _ => None,
        });
        let heaviest = self.things.iter().max_by(|a, b| a.mass().total_cmp(&b.mass()));
        let orbits = heaviest
            .filter(|_| self.gravitation.is_some())
            .map(|it| around(it.bounds().center(), whole));
        let mut whole = swings.chain(orbits).fold(whole, Bounds::union);
        let floors = solids
            .obstacles()
            .filter(|it| it.shape.form == Form::Plane && it.shape.axes.y_axis == DVec3::Y);
        whole.min.y =
            floors.map(|it| it.shape.center.y.min(whole.max.y)).fold(whole.min.y, f64::max);
        whole
    }

    /// Gives all that has a count about `particles` beads in all, and keeps its mass and volume.
    pub fn scale_to(&mut self, particles: u64, dimensions: usize) {
        let scales = Thing::can_scale;
        let count = |it: &Thing| it.count(f64::INFINITY, dimensions);
        let fixed: f64 = self.things.iter().filter(|it| !scales(it)).map(count).sum();
        let scaled: f64 = self.things.iter().filter(|it| scales(it)).map(count).sum();
        let factor = (particles as f64 - fixed).max(1.0) / scaled.max(1.0);
        self.scaled_to = Some(particles);
        for thing in self.things.iter_mut().filter(|it| scales(it)) {
            let pitch = thing.pitch(f64::INFINITY, dimensions);
            let finer = |power: usize| Some(pitch / factor.powf(1.0 / power as f64));
            let more = |count: u64| (count as f64 * factor).round().max(1.0) as u64;
            match &mut thing.make {
                Make::Balls(balls) => {
                    let part = balls.count as f64 / more(balls.count) as f64;
                    balls.count = more(balls.count);
                    balls.radius *= part.powf(1.0 / dimensions as f64);
                    for each in [&mut balls.mass, &mut balls.linear_drag, &mut balls.quadratic_drag]
                    {
                        *each *= part;
                    }
                }
                Make::Cloth(cloth) => {
                    let along = factor.powf(1.0 / (dimensions - 1) as f64);
                    let more = |it: u32| {
                        if it > 1 { (f64::from(it) * along).round().max(2.0) as u32 } else { 1 }
                    };
                    cloth.nodes = Some(cloth.counts(f64::INFINITY).map(more));
                }
                Make::Rope(rope) => rope.fabric.pitch = finer(1),
                Make::Jelly(jelly) => jelly.fabric.pitch = finer(dimensions),
                Make::Sparks(sparks) => sparks.slots = more(sparks.slots),
                Make::Spring(_) => {}
            }
        }
    }
}
