//! What a backend hands over without being waited for.

use super::{BeadState, BodyState, Query, Rates, Samples, State};
use crate::error::Result;

/// Besides the bodies, which always come.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub query: Option<&'a Query>,
    pub particles: bool,
    pub beads: bool,
}

/// What was not wanted is empty.
#[derive(Default)]
pub struct Snapshot {
    pub bodies: Vec<BodyState>,
    pub samples: Samples,
    pub states: Vec<State>,
    pub rates: Vec<Rates>,
    pub beads: Vec<BeadState>,
}

/// Gives its snapshot once, when that has arrived.
pub type Awaited = Box<dyn FnMut() -> Result<Option<Snapshot>> + Send>;
