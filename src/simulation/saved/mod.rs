//! A simulation between two steps, as a checkpoint holds it.
//!
//! The types of this directory are the file format, and no live type is serialized. No field may be
//! renamed, and a new one needs a default. Format 2 is format 1 with `acoustics` and `interior`.

mod particles;
mod records;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::clock::Clock;
use crate::physics::Extras;
pub use particles::Particles;
pub use records::{
    StoredAcoustics, StoredBead, StoredBody, StoredClock, StoredPoured, StoredRecord,
    StoredRecording,
};

/// In solver units, but for the first four.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub(super) spacing: f64,
    pub(super) origin: DVec3,
    /// Of the lightest liquid. With these two a later release can convert the densities.
    pub(super) density: f64,
    pub(super) sound_speed: f64,
    /// The lowest of a tag, which hold the number of its liquid.
    pub(super) liquid_bits: u32,
    pub(super) seeded: u64,
    pub(super) slots: u64,
    pub(super) clock: StoredClock,
    pub(super) last: LastStep,
    pub(super) record: StoredRecord,
    pub(super) poured: StoredPoured,
    pub(super) recording: Option<StoredRecording>,
    pub(super) particles: Particles,
    pub(super) bodies: Vec<StoredBody>,
    pub(super) beads: Vec<StoredBead>,
    /// Absent in format 1, whose continuity scheme had other particle attributes.
    #[serde(default)]
    pub(super) acoustics: Option<StoredAcoustics>,
    /// The file keeps them apart, so that their layout is free to change.
    #[serde(skip)]
    pub extras: Extras,
}

#[derive(Serialize, Deserialize)]
pub struct LastStep {
    pub dt: f64,
    pub kick: f64,
    pub ahead: f64,
    pub number: u32,
}

impl Saved {
    /// Simulated seconds.
    pub fn time(&self) -> f64 {
        Clock::from(self.clock).time()
    }

    pub fn is_past(&self, time: f64) -> bool {
        self.time() > time + Clock::from(self.clock).slack()
    }
}
