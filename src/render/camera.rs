//! A camera that orbits the scene, in metres.

use glam::{DQuat, DVec2, DVec3};

use crate::geometry::Bounds;
use crate::scene::{Definition, Framing};

/// Radians about the vertical and above the horizon, where the scene does not say.
const USUAL_ANGLES: (f64, f64) = (0.3, 0.4);
const STEEPEST: f64 = 1.57;
/// Of the picture's width or height, what the scene fills.
const FILLED: f64 = 0.9;

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    target: DVec3,
    yaw: f64,
    pitch: f64,
    /// The tangent of half the field of view.
    half_angle: f64,
    zoom: f64,
    /// The distance at a zoom of 1; without one, that which shows the corners.
    distance: Option<f64>,
    /// Of the scene, from the first target, as the camera first saw them.
    corners: [DVec3; 8],
    is_flat: bool,
}

/// The camera for a picture of one shape.
pub struct Sight {
    pub eye: DVec3,
    pub turn: DQuat,
    /// From the eye to the target.
    pub distance: f64,
    /// Half the size of what is seen at the target.
    pub half: DVec2,
}

impl Camera {
    pub fn new(definition: &Definition) -> Self {
        Self::framed(definition, definition.framing)
    }

    pub fn framed(definition: &Definition, framing: Framing) -> Self {
        Self::showing(definition.extent(), framing, definition.dimensions == 2)
    }

    fn showing(extent: Bounds, framing: Framing, is_flat: bool) -> Self {
        let target = framing.look_at.unwrap_or(extent.center());
        let arm = framing.position.map(|position| position - target).filter(|it| it.length() > 0.0);
        let (yaw, pitch) = match arm {
            Some(arm) => (arm.x.atan2(arm.z), arm.y.atan2(arm.x.hypot(arm.z))),
            None if is_flat => (0.0, 0.0),
            None => USUAL_ANGLES,
        };
        let mut camera = Self {
            target,
            yaw,
            pitch,
            half_angle: (0.5 * framing.field_of_view).tan(),
            zoom: framing.zoom,
            distance: arm.map(DVec3::length),
            corners: extent.corners(),
            is_flat,
        };
        camera.corners = camera.corners.map(|it| camera.turn().inverse() * (it - extent.center()));
        camera
    }

    /// `drag` is in heights of the picture, with y down. A 2D scene pans.
    pub fn orbit(&mut self, drag: DVec2, aspect: f64) {
        if self.is_flat {
            return self.pan(drag, aspect);
        }
        self.yaw -= 4.0 * drag.x;
        self.pitch = (self.pitch + 4.0 * drag.y).clamp(-STEEPEST, STEEPEST);
    }

    pub fn pan(&mut self, drag: DVec2, aspect: f64) {
        self.target -= self.sight(aspect).across(drag);
    }

    /// Positive `notches` go closer.
    pub fn zoom(&mut self, notches: f64) {
        self.zoom = (self.zoom / 0.9_f64.powf(notches)).clamp(0.01, 100.0);
    }

    fn turn(&self) -> DQuat {
        DQuat::from_rotation_y(self.yaw) * DQuat::from_rotation_x(-self.pitch)
    }

    /// `aspect` is the width over the height.
    pub fn sight(&self, aspect: f64) -> Sight {
        let showing = |corner: &DVec3| {
            let aside = corner.y.abs().max(corner.x.abs() / aspect);
            corner.z + aside / (FILLED * self.half_angle)
        };
        let fitting = || self.corners.iter().map(showing).fold(1e-9, f64::max);
        let (distance, turn) = (self.distance.unwrap_or_else(fitting) / self.zoom, self.turn());
        let half = distance * self.half_angle * DVec2::new(aspect, 1.0);
        Sight { eye: self.target + turn * DVec3::Z * distance, turn, distance, half }
    }

    /// What a scene would give to be seen so.
    pub fn framing(&self, aspect: f64) -> Framing {
        Framing {
            position: (!self.is_flat).then(|| self.sight(aspect).eye),
            look_at: Some(self.target),
            field_of_view: 2.0 * self.half_angle.atan(),
            zoom: if self.is_flat { self.zoom } else { 1.0 },
        }
    }

    /// The line of sight through a place, given in heights of the picture from its middle with y
    /// down: its point at the depth of `beside`, and its direction.
    pub fn ray(&self, place: DVec2, aspect: f64, beside: DVec3) -> (DVec3, DVec3) {
        let sight = self.sight(aspect);
        let (point, ahead) = (self.target + sight.across(place), sight.turn * DVec3::NEG_Z);
        let direction = if self.is_flat { ahead } else { (point - sight.eye).normalize() };
        (point + direction * (beside - point).dot(ahead) / direction.dot(ahead), direction)
    }
}

impl Sight {
    /// A way across the picture, in its heights with y down, as one in the scene at the target.
    pub fn across(&self, way: DVec2) -> DVec3 {
        self.turn * DVec3::new(way.x, -way.y, 0.0) * 2.0 * self.half.y
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOM: Bounds = Bounds { min: DVec3::new(5.0, 0.0, 0.0), max: DVec3::new(8.0, 1.0, 0.5) };
    const PLAIN: Framing = Framing { position: None, look_at: None, field_of_view: 0.6, zoom: 1.0 };

    #[test]
    fn the_whole_scene_shows_in_a_picture_of_any_shape() {
        for aspect in [0.3, 1.0, 4.0] {
            let Sight { eye, turn, distance, half } =
                Camera::showing(ROOM, PLAIN, false).sight(aspect);
            let place = |corner: DVec3| {
                let seen = turn.inverse() * (corner - eye);
                (seen.truncate() / half * distance / seen.z).abs().max_element()
            };
            let farthest = ROOM.corners().map(place).into_iter().fold(0.0, f64::max);
            assert!((farthest - FILLED).abs() < 1e-9, "{farthest}");
        }
    }

    #[test]
    fn its_framing_gives_the_same_sight() {
        for is_flat in [false, true] {
            let mut camera = Camera::showing(ROOM, PLAIN, is_flat);
            camera.orbit(DVec2::new(0.6, 0.1), 2.0);
            camera.pan(DVec2::new(0.1, 0.2), 2.0);
            camera.zoom(3.0);
            let again = Camera::showing(ROOM, camera.framing(2.0), is_flat);
            let [a, b] = [camera, again].map(|it| it.sight(2.0));
            assert!(a.eye.distance(b.eye) + a.half.distance(b.half) < 1e-9);
            assert!(a.turn.angle_between(b.turn) < 1e-3);
        }
    }
}
