//! Shapes as distance and normal, and how they move, in any unit of length.

mod bake;
mod bounds;
mod bridges;
mod feelers;
mod felt;
mod field;
mod hull;
mod mesh;
mod moments;
mod motion;
mod period;
mod quadrature;
mod repair;
mod shape;
mod shells;
mod slabs;
mod solids;
mod spline;
mod tree;

pub use bake::Recipe;
pub use bounds::Bounds;
pub use feelers::{Feeler, SPHERE_SHARES};
pub use field::{DEEPEST_MIDDLE, FELT_RANGE, Field, LEAST_TRUST, Meshed, SLOPE_RANGE};
pub use hull::{BANDS, Ring};
pub use mesh::{Defect, Mesh, Treatment};
pub use moments::Moments;
pub use motion::{Drive, Motion, Path, Pose, Window, turn_by};
pub use period::Period;
pub use quadrature::SurfacePoint;
pub use repair::Triangles;
pub use shape::{ABSENT, Face, Form, Shape, Surface};
pub use slabs::{Listed, MOST_SOLIDS, SLABS, Slabs};
pub use solids::{MOST_STEERED, Material, Paint, Solid, Solids};
pub use spline::{Spline, smoothed};
