//! What a run writes.

mod chart;
mod checkpoint;
mod folder;
mod frames;
mod names;
mod picture;
mod piece;
mod ply;
mod scenery;
mod scribe;
mod summary;
#[cfg(feature = "surface")]
mod surface;
mod tables;
mod typed;
mod video;
mod vtk;
mod whole;

pub use chart::{Panel, Style, check_chart_path, write_chart};
pub use checkpoint::{Checkpoint, Found, Progress};
pub use folder::{Claim, RunFolder};
pub use frames::{Exporter, Frame, check_formats};
pub use names::{check_folder, unused};
pub use picture::{Legend, Picture};
pub use scribe::Scribe;
pub use summary::{FORMAT_VERSION, Outcome, Setup, Summary, Touchdown, brief};
pub use typed::as_typed;
pub use video::Video;
pub use whole::write_whole;
