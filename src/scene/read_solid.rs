//! Reading the solids, and joining their parts.

use glam::DVec3;

use super::bodies::FreeBody;
use super::fields::{Field, Section};
use super::inputs::Inputs;
use super::keys;
use super::{read_body, read_motion, read_shape};
use crate::error::Result;
use crate::geometry::{Drive, MOST_STEERED, Material, Paint, Solid, Solids};

/// A scene's solids, as other tables name them.
pub struct Named<'a> {
    pub solids: Solids,
    pub bodies: Vec<FreeBody>,
    /// Empty for a solid without one.
    pub names: Vec<&'a str>,
}

impl<'a> Named<'a> {
    pub fn read(
        sections: &[Section<'a>],
        names: Vec<&'a str>,
        dimensions: usize,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let solids = sections.iter().enumerate().map(|it| solid(it, dimensions, inputs));
        let solids = Solids(solids.collect::<Result<_>>()?);
        let mut named = Self { solids, bodies: Vec::new(), names };
        for source in 0..sections.len() {
            named.solids.0[source].whole = named.whole_of(source, sections)?;
        }
        for (source, section) in sections.iter().enumerate() {
            if let Some(field) = section.get("motion") {
                named.set_moving(source, field, dimensions, inputs)?;
            }
        }
        named.set_steered(sections)?;
        for Solid { shape, surface_velocity, .. } in &mut named.solids.0 {
            *surface_velocity = shape.axes.transpose() * *surface_velocity;
        }
        Ok(named)
    }

    /// The place of the solid that `field` names.
    pub fn solid(&self, field: Field) -> Result<usize> {
        let named: Vec<&str> = self.names.iter().copied().filter(|it| !it.is_empty()).collect();
        if named.is_empty() {
            return Err(field.error("must name a solid, and no [[solid]] has a `name`"));
        }
        let name = named[field.choice(field.text()?, &named)?];
        Ok(self.names.iter().position(|other| *other == name).unwrap_or_default())
    }

    /// The number of the body that `field` names a part of.
    pub fn body(&self, field: Field) -> Result<usize> {
        let body = self.solids.0[self.solid(field)?].body;
        body.ok_or_else(|| field.expected("the name of a solid with `motion.free`"))
    }

    fn whole_of(&self, mut source: usize, sections: &[Section]) -> Result<usize> {
        for links in 0.. {
            let Some(field) = sections[source].get("part_of") else { break };
            if let Some(motion) = sections[source].get("motion") {
                return Err(
                    motion.error("and `part_of` exclude each other; a part moves with its whole")
                );
            } else if links == sections.len() {
                return Err(field.error("leads round in a circle"));
            }
            source = self.solid(field)?;
        }
        Ok(source)
    }

    fn set_steered(&mut self, sections: &[Section]) -> Result<()> {
        let mut count = 0;
        for (whole, section) in sections.iter().enumerate() {
            if !section.switch("steered")? {
                continue;
            }
            let field = section.require("steered")?;
            if let Some(other) = section.get("motion").or(section.get("part_of")) {
                return Err(other.error("and `steered` exclude each other"));
            } else if self.names[whole].is_empty() {
                return Err(field.error("needs a `name` to steer the solid by"));
            } else if count == MOST_STEERED {
                return Err(
                    field.error(format!("is for at most {MOST_STEERED} solids, with their parts"))
                );
            }
            let parts = self.solids.0.iter_mut().filter(|it| it.whole == whole);
            parts.for_each(|part| part.steering = Some(count));
            count += 1;
        }
        Ok(())
    }

    /// Gives a whole and all of its parts their motion.
    fn set_moving(
        &mut self,
        whole: usize,
        field: Field,
        dimensions: usize,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let (kinds, solids) = (Section::open(Some(field.node), &keys::MOTION)?, &mut self.solids.0);
        let kind = keys::MOTION.1[kinds.one_of(keys::MOTION.1)?];
        if kind != "free" {
            let center = solids[whole].shape.center;
            let motion = read_motion::motion(&kinds, kind, center, dimensions, inputs)?;
            for part in solids.iter_mut().filter(|it| it.whole == whole) {
                (part.shape, part.motion) = (motion.starting(&part.shape), Some(motion.clone()));
            }
            return Ok(());
        }
        let name = Some(self.names[whole].to_owned()).filter(|name| !name.is_empty());
        let parts: Vec<&Solid> = solids.iter().filter(|it| it.whole == whole).collect();
        let section = kinds.section(kind, &keys::FREE)?;
        let body = read_body::body(&section, name, &solids[whole], &parts, dimensions)?;
        let parts = solids.iter_mut().filter(|it| it.whole == whole);
        parts.for_each(|part| part.body = Some(self.bodies.len()));
        self.bodies.push(body);
        Ok(())
    }
}

/// Where it is given, with its `surface_velocity` along the fixed axes.
fn solid(
    (source, section): (usize, &Section),
    dimensions: usize,
    inputs: &mut Inputs,
) -> Result<Solid> {
    let container = section.switch("container")?;
    let shape = read_shape::shape(section.require("shape")?, dimensions, container, inputs)?;
    let sliding = section.vector("surface_velocity", dimensions)?;
    let no_slip = section.get("no_slip").map_or(Ok(sliding.is_some()), Field::switch)?;
    if !no_slip && sliding.is_some_and(|velocity| velocity != DVec3::ZERO) {
        return Err(section
            .require("no_slip")?
            .error("must be true for `surface_velocity` to be felt"));
    }
    let color = section.get("color").map(color).transpose()?;
    let is_glass = section.get("glass").map(Field::switch).transpose()?;
    if let Some(field) =
        section.get("color").or(section.get("glass").filter(|_| is_glass == Some(false)))
        && (container || is_glass == Some(true))
    {
        return Err(field.error("is for opaque solids; a container is always clear glass"));
    }
    let is_glass = is_glass.unwrap_or(container || color.is_none() && shape.is_shell());
    Ok(Solid {
        shape,
        container,
        no_slip,
        surface_velocity: sliding.unwrap_or_default(),
        wetting: (section.number("contact_angle_deg", 0.0..=180.0)?)
            .map_or(0.0, |degrees| (90.0 - degrees).to_radians().sin()),
        motion: None,
        drive: Drive::default(),
        source,
        is_bridge: false,
        is_loose: false,
        steering: None,
        whole: source,
        body: None,
        material: material(section)?,
        paint: Paint { color, is_glass },
    })
}

pub fn material(section: &Section) -> Result<Material> {
    let holding = section.number("static_friction", 0.0..=10.0)?;
    let sliding = section.number("kinetic_friction", 0.0..=10.0)?;
    if holding.zip(sliding).is_some_and(|(holding, sliding)| sliding > holding) {
        return Err(section.require("kinetic_friction")?.expected("at most `static_friction`"));
    }
    Ok(Material {
        restitution: section.number("restitution", 0.0..=1.0)?.unwrap_or(Material::UNSET),
        static_friction: holding.or(sliding).unwrap_or(Material::UNSET),
        kinetic_friction: sliding.or(holding).unwrap_or(Material::UNSET),
        tangential_loss: section.number("tangential_loss", 0.0..=1.0)?.unwrap_or(0.0),
    })
}

pub fn color(field: Field) -> Result<[u8; 3]> {
    let digits = field.text().ok().and_then(|text| text.strip_prefix('#'));
    let digits = digits.filter(|it| it.len() == 6 && it.bytes().all(|it| it.is_ascii_hexdigit()));
    let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, rgb @ ..] = number.ok_or_else(|| field.expected("as in \"#d9a441\""))?.to_be_bytes();
    Ok(rgb)
}
