//! `summary.json`. `docs/outputs.md` describes each field.

use serde::Serialize;

use crate::physics::Settings;
use crate::scene::{FreeBody, Liquid, Scene};
use crate::simulation::{Landing, Plan, Simulation};

pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Summary {
    pub format_version: u32,
    pub status: &'static str,
    pub error: Option<String>,
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub setup: Setup,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// What is known before the run.
#[derive(Serialize)]
pub struct Setup {
    pub scene: String,
    pub backend: &'static str,
    pub adapter: String,
    pub dimensions: usize,
    pub quality: &'static str,
    pub method: &'static str,
    pub free_surface: bool,
    pub kernel: &'static str,
    pub support: f64,
    pub integrator: &'static str,
    pub seeded: u64,
    pub capacity: u64,
    pub balls: u64,
    pub nodes: u64,
    pub spark_slots: u64,
    pub bodies: Vec<Weight>,
    pub spacing: f64,
    pub volume_asked: f64,
    pub volume_seeded: f64,
    pub sound_speed: Option<f64>,
    #[serde(skip)]
    adapts_sound_speed: bool,
    #[serde(skip)]
    is_corrected: bool,
    pub effective_viscosity: f64,
    pub viscosity_method: &'static str,
    pub viscosity_sweeps: u32,
    pub surface_tension: &'static str,
    pub liquids: Vec<Stuff>,
    pub time_step: f64,
    pub time_step_limit: &'static str,
    #[serde(skip)]
    pub follows_flow: bool,
}

#[derive(Serialize)]
pub struct Outcome {
    pub particles: u64,
    pub emitted: u64,
    pub drained: u64,
    pub not_poured: u64,
    pub removed: u64,
    pub steps: u64,
    pub iterations_per_step: Option<f64>,
    pub simulated_seconds: f64,
    pub step_seconds: f64,
    pub particle_steps_per_second: f64,
    pub bytes_per_particle: f64,
    pub worst_mean_compression: f64,
    pub landings: Vec<Touchdown>,
    pub state_hash: Option<String>,
}

/// A liquid, as the scene gives it.
#[derive(Serialize)]
pub struct Stuff {
    pub material: Option<&'static str>,
    pub density: f64,
    pub kinematic_viscosity: f64,
    pub surface_tension: f64,
}

/// Of a free body, at the start.
#[derive(Serialize)]
pub struct Weight {
    pub solid: usize,
    pub name: Option<String>,
    pub mass: f64,
    pub center_of_mass: [f64; 3],
    pub inertia: [[f64; 3]; 3],
}

/// What a `landing` probe says at the end.
#[derive(Serialize)]
pub struct Touchdown {
    pub name: String,
    pub verdict: &'static str,
    pub impact_speed: f64,
    #[serde(skip)]
    pub judgement: String,
}

impl Touchdown {
    pub fn new((name, landing): &(String, Landing)) -> Self {
        let (verdict, judgement) = (landing.verdict.name(), landing.judgement());
        Self { name: name.clone(), verdict, impact_speed: landing.impact, judgement }
    }
}

impl Setup {
    pub fn new(scene: &Scene, plan: &Plan) -> Self {
        let weight = |body: &FreeBody| Weight {
            solid: body.solid,
            name: body.name.clone(),
            mass: body.mass,
            center_of_mass: body.center.into(),
            inertia: (body.mass * body.inertia).to_cols_array_2d(),
        };
        let stuff = |&Liquid {
                         material, density, kinematic_viscosity, surface_tension, ..
                     }| {
            Stuff { material, density, kinematic_viscosity, surface_tension }
        };
        let liquids = scene.definition.liquids.iter().filter(|_| scene.definition.has_liquid());
        let Settings { implicit, tension, .. } = plan.settings;
        let [balls, nodes, spark_slots] = plan.bead_counts();
        Self {
            scene: scene.name.clone(),
            backend: plan.target.backend().name(),
            adapter: plan.target.adapter(),
            dimensions: scene.definition.dimensions,
            quality: scene.definition.solver.quality(),
            method: scene.definition.solver.method.name(),
            free_surface: !plan.settings.flooded,
            kernel: plan.model.liquid.kernel.kind.name(),
            support: plan.model.liquid.kernel.radius,
            integrator: scene.definition.solver.integrator.name(),
            seeded: plan.seeded,
            capacity: plan.slots(),
            balls,
            nodes,
            spark_slots,
            bodies: scene.definition.bodies.iter().map(weight).collect(),
            spacing: plan.units.spacing,
            volume_asked: plan.volume_asked,
            volume_seeded: plan.volume_seeded,
            sound_speed: plan
                .model
                .liquid
                .projection
                .is_none()
                .then_some(plan.settings.sound_speed),
            adapts_sound_speed: plan.settings.sound_speed_range.is_some(),
            is_corrected: plan.settings.scheme.is_some(),
            effective_viscosity: plan.settings.viscosity,
            viscosity_method: if implicit.is_some() { "implicit" } else { "explicit" },
            viscosity_sweeps: implicit.map_or(0, |it| it.sweeps),
            surface_tension: match tension {
                Some(_) => "on",
                None if liquids.clone().any(|it| it.surface_tension > 0.0) => "negligible",
                None => "none",
            },
            liquids: liquids.map(stuff).collect(),
            time_step: plan.clock.longest_dt(),
            time_step_limit: plan.settings.limit.name(),
            follows_flow: plan.settings.follows_flow(),
        }
    }

    fn lines_of_liquid(&self) -> Vec<String> {
        let Self { seeded, capacity, viscosity_sweeps: sweeps, .. } = *self;
        let unit = if self.dimensions == 2 { "m²" } else { "m³" };
        let [spacing, volume, asked, viscosity] =
            [self.spacing, self.volume_seeded, self.volume_asked, self.effective_viscosity]
                .map(brief);
        let mut lines = vec![match capacity > seeded {
            true => format!(
                "particles     {seeded} at first and room for {capacity}, at a spacing of {spacing} m"
            ),
            false => format!("particles     {seeded} at a spacing of {spacing} m"),
        }];
        lines.extend(
            (seeded > 0).then(|| format!("volume        {volume} {unit} seeded, {asked} asked")),
        );
        let or_more = if self.adapts_sound_speed { " or more" } else { "" };
        let sound =
            self.sound_speed.map(|speed| format!(", with sound at {} m/s{or_more}", brief(speed)));
        lines.push(format!("method        {}{}", self.method, sound.unwrap_or_default()));
        let artificial = if self.is_corrected { "" } else { ", with the artificial part" };
        let solved = (sweeps > 0).then(|| format!("; solved for in {sweeps} sweeps a step"));
        lines.push(format!(
            "viscosity     {viscosity} m²/s{artificial}{}",
            solved.unwrap_or_default()
        ));
        let liquids = self.liquids.iter().enumerate();
        let liquids = liquids.filter(|(_, it)| self.liquids.len() > 1 || it.material.is_some());
        let liquids = liquids.map(|(number, it)| {
            let name = it.material.map_or(String::new(), |name| format!("{name}: "));
            let [density, viscosity, tension] =
                [it.density, it.kinematic_viscosity, it.surface_tension].map(brief);
            format!("liquid {number}      {name}{density} kg/m³, {viscosity} m²/s, {tension} N/m")
        });
        let tension = match self.surface_tension {
            "on" => Some("tension       simulated"),
            "negligible" if self.free_surface => {
                Some("tension       left out: negligible at this spacing")
            }
            "negligible" => Some("tension       left out: there is no surface"),
            _ => None,
        };
        lines.extend(liquids.chain(tension.map(str::to_owned)));
        lines
    }

    /// The derived values, a line each.
    pub fn lines(&self) -> Vec<String> {
        let counts =
            [(self.balls, "balls"), (self.nodes, "nodes"), (self.spark_slots, "slots for sparks")];
        let counts: Vec<String> = counts
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, name)| format!("{count} {name}"))
            .collect();
        let mut lines = match (self.liquids.is_empty(), counts.is_empty()) {
            (false, _) => self.lines_of_liquid(),
            (true, true) => {
                vec![format!("particles     0 at a spacing of {} m", brief(self.spacing))]
            }
            (true, false) => Vec::new(),
        };
        if !counts.is_empty() {
            lines.push(format!("mechanics     {}, by {}", counts.join(", "), self.integrator));
        }
        let at_most = if self.sound_speed.is_none() || self.follows_flow { "at most " } else { "" };
        let (step, limit) = (brief(self.time_step), self.time_step_limit);
        lines.push(format!("time step     {at_most}{step} s (limit: {limit})"));
        let (count, mass) = (self.bodies.len(), brief(self.bodies.iter().map(|it| it.mass).sum()));
        let unit = if self.dimensions == 2 { "kg/m" } else { "kg" };
        lines
            .extend((count > 0).then(|| format!("free bodies   {count}, of {mass} {unit} in all")));
        lines
    }
}

impl Outcome {
    /// `particle_steps` counts each step's living particles. The hash is left for the caller.
    pub fn new(simulation: &Simulation, step_seconds: f64, particle_steps: f64) -> Self {
        let stats = simulation.stats();
        Self {
            particles: stats.particles,
            emitted: stats.emitted,
            drained: simulation.poured().drained.into(),
            not_poured: stats.left_out,
            removed: stats.removed,
            steps: simulation.steps(),
            iterations_per_step: simulation.iterations_per_step(),
            simulated_seconds: stats.time,
            step_seconds,
            particle_steps_per_second: particle_steps / step_seconds.max(1e-9),
            bytes_per_particle: simulation.bytes_per_particle(),
            worst_mean_compression: simulation.record.worst_mean_compression,
            landings: Vec::new(),
            state_hash: None,
        }
    }
}

/// Four significant digits.
pub fn brief(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if value == 0.0 || (1e-4..1e7).contains(&value.abs()) {
        format!("{rounded}")
    } else {
        format!("{rounded:e}")
    }
}
