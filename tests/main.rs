//! The tests that use malja from outside, linked as one binary.

mod accuracy;
mod against_reference;
mod any_scene;
mod bench;
mod bodies;
mod checkpoints;
mod commands;
mod corrected_scheme;
mod dfsph;
mod editing;
mod embedding;
mod exports;
mod flow;
mod layers;
mod mechanics;
mod mechanics_files;
mod meshes;
mod moving;
mod neighbours;
mod pictures;
mod pouring;
mod probes;
mod repeating;
mod saved_scenes;
mod seeding;
mod skip;
mod stopping;
mod support;
mod tables;
mod typing;
mod walls;
#[cfg(target_os = "linux")]
mod window;
