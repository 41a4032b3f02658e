//! The text of each shader: the scene's options as constants, then plain files joined.

use super::bead_passes;
use super::beads::{LARGE_ROOM, bead_layout};
use super::bodies::TALLY_WORDS;
use super::passes::{BODY_LANES, Pass, SCAN_LANES};
use super::solids::{NODE_ROW, material_parts};
use super::{Layout, Shaders};
use crate::geometry::{
    DEEPEST_MIDDLE, FELT_RANGE, LEAST_TRUST, Material, SLABS, SLOPE_RANGE, SPHERE_SHARES,
};
use crate::physics::{
    ADDED_ROOM, BALLISTIC_PRESSURE, BEARING_OVERLAP, Beads, CLEARANCE, CONTACT_MOMENTUM,
    CONTACTS_PER_FEELER, CORNER_FRACTION, CORNER_SINE, DRAIN_REACH, END, FACING, FLAT, GRAZING,
    HALVINGS, LEAST_BURST_SPEED, LEAST_LIFE, LOCKED, LONE_ROUNDS, LONGEST_BEAD_MOVE, LONGEST_SLIDE,
    LONGEST_WALL_MOVE, MOST_BEAD_STRIDES, MOST_DAMPING, MOST_FILL, MOST_MENDED, MOST_MENDING,
    MOST_MOMENTUM, MOST_WET_DAMPING, Model, NEAREST_FRICTION, NO_CLOSING, NO_OVERLAP, OUTLET_DEPTH,
    PARALLEL, PRESSINGS, SAMPLES_PER_SPACING, SHARING, SKIN_FRICTION, SLOP, SMOOTHING, SOFTENING,
    STIFFEST_WAVE, STRIDE, TAUT, TENSION_CONTRAST, TOUCHING, YIELDING,
};

use crate::scene::{Integrator, MOST_LIQUIDS};
use crate::solver::sph::SHADER_CONSTANTS;

/// The most particles in the cells around one. Lavapipe ends a shader's loops after 65,535 rounds
/// without a word, and other drivers have watchdogs, so more than this is reported as a failure.
const MOST_CANDIDATES: u32 = 32_768;

#[derive(Clone)]
pub struct Source {
    constants: String,
    pub layout: Layout,
    /// Text to replace, and its replacement, with which tests prove that they notice a wrong shader.
    #[cfg(test)]
    pub fault: Option<(&'static str, &'static str)>,
}

/// The scene's options, which a renderer's shaders share.
pub fn scene_constants(model: &Model) -> String {
    let Model { liquid, walls, period, vessel, openings, .. } = model;
    let (kernel, solids) = (liquid.kernel, &walls.solids);
    let projection = liquid.projection.unwrap_or_default();
    let tension = liquid.tension.unwrap_or_default();
    let scheme = liquid.scheme.unwrap_or_default();
    let switches = [
        ("CORRECTED", liquid.scheme.is_some()),
        ("SOLVES", liquid.projection.is_some()),
        ("HAS_VESSEL", vessel.is_some()),
        ("FLOODED", liquid.flooded),
        ("PERIODIC", period.repeats().any()),
        ("MOVING_SOLIDS", solids.any_moves()),
        ("HANDLED", model.is_handled),
        ("MESHES", !model.fields.is_empty()),
        ("HAS_SLABS", walls.slab_scale.is_some()),
        ("FRICTION", walls.have_friction),
        ("WET", model.beads.are_wet),
        ("GROWS", openings.bring_more()),
        ("MIXED", liquid.mixture.is_mixed()),
        ("TENSE", liquid.tension.is_some()),
        ("WETTING", walls.have_wetting),
        ("THICK", liquid.implicit.is_some()),
        ("RIDING", openings.regions.iter().any(|it| it.rides.is_some())),
    ];
    let whole_numbers = [
        ("DIMENSIONS", kernel.dimensions as u32),
        ("KERNEL", kernel.kind as u32),
        ("WALL_INTERVALS", walls.table.len() as u32 - 1),
        ("VESSEL", vessel.unwrap_or(0) as u32),
        ("VESSEL_BODY", model.get_vessel_body().map_or(u32::MAX, |it| it as u32)),
        ("SOLIDS", solids.0.len() as u32),
        ("CONTAINERS", solids.containers().count() as u32),
        ("THIN_CONTAINERS", walls.thin_containers as u32),
        ("THIN_OBSTACLES", walls.thin_obstacles as u32),
        ("BODIES", model.bodies.each.len() as u32),
        ("CONTACT_ITERATIONS", model.bodies.iterations),
        ("LARGE_BALLS", model.beads.large.len() as u32),
        ("DAMPERS", model.dampers.len() as u32),
        ("NOZZLES", openings.nozzles.len() as u32),
        ("REGIONS", openings.regions.len() as u32),
        ("LIQUID_BITS", liquid.mixture.bits()),
        ("MOST_LIQUIDS", MOST_LIQUIDS as u32),
        ("SLABS", SLABS as u32),
        ("NODE_ROW", NODE_ROW),
    ];
    let floats = [
        ("RADIUS", kernel.radius),
        ("VALUE_SCALE", kernel.value_scale),
        ("GRADIENT_SCALE", kernel.gradient_scale),
        ("SCHEME_LENGTH", scheme.length.max(1.0)),
        ("SHIFTING_SPREAD", scheme.shifting_spread),
        ("SELF_WEIGHT", scheme.self_weight),
        ("SLOPE_SUM", scheme.slope_sum.max(1e-3)),
        ("BALLISTIC_PRESSURE", BALLISTIC_PRESSURE),
        ("FRACTION_EXPONENT", walls.fraction_exponent),
        ("CORNER_SINE", CORNER_SINE),
        ("CORNER_FRACTION", CORNER_FRACTION),
        ("WALL_REACH", walls.reach),
        ("SPREAD", walls.spread),
        ("SAMPLES_PER_SPACING", SAMPLES_PER_SPACING),
        ("LISTED_WITHIN", walls.listed_within),
        ("DEEPEST_MIDDLE", DEEPEST_MIDDLE),
        ("FELT_RANGE", FELT_RANGE),
        ("SLOPE_RANGE", SLOPE_RANGE),
        ("LEAST_TRUST", LEAST_TRUST),
        ("CLEARANCE", CLEARANCE),
        ("FACING", FACING),
        ("LONGEST_SLIDE", LONGEST_SLIDE),
        ("NEAREST_FRICTION", NEAREST_FRICTION),
        ("LEAST_STIFFNESS", projection.least_stiffness),
        ("MOST_MENDED", MOST_MENDED),
        ("MOST_MENDING", MOST_MENDING),
        ("MOST_MOMENTUM", MOST_MOMENTUM),
        ("STIFFEST_WAVE", STIFFEST_WAVE),
        ("TENSION_CONTRAST", TENSION_CONTRAST),
        ("WALL_STRESS", tension.depth * tension.wall_stress),
        ("FILM_RISE", tension.rise.max(1e-6)),
        ("DRAIN_REACH", DRAIN_REACH),
        ("OUTLET_DEPTH", OUTLET_DEPTH),
        ("YIELDING", YIELDING),
        ("MOST_FILL", MOST_FILL),
        ("ADDED_GAP", ADDED_ROOM.gap),
        ("ADDED_CLEARANCE", ADDED_ROOM.clearance),
        ("SOFTENING", SOFTENING),
        ("RESONANCE", projection.resonance),
        ("DIVERGENCE_TOLERANCE", projection.tolerances[0]),
        ("CHOKING_ERROR", projection.choking_error()),
        ("DENSITY_TOLERANCE", projection.tolerances[1]),
    ];
    let mut constants = switches.map(switch_constant).concat();
    constants.extend(whole_numbers.map(whole_constant));
    constants.extend(floats.iter().chain(SHADER_CONSTANTS).copied().map(float_constant));
    constants
}

/// The same for every scene.
fn body_constants() -> String {
    let whole_numbers = [
        ("BODY_LANES", BODY_LANES),
        ("TALLY_WORDS", TALLY_WORDS as u32),
        ("CONTACTS_PER_FEELER", CONTACTS_PER_FEELER as u32),
        ("HALVINGS", HALVINGS),
        ("SPHERE_SHARES", SPHERE_SHARES),
    ];
    let floats = [
        ("SMOOTHING", SMOOTHING),
        ("CONTACT_MOMENTUM", CONTACT_MOMENTUM),
        ("TOUCHING", TOUCHING),
        ("FLAT", FLAT),
        ("SLOP", SLOP),
        ("LOCKED", LOCKED),
        ("UNSET", Material::UNSET),
        ("LONGEST_WALL_MOVE", LONGEST_WALL_MOVE),
    ];
    let usual = format!(
        "const USUAL_MATERIAL = vec3f{:?};\n",
        <(_, _, _)>::from(material_parts(Material::USUAL))
    );
    whole_numbers.map(whole_constant).concat() + &floats.map(float_constant).concat() + &usual
}

fn bead_constants(beads: &Beads, list_room: u32) -> String {
    let switches = [
        ("LINKED", !beads.links.is_empty()),
        ("GRAVITATING", beads.gravitation.is_some()),
        ("DRAGGED", beads.kinds.iter().any(|it| it.linear_drag + it.quadratic_drag > 0.0)),
        ("IMPLICIT", beads.integrator == Integrator::ImplicitEuler),
        ("ADAPTIVE", beads.integrator == Integrator::Adaptive),
        ("PAIRED", beads.are_paired),
        ("GRIDDED", beads.have_grid()),
        ("HAS_LONERS", !beads.are_paired || beads.kinds.iter().any(|it| !it.is_tangible())),
        ("SPARKLING", beads.kinds.iter().any(|it| it.is_spark())),
    ];
    let whole_numbers = [
        ("BEAD_LIST_ROOM", list_room),
        ("END", END as u32),
        ("LARGE_ROOM", LARGE_ROOM),
        ("PRESSINGS", PRESSINGS),
        ("LONE_ROUNDS", LONE_ROUNDS),
        ("MOST_BEAD_STRIDES", MOST_BEAD_STRIDES),
    ];
    let floats = [
        ("BEARING_OVERLAP", BEARING_OVERLAP),
        ("NO_CLOSING", NO_CLOSING),
        ("NO_OVERLAP", NO_OVERLAP),
        ("PARALLEL", PARALLEL),
        ("MOST_DAMPING", MOST_DAMPING),
        ("TAUT", TAUT),
        ("SHARING", SHARING),
        ("LONGEST_BEAD_MOVE", LONGEST_BEAD_MOVE),
        ("STRIDE", STRIDE),
        ("GRAZING", GRAZING),
        ("SKIN_FRICTION", SKIN_FRICTION),
        ("MOST_WET_DAMPING", MOST_WET_DAMPING),
        ("LEAST_LIFE", LEAST_LIFE),
        ("LEAST_BURST_SPEED", LEAST_BURST_SPEED),
    ];
    switches.map(switch_constant).concat()
        + &whole_numbers.map(whole_constant).concat()
        + &bead_passes::NAMES.map(whole_constant).concat()
        + &floats.map(float_constant).concat()
}

fn switch_constant((name, is_on): (&str, bool)) -> String {
    format!("const {name} = {is_on};\n")
}

fn float_constant((name, value): (&str, f64)) -> String {
    format!("const {name} = {value:?};\n")
}

fn whole_constant((name, value): (&str, u32)) -> String {
    format!("const {name} = {value}u;\n")
}

impl Source {
    pub fn new(model: &Model, layout: Layout) -> Self {
        Self {
            constants: scene_constants(model) + &body_constants(),
            layout,
            #[cfg(test)]
            fault: None,
        }
    }

    /// For the beads' passes, whose `RADIUS` is the reach of their own grid.
    pub(super) fn of_beads(&self, model: &Model) -> Self {
        let (mut seen, (layout, reach)) = (model.clone(), bead_layout(model, self.layout));
        seen.liquid.kernel = reach;
        let mut source = self.clone();
        source.constants = scene_constants(&seen)
            + &body_constants()
            + &bead_constants(&model.beads, layout.list_room);
        Self { layout, ..source }
    }

    pub(super) fn of(&self, pass: &Pass, shaders: &Shaders) -> String {
        let whole_numbers = [
            ("WORKGROUP_SIZE", self.layout.workgroup_size),
            ("SCAN_LANES", SCAN_LANES),
            ("MOST_CANDIDATES", MOST_CANDIDATES),
            ("ROWS_PER_RADIUS", self.layout.grid.cells_per_radius.y),
            ("LIST_ROOM", self.layout.list_room),
        ];
        let constants = whole_numbers.map(whole_constant).concat() + &self.constants;
        // A table that is not bound comes last, and so takes no other's number.
        let tables = pass.tables.iter().enumerate();
        let tables: String = tables.map(|(at, it)| it.text(at, self.layout.textures)).collect();
        let text =
            constants + &tables + &shaders.joined(["prelude"].iter().chain(pass.files).copied());
        #[cfg(test)]
        if let Some((right, wrong)) = self.fault {
            return text.replace(right, wrong);
        }
        text
    }
}
