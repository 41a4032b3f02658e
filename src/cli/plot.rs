//! `malja plot`

use std::path::PathBuf;

use serde_json::json;

use super::console::{Report, warn};
use crate::error::{Error, Result};
use crate::output::{Panel, Style, brief, check_chart_path, write_chart};
use crate::scene::{Sheet, name_and_unit};
use crate::validation::{difference_from, rms};

const MOST_PANELS: usize = 48;
const NOT_SI: [&str; 8] = ["mm", "cm", "kpa", "mpa", "bar", "mbar", "kn", "l"];

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// A table, or the folder of a run, for its probes.csv or else its stats.csv; several share the panels
    #[arg(value_name = "CSV", required = true)]
    tables: Vec<PathBuf>,
    /// A PNG or SVG file to write; without it the curves are drawn as text
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The column along the bottom, by header or by number from 1
    #[arg(long, value_name = "COLUMN", default_value = "1")]
    x: String,
    /// The columns to draw, a panel each [default: all that change]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    y: Vec<String>,
    /// Each x is multiplied by this, and then shifted
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = finite)]
    scale_x: f64,
    /// Added to each x
    #[arg(long, value_name = "AMOUNT", default_value_t = 0.0, value_parser = finite)]
    shift_x: f64,
    /// Each y is multiplied by this, and then shifted; one value, or one for each curve
    #[arg(long, value_name = "FACTOR", default_value = "1", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true, value_parser = finite)]
    scale_y: Vec<f64>,
    /// Added to each y
    #[arg(long, value_name = "AMOUNT", default_value = "0", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true, value_parser = finite)]
    shift_y: Vec<f64>,

    /// Measurements to draw as dots under the curves
    #[arg(long, value_name = "CSV")]
    against: Option<PathBuf>,
    /// As --x
    #[arg(long, value_name = "COLUMN", default_value = "1", requires = "against")]
    against_x: String,
    /// A column for each of --y [default: those whose headers begin the same]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', requires = "against")]
    against_y: Vec<String>,
    /// As --scale-x, for the measurements
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = finite)]
    #[arg(requires = "against")]
    against_scale_x: f64,
    /// As --shift-x, for the measurements
    #[arg(long, value_name = "AMOUNT", default_value_t = 0.0, value_parser = finite)]
    #[arg(requires = "against")]
    against_shift_x: f64,
    /// As --scale-y, for the measurements
    #[arg(long, value_name = "FACTOR", default_value = "1", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true, value_parser = finite, requires = "against")]
    against_scale_y: Vec<f64>,
    /// As --shift-y, for the measurements
    #[arg(long, value_name = "AMOUNT", default_value = "0", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true, value_parser = finite, requires = "against")]
    against_shift_y: Vec<f64>,
}

fn finite(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("it must be a number")
}

/// A table, and how its points are drawn.
struct Source<'a> {
    name: String,
    sheet: Sheet,
    x: usize,
    /// Of y, one for all curves or one for each.
    scale: (f64, &'a [f64]),
    shift: (f64, &'a [f64]),
}

impl<'a> Source<'a> {
    fn open(
        path: &std::path::Path,
        x: &str,
        scale: (f64, &'a [f64]),
        shift: (f64, &'a [f64]),
    ) -> Result<Self> {
        let in_run = ["probes.csv", "stats.csv"]
            .map(|name| path.join(name))
            .into_iter()
            .find(|it| it.exists());
        let path = in_run.as_deref().unwrap_or(path);
        let sheet = Sheet::read(path)?;
        let x = sheet.require(x)?;
        if ["t", "t_s", "time", "time_s"].contains(&&*name_and_unit(&sheet.headers[x]).0) {
            sheet.times(x)?;
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, sheet, x, scale, shift })
    }

    /// The columns of numbers, but for x.
    fn others(&self) -> impl Iterator<Item = usize> {
        let has_number = |column: usize| {
            self.sheet.rows.iter().any(|row| matches!(self.sheet.cell(row, column), Ok(Some(_))))
        };
        (0..self.sheet.headers.len()).filter(move |&column| column != self.x && has_number(column))
    }

    /// Of y, for curve `number` of `count`.
    fn scale_and_shift(&self, number: usize, count: usize) -> Result<(f64, f64)> {
        let own = |values: &[f64]| match values {
            [only] => Ok(*only),
            _ if values.len() == count => Ok(values[number]),
            _ => Err(Error::input(
                &self.name,
                format!(
                    "{} scales or shifts of y for {count} curves; give one, or one for each",
                    values.len()
                ),
            )),
        };
        Ok((own(self.scale.1)?, own(self.shift.1)?))
    }

    /// As curve `number` of `count`.
    fn curve(&self, column: usize, number: usize, count: usize) -> Result<Vec<(f64, f64)>> {
        let (scale, shift) = self.scale_and_shift(number, count)?;
        let (header, unit) =
            (&self.sheet.headers[column], name_and_unit(&self.sheet.headers[column]));
        let ending = unit.0.rsplit_once('_').filter(|it| !it.0.ends_with("over"));
        let unit = unit.1.or(ending.map(|it| it.1.to_owned()));
        if scale == 1.0 && unit.is_some_and(|it| NOT_SI.contains(&it.as_str())) {
            warn(format!(
                "`{header}` is not in SI units, as malja's own columns are; --scale-y and \
                 --against-scale-y convert"
            ));
        }
        let moved = |(x, y): (f64, f64)| (x * self.scale.0 + self.shift.0, y * scale + shift);
        Ok(self.sheet.curve(self.x, column)?.into_iter().map(moved).collect())
    }

    /// The column of this name, or else the only one that begins with it, as `P1_Pa` does with `p1`.
    fn like(&self, header: &str) -> Result<Option<usize>> {
        let name = name_and_unit(header).0;
        let begins = |&column: &usize| {
            name_and_unit(&self.sheet.headers[column]).0.starts_with(&format!("{name}_"))
        };
        let alike: Vec<usize> = self.others().filter(begins).collect();
        Ok(self.sheet.find(&name)?.or(if alike.len() == 1 { Some(alike[0]) } else { None }))
    }
}

pub fn plot(arguments: &Arguments) -> Result<Report> {
    let Arguments { tables, out, x, scale_x, scale_y, shift_x, shift_y, .. } = arguments;
    out.as_deref().map(check_chart_path).transpose()?;
    let open = |table: &PathBuf| Source::open(table, x, (*scale_x, scale_y), (*shift_x, shift_y));
    let all = tables.iter().map(open).collect::<Result<Vec<_>>>()?;
    let scale = (arguments.against_scale_x, &arguments.against_scale_y[..]);
    let shift = (arguments.against_shift_x, &arguments.against_shift_y[..]);
    let against = arguments
        .against
        .as_ref()
        .map(|path| Source::open(path, &arguments.against_x, scale, shift))
        .transpose()?;

    let (mut panels, mut entries, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    let first = &all[0];
    let pairs = pairs(arguments, first, against.as_ref())?;
    for (number, &(column, partner)) in pairs.iter().enumerate() {
        let header = &first.sheet.headers[column];
        let (scale, shift) = first.scale_and_shift(number, pairs.len())?;
        let mut panel = Panel::new(
            &axis_label(&first.sheet.headers[first.x], *scale_x, *shift_x),
            &axis_label(header, scale, shift),
        );
        let measured = against.as_ref().zip(partner).map(|(against, partner)| {
            let given = against.curve(partner, number, pairs.len());
            given.map(|given| (&against.name, &against.sheet.headers[partner], given))
        });
        let (measured, mut comparisons, mut span) =
            (measured.transpose()?, Vec::new(), None::<[f64; 2]>);
        for (place, (own, table)) in all.iter().zip(tables).enumerate() {
            let column = if place == 0 { column } else { own.sheet.require(header)? };
            let (mut curve, table) =
                (own.curve(column, number, pairs.len())?, table.display().to_string());
            let (label, whose) = match tables.len() {
                1 => (&own.name, String::new()),
                _ => (&table, format!("{table}: ")),
            };
            panel = panel.with(label, Style::Line, curve.clone());
            let mut entry = json!({
                "table": table, "column": header, "points": curve.len(), "against": null, "rms_difference": null,
                "compared": 0,
            });
            if let Some((_, name, given)) = &measured {
                curve.sort_by(|a, b| a.0.total_cmp(&b.0));
                let misfit = rms(difference_from(&curve, given));
                let is_covered = |x: f64| {
                    curve.first().zip(curve.last()).is_some_and(|(a, b)| (a.0..=b.0).contains(&x))
                };
                let compared = given.iter().filter(|it| is_covered(it.0)).count();
                entry["compared"] = compared.into();
                if let (Some(first), Some(last), false) =
                    (curve.first(), curve.last(), misfit.is_nan())
                {
                    let [from, to] = span.unwrap_or([first.0, last.0]);
                    span = Some([from.min(first.0), to.max(last.0)]);
                }
                (entry["against"], entry["rms_difference"]) = (json!(name), json!(misfit));
                comparisons.push(match misfit.is_nan() {
                    true => format!("{whose}{header} and {name} have no x in common"),
                    false => {
                        format!("{whose}{header} differs from {name} by {} rms, at {compared} of its {} points", brief(misfit), given.len())
                    }
                });
            }
            entries.push(entry);
        }
        if let Some((file, name, mut given)) = measured {
            given.retain(|point| span.is_none_or(|[from, to]| (from..=to).contains(&point.0)));
            panel = panel.with(&format!("{file}: {name}"), Style::Measurement, given);
        }
        lines.extend(out.is_none().then(|| panel.text()).into_iter().flatten().chain(comparisons));
        panels.push(panel);
    }
    if let Some(path) = out {
        let names: Vec<String> = tables.iter().map(|it| it.display().to_string()).collect();
        write_chart(path, &names.join(", "), &panels)?;
        lines.push(format!("wrote {}", path.display()));
    }
    Ok(Report::done(
        &lines,
        json!({ "plot": out.as_ref().map(|it| it.display().to_string()), "curves": entries }),
    ))
}

/// As in `time × 18.53`.
fn axis_label(header: &str, scale: f64, shift: f64) -> String {
    let scaled = if scale == 1.0 { String::new() } else { format!(" × {}", brief(scale)) };
    let sign = if shift < 0.0 { '-' } else { '+' };
    let shifted =
        if shift == 0.0 { String::new() } else { format!(" {sign} {}", brief(shift.abs())) };
    format!("{header}{scaled}{shifted}")
}

/// The columns to draw, each with that of the measurements to draw under it.
fn pairs(
    arguments: &Arguments,
    own: &Source,
    against: Option<&Source>,
) -> Result<Vec<(usize, Option<usize>)>> {
    let named = |source: &Source, names: &[String]| {
        names.iter().map(|it| source.sheet.require(it)).collect::<Result<Vec<_>>>()
    };
    let mut columns = named(own, &arguments.y).map_err(|error| match error {
        Error::Input { place, message } if own.name == "probes.csv" => {
            Error::input(place, message + "; stats.csv beside it has the energies")
        }
        other => other,
    })?;
    if columns.is_empty() {
        let changes = |&column: &usize| {
            own.sheet
                .rows
                .iter()
                .any(|row| row.cells.get(column) != own.sheet.rows[0].cells.get(column))
        };
        columns = own.others().filter(changes).collect();
        columns = if columns.is_empty() { own.others().collect() } else { columns };
    }
    let mut pairs: Vec<(usize, Option<usize>)> =
        columns.iter().map(|&column| (column, None)).collect();
    if let Some(against) = against {
        let mut partners: Vec<Option<usize>> =
            named(against, &arguments.against_y)?.into_iter().map(Some).collect();
        if partners.is_empty() {
            partners = columns
                .iter()
                .map(|&it| against.like(&own.sheet.headers[it]))
                .collect::<Result<_>>()?;
        }
        if partners == [None] && against.others().count() == 1 {
            partners = vec![against.others().next()];
        }
        if partners.len() != columns.len() || partners.iter().all(Option::is_none) {
            let [ours, theirs] = [own, against].map(|source| source.sheet.headers.join(", "));
            let message = format!(
                "which columns belong together? Give --y from {ours}, and if that is not \
                 enough as many --against-y from {theirs}"
            );
            return Err(Error::input(&against.sheet.place, message));
        }
        let unused = against.others().filter(|it| !partners.contains(&Some(*it)));
        let unused: Vec<&str> = unused.map(|it| &*against.sheet.headers[it]).collect();
        if arguments.y.is_empty() && !unused.is_empty() {
            warn(format!(
                "nothing is drawn over {}; --y and --against-y pair columns",
                unused.join(", ")
            ));
        }
        pairs = columns
            .into_iter()
            .zip(partners)
            .filter(|it| it.1.is_some() || !arguments.y.is_empty())
            .collect();
    }
    match pairs.len() {
        1..=MOST_PANELS => Ok(pairs),
        count => Err(Error::input(
            &own.sheet.place,
            format!("{count} curves; choose from 1 to {MOST_PANELS} with --y"),
        )),
    }
}
