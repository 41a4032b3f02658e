//! Reading the tables of balls and of all that goes with them, and checking them against each other.

use std::collections::HashSet;

use super::assembly::*;
use super::definition::{Definition, Integrator};
use super::fields::{Field, POSITIVE, Section};
use super::inputs::Inputs;
use super::keys::{self, Keys};
use super::{read_ball, read_fabric, read_solid, read_sparks};
use crate::error::{Error, Result};

/// Each is pulled by all the others.
const MOST_GRAVITATING: u64 = 16_384;
const NEWTONS_CONSTANT: f64 = 6.6743e-11;

/// What a table's reader is given besides the table.
pub struct Context<'a> {
    pub dimensions: usize,
    pub inputs: &'a mut Inputs,
    /// Those before it, and so all the balls.
    pub things: &'a [Thing],
}

type Reader = fn(&Section, &mut Context) -> Result<Make>;

/// In the order of their ids.
pub const TABLES: [(&str, &Keys, Reader); 7] = [
    ("ball", &keys::BALL, read_ball::balls),
    ("rope", &keys::ROPE, read_fabric::rope),
    ("cloth", &keys::CLOTH, read_fabric::cloth),
    ("jelly", &keys::JELLY, read_fabric::jelly),
    ("spring", &keys::SPRING, read_ball::spring),
    ("burst", &keys::BURST, read_sparks::burst),
    ("stream", &keys::STREAM, read_sparks::stream),
];

/// `particles` is the count to scale it to.
pub fn assembly(
    top: &Section,
    dimensions: usize,
    particles: Option<u64>,
    inputs: &mut Inputs,
) -> Result<Assembly> {
    let (mut assembly, mut names) = (Assembly::default(), HashSet::new());
    for (key, keys, read) in TABLES {
        for section in top.sections(key, keys)? {
            let name = section.get("name").map_or(Ok(""), Field::text)?;
            if !name.is_empty() && !names.insert(name) {
                return Err(section.require("name")?.error(format!("`{name}` is used twice")));
            }
            let make =
                read(&section, &mut Context { dimensions, inputs, things: &assembly.things })?;
            let usual_velocity = read_sparks::usual_velocity(&make);
            assembly.things.push(Thing {
                place: section.place().to_owned(),
                name: name.to_owned(),
                velocity: section.vector("velocity", dimensions)?.unwrap_or(usual_velocity),
                material: read_solid::material(&section)?,
                color: section.get("color").map(read_solid::color).transpose()?,
                make,
            });
        }
    }
    if let Some(particles) = particles.filter(|_| !assembly.is_empty()) {
        assembly.scale_to(particles, dimensions);
        check_ends(&assembly)?;
    }
    if let (Some(field), true) = (top.get("medium").or(top.get("gravitation")), assembly.is_empty())
    {
        return Err(
            field.error("acts on balls, ropes, cloth, jelly and sparks, and the scene has none")
        );
    }
    assembly.medium = medium(&top.section("medium", &keys::MEDIUM)?, &assembly, dimensions)?;
    if let Some(field) = top.get("gravitation") {
        let (section, count) =
            (top.section("gravitation", &keys::GRAVITATION)?, assembly.ball_count());
        if !(1..=MOST_GRAVITATING).contains(&count) {
            return Err(field.error(format!(
                "takes from 1 to {MOST_GRAVITATING} balls, since each \
                pulls on all; there are {count}"
            )));
        }
        assembly.gravitation = Some(Gravitation {
            constant: section.number("constant", 1e-30..=1e9)?.unwrap_or(NEWTONS_CONSTANT),
            softening: section.number("softening", 0.0..=1e9)?.unwrap_or(0.0),
        });
    }
    Ok(assembly)
}

/// Scaling changes the ids of all balls from the first group on.
fn check_ends(assembly: &Assembly) -> Result<()> {
    let is_single = |it: &&Thing| it.balls().is_some_and(|it| matches!(it.placing, Placing::At(_)));
    let kept = assembly.things.iter().take_while(is_single).count() as u32;
    let is_lost = |thing: &&Thing| match &thing.make {
        Make::Spring(Spring { ends, .. }) | Make::Rope(Rope { ends, .. }) => {
            ends.iter().any(|end| matches!(end, End::Ball(id) if *id >= kept))
        }
        _ => false,
    };
    let message = "`particles` renumbers the ball that this is tied to; put that ball before \
        those with a `count`";
    assembly.things.iter().find(is_lost).map_or(Ok(()), |it| Err(Error::input(&it.place, message)))
}

fn medium(section: &Section, assembly: &Assembly, dimensions: usize) -> Result<Medium> {
    const AIR: f64 = 1.2;
    let largest =
        assembly.things.iter().map(|it| it.bounds().size().max_element()).fold(1e-9, f64::max);
    let usual = if section.place().is_empty() { 0.0 } else { AIR };
    Ok(Medium {
        density: section.number("density", 0.0..=1e9)?.unwrap_or(usual),
        wind: section.vector("wind", dimensions)?.unwrap_or_default(),
        gusts: section.number("gusts", 0.0..=2.0)?.unwrap_or(0.0),
        gust_length: section.number("gust_length", POSITIVE)?.unwrap_or(largest),
    })
}

/// Refuses an integrator that makes no sense for the scene. `section` is `[solver]`.
pub fn check_integrator(section: &Section, definition: &Definition) -> Result<()> {
    let Definition { assembly, solver, .. } = definition;
    let name = solver.integrator.name();
    if let Some(field) =
        section.get("tolerance").filter(|_| solver.integrator != Integrator::Adaptive)
    {
        return Err(field.error(format!(
            "is for the integrator `adaptive`; `{name}` has no estimate of its error"
        )));
    }
    let is_undamped =
        assembly.things.iter().filter_map(Thing::fabric).any(|it| it.damping_ratio == 0.0);
    let reason = match solver.integrator {
        Integrator::Verlet => return Ok(()),
        _ if assembly.is_empty() => {
            "the others are for balls, springs, cloth and sparks; liquid and free bodies always \
                take `verlet`"
        }
        Integrator::Adaptive if definition.has_liquid() => {
            "it repeats steps, and the push of the liquid cannot be found again within one"
        }
        Integrator::ImplicitEuler if assembly.gravitation.is_some() => {
            "it solves for springs and drag, and not for `gravitation`; use `verlet`, `rk4` or \
                `adaptive`"
        }
        Integrator::Euler if assembly.things.iter().any(|it| it.fabric().is_some()) => {
            "it feeds the sideways waves of a rope, cloth or jelly at any step; use `semi-implicit`"
        }
        Integrator::Midpoint if is_undamped => {
            "it feeds a rope, cloth or jelly without damping at any step; give a `damping_ratio`"
        }
        _ => return Ok(()),
    };
    Err(section.require("integrator")?.error(format!("cannot be `{name}` here: {reason}")))
}
