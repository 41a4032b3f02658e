//! Reading `motion.free`: a body's mass and inertia, from its parts or as given.

use glam::{DMat3, DVec3};

use super::bodies::FreeBody;
use super::document::Value;
use super::fields::{Field, Section};
use super::keys;
use crate::error::{Error, Result};
use crate::geometry::{Form, Moments, Solid};

/// Of masses, densities and moments of inertia.
const WEIGHTY: std::ops::RangeInclusive<f64> = 1e-18..=1e18;
/// Of wood, in kg/m³.
const USUAL_DENSITY: f64 = 500.0;

/// `parts` include the `whole`, whose motion this is.
pub fn body(
    section: &Section,
    name: Option<String>,
    whole: &Solid,
    parts: &[&Solid],
    dimensions: usize,
) -> Result<FreeBody> {
    let refuse = |message: &str| Err(Error::input(section.place(), message));
    if parts.iter().any(|part| part.container) {
        return refuse(
            "a container cannot be free, since all outside it is solid; leave out `container`, \
             and give its shape a `thickness`",
        );
    } else if parts.iter().any(|part| part.shape.form == Form::Plane) {
        return refuse("a plane cannot be free; use a box");
    }
    let about = |point: DVec3| {
        let each = parts.iter().map(|it| it.shape.moments().shifted(it.shape.center - point));
        each.fold(Moments::NONE, Moments::plus)
    };
    let Moments { volume, first, .. } = about(whole.shape.center);
    let flat = |vector: DVec3| if dimensions == 2 { vector.with_z(0.0) } else { vector };
    let middle = flat(whole.shape.center + first / volume);
    let mass = match (section.get("mass"), section.number("density", WEIGHTY)?) {
        (Some(mass), Some(_)) => return Err(mass.error("and `density` exclude each other")),
        (Some(mass), None) => mass.number(WEIGHTY)?,
        (None, density) => density.unwrap_or(USUAL_DENSITY) * volume,
    };
    let center = section.vector("center_of_mass", dimensions)?.unwrap_or(middle);
    let own_axes = whole.shape.axes;
    let inertia = match section.get("inertia") {
        Some(field) => own_axes * inertia(field, dimensions)? * own_axes.transpose() * mass.recip(),
        None => about(middle).inertia(),
    };
    let (moves, turns) = freedom(section.get("lock"), dimensions)?;
    let spin = section.get("angular_velocity").map(|it| it.about_axes(dimensions)).transpose()?;
    let velocity = section.vector("velocity", dimensions)?;
    for (key, rate, free) in [("velocity", velocity, moves), ("angular_velocity", spin, turns)] {
        if rate.is_some_and(|rate| rate * free != rate) {
            return Err(section.require(key)?.error("must be 0 on each axis of `lock`"));
        }
    }
    let against_shape = inertia.inverse() * about(center).inertia();
    let ease = (0..3).map(|it| turns[it] * against_shape.col(it)[it]).fold(1.0, f64::max);
    let corners = parts.iter().flat_map(|Solid { shape, .. }| {
        shape.local_bounds().corners().map(|corner| shape.to_world(corner))
    });
    Ok(FreeBody {
        name,
        solid: whole.source,
        mass,
        center,
        inertia,
        velocity: velocity.unwrap_or_default(),
        spin: spin.unwrap_or_default(),
        moves,
        turns,
        broadest: ease * parts.iter().map(|it| it.shape.broadest()).sum::<f64>(),
        radius: corners.map(|corner| corner.distance(center)).fold(0.0, f64::max),
    })
}

/// Along the shape's own axes.
fn inertia(field: Field, dimensions: usize) -> Result<DMat3> {
    let wrong = || field.expected("three moments above 0, or three rows of a tensor, in kg m²");
    let tensor = match &field.node.value {
        _ if dimensions == 2 => return Ok(field.number(WEIGHTY)? * DMat3::IDENTITY),
        Value::List(rows) if rows.len() == 3 && matches!(rows[0].value, Value::List(_)) => {
            let row = |at: usize| Field { node: &rows[at], ..field }.vector(3).map_err(|_| wrong());
            DMat3::from_cols(row(0)?, row(1)?, row(2)?)
        }
        _ => DMat3::from_diagonal(field.vector(3).map_err(|_| wrong())?),
    };
    let (x, y, z) = (tensor.x_axis, tensor.y_axis, tensor.z_axis);
    let size = x.x + y.y + z.z;
    // Sylvester's criterion, with a margin that keeps the inverse within f32.
    let minors =
        [x.x / size, (x.x * y.y - x.y * y.x) / size.powi(2), tensor.determinant() / size.powi(3)];
    let is_sound = size >= *WEIGHTY.start() && minors.iter().all(|it| *it > 1e-8);
    match tensor.abs_diff_eq(tensor.transpose(), 1e-6 * size.abs()) {
        true if is_sound => Ok(0.5 * (tensor + tensor.transpose())),
        true => Err(wrong()),
        false => Err(field.error("must be symmetric")),
    }
}

fn freedom(lock: Option<Field>, dimensions: usize) -> Result<(DVec3, DVec3)> {
    let mut free = if dimensions == 2 { [1.0, 1.0, 0.0, 0.0, 0.0, 1.0] } else { [1.0; 6] };
    if let Some(field) = lock {
        let Value::List(items) = &field.node.value else {
            return Err(field.expected("a list such as [\"x\", \"rz\"]"));
        };
        for node in items {
            free[field.choice(Field { node, ..field }.text()?, &keys::LOCKS)?] = 0.0;
        }
    }
    Ok((DVec3::from_slice(&free), DVec3::from_slice(&free[3..])))
}
