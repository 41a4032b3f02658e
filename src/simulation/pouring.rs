//! The part of a plan that is about emitters: the slots for what they pour, and the hand's own.

use glam::{DMat3, DVec2, DVec3};

use super::{Plan, Simulation};
use crate::error::{Error, Result};
use crate::physics::{MOST_SITES, Nozzle, Poured};
use crate::scene::{Definition, Emitter, Schedule};

/// Spacings across which a jet is more than a string of particles.
const NARROWEST: f64 = 1.5;
/// Liquid may heap up over the box around the scene, or spread beyond it.
const ROOMY: f64 = 3.0;
/// The hand's nozzle, over the side of a cube that holds the liquid.
const HAND_RADIUS: f64 = 0.1;

/// Refuses nozzles with too many columns, before any is made, and warns of those that will
/// pour badly or not at all.
pub fn check_nozzles(
    definition: &Definition,
    spacing: f64,
) -> std::result::Result<Vec<String>, String> {
    let columns = |it: &Emitter| (2.0 * it.half / spacing).max(DVec2::ONE).element_product();
    if definition.emitters.iter().map(columns).sum::<f64>() > 0.9 * MOST_SITES as f64 {
        return Err(format!(
            "the emitters' mouths are over {:.0} particles in all; make them smaller, or use \
             fewer particles",
            0.9 * MOST_SITES as f64
        ));
    }
    let width = |it: &Emitter| 2.0 * it.half.x.min(it.half[usize::from(it.half.y > 0.0)]) / spacing;
    let narrow = definition.emitters.iter().enumerate().filter(|(_, it)| width(it) < NARROWEST);
    let warning = |(number, emitter): (usize, &Emitter)| {
        format!(
            "emitter {number} is {:.1} spacings across: it pours the right volume, but as \
             single particles; give more `particles`, a finer `spacing` or an earlier `stop`",
            width(emitter)
        )
    };
    let (solids, domain) = (definition.met_solids(spacing), definition.full_domain());
    let idle = definition.emitters.iter().enumerate().filter_map(|(number, emitter)| {
        let ahead =
            definition.period().wrap(emitter.position + 0.5 * spacing * emitter.axes.y_axis);
        let fault = match solids.nearest_surface(ahead).distance {
            ..0.0 => "starts with the middle of its mouth in a solid, or outside the containers",
            _ if !domain.contains(ahead) => "starts outside the domain",
            _ if emitter.speed.open[0] > definition.duration => "starts only after the run",
            _ => return None,
        };
        Some(format!("emitter {number} {fault}"))
    });
    Ok(narrow.map(warning).chain(idle).collect())
}

impl Plan {
    /// The scene's `capacity`. Else there is room for all that is poured in the run, but not for
    /// more than fills the scene a few times, or the machine.
    pub(super) fn make_room_to_pour(&mut self, definition: &Definition, name: &str) -> Result<()> {
        if !self.model.openings.bring_more() {
            return Ok(());
        }
        let (each, most) = (self.units.mass / self.units.density, self.target.capacity(definition));
        let poured = |duration: f64| -> f64 {
            definition.emitters.iter().map(|it| it.volume_in_run(duration)).sum()
        };
        let sides = self.extent.size().max(DVec3::splat(0.25 * self.extent.size().max_element()));
        let scene: f64 = sides.to_array()[..definition.dimensions].iter().product();
        let more = (poured(definition.duration).min(poured(0.0).max(ROOMY * scene)) / each) as u64;
        let usual = more.saturating_add(self.seeded + self.model.openings.sites.len() as u64);
        let capacity = definition.solver.capacity.unwrap_or(usual.min(most.particles));
        if capacity < self.seeded {
            let message = format!(
                "`capacity` is {capacity}, under the {} particles that are seeded",
                self.seeded
            );
            return Err(Error::input(name, message));
        }
        most.admit(capacity)?;
        self.model.openings.capacity = capacity as usize;
        self.expected = match definition.emitters.is_empty() {
            true => capacity,
            false => capacity.min(self.seeded + (definition.poured_volume() / each) as u64),
        };
        Ok(())
    }

    /// Gives the hand a nozzle with the scene's last liquid, and room for as much again as there is.
    pub(super) fn allow_pouring(&mut self, definition: &Definition) {
        let bulk = (self.expected as f64).powf(1.0 / definition.dimensions as f64);
        let radius = (HAND_RADIUS * bulk).clamp(1.5, 50.0) * self.units.spacing;
        let down = definition.gravity.normalize_or(DVec3::NEG_Y);
        let side = down.cross(DVec3::Z).normalize_or(DVec3::X);
        let emitter = Emitter {
            position: self.units.origin,
            axes: DMat3::from_cols(side, down, side.cross(down)),
            half: radius * DVec2::new(1.0, f64::from(definition.dimensions == 3)),
            is_round: true,
            speed: Schedule::new([0.0; 2], &[(0.0, 0.0)]),
            rides: None,
            liquid: definition.liquids.len() - 1,
            names_liquid: false,
        };
        let capacity =
            (self.slots() + self.expected).min(self.target.capacity(definition).particles);
        self.model.openings.capacity = capacity.max(self.slots()) as usize;
        self.model.openings.add(
            &emitter,
            self.units,
            &self.model.walls.solids,
            Nozzle::held_by_hand,
        );
    }
}

impl Simulation {
    pub(crate) fn poured(&self) -> Poured {
        self.totals.poured
    }

    pub(crate) fn hand_can_pour(&self) -> bool {
        self.plan.model.openings.nozzles.last().is_some_and(Nozzle::is_hands)
    }

    /// Why the emitters have poured less than they should, if they have.
    pub(crate) fn doubts_about_pouring(&self) -> Vec<String> {
        let (Poured { emitted, blocked, refused, .. }, model) = (self.poured(), &self.plan.model);
        let ids = model.liquid.mixture.ids();
        let full = match model.openings.first_id + emitted < ids {
            true => format!(
                "the run was full at {} particles, and {refused} more were not poured; raise \
                 `capacity` in [solver], or add a drain",
                model.openings.capacity
            ),
            false => {
                format!("all {ids} ids have been used, and {refused} particles were not poured")
            }
        };
        let part = 100.0 * f64::from(blocked) / (f64::from(blocked) + f64::from(emitted));
        let choked = format!(
            "{part:.0}% of what the emitters should pour had no room: a mouth is in a solid, \
             outside the domain, or in liquid that cannot give way"
        );
        [(refused > 0, full), (part > 3.0 && !model.openings.nozzles.is_empty(), choked)]
            .into_iter()
            .filter(|it| it.0)
            .map(|it| it.1)
            .collect()
    }
}
