//! The panel's plots.

use egui::{Color32, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, HLine, Line, Plot, Points};

use super::Stress;
use super::history::History;
use crate::output::brief;
use crate::scene::{Definition, Measure};
use crate::simulation::Stats;

const HEIGHT: f32 = 84.0;
const COLORS: [Color32; 3] = [
    Color32::from_rgb(90, 170, 255),
    Color32::from_rgb(255, 165, 60),
    Color32::from_rgb(110, 215, 140),
];

/// A name, and a value for each row of the history that has one.
type Series<'a> = (&'a str, &'a dyn Fn(&Stats, &[f64]) -> Option<f64>);

/// 1, 2 and 5 times the powers of ten from `low` on.
fn round_numbers(low: f64) -> impl Iterator<Item = f64> {
    let powers = (low.max(1e-30).log10().floor() as i32..40).map(|it| 10_f64.powi(it));
    powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]).filter(move |it| *it >= low)
}

/// Up to four, since the plots are small.
fn even_marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let step_size = round_numbers(0.28 * (high - low)).next().unwrap_or(f64::MAX);
    let values = (0..6).map(|it| ((low / step_size).ceil() + f64::from(it)) * step_size);
    values.filter(|it| *it <= high).map(|value| GridMark { value, step_size }).collect()
}

/// For an axis that holds common logarithms.
fn logarithmic_marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let all = round_numbers(10_f64.powf(low)).map(f64::log10).take_while(|it| *it <= high);
    let sparse = all.filter(|it| high - low < 1.7 || (it - it.round()).abs() < 1e-9);
    sparse.map(|value| GridMark { value, step_size: 0.3 * (high - low) }).collect()
}

fn still_plot(title: &str, is_logarithmic: bool) -> Plot<'_> {
    let marks = if is_logarithmic { logarithmic_marks } else { even_marks };
    let axis = |hints: AxisHints<'static>| {
        let label = move |it: GridMark, _: &_| {
            brief(if is_logarithmic { 10_f64.powf(it.value) } else { it.value })
        };
        vec![hints.label_spacing(1.0..=2.0).formatter(label)]
    };
    (Plot::new(title).height(HEIGHT).x_grid_spacer(marks).y_grid_spacer(marks))
        .custom_x_axes(axis(AxisHints::new_x()))
        .custom_y_axes(axis(AxisHints::new_y().min_thickness(40.0)))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
}

fn against_time(ui: &mut Ui, history: &History, title: &str, all: &[Series]) {
    ui.horizontal_wrapped(|ui| {
        ui.label(title);
        for ((name, value), color) in all.iter().zip(COLORS) {
            let now = history.rows.last().and_then(|(stats, probes)| value(stats, probes));
            let now =
                now.map_or(String::new(), |it| brief(format!("{it:.2e}").parse().unwrap_or(it)));
            ui.colored_label(color, if all.len() > 1 { (*name).to_owned() } else { now });
        }
    });
    still_plot(title, false).show(ui, |plot| {
        for ((name, value), color) in all.iter().zip(COLORS) {
            let points = history
                .rows
                .iter()
                .filter_map(|(stats, probes)| Some([stats.time, value(stats, probes)?]));
            plot.line(Line::new(*name, points.collect::<Vec<_>>()).color(color));
        }
    });
}

/// `chosen` counts the probes, and a load's force and torque apart.
pub fn of_run(ui: &mut Ui, history: &History, definition: &Definition, chosen: &mut usize) {
    let flat =
        |unit: &str| if definition.dimensions == 2 { format!("{unit}/m") } else { unit.to_owned() };
    // From the lowest that is shown, since its zero means nothing.
    let lowest = history.rows.iter().map(|(it, _)| it.potential_energy).fold(f64::MAX, f64::min);
    against_time(
        ui,
        history,
        &format!("energy ({})", flat("J")),
        &[
            ("kinetic", &|it, _| Some(it.kinetic_energy)),
            ("potential", &|it, _| Some(it.potential_energy - lowest)),
            ("sum", &|it, _| Some(it.kinetic_energy + it.potential_energy - lowest)),
        ],
    );
    if definition.has_liquid() {
        against_time(
            ui,
            history,
            "mean compression (%)",
            &[("compression", &|it, _| Some(100.0 * it.mean_compression))],
        );
    }

    let (mut groups, mut column) = (Vec::new(), 0);
    for probe in &definition.probes {
        let units = match probe.measure {
            Measure::Pins(_) => vec![flat("N")],
            Measure::Pressure(_) => vec!["Pa".to_owned()],
            Measure::Velocity(_) => vec!["m/s".to_owned()],
            Measure::Level(_) | Measure::Front(_) => vec!["m".to_owned()],
            Measure::Volume(_) => vec![flat("m³")],
            Measure::Force { .. } => vec![flat("N"), flat("N m")],
            Measure::Track(_) | Measure::TrackBall(_) | Measure::Landing { .. } => {
                vec!["m".to_owned(), "m/s".to_owned()]
            }
        };
        let (first, is_force) = (column, matches!(probe.measure, Measure::Force { .. }));
        let width = match probe.measure {
            Measure::Track(_) => 3,
            Measure::Landing { .. } => 1,
            _ => probe.columns().len() / units.len(),
        };
        for (index, unit) in units.into_iter().enumerate() {
            // In 2D a vector has no z, and a torque nothing else.
            let parts = if is_force && index == 1 && definition.dimensions == 2 {
                2..3
            } else {
                0..width.min(definition.dimensions)
            };
            groups.push((format!("{} ({unit})", probe.name), column, parts));
            column += width;
        }
        column = first + probe.columns().len();
    }
    *chosen = (*chosen).min(groups.len().saturating_sub(1));
    if groups.len() > 1 {
        egui::ComboBox::from_label("probe")
            .show_index(ui, chosen, groups.len(), |it| &groups[it].0);
    }
    if let Some((title, first, shown)) = groups.get(*chosen) {
        let parts = [0, 1, 2]
            .map(|part| move |_: &Stats, probes: &[f64]| probes.get(first + part).copied());
        let all: [Series; 3] = [("x", &parts[0]), ("y", &parts[1]), ("z", &parts[2])];
        against_time(ui, history, title, &all[shown.clone()]);
    }
}

/// On logarithmic axes.
pub fn of_stress(ui: &mut Ui, stress: &Stress) {
    for (title, bar, points) in stress.curves() {
        ui.label(format!("{title}, by count"));
        let points: Vec<[f64; 2]> =
            points.iter().map(|it| [it.0, it.1.max(1e-4)].map(f64::log10)).collect();
        let plot = still_plot(title, true).show_x(false).show_y(false);
        plot.include_y(bar.log10() - 0.1).include_y(bar.log10() + 0.1).show(ui, |plot| {
            plot.hline(HLine::new("", bar.log10()).color(COLORS[1]));
            plot.line(Line::new("", points.clone()).color(COLORS[0]));
            plot.points(Points::new("", points).color(COLORS[0]).radius(2.5));
        });
    }
}
