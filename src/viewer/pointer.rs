//! The mouse over the picture: it moves the camera, or is a hand.

use glam::{DVec2, DVec3};
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};

use super::desk::Desk;
use crate::geometry::Bounds;
use crate::simulation::{Line, Stroke, Touch};

/// In heights of the picture.
pub const BRUSH_RADIUS: f64 = 0.1;
/// Radians for a drag of the picture's height.
const TILT: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Stir,
    Push,
    Pull,
    Grab,
    Tilt,
    Pour,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gesture {
    Touch(Touch),
    /// The lines of sight at the start of the drag, and now. The simulation finds what they hold.
    Grab(Line, Line),
}

#[derive(Clone, Copy)]
enum Drag {
    Orbit,
    Pan,
    /// Since this place, at the depth of this point.
    Hand(DVec2, DVec3),
}

/// Places are in heights of the picture from its middle, with y down.
#[derive(Default)]
pub struct Pointer {
    pub place: Option<DVec2>,
    drag: Option<Drag>,
    shift_is_held: bool,
}

impl Tool {
    pub const ALL: [Self; 6] =
        [Self::Stir, Self::Push, Self::Pull, Self::Grab, Self::Tilt, Self::Pour];

    pub fn name(self) -> &'static str {
        ["stir", "push", "pull", "grab", "tilt", "pour"][self as usize]
    }

    pub fn stroke(self) -> Option<Stroke> {
        [Stroke::Stir, Stroke::Push, Stroke::Pull].get(self as usize).copied()
    }
}

fn meets(bounds: Bounds, (point, direction): (DVec3, DVec3)) -> bool {
    let [low, high] = [bounds.min, bounds.max].map(|side| (side - point) / direction);
    low.min(high).max_element() <= low.max(high).min_element()
}

impl Pointer {
    /// `pixels` is the size of the picture, and `liquid` the centre of mass. While the panel
    /// `is_busy`, no drag starts.
    pub fn handle(
        &mut self,
        event: &WindowEvent,
        desk: &mut Desk,
        pixels: DVec2,
        liquid: DVec3,
        is_busy: bool,
    ) {
        let free_place = self.place.filter(|place| !is_busy && place.x < 0.5 * desk.aspect);
        match event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.shift_is_held = modifiers.state().shift_key()
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.drag = free_place.filter(|_| state.is_pressed()).map(|place| match button {
                    _ if self.shift_is_held => Drag::Pan,
                    MouseButton::Left if self.is_on_scene(desk) => Drag::Hand(place, liquid),
                    MouseButton::Left | MouseButton::Right => Drag::Orbit,
                    _ => Drag::Pan,
                });
            }
            WindowEvent::CursorMoved { position, .. } => {
                let place = (DVec2::new(position.x, position.y) - 0.5 * pixels) / pixels.y.max(1.0);
                let way = place - self.place.replace(place).unwrap_or(place);
                match self.drag {
                    Some(Drag::Orbit) => desk.camera.orbit(way, desk.aspect),
                    Some(Drag::Pan) => desk.camera.pan(way, desk.aspect),
                    _ => {}
                }
            }
            WindowEvent::MouseWheel { delta, .. } if free_place.is_some() => {
                desk.camera.zoom(match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(*lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
                });
            }
            WindowEvent::CursorLeft { .. } if self.drag.is_none() => self.place = None,
            WindowEvent::Focused(false) => self.drag = None,
            _ => {}
        }
    }

    /// Whether the left button is the hand here.
    pub fn is_on_scene(&self, desk: &Desk) -> bool {
        let around = desk.extent.grown(0.02 * desk.extent.size().length());
        let ray = |place| desk.camera.ray(place, desk.aspect, around.center());
        match self.drag {
            Some(drag) => matches!(drag, Drag::Hand(..)),
            // A body may have gone anywhere.
            None if desk.has_bodies && desk.tool == Tool::Grab => self.place.is_some(),
            None if desk.tool == Tool::Pour => self.place.is_some(),
            None => self.place.is_some_and(|place| meets(around, ray(place))),
        }
    }

    pub fn gesture(&self, desk: &Desk) -> Gesture {
        let (Some(Drag::Hand(start, liquid)), Some(place)) = (self.drag, self.place) else {
            return Gesture::Touch(Touch::None);
        };
        let ray = |place| desk.camera.ray(place, desk.aspect, liquid);
        let ((point, axis), way) = (ray(place), place - start);
        Gesture::Touch(match (desk.tool.stroke(), desk.tool) {
            (Some(stroke), _) => {
                let radius = point.distance(ray(place + BRUSH_RADIUS * DVec2::X).0);
                Touch::Liquid { stroke, point, axis, radius }
            }
            (None, Tool::Pour) => {
                // Where the line of sight meets the upright plane through the middle of the scene.
                let facing = axis.with_y(0.0).normalize_or(axis);
                let way = (desk.extent.center() - point).dot(facing) / axis.dot(facing).max(0.2);
                Touch::Pour(point + way * axis)
            }
            (None, Tool::Grab) => {
                let [start, now] =
                    [ray(start), (point, axis)].map(|(point, axis)| Line { point, axis });
                return Gesture::Grab(start, now);
            }
            (None, _) => {
                // The top leans the way of the drag; downwards is towards the eye.
                let turn = desk.camera.sight(desk.aspect).turn;
                let (right, back) = (turn * DVec3::X, (turn * DVec3::X).cross(DVec3::Y));
                let forward = if desk.extent.size().z > 0.0 { way.y } else { 0.0 };
                Touch::Solids { shift: DVec3::ZERO, turn: TILT * (forward * right - way.x * back) }
            }
        })
    }
}
