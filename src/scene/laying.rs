//! From an assembly to its beads and links, in SI.

use glam::DVec3;

use super::assembly::*;
use super::beads::{Kind, Laid, Link, Source};
use super::definition::Definition;
use super::lattice::Lattice;
use super::parting::{Cells, part};
use super::random::Random;
use super::weaving::Loom;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Material, Shape, Solids};

/// Where neither a ball nor a solid says otherwise.
const BALL_MATERIAL: Material = Material {
    restitution: 0.8,
    static_friction: 0.0,
    kinetic_friction: 0.0,
    tangential_loss: 0.0,
};
/// Places at random that are tried for a ball, before it takes one that it must share.
const DARTS: usize = 20;
/// In spacings of the liquid: the pitch of a cloth that holds it.
pub const TIGHT_PITCH: f64 = 1.0;

impl Kind {
    /// For what neither it nor the other side gives.
    pub fn usual_material(&self) -> Material {
        match self.style {
            Style::Ball => BALL_MATERIAL,
            Style::Sparks => Material { restitution: 0.4, ..Material::USUAL },
            _ => Material { restitution: 0.0, ..Material::USUAL },
        }
    }
}

/// `liquid` is the spacing and the mass of the scene's liquid, if it has any.
///
/// A checkpoint holds the beads' states alone, and lays them again. So a change to how many a scene
/// gets, to their order or to their links needs a migration.
pub fn lay(definition: &Definition, liquid: Option<(f64, f64)>) -> Result<Laid> {
    let Definition { assembly, dimensions, .. } = definition;
    let (solids, mut random) = (definition.met_solids(0.0), Random(definition.seed));
    let mut laid = Laid::default();
    let mut loom = Loom::new(definition, liquid);
    for (number, thing) in (0..).zip(&assembly.things) {
        let kind = Kind {
            thing: number,
            weight: 1.0,
            material: thing.material,
            color: thing.color,
            ..Kind::default()
        };
        match &thing.make {
            Make::Balls(balls) => {
                let places = places(balls, &solids, *dimensions, &mut random)
                    .map_err(|it| Error::input(&thing.place, it))?;
                let moving = |position| {
                    let spread = balls.spread * random.vector(*dimensions);
                    [
                        position,
                        thing.velocity + spread + balls.speed * random.direction(*dimensions),
                    ]
                };
                laid.add(ball_kind(balls, kind, definition), places.into_iter().map(moving));
            }
            Make::Spring(spring) => add_spring(&mut laid, spring, kind),
            Make::Sparks(sparks) => {
                if solids.nearest_surface(sparks.position).distance < -1e-6 * sparks.radius {
                    return Err(Error::input(&thing.place, "its `position` is inside a solid"));
                }
                let position =
                    solids.cleared(sparks.position, sparks.radius).unwrap_or(sparks.position);
                let slots = std::iter::repeat_n([position, DVec3::ZERO], sparks.slots as usize);
                laid.add(spark_kind(sparks, [position, thing.velocity], kind), slots);
            }
            _ => loom.weave(&mut laid, thing, Kind { style: Style::Node, ..kind })?,
        }
    }
    laid.mark_large();
    part(&mut laid, definition, &solids)?;
    for (from, link) in laid.links.iter_mut().filter(|(_, link)| link.length.is_nan()) {
        link.length =
            laid.beads[*from as usize].position.distance(laid.beads[link.other as usize].position);
    }
    Ok(laid)
}

fn ball_kind(
    balls: &Balls,
    kind: Kind,
    Definition { assembly, dimensions, .. }: &Definition,
) -> Kind {
    let Balls { radius, mass, .. } = *balls;
    let face = if *dimensions == 2 { 2.0 * radius } else { ball_volume(radius, 2) };
    let density = assembly.medium.density;
    Kind {
        radius,
        mass,
        is_pinned: balls.is_pinned,
        weight: 1.0 - density * ball_volume(radius, *dimensions) / mass,
        linear_drag: balls.linear_drag / mass,
        quadratic_drag: (balls.quadratic_drag + 0.5 * density * balls.drag_coefficient * face)
            / mass,
        ..kind
    }
}

fn spark_kind(sparks: &Sparks, [position, velocity]: [DVec3; 2], kind: Kind) -> Kind {
    let Sparks { style, speed, radius, lifetime, start, stop, period, .. } = *sparks;
    let interval = if sparks.is_stream { period / sparks.slots as f64 } else { 0.0 };
    Kind {
        style,
        radius,
        mass: f64::MIN_POSITIVE,
        weight: sparks.gravity_scale,
        linear_drag: sparks.drag_rate,
        source: Source { position, velocity, speed, start, stop, interval, period, lifetime },
        ..kind
    }
}

/// A length that is not given is NaN, until the beads have their places.
fn add_spring(laid: &mut Laid, spring: &Spring, kind: Kind) {
    let anchor = Kind { style: Style::Node, is_pinned: true, ..kind };
    let [from, other] = spring.ends.map(|end| match end {
        End::Ball(id) => id,
        End::Point(point) => laid.add(anchor.clone(), [[point, DVec3::ZERO]]),
    });
    let Spring { stiffness, damping, length, .. } = *spring;
    laid.links.push((
        from,
        Link { other, length: length.unwrap_or(f64::NAN), stiffness, damping, is_cord: false },
    ));
    laid.figure.lines.push([from, other, anchor.thing]);
}

fn places(
    balls: &Balls,
    solids: &Solids,
    dimensions: usize,
    random: &mut Random,
) -> std::result::Result<Vec<DVec3>, String> {
    let Balls { count, radius, .. } = *balls;
    let shape = match &balls.placing {
        Placing::At(at) if solids.nearest_surface(*at).distance > -1e-6 * radius => {
            return Ok(vec![*at]);
        }
        Placing::At(_) => {
            return Err(
                "this ball's `position` is inside a solid, or outside the containers".to_owned()
            );
        }
        Placing::Random(shape) | Placing::Grid(shape) => shape,
    };
    let fits = |point: &DVec3| {
        shape.surface(*point).distance.max(-solids.nearest_surface(*point).distance)
            < -0.999_999 * radius
    };
    let survey = Lattice::sampling(shape, dimensions, solids.enclosure());
    let points = || (0..survey.size() as usize).map(|it| survey.point(it));
    let is_free = |it: &DVec3| survey.holds(*it) && solids.nearest_surface(*it).distance > 0.0;
    let volume = points().filter(is_free).count() as f64 * survey.cell_volume(dimensions);
    let crowded =
        || format!("the free part of this shape has no room for {count} balls of radius {radius}");
    if count as f64 * ball_volume(radius, dimensions) > 0.9 * volume {
        return Err(crowded());
    }
    let found = match balls.placing {
        Placing::Grid(_) => on_grid(
            shape,
            (volume / count as f64).powf(1.0 / dimensions as f64),
            balls,
            solids.enclosure(),
            fits,
        ),
        _ => {
            let room =
                Bounds::around(points().filter(is_free)).grown(radius + 0.02 * shape.radius());
            let darts = std::iter::repeat_with(|| {
                let point = room.center() + 0.5 * room.size() * random.vector(dimensions);
                if dimensions == 2 { point.with_z(0.0) } else { point }
            });
            at_random(darts, balls, dimensions, fits)
        }
    };
    found.ok_or_else(crowded)
}

/// The widest grid that holds them, filled from the bottom.
fn on_grid(
    shape: &Shape,
    widest: f64,
    balls: &Balls,
    room: Bounds,
    fits: impl Fn(&DVec3) -> bool,
) -> Option<Vec<DVec3>> {
    let (tightest, count) = (2.0 * balls.radius, balls.count as usize);
    let pitches = std::iter::successors(Some(widest), |it| Some(0.99 * it));
    pitches.take_while(|it| *it > tightest).chain([tightest]).find_map(|pitch| {
        let lattice = Lattice::seeding(shape, pitch, room);
        let all = (0..lattice.size().min(4e9) as usize).map(|it| lattice.point(it));
        let mut points: Vec<DVec3> = all.filter(&fits).collect();
        points.sort_by_cached_key(|it| (shape.to_local(*it).y / pitch + 0.25).floor() as i64);
        points.get(..count).map(<[_]>::to_vec)
    })
}

fn at_random(
    mut darts: impl Iterator<Item = DVec3>,
    balls: &Balls,
    dimensions: usize,
    fits: impl Fn(&DVec3) -> bool,
) -> Option<Vec<DVec3>> {
    let (count, width) = (balls.count as usize, 2.0 * balls.radius);
    let (mut cells, mut points) = (Cells::new(count, width, dimensions), Vec::<DVec3>::new());
    while points.len() < count {
        let mut fitting = darts.by_ref().take(1_000_000).filter(&fits).take(DARTS);
        let mut point = fitting.next()?;
        while cells.around(point).any(|other| points[other].distance(point) < width) {
            let Some(next) = fitting.next() else { break };
            point = next;
        }
        cells.add(point);
        points.push(point);
    }
    Some(points)
}
