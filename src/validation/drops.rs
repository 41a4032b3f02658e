//! Drops of water that surface tension shapes, without gravity.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::signal::{Points, Wave, between, mean};
use super::trial::Run;
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};

/// Of water, over its density.
const TENSION: f64 = 0.0728 / 1000.0;
const SPACING: f64 = 0.0005;

fn positions(run: &mut Run) -> Result<Vec<DVec3>> {
    Ok(run.simulation.particles()?.iter().map(|it| it.position.into()).collect())
}

/// Of a ball of this many particles.
fn radius(count: f64, dimensions: usize) -> f64 {
    SPACING
        * (count / if dimensions == 2 { PI } else { 4.0 / 3.0 * PI }).powf(1.0 / dimensions as f64)
}

/// Rayleigh's (1879), of the slowest mode of a cylinder or a ball.
fn period(radius: f64, dimensions: usize) -> f64 {
    TAU / (if dimensions == 2 { 6.0 } else { 8.0 } * TENSION / radius.powi(3)).sqrt()
}

/// A cube becomes a ball. A drop that starts as a slightly longer block swings between long and flat.
pub fn droplet(trial: &Trial) -> Result<Finding> {
    trial.in_both(|dimensions| {
        let side: f64 = [[20.0, 12.0], [40.0, 20.0]][usize::from(!trial.quick)][dimensions - 2];
        let cycle = period(radius(side.powi(dimensions as i32), dimensions), dimensions);
        let start = |longer: f64, cycles: f64| {
            let [x, y, z] = [side + longer, side - longer, side].map(|it| it * SPACING);
            let text = format!(
                "gravity = [0, 0|, 0]\nduration = {}\n[output]\nfps = {}\n[solver]\nspacing = {SPACING}\n\
                [[fluid]]\nmaterial = \"water\"\nshape.box = {{ min = [0, 0|, 0], max = [{x}, {y}|, {z}] }}",
                cycles * cycle,
                40.0 / cycle
            );
            trial.start(&trial.written(&text, dimensions)?)
        };
        let mut cube = start(0.0, 3.0)?;
        cube.until(cube.duration)?;
        let (points, centers) = (positions(&mut cube)?, cube.frames.iter().map(|it| DVec3::from(it.center_of_mass)));
        let [first, center] = [0, cube.frames.len() - 1].map(|it| DVec3::from(cube.frames[it].center_of_mass));
        let drift = centers.map(|it| it.distance(first)).fold(0.0, f64::max);
        let ball = radius(points.len() as f64, dimensions);
        let farthest = points.iter().map(|it| it.distance(center)).fold(0.0, f64::max) + 0.5 * SPACING;

        let (mut block, mut stretch) = (start((0.08 * side).round(), 3.0)?, Points::new());
        while block.simulation.time() < block.duration - 1e-9 {
            block.until(block.simulation.time() + cycle / 40.0)?;
            let center = DVec3::from(block.simulation.stats().center_of_mass);
            let squares = positions(&mut block)?.into_iter().map(|it| (it - center) * (it - center));
            stretch.push((block.simulation.time(), mean(squares.map(|it| it.x - it.y)) / (ball * ball)));
        }
        let expected = period(radius(block.simulation.plan.seeded as f64, dimensions), dimensions);
        let wave = Wave::near(&between(&stretch, 0.25 * cycle, block.duration), TAU / expected);
        let figures = vec![
            Figure::relative("cube, farthest point", "m", [farthest, ball], ball, 0.06),
            Figure::relative("cube, drift", "m", [drift, 0.0], ball, 0.001),
            Figure::relative("period", "s", [TAU / wave.frequency, expected], expected, 0.1),
        ];
        let slice = points.iter().filter(|it| (it.z - center.z).abs() < SPACING);
        let circle = (0..=90).map(|it| (TAU * f64::from(it) / 90.0).sin_cos()).map(|it| (it.0 * ball, it.1 * ball));
        let fitted: Points = stretch.iter().map(|it| (it.0, wave.at(it.0))).collect();
        let panels = vec![
            Panel::new("x (m)", "y (m)")
                .with("the cube at the end", Style::Dots, slice.map(|it| (it.x - center.x, it.y - center.y)))
                .with("", Style::Theory, circle),
            Panel::new("time (s)", "mean of x² − y², over R²").with("malja", Style::Line, stretch).with("fit", Style::Theory, fitted),
        ];
        cube.finding(figures, panels)
    })
}

/// The radius of a cap with this angle, and the height of its centre of mass, for a volume of 1.
fn cap(angle: f64, dimensions: usize) -> [f64; 2] {
    let (sin, cos) = angle.sin_cos();
    let (volume, center) = match dimensions {
        2 => (angle - sin * cos, 2.0 * sin.powi(3) / (3.0 * (angle - sin * cos))),
        _ => {
            (PI * (1.0 - cos).powi(2) * (2.0 + cos) / 3.0, 0.75 * (1.0 + cos).powi(2) / (2.0 + cos))
        }
    };
    [1.0, center - cos].map(|it| it * volume.powf(-1.0 / dimensions as f64))
}

/// A block on a floor becomes a cap. Its angle is that of the cap with the same volume and the same
/// height of the centre of mass, over the last third of the run.
pub fn contact_angles(trial: &Trial) -> Result<Finding> {
    trial.in_both(|dimensions| {
        let height: f64 = [[14.0, 7.0], [24.0, 12.0]][usize::from(!trial.quick)][dimensions - 2];
        let count = height * (2.0 * height).powi(dimensions as i32 - 1);
        let cycle = period(radius(2.0 * count, dimensions), dimensions);
        let (size, mut finding) = (SPACING * count.powf(1.0 / dimensions as f64), Finding::default());
        for degrees in [60.0_f64, 120.0] {
            let side = height * SPACING;
            let text = format!(
                "gravity = [0, 0|, 0]\nduration = {}\n[output]\nfps = {}\n[solver]\nspacing = {SPACING}\n\
                [[solid]]\ncontact_angle_deg = {degrees}\nshape.plane = {{ point = [0, 0|, 0], normal = [0, 1|, 0] }}\n\
                [[fluid]]\nmaterial = \"water\"\nkinematic_viscosity = 8e-5\n\
                shape.box = {{ min = [-{side}, 0|, -{side}], max = [{side}, {side}|, {side}] }}",
                4.0 * cycle,
                20.0 / cycle
            );
            let mut run = trial.run(&trial.written(&text, dimensions)?)?;
            let center = mean(run.frames[2 * run.frames.len() / 3..].iter().map(|it| it.center_of_mass[1]));
            let miss = |tenths: &u32| (size * cap((0.1 * f64::from(*tenths)).to_radians(), dimensions)[1] - center).abs();
            let found = (10..1800).min_by(|a, b| miss(a).total_cmp(&miss(b))).map_or(f64::NAN, |it| 0.1 * f64::from(it));
            let (middle, angle) = (DVec3::from(run.simulation.stats().center_of_mass), degrees.to_radians());
            let points = positions(&mut run)?.into_iter().filter(|it| (it.z - middle.z).abs() < SPACING);
            let radius = size * cap(angle, dimensions)[0];
            let arc = (-40..=40).map(|it| (angle * f64::from(it) / 40.0).sin_cos());
            let panel = Panel::new("x (m)", "y (m)")
                .with("malja", Style::Dots, points.map(|it| (it.x - middle.x, it.y)))
                .with(&format!("{degrees}°"), Style::Theory, arc.map(|it| (radius * it.0, radius * (it.1 - angle.cos()))));
            finding.figures.push(Figure::absolute(&format!("angle for {degrees}°"), "°", [found, degrees], 15.0));
            finding.panels.push(panel);
            finding = run.finding(finding.figures, finding.panels)?;
        }
        Ok(finding)
    })
}
