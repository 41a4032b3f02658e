//! Drawing a simulation to any texture. It needs no window.

mod beads;
mod camera;
mod colors;
mod flames;
mod images;
mod layers;
mod meshes;
#[cfg(feature = "cli")]
mod photographer;
mod pipelines;
mod renderer;
mod strokes;
mod subject;
mod tints;
mod triangles;
mod view;
mod whitewater;

pub use camera::Camera;
#[cfg(feature = "cli")]
pub use colors::legend;
#[cfg(feature = "cli")]
pub use photographer::Photographer;
pub use renderer::{Legacy, Renderer};
pub use subject::{Subject, Upload};
pub use view::{Fineness, Shot};
