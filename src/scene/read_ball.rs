//! Reading balls, and the springs between them.

use std::ops::RangeInclusive;

use super::assembly::*;
use super::document::Value;
use super::fields::{Field, POSITIVE, Section};
use super::keys;
use super::read_assembly::Context;
use super::read_shape;
use crate::error::Result;

/// In kg: from dust to a star.
pub const MASSES: RangeInclusive<f64> = 1e-15..=1e33;
/// Of a smooth sphere, at Reynolds numbers from a thousand to a hundred thousand.
const SPHERE_DRAG: f64 = 0.47;

pub fn balls(section: &Section, context: &mut Context) -> Result<Make> {
    let dimensions = context.dimensions;
    let radius = section.require("radius")?.number(POSITIVE)?;
    let (placing, count) = if section.one_of(&["position", "shape"])? == 0 {
        if let Some(field) = section.get("count").or(section.get("placing")) {
            return Err(field.error("needs a `shape` in place of the `position`"));
        }
        (Placing::At(section.require("position")?.vector(dimensions)?), 1)
    } else {
        let shape = read_shape::bounded(section.require("shape")?, dimensions, context.inputs)?;
        let placing =
            [Placing::Random, Placing::Grid][section.choice("placing", &keys::PLACINGS)?];
        let field = section.require("count")?;
        (
            placing(shape),
            Some(field.count()?)
                .filter(|it| *it < 1 << 30)
                .ok_or_else(|| field.expected("under a thousand million"))?,
        )
    };
    let is_pinned = section.switch("pinned")?;
    let moving =
        ["velocity", "velocity_spread", "speed"].into_iter().find_map(|key| section.get(key));
    if let Some(field) = moving.filter(|_| is_pinned) {
        return Err(field.error("and `pinned` exclude each other"));
    }
    let [linear, quadratic] =
        ["linear_drag", "quadratic_drag"].map(|key| section.number(key, 0.0..=1e9));
    let (linear, quadratic) = (linear?, quadratic?);
    let usual_drag = if linear.or(quadratic).is_some() { 0.0 } else { SPHERE_DRAG };
    Ok(Make::Balls(Balls {
        placing,
        count,
        radius,
        mass: mass(section, ball_volume(radius, dimensions))?.unwrap_or(1.0),
        spread: section.vector("velocity_spread", dimensions)?.unwrap_or_default(),
        speed: section.number("speed", 0.0..=1e9)?.unwrap_or(0.0),
        linear_drag: linear.unwrap_or(0.0),
        quadratic_drag: quadratic.unwrap_or(0.0),
        drag_coefficient: section.number("drag_coefficient", 0.0..=100.0)?.unwrap_or(usual_drag),
        is_pinned,
    }))
}

/// From `mass`, or from `density` times `measure`.
pub fn mass(section: &Section, measure: f64) -> Result<Option<f64>> {
    match (section.number("mass", MASSES)?, section.get("density")) {
        (Some(_), Some(density)) => Err(density.error("and `mass` exclude each other")),
        (None, Some(density)) => Ok(Some(measure * density.number(POSITIVE)?)),
        (mass, None) => Ok(mass),
    }
}

pub fn spring(section: &Section, context: &mut Context) -> Result<Make> {
    let ends = ends(section, context)?;
    if let [End::Point(_), End::Point(_)] = ends {
        return Err(section
            .require("to")?
            .error("or `from` must be a ball; between two points nothing moves"));
    }
    Ok(Make::Spring(Spring {
        ends,
        stiffness: section.number("stiffness", 0.0..=1e15)?.unwrap_or(100.0),
        damping: section.number("damping", 0.0..=1e15)?.unwrap_or(0.0),
        length: section.number("length", 0.0..=1e9)?,
    }))
}

pub fn ends(section: &Section, context: &Context) -> Result<[End; 2]> {
    let [from, to] = ["from", "to"].map(|key| {
        let field = section.require(key)?;
        match field.node.value {
            Value::List(_) => field.vector(context.dimensions).map(End::Point),
            _ => ball(field, context.things).map(End::Ball),
        }
    });
    let ends = [from?, to?];
    if ends[0] == ends[1] {
        return Err(section.require("to")?.error("is the same as `from`"));
    }
    Ok(ends)
}

/// The id of the ball that `field` gives by its id or its name.
pub fn ball(field: Field, things: &[Thing]) -> Result<u32> {
    let (mut singles, mut count) = (Vec::new(), 0);
    for (thing, balls) in things.iter().filter_map(|it| Some((it, it.balls()?))) {
        singles.extend(
            (balls.count == 1 && !thing.name.is_empty()).then_some((&*thing.name, count as u32)),
        );
        count += balls.count;
    }
    match &field.node.value {
        _ if count == 0 => Err(field.error("names a ball, and the scene has no [[ball]]")),
        Value::Number(id) if id.fract() == 0.0 && (0.0..count as f64).contains(id) => {
            Ok(*id as u32)
        }
        Value::Number(id) => Err(field.error(format!(
            "is ball {id}, which does not exist; the ids run from 0 to {}",
            count - 1
        ))),
        Value::Text(name) if singles.is_empty() => {
            Err(field.error(format!("is `{name}`, and no single ball has a `name`")))
        }
        Value::Text(name) => {
            Ok(singles[field.choice(name, &singles.iter().map(|it| it.0).collect::<Vec<_>>())?].1)
        }
        _ => Err(field.expected("the name or the id of a ball")),
    }
}
