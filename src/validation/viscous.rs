//! Flows that viscosity and no-slip walls shape.

use std::f64::consts::PI;

use super::signal::{Points, average, rms, worst};
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};
use crate::scene::Scene;
use crate::simulation::{Plan, Target};

pub const GHIA: [&str; 2] = ["ghia_1982_re100_u.csv", "ghia_1982_re100_v.csv"];

/// A list of probes of one kind, as a scene's value. They are named by their number.
fn probes(kind: &str, points: &[Vec<f64>]) -> String {
    let probe = |(number, at)| format!("{{ name = \"{number}\", {kind}.at = {at:?} }}");
    format!("[{}]", points.iter().enumerate().map(probe).collect::<Vec<_>>().join(", "))
}

/// The surface is at h + Ω² (2r² − R²) / 4g.
pub fn spun_cylinder(trial: &Trial) -> Result<Finding> {
    const RADIUS: f64 = 0.1;
    const DEPTH: f64 = 0.075;
    const RISE: f64 = 10.0 * 10.0 * RADIUS * RADIUS / (2.0 * 9.81);
    let places: Vec<f64> = (-10..=10).map(|at| RADIUS * f64::from(at) / 10.0).collect();
    let gauges: Vec<Vec<f64>> = places.iter().map(|&x| vec![x, 0.0, 0.0]).collect();
    let run = trial
        .run(&trial.scene("spun-cylinder", 0.009375)?.with("probe", &probes("level", &gauges))?)?;
    let paraboloid = |x: f64| DEPTH + RISE * ((x / RADIUS).powi(2) - 0.5);
    let level = |(number, &x): (usize, &f64)| {
        (x, average(&run.probe(&number.to_string()), run.duration - 0.5, run.duration))
    };
    let surface: Points = places.iter().enumerate().map(level).collect();
    let misfit = rms(surface.iter().map(|&(x, y)| y - paraboloid(x)));
    let theory = (-50..=50).map(|at| RADIUS * f64::from(at) / 50.0).map(|x| (x, paraboloid(x)));
    let panel = Panel::new("x (m)", "surface (m)").with("malja", Style::Dots, surface);
    run.finding(
        vec![Figure::relative("surface, rms misfit", "m", [misfit, 0.0], RISE, 0.05)],
        vec![panel.with("paraboloid", Style::Theory, theory)],
    )
}

pub fn channel(trial: &Trial) -> Result<Finding> {
    starting_flow(trial, &trial.scene("channel-2d", 0.005)?, [0.5, 1.5, 5.0], 0.02)
}

/// The same channel with a liquid as thick as cold honey, which is at full speed within 0.1 s.
pub fn thick_channel(trial: &Trial) -> Result<Finding> {
    trial.in_both(|dimensions| {
        let spacing = if trial.quick { 0.005 } else { 0.0025 };
        let text = format!(
            "duration = 0.2\ngravity = [0.8, 0|, 0]\n[output]\nfps = 100\n\
            [solver]\nquality = \"accurate\"\nspacing = {spacing}\n\
            [domain]\nmin = [0, -0.1|, 0]\nmax = [0.03, 0.2|, 0.03]\nperiodic = [true, false|, true]\n\
            [[solid]]\ncontainer = true\nno_slip = true\nshape.box = {{ min = [0, 0|, 0], max = [0.03, 0.1|, 0.03] }}\n\
            [[fluid]]\nkinematic_viscosity = 0.06\nshape.box = {{ min = [0, 0|, 0], max = [0.03, 0.1|, 0.03] }}"
        );
        let scene = trial.written(&text, dimensions)?;
        let step = |scene: &Scene| Plan::new(scene, Target::Reference).map(|it| it.clock.longest_dt());
        let gain = step(&scene)? / step(&scene.with("solver.viscosity_method", "explicit")?)?;
        let mut finding = starting_flow(trial, &scene, [0.05, 0.1, 0.2], 0.03)?;
        finding.figures.extend([
            Figure::absolute("explicit steps in one, up to 20", "", [gain.min(20.0), 20.0], 0.0),
            Figure::reported("explicit steps in one", gain),
        ]);
        Ok(finding)
    })
}

/// Every particle against the series solution.
fn starting_flow(trial: &Trial, scene: &Scene, times: [f64; 3], tolerance: f64) -> Result<Finding> {
    const WIDTH: f64 = 0.1;
    let (drive, viscosity) = (scene.definition.gravity.x, scene.definition.least_viscosity());
    let speed = |y: f64, time: f64| {
        let transient = (1..200).step_by(2).map(|k| f64::from(k) * PI / WIDTH).map(|number| {
            4.0 / (WIDTH * number.powi(3))
                * (number * y).sin()
                * (-number * number * viscosity * time).exp()
        });
        drive / viscosity * (0.5 * y * (WIDTH - y) - transient.sum::<f64>())
    };
    let mut run = trial.start(scene)?;
    let (mut figures, mut panel) =
        (Vec::new(), Panel::new("y (m)", "speed along the channel (m/s)"));
    for time in times {
        run.until(time)?;
        let profile: Points =
            run.simulation.particles()?.iter().map(|it| (it.position[1], it.velocity[0])).collect();
        let furthest = worst(profile.iter().map(|&(y, found)| [found, speed(y, time)]));
        figures.push(Figure::relative(
            &format!("speed at {time} s"),
            "m/s",
            furthest,
            speed(0.5 * WIDTH, time),
            tolerance,
        ));
        let theory = (0..=50).map(|at| WIDTH * f64::from(at) / 50.0).map(|y| (y, speed(y, time)));
        panel =
            panel.with(&format!("{time} s"), Style::Dots, profile).with("", Style::Theory, theory);
    }
    run.finding(figures, vec![panel])
}

/// At each of the points of Ghia, Ghia and Shin (1982), over the last two seconds.
pub fn cavity(trial: &Trial) -> Result<Finding> {
    let given = [trial.series(GHIA[0], 2)?, trial.series(GHIA[1], 2)?];
    let lines = given.each_ref().map(|given| {
        let mut places: Vec<f64> =
            given.iter().map(|it| it.0).chain((0..=40).map(|at| f64::from(at) / 40.0)).collect();
        places.sort_by(f64::total_cmp);
        places
    });
    let points: Vec<Vec<f64>> = (lines[0].iter().map(|&y| vec![0.5, y]))
        .chain(lines[1].iter().map(|&x| vec![x, 0.5]))
        .collect();
    let run = trial
        .run(&trial.scene("cavity-2d", 0.025)?.with("probe", &probes("velocity", &points))?)?;
    let (mut figures, mut panels) = (Vec::new(), Vec::new());
    let labels =
        [("u along x = 0.5", "y", "vx", 0), ("v along y = 0.5", "x", "vy", lines[0].len())];
    for ((line, given), (quantity, axis, part, first)) in lines.iter().zip(given).zip(labels) {
        let speed = |number: usize| {
            average(&run.probe(&format!("{number}_{part}")), run.duration - 2.0, run.duration)
        };
        let found: Points =
            line.iter().zip(first..).map(|(&place, number)| (place, speed(number))).collect();
        let at = |place: f64| found.iter().find(|it| it.0 == place).map_or(f64::NAN, |it| it.1);
        figures.push(Figure::relative(
            quantity,
            "m/s",
            worst(given.iter().map(|&(place, it)| [at(place), it])),
            1.0,
            0.03,
        ));
        let panel = Panel::new(&format!("{axis} (m)"), &format!("{quantity} (m/s)")).with(
            "malja",
            Style::Line,
            found,
        );
        panels.push(panel.with("Ghia et al. 1982", Style::Measurement, given));
    }
    run.finding(figures, panels)
}
