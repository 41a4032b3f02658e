//! Each dispatch as data: its shader, its buffers and its size.

use super::bead_passes::{Call, Calls};
use super::buffers::Store::{self, *};
use super::tables::{Access, Table};
use crate::physics::{Effort, Model, Purpose, Stage};

pub const SCAN_LANES: u32 = 128;
pub const BODY_LANES: u32 = 64;

/// What one invocation handles.
#[derive(Clone, Copy)]
pub enum Over {
    /// One item of this buffer.
    Each(Store),
    /// Four slots, in workgroups of `SCAN_LANES`.
    Scanned,
    /// A word of a set of solids.
    ListedWords,
    OneWorkgroup,
}

pub struct Pass {
    pub name: &'static str,
    /// Joined after the constants and the prelude.
    pub files: &'static [&'static str],
    /// Bound in this order, and then `writes`.
    pub reads: &'static [Store],
    pub writes: &'static [Store],
    pub tables: &'static [Access],
    pub over: Over,
}

/// All the geometry, and then these files.
macro_rules! geometry {
    ($($path:literal),*) => {
        &["geometry/shape", "geometry/field", "geometry/slabs", "geometry/solids", $($path),*]
    };
}

/// All the physics, and then these files.
macro_rules! physics {
    ($($path:literal),*) => {
        geometry!["physics/kernel", "physics/liquid", "physics/walls", $($path),*]
    };
}

/// The physics, a sweep over the listed neighbours, the loads on bodies, and then these files.
macro_rules! sweeping {
    ($($path:literal),*) => {
        sweeping_alone!["bodies/body", "bodies/seen", "bodies/tally", "bodies/loads", $($path),*]
    };
}

/// For a sweep that puts no load on bodies.
macro_rules! sweeping_alone {
    ($($path:literal),*) => {
        physics!["grid/cells", "grid/rows", "grid/lists", "grid/sweep", $($path),*]
    };
}

/// A sort borrows buffers whose contents the step no longer needs.
const RANKS: Store = DensityOffsets;
const SPARE_MOTIONS: Store = Changes;
pub const FINGERPRINTS: Store = Changes;

const POSITIONS: Access = Access::get(Table::Positions, "positions");

const PRESSED: Access = Access::get(Table::Spare, "pressed");
const SET_PATHS: Access = Access::set(Table::Paths, "paths");

/// Over each particle, with nothing bound.
pub const PLAIN: Pass =
    Pass { name: "", files: &[], reads: &[], writes: &[], tables: &[], over: Over::Each(Places) };

/// Without bodies, only the middle two run.
const SOLIDS: [Pass; 4] = [
    Pass {
        name: "move",
        files: geometry!(
            "bodies/body",
            "bodies/tally",
            "bodies/command",
            "bodies/contact",
            "bodies/impulse",
            "bodies/move"
        ),
        reads: &[Builds, Touching],
        writes: &[Bodies, Contacts, Control],
        over: Over::OneWorkgroup,
        ..PLAIN
    },
    Pass {
        name: "place",
        files: geometry!("bodies/body", "bodies/boxes", "bodies/place"),
        reads: &[Builds, Bodies],
        writes: &[Posed, Boxes],
        over: Over::Each(Posed),
        ..PLAIN
    },
    Pass {
        name: "list",
        files: geometry!("bodies/boxes", "bodies/list"),
        reads: &[Boxes],
        writes: &[Neighbours, Slabs],
        over: Over::ListedWords,
        ..PLAIN
    },
    Pass {
        name: "touch",
        files: geometry!(
            "bodies/body",
            "bodies/seen",
            "bodies/tally",
            "bodies/boxes",
            "bodies/contact",
            "bodies/feel",
            "bodies/touch"
        ),
        reads: &[Feelers, Neighbours],
        writes: &[Contacts, Touching, Control],
        over: Over::Each(Feelers),
        ..PLAIN
    },
];

pub const SORT: [Pass; 6] = [
    Pass {
        name: "count",
        files: &["grid/cells", "grid/count"],
        reads: &[Places],
        writes: &[Counts, RANKS],
        ..PLAIN
    },
    Pass {
        name: "scan_blocks",
        files: &["grid/scan", "grid/scan_blocks"],
        writes: &[Counts, BlockSums],
        over: Over::Scanned,
        ..PLAIN
    },
    Pass {
        name: "scan_totals",
        files: &["grid/scan", "grid/scan_totals"],
        writes: &[BlockSums],
        over: Over::OneWorkgroup,
        ..PLAIN
    },
    Pass {
        name: "starts",
        files: &["grid/starts"],
        reads: &[BlockSums],
        writes: &[Counts, Starts],
        over: Over::Each(Counts),
        ..PLAIN
    },
    Pass {
        name: "scatter",
        files: &["grid/cells", "grid/no_attributes", "grid/scatter"],
        reads: &[Places, Motions, RANKS, Starts],
        writes: &[SPARE_MOTIONS],
        tables: &[Access::set(Table::Spare, "spare_places").of_bits()],
        ..PLAIN
    },
    Pass {
        name: "order",
        files: &["grid/cells", "grid/no_attributes", "grid/order"],
        reads: &[SPARE_MOTIONS, Starts],
        writes: &[Places, Motions],
        tables: &[
            Access::get(Table::Spare, "spare_places").of_bits(),
            Access::set(Table::Positions, "positions").of_bits(),
        ],
        ..PLAIN
    },
];

const DENSITY: Pass = Pass {
    name: "density",
    files: physics!(
        "grid/cells",
        "grid/rows",
        "grid/lists",
        "grid/search",
        "physics/openings",
        "step/density"
    ),
    reads: &[Starts, Motions],
    writes: &[DensityOffsets, Lists, Control],
    tables: &[POSITIONS, Access::set(Table::Spare, "pressed")],
    ..PLAIN
};

const TERMS: Access = Access::get(Table::Spare, "terms");

/// The corrected scheme's versions of the sort's last two passes.
const SORT_END: [Pass; 2] = [
    Pass {
        files: &["grid/cells", "sph/scatter", "grid/scatter"],
        writes: &[SPARE_MOTIONS, Shifts],
        ..SORT[4]
    },
    Pass {
        files: &["grid/cells", "sph/order", "grid/order"],
        writes: &[Places, Motions, Shifts],
        tables: &[
            Access::get(Table::Spare, "spare_places").of_bits(),
            Access::set(Table::Paths, "velocities"),
            Access::set(Table::Positions, "positions").of_bits(),
        ],
        ..SORT[5]
    },
];

const GRADIENTS: [Pass; 2] = [
    Pass {
        name: "neighbor_list",
        files: &["grid/cells", "grid/rows", "grid/lists", "grid/search", "sph/list"],
        reads: &[Starts],
        writes: &[Lists, Control],
        tables: &[POSITIONS],
        ..PLAIN
    },
    Pass {
        name: "gradients",
        files: sweeping_alone!(
            "bodies/body",
            "bodies/seen",
            "physics/openings",
            "sph/matrix",
            "sph/terms",
            "sph/faces",
            "sph/boundary",
            "sph/gradients"
        ),
        reads: &[Starts, Lists],
        writes: &[Motions, DensityOffsets, Shifts],
        tables: &[
            POSITIONS,
            Access::get(Table::Paths, "velocities"),
            Access::set(Table::Spare, "terms").of_bits(),
        ],
        ..PLAIN
    },
];

const CORRECTED_TENSION: [Pass; 2] = [
    Pass {
        name: "normals",
        files: sweeping_alone!("sph/normals"),
        reads: &[Starts, Lists],
        writes: &[Control],
        tables: &[POSITIONS, Access::set(Table::Paths, "surfaces")],
        ..PLAIN
    },
    Pass {
        name: "curvature",
        files: sweeping_alone!("sph/matrix", "sph/terms", "sph/curvature"),
        reads: &[Starts, Lists],
        writes: &[Changes, Control],
        tables: &[POSITIONS, Access::get(Table::Paths, "surfaces")],
        ..PLAIN
    },
];

/// The second runs only if there are surface points.
const CORRECTED_FORCES: [Pass; 2] = [
    Pass {
        name: "forces",
        files: sweeping_alone!(
            "bodies/body",
            "bodies/seen",
            "bodies/tally",
            "physics/damper",
            "physics/hand",
            "physics/external",
            "sph/matrix",
            "sph/terms",
            "sph/faces",
            "sph/boundary",
            "sph/forces"
        ),
        reads: &[Starts, Lists, Motions],
        writes: &[Changes, Control, Shifts],
        tables: &[POSITIONS, TERMS],
        ..PLAIN
    },
    Pass {
        name: "surface_loads",
        files: physics!(
            "grid/cells",
            "grid/rows",
            "bodies/body",
            "bodies/seen",
            "bodies/tally",
            "sph/loads"
        ),
        reads: &[Starts, SurfacePoints],
        writes: &[Control],
        tables: &[POSITIONS, TERMS],
        over: Over::Each(SurfacePoints),
    },
];

const TENSION: [Pass; 2] = [
    Pass {
        name: "offer",
        files: sweeping_alone!("tension/offer"),
        reads: &[Starts, Lists],
        tables: &[POSITIONS, Access::set(Table::Paths, "offers")],
        ..PLAIN
    },
    Pass {
        name: "take",
        files: sweeping_alone!("tension/take"),
        reads: &[Starts, Lists],
        writes: &[Changes],
        tables: &[POSITIONS, Access::get(Table::Paths, "offers")],
        ..PLAIN
    },
];

const FORCES: Pass = Pass {
    name: "forces",
    files: sweeping!(
        "physics/contact",
        "physics/damper",
        "physics/hand",
        "physics/external",
        "physics/openings",
        "step/forces",
        "step/plain_walls"
    ),
    reads: &[Starts, Lists],
    writes: &[Changes, Control],
    tables: &[POSITIONS, PRESSED],
    ..PLAIN
};

const FORCES_TO_SOLVE: Pass = Pass {
    files: sweeping!(
        "physics/contact",
        "physics/damper",
        "physics/hand",
        "physics/external",
        "physics/openings",
        "physics/projection",
        "step/forces",
        "step/prepare"
    ),
    writes: &[Changes, Control, Solving],
    tables: &[POSITIONS, PRESSED, SET_PATHS],
    ..FORCES
};

const RELAX: Pass = Pass {
    name: "relax",
    files: sweeping_alone!("thick/relaxing", "thick/relax"),
    reads: &[Starts, Lists, Changes],
    writes: &[Relaxing],
    tables: &[POSITIONS, Access::get(Table::Paths, "guesses"), Access::set(Table::Guesses, "next")],
    ..PLAIN
};

/// The first, the two that take turns, and the last.
const VISCOSITY: [Pass; 4] = [
    Pass {
        name: "begin",
        files: sweeping_alone!("physics/contact", "thick/relaxing", "thick/begin"),
        reads: &[Starts, Lists, Changes],
        writes: &[Relaxing],
        tables: &[POSITIONS, Access::set(Table::Paths, "next")],
        ..PLAIN
    },
    RELAX,
    Pass {
        name: "relax_back",
        tables: &[
            POSITIONS,
            Access::get(Table::Guesses, "guesses"),
            Access::set(Table::Paths, "next"),
        ],
        ..RELAX
    },
    Pass {
        name: "accept",
        files: physics!(
            "bodies/body",
            "bodies/seen",
            "bodies/tally",
            "bodies/loads",
            "physics/contact",
            "physics/projection",
            "thick/accept"
        ),
        reads: &[Starts, Places, Motions],
        writes: &[Changes, Control],
        tables: &[Access::get(Table::Guesses, "guesses"), SET_PATHS],
        ..PLAIN
    },
];

const ITERATION: [Pass; 2] = [
    Pass {
        name: "correct",
        files: sweeping!("physics/projection", "step/correct"),
        reads: &[Starts, Lists, DensityOffsets],
        writes: &[Solving, Control],
        tables: &[
            POSITIONS,
            Access::get(Table::Paths, "paths"),
            Access::set(Table::Spare, "changed"),
        ],
        ..PLAIN
    },
    Pass {
        name: "push",
        files: sweeping!("physics/projection", "step/push"),
        reads: &[Starts, Lists, Solving],
        writes: &[Motions, Changes, Control],
        tables: &[Access::get(Table::Spare, "positions"), SET_PATHS],
        ..PLAIN
    },
];

const POUR: [Pass; 2] = [
    Pass {
        name: "survey",
        files: physics!(
            "grid/cells",
            "grid/rows",
            "physics/openings",
            "pour/born",
            "pour/site",
            "pour/survey"
        ),
        reads: &[Sites, Places, Starts],
        writes: &[Verdicts],
        over: Over::Each(Sites),
        ..PLAIN
    },
    Pass {
        name: "fill",
        files: geometry!("grid/scan", "physics/openings", "pour/born", "pour/site", "pour/fill"),
        reads: &[Sites, Starts, Verdicts],
        writes: &[Places, Motions, Control],
        over: Over::OneWorkgroup,
        ..PLAIN
    },
];

pub const ADD: [Pass; 2] = [
    Pass {
        name: "admit",
        files: physics!("grid/cells", "grid/rows", "pour/born", "edit/arrivals", "pour/survey"),
        reads: &[Arrivals, Places, Starts],
        writes: &[Admissions],
        over: Over::Each(Admissions),
        ..PLAIN
    },
    Pass {
        name: "add",
        files: &["grid/scan", "pour/born", "edit/arrivals", "pour/fill"],
        reads: &[Arrivals, Starts, Admissions],
        ..POUR[1]
    },
];

pub const CHANGE: [Pass; 1] = [Pass {
    name: "change",
    files: &["edit/change"],
    reads: &[Change],
    writes: &[Places, Motions],
    ..PLAIN
}];

const INTEGRATE: Pass = Pass {
    name: "integrate",
    files: geometry!(
        "bodies/body",
        "bodies/seen",
        "bodies/tally",
        "physics/openings",
        "step/integrate"
    ),
    reads: &[Changes, Shifts, Starts, DensityOffsets],
    writes: &[Places, Motions, Control],
    ..PLAIN
};

pub const TOTALS: Pass = Pass {
    name: "totals",
    files: &["step/totals"],
    reads: &[Places, Motions, DensityOffsets, Changes, Starts, Shifts],
    writes: &[Partials, Control],
    over: Over::Each(Partials),
    ..PLAIN
};

/// It must run between `Sort` and `Forces`.
pub const NEIGHBOURS: Pass = Pass {
    name: "neighbours",
    files: &["grid/cells", "grid/rows", "grid/neighbours"],
    reads: &[Places, Starts],
    writes: &[FINGERPRINTS],
    ..PLAIN
};

pub const FITS: Pass = Pass {
    name: "fits",
    files: physics!("grid/cells", "grid/rows", "probes/fits"),
    reads: &[Places, Motions, DensityOffsets, Changes, Starts, Points],
    writes: &[Fits],
    over: Over::Each(Fits),
    ..PLAIN
};

const SUMS: Pass = Pass {
    name: "sums",
    files: physics!("physics/contact", "probes/summed_load", "probes/sums"),
    reads: &[Places, Motions, DensityOffsets, Changes, Starts, Sums],
    writes: &[Halves],
    over: Over::Each(Halves),
    ..PLAIN
};

const CORRECTED_SUMS: Pass = Pass {
    files: physics!(
        "bodies/body",
        "bodies/seen",
        "physics/damper",
        "physics/hand",
        "physics/external",
        "sph/faces",
        "sph/boundary",
        "sph/probe_load",
        "probes/sums"
    ),
    ..SUMS
};

pub fn get_sums_pass(model: &Model) -> &'static Pass {
    if model.liquid.scheme.is_some() { &CORRECTED_SUMS } else { &SUMS }
}

impl Pass {
    /// It writes a buffer that the other passes have as a uniform.
    pub fn writes_solids(&self) -> bool {
        self.writes.iter().any(|store| matches!(store, Bodies | Posed | Slabs))
    }
}

fn of_stage(stage: Stage, model: &Model) -> Vec<&'static Pass> {
    let liquid = &model.liquid;
    let (before, own): (&[Pass], &[Pass]) = match stage {
        Stage::Solids if model.bodies.any() => (&[], &SOLIDS),
        Stage::Solids => (&[], &SOLIDS[1..3]),
        Stage::Beads => (&[], &[]),
        Stage::Sort if liquid.scheme.is_some() => (&SORT[..4], &SORT_END),
        Stage::Sort => (&[], &SORT),
        Stage::Density if liquid.scheme.is_some() => (&[], &GRADIENTS),
        Stage::Density => (&[], &[DENSITY]),
        Stage::Forces => (
            match (liquid.tension, liquid.scheme) {
                (None, _) => &[],
                (Some(_), Some(_)) => &CORRECTED_TENSION,
                (Some(_), None) => &TENSION,
            },
            match (liquid.scheme, liquid.projection) {
                (Some(_), _) if model.bodies.surface_points.is_empty() => &CORRECTED_FORCES[..1],
                (Some(_), _) => &CORRECTED_FORCES,
                (None, Some(_)) => &[FORCES_TO_SOLVE],
                (None, None) => &[FORCES],
            },
        ),
        Stage::Viscosity => {
            let sweeps = 0..liquid.implicit.map_or(0, |it| it.sweeps as usize);
            let places = [0].into_iter().chain(sweeps.map(|it| 1 + it % 2)).chain([3]);
            return places.map(|place| &VISCOSITY[place]).collect();
        }
        Stage::Pressure => (&[], &ITERATION),
        Stage::Integrate if model.openings.nozzles.is_empty() => (&[], &[INTEGRATE]),
        Stage::Integrate => (&POUR, &[INTEGRATE]),
    };
    before.iter().chain(own).collect()
}

/// With all the iterations that `effort` allows.
pub fn of_stages(
    stages: &[Stage],
    (model, beads): (&Model, &Calls),
    effort: Effort,
    purpose: Purpose,
) -> Vec<Call> {
    let repeats = |stage| if stage == Stage::Pressure { effort.most.iter().sum() } else { 1 };
    let each = stages.iter().flat_map(|&stage| (0..repeats(stage)).map(move |_| stage));
    let of_beads = |stage| match stage {
        Stage::Beads if purpose == Purpose::Flow => beads.of_step(),
        Stage::Forces => beads.wet.clone(),
        _ => Vec::new(),
    };
    each.flat_map(|stage| {
        of_beads(stage).into_iter().chain(of_stage(stage, model).into_iter().map(Call::from))
    })
    .collect()
}

/// Each once, but for the beads'.
pub fn of_step(model: &Model) -> impl Iterator<Item = &'static Pass> {
    let mut seen = std::collections::HashSet::new();
    let all = Stage::of_step(model).into_iter().flat_map(|stage| of_stage(stage, model));
    all.filter(move |pass| seen.insert(pass.name))
}

pub fn dispatches_per_step(model: &Model, effort: Effort) -> usize {
    of_stages(&Stage::of_step(model), (model, &Calls::new(model)), effort, Purpose::Flow).len()
}
