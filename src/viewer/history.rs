//! The recent past of a run, for the plots and the trail.

use glam::DVec3;

use crate::simulation::Stats;

const MOST_ROWS: usize = 900;

#[derive(Default)]
pub struct History {
    /// With the probes' columns, if they were read.
    pub rows: Vec<(Stats, Vec<f64>)>,
    /// Of the centre of mass.
    pub trail: Vec<DVec3>,
}

impl History {
    /// The newest row is always the present; those before it are at least `gap` seconds apart.
    pub fn add(&mut self, stats: Stats, probes: Vec<f64>, gap: f64) {
        if self.rows.last().is_some_and(|(last, _)| last.time == stats.time) {
            return;
        }
        if let [.., (before, _), (last, _)] = &self.rows[..]
            && last.time - before.time < gap
        {
            self.rows.pop();
        }
        self.rows.drain(..self.rows.len().saturating_sub(MOST_ROWS - 1));
        self.rows.push((stats, probes));
        let filled = self.rows.iter().filter(|_| stats.particles > 0);
        self.trail = filled.map(|(stats, _)| stats.center_of_mass.into()).collect();
    }
}
