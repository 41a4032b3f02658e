//! The `[camera]` table.

use super::camera::{Appearance, Cut, Framing, Look, Quantity};
use super::fields::{Field, Section};
use super::keys;
use crate::error::Result;

pub fn framing(section: &Section, dimensions: usize) -> Result<Framing> {
    let of_3d = section.get("position").or(section.get("field_of_view_deg"));
    if let (Some(field), 2) = (of_3d, dimensions) {
        return Err(field.error("has no meaning in a 2D scene; use `look_at` and `zoom`"));
    }
    let position = section.vector("position", dimensions)?;
    let look_at = section.vector("look_at", dimensions)?;
    if position.is_some() && position == look_at {
        return Err(section.require("look_at")?.expected("away from `position`"));
    }
    Ok(Framing {
        position,
        look_at,
        field_of_view: section
            .number("field_of_view_deg", 5.0..=90.0)?
            .unwrap_or(32.0)
            .to_radians(),
        zoom: section.number("zoom", 0.01..=100.0)?.unwrap_or(1.0),
    })
}

pub fn appearance(section: &Section, dimensions: usize) -> Result<Appearance> {
    let of_spheres = section.get("color_by").or(section.get("color_range")).is_some();
    let cut = |_| -> Result<Cut> {
        let cut = section.section("cut", &keys::CUT)?;
        Ok(Cut {
            point: cut.require("point")?.vector(dimensions)?,
            normal: cut.require("normal")?.direction(dimensions)?,
        })
    };
    Ok(Appearance {
        look: match section.get("look") {
            None if of_spheres => Look::Spheres,
            _ => Look::ALL[section.choice("look", &Look::NAMES)?],
        },
        color_by: Quantity::ALL[section.choice("color_by", &Quantity::NAMES)?],
        color_range: section.get("color_range").map(range).transpose()?,
        cut: section.get("cut").map(cut).transpose()?,
        center_of_mass: section.get("center_of_mass").map(Field::switch).transpose()?,
        trails: section.number("trails", 0.0..=1e9)?,
        liquid_resolution: section.number("liquid_resolution", 0.1..=1.0)?,
    })
}

fn range(field: Field) -> Result<[f64; 2]> {
    let ends = field.vector(2).ok().filter(|ends| ends.x < ends.y);
    ends.map(|ends| [ends.x, ends.y])
        .ok_or_else(|| field.expected("a number and a higher one, such as [0, 2.5]"))
}
