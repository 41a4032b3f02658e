//! What the user has set, and can ask for.

use std::path::PathBuf;

use glam::{DVec2, DVec3};

use super::pointer::Tool;
use crate::geometry::Bounds;
use crate::render::Camera;
use crate::scene::{Appearance, Cut, Definition, Look, Quantity};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Pause,
    Step,
    Reset,
    /// The count.
    Multiply(f64),
    /// Keys of the scene, with their values.
    Set(Vec<(String, String)>),
    Open(PathBuf),
    Stress,
    Screenshot,
    Save(PathBuf),
    Quit,
    /// In heights of the picture.
    Orbit(DVec2),
    Zoom(f64),
    Home,
    Take(Tool),
    NextLook,
    NextQuantity,
    ToggleCut,
    ToggleMarker,
    TogglePanel,
}

/// The settings that the simulation does not hold.
pub struct Desk {
    pub camera: Camera,
    pub appearance: Appearance,
    pub tool: Tool,
    pub is_paused: bool,
    /// Simulated seconds to one of the wall clock.
    pub time_scale: f64,
    pub shows_panel: bool,
    /// The picture's width over its height.
    pub aspect: f64,
    /// Of the scene, in metres.
    pub extent: Bounds,
    pub has_bodies: bool,
    home: Camera,
    is_flat: bool,
}

impl Desk {
    pub fn new(definition: &Definition) -> Self {
        let camera = Camera::new(definition);
        Self {
            camera,
            appearance: definition.appearance,
            tool: if definition.bodies.is_empty() { Tool::Stir } else { Tool::Grab },
            is_paused: false,
            time_scale: 1.0,
            shows_panel: true,
            aspect: 1.0,
            extent: definition.extent(),
            has_bodies: !definition.bodies.is_empty(),
            home: camera,
            is_flat: definition.dimensions == 2,
        }
    }

    /// Takes from a scene what differs from the one before it.
    pub fn follow(&mut self, before: &Definition, now: &Definition) {
        let fresh = Self::new(now);
        if before.appearance != now.appearance {
            self.appearance = now.appearance;
        } else if (self.extent, self.is_flat) != (fresh.extent, fresh.is_flat) {
            (self.appearance.cut, self.appearance.color_range) =
                (now.appearance.cut, now.appearance.color_range);
        }
        if self.home != fresh.home {
            self.camera = fresh.home;
        }
        self.has_bodies = fresh.has_bodies;
        (self.home, self.extent, self.is_flat) = (fresh.home, fresh.extent, fresh.is_flat);
    }

    pub fn shows_marker(&self) -> bool {
        self.appearance.center_of_mass.unwrap_or(true)
    }

    /// Does those that concern only the picture and the tools.
    pub fn apply(&mut self, action: &Action) {
        let shows_marker = self.shows_marker();
        let appearance = &mut self.appearance;
        match *action {
            Action::Orbit(drag) => self.camera.orbit(drag, self.aspect),
            Action::Zoom(notches) => self.camera.zoom(notches),
            Action::Home => self.camera = self.home,
            Action::Take(tool) => self.tool = tool,
            Action::NextLook => appearance.look = Look::ALL[1 - appearance.look as usize],
            Action::NextQuantity if appearance.look == Look::Water => {
                appearance.look = Look::Spheres
            }
            Action::NextQuantity => {
                let next = (appearance.color_by as usize + 1) % Quantity::ALL.len();
                (appearance.color_by, appearance.color_range) = (Quantity::ALL[next], None);
            }
            Action::ToggleCut => {
                let normal = if self.is_flat { DVec3::X } else { DVec3::Z };
                appearance.cut =
                    appearance.cut.xor(Some(Cut { point: self.extent.center(), normal }));
            }
            Action::ToggleMarker => appearance.center_of_mass = Some(!shows_marker),
            Action::TogglePanel => self.shows_panel ^= true,
            _ => {}
        }
    }
}
