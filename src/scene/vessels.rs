//! How a fluid's shape fits the vessel that is to hold it.

use super::definition::{Definition, Fluid};
use super::lattice::Lattice;
use crate::geometry::{Bounds, Form, Solids};

/// Times the size of the solids from which a fluid's shape is far wider.
const FAR_WIDER: f64 = 2.0;
/// Of that size: over a cell of a survey, so that liquid that is not held shows around the solids.
const MARGIN: f64 = 0.04;

impl Fluid {
    /// Of the part of its shape that may be free.
    fn part(&self, solids: &Solids) -> Bounds {
        self.bounds().intersection(solids.enclosure())
    }

    fn dwarfs(&self, solids: &Solids) -> bool {
        let [own, theirs] = [self.part(solids), solids.bounds()].map(|it| it.size().max_element());
        theirs > 0.0 && own > FAR_WIDER * theirs
    }
}

/// Cuts such a fluid down to the solids, if they hold all that its `connected_to` reaches. Its
/// volume, the step and the camera would otherwise follow the whole shape.
pub fn confine(definition: &mut Definition) {
    if definition.fluids.iter().all(|it| it.connected_to.is_none()) {
        return;
    }
    let (solids, dimensions) = (definition.surveyed_solids(), definition.dimensions);
    let around = solids.bounds();
    for fluid in definition.fluids.iter_mut().filter(|it| it.dwarfs(&solids)) {
        let Some(start) = fluid.connected_to.filter(|it| around.contains(*it)) else { continue };
        let near = around.grown(MARGIN * around.size().max_element());
        let lattice = Lattice::sampling(&fluid.shape, dimensions, near);
        let is_free = |point| solids.nearest_surface(point).distance > 0.0;
        let reached = lattice.free_points(is_free, Some(start), &solids);
        let numbers = (0..reached.len()).filter(|&number| reached[number]);
        let liquid = Bounds::around(numbers.map(|number| lattice.point(number)));
        if !liquid.is_empty() && around.union(liquid) == around {
            fluid.within = around;
        }
    }
}

/// If a mesh seems to be taken as the wrong kind of solid.
pub fn warning(definition: &Definition) -> Option<String> {
    let Definition { solids, fluids, gravity, periodic, .. } = definition;
    let is_in_hollow = |fluid: &Fluid| {
        let middle = fluid.connected_to.unwrap_or(fluid.part(solids).center());
        middle.is_finite()
            && solids.containers().all(|it| it.surface(middle).distance < 0.0)
            && solids.containers().any(|it| it.shape.mesh.is_some() && it.holds(middle))
    };
    let could_fall = gravity.length() > 0.0
        && !periodic.any()
        && solids.0.iter().any(|it| it.shape.mesh.is_some())
        && solids.0.iter().all(|it| !it.container && it.shape.form != Form::Plane);
    fluids.iter().find_map(|fluid| {
        let doubt = if is_in_hollow(fluid) {
            "the middle of this fluid is not in the volume that the container's mesh encloses; \
             if that mesh is a cup with walls of its own, leave out `container`"
        } else if could_fall && fluid.dwarfs(solids) {
            "this fluid is far wider than the solids, and will fall past them; a mesh of the space \
             inside a tank needs `container = true`, and one with walls needs `connected_to` and a \
             level below its rim"
        } else {
            return None;
        };
        Some(format!("{}: {doubt}", fluid.place))
    })
}
