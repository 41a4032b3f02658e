//! Reading the liquid of a fluid or an emitter.

use super::fields::{POSITIVE, Section};
use super::liquids::{Liquid, MATERIALS, MOST_LIQUIDS};
use super::read_solid::color;
use crate::error::{Error, Result};

const KEYS: [&str; 5] = ["material", "density", "kinematic_viscosity", "surface_tension", "color"];
/// Of the heaviest liquid's density to the lightest's. The step shortens with its root.
const MOST_CONTRAST: f64 = 100.0;

pub fn is_given(section: &Section) -> bool {
    KEYS.iter().any(|key| section.get(key).is_some())
}

/// Its place among the `known` ones, which it joins if it is new. Without a `material`, `usual`
/// has the values that are not given.
pub fn liquid(section: &Section, usual: Liquid, known: &mut Vec<Liquid>) -> Result<usize> {
    let names = MATERIALS.map(|it| it.material.unwrap_or_default());
    let usual = match section.get("material") {
        Some(_) => MATERIALS[section.choice("material", &names)?],
        None => usual,
    };
    let liquid = Liquid {
        density: section.number("density", POSITIVE)?.unwrap_or(usual.density),
        kinematic_viscosity: (section.number("kinematic_viscosity", 0.0..=1e9)?)
            .unwrap_or(usual.kinematic_viscosity),
        surface_tension: (section.number("surface_tension", 0.0..=1e9)?)
            .unwrap_or(usual.surface_tension),
        color: section.get("color").map(color).transpose()?.or(usual.color),
        ..usual
    };
    let contrast = |other: &Liquid| (liquid.density / other.density).ln().abs();
    let message = match known.iter().position(|it| it.is_same_as(&liquid)) {
        Some(place) => return Ok(place),
        None if known.len() == MOST_LIQUIDS => {
            format!("a scene holds at most {MOST_LIQUIDS} different liquids")
        }
        None if known.iter().any(|it| contrast(it) > MOST_CONTRAST.ln() + 1e-9) => format!(
            "a scene's liquids may differ in density by a factor of at most {MOST_CONTRAST}; \
             air needs no particles"
        ),
        None => {
            known.push(liquid);
            return Ok(known.len() - 1);
        }
    };
    Err(Error::input(section.place(), message))
}
