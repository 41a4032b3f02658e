//! Reading a simulation's probes: once, or at a rate without waiting for each sample.

use super::Simulation;
use super::instruments::Question;
use super::recording::Recording;
use crate::error::Result;

/// Samples that may be under way while more steps are sent.
const SAMPLES_IN_FLIGHT: usize = 4;

impl Simulation {
    /// From the start on, samples the probes `rate` times a simulated second.
    pub(crate) fn record(&mut self, rate: f64) -> Result<()> {
        self.recording = (!self.plan.instruments.columns.is_empty()).then(|| Recording::new(rate));
        self.request_sample()
    }

    /// The rows of samples since the last call. At the end, one between two samples is added.
    pub(crate) fn recorded(&mut self, is_end: bool) -> Result<Vec<Vec<f64>>> {
        if is_end {
            self.request_sample()?;
        }
        self.take_samples(0)?;
        let Some(recording) = &mut self.recording else { return Ok(Vec::new()) };
        if is_end {
            recording.close(self.plan.clock.slack());
        }
        Ok(std::mem::take(&mut recording.rows))
    }

    pub(super) fn question(&mut self) -> Result<Question> {
        let (time, bodies) = (self.time(), self.bodies()?);
        let mut question = self.plan.instruments.question(time, &self.last.hand, bodies);
        question.of_beads = self.bead_readings()?;
        Ok(question)
    }

    pub(super) fn request_sample(&mut self) -> Result<()> {
        if self.recording.is_some() {
            let (time, question) = (self.time(), self.question()?);
            self.solver.request_samples(&question.query).map_err(|error| error.at(time))?;
            self.recording
                .iter_mut()
                .zip([question])
                .for_each(|(it, asked)| it.waiting.push_back((time, asked)));
        }
        self.take_samples(SAMPLES_IN_FLIGHT)
    }

    fn take_samples(&mut self, leave: usize) -> Result<()> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        while recording.waiting.len() > leave {
            let Some((time, question)) = recording.waiting.pop_front() else { break };
            let samples = self.solver.take_samples().map_err(|error| error.at(time))?;
            let values = self.plan.instruments.read(&question, &samples.unwrap_or_default());
            recording.add(time, values, self.plan.clock.slack());
        }
        Ok(())
    }

    /// Reads the scene's probes now: each column of `probes.csv`, with its value.
    pub fn probes(&mut self) -> Result<Vec<(String, f64)>> {
        self.catch_up()?;
        if self.plan.instruments.columns.is_empty() {
            return Ok(Vec::new());
        }
        let (time, question, instruments) = (self.time(), self.question()?, &self.plan.instruments);
        let samples =
            self.solver.request_samples(&question.query).and_then(|()| self.solver.take_samples());
        let values = instruments
            .read(&question, &samples.map_err(|error| error.at(time))?.unwrap_or_default());
        Ok(instruments.columns.iter().cloned().zip(values).collect())
    }
}
