//! Reading the probes.

use std::collections::HashSet;

use super::assembly::{Assembly, End, Make, Thing};
use super::definition::{Measure, Probe};
use super::fields::{Field, POSITIVE, Section};
use super::inputs::Inputs;
use super::keys;
use super::read_solid::Named;
use super::{read_ball, read_shape};
use crate::error::{Error, Result};

const KINDS: [&str; 9] =
    ["pressure", "velocity", "level", "volume", "front", "force", "track", "landing", "pins"];

pub fn probes(
    sections: &[Section],
    dimensions: usize,
    (named, assembly): (&Named, &Assembly),
    inputs: &mut Inputs,
) -> Result<Vec<Probe>> {
    let (mut probes, mut columns) = (Vec::new(), HashSet::from(["time".to_owned()]));
    for (index, section) in sections.iter().enumerate() {
        let probe = probe(section, index, dimensions, (named, assembly), inputs)?;
        for column in probe.columns() {
            if columns.contains(&column) {
                let message = format!(
                    "probes.csv would have two columns `{column}`; give this probe another name"
                );
                return Err(Error::input(section.place(), message));
            }
            columns.insert(column);
        }
        probes.push(probe);
    }
    Ok(probes)
}

fn probe(
    section: &Section,
    index: usize,
    dimensions: usize,
    (named, assembly): (&Named, &Assembly),
    inputs: &mut Inputs,
) -> Result<Probe> {
    let solid = |field| named.solid(field);
    let kind = KINDS[section.one_of(&KINDS)?];
    let mut rides = section.get("rides").map(solid).transpose()?;
    let at = || section.section(kind, &keys::POINT)?.require("at")?.vector(dimensions);
    let measure = match kind {
        "pressure" => Measure::Pressure(at()?),
        "velocity" => Measure::Velocity(at()?),
        "level" => Measure::Level(at()?),
        "volume" => {
            let field = section.section(kind, &keys::VOLUME)?.require("in")?;
            Measure::Volume(read_shape::shape(field, dimensions, true, inputs)?)
        }
        "front" => Measure::Front(
            section.section(kind, &keys::FRONT)?.require("along")?.direction(dimensions)?,
        ),
        "track" => {
            let track = section.section(kind, &keys::TRACK)?;
            match track.one_of(keys::TRACK.1)? {
                0 => Measure::Track(solid(track.require("solid")?)?),
                _ => Measure::TrackBall(read_ball::ball(track.require("ball")?, &assembly.things)?),
            }
        }
        "pins" => {
            Measure::Pins(pinned(section.section(kind, &keys::PINS)?.require("of")?, assembly)?)
        }
        "landing" => {
            let landing = section.section(kind, &keys::LANDING)?;
            Measure::Landing {
                body: named.body(landing.require("solid")?)?,
                soft_speed: landing.number("soft_speed", POSITIVE)?.unwrap_or(2.0),
                soft_tilt: landing
                    .number("soft_tilt_deg", 0.0..=180.0)?
                    .unwrap_or(20.0)
                    .to_radians(),
            }
        }
        _ => {
            let force = section.section(kind, &keys::FORCE)?;
            let (solid, about) = (solid(force.require("on")?)?, force.vector("about", dimensions)?);
            rides = rides.or(about.is_none().then_some(solid));
            Measure::Force { solid, about: about.unwrap_or(named.solids.0[solid].shape.center) }
        }
    };
    if let (Some(field), "front" | "track" | "landing" | "pins") = (section.get("rides"), kind) {
        return Err(field.error(format!("has no meaning with `{kind}`")));
    }
    let name = match section.get("name") {
        None => format!("{kind}{}", index + 1),
        Some(field) => {
            let is_sound = |name: &&str| !name.is_empty() && !name.contains(char::is_control);
            let name = Some(field.text()?.trim()).filter(is_sound);
            name.ok_or_else(|| field.expected("some text on one line"))?.to_owned()
        }
    };
    Ok(Probe { place: section.place().to_owned(), name, measure, rides })
}

/// The place of the thing with pins that `field` names.
fn pinned(field: Field, assembly: &Assembly) -> Result<u32> {
    let has_pins = |thing: &Thing| match &thing.make {
        Make::Balls(balls) => balls.is_pinned,
        Make::Spring(spring) => spring.ends.iter().any(|end| matches!(end, End::Point(_))),
        _ => thing.fabric().is_some_and(|it| !it.pins.is_empty()),
    };
    let named = (0..).zip(&assembly.things).filter(|(_, it)| has_pins(it) && !it.name.is_empty());
    let (places, names): (Vec<u32>, Vec<&str>) =
        named.map(|(place, it)| (place, &*it.name)).unzip();
    if names.is_empty() {
        return Err(field.error(
            "must be the `name` of something pinned, and nothing that has a name is pinned",
        ));
    }
    Ok(places[field.choice(field.text()?, &names)?])
}
