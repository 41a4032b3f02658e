//! Balls under forces, against the closed forms of mechanics.

use std::f64::consts::{PI, TAU};

use super::signal::{Points, average, between, value_at};
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};

const GRAVITY: f64 = 9.81;
const TOLERANCE: f64 = 0.005;

fn figure(quantity: &str, unit: &'static str, values: [f64; 2]) -> Figure {
    Figure::relative(quantity, unit, values, values[1], TOLERANCE)
}

/// Where it falls through zero.
fn crossings(curve: &[(f64, f64)]) -> Vec<f64> {
    let falling = curve.array_windows().filter(|[a, b]| a.1 > 0.0 && b.1 <= 0.0);
    falling.map(|[a, b]| a.0 + (b.0 - a.0) * a.1 / (a.1 - b.1)).collect()
}

fn period(curve: &[(f64, f64)]) -> f64 {
    match crossings(curve)[..] {
        [first, ref between @ .., last] => (last - first) / (between.len() + 1) as f64,
        _ => f64::NAN,
    }
}

fn against_time(label: &str, curve: Points) -> Panel {
    Panel::new("time (s)", label).with("", Style::Line, curve)
}

/// Without its ground, so that each shot is seen to pass its own height.
pub fn projectile(trial: &Trial) -> Result<Finding> {
    const ANGLES: [f64; 5] = [15.0, 30.0, 45.0, 60.0, 75.0];
    let probes =
        [0, 1, 2, 3, 4].map(|id| format!("{{ name = \"{id}\", track.ball = {id} }}")).join(", ");
    let run = trial.run(
        &trial.scene_with("projectile", &[("solid", "[]"), ("probe", &format!("[{probes}]"))])?,
    )?;
    let (mut figures, mut panel) = (Vec::new(), Panel::new("x (m)", "y (m)"));
    for (id, angle) in ANGLES.into_iter().enumerate() {
        let path: Points = run
            .probe(&format!("{id}_x"))
            .iter()
            .zip(run.probe(&format!("{id}_y")))
            .map(|(x, y)| (x.1, y.1))
            .collect();
        let (sin, cos) = angle.to_radians().sin_cos();
        let (range, height) = (
            crossings(&path).first().copied().unwrap_or(f64::NAN),
            path.iter().map(|it| it.1).fold(0.0, f64::max),
        );
        figures.push(figure(
            &format!("range at {angle}°"),
            "m",
            [range, 800.0 * sin * cos / GRAVITY],
        ));
        figures.push(figure(
            &format!("height at {angle}°"),
            "m",
            [height, 200.0 * sin * sin / GRAVITY],
        ));
        panel = panel.with(&format!("{angle}°"), Style::Line, between(&path, 0.0, range));
    }
    run.finding(figures, vec![panel])
}

/// The pin carries m ω² r of the ball, and of each node of the rope.
pub fn whirled_rope(trial: &Trial) -> Result<Finding> {
    const SCENE: &str = "duration = 0.6\ngravity = [0, 0|, 0]\n[output]\nfps = 600\n\
        [[ball]]\nposition = [1, 0|, 0]\nvelocity = [0, 10|, 0]\nradius = 0.02\nmass = 0.5\n\
        [[rope]]\nname = \"rope\"\nfrom = [0, 0|, 0]\nto = 0\nnodes = 8\nmass = 0.05\n\
        stiffness = 1e5\ndamping_ratio = 1\n\
        [[probe]]\nname = \"pin\"\npins.of = \"rope\"";
    trial.in_both(|dimensions| {
        let mut run = trial.start(&trial.written(SCENE, dimensions)?)?;
        let of_rope: f64 = run.simulation.nodes()?.iter().map(|it| it.mass * it.position[0]).sum();
        run.until(run.duration)?;
        let tension: Points = run
            .probe("pin_x")
            .iter()
            .zip(run.probe("pin_y"))
            .map(|(x, y)| (x.0, x.1.hypot(y.1)))
            .collect();
        let figures = vec![figure(
            "tension at the pin",
            "N",
            [average(&tension, 0.3, 0.6), 100.0 * (0.5 + of_rope)],
        )];
        run.finding(figures, vec![against_time("tension (N)", tension)])
    })
}

/// Against a wind, and with buoyancy: one ball with linear drag, and one with quadratic.
pub fn terminal_speeds(trial: &Trial) -> Result<Finding> {
    const SCENE: &str = "duration = 5\n[medium]\ndensity = 10\nwind = [2, 0|, 0]\n\
        [[ball]]\nposition = [0, 0|, 0]\nradius = 0.1\nlinear_drag = 3\n[[ball]]\n\
        position = [50, 0|, 0]\nradius = 0.1\n\
        [[probe]]\nname = \"linear\"\ntrack.ball = 0\n[[probe]]\nname = \"quadratic\"\ntrack.ball = 1";
    trial.in_both(|dimensions| {
        let run = trial
            .run(&trial.written(&format!("{SCENE}\n[solver]\ntime_step = 0.01"), dimensions)?)?;
        let (volume, face) =
            if dimensions == 2 { (PI * 0.01, 0.2) } else { (PI * 0.004 / 3.0, PI * 0.01) };
        let (weight, last) = (GRAVITY * (1.0 - 10.0 * volume), |column| {
            run.probe(column).last().map_or(f64::NAN, |it| it.1)
        });
        let figures = vec![
            figure("with linear drag", "m/s", [-last("linear_vy"), weight / 3.0]),
            figure(
                "with quadratic drag",
                "m/s",
                [-last("quadratic_vy"), (weight / (0.5 * 10.0 * 0.47 * face)).sqrt()],
            ),
            figure("along with the wind", "m/s", [last("linear_vx"), 2.0]),
        ];
        let panel = Panel::new("time (s)", "vertical velocity (m/s)").with(
            "linear",
            Style::Line,
            run.probe("linear_vy"),
        );
        run.finding(figures, vec![panel.with("quadratic", Style::Line, run.probe("quadratic_vy"))])
    })
}

/// Kepler's third law, for the Moon on a circle around the Earth, with Newton's constant.
pub fn orbit(trial: &Trial) -> Result<Finding> {
    let ([earth, moon], distance) = ([5.972e24, 7.348e22], 3.844e8_f64);
    let expected = TAU * (distance.powi(3) / (6.6743e-11 * (earth + moon))).sqrt();
    let [own, other] = [earth, -moon].map(|it| it / (earth + moon) * TAU * distance / expected);
    let text = format!(
        "duration = {}\ngravity = [0, 0|, 0]\n[output]\nfps = 0.001\n[gravitation]\n\
         [[ball]]\nposition = [0, 0|, 0]\nvelocity = [0, {other}|, 0]\nradius = 6.371e6\n\
         mass = {earth:e}\n\
         [[ball]]\nposition = [{distance}, 0|, 0]\nvelocity = [0, {own}|, 0]\nradius = 1.737e6\n\
         mass = {moon:e}\n\
         [[probe]]\nname = \"moon\"\ntrack.ball = 1",
        (if trial.quick { 0.3 } else { 1.3 }) * expected
    );
    trial.in_both(|dimensions| {
        let run = trial.run(&trial.written(&text, dimensions)?)?;
        let speeds = run.probe("moon_vy");
        let found = if trial.quick {
            4.0 * crossings(&speeds).first().unwrap_or(&f64::NAN)
        } else {
            period(&speeds)
        };
        let figures = vec![figure("period", "days", [found, expected].map(|it| it / 86_400.0))];
        run.finding(figures, vec![against_time("the Moon's velocity along y (m/s)", speeds)])
    })
}

/// Two unequal masses on a damped spring swing as their reduced mass does.
pub fn spring(trial: &Trial) -> Result<Finding> {
    const SCENE: &str = "duration = 2\ngravity = [0, 0|, 0]\n[output]\nfps = 200\n\
        [[ball]]\nposition = [0, 0|, 0]\nradius = 0.1\nmass = 3\n[[ball]]\n\
        position = [0.8, 0.6|, 0]\nradius = 0.1\n\
        [[spring]]\nfrom = 0\nto = 1\nstiffness = 120\ndamping = 1.2\nlength = 0.8\n[[probe]]\n\
        name = \"ball\"\ntrack.ball = 1";
    trial.in_both(|dimensions| {
        let run = trial.run(&trial.written(SCENE, dimensions)?)?;
        let (speeds, decay) = (run.probe("ball_vx"), 1.2 / (2.0 * 0.75_f64));
        let expected = TAU / (120.0 / 0.75 - decay * decay).sqrt();
        let [first, fourth] =
            [0.25, 3.25].map(|it| value_at(&speeds, it * expected).unwrap_or(f64::NAN));
        let figures = vec![
            figure("period", "s", [period(&speeds), expected]),
            figure("rate of decay", "1/s", [(first / fourth).ln() / (3.0 * expected), decay]),
        ];
        run.finding(figures, vec![against_time("velocity along x (m/s)", speeds)])
    })
}
