//! How a scene asks to be seen. None of it changes the flow.

use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// By default in front and above, as far away as shows the whole scene.
    pub position: Option<DVec3>,
    /// By default the middle of the scene.
    pub look_at: Option<DVec3>,
    /// From the bottom of the picture to its top, in radians.
    pub field_of_view: f64,
    /// Divides the distance.
    pub zoom: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appearance {
    pub look: Look,
    pub color_by: Quantity,
    /// In SI; by default what the scene is likely to reach.
    pub color_range: Option<[f64; 2]>,
    pub cut: Option<Cut>,
    /// Whether it is marked. By default it is in a window, and not in pictures.
    pub center_of_mass: Option<bool>,
    /// Seconds of its path that each ball trails. By default only a few balls have trails.
    pub trails: Option<f64>,
    /// The water's pixels along an edge of the picture, as a part of the picture's own.
    pub liquid_resolution: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Water = 0,
    Spheres = 1,
}

/// What a sphere's colour shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Speed = 0,
    Pressure = 1,
    Density = 2,
    Id = 3,
    Liquid = 4,
}

/// The liquid on the side that the unit `normal` points to is not drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub point: DVec3,
    pub normal: DVec3,
}

impl Look {
    pub const ALL: [Self; 2] = [Self::Water, Self::Spheres];
    pub const NAMES: [&str; 2] = ["water", "spheres"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Quantity {
    pub const ALL: [Self; 5] = [Self::Speed, Self::Pressure, Self::Density, Self::Id, Self::Liquid];
    pub const NAMES: [&str; 5] = ["speed", "pressure", "density", "id", "liquid"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}
