//! The part of a plan that is about balls, nodes and sparks.

use super::Target;
use crate::error::Result;
use crate::physics::{Beads, Units};
use crate::scene::{Definition, Integrator, Kind, Laid, Make, Seed, Style, TIGHT_PITCH, lay};

/// The largest radius over the mean, from which one grid serves many balls badly.
const UNEVEN: f64 = 5.0;
/// Steps that take a day or more.
const ENDLESS: f64 = 1e10;
const MANY: usize = 2000;
/// In spacings of the liquid, under which it cannot tell a ball's size.
const SMALLEST_WET_RADIUS: f64 = 1.5;

/// `particles` is the number of the liquid's.
pub fn laid(
    definition: &Definition,
    target: &Target,
    spacing: f64,
    particles: usize,
) -> Result<Laid> {
    if definition.assembly.is_empty() {
        return Ok(Laid::default());
    }
    let units = Units::new(definition, spacing, Default::default());
    let mass = (particles as f64 * units.mass + definition.poured_volume() * units.density)
        * (definition.densities()[1] / units.density);
    let liquid = definition.has_liquid().then_some((spacing, mass));
    let finest = liquid.map_or(f64::INFINITY, |_| TIGHT_PITCH * spacing);
    target
        .bead_capacity(definition)
        .admit(definition.assembly.count(finest, definition.dimensions))?;
    lay(definition, liquid)
}

/// Takes out the particles that would start inside a bead.
pub fn make_room(seeds: &mut Vec<Seed>, laid: &Laid, spacing: f64, dimensions: usize) {
    if seeds.is_empty() || !laid.kinds.iter().any(|it| it.is_tangible()) {
        return;
    }
    let wet_radii: Vec<f64> = laid
        .kinds
        .iter()
        .map(|it| spacing * Kind { radius: it.radius / spacing, ..it.clone() }.wet_radius())
        .collect();
    let cells = laid.cells(|largest| 2.2 * largest + spacing, dimensions);
    seeds.retain(|seed| {
        let mut near = cells.around(seed.position).map(|id| laid.beads[id]);
        near.all(|bead| bead.position.distance(seed.position) >= wet_radii[bead.kind as usize])
    });
}

pub fn warnings(definition: &Definition, beads: &Beads) -> Vec<String> {
    let (things, mut warnings) = (&definition.assembly.things, Vec::new());
    let balls = || beads.kinds.iter().filter(|it| it.style == Style::Ball);
    if let Some(large) = balls()
        .find(|it| !it.is_large && it.radius > UNEVEN * beads.radius && beads.tangible > MANY)
    {
        warnings.push(format!(
            "{}: these balls are {:.0} times the mean size; more than 64 such slow the search \
                for neighbours",
            things[large.thing as usize].place,
            large.radius / beads.radius
        ));
    }
    if let Some(small) = balls().find(|it| beads.are_wet && it.radius < SMALLEST_WET_RADIUS) {
        warnings.push(format!(
            "{}: this ball is {:.1} spacings across, too few for the liquid to bear it rightly; \
                use more particles",
            things[small.thing as usize].place,
            2.0 * small.radius
        ));
    }
    let steps = definition.duration / beads.longest_step;
    if beads.any() && steps > ENDLESS {
        warnings.push(format!("the run takes {steps:.0e} steps or more"));
    }
    if definition.assembly.scaled_to.is_some() && !definition.assembly.can_scale() {
        warnings.push("`particles` has no effect: the scene has only single balls".to_owned());
    }
    let swings =
        beads.gravitation.is_some() || things.iter().any(|it| matches!(it.make, Make::Spring(_)));
    if swings && beads.integrator == Integrator::Euler {
        warnings.push("`euler` adds energy to every swing and orbit; `verlet` does not".to_owned());
    }
    warnings
}
