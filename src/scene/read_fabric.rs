//! Reading ropes, cloth and jelly.

use glam::DVec3;

use super::assembly::*;
use super::document::Value;
use super::fields::{Field, POSITIVE, Section};
use super::lattice::Lattice;
use super::read_assembly::Context;
use super::{read_ball, read_shape};
use crate::error::Result;
use crate::geometry::Bounds;

/// In kg/m, kg/m² and kg/m³.
const ROPE_DENSITY: f64 = 0.1;
const CLOTH_DENSITY: f64 = 0.3;
const JELLY_DENSITY: f64 = 1100.0;

/// A word of `pins`, with the lines that it stands for.
type Pins<'a> = (&'a str, &'a [[DVec3; 2]]);

pub fn rope(section: &Section, context: &mut Context) -> Result<Make> {
    let ends = read_ball::ends(section, context)?;
    let point = |end: End, key| {
        let id = match end {
            End::Point(point) => return Ok((point, 0.0)),
            End::Ball(id) => id,
        };
        match owner_of(context.things, id).and_then(Thing::balls) {
            Some(Balls { placing: Placing::At(at), radius, .. }) => Ok((*at, *radius)),
            _ => Err(section.require(key)?.error("must be a point, or a ball with a `position`")),
        }
    };
    let [(from, first_radius), (to, last_radius)] =
        [point(ends[0], "from")?, point(ends[1], "to")?];
    let distance = from.distance(to);
    if distance <= 1.01 * (first_radius + last_radius) + 1e-9 {
        return Err(section.require("to")?.error("is too near to `from` for a rope between them"));
    }
    let length = section.number("length", POSITIVE)?.unwrap_or(distance);
    if length < distance * (1.0 - 1e-3) {
        return Err(section
            .require("length")?
            .expected(&format!("at least the {distance:.4} m between the ends")));
    }
    let words: [Pins; 2] = [("from", &[[from; 2]]), ("to", &[[to; 2]])];
    let mut fabric = fabric(section, (length, ROPE_DENSITY), &words, context.dimensions)?;
    let is_at_ball = |pin: &[DVec3; 2]| {
        ends.iter().zip([from, to]).any(|(end, at)| matches!(end, End::Ball(_)) && pin[0] == at)
    };
    if fabric.pins.iter().any(is_at_ball) {
        return Err(section
            .require("pins")?
            .error("has an end that is a ball; give that ball `pinned = true`"));
    } else if section.get("pins").is_none() {
        let first_point = ends.iter().zip([from, to]).find(|(end, _)| matches!(end, End::Point(_)));
        fabric.pins.extend(first_point.map(|(_, point)| [point; 2]));
    }
    fabric.pitch = section
        .get("nodes")
        .map(|it| it.whole(2.0..=1e6))
        .transpose()?
        .map(|it| length / (it - 1) as f64);
    Ok(Make::Rope(Rope { ends, points: [from, to], length, fabric }))
}

pub fn cloth(section: &Section, context: &mut Context) -> Result<Make> {
    let dimensions = context.dimensions;
    let [from, to] = ["from", "to"].map(|key| section.require(key)?.vector(dimensions));
    let (from, to) = (from?, to?);
    let across = match (dimensions, section.get("across")) {
        (2, Some(field)) => {
            return Err(field.error("has no meaning in 2D, where a cloth is seen edge on"));
        }
        (2, None) => DVec3::ZERO,
        _ => section.require("across")?.vector(3)?,
    };
    let area = if dimensions == 2 { from.distance(to) } else { (to - from).cross(across).length() };
    if from.distance(to) < *POSITIVE.start() {
        return Err(section.require("to")?.error("is the same as `from`"));
    } else if dimensions == 3 && area <= 0.1 * from.distance(to) * across.length() {
        return Err(section
            .require("across")?
            .expected("the cloth's second side, at an angle to the first"));
    }
    let nodes = section.get("nodes").map(|field| {
        let whole = |node| Field { node, ..field }.whole(2.0..=4096.0).map(|it| it as u32);
        match &field.node.value {
            Value::List(both) if both.len() == 2 && dimensions == 3 => {
                Ok([whole(&both[0])?, whole(&both[1])?])
            }
            _ => whole(field.node).map(|it| [it, if dimensions == 2 { 1 } else { it }]),
        }
    });
    let corners = [from, to, from + across, to + across].map(|it| [it; 2]);
    let sides =
        [[from, from + across], [to, to + across], [from, to], [from + across, to + across]];
    let words: [Pins; 5] = [
        ("corners", &corners),
        ("from", &sides[..1]),
        ("to", &sides[1..2]),
        ("edge", &sides[2..3]),
        ("border", &sides[..2 * dimensions - 2]),
    ];
    Ok(Make::Cloth(Cloth {
        corner: from,
        sides: [to - from, across],
        nodes: nodes.transpose()?,
        shear: section.number("shear", 0.0..=1.0)?.unwrap_or(0.1),
        bend: section.number("bend", 0.0..=1.0)?.unwrap_or(0.01),
        fabric: fabric(section, (area, CLOTH_DENSITY), &words, dimensions)?,
    }))
}

pub fn jelly(section: &Section, context: &mut Context) -> Result<Make> {
    let (dimensions, field) = (context.dimensions, section.require("shape")?);
    let shape = read_shape::bounded(field, dimensions, context.inputs)?;
    let lattice = Lattice::sampling(&shape, dimensions, Bounds::EVERYWHERE);
    let inside =
        (0..lattice.size() as usize).filter(|&it| lattice.holds(lattice.point(it))).count();
    if inside == 0 {
        return Err(field.error("is too thin to be filled with jelly"));
    }
    let volume = inside as f64 * lattice.cell_volume(dimensions);
    let mut fabric = fabric(section, (volume, JELLY_DENSITY), &[], dimensions)?;
    let nodes = section.get("nodes").map(Field::count).transpose()?;
    fabric.pitch = nodes.map(|it| (volume / it as f64).powf(1.0 / dimensions as f64));
    Ok(Make::Jelly(Jelly { shape, volume, fabric }))
}

/// `measure` is its length, area or volume.
fn fabric(
    section: &Section,
    (measure, usual_density): (f64, f64),
    words: &[Pins],
    dimensions: usize,
) -> Result<Fabric> {
    let mut pins = Vec::new();
    if let Some(field) = section.get("pins") {
        let items = match &field.node.value {
            Value::List(items) if !items.iter().any(|it| matches!(it.value, Value::Number(_))) => {
                items
            }
            _ => std::slice::from_ref(field.node),
        };
        for item in items.iter().map(|node| Field { node, ..field }) {
            match &item.node.value {
                Value::Text(word) if !words.is_empty() => {
                    let names: Vec<&str> = words.iter().map(|it| it.0).collect();
                    pins.extend(words[item.choice(word, &names)?].1);
                }
                Value::Text(_) => {
                    return Err(item.expected("points for a jelly, as in [[0, 1, 0]]"));
                }
                _ => pins.push([item.vector(dimensions)?; 2]),
            }
        }
    }
    Ok(Fabric {
        pitch: None,
        mass: read_ball::mass(section, measure)?.unwrap_or(measure * usual_density),
        stiffness: section.number("stiffness", 1e-9..=1e15)?,
        damping_ratio: section.number("damping_ratio", 0.0..=10.0)?.unwrap_or(0.2),
        pins,
    })
}
