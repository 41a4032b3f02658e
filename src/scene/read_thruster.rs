//! Reading a thruster.

use glam::DVec3;

use super::bodies::{ARROWS, Steering, Throttle, Thruster, key_bit};
use super::document::Value;
use super::fields::{Field, Section};
use super::inputs::Inputs;
use super::keys;
use super::read_solid::Named;
use crate::error::{Error, Result};
use crate::geometry::turn_by;

pub fn thruster(
    (index, section): (usize, &Section),
    dimensions: usize,
    named: &Named,
    inputs: &mut Inputs,
) -> Result<Thruster> {
    let body = named.body(section.require("on")?)?;
    let about_axes = |key| section.get(key).map(|it| it.about_axes(dimensions)).transpose();
    let (force, torque) = (section.vector("force", dimensions)?, about_axes("torque")?);
    let (degrees, time) = (about_axes("turn_deg")?, section.number("turn_time", 1e-6..=1e6)?);
    if force.or(torque).or(degrees).is_none() {
        let message = "[[thruster]] needs `force`, `torque` or `turn_deg`";
        return Err(Error::input(section.place(), message));
    }
    for (key, needed, is_given) in [("at", "force", force), ("turn_time", "turn_deg", degrees)] {
        if let (Some(field), None) = (section.get(key), is_given) {
            return Err(field.error(format!("needs `{needed}`")));
        }
    }
    let steering = degrees.map(|degrees| Steering {
        turn: turn_by(degrees.map(f64::to_radians)).to_scaled_axis(),
        time: time.unwrap_or(1.0),
    });
    let key = |field: Field| {
        let wanted = || field.expected(&format!("a letter, or one of {}", ARROWS.join(", ")));
        key_bit(&field.text()?.to_lowercase()).ok_or_else(wanted)
    };
    let key = section.get("key").map(key).transpose()?;
    let name = section.get("name").map(Field::text).transpose()?;
    let throttle = match section.get("throttle") {
        None => Throttle(vec![(f64::MIN, f64::from(key.is_none()))]),
        Some(field) if matches!(field.node.value, Value::Table(_)) => {
            table(&section.section("throttle", &keys::THROTTLE)?, name, inputs)?
        }
        Some(field) => Throttle(vec![(f64::MIN, field.number(-1.0..=1.0)?)]),
    };
    Ok(Thruster {
        name: name.map_or_else(|| format!("thruster {index}"), str::to_owned),
        body,
        force: force.unwrap_or_default(),
        at: section.vector("at", dimensions)?.unwrap_or(named.bodies[body].center),
        torque: torque.unwrap_or(DVec3::ZERO),
        steering,
        key,
        throttle,
    })
}

/// From the column with the thruster's name, so that one file can hold all of them.
fn table(section: &Section, name: Option<&str>, inputs: &mut Inputs) -> Result<Throttle> {
    let sheet = inputs.table(section, &keys::THROTTLE_COLUMNS)?;
    let column = match name.map(|name| sheet.find(name)).transpose()?.flatten() {
        Some(column) => column,
        None => sheet.require("throttle")?,
    };
    let (times, values) = (sheet.times(sheet.require("time")?)?, sheet.column(column)?);
    match values.iter().zip(&sheet.rows).find(|(value, _)| value.abs() > 1.0) {
        Some((_, row)) => Err(Error::input(&row.place, "a throttle must be from -1 to 1")),
        None => Ok(Throttle(times.into_iter().zip(values).collect())),
    }
}
