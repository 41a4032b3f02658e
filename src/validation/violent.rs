//! Random violent scenes: none may diverge, leak, exceed its `compression` or gain energy.

use glam::DVec3;

use super::signal::Points;
use super::trial::Run;
use super::{Figure, Finding, Trial};
use crate::error::{Error, Result};
use crate::output::{Panel, Style};
use crate::scene::Random;

const GRAVITY: f64 = 9.81;
/// The energy that a scene may seem to gain, over mass × g × size. The work of a moving solid and
/// of an emitter is known only from samples.
const ENERGY_TOLERANCE: f64 = 0.02;

/// What one scene did.
struct Outcome {
    leaked_count: usize,
    /// A free body can land on a thin wall, and press trapped particles through it.
    can_pinch: bool,
    /// Over the scene's `compression`.
    compression: f64,
    energy_gain: f64,
}

struct Generator(Random);

impl Generator {
    fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low.midpoint(high) + 0.5 * (high - low) * self.0.vector(2).x
    }

    fn choose(&mut self, count: usize) -> usize {
        (self.uniform(0.0, count as f64) as usize).min(count - 1)
    }

    /// A block of liquid is dropped or thrown in a closed vessel about `size` across, which may be
    /// shaken, or hold a body, an obstacle or an emitter.
    fn write_scene(&mut self, dimensions: usize, size: f64) -> String {
        let speed = (GRAVITY * size).sqrt();
        let write = |vector: DVec3| format!("{:?}", &vector.to_array()[..dimensions]);
        let at = |x: f64, y: f64, z: f64| write(size * DVec3::new(x, y, z));
        let cube = format!("min = {}, max = {}", at(-0.5, -0.5, -0.5), at(0.5, 0.5, 0.5));
        let vessel = match self.choose(2 + dimensions) {
            0 => format!("container = true\nshape.box = {{ {cube} }}"),
            1 => format!("shape.box = {{ {cube}, thickness = {} }}", 0.004 * size),
            2 => format!(
                "container = true\nshape.sphere = {{ center = {}, radius = {} }}",
                at(0.0, 0.0, 0.0),
                0.6 * size
            ),
            3 => format!(
                "container = true\nshape.mesh = {{ file = \"builtin:sphere\", scale = {} }}",
                1.2 * size
            ),
            _ => format!(
                "container = true\nshape.cylinder = {{ base = {}, axis = [1, 0, 0], radius = {}, height = {size} }}",
                at(-0.5, 0.0, 0.0),
                0.6 * size
            ),
        };
        let free = format!("motion.free.density = {}", 10.0_f64.powf(self.uniform(2.0, 3.6)));
        let feature = match self.choose(6) {
            0 => String::new(),
            1 => format!(
                "motion.oscillate = {{ amplitude = {}, period = {}, ramp = {} }}",
                at(self.uniform(0.05, 0.2), self.uniform(0.0, 0.2), self.uniform(0.0, 0.1)),
                self.uniform(2.0, 4.0) * size / speed,
                self.uniform(0.0, 1.0) * size / speed,
            ),
            2 => format!(
                "[[solid]]\nshape.box = {{ min = {}, max = {} }}\n{free}",
                at(0.1, 0.0, -0.1),
                at(0.28, self.uniform(0.12, 0.25), 0.1)
            ),
            3 => format!(
                "[[solid]]\nshape.mesh = {{ file = \"builtin:sphere\", scale = {}, offset = {} }}\n{free}",
                0.22 * size,
                at(0.2, 0.1, 0.0)
            ),
            4 => format!(
                "[[solid]]\nshape.box = {{ min = {}, max = {} }}",
                at(0.1, -1.0, -0.15),
                at(self.uniform(0.105, 0.25), -0.1, 0.15)
            ),
            _ => format!(
                "[[emitter]]\nposition = {}\nvelocity = {}\nradius = {}\nstop = {}",
                at(0.2, 0.25, 0.0),
                write(speed * DVec3::new(self.uniform(-1.0, 1.0), -self.uniform(0.3, 1.5), 0.0)),
                0.07 * size,
                size / speed,
            ),
        };
        let min = at(-self.uniform(0.3, 0.5), -self.uniform(0.1, 0.5), -self.uniform(0.25, 0.5));
        let max = at(self.uniform(-0.05, 0.05), self.uniform(0.15, 0.32), self.uniform(0.25, 0.5));
        let velocity = self.uniform(-0.75, 1.5).max(0.0) * speed * self.0.vector(dimensions);
        format!(
            "duration = {}\noutput = {{ fps = {}, probe_rate = {} }}\nsolver.spacing = {}\n\
            [[solid]]\nname = \"vessel\"\n{vessel}\n{feature}\n\
            [[fluid]]\nshape.box = {{ min = {min}, max = {max} }}\nvelocity = {}\n\
            [[probe]]\nname = \"load\"\nforce.on = \"vessel\"\n\
            [[probe]]\nname = \"vessel\"\ntrack.solid = \"vessel\"",
            4.0 * size / speed,
            15.0 * speed / size,
            300.0 * speed / size,
            size / if dimensions == 2 { 50.0 } else { 24.0 },
            write(velocity),
        )
    }
}

/// The energy of the liquid and the bodies, less what the vessel and the emitter have put in.
fn compute_net_energy(run: &mut Run) -> Result<f64> {
    let (stats, bodies) = (run.simulation.stats(), run.simulation.bodies()?);
    let (definition, units) = (&run.simulation.plan.definition, run.simulation.plan.units);
    let mut energy = stats.kinetic_energy + stats.potential_energy;
    for (body, state) in definition.bodies.iter().zip(bodies) {
        let doubled = state.velocity.length_squared() + state.spin.dot(state.momentum);
        let height = units.to_metres(state.position).y;
        energy += body.mass * (0.5 * doubled * units.spacing.powi(2) + GRAVITY * height);
    }
    for emitter in &definition.emitters {
        let specific = 0.5 * emitter.speed.top_speed().powi(2) + GRAVITY * emitter.position.y;
        energy -= stats.emitted as f64 * units.mass * specific;
    }
    for axis in ["x", "y", "z"] {
        let (loads, speeds) =
            (run.probe(&format!("load_{axis}")), run.probe(&format!("vessel_v{axis}")));
        let powers: Points =
            loads.iter().zip(speeds).map(|(load, speed)| (load.0, load.1 * speed.1)).collect();
        energy += powers.array_windows().map(|[a, b]| a.1.midpoint(b.1) * (b.0 - a.0)).sum::<f64>();
    }
    Ok(energy)
}

fn run_scene(trial: &Trial, seed: u64) -> Result<Outcome> {
    let (mut generator, dimensions) = (Generator(Random(seed)), 2 + (seed % 2) as usize);
    let size = 10.0_f64.powf(generator.uniform(-1.0, 0.5));
    let scene = trial.written(&generator.write_scene(dimensions, size), dimensions)?;
    let mut run = trial.start(&scene)?;
    let (initial_energy, mut energy_gain) = (compute_net_energy(&mut run)?, 0.0_f64);
    for sample in 1..=20 {
        run.until(run.duration * f64::from(sample) / 20.0)?;
        energy_gain = energy_gain.max(compute_net_energy(&mut run)? - initial_energy);
    }
    let simulation = &mut run.simulation;
    let (walls, states) = (simulation.walls()?, simulation.states()?);
    let vessel = walls.solids.0.iter().find(|solid| solid.source == 0);
    let is_outside = |position: DVec3| {
        walls.nearest(position).0.distance < 0.0 && simulation.plan.definition.bodies.is_empty()
            || vessel.is_none_or(|it| !it.holds(position) || it.surface(position).distance < 0.0)
    };
    let mass = states.len() as f64 * simulation.plan.units.mass;
    Ok(Outcome {
        leaked_count: simulation.stats().removed as usize
            + states.iter().filter(|state| is_outside(state.position)).count(),
        can_pinch: vessel.is_some_and(|it| it.shape.is_shell())
            && !simulation.plan.definition.bodies.is_empty(),
        compression: simulation.record.worst_mean_compression / scene.definition.solver.compression,
        energy_gain: energy_gain / (mass * GRAVITY * size),
    })
}

/// 100 scenes, or in a quick trial 12, half of them in 3D.
pub fn run_random_scenes(trial: &Trial) -> Result<Finding> {
    let (mut outcomes, mut diverged_count) = (Vec::new(), 0.0);
    for seed in 0..if trial.quick { 12 } else { 100 } {
        match run_scene(trial, seed) {
            Err(Error::Diverged { .. }) => diverged_count += 1.0,
            outcome => outcomes.push((seed as f64, outcome?)),
        }
    }
    let collect = |metric: fn(&Outcome) -> f64| -> Points {
        outcomes.iter().map(|(seed, outcome)| (*seed, metric(outcome))).collect()
    };
    let find_max = |points: &Points| points.iter().map(|it| it.1).fold(0.0, f64::max);
    let (compressions, gains) = (collect(|it| it.compression), collect(|it| it.energy_gain));
    let [leaked_count, pinched_count] = [false, true].map(|can_pinch| {
        let selected = outcomes.iter().filter(|(_, it)| it.can_pinch == can_pinch);
        selected.map(|(_, it)| it.leaked_count).sum::<usize>() as f64
    });
    let figures = vec![
        Figure::absolute("scenes that diverged", "", [diverged_count, 0.0], 0.0),
        Figure::absolute("particles that leaked", "", [leaked_count, 0.0], 0.0),
        Figure::absolute(
            "particles that a body pressed through a thin wall",
            "",
            [pinched_count, 0.0],
            f64::INFINITY,
        ),
        Figure::relative(
            "worst compression, of that asked",
            "",
            [find_max(&compressions), 0.0],
            1.0,
            1.0,
        ),
        Figure::relative(
            "worst gain of energy, of m g L",
            "",
            [find_max(&gains), 0.0],
            1.0,
            ENERGY_TOLERANCE,
        ),
    ];
    let panels = vec![
        Panel::new("seed", "compression over that asked").with(
            "",
            Style::Measurement,
            compressions,
        ),
        Panel::new("seed", "gain of energy over m g L").with("", Style::Measurement, gains),
    ];
    Ok(Finding { figures, panels, ..Finding::default() })
}
