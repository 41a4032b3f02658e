//! Reading a `motion` that is given in advance.

use std::sync::Arc;

use glam::DVec3;

use super::document::{Node, Value};
use super::fields::{ANY, Field, POSITIVE, Section};
use super::inputs::Inputs;
use super::keys;
use super::sheet::{Sheet, name_and_unit};
use crate::error::{Error, Result};
use crate::geometry::{Motion, Path, Spline, Window, smoothed};

const OTHER_UNITS: [&str; 9] = ["ms", "us", "min", "mm", "cm", "um", "in", "ft", "rad"];

/// The one of the `kinds` that is given, for a shape with this `center`.
pub fn motion(
    kinds: &Section,
    kind: &'static str,
    center: DVec3,
    dimensions: usize,
    inputs: &mut Inputs,
) -> Result<Motion> {
    let keys = match kind {
        "oscillate" => &keys::OSCILLATE,
        "spin" => &keys::SPIN,
        _ => &keys::TABLE,
    };
    let section = kinds.section(kind, keys)?;
    let path = match kind {
        "oscillate" => oscillate(&section, dimensions)?,
        "spin" => Path::Spin {
            angular_velocity: section.require("angular_velocity")?.about_axes(dimensions)?,
            window: window(&section)?,
        },
        _ => table(&section, dimensions, inputs)?,
    };
    Ok(Motion::new(path, center, section.vector("pivot", dimensions)?))
}

fn oscillate(section: &Section, dimensions: usize) -> Result<Path> {
    let amplitude = section.vector("amplitude", dimensions)?;
    let degrees = section.get("amplitude_deg").map(|it| it.about_axes(dimensions)).transpose()?;
    if amplitude.or(degrees).is_none() {
        return Err(Error::input(
            section.place(),
            "`motion.oscillate` needs `amplitude` or `amplitude_deg`",
        ));
    }
    Ok(Path::Oscillate {
        amplitude: amplitude.unwrap_or_default(),
        angles: degrees.map_or(DVec3::ZERO, |degrees| degrees.map(f64::to_radians)),
        period: section.require("period")?.number(POSITIVE)?,
        window: window(section)?,
    })
}

fn window(section: &Section) -> Result<Window> {
    let start = section.number("start", 0.0..=1e9)?.unwrap_or(0.0);
    let stop = section.number("stop", 0.0..=1e9)?.unwrap_or(f64::INFINITY);
    let ramp = section.number("ramp", 0.0..=1e9)?.unwrap_or(0.0);
    if stop <= start {
        return Err(section.require("stop")?.expected("after `start`"));
    } else if 2.0 * ramp > (1.0 + 1e-12) * (stop - start) {
        return Err(section
            .require("ramp")?
            .expected("at most half the time from `start` to `stop`"));
    }
    Ok(Window { start, stop, ramp })
}

fn table(section: &Section, dimensions: usize, inputs: &mut Inputs) -> Result<Path> {
    let sheet = inputs.table(section, &keys::COLUMNS)?;
    let renamed = section.section("columns", &keys::COLUMNS)?;
    let find = |key: &'static str| match renamed.get(key) {
        Some(Field { node: Node { value: Value::Text(header), .. }, .. }) => {
            sheet.require(header).map(Some)
        }
        Some(field) => sheet.require(&field.whole(1.0..=1e6)?.to_string()).map(Some),
        None => sheet.find(key),
    };
    let mut columns = keys::COLUMNS.1.iter().map(|key| find(key)).collect::<Result<Vec<_>>>()?;
    check_headers(&sheet, &mut columns)?;
    let renaming = "`columns = { time = \"t\", x = \"surge\" }` names other headers";
    let lacks = |what: &str| {
        Error::input(
            &sheet.place,
            format!("no column {what} among {}; {renaming}", sheet.headers.join(", ")),
        )
    };
    let times = sheet.times(columns[0].ok_or_else(|| lacks("`time`"))?)?;
    if columns[1..].iter().all(Option::is_none) {
        return Err(lacks("x, y, z, rx_deg, ry_deg or rz_deg"));
    }
    let mut values = vec![[0.0; 6]; times.len()];
    for (part, column) in
        columns[1..].iter().enumerate().filter_map(|(part, it)| Some((part, (*it)?)))
    {
        for ((row, number), place) in values.iter_mut().zip(sheet.column(column)?).zip(&sheet.rows)
        {
            let key = keys::COLUMNS.1[part + 1];
            if !ANY.contains(&number) {
                return Err(Error::input(
                    &place.place,
                    format!("`{key}` must be from -1e9 to 1e9"),
                ));
            } else if dimensions == 2 && (2..5).contains(&part) && number != 0.0 {
                return Err(Error::input(&place.place, format!("`{key}` must be 0 in a 2D scene")));
            }
            row[part] = if part < 3 { number } else { number.to_radians() };
        }
    }
    if let Some(span) = section.number("smoothing", 0.0..=1e9)?.filter(|span| *span > 0.0) {
        let (rough, first) = (values[0], smoothed(&times, &values, span));
        // The solid still starts where the table says.
        values = first
            .iter()
            .map(|row| std::array::from_fn(|part| row[part] - first[0][part] + rough[part]))
            .collect();
    }
    Ok(Path::Table(Arc::new(Spline::new(times, values))))
}

/// Refuses a column in the wrong unit, and one that looks meant as a motion but would be passed over.
fn check_headers(sheet: &Sheet, columns: &mut [Option<usize>]) -> Result<()> {
    for (column, header) in sheet.headers.iter().enumerate() {
        let (name, unit) = name_and_unit(header);
        let stem = |name: &str| name.split('_').next().unwrap_or_default().to_owned();
        let like = keys::COLUMNS.1.iter().position(|key| stem(key) == stem(&name));
        let used = columns.iter().position(|it| *it == Some(column));
        let Some(part) = used.or(like.filter(|&part| columns[part].is_none())) else { continue };
        let right: &[&str] = match part {
            0 => &["s", "sec", "seconds"],
            1..=3 => &["m", "metres", "meters"],
            _ => &["deg", "°", "degrees"],
        };
        // Under another header, as in `x_m` or `rz (deg)`, the right unit says what it is.
        let suffix = name.rsplit_once('_').map(|(_, suffix)| suffix.to_owned());
        let suffix = suffix.filter(|it| used.is_none() || OTHER_UNITS.contains(&it.as_str()));
        match unit.filter(|it| !["", "-"].contains(&it.as_str())).or(suffix) {
            None if used.is_some() => {}
            Some(unit) if right.contains(&unit.as_str()) => columns[part] = Some(column),
            _ => {
                let (key, unit) = (keys::COLUMNS.1[part], right[0]);
                let message = format!(
                    "`{header}` has another unit or none; the column must be `{key}`, in {unit}"
                );
                return Err(Error::input(&sheet.place, message));
            }
        }
    }
    Ok(())
}
