//! What a backend carries from one step to the next.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{BeadState, BodyState, Doubling, Rates, State, Touches};

/// All that a backend holds between two steps.
#[derive(Clone, Default)]
pub struct Kept {
    pub states: Vec<State>,
    /// In the order of `states`.
    pub rates: Vec<Rates>,
    pub bodies: Vec<BodyState>,
    pub beads: Vec<BeadState>,
    pub extras: Extras,
}

/// What only a backend of the same kind can use. Without it a run goes on, but not to the same bits.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    pub doubling: Doubling,
    /// On the processor: those of each feeler, whose forces start the next solve.
    pub contacts: Vec<Touches>,
    /// On the GPU: the buffers of the bodies and the beads, and a fingerprint of what they mean.
    pub buffers: Vec<ByteBuf>,
    pub meaning: u64,
}
