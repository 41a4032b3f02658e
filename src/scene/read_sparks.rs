//! Reading bursts and streams of short-lived particles.

use glam::DVec3;

use super::assembly::{Make, Sparks, Style};
use super::fields::{Field, POSITIVE, Section};
use super::read_assembly::Context;
use crate::error::Result;

/// Later than any run ends.
const NEVER: f64 = 1e10;

/// Each with its usual speed, radius, lifetime, scale of gravity and rate of drag.
const KINDS: [(&str, Style, [f64; 5]); 4] = [
    ("sparks", Style::Sparks, [2.0, 0.01, 1.2, 1.0, 1.0]),
    ("spray", Style::Spray, [0.6, 0.01, 1.2, 1.0, 0.2]),
    ("smoke", Style::Smoke, [0.3, 0.08, 4.0, -0.08, 1.2]),
    ("fire", Style::Fire, [0.5, 0.08, 0.8, -0.4, 2.5]),
];

pub fn burst(section: &Section, context: &mut Context) -> Result<Make> {
    let sparks = sparks(section, context.dimensions)?;
    let period = section.number("every", POSITIVE)?.unwrap_or(NEVER);
    if period < sparks.lifetime {
        return Err(section
            .require("every")?
            .expected(&format!("at least the `lifetime` of {} s", sparks.lifetime)));
    }
    let slots = section.get("count").map_or(Ok(500), Field::count)?;
    Ok(Make::Sparks(Sparks { slots, period, ..sparks }))
}

pub fn stream(section: &Section, context: &mut Context) -> Result<Make> {
    let sparks = sparks(section, context.dimensions)?;
    let rate = section.number("rate", POSITIVE)?.unwrap_or(300.0);
    let slots = (rate * sparks.lifetime).ceil();
    Ok(Make::Sparks(Sparks {
        slots: slots as u64,
        period: slots / rate,
        is_stream: true,
        ..sparks
    }))
}

/// A stream of sparks or of spray is a fountain.
pub fn usual_velocity(make: &Make) -> DVec3 {
    match make {
        Make::Sparks(Sparks { style: Style::Sparks | Style::Spray, is_stream: true, .. }) => {
            4.0 * DVec3::Y
        }
        _ => DVec3::ZERO,
    }
}

fn sparks(section: &Section, dimensions: usize) -> Result<Sparks> {
    let (_, style, [speed, radius, lifetime, gravity_scale, drag_rate]) =
        KINDS[section.choice("kind", &KINDS.map(|it| it.0))?];
    let start = section.number("start", 0.0..=1e9)?.unwrap_or(0.0);
    Ok(Sparks {
        style,
        position: section.require("position")?.vector(dimensions)?,
        speed: section.number("speed", 0.0..=1e9)?.unwrap_or(speed),
        radius: section.number("radius", POSITIVE)?.unwrap_or(radius),
        lifetime: section.number("lifetime", POSITIVE)?.unwrap_or(lifetime),
        gravity_scale: section.number("gravity_scale", -1e3..=1e3)?.unwrap_or(gravity_scale),
        drag_rate: section.number("drag_rate", 0.0..=1e6)?.unwrap_or(drag_rate),
        start,
        stop: section.number("stop", start..=1e9)?.unwrap_or(NEVER),
        slots: 0,
        period: NEVER,
        is_stream: false,
    })
}
