//! Free bodies in liquid: Archimedes' draft, Kramer's heaving sphere, and the momentum of a free tank.

use std::f64::consts::PI;

use glam::DVec3;

use super::signal::{Points, average, between, mean};
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::geometry::{Form, Shape};
use crate::output::{Panel, Style};
use crate::scene::Scene;
use crate::simulation::Simulation;

const KRAMER: &str = "kramer_2021_sphere_heave_0.3D.csv";
/// Seconds at the end of the run over which drafts are averaged.
const SETTLED: f64 = 1.0;

/// The part of a shape that is under water at this draft.
fn submerged(shape: &Shape, draft: f64) -> f64 {
    let part = draft / (2.0 * shape.half.y);
    match (shape.form, shape.half.z == 0.0) {
        (Form::Sphere, true) => {
            let angle = 2.0 * (1.0 - 2.0 * part).acos();
            (angle - angle.sin()) / (2.0 * PI)
        }
        (Form::Sphere, false) => part * part * (3.0 - 2.0 * part),
        _ => part,
    }
}

/// By bisection, for this part of the liquid's density.
fn archimedes(shape: &Shape, lightness: f64) -> f64 {
    let halved = |[low, high]: [f64; 2], _| match 0.5 * (low + high) {
        middle if submerged(shape, middle) < lightness => [middle, high],
        middle => [low, middle],
    };
    (0..50).fold([0.0, 2.0 * shape.half.y], halved)[0]
}

/// At each spacing; if the trial is quick, at the first. A damper over the whole pool calms the
/// waves, and has no part in the balance at rest.
pub fn drafts(trial: &Trial, name: &str, spacings: [f64; 2]) -> Result<Finding> {
    let (mut finding, mut figures, mut panels) = (Finding::default(), Vec::new(), Vec::new());
    for spacing in spacings.into_iter().take(if trial.quick { 1 } else { 2 }) {
        let scene = trial.scene_with(name, &[])?;
        let scene = scene.with("solver.spacing", &spacing.to_string())?;
        let (definition, pool) = (scene.definition.clone(), scene.definition.extent());
        let point = |at: DVec3| format!("{:?}", &at.to_array()[..definition.dimensions]);
        let tracks = definition.bodies.iter().filter_map(|it| it.name.as_ref());
        let tracks = tracks.map(|name| format!("{{ name = {name:?}, track.solid = {name:?} }}"));
        let (min, max) = (point(pool.min), point(pool.max));
        let scene =
            scene.with("probe", &format!("[{}]", tracks.collect::<Vec<_>>().join(", ")))?.with(
                "damper",
                &format!("[{{ shape.box = {{ min = {min}, max = {max} }}, rate = 4 }}]"),
            )?;
        let mut run = trial.run(&scene)?;
        let (end, level) = (run.duration, level(&mut run.simulation)?);
        let mut panel = Panel::new("time (s)", &format!("draft (m), at a spacing of {spacing} m"));
        for body in &definition.bodies {
            let (shape, name) =
                (&definition.solids.0[body.solid].shape, body.name.clone().unwrap_or_default());
            let lightness = body.mass / shape.moments().volume / definition.densities()[0];
            let heights = run.probe(&format!("{name}_y")).into_iter();
            let drafts: Points =
                heights.map(|(time, y)| (time, level - y + shape.half.y)).collect();
            let label = |what: &str| format!("{name}, {what}, {spacing} m");
            let last = between(&drafts, end - SETTLED, end);
            let draft = average(&drafts, end - SETTLED, end - 1e-9);
            let expected = archimedes(shape, lightness);
            let figure = |what, values, spacings| {
                Figure::absolute(&label(what), "m", values, spacings * spacing)
            };
            figures.extend(match lightness {
                1.0.. => vec![figure("over the floor", [level - draft, 0.0], 0.5)],
                0.1.. => vec![figure("draft", [draft, expected], 0.5)],
                _ => vec![
                    figure(
                        "swing",
                        [last.iter().map(|it| (it.1 - draft).abs()).fold(0.0, f64::max), 0.0],
                        0.25,
                    ),
                    figure("draft off", [draft - expected, 0.0], f64::INFINITY),
                ],
            });
            panel = panel.with("", Style::Line, drafts);
            if lightness < 1.0 {
                panel = panel.with("", Style::Theory, [0.0, end].map(|time| (time, expected)));
            }
        }
        panels.push(panel);
        finding = run.finding(Vec::new(), Vec::new())?;
    }
    Ok(Finding { figures, panels, ..finding })
}

/// Of the free surface: from the columns of liquid that are clear of all bodies, whose mean height
/// is half of it.
fn level(simulation: &mut Simulation) -> Result<f64> {
    let (walls, particles, units) =
        (simulation.walls()?, simulation.particles()?, simulation.plan.units);
    let boxes: Vec<_> = walls.solids.obstacles().map(|it| it.shape.surroundings(0.5)).collect();
    let is_clear = |at: &DVec3| {
        let at = units.to_solver(*at);
        boxes.iter().all(|it| !it.contains(at.with_y(it.min.y)))
    };
    let clear = particles.iter().map(|it| DVec3::from(it.position)).filter(is_clear);
    Ok(2.0 * mean(clear.map(|at| at.y)))
}

/// Kramer et al. (2021) measured the first trough at −0.848 of the drop, after 0.526 of the period.
pub fn kramer(trial: &Trial) -> Result<Finding> {
    const DROP: f64 = 0.09;
    const PERIOD: f64 = 0.7561;
    let run = trial.run(&trial.scene("kramer-sphere", 0.0375)?)?;
    let heights = run.probe("sphere_y");
    let rest = heights.first().map_or(f64::NAN, |it| it.1 - DROP);
    let heave: Points = heights.iter().map(|&(time, y)| (time, y - rest)).collect();
    // The lowest point of the parabola through the three lowest samples.
    let turning = heave.array_windows().find(|[_, now, next]| now.1 < 0.0 && next.1 > now.1);
    let (time, depth) = turning.map_or((f64::NAN, f64::NAN), |[before, now, next]| {
        let shift = 0.5 * (before.1 - next.1) / (before.1 - 2.0 * now.1 + next.1);
        (now.0 + shift * (next.0 - now.0), now.1 - 0.25 * shift * (before.1 - next.1))
    });
    let (trough, when) = (-0.848 * DROP, 0.526 * PERIOD);
    let figures = vec![
        Figure::relative("first trough, depth", "m", [depth, trough], trough, 0.15),
        Figure::relative("first trough, time", "s", [time, when], when, 0.1),
    ];
    let measured = trial.series(KRAMER, 2)?.into_iter().map(|(time, z)| (PERIOD * time, DROP * z));
    let measured =
        between(&measured.chain([(when, trough)]).collect::<Points>(), 0.0, run.duration);
    let panel =
        Panel::new("time (s)", "height over its rest (m)").with("malja", Style::Line, heave);
    run.finding(figures, vec![panel.with("Kramer et al. 2021", Style::Measurement, measured)])
}

/// Nothing outside acts on the tank and its liquid, so together they keep their momentum.
pub fn free_tank(trial: &Trial) -> Result<Finding> {
    measure_momentum(trial, &trial.scene("free-tank", 0.04)?, DVec3::ONE)
}

/// Under gravity, a column collapses in a tank that slides on a floor without friction.
pub fn measure_sloshing_tank(trial: &Trial) -> Result<Finding> {
    trial.in_both(|dimensions| {
        let spacing = [[0.01, 0.03], [0.005, 0.015]][usize::from(!trial.quick)][dimensions - 2];
        let text = format!(
            "duration = 4\nsolver.spacing = {spacing}\n\
            [[solid]]\nshape.box = {{ min = [0, 0|, 0], max = [0.6, 0.5|, 0.3], thickness = 0.02 }}\n\
            motion.free.density = 500\nstatic_friction = 0\nkinetic_friction = 0\n\
            [[solid]]\nshape.plane = {{ point = [0, -0.02|, 0], normal = [0, 1|, 0] }}\n\
            [[fluid]]\nshape.box = {{ min = [0, 0|, 0], max = [0.3, 0.3|, 0.3] }}"
        );
        measure_momentum(trial, &trial.written(&text, dimensions)?, DVec3::new(1.0, 0.0, 1.0))
    })
}

/// Along the axes where `axes` is 1, against the greatest momentum of the liquid.
fn measure_momentum(trial: &Trial, scene: &Scene, axes: DVec3) -> Result<Finding> {
    let (mut run, mass) = (trial.start(scene)?, scene.definition.bodies[0].mass);
    let mut shares: Vec<(f64, [DVec3; 2])> = Vec::new();
    for tenth in 0..=(10.0 * run.duration) as u32 {
        run.until(0.1 * f64::from(tenth))?;
        let (units, simulation) = (run.simulation.plan.units, &mut run.simulation);
        let liquid: DVec3 = simulation.particles()?.iter().map(|it| DVec3::from(it.velocity)).sum();
        let tank = units.spacing * simulation.bodies()?[0].velocity;
        shares.push((simulation.time(), [units.mass * liquid * axes, mass * tank * axes]));
    }
    let first = shares[0].1[0] + shares[0].1[1];
    let drifts = shares.iter().map(|(_, [liquid, tank])| (liquid + tank).distance(first));
    let taken = shares.iter().map(|it| it.1[1].length()).fold(0.0, f64::max);
    let figures = vec![
        Figure::relative(
            "momentum, drift at worst",
            "N s",
            [drifts.fold(0.0, f64::max), 0.0],
            shares.iter().map(|it| it.1[0].length()).fold(0.0, f64::max),
            0.005,
        ),
        Figure::absolute("most that the tank took", "N s", [taken, taken], f64::INFINITY),
    ];
    let along = |part: fn([DVec3; 2]) -> DVec3| shares.iter().map(move |it| (it.0, part(it.1).x));
    let panel = Panel::new("time (s)", "momentum along x (N s)")
        .with("liquid", Style::Line, along(|it| it[0]))
        .with("tank", Style::Line, along(|it| it[1]))
        .with("both", Style::Line, along(|it| it[0] + it[1]));
    run.finding(figures, vec![panel])
}
