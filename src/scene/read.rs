//! From a document to a checked definition. The defaults stand here.

use std::collections::HashSet;

use glam::{BVec3, DVec3};

use super::NEGLIGIBLE_BOND;
use super::assembly::{Assembly, Make};
use super::definition::*;
use super::document::{Node, Value};
use super::fields::{Field, POSITIVE, Section};
use super::inputs::Inputs;
use super::keys;
use super::liquids::Liquid;
use super::read_solid::Named;
use super::{
    read_assembly, read_camera, read_liquid, read_opening, read_probe, read_shape, read_solver,
    read_thruster, vessels,
};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Solid, Solids};

pub fn scene(document: &Node, inputs: &mut Inputs) -> Result<Definition> {
    let top = Section::open(Some(document), &keys::TOP)?;
    let dimensions = top.get("dimensions").map_or(Ok(3), |field| field.whole(2.0..=3.0))? as usize;
    let (domain, periodic) = domain(&top.section("domain", &keys::DOMAIN)?, dimensions)?;
    let output = output(&top.section("output", &keys::OUTPUT)?)?;
    let solids = top.sections("solid", &keys::SOLID)?;
    let named = Named::read(&solids, names(&solids)?, dimensions, inputs)?;
    if let (Some(body), true) = (named.bodies.first(), periodic.any()) {
        let message = "a free body cannot be in a `periodic` domain";
        return Err(Error::input(solids[body.solid].place(), message));
    }

    if let (Some(solid), true) =
        (named.solids.0.iter().find(|it| it.steering.is_some()), periodic.any())
    {
        let message = "a steered solid cannot be in a `periodic` domain";
        return Err(Error::input(solids[solid.whole].place(), message));
    }
    let lists = [
        ("fluid", &keys::FLUID),
        ("thruster", &keys::THRUSTER),
        ("damper", &keys::DAMPER),
        ("emitter", &keys::EMITTER),
        ("drain", &keys::DRAIN),
    ];
    let [fluids, thrusters, dampers, emitters, drains] = lists.map(|(key, keys)| {
        top.sections(key, keys).and_then(|sections| names(&sections).map(|_| sections))
    });
    let (fluids, thrusters, dampers) = (fluids?, thrusters?, dampers?);
    let (emitters, drains) = (emitters?, drains?);
    let of_solver = top.section("solver", &keys::SOLVER)?;
    let starts_empty = fluids.is_empty() && emitters.is_empty();
    let awaited = of_solver.get("capacity").filter(|_| starts_empty);
    let is_dry = starts_empty && awaited.is_none();
    if let Some(field) = awaited.filter(|_| of_solver.get("spacing").is_none()) {
        return Err(field.error("needs a `spacing` where there is no [[fluid]] and no [[emitter]]"));
    }

    let mut liquids = Vec::new();
    let fluids = fluids.iter().map(|it| fluid(it, &mut liquids, dimensions, inputs));
    let fluids = fluids.collect::<Result<_>>()?;
    let emitters = emitters
        .iter()
        .map(|it| read_opening::emitter(it, &mut liquids, dimensions, &named, inputs));
    let emitters = emitters.collect::<Result<_>>()?;
    let is_layered = liquids.iter().any(|it| it.density != liquids[0].density);
    let gravity = top.vector("gravity", dimensions)?.unwrap_or(DVec3::new(0.0, -9.81, 0.0));
    // The corrected scheme holds contact angles from 90° to 120°.
    let has_other_angle = named.solids.0.iter().any(|it| !(-0.501..0.001).contains(&it.wetting));
    let wetting_spacing = (liquids.iter().filter(|it| has_other_angle && it.surface_tension > 0.0))
        .map(|it| (NEGLIGIBLE_BOND * it.surface_tension / (it.density * gravity.length())).sqrt())
        .fold(0.0, f64::max);
    let mut solver = read_solver::solver(&of_solver, dimensions, is_layered, wetting_spacing)?;
    let scaled_to = match solver.resolution {
        Resolution::Particles(count) if solver.resolution_given && is_dry => Some(count),
        _ => None,
    };
    let assembly = read_assembly::assembly(&top, dimensions, scaled_to, inputs)?;
    let probes = top.sections("probe", &keys::PROBE)?;
    let probes = read_probe::probes(&probes, dimensions, (&named, &assembly), inputs)?;
    if let (Some(thing), true) = (assembly.things.first(), periodic.any()) {
        return Err(Error::input(&thing.place, "only liquid can be in a `periodic` domain"));
    } else if let (Some(drain), true) = (drains.first(), is_dry) {
        let message = "a drain takes only liquid, and there is none; balls go where [domain] ends";
        return Err(Error::input(drain.place(), message));
    } else if is_dry && named.bodies.is_empty() && assembly.is_empty() {
        return Err(document.error(
            "there is no liquid, and nothing else that moves; add a \
            [[fluid]] with a `shape`, an [[emitter]] or a [[ball]]",
        ));
    } else if let (true, Resolution::Particles(_)) = (is_dry, solver.resolution) {
        solver.resolution = Resolution::Spacing(dry_spacing(&named.solids, &assembly, dimensions));
    }
    let drains = drains.iter().map(|it| read_opening::drain(it, dimensions, &named, inputs));
    let drains = drains.collect::<Result<_>>()?;
    let thrusters = thrusters.iter().enumerate();
    let thrusters = thrusters.map(|it| read_thruster::thruster(it, dimensions, &named, inputs));
    let camera = top.section("camera", &keys::CAMERA)?;
    let mut definition = Definition {
        dimensions,
        duration: top.number("duration", 0.0..=1e9)?.unwrap_or(4.0),
        gravity,
        seed: top.get("seed").map_or(Ok(1), |field| field.whole(0.0..=1e15))?,
        solver,
        domain,
        periodic,
        thrusters: thrusters.collect::<Result<_>>()?,
        solid_names: named.names.iter().map(|it| it.to_string()).collect(),
        solids: named.solids,
        bodies: named.bodies,
        assembly,
        probes,
        dampers: dampers.iter().map(|it| damper(it, dimensions, inputs)).collect::<Result<_>>()?,
        liquids: if starts_empty { vec![Liquid::USUAL] } else { liquids },
        fluids,
        emitters,
        drains,
        output,
        framing: read_camera::framing(&camera, dimensions)?,
        appearance: read_camera::appearance(&camera, dimensions)?,
        fields: Vec::new(),
        warnings: std::mem::take(&mut inputs.warnings),
    };
    read_assembly::check_integrator(&of_solver, &definition)?;
    if let Some(field) = awaited.filter(|_| !definition.extent().size().is_finite()) {
        return Err(field.error("needs a solid with an end, or the domain's `min` and `max`, to say where the liquid will be"));
    }
    vessels::confine(&mut definition);
    definition.warnings.extend(vessels::warning(&definition));
    Ok(definition)
}

fn domain(section: &Section, dimensions: usize) -> Result<(Bounds, BVec3)> {
    let mut domain = Bounds {
        min: section.vector("min", dimensions)?.unwrap_or(DVec3::NEG_INFINITY),
        max: section.vector("max", dimensions)?.unwrap_or(DVec3::INFINITY),
    };
    if dimensions == 2 {
        (domain.min.z, domain.max.z) = (f64::NEG_INFINITY, f64::INFINITY);
    }
    if domain.min.cmpge(domain.max).any() {
        return Err(section.require("max")?.expected("above `min` on every axis"));
    }
    let mut periodic = BVec3::FALSE;
    if let Some(field) = section.get("periodic") {
        let switches = match &field.node.value {
            Value::List(switches) if switches.len() == dimensions => switches,
            _ => {
                return Err(field.expected(&format!(
                    "{dimensions} of true and false in a {dimensions}D scene"
                )));
            }
        };
        for (axis, node) in switches.iter().enumerate() {
            periodic.set(axis, Field { node, ..field }.switch()?);
        }
        if (periodic & !domain.size().is_finite_mask()).any() {
            return Err(field.error("needs the domain's `min` and `max`"));
        }
    }
    Ok((domain, periodic))
}

fn output(section: &Section) -> Result<Output> {
    let fps = section.number("fps", 1e-9..=1e6)?.unwrap_or(60.0);
    let probe_rate = section.number("probe_rate", 1e-9..=1e6)?;
    let Some(format) = section.get("format") else {
        return Ok(Output { fps, probe_rate, formats: Format::NAMES.map(|it| it == "vtu") });
    };
    let words: Vec<&str> = match &format.node.value {
        Value::List(items) => {
            items.iter().map(|node| Field { node, ..format }.text()).collect::<Result<_>>()?
        }
        _ => format.text()?.split(',').map(str::trim).collect(),
    };
    let names = [&Format::NAMES[..], &["none"]].concat();
    let words = words.iter().map(|word| Ok(names[format.choice(word, &names)?]));
    let words: Vec<&str> = words.collect::<Result<_>>()?;
    if words.contains(&"none") && words.len() > 1 {
        return Err(format.error("cannot be `none` and something else"));
    }
    Ok(Output { fps, probe_rate, formats: Format::NAMES.map(|it| words.contains(&it)) })
}

fn damper(section: &Section, dimensions: usize, inputs: &mut Inputs) -> Result<Damper> {
    let shape = read_shape::bounded(section.require("shape")?, dimensions, inputs)?;
    Ok(Damper { shape, rate: section.number("rate", POSITIVE)? })
}

/// Without liquid, the spacing is only the length that contacts and meshes are resolved to.
fn dry_spacing(solids: &Solids, assembly: &Assembly, dimensions: usize) -> f64 {
    let parts = solids.0.iter().filter(|solid| solid.body.is_some());
    let resolving = |Solid { shape, .. }: &Solid| {
        let least = shape.half.to_array()[..dimensions].iter().copied().fold(f64::MAX, f64::min);
        (least / 6.0).max(shape.half.max_element() / 64.0)
    };
    let mean_size = |of_sparks: bool| {
        let things =
            assembly.things.iter().filter(|it| matches!(it.make, Make::Sparks(_)) == of_sparks);
        let sizes = things
            .map(|it| (it.count(f64::INFINITY, dimensions), it.pitch(f64::INFINITY, dimensions)));
        let (count, sum) = sizes
            .filter(|it| it.0 > 0.0)
            .fold((0.0, 0.0), |all, (count, size)| (all.0 + count, all.1 + count * size));
        (count > 0.0).then(|| sum / count)
    };
    parts.map(resolving).chain(mean_size(false)).reduce(f64::min).or(mean_size(true)).unwrap_or(1.0)
}

/// Empty for a table without one.
fn names<'a>(sections: &[Section<'a>]) -> Result<Vec<&'a str>> {
    let (mut names, mut seen) = (Vec::new(), HashSet::new());
    for section in sections {
        let name = section.get("name").map_or(Ok(""), Field::text)?;
        if !name.is_empty() && !seen.insert(name) {
            return Err(section.require("name")?.error(format!("`{name}` is used twice")));
        }
        names.push(name);
    }
    Ok(names)
}

fn fluid(
    section: &Section,
    liquids: &mut Vec<Liquid>,
    dimensions: usize,
    inputs: &mut Inputs,
) -> Result<Fluid> {
    Ok(Fluid {
        place: section.place().to_owned(),
        shape: read_shape::bounded(section.require("shape")?, dimensions, inputs)?,
        velocity: section.vector("velocity", dimensions)?.unwrap_or_default(),
        connected_to: section.vector("connected_to", dimensions)?,
        within: Bounds::EVERYWHERE,
        liquid: read_liquid::liquid(section, Liquid::USUAL, liquids)?,
    })
}
