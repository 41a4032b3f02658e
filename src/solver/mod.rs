//! Solver features, one directory each. They hold formulas; the backends hold the loops.

pub mod sph;
