//! Free bodies without liquid, against the closed forms of mechanics.

use glam::{DQuat, DVec3};

use super::signal::{Points, arrival, between, slope};
use super::trial::Run;
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};

const GRAVITY: f64 = 9.81;

/// Three columns of a probe, against time.
fn vectors(run: &Run, stem: &str) -> Vec<(f64, DVec3)> {
    let [x, y, z] = ["x", "y", "z"].map(|axis| run.probe(&format!("{stem}{axis}")));
    x.iter().zip(y).zip(z).map(|((x, y), z)| (x.0, DVec3::new(x.1, y.1, z.1))).collect()
}

fn turns(run: &Run, probe: &str) -> Vec<(f64, DQuat)> {
    let all =
        vectors(run, &format!("{probe}_q")).into_iter().zip(run.probe(&format!("{probe}_qw")));
    all.map(|((time, axis), (_, w))| (time, DQuat::from_vec4(axis.extend(w)))).collect()
}

/// The spin is taken from how the orientation changes, and the inertia from the box's measures.
/// The time of the flip is that of Euler's equations, by the classical Runge-Kutta method.
pub fn tumbling(trial: &Trial) -> Result<Finding> {
    const FIRST_SPIN: DVec3 = DVec3::new(0.05, 6.0, 0.0);
    let run = trial.run(&trial.scene_with("tumbling-box", &[("output.fps", "600")])?)?;
    let squares = DVec3::new(0.3, 0.2, 0.08).map(|side| side * side);
    let (inertia, turns) = (2.0 * (squares.element_sum() - squares) / 12.0, turns(&run, "box"));
    let first = inertia * FIRST_SPIN;
    let miss = |[before, now, after]: &[(f64, DQuat); 3]| {
        let (axis, sine) = (after.1 * before.1.inverse()).xyz().normalize_and_length();
        let spin = 2.0 * sine.asin() * axis / (after.0 - before.0);
        (now.1 * (inertia * (now.1.inverse() * spin))).distance(first)
    };
    let upright: Points = turns.iter().map(|(time, turn)| (*time, (turn * DVec3::Y).y)).collect();

    let (dt, rate) = (1e-3, |spin: DVec3| (inertia * spin).cross(spin) / inertia);
    let spins = std::iter::successors(Some(FIRST_SPIN), |&spin| {
        let a = rate(spin);
        let b = rate(spin + 0.5 * dt * a);
        let c = rate(spin + 0.5 * dt * b);
        Some(spin + dt / 6.0 * (a + 2.0 * (b + c) + rate(spin + dt * c)))
    });
    let euler = (0..(run.duration / dt) as u32).zip(spins);
    let euler: Points =
        euler.map(|(at, it)| (f64::from(at) * dt, (inertia * it).y / first.length())).collect();
    let flips = [&upright, &euler]
        .map(|it| arrival(&it.iter().map(|&(t, y)| (t, -y)).collect::<Points>(), 0.0));
    let (drift, lowest) = (turns.array_windows().map(miss), upright.iter().map(|it| it.1));
    let figures = vec![
        Figure::relative(
            "angular momentum, drift",
            "J s",
            [drift.fold(0.0, f64::max), 0.0],
            first.length(),
            0.001,
        ),
        Figure::absolute("middle axis, lowest y", "", [lowest.fold(1.0, f64::min), -1.0], 0.01),
        Figure::relative("time of the first flip", "s", flips, flips[1], 0.01),
    ];
    let panel = Panel::new("time (s)", "y of the middle axis").with("malja", Style::Line, upright);
    run.finding(figures, vec![panel.with("Euler's equations", Style::Theory, euler)])
}

/// The craft without liquid is tilted to the right as it falls, and then its engine fires.
pub fn lander(trial: &Trial) -> Result<Finding> {
    const IGNITION: f64 = 2.0;
    let changes = [
        ("fluid", "[]"),
        ("duration", "5"),
        ("thruster.0.throttle.rows", "[{ time = 2, throttle = 1 }]"),
        ("thruster.1.throttle", "0"),
        ("thruster.2.throttle", "1"),
    ];
    let scene = trial.scene_with("lander", &changes)?;
    let (run, body) = (trial.run(&scene)?, &scene.definition.bodies[0]);
    let (gravity, (sin, cos)) = (scene.definition.gravity, 45_f64.to_radians().sin_cos());
    let thrust =
        scene.definition.thrusters[0].force.length() / body.mass * DVec3::new(sin, cos, 0.0);
    let expected = |time: f64| {
        let burning = (time - IGNITION).max(0.0);
        body.center
            + time * (body.velocity + 0.5 * time * gravity)
            + 0.5 * burning * burning * thrust
    };
    let path = vectors(&run, "craft_");
    let length: f64 =
        path.array_windows().map(|[a, b]| expected(a.0).distance(expected(b.0))).sum();
    let miss = path.iter().map(|&(time, at)| at.distance(expected(time))).fold(0.0, f64::max);
    let acceleration = |quantity, column, expected: f64| {
        let measured = slope(&between(&run.probe(column), IGNITION + 0.1, run.duration));
        Figure::relative(quantity, "m/s²", [measured, expected], expected, 0.001)
    };
    let figures = vec![
        acceleration("F sin θ / m", "craft_vx", thrust.x),
        acceleration("F cos θ / m - g", "craft_vy", thrust.y + gravity.y),
        Figure::relative("path, at worst", "m", [miss, 0.0], length, 0.001),
    ];
    let panel = Panel::new("x (m)", "y (m)")
        .with("malja", Style::Line, path.iter().map(|(_, at)| (at.x, at.y)))
        .with(
            "closed form",
            Style::Theory,
            path.iter().map(|it| expected(it.0)).map(|at| (at.x, at.y)),
        );
    run.finding(figures, vec![panel])
}

/// tan 25° is 0.466, between the two blocks' static frictions of 0.45 and 0.48.
pub fn on_slope(trial: &Trial) -> Result<Finding> {
    let run = trial.run(&trial.scene_with("slope", &[])?)?;
    let (sin, cos) = 25_f64.to_radians().sin_cos();
    let speeds = |name: &str| -> Points {
        let velocities = vectors(&run, &format!("{name}_v")).into_iter();
        velocities.map(|(time, it)| (time, it.dot(DVec3::new(cos, -sin, 0.0)))).collect()
    };
    let held = vectors(&run, "holds_");
    let crept = held.iter().map(|it| it.1.distance(held[0].1)).fold(0.0, f64::max);
    let mut figures =
        vec![Figure::absolute("the block that holds, moved", "m", [crept, 0.0], 1e-4)];
    let mut panel = Panel::new("time (s)", "speed down the slope (m/s)").with(
        "holds",
        Style::Line,
        speeds("holds"),
    );
    for (name, part) in
        [("slides", sin - 0.3 * cos), ("ball", sin * 5.0 / 7.0), ("drum", sin * 2.0 / 3.0)]
    {
        let values @ [_, expected] = [slope(&speeds(name)), GRAVITY * part];
        figures.push(Figure::relative(
            &format!("{name}, acceleration"),
            "m/s²",
            values,
            expected,
            0.01,
        ));
        let theory = [0.0, run.duration].map(|time| (time, expected * time));
        panel = panel.with(name, Style::Line, speeds(name)).with("", Style::Theory, theory);
    }
    run.finding(figures, vec![panel])
}

pub fn stack(trial: &Trial) -> Result<Finding> {
    let run = trial.run(&trial.scene_with("stack", &[])?)?;
    let [places, velocities] = ["top_", "top_v"].map(|stem| vectors(&run, stem));
    let rested: Vec<DVec3> = places.iter().filter(|it| it.0 >= 2.0).map(|it| it.1).collect();
    let crept = rested.iter().map(|it| it.distance(rested[0])).fold(0.0, f64::max);
    let speed =
        velocities.iter().filter(|it| it.0 >= 2.0).map(|it| it.1.length()).fold(0.0, f64::max);
    let height = rested.last().map_or(f64::NAN, |it| it.y);
    let figures = vec![
        Figure::absolute("the top box, height", "m", [height, 0.5], 1e-3),
        Figure::absolute("its greatest speed after 2 s", "m/s", [speed, 0.0], 1e-3),
        Figure::absolute("moved after 2 s", "m", [crept, 0.0], 1e-4),
    ];
    let panel = Panel::new("time (s)", "height of the top box (m)");
    run.finding(figures, vec![panel.with("", Style::Line, run.probe("top_y"))])
}
