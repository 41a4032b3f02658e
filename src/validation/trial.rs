//! Running a case's scene, and what a case finds.

use std::path::PathBuf;

use serde::Serialize;

use super::signal::Points;
use crate::error::Result;
use crate::output::Panel;
use crate::scene::{Override, Scene, Sheet};
use crate::simulation::{Plan, Simulation, Stats, Target};

/// How the cases are run.
#[derive(Clone)]
pub struct Trial {
    pub target: Target,
    pub quick: bool,
    /// The user's changes to the solver.
    pub changes: Vec<Override>,
    /// The folder of the measured series.
    pub data: Option<PathBuf>,
    /// Is given the part of a run that is done. An error ends the run.
    pub progress: std::rc::Rc<dyn Fn(f64) -> Result<()>>,
}

#[derive(Default)]
pub struct Finding {
    pub figures: Vec<Figure>,
    pub panels: Vec<Panel>,
    /// Of the finest run.
    pub spacing: f64,
    pub particles: u64,
}

#[derive(Serialize)]
pub struct Figure {
    pub quantity: String,
    pub unit: &'static str,
    pub measured: f64,
    pub expected: f64,
    /// A part of the quantity's scale if `relative`, else in its unit.
    pub error: f64,
    pub tolerance: f64,
    pub relative: bool,
}

/// A run under way, with all that it has recorded.
pub struct Run<'a> {
    pub simulation: Simulation,
    pub frames: Vec<Stats>,
    rows: Vec<Vec<f64>>,
    pub duration: f64,
    trial: &'a Trial,
}

impl Trial {
    /// The built-in scene; if this trial is quick, at the coarser spacing.
    pub fn scene(&self, name: &str, quick_spacing: f64) -> Result<Scene> {
        let coarse = [("solver.spacing", &*quick_spacing.to_string())];
        self.scene_with(name, &coarse[..usize::from(self.quick)])
    }

    /// The built-in scene with these keys, and then the user's.
    pub fn scene_with(&self, name: &str, keys: &[(&str, &str)]) -> Result<Scene> {
        let own = keys.iter().map(|(key, value)| Override::new(name.to_owned(), key, value));
        Scene::find(name.as_ref(), &own.chain(self.changes.clone()).collect::<Vec<_>>())
    }

    /// A case's own scene. In 2D, each vector loses what follows its `|`.
    pub fn written(&self, text: &str, dimensions: usize) -> Result<Scene> {
        let mut pieces = text.split('|');
        let first = format!("dimensions = {dimensions}\n{}", pieces.next().unwrap_or_default());
        let rest = pieces.map(|it| &it[it.find(']').filter(|_| dimensions == 2).unwrap_or(0)..]);
        Scene::from_toml(&(first + &rest.collect::<String>()))?.changed(&self.changes)
    }

    /// What `case` finds in 2D and in 3D.
    pub fn in_both(&self, case: impl Fn(usize) -> Result<Finding>) -> Result<Finding> {
        let mut whole = Finding::default();
        for dimensions in [2, 3] {
            let Finding { figures, panels, spacing, particles } = case(dimensions)?;
            whole.figures.extend(
                figures
                    .into_iter()
                    .map(|it| Figure { quantity: format!("{dimensions}D {}", it.quantity), ..it }),
            );
            whole.panels.extend(panels.into_iter().map(|mut it| {
                it.y_label = format!("{dimensions}D: {}", it.y_label);
                it
            }));
            (whole.spacing, whole.particles) = (spacing, particles);
        }
        Ok(whole)
    }

    pub fn start(&self, scene: &Scene) -> Result<Run<'_>> {
        self.start_plan(Plan::new(scene, self.target.clone())?)
    }

    pub fn start_plan(&self, plan: Plan) -> Result<Run<'_>> {
        let (output, duration) = (plan.definition.output, plan.definition.duration);
        let mut simulation = Simulation::start(plan)?;
        simulation.record(output.probe_rate.unwrap_or(output.fps))?;
        let frames = vec![simulation.stats()];
        Ok(Run { simulation, frames, rows: Vec::new(), duration, trial: self })
    }

    /// To the scene's end.
    pub fn run(&self, scene: &Scene) -> Result<Run<'_>> {
        let mut run = self.start(scene)?;
        run.until(run.duration)?;
        Ok(run)
    }

    /// `None` if there is no such file among the data.
    pub fn sheet(&self, name: &str) -> Result<Option<Sheet>> {
        let path = self.data.as_ref().map(|folder| folder.join(name)).filter(|path| path.exists());
        path.map(|path| Sheet::read(&path)).transpose()
    }

    /// A column of a measured series, by its number from 1, against the first.
    pub fn series(&self, name: &str, column: usize) -> Result<Points> {
        let Some(sheet) = self.sheet(name)? else { return Ok(Vec::new()) };
        sheet.times(0)?;
        sheet.curve(0, sheet.require(&column.to_string())?)
    }
}

impl Run<'_> {
    /// In whole frames.
    pub fn until(&mut self, time: f64) -> Result<()> {
        while self.simulation.time() < time - self.simulation.plan.clock.slack() {
            let next_frame = self.simulation.plan.clock.time_of_frame(self.frames.len() as u64);
            self.simulation.step_towards(next_frame, u64::MAX)?;
            self.frames.push(self.simulation.stats());
            (self.trial.progress)(self.simulation.time() / self.duration)?;
        }
        self.rows.extend(self.simulation.recorded(false)?);
        Ok(())
    }

    /// A column of the probes, against time.
    pub fn probe(&self, column: &str) -> Points {
        let place = self.simulation.plan.instruments.columns.iter().position(|it| it == column);
        place
            .iter()
            .flat_map(|place| self.rows.iter().map(move |row| (row[0], row[place + 1])))
            .collect()
    }

    pub fn finding(&self, figures: Vec<Figure>, panels: Vec<Panel>) -> Result<Finding> {
        Ok(Finding {
            figures,
            panels,
            spacing: self.simulation.spacing(),
            particles: self.simulation.plan.count(),
        })
    }
}

impl Figure {
    /// The error is the difference, as a part of `scale`.
    pub fn relative(
        quantity: &str,
        unit: &'static str,
        [measured, expected]: [f64; 2],
        scale: f64,
        tolerance: f64,
    ) -> Self {
        let error = (measured - expected).abs() / scale.abs();
        Self {
            quantity: quantity.to_owned(),
            unit,
            measured,
            expected,
            error,
            tolerance,
            relative: true,
        }
    }

    pub fn absolute(quantity: &str, unit: &'static str, values: [f64; 2], tolerance: f64) -> Self {
        Self { relative: false, ..Self::relative(quantity, unit, values, 1.0, tolerance) }
    }

    /// It has no bar.
    pub fn reported(quantity: &str, value: f64) -> Self {
        Self::absolute(quantity, "", [value; 2], f64::INFINITY)
    }

    pub fn passed(&self) -> bool {
        self.error <= self.tolerance
    }
}
