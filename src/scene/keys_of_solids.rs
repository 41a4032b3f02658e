//! The keys of solids, with their shapes, motions and thrusters.

use super::key::Kind::*;
use super::key::{CELLS, FILE, Key, Keys, NAME, REQUIRED, TIME, ZERO, key, keys};

const ROTATION: Key = key("rotation_deg", Angles, "°", ZERO, "about its centre");
const THICKNESS: Key =
    key("thickness", Number, "m", "", "makes a hollow shell around these measures");
const OPEN_TOP: Key = key("open_top", Switch, "", "`false`", "a shell or a container has no lid");
const CENTER: Key = key("center", Vector, "m", REQUIRED, "of the sphere");
const PIVOT: Key = key(
    "pivot",
    Vector,
    "m",
    "the shape's centre",
    "what it turns about, where that is at the start",
);
const START: Key = key("start", Number, "s", "`0`", "when it begins");
const STOP: Key = key("stop", Number, "s", "never", "from then on it holds its pose");
const RAMP: Key = key("ramp", Number, "s", "`0`", "in which it eases in, and out");

pub const SOLID: Keys = keys! { "[[solid]]":
    NAME;
    key("container", Switch, "", "`false`", "all outside the shape is solid");
    key("shape", Table(&SHAPE), "", REQUIRED, "where it is at the start");
    key("no_slip", Switch, "", "`false`, unless the wall slides",
        "the liquid sticks to the wall, with its effective viscosity");
    key("surface_velocity", Vector, "m/s", "none",
        "the wall slides in place, as a lid or a belt does. Only the part along the surface counts.");
    key("contact_angle_deg", Number, "°", "`90`",
        "for liquids with [surface tension](pouring.md#surface-tension)");
    key("motion", Table(&MOTION), "", "it stands still", "given in advance, or free");
    key("steered", Switch, "", "`false`",
        "in place of `motion`: [a program moves it](library.md#changing-things)");
    key("part_of", Text, "", "", "the name of a solid that it moves with, or makes a body with");
    key("restitution", Number, "", "0.2 against bodies, 0.8 against balls",
        "parting speed over closing speed, 0 to 1");
    key("static_friction", Number, "", "0.6 against bodies and nets, 0 against balls",
        "holds up to this part of the normal force");
    key("kinetic_friction", Number, "", "0.5 against bodies and nets, 0 against balls",
        "while it slides. If only one friction is given, that is both.");
    key("tangential_loss", Number, "", "`0`",
        "the part of its speed along the solid that a ball loses at each bounce, after friction");
    key("color", Color, "", "clay", "as in `\"#d9a441\"`");
    key("glass", Switch, "", "on for a container, and for a shell without a `color`",
        "it is drawn clear");
};

pub const SHAPE: Keys = keys! { "`shape`":
    key("box", Table(&BOX), "", "", "give one of these six");
    key("sphere", Table(&SPHERE), "", "", "a disc in 2D");
    key("cylinder", Table(&CYLINDER), "", "", "a rectangle in 2D");
    key("bowl", Table(&BOWL), "", "", "the lower half of a spherical shell");
    key("plane", Table(&PLANE), "", "", "solid behind it");
    key("mesh", Table(&MESH), "", "", "from [an STL or OBJ file](meshes.md)");
};

pub const BOX: Keys = keys! { "`shape.box`":
    key("min", Vector, "m", REQUIRED, "a corner");
    key("max", Vector, "m", REQUIRED, "the opposite one");
    ROTATION;
    THICKNESS;
    OPEN_TOP;
};

pub const SPHERE: Keys = keys! { "`shape.sphere`":
    CENTER;
    key("radius", Number, "m", REQUIRED, "of a shell, the inner one");
    ROTATION;
    THICKNESS;
    OPEN_TOP;
};

pub const CYLINDER: Keys = keys! { "`shape.cylinder`":
    key("base", Vector, "m", REQUIRED, "the centre of one end");
    key("radius", Number, "m", REQUIRED, "of a shell, the inner one");
    key("height", Number, "m", REQUIRED, "along the axis");
    key("axis", Vector, "", "up", "from the base");
    ROTATION;
    THICKNESS;
    OPEN_TOP;
};

pub const BOWL: Keys = keys! { "`shape.bowl`":
    CENTER;
    key("radius", Number, "m", REQUIRED, "the inner one");
    key("thickness", Number, "m", "a twentieth of the radius", "of its wall");
    ROTATION;
};

pub const PLANE: Keys = keys! { "`shape.plane`":
    key("point", Vector, "m", REQUIRED, "on the plane");
    key("normal", Vector, "", REQUIRED, "towards the free side");
    ROTATION;
};

pub const MESH: Keys = keys! { "`shape.mesh`":
    key("file", Text, "", REQUIRED,
        "ending in `.stl` or `.obj`, relative to the scene file; or a [built-in mesh](meshes.md#built-in-meshes)");
    key("scale", Either(&[Number, List(&Number)]), "m", "`1`",
        "to a unit of the file; or three such, along the file's axes");
    key("up", Choice(&UP_AXES), "", "`\"y\"`",
        "the file's axis that becomes y. With `\"z\"`, the file's y becomes −z.");
    key("offset", Vector, "m", ZERO, "after `scale` and `up`");
    key("rotation_deg", Angles, "°", ZERO,
        "after those, about the middle of the box around the mesh");
    key("thickness", Number, "m", "", "makes a wall of the surface, half of it to each side");
};

pub const MOTION: Keys = keys! { "`motion`":
    key("oscillate", Table(&OSCILLATE), "", "", "give one of these four");
    key("spin", Table(&SPIN), "", "", "at a steady rate");
    key("table", Table(&TABLE), "", "", "through poses at given times");
    key("free", Table(&FREE), "", "", "[a rigid body](bodies.md)");
};

pub const OSCILLATE: Keys = keys! { "`motion.oscillate`":
    key("amplitude", Vector, "m", "", "times sin(2π (t − `start`) / `period`)");
    key("amplitude_deg", Angles, "°", "", "the same; give either or both");
    PIVOT;
    key("period", Number, "s", REQUIRED, "of a whole swing");
    START;
    STOP;
    RAMP;
};

pub const SPIN: Keys = keys! { "`motion.spin`":
    PIVOT;
    key("angular_velocity", Angles, "rad/s", REQUIRED, "at full speed");
    START;
    STOP;
    RAMP;
};

pub const TABLE: Keys = keys! { "`motion.table`":
    FILE;
    key("rows", List(&Either(&[Table(&COLUMNS), CELLS])), "", "",
        "in place of `file`: tables, or the headers and then lists of numbers");
    PIVOT;
    key("columns", Table(&COLUMNS), "", "their own names",
        "for each, another header, or a column's number from 1");
    key("smoothing", Number, "s", "`0`",
        "replaces each row by a parabola fitted to the rows within this time");
};

pub const COLUMNS: Keys = keys! { "a motion table's columns":
    key("time", Either(&[Number, Text]), "s", "", "it must rise from row to row");
    key("x", Either(&[Number, Text]), "m", "", "displacement from the shape as given");
    key("y", Either(&[Number, Text]), "m", "", "displacement from the shape as given");
    key("z", Either(&[Number, Text]), "m", "", "displacement from the shape as given");
    key("rx_deg", Either(&[Number, Text]), "°", "", "about x");
    key("ry_deg", Either(&[Number, Text]), "°", "", "about y");
    key("rz_deg", Either(&[Number, Text]), "°", "", "about z");
};

pub const FREE: Keys = keys! { "`motion.free`":
    key("density", Number, "kg/m³", "`500`", "of the material: for a shell, of its wall");
    key("mass", Number, "kg", "from `density`", "give at most one of the two");
    key("velocity", Vector, "m/s", ZERO, "of the centre of mass");
    key("angular_velocity", Angles, "rad/s", ZERO, "at the start");
    key("center_of_mass", Vector, "m", "the middle of the volume", "where it is at the start");
    key("inertia", Either(&[Number, List(&Either(&[Number, List(&Number)]))]), "kg m²", "that of the evenly filled volume, about its own middle",
        "about the centre of mass, along the shape's own axes: three moments, three rows of a tensor, or in 2D one number");
    key("lock", List(&Choice(&LOCKS)), "", "`[]`",
        "fixed axes that it cannot move along or turn about");
};

pub const THRUSTER: Keys = keys! { "[[thruster]]":
    key("name", Text, "", "", "for `--set`, the viewer's hint, and its column in a table");
    key("on", Text, "", REQUIRED, "the name of the body");
    key("force", Vector, "N", "none",
        "at full throttle, in the direction that it has at the start. It turns with the body.");
    key("at", Vector, "m", "the centre of mass", "where the force acts, at the start");
    key("torque", Angles, "N m", ZERO, "at full throttle");
    key("turn_deg", Angles, "°", "",
        "steers: the body is held at its first orientation, turned by the throttle times this, by the shorter way and with whatever torque that takes");
    key("turn_time", Number, "s", "`1`", "about what such a turn takes");
    key("key", Text, "", "",
        "`\"up\"`, `\"down\"`, `\"left\"`, `\"right\"` or a letter. In the viewer it gives full throttle, and loses its usual meaning.");
    key("throttle", Either(&[Number, Table(&THROTTLE)]), "", "`1`, or 0 with a `key`",
        "from −1 to 1");
};

pub const THROTTLE: Keys = keys! { "a thruster's `throttle`":
    FILE;
    key("rows", List(&Either(&[Table(&THROTTLE_COLUMNS), CELLS])), "", "",
        "in place of `file`: tables, or the headers and then lists of numbers");
};

pub const THROTTLE_COLUMNS: Keys = keys! { "a throttle's columns":
    TIME;
    key("throttle", Number, "", "", "from −1 to 1; it holds until the next row");
};

pub const UP_AXES: [&str; 3] = ["y", "z", "x"];
pub const LOCKS: [&str; 6] = ["x", "y", "z", "rx", "ry", "rz"];
