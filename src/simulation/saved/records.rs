//! The stored forms of the live types, and the conversions between the two.

use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::physics::{Acoustics, BeadState, BodyState, Poured, Twist};
use crate::simulation::clock::Clock;
use crate::simulation::recording::Recording;
use crate::simulation::watching::Record;
use crate::solver::sph::FlowMetrics;

/// Defines a stored type whose fields are those of a live type today. Once the live type changes,
/// this stops compiling, and its conversions must be written out.
macro_rules! define_stored {
    ($stored:ident for $live:ident { $($field:ident: $type:ty),* $(,)? }) => {
        #[derive(Clone, Copy, Serialize, Deserialize)]
        pub struct $stored {
            $($field: $type),*
        }

        impl From<$live> for $stored {
            fn from(live: $live) -> Self {
                Self { $($field: live.$field.into()),* }
            }
        }

        impl From<$stored> for $live {
            fn from(stored: $stored) -> Self {
                Self { $($field: stored.$field.into()),* }
            }
        }
    };
}

define_stored! { StoredClock for Clock {
    start: f64, fps: f64, ticks_per_frame: u64, fewest_per_tick: u64, steps_per_tick: u64,
    ticks: u64, into_tick: u64, steps: u64,
}}
define_stored! { StoredPoured for Poured {
    emitted: u32, drained: u32, blocked: u32, refused: u32, is_choked: bool,
}}
define_stored! { StoredTwist for Twist { linear: DVec3, angular: DVec3 } }
define_stored! { StoredBody for BodyState {
    position: DVec3, velocity: DVec3, turn: DQuat, momentum: DVec3, spin: DVec3, response: DMat3,
    smoothed: StoredTwist, load: StoredTwist, driven: StoredTwist, hardest: f64, lean: f64,
    touches: bool,
}}
define_stored! { StoredBead for BeadState {
    position: DVec3, velocity: DVec3, borne: DVec3, load: DVec3, kind: u32, life: u32, age: f32,
}}
define_stored! { StoredTickAcoustics for Acoustics { sound_speed_ratio: f64, pressure_rate: f64 } }
define_stored! { StoredFlowMetrics for FlowMetrics {
    positive_pressure: f64, mean_pressure: f64, bulk_speed: f64, max_speed: f64,
    ballistic_speed: f64, ballistic_fraction: f64,
}}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredRecord {
    tick_speeds: [[f64; 2]; 2],
    iterations: u64,
    worst_mean_compression: f64,
    outran_at: Option<f64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredAcoustics {
    pub last_step: StoredTickAcoustics,
    current_tick: StoredTickAcoustics,
    tick_metrics: [StoredFlowMetrics; 2],
}

#[derive(Serialize, Deserialize)]
pub struct StoredRecording {
    rate: f64,
    asked: u64,
    made: u64,
    last: Option<(f64, Vec<f64>)>,
}

impl StoredRecord {
    pub fn new(record: &Record) -> Self {
        let Record { tick_speeds, iterations, worst_mean_compression, outran_at, .. } = *record;
        Self { tick_speeds, iterations, worst_mean_compression, outran_at }
    }

    pub fn restore(self, acoustics: Option<StoredAcoustics>) -> Record {
        let Self { tick_speeds, iterations, worst_mean_compression, outran_at } = self;
        Record {
            tick_speeds,
            iterations,
            worst_mean_compression,
            outran_at,
            tick_metrics: acoustics.map(|it| it.tick_metrics.map(Into::into)).unwrap_or_default(),
            acoustics: acoustics.map(|it| it.current_tick.into()).unwrap_or_default(),
        }
    }
}

impl StoredAcoustics {
    pub fn new(record: &Record, last_step: Acoustics) -> Self {
        Self {
            last_step: last_step.into(),
            current_tick: record.acoustics.into(),
            tick_metrics: record.tick_metrics.map(Into::into),
        }
    }
}

impl StoredRecording {
    /// Without the samples that are under way, and without the rows.
    pub fn new(Recording { rate, asked, made, last, .. }: &Recording) -> Self {
        Self { rate: *rate, asked: *asked, made: *made, last: last.clone() }
    }

    pub fn restore(&self) -> Recording {
        let Self { rate, asked, made, .. } = *self;
        Recording { asked, made, last: self.last.clone(), ..Recording::new(rate) }
    }
}
