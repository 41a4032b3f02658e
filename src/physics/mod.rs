//! SPH and the mechanics of particles as formulas: no loops over particles, no GPU, no files.
//!
//! Solver units are the particle spacing, the second and the rest density, so that a particle's
//! mass and volume are both 1. Each formula has a twin of the same name under `shaders/`.

mod bead_forces;
mod bead_step;
mod beads;
mod bodies;
mod body;
mod command;
mod contact;
mod cost;
mod damper;
mod derive;
mod edit;
mod fall;
mod hand;
mod impact;
mod impulse;
mod integrate;
mod integrator;
mod kept;
mod kernel;
mod lanes;
mod liquid;
mod mixture;
mod model;
mod nozzle;
mod openings;
mod pacing;
mod probes;
mod projection;
mod rebound;
mod resting;
mod scheme;
mod snapshot;
mod solver;
mod spark;
mod tension;
mod thick;
mod touch;
mod wall_faces;
mod walls;
mod wetting;

pub use bead_forces::{SKIN_FRICTION, Surroundings, TAUT, pin_load};
pub use beads::{BeadState, BeadTotals, Beads, GONE};
pub use bodies::{Bodies, Loads};
pub use body::{Body, BodyState, SMOOTHING, Twist};
pub use command::{Command, throttle};
pub use contact::{NEAREST_FRICTION, Touching};
pub use cost::{Ceilings, best_rate};
pub use damper::Damper;
pub use derive::{IMPACT_COMPRESSION, InitialCondition, Settings};
pub use edit::{ADDED_ROOM, Edit, MOST_ARRIVALS, Zone};
pub use fall::{Stirring, surface_points};
pub use hand::{Brush, Grip, Hand, Pull};
pub use impact::{
    BEARING_OVERLAP, LONGEST_BEAD_MOVE, NO_CLOSING, NO_OVERLAP, PRESSINGS, Path, SHARING,
    closeness, resting_speed,
};
pub use impulse::{CONTACT_MOMENTUM, Contact, LOCKED, SLOP};
pub use integrate::{CLEARANCE, FACING, Fate, LONGEST_SLIDE, integrate};
pub use integrator::{Doubling, END, Phase, START, Sweep, WHOLE, Work, doubling_error};
pub use kept::{Extras, Kept};
pub use kernel::Kernel;
pub use lanes::{Lanes, dot};
pub use liquid::{Liquid, PairSums};
pub use mixture::{Mixture, Substance, Traits};
pub use model::{Model, Units};
pub use nozzle::{AFTERMATH, Nozzle, Spout};
pub use openings::{
    Born, DRAIN_REACH, MOST_FILL, MOST_SITES, OUTLET_DEPTH, Openings, Poured, Room, SOFTENING,
    YIELDING,
};
pub use pacing::{LONGEST_WALL_MOVE, StepLimit};
pub use probes::{Fit, Query, Samples, Sum, Witness};
pub use projection::{
    Effort, Iteration, MOST_MENDED, MOST_MENDING, MOST_MOMENTUM, Projection, STIFFEST_WAVE, Solve,
    Solving, most_mending,
};
pub use rebound::{GRAZING, MOST_BEAD_STRIDES, STRIDE};
pub use resting::{LONE_ROUNDS, MOST_DAMPING, PARALLEL};
pub use scheme::{
    Acoustics, BALLISTIC_PRESSURE, FlowSums, MEAN_COMPRESSION_TARGET, Scheme, SoundSpeedRange,
    VolumeTolerance, compute_bulk_mach_number,
};
pub use snapshot::{Awaited, Snapshot, Wanted};
pub use solver::{Failure, Neighbours, Purpose, Rates, Solver, Stage, State, Step, Totals};
pub use spark::{LEAST_BURST_SPEED, LEAST_LIFE};
pub use tension::{Cohering, TENSION_CONTRAST, Tension, handed, tension_force};
pub use thick::{Bonds, Implicit, Relaxing, Spectrum, drag_between, drag_bodies};
pub use touch::{CONTACTS_PER_FEELER, FLAT, HALVINGS, TOUCHING, Touches, neighbours, touches};
pub use wall_faces::{CORNER_FRACTION, CORNER_SINE, WallFace};
pub use walls::{Fraction, SAMPLES_PER_SPACING, Screen, Walls};
pub use wetting::MOST_WET_DAMPING;
