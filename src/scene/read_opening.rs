//! Reading the emitters and the drains.

use glam::{DMat3, DVec2, DVec3};

use super::fields::{Field, POSITIVE, Section};
use super::inputs::Inputs;
use super::liquids::Liquid;
use super::openings::{Drain, Emitter, Schedule};
use super::read_solid::Named;
use super::{keys, read_liquid, read_shape};
use crate::error::{Error, Result};

pub fn emitter(
    section: &Section,
    liquids: &mut Vec<Liquid>,
    dimensions: usize,
    named: &Named,
    inputs: &mut Inputs,
) -> Result<Emitter> {
    let velocity = section.require("velocity")?;
    let is_round = section.one_of(&["radius", "size"])? == 0;
    let half = match (is_round, dimensions) {
        (true, _) => DVec2::splat(section.require("radius")?.number(POSITIVE)?),
        (false, 2) => DVec2::splat(0.5 * section.require("size")?.number(POSITIVE)?),
        (false, _) => {
            let field = section.require("size")?;
            let size = field.vector(2).ok().map(DVec3::truncate);
            let size = size.filter(|it| it.min_element() >= *POSITIVE.start());
            0.5 * size.ok_or_else(|| field.expected("two lengths, such as [0.2, 0.05]"))?
        }
    };
    let axis = velocity.direction(dimensions)?;
    let speeds = match section.get("speed") {
        Some(field) => speeds(field, inputs)?,
        None => vec![(0.0, velocity.vector(dimensions)?.length())],
    };
    let names_liquid = liquids.is_empty() || read_liquid::is_given(section);
    let emitter = Emitter {
        position: section.require("position")?.vector(dimensions)?,
        axes: axes(axis, section.get("across"), dimensions, is_round)?,
        half: if dimensions == 2 { half.with_y(0.0) } else { half },
        is_round,
        speed: Schedule::new(open(section)?, &speeds),
        rides: section.get("rides").map(|field| named.solid(field)).transpose()?,
        liquid: read_liquid::liquid(section, *liquids.first().unwrap_or(&Liquid::USUAL), liquids)?,
        names_liquid,
    };
    match emitter.counted_volume() > 0.0 {
        true => Ok(emitter),
        false => Err(Error::input(section.place(), "this emitter's speed is 0 while it is open")),
    }
}

pub fn drain(
    section: &Section,
    dimensions: usize,
    named: &Named,
    inputs: &mut Inputs,
) -> Result<Drain> {
    Ok(Drain {
        shape: read_shape::shape(section.require("shape")?, dimensions, false, inputs)?,
        open: open(section)?,
        rides: section.get("rides").map(|field| named.solid(field)).transpose()?,
    })
}

fn open(section: &Section) -> Result<[f64; 2]> {
    let start = section.number("start", 0.0..=1e9)?.unwrap_or(0.0);
    match section.number("stop", 0.0..=1e9)?.unwrap_or(f64::INFINITY) {
        stop if stop > start => Ok([start, stop]),
        _ => Err(section.require("stop")?.expected("after `start`")),
    }
}

/// By default the first side is level, and along x if all are.
fn axes(axis: DVec3, across: Option<Field>, dimensions: usize, is_round: bool) -> Result<DMat3> {
    let side = match across {
        Some(field) if is_round || dimensions == 2 => {
            return Err(field.error("has a meaning only with `size` in a 3D scene"));
        }
        Some(field) => Some(field.direction(3)?.reject_from_normalized(axis))
            .filter(|it| it.length() > 1e-6)
            .ok_or_else(|| field.expected("a direction across `velocity`"))?,
        None if dimensions == 2 => axis.cross(DVec3::Z),
        None => axis.cross(DVec3::Y),
    };
    let side = side.normalize_or(DVec3::X);
    Ok(DMat3::from_cols(side, axis, side.cross(axis)))
}

fn speeds(field: Field, inputs: &mut Inputs) -> Result<Vec<(f64, f64)>> {
    if field.number(0.0..=1e9).is_ok() {
        return Err(field.error("is for a table of times; give a steady speed as `velocity`"));
    }
    let sheet =
        inputs.table(&Section::open(Some(field.node), &keys::SPEED)?, &keys::SPEED_COLUMNS)?;
    let times = sheet.times(sheet.require("time")?)?;
    let speeds = sheet.column(sheet.require("speed")?)?;
    match speeds.iter().zip(&sheet.rows).find(|(speed, _)| !(0.0..=1e9).contains(*speed)) {
        Some((_, row)) => Err(Error::input(&row.place, "a speed must be from 0 to 1e9 m/s")),
        None if times.is_empty() => Err(field.error("has no rows")),
        None => Ok(times.into_iter().zip(speeds).collect()),
    }
}
