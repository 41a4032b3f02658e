//! The keys of a scene file: those of the liquid and of the scene as a whole.

pub use super::key::Keys;
use super::key::Kind::*;
use super::key::{CELLS, FILE, Key, NAME, REQUIRED, TIME, ZERO, key, keys};
pub use super::keys_of_mechanics::*;
pub use super::keys_of_solids::*;
use super::{Integrator, KernelKind, Look, Method, Quantity, ViscosityMethod};
use crate::geometry::MOST_SOLIDS;

/// The keys of the top level that take lists of tables, in the order in which they are written.
pub const LISTS: [&str; 14] = [
    "solid", "fluid", "emitter", "drain", "thruster", "damper", "ball", "rope", "cloth", "jelly",
    "spring", "burst", "stream", "probe",
];

/// Of the list with this key.
pub fn most_tables(list: &str) -> usize {
    match list {
        // Each particle looks at each of them.
        "emitter" | "drain" | "damper" => 16,
        "solid" => MOST_SOLIDS,
        // Seeding compares each with all the others.
        "fluid" => 256,
        "ball" | "spring" => 16_384,
        _ => 1024,
    }
}

const MATERIALS: &[&str] = &["water", "oil", "honey", "mercury"];
const MATERIAL: Key =
    key("material", Choice(MATERIALS), "", "", "gives [the next four](pouring.md#liquids)");
const DENSITY: Key = key("density", Number, "kg/m³", "`1000`", "at rest");
const VISCOSITY: Key = key("kinematic_viscosity", Number, "m²/s", "`1e-6`", "Pa s over kg/m³");
const TENSION: Key = key("surface_tension", Number, "N/m", "`0`", "against air");
const TINT: Key = key("color", Color, "", "that of water, and then others", "as in `\"#c03060\"`");
const OPENS: Key = key("start", Number, "s", "`0`", "when it opens");
const CLOSES: Key = key("stop", Number, "s", "never", "when it closes");
const RIDES: Key = key("rides", Text, "", "", "the name of a solid that it moves and turns with");

pub const TOP: Keys = keys! { "the top level (above the first [section])":
    key("dimensions", Whole, "", "`3`", "2 or 3");
    key("duration", Number, "s", "`4`", "simulated time of `malja run`");
    key("gravity", Vector, "m/s²", "9.81 downwards", "on all");
    key("seed", Whole, "", "`1`",
        "of balls and sparks at random, and of the disorder that `malja compare` adds");
    key("solver", Table(&SOLVER), "", "", "the resolution and the method");
    key("domain", Table(&DOMAIN), "", "", "where things are removed, or come round again");
    key("solid", List(&Table(&SOLID)), "", "", "walls, vessels and bodies");
    key("fluid", List(&Table(&FLUID)), "", "", "liquid at the start");
    key("emitter", List(&Table(&EMITTER)), "", "", "taps and jets");
    key("drain", List(&Table(&DRAIN)), "", "", "outlets");
    key("thruster", List(&Table(&THRUSTER)), "", "", "engines on bodies");
    key("damper", List(&Table(&DAMPER)), "", "", "beaches that swallow waves");
    key("ball", List(&Table(&BALL)), "", "", "hard balls");
    key("spring", List(&Table(&SPRING)), "", "", "between balls and points");
    key("rope", List(&Table(&ROPE)), "", "", "chains of nodes");
    key("cloth", List(&Table(&CLOTH)), "", "", "sheets of nodes");
    key("jelly", List(&Table(&JELLY)), "", "", "soft bodies");
    key("burst", List(&Table(&BURST)), "", "", "sparks, all at once");
    key("stream", List(&Table(&STREAM)), "", "", "sparks, one after the other");
    key("medium", Table(&MEDIUM), "", "a vacuum", "the air around balls, nets and sparks");
    key("gravitation", Table(&GRAVITATION), "", "", "with it, each ball pulls on all");
    key("probe", List(&Table(&PROBE)), "", "", "the columns of `probes.csv`");
    key("output", Table(&OUTPUT), "", "", "what a run writes");
    key("camera", Table(&CAMERA), "", "", "how it is seen; this never changes the flow");
};

pub const SOLVER: Keys = keys! { "[solver]":
    key("particles", Count, "", "30000; 5000 in 2D",
        "about this many; `\"30k\"` and `\"1.5M\"` work too");
    key("spacing", Number, "m", "from `particles`",
        "between particles; give this or `particles`, not both");
    key("quality", Choice(&QUALITIES), "", "`\"accurate\"`",
        "a set of defaults for the keys below");
    key("method", Choice(&Method::NAMES), "", "`\"wcsph\"`",
        "weakly compressible, or solving for the pressure");
    key("integrator", Choice(&Integrator::NAMES), "", "`\"verlet\"`",
        "of [balls, springs, cloth and sparks](mechanics.md#integrators)");
    key("tolerance", Number, "m/s", "1e-5 of the mean diameter, each second",
        "the error that `adaptive` may add");
    key("kernel", Choice(&KernelKind::NAMES), "", "`\"wendland-c2\"`", "the smoothing function");
    key("support", Number, "spacings", "`2.4`, or 2.6 in 2D; see [the other cases](scenes.md#solver)",
        "the kernel's radius, from 1.5 to 4; with continuity it is raised to at least two thirds of the default");
    key("compression", Number, "", "`0.01`",
        "the most mean compression wanted, from 1e-5 to 0.1; sets the sound speed, or the tolerance of the solves");
    key("artificial_viscosity", Number, "", "`0.08`; fast: 0.05",
        "α. With continuity it damps only what deviates from a linear flow; with summation it is Monaghan's, and supplies what the liquid's own viscosity lacks.");
    key("viscosity_method", Choice(&ViscosityMethod::NAMES), "", "`\"auto\"`",
        "see [thick liquids](pouring.md#thick-liquids)");
    key("capacity", Count, "", "what is seeded and poured",
        "[the most particles that live at once](pouring.md#counts); a program needs it to [add some](library.md#changing-things), and without emitters it can raise the sound speed");
    key("top_speed", Number, "m/s", "that of a fall through the scene",
        "the speed that the liquid must bear when [a program pushes it or steers solids](library.md#changing-things); more shortens the step");
    key("density_method", Choice(&DENSITY_METHODS), "", "`\"continuity\"`; fast, dfsph and [some contact angles](pouring.md#surface-tension): summation",
        "continuity is [the corrected scheme](method.md#the-corrected-scheme); summation is classic SPH");
    key("density_diffusion", Number, "", "`0.1`",
        "δ, with continuity. Above 0.1 it shortens the step.");
    key("shifting", Number, "", "`1`; summation: 0",
        "with continuity: a factor on the rate at which particles even out their spacing");
    key("sound_speed", Number, "m/s", "follows the flow", "in the heaviest liquid; giving it, `cfl` or `time_step` fixes it");
    key("cfl", Number, "kernel radii", "derived",
        "that sound travels in a step; with `dfsph`, that the fastest particle does");
    key("time_step", Number, "s", "derived",
        "shortened to divide a frame; wins over `cfl`, and keeps the step fixed");
};

pub const DOMAIN: Keys = keys! { "[domain]":
    key("min", Vector, "m", "twice the scene's size away",
        "what leaves the box is removed and counted");
    key("max", Vector, "m", "as far, and open above", "its other corner");
    key("periodic", List(&Switch), "", "none",
        "for each axis, whether [it comes round again](scenes.md#domain)");
};

pub const OUTPUT: Keys = keys! { "[output]":
    key("fps", Number, "1/s", "`60`",
        "frames to a simulated second. A whole number of steps fills a frame, so this can shorten the step.");
    key("probe_rate", Number, "1/s", "that of `fps`", "probe samples to a simulated second");
    key("format", Either(&[Text, List(&Text)]), "", "`\"vtu\"`",
        "[the frames](outputs.md#frames): any of `vtu`, `ply`, `csv` and `surface`, with commas or as a list; or `none`");
};

pub const FLUID: Keys = keys! { "[[fluid]]":
    NAME;
    key("shape", Table(&SHAPE), "", REQUIRED, "any but a plane; its free part is filled");
    MATERIAL;
    DENSITY;
    VISCOSITY;
    TENSION;
    TINT;
    key("velocity", Vector, "m/s", ZERO, "at the start");
    key("connected_to", Vector, "m", "",
        "fill only what can be reached from this point, such as the inside of a cup");
};

pub const EMITTER: Keys = keys! { "[[emitter]]":
    NAME;
    key("position", Vector, "m", REQUIRED, "the middle of its mouth");
    key("velocity", Vector, "m/s", REQUIRED, "of the jet; the mouth is square to it");
    key("radius", Number, "m", "", "of a round mouth; in 2D, half its width");
    key("size", Either(&[Number, List(&Number)]), "m", "",
        "in place of `radius`: the two sides of a rectangular mouth; in 2D, its width");
    key("across", Vector, "", "level; x for an upright jet", "the direction of the first side");
    key("speed", Table(&SPEED), "", "that of `velocity`",
        "over time: linear between the rows, and held beyond them");
    OPENS;
    CLOSES;
    key("rides", Text, "", "",
        "the name of a solid that it moves and turns with, and whose velocity it adds");
    key("material", Choice(MATERIALS), "", "the scene's first liquid",
        "gives [the next four](pouring.md#liquids)");
    key("density", Number, "kg/m³", "that liquid's", "at rest");
    key("kinematic_viscosity", Number, "m²/s", "that liquid's", "Pa s over kg/m³");
    key("surface_tension", Number, "N/m", "that liquid's", "against air");
    TINT;
};

pub const SPEED: Keys = keys! { "an emitter's `speed`":
    FILE;
    key("rows", List(&Either(&[Table(&SPEED_COLUMNS), CELLS])), "", "",
        "in place of `file`: tables, or the headers and then lists of numbers");
};

pub const SPEED_COLUMNS: Keys = keys! { "the columns of an emitter's `speed`":
    TIME;
    key("speed", Number, "m/s", "", "of the jet");
};

pub const DRAIN: Keys = keys! { "[[drain]]":
    NAME;
    key("shape", Table(&SHAPE), "", REQUIRED, "any; a plane takes all behind it");
    OPENS;
    CLOSES;
    RIDES;
};

pub const DAMPER: Keys = keys! { "[[damper]]":
    NAME;
    key("shape", Table(&SHAPE), "", REQUIRED,
        "any but a plane; make it at least as long as the waves, and let it reach above them");
    key("rate", Number, "1/s", "√(2πg / L), where L is the depth over which it sets in",
        "the most by which it slows the liquid");
};

pub const PROBE: Keys = keys! { "[[probe]]":
    key("name", Text, "", "its kind and number, as `level2`",
        "[its columns](scenes.md#probe) begin with it");
    key("pressure", Table(&POINT), "", "",
        "gauge pressure in Pa; give one of this and the next eight");
    key("velocity", Table(&POINT), "", "", "of the liquid");
    key("level", Table(&POINT), "", "", "the depth of the liquid above the point");
    key("volume", Table(&VOLUME), "", "", "of the liquid in a shape");
    key("front", Table(&FRONT), "", "", "how far the liquid has got");
    key("force", Table(&FORCE), "", "", "of the liquid on a solid, and its torque");
    key("track", Table(&TRACK), "", "", "the path of a solid or a ball");
    key("landing", Table(&LANDING), "", "", "a body's touchdown");
    key("pins", Table(&PINS), "", "", "the force on pins");
    RIDES;
};

pub const POINT: Keys = keys! { "a probe's `pressure`, `velocity` or `level`":
    key("at", Vector, "m", REQUIRED, "at the start");
};

pub const VOLUME: Keys = keys! { "a probe's `volume`":
    key("in", Table(&SHAPE), "", REQUIRED, "any");
};

pub const FRONT: Keys = keys! { "a probe's `front`":
    key("along", Vector, "", REQUIRED, "the direction in which it is measured, from the origin");
};

pub const FORCE: Keys = keys! { "a probe's `force`":
    key("on", Text, "", REQUIRED, "the name of a solid; its parts count too");
    key("about", Vector, "m", "the shape's centre, which moves with it", "the point of the torque");
};

pub const TRACK: Keys = keys! { "a probe's `track`":
    key("solid", Text, "", "", "its name");
    key("ball", Either(&[Text, Whole]), "", "", "in place of `solid`: its name or id");
};

pub const LANDING: Keys = keys! { "a probe's `landing`":
    key("solid", Text, "", REQUIRED, "the name of a free body");
    key("soft_speed", Number, "m/s", "`2`", "a faster touch is a crash");
    key("soft_tilt_deg", Number, "°", "`20`", "and so is one that is tilted more");
};

pub const PINS: Keys = keys! { "a probe's `pins`":
    key("of", Text, "", REQUIRED, "the name of something pinned");
};

pub const CAMERA: Keys = keys! { "[camera]":
    key("position", Vector, "m", "in front and above, where the whole scene shows",
        "of the eye; 3D only");
    key("look_at", Vector, "m", "the middle of the scene", "the middle of the picture");
    key("field_of_view_deg", Number, "°", "`32`", "from bottom to top, 5 to 90; 3D only");
    key("zoom", Number, "", "`1`", "divides the distance");
    key("look", Choice(&Look::NAMES), "", "`\"water\"`, or spheres if a colour key is given",
        "of [the liquid](pictures.md#the-looks)");
    key("color_by", Choice(&Quantity::NAMES), "", "speed", "for spheres");
    key("color_range", List(&Number), "SI", "what the scene is likely to reach",
        "the two ends of the legend; values beyond have the ends' colours");
    key("cut", Table(&CUT), "", "", "a plane that hides some of the liquid");
    key("center_of_mass", Switch, "", "on in a window, off in pictures",
        "a red marker with its trail");
    key("trails", Number, "s", "2 with fewer than nine balls, else 0",
        "of its path that each ball trails");
    key("liquid_resolution", Number, "", "1 in pictures; in a window, what keeps it under 1.1 million pixels, or 130,000 on a software adapter",
        "the part of the picture's resolution at which water and glass are drawn, 0.1 to 1");
};

pub const CUT: Keys = keys! { "the camera's `cut`":
    key("point", Vector, "m", REQUIRED, "on the plane");
    key("normal", Vector, "", REQUIRED, "the liquid on this side is not drawn");
};

/// All but the columns of tables, in the order of the docs.
pub const ALL: [&Keys; 43] = [
    &TOP,
    &SOLVER,
    &DOMAIN,
    &OUTPUT,
    &SOLID,
    &SHAPE,
    &BOX,
    &SPHERE,
    &CYLINDER,
    &BOWL,
    &PLANE,
    &MESH,
    &MOTION,
    &OSCILLATE,
    &SPIN,
    &TABLE,
    &FREE,
    &THRUSTER,
    &THROTTLE,
    &FLUID,
    &EMITTER,
    &SPEED,
    &DRAIN,
    &DAMPER,
    &BALL,
    &SPRING,
    &ROPE,
    &CLOTH,
    &JELLY,
    &BURST,
    &STREAM,
    &MEDIUM,
    &GRAVITATION,
    &PROBE,
    &POINT,
    &VOLUME,
    &FRONT,
    &FORCE,
    &TRACK,
    &LANDING,
    &PINS,
    &CAMERA,
    &CUT,
];

pub const QUALITIES: [&str; 2] = ["fast", "accurate"];

pub const DENSITY_METHODS: [&str; 2] = ["summation", "continuity"];
