//! Balls that meet each other and walls.

use std::f64::consts::PI;

use glam::DVec3;

use super::signal::{Points, between, slope};
use super::trial::Run;
use super::{Figure, Finding, Trial};
use crate::error::Result;
use crate::output::{Panel, Style};
use crate::simulation::Ball;

/// The deepest overlap of any two, or of one and the walls of the 10 m box, over a diameter. All
/// are alike.
fn deepest_overlap(balls: &[Ball], dimensions: usize) -> f64 {
    let mut places: Vec<DVec3> = balls.iter().map(|it| it.position.into()).collect();
    places.sort_by(|a, b| a.x.total_cmp(&b.x));
    let width = 2.0 * balls.first().map_or(1.0, |it| it.radius);
    let nearest = places.iter().enumerate().map(|(at, own)| {
        let others = places[at + 1..]
            .iter()
            .take_while(|it| it.x - own.x < width)
            .map(|it| it.distance(*own));
        let walls =
            own.to_array().into_iter().take(dimensions).map(|it| it.min(10.0 - it) + 0.5 * width);
        others.chain(walls).fold(width, f64::min)
    });
    1.0 - nearest.fold(width, f64::min) / width
}

fn energies(run: &Run) -> Points {
    run.frames.iter().map(|it| (it.time, it.kinetic_energy + it.potential_energy)).collect()
}

fn energy_drift(run: &Run) -> Figure {
    let energies = energies(run);
    let worst = super::signal::worst(energies.iter().map(|it| [it.1, energies[0].1]));
    Figure::relative("energy, at worst", "J", worst, energies[0].1, 0.001)
}

/// The line of centres at the impact is worked out from the two straight paths.
pub fn oblique(trial: &Trial) -> Result<Finding> {
    const SCENE: &str = "duration = 1\ngravity = [0, 0|, 0]\n\
        [[ball]]\nposition = [0, 0|, 0]\nvelocity = [3, 0.5|, 0.2]\nradius = 0.3\nmass = 2\n\
        restitution = 0.9\n\
        [[ball]]\nposition = [2, 0.6|, 0.3]\nvelocity = [-1, 0|, 0]\nradius = 0.2\nmass = 5\n\
        restitution = 0.7";
    trial.in_both(|dimensions| {
        let mut run = trial.start(&trial.written(SCENE, dimensions)?)?;
        let vectors = |balls: &[Ball], part: fn(&Ball) -> [f64; 3]| {
            [0, 1].map(|it| DVec3::from(part(&balls[it])))
        };
        let before = run.simulation.balls()?;
        run.until(run.duration)?;
        let ([a, b], [u, v]) =
            (vectors(&before, |it| it.position), vectors(&before, |it| it.velocity));
        let (apart, way) = (a - b, (u - v).normalize());
        let aside = apart.reject_from_normalized(way);
        let normal = (aside - (0.25 - aside.length_squared()).sqrt() * way) / 0.5;
        let impulse = -1.7 * (u - v).dot(normal) / (1.0 / 2.0 + 1.0 / 5.0) * normal;
        let (expected, found) = (
            [u + impulse / 2.0, v - impulse / 5.0],
            vectors(&run.simulation.balls()?, |it| it.velocity),
        );
        let miss = |it: usize| {
            Figure::relative(
                &format!("velocity of ball {it}, off by"),
                "m/s",
                [found[it].distance(expected[it]), 0.0],
                expected[it].length(),
                0.001,
            )
        };
        let lost = (2.0 * (found[0] - u) + 5.0 * (found[1] - v)).length();
        let figures = vec![
            miss(0),
            miss(1),
            Figure::absolute(
                "momentum, change over its size",
                "",
                [lost / (2.0 * u.length()), 0.0],
                1e-6,
            ),
        ];
        let panel =
            Panel::new("time (s)", "kinetic energy (J)").with("", Style::Line, energies(&run));
        run.finding(figures, vec![panel])
    })
}

/// A ball counts as stuck if in a whole second it stays within two diameters.
pub fn in_a_box(trial: &Trial) -> Result<Finding> {
    let keys = [("ball.0.restitution", "1"), ("duration", if trial.quick { "3" } else { "30" })];
    let mut run = trial.start(&trial.scene_with("balls-in-a-box", &keys)?)?;
    let (mut frames, mut overlap) = (Vec::new(), 0.0_f64);
    for frame in 0..=(60.0 * run.duration) as u32 {
        run.until(f64::from(frame) / 60.0)?;
        frames.push(run.simulation.balls()?);
        overlap = frames.last().map_or(overlap, |it| overlap.max(deepest_overlap(it, 2)));
    }
    let stuck = frames.as_chunks::<60>().0.iter().flat_map(|second| {
        let place = |frame: &Vec<Ball>, id: usize| {
            frame.get(id).map_or(DVec3::ZERO, |it| it.position.into())
        };
        (0..20).filter(move |&id| {
            second.iter().all(|frame| place(frame, id).distance(place(&second[0], id)) < 1.0)
        })
    });
    let figures = vec![
        energy_drift(&run),
        Figure::relative("deepest overlap, walls too", "", [overlap, 0.0], 1.0, 0.01),
        Figure::absolute("balls stuck for a second", "", [stuck.count() as f64, 0.0], 0.0),
        Figure::absolute(
            "balls at the end",
            "",
            [run.simulation.stats().particles as f64, 20.0],
            0.0,
        ),
    ];
    let panel = Panel::new("time (s)", "energy (J)").with("", Style::Line, energies(&run));
    run.finding(figures, vec![panel])
}

/// By Kolmogorov and Smirnov's distance, which a true sample exceeds once in a thousand times.
pub fn maxwell_boltzmann(trial: &Trial) -> Result<Finding> {
    const SCENE: &str = "duration = 4\ngravity = [0, 0|, 0]\n\
        [[solid]]\ncontainer = true\nshape.box = { min = [0, 0|, 0], max = [10, 10|, 10] }\n\
        [[ball]]\nshape.box = { min = [0, 0|, 0], max = [10, 10|, 10] }\nspeed = 1\nrestitution = 1\n";
    let count = if trial.quick { 1000.0_f64 } else { 10_000.0 };
    trial.in_both(|dimensions| {
        // They fill a tenth of the box, and each has about 20 impacts.
        let radius =
            if dimensions == 2 { (10.0 / PI / count).sqrt() } else { (75.0 / PI / count).cbrt() };
        let scene =
            trial.written(&format!("{SCENE}count = {count}\nradius = {radius}"), dimensions)?;
        let mut run = trial
            .run(&scene.with("duration", &(radius * [90.0, 40.0][dimensions - 2]).to_string())?)?;
        let mut speeds: Vec<f64> =
            run.simulation.balls()?.iter().map(|it| DVec3::from(it.velocity).length()).collect();
        speeds.sort_by(f64::total_cmp);
        let half = 0.5 * dimensions as f64;
        let scale = if dimensions == 2 { 2.0 } else { 4.0 * half.powf(1.5) / PI.sqrt() };
        let density =
            |speed: f64| scale * speed.powi(dimensions as i32 - 1) * (-half * speed * speed).exp();
        let below = |speed: f64| {
            (0..200).map(|it| density((f64::from(it) + 0.5) * speed / 200.0)).sum::<f64>() * speed
                / 200.0
        };
        let distance = (0..)
            .zip(&speeds)
            .map(|(rank, it)| (below(*it) - (f64::from(rank) + 0.5) / count).abs())
            .fold(0.0, f64::max);
        let figures = vec![
            Figure::absolute("distance from the law", "", [distance, 0.0], 1.95 / count.sqrt()),
            energy_drift(&run),
        ];
        let bins = || (0..30).map(|it| 0.1 * f64::from(it) + 0.05);
        let counted = bins().map(|at| {
            (at, speeds.iter().filter(|it| (*it - at).abs() < 0.05).count() as f64 / (0.1 * count))
        });
        let panel = Panel::new("speed (m/s)", "share of the balls (s/m)").with(
            "malja",
            Style::Dots,
            counted,
        );
        run.finding(
            figures,
            vec![panel.with(
                "Maxwell and Boltzmann",
                Style::Theory,
                bins().map(|at| (at, density(at))),
            )],
        )
    })
}

/// At 300 m/s, a ball of 0.1 m crosses 50 diameters in a frame. The wall is 1 mm thick.
pub fn fast(trial: &Trial) -> Result<Finding> {
    const SCENE: &str = "duration = 0.05\ngravity = [0, 0|, 0]\n\
        [[solid]]\nshape.box = { min = [7.3, -1|, -1], max = [7.301, 1|, 1] }\n\
        [[ball]]\nposition = [0, 0|, 0]\nvelocity = [300, 0|, 0]\nradius = 0.05\nrestitution = 1\n\
        [[ball]]\nposition = [0, 2|, 0]\nvelocity = [300, 0|, 0]\nradius = 0.05\nrestitution = 1\n\
        [[ball]]\nposition = [7.3, 2|, 0]\nradius = 0.05\nrestitution = 1\n[[probe]]\n\
        name = \"ball\"\ntrack.ball = 0";
    trial.in_both(|dimensions| {
        let mut run = trial.run(&trial.written(SCENE, dimensions)?)?;
        let balls = run.simulation.balls()?;
        let figures = vec![
            Figure::relative(
                "back from the wall",
                "m/s",
                [balls[0].velocity[0], -300.0],
                300.0,
                0.001,
            ),
            Figure::absolute(
                "where it is then",
                "m",
                [balls[0].position[0], 2.0 * 7.25 - 15.0],
                0.001,
            ),
            Figure::relative(
                "the ball that was hit",
                "m/s",
                [balls[2].velocity[0], 300.0],
                300.0,
                0.001,
            ),
        ];
        run.finding(
            figures,
            vec![Panel::new("time (s)", "x (m)").with("", Style::Dots, run.probe("ball_x"))],
        )
    })
}

/// A full trial also reports on 100,000 balls, after 2 s.
pub fn bowl(trial: &Trial) -> Result<Finding> {
    let keys = [("ball.0.restitution", "0.5"), ("duration", "10")];
    let mut run = trial.run(&trial.scene_with("ball-bowl", &keys)?)?;
    let overlap = deepest_overlap(&run.simulation.balls()?, 2);
    let mut figures = vec![
        Figure::absolute(
            "greatest speed at the end",
            "m/s",
            [run.simulation.stats().max_speed, 0.0],
            0.01,
        ),
        Figure::relative("deepest overlap", "", [overlap, 0.0], 1.0, 0.02),
    ];
    let speeds = run.frames.iter().map(|it| (it.time, it.max_speed.max(1e-12).log10()));
    let panel = Panel::new("time (s)", "log₁₀ greatest speed (m/s)").with("", Style::Line, speeds);
    if !trial.quick {
        let mut many = trial.run(&trial.scene_with(
            "ball-bowl",
            &[keys[0], ("duration", "2"), ("solver.particles", "100k")],
        )?)?;
        figures.push(Figure::reported(
            "deepest of 100,000, in %",
            100.0 * deepest_overlap(&many.simulation.balls()?, 2),
        ));
    }
    run.finding(figures, vec![panel])
}

/// tan 25° is 0.466, between the two balls' static frictions of 0.48 and 0.45.
pub fn on_slope(trial: &Trial) -> Result<Finding> {
    let (sin, cos) = 25_f64.to_radians().sin_cos();
    let ball = |name: &str, down: f64, friction: f64| {
        format!(
            "[[ball]]\nname = \"{name}\"\nposition = [{}, {}|, 0]\nradius = 0.1\n\
                static_friction = {friction}\n\
             kinetic_friction = 0.3\n[[probe]]\nname = \"{name}\"\ntrack.ball = \"{name}\"\n",
            down * cos + 0.1 * sin,
            0.1 * cos - down * sin
        )
    };
    let text = format!(
        "duration = 1\n[[solid]]\nshape.plane = {{ point = [0, 0|, 0], normal = [{sin}, {cos}|, \
            0] }}\n{}{}",
        ball("holds", 0.0, 0.48),
        ball("slides", 1.0, 0.45)
    );
    trial.in_both(|dimensions| {
        let run = trial
            .run(&trial.written(&format!("domain.min = [-9, -9|, -9]\n{text}"), dimensions)?)?;
        let along = |column: &str| -> Points {
            run.probe(column).iter().map(|it| (it.0, it.1 / cos)).collect()
        };
        let (held, speeds, expected) =
            (along("holds_x"), along("slides_vx"), 9.81 * (sin - 0.3 * cos));
        let crept = held.iter().map(|it| (it.1 - held[0].1).abs()).fold(0.0, f64::max);
        let figures = vec![
            Figure::absolute("the one that holds, moved", "m", [crept, 0.0], 1e-4),
            Figure::relative(
                "acceleration of the other",
                "m/s²",
                [slope(&between(&speeds, 0.1, 1.0)), expected],
                expected,
                0.01,
            ),
        ];
        let panel = Panel::new("time (s)", "speed down the slope (m/s)")
            .with("holds", Style::Line, along("holds_vx"))
            .with("slides", Style::Line, speeds);
        run.finding(figures, vec![panel.with("", Style::Theory, [(0.0, 0.0), (1.0, expected)])])
    })
}
