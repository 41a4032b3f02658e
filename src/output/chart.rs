//! Curves as a picture or as text.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::brief;
use super::picture::{Picture, register_font};
use super::whole::write_whole;
use crate::error::{Error, Result};

const PANEL_SIZE: (u32, u32) = (560, 340);
const COLORS: [RGBColor; 6] = [
    RGBColor(0, 100, 190),
    RGBColor(220, 110, 0),
    RGBColor(0, 140, 90),
    RGBColor(170, 70, 160),
    RGBColor(200, 30, 40),
    RGBColor(90, 180, 230),
];
const GIVEN_COLOR: RGBColor = RGBColor(40, 40, 40);
const MARKS: [char; 6] = ['*', '+', 'x', '#', '%', '@'];
const TEXT_SIZE: (usize, usize) = (72, 14);

#[derive(Clone, Debug)]
pub struct Panel {
    pub x_label: String,
    pub y_label: String,
    pub curves: Vec<Curve>,
    /// The curves hold the common logarithms of the points that were given.
    is_logarithmic: bool,
}

#[derive(Clone, Debug)]
pub struct Curve {
    /// Empty to leave it out of the legend.
    pub label: String,
    pub points: Vec<(f64, f64)>,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Line,
    Dots,
    /// What the others are compared with: a theory as a line, a measurement as dots.
    Theory,
    Measurement,
}

impl Panel {
    pub fn new(x_label: &str, y_label: &str) -> Self {
        Self {
            x_label: x_label.to_owned(),
            y_label: y_label.to_owned(),
            curves: Vec::new(),
            is_logarithmic: false,
        }
    }

    pub fn logarithmic(x_label: &str, y_label: &str) -> Self {
        Self { is_logarithmic: true, ..Self::new(x_label, y_label) }
    }

    /// The number that a place on an axis stands for.
    fn label(&self, place: f64, linear: impl Fn(f64) -> String) -> String {
        let rounded = |value: f64| format!("{value:.2e}").parse().unwrap_or(value);
        if self.is_logarithmic { brief(rounded(10_f64.powf(place))) } else { linear(place) }
    }

    pub fn with(
        mut self,
        label: &str,
        style: Style,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let scaled = |value: f64| if self.is_logarithmic { value.log10() } else { value };
        let points = points.into_iter().map(|(x, y)| (scaled(x), scaled(y)));
        let points = points.filter(|(x, y)| x.abs() < 1e300 && y.abs() < 1e300).collect();
        self.curves.push(Curve { label: label.to_owned(), points, style });
        self
    }

    fn ranges(&self) -> [Range<f64>; 2] {
        let range = |part: fn(&(f64, f64)) -> f64, margin: f64| {
            let values = || self.curves.iter().flat_map(|curve| &curve.points).map(part);
            let (low, high) = (
                values().reduce(f64::min).unwrap_or(0.0),
                values().reduce(f64::max).unwrap_or(1.0),
            );
            let least =
                if high > low { 1e-7 * high.abs().max(1e-200) } else { 0.1 * high.abs().max(1.0) };
            let margin = (margin * (high - low)).max(least);
            low - margin..high + margin
        };
        [range(|point| point.0, 0.02), range(|point| point.1, 0.1)]
    }

    /// For a terminal: a mark for each curve, and `o` for what they are compared with.
    pub fn text(&self) -> Vec<String> {
        let ([x, y], (width, height)) = (self.ranges(), TEXT_SIZE);
        let mut rows = vec![vec![' '; width]; height];
        let place = |value: f64, range: &Range<f64>, cells: usize| {
            (((value - range.start) / (range.end - range.start) * cells as f64) as usize)
                .min(cells - 1)
        };
        let marked = self.curves.iter().zip(MARKS.into_iter().cycle()).map(|(curve, mark)| {
            (curve, if matches!(curve.style, Style::Line | Style::Dots) { mark } else { 'o' })
        });
        let marked: Vec<(&Curve, char)> = marked.collect();
        let named = marked.iter().filter(|it| marked.len() > 1 && !it.0.label.is_empty());
        let legend: String = named.map(|(it, mark)| format!("    {mark} {}", it.label)).collect();
        for &(curve, mark) in marked.iter().rev() {
            for point in &curve.points {
                rows[height - 1 - place(point.1, &y, height)][place(point.0, &x, width)] = mark;
            }
        }
        let line = |(index, row): (usize, &Vec<char>)| {
            let label = [(0, y.end), (height - 1, y.start)].into_iter().find(|it| it.0 == index);
            format!(
                "{:>10} |{}",
                label.map_or(String::new(), |it| self.label(it.1, brief)),
                String::from_iter(row)
            )
        };
        let axis = format!(
            "{:12}{:<12}{:^48}{:>12}",
            "",
            self.label(x.start, brief),
            self.x_label,
            self.label(x.end, brief)
        );
        [format!("{}{legend}", self.y_label)]
            .into_iter()
            .chain(rows.iter().enumerate().map(line))
            .chain([axis])
            .collect()
    }

    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let [x, y] = self.ranges();
        let (x_span, y_span) = (x.end - x.start, y.end - y.start);
        let mut chart = ChartBuilder::on(area)
            .margin(12)
            .x_label_area_size(40)
            .y_label_area_size(70)
            .build_cartesian_2d(x, y)?;
        (chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .x_labels(7)
            .y_labels(7))
        .label_style(("sans-serif", 15))
        .x_label_formatter(&|&place| self.label(place, |it| tick(it, x_span)))
        .y_label_formatter(&|&place| self.label(place, |it| tick(it, y_span)))
        .x_desc(&self.x_label)
        .y_desc(&self.y_label)
        .draw()?;
        let mut colors = COLORS.iter().cycle();
        for Curve { label, points, style } in &self.curves {
            let is_given = matches!(style, Style::Theory | Style::Measurement);
            let color =
                *if is_given { &GIVEN_COLOR } else { colors.next().unwrap_or(&GIVEN_COLOR) };
            let pieces = points.array_windows::<2>();
            let (points, radius) = (points.iter().copied(), if points.len() > 150 { 1 } else { 2 });
            let drawn = match style {
                // Piece by piece, since the joints of a thick line shoot out at sharp peaks.
                Style::Line => chart.draw_series(
                    pieces.map(|piece| PathElement::new(*piece, color.stroke_width(2))),
                )?,
                Style::Theory => chart.draw_series(LineSeries::new(points, color))?,
                _ => chart
                    .draw_series(points.map(|point| Circle::new(point, radius, color.filled())))?,
            };
            if label.is_empty() {
                continue;
            } else if matches!(style, Style::Dots | Style::Measurement) {
                drawn.label(label).legend(move |(x, y)| Circle::new((x + 7, y), 3, color.filled()));
            } else {
                drawn.label(label).legend(move |(x, y)| {
                    Rectangle::new([(x, y - 2), (x + 14, y + 2)], color.filled())
                });
            }
        }
        if self.curves.iter().all(|curve| curve.label.is_empty()) {
            return Ok(());
        }
        let mut legend = chart.configure_series_labels();
        legend
            .position(self.emptiest_corner())
            .background_style(WHITE.mix(0.8))
            .label_font(("sans-serif", 15))
            .draw()
    }

    fn emptiest_corner(&self) -> SeriesLabelPosition {
        use SeriesLabelPosition::*;
        let [x, y] = self.ranges();
        let is_near = |value: f64, range: &Range<f64>, end: f64| {
            ((value - range.start) / (range.end - range.start) - end).abs() < 0.35
        };
        let crowding = |(_, right, top): &(SeriesLabelPosition, f64, f64)| {
            let points = self.curves.iter().flat_map(|curve| &curve.points);
            points
                .filter(|point| is_near(point.0, &x, *right) && is_near(point.1, &y, *top))
                .count()
        };
        let corners = [
            (UpperRight, 1.0, 1.0),
            (UpperLeft, 0.0, 1.0),
            (UpperMiddle, 0.5, 1.0),
            (LowerMiddle, 0.5, 0.0),
            (LowerRight, 1.0, 0.0),
            (LowerLeft, 0.0, 0.0),
        ];
        corners.into_iter().min_by_key(crowding).map_or(UpperRight, |corner| corner.0)
    }
}

/// Without the rounding that adding up an axis's steps leaves.
fn tick(value: f64, span: f64) -> String {
    let digits = (value.abs() / span).log10().floor() + 4.0;
    let rounded: f64 = if digits < 0.0 {
        0.0
    } else {
        format!("{value:.0$e}", digits as usize).parse().unwrap_or(value)
    };
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) {
        format!("{rounded}")
    } else {
        format!("{rounded:e}")
    }
}

type Drawn<B> = std::result::Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

fn draw<B: DrawingBackend>(
    backend: B,
    title: &str,
    panels: &[Panel],
    grid: (usize, usize),
) -> Drawn<B> {
    let page = backend.into_drawing_area();
    page.fill(&WHITE)?;
    let areas = page.titled(title, ("sans-serif", 20))?.split_evenly(grid);
    panels.iter().zip(&areas).try_for_each(|(panel, area)| panel.draw(area))?;
    page.present()
}

/// Of the flag `--out`, before the work that the chart is to show.
pub fn check_chart_path(path: &Path) -> Result<()> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let fault = match folder {
        _ if ending != "png" && ending != "svg" => "the name must end in .png or .svg",
        Some(folder) if !folder.is_dir() => "its folder does not exist",
        _ => return Ok(()),
    };
    Err(Error::input(format!("--out {}", path.display()), fault))
}

/// As SVG if the name ends so, else as PNG.
pub fn write_chart(path: &Path, title: &str, panels: &[Panel]) -> Result<()> {
    register_font()?;
    let across = panels.len().clamp(1, if panels.len() > 6 { 3 } else { 2 });
    let grid = (panels.len().div_ceil(across).max(1), across);
    let size = (PANEL_SIZE.0 * across as u32, PANEL_SIZE.1 * grid.0 as u32 + 30);
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg")) {
        let mut text = String::new();
        draw(SVGBackend::with_string(&mut text, size), title, panels, grid)
            .map_err(Error::system)?;
        return write_whole(path, |file| file.write_all(text.as_bytes()));
    }
    let mut rgb = vec![0; 3 * size.0 as usize * size.1 as usize];
    draw(BitMapBackend::with_buffer(&mut rgb, size), title, panels, grid).map_err(Error::system)?;
    Picture { size, rgb }.write(path)
}
