//! Reading `shape.mesh`, with the file that it names.

use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::document::Value;
use super::fields::{Field, POSITIVE, Section};
use super::inputs::Inputs;
use super::keys;
use super::{generated, obj, stl};
use crate::error::{Error, Result};
use crate::geometry::{Defect, Form, Mesh, Meshed, Recipe, Shape, Treatment, Triangles};

/// Cells along a mesh in the field that serves until the spacing is known: in 3D, and in 2D.
const ROUGH_CELLS: [f64; 2] = [48.0, 256.0];
/// Metres from which a mesh without a `scale` looks to be in millimetres.
const SUSPECT_SIZE: f64 = 20.0;

/// All that makes a mesh of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    name: String,
    transform: DMat3,
    treatment: Treatment,
}

/// The liquid is inside a mesh that `is_container`.
pub fn mesh(
    section: &Section,
    dimensions: usize,
    is_container: bool,
    inputs: &mut Inputs,
) -> Result<Shape> {
    let file = section.require("file")?;
    let thickness = section.number("thickness", POSITIVE)?.filter(|_| !is_container);
    let order = Order {
        name: file.text()?.to_owned(),
        transform: transform(section)?,
        treatment: Treatment { dimensions, thickness: thickness.unwrap_or(0.0), is_container },
    };
    let mesh = match inputs.meshes.iter().find(|(known, _)| *known == order) {
        Some((_, mesh)) => mesh.clone(),
        None => {
            let mesh = Arc::new(load(file, &order, inputs)?);
            inputs.meshes.push((order.clone(), mesh.clone()));
            mesh
        }
    };

    let name = order.name;
    let size = 2.0 * mesh.half.max_element();
    if section.get("scale").is_none() && size >= SUSPECT_SIZE {
        inputs.warn(format!(
            "{name} is {size:.0} m across, and so looks to be in millimetres; `scale = 0.001` \
             converts it, and `scale = 1` says that it is not"
        ));
    }
    if mesh.holes.count > 0 {
        let (count, percent) = (mesh.holes.count, 100.0 * mesh.holes.area);
        let holes = if count == 1 { "a hole".to_owned() } else { format!("{count} holes") };
        let advice = if is_container { "without `container`, " } else { "" };
        inputs.warn(format!(
            "{name}: closed {holes} of {percent:.2}% of its area; {advice}a `thickness` keeps a \
             surface open"
        ));
    }
    let cell = size / ROUGH_CELLS[3 - dimensions];
    let field = mesh.field(Recipe::rough(cell, is_container), &|_| {});
    Ok(Shape {
        form: Form::Mesh,
        center: mesh.middle + section.vector("offset", dimensions)?.unwrap_or_default(),
        axes: DMat3::IDENTITY,
        half: mesh.half,
        thickness: 0.0,
        open_top: false,
        mesh: Some(Meshed { mesh, field, cell, first: 0 }),
    })
}

/// The scale, and then the turn that makes y of the file's `up`.
fn transform(section: &Section) -> Result<DMat3> {
    let scale = match section.get("scale") {
        None => DVec3::ONE,
        Some(field) if matches!(field.node.value, Value::List(_)) => {
            let scale = field.vector(3).ok().filter(|it| it.min_element() >= *POSITIVE.start());
            scale.ok_or_else(|| field.expected("a number above 0, or three such"))?
        }
        Some(field) => DVec3::splat(field.number(POSITIVE)?),
    };
    let turn = match section.choice("up", &keys::UP_AXES)? {
        0 => DMat3::IDENTITY,
        1 => DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
        _ => DMat3::from_cols(DVec3::Y, DVec3::NEG_X, DVec3::Z),
    };
    Ok(turn * DMat3::from_diagonal(scale))
}

/// The kind of a file goes by the ending of its name.
pub fn triangles(file: &str, bytes: &[u8]) -> Result<Triangles> {
    let parse = if file.to_lowercase().ends_with(".obj") { obj::parse } else { stl::parse };
    let mesh = if bytes.is_empty() { None } else { Some(parse(file, bytes)?) };
    match mesh {
        None => Err(Error::input(file, "the file is empty")),
        Some(mesh) if mesh.corners.is_empty() => Err(Error::input(file, "it holds no faces")),
        Some(mesh) => Ok(mesh),
    }
}

fn load(file: Field, order: &Order, inputs: &mut Inputs) -> Result<Mesh> {
    let (name, lower) = (&order.name, order.name.to_lowercase());
    let (place, mut given) = if name.starts_with(generated::PREFIX) {
        (name.clone(), generated::MAKERS[file.choice(name, &generated::NAMES)?]())
    } else if lower.ends_with(".stl") || lower.ends_with(".obj") {
        let (place, bytes) = inputs.read(file)?;
        let given = triangles(&place, &bytes)?;
        (place, given)
    } else {
        return Err(file.expected("the name of an .stl or .obj file"));
    };
    given.points.iter_mut().for_each(|point| *point = order.transform * *point);
    let bounds = given.bounds();
    let (size, farthest) = (bounds.size().max_element(), bounds.max.max(-bounds.min).max_element());
    if size > 0.0 && !(POSITIVE.contains(&size) && POSITIVE.contains(&farthest)) {
        return Err(Error::input(place, format!("at this `scale` it is {size:.1e} m across")));
    }
    let thickness = "give it a `thickness`, which makes a wall of it";
    Mesh::new(given, order.treatment).map_err(|defect| {
        let message = match defect {
            Defect::NoArea => "its faces have no area".to_owned(),
            Defect::Open(part) => format!(
                "it is an open surface, with holes of {:.0}% of its area. If the file is not \
                 truncated, {thickness}",
                100.0 * part
            ),
            Defect::NoVolume if order.treatment.dimensions == 2 => format!(
                "its cut through the middle of its z encloses nothing; see `up`, or {thickness}"
            ),
            Defect::NoVolume if order.treatment.is_container => {
                format!("it encloses nothing; leave out `container`, and {thickness}")
            }
            Defect::NoVolume => format!("it encloses nothing; {thickness}"),
        };
        Error::input(place, message)
    })
}
