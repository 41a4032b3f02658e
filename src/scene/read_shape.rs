//! Reading the `shape` of a solid or a fluid.

use glam::{DMat3, DQuat, DVec3};

use super::fields::{Field, POSITIVE, Section};
use super::inputs::Inputs;
use super::keys::{self, Keys};
use super::read_mesh;
use crate::error::Result;
use crate::geometry::{Form, Shape, turn_by};

type Reader = fn(&Section, usize) -> Result<Shape>;

const FORMS: [(&str, &Keys, Reader); 5] = [
    ("box", &keys::BOX, cuboid),
    ("sphere", &keys::SPHERE, sphere),
    ("cylinder", &keys::CYLINDER, cylinder),
    ("bowl", &keys::BOWL, bowl),
    ("plane", &keys::PLANE, plane),
];

pub fn shape(
    field: Field,
    dimensions: usize,
    container: bool,
    inputs: &mut Inputs,
) -> Result<Shape> {
    let forms = Section::open(Some(field.node), &keys::SHAPE)?;
    let name = keys::SHAPE.1[forms.one_of(keys::SHAPE.1)?];
    let Some((_, keys, read)) = FORMS.into_iter().find(|form| form.0 == name) else {
        let section = forms.section(name, &keys::MESH)?;
        let shape = read_mesh::mesh(&section, dimensions, container, inputs)?;
        return Ok(Shape { axes: rotation(&section, dimensions)?, ..shape });
    };
    let section = forms.section(name, keys)?;
    let mut shape = read(&section, dimensions)?;
    shape.axes = rotation(&section, dimensions)? * shape.axes;
    shape.open_top |= section.switch("open_top")?;
    shape.thickness = section.number("thickness", POSITIVE)?.unwrap_or(shape.thickness);
    if dimensions == 2 {
        shape.half.z = 0.0;
    }
    if container {
        // All outside a container is solid, whatever wall is given around its measures.
        shape.thickness = 0.0;
    } else if shape.open_top && shape.thickness == 0.0 {
        return Err(section.require("open_top")?.error("needs a `thickness`, or a container"));
    }
    Ok(shape)
}

fn rotation(section: &Section, dimensions: usize) -> Result<DMat3> {
    let degrees =
        section.get("rotation_deg").map(|field| field.about_axes(dimensions)).transpose()?;
    Ok(DMat3::from_quat(turn_by(degrees.unwrap_or_default().map(f64::to_radians))))
}

fn upright(form: Form, center: DVec3, half: DVec3) -> Shape {
    Shape { form, center, axes: DMat3::IDENTITY, half, thickness: 0.0, open_top: false, mesh: None }
}

/// Axes whose y is `up`. One that lies in the xy plane keeps z, as 2D needs.
fn axes_along(up: DVec3) -> DMat3 {
    if up.z == 0.0 {
        DMat3::from_cols(up.cross(DVec3::Z), up, DVec3::Z)
    } else {
        DMat3::from_quat(DQuat::from_rotation_arc(DVec3::Y, up))
    }
}

fn cuboid(section: &Section, dimensions: usize) -> Result<Shape> {
    let min = section.require("min")?.vector(dimensions)?;
    let max = section.require("max")?.vector(dimensions)?;
    if (0..dimensions).any(|axis| max[axis] - min[axis] < *POSITIVE.start()) {
        return Err(section.require("max")?.expected("above `min` on every axis"));
    }
    Ok(upright(Form::Box, 0.5 * (min + max), 0.5 * (max - min)))
}

fn sphere(section: &Section, dimensions: usize) -> Result<Shape> {
    let center = section.require("center")?.vector(dimensions)?;
    Ok(upright(Form::Sphere, center, DVec3::splat(section.require("radius")?.number(POSITIVE)?)))
}

fn bowl(section: &Section, dimensions: usize) -> Result<Shape> {
    let sphere = sphere(section, dimensions)?;
    Ok(Shape { open_top: true, thickness: 0.05 * sphere.half.x, ..sphere })
}

fn cylinder(section: &Section, dimensions: usize) -> Result<Shape> {
    let base = section.require("base")?.vector(dimensions)?;
    let radius = section.require("radius")?.number(POSITIVE)?;
    let half_height = 0.5 * section.require("height")?.number(POSITIVE)?;
    let axis = section.get("axis").map_or(Ok(DVec3::Y), |field| field.direction(dimensions))?;
    let half = DVec3::new(radius, half_height, radius);
    Ok(Shape { axes: axes_along(axis), ..upright(Form::Cylinder, base + half_height * axis, half) })
}

fn plane(section: &Section, dimensions: usize) -> Result<Shape> {
    let point = section.require("point")?.vector(dimensions)?;
    let normal = section.require("normal")?.direction(dimensions)?;
    Ok(Shape { axes: axes_along(normal), ..upright(Form::Plane, point, DVec3::ZERO) })
}

/// One that has an end.
pub fn bounded(field: Field, dimensions: usize, inputs: &mut Inputs) -> Result<Shape> {
    let shape = shape(field, dimensions, false, inputs)?;
    if shape.form == Form::Plane {
        return Err(field.error("must have an end here; use a box in place of the plane"));
    }
    Ok(shape)
}
