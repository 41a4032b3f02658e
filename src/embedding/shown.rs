//! A simulation on the device that shows it.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::render::{Subject, Upload};
use crate::scene::Definition;
use crate::simulation::Simulation;

pub struct Shown {
    pub gpu: Gpu,
    /// Each simulation has its own.
    pub definition: Arc<Definition>,
}

impl Shown {
    pub fn new(place: &str, simulation: &Simulation) -> Result<(Self, Subject)> {
        let lack = "the simulation has no device; start it with `Simulation::on_device`";
        let gpu = simulation.gpu.clone().ok_or_else(|| Error::input(place, lack))?;
        let definition = simulation.plan.definition.clone();
        let subject = Subject::new(&gpu, &definition, simulation)?;
        Ok((Self { gpu, definition }, subject))
    }

    /// Copies up what a backend on the processor holds.
    pub fn refresh(
        &self,
        place: &str,
        subject: &Subject,
        simulation: &mut Simulation,
    ) -> Result<()> {
        if !Arc::ptr_eq(&self.definition, &simulation.plan.definition) {
            return Err(Error::input(place, "it was made for another simulation"));
        }
        Upload::of(simulation)?.inspect(|upload| subject.receive(&self.gpu, upload));
        Ok(())
    }
}
