//! What a program does to the liquid between a step's drift and its sort.
//! Twin of `shaders/edit/change.wgsl`.

use glam::DVec3;

use super::{Born, Model, Room};

/// The particles of one `Edit::Add`. A single workgroup numbers them.
pub const MOST_ARRIVALS: usize = 1 << 14;
/// Nearly what a lattice has, so that an added particle starts without pressure.
pub const ADDED_ROOM: Room = Room { gap: 0.95, clearance: 0.45 };

/// All within `radius` of a box along the axes.
#[derive(Clone, Copy, Debug)]
pub struct Zone {
    pub center: DVec3,
    pub half: DVec3,
    pub radius: f64,
}

#[derive(Clone, Debug)]
pub enum Edit {
    /// The particles must have been sorted since they last moved or changed.
    Add(Vec<Born>),
    Remove(Zone),
    /// It takes no particle beyond `top_speed`.
    Push {
        zone: Zone,
        velocity: DVec3,
        top_speed: f64,
    },
}

impl Edit {
    /// A particle's velocity after it; `None` if the particle is removed.
    pub fn changed(&self, model: &Model, position: DVec3, own: DVec3) -> Option<DVec3> {
        let holds = |zone: &Zone| {
            let beyond = model.period.shortest(position - zone.center).abs() - zone.half;
            beyond.max(DVec3::ZERO).length() <= zone.radius
        };
        match self {
            Self::Remove(zone) if holds(zone) => None,
            Self::Push { zone, velocity, top_speed } if holds(zone) => {
                Some((own + velocity).clamp_length_max(top_speed.max(own.length())))
            }
            _ => Some(own),
        }
    }
}
