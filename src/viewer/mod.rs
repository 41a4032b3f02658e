//! The window. The simulation runs on a thread of its own, so the window answers at any count.

mod app;
mod cockpit;
mod desk;
mod gui;
mod history;
mod keys;
mod layout;
mod meters;
mod overlay;
mod owner;
mod pace;
mod panel;
mod plots;
mod pointer;
mod saving;
mod screen;
mod showing;
mod source;
mod steering;
mod stress;
mod worker;

pub use app::{Ending, Launch, show};
pub use keys::help;
pub use source::Source;
pub use stress::Stress;
