//! The keys of balls, springs, nets and sparks, and of the forces on them.

use super::key::Kind::{self, *};
use super::key::{Key, Keys, NAME, REQUIRED, ZERO, key, keys};
use super::keys_of_solids::SHAPE;

/// A point, or a ball's name or id.
const END: Kind = Either(&[Vector, Text, Whole]);
/// A word, a point, or a list of both.
const PINNED: Kind = Either(&[Text, Vector, List(&Either(&[Text, Vector]))]);

const VELOCITY: Key = key("velocity", Vector, "m/s", ZERO, "at the start");
const COLOR: Key = key("color", Color, "", "", "as in `\"#d9a441\"`");
const MASS: Key = key("mass", Number, "kg", "from `density`", "of all its nodes");
const DAMPING: Key = key(
    "damping_ratio",
    Number,
    "",
    "`0.2`",
    "of two nodes on one spring. Long waves are damped far less; a `[medium]` stills them.",
);
const HOLDING: Key = key("static_friction", Number, "", "0.6", "against solids");
const SLIDING: Key =
    key("kinetic_friction", Number, "", "0.5", "if only one friction is given, that is both");
const STYLE: Key = key(
    "kind",
    Choice(&["sparks", "spray", "smoke", "fire"]),
    "",
    "`\"sparks\"`",
    "its look, and [its defaults](mechanics.md#burst-and-stream)",
);
const SOURCE: Key = key("position", Vector, "m", REQUIRED, "where they are born");
const SCATTER: Key = key("speed", Number, "m/s", "`2`, by `kind`", "added in a random direction");
const START: Key = key("start", Number, "s", "`0`", "when it begins");
const STOP: Key = key("stop", Number, "s", "never", "after which none are born");
const LIFETIME: Key =
    key("lifetime", Number, "s", "`1.2`, by `kind`", "each lives for 60% to 100% of it");
const SPARK_RADIUS: Key = key("radius", Number, "m", "`0.01`, by `kind`", "of each");
const WEIGHT: Key = key("gravity_scale", Number, "", "`1`, by `kind`", "negative rises");
const DRAG_RATE: Key = key("drag_rate", Number, "1/s", "`1`, by `kind`", "towards the wind");

pub const BALL: Keys = keys! { "[[ball]]":
    NAME;
    key("position", Vector, "m", "", "of one ball; or give a `shape` and a `count`");
    key("shape", Table(&SHAPE), "", "", "any but a plane; they start in its free part");
    key("count", Count, "", "", "in the shape");
    key("placing", Choice(&PLACINGS), "", "`\"random\"`",
        "by the scene's `seed`, or on the widest grid that holds them");
    key("radius", Number, "m", REQUIRED, "of each");
    key("mass", Number, "kg", "`1`", "of each");
    key("density", Number, "kg/m³", "", "in place of `mass`");
    VELOCITY;
    key("velocity_spread", Vector, "m/s", ZERO,
        "each part of the velocity gets up to this much more or less, at random");
    key("speed", Number, "m/s", "`0`", "added in a random direction");
    key("pinned", Switch, "", "`false`", "it stays where it is");
    key("restitution", Number, "", "0.8", "parting speed over closing speed, along the normal");
    key("static_friction", Number, "", "0", "against solids");
    key("kinetic_friction", Number, "", "0", "if only one friction is given, that is both");
    key("linear_drag", Number, "kg/s", "none", "b, for a force of −b v against the wind");
    key("quadratic_drag", Number, "kg/m", "none", "c, for a force of c v² against the wind");
    key("drag_coefficient", Number, "", "`0.47`; 0 with either of those",
        "adds ½ ρ C A to c, with the medium's density");
    COLOR;
};

pub const SPRING: Keys = keys! { "[[spring]]":
    NAME;
    key("from", END, "m", REQUIRED, "a ball's name or id, or a fixed point");
    key("to", END, "m", REQUIRED, "the same");
    key("stiffness", Number, "N/m", "`100`", "Hooke's constant");
    key("damping", Number, "N s/m", "`0`", "along the spring");
    key("length", Number, "m", "as it starts", "at rest");
};

pub const ROPE: Keys = keys! { "[[rope]]":
    NAME;
    key("from", END, "m", REQUIRED, "a point, or a ball's name or id");
    key("to", END, "m", REQUIRED, "the same");
    key("length", Number, "m", "from end to end", "if it is slack");
    key("nodes", Whole, "", "33", "along it");
    key("pins", PINNED, "m", "the first end that is a point",
        "`\"from\"`, `\"to\"`, a point, or a list of those");
    MASS;
    key("density", Number, "kg/m", "`0.1`", "in place of `mass`");
    key("stiffness", Number, "N", "1% of stretch under its weight and its balls",
        "for a strain of 1");
    DAMPING;
    VELOCITY;
    HOLDING;
    SLIDING;
    COLOR;
};

pub const CLOTH: Keys = keys! { "[[cloth]]":
    NAME;
    key("from", Vector, "m", REQUIRED, "one end of an edge");
    key("to", Vector, "m", REQUIRED, "its other end");
    key("across", Vector, "m", "", "in 3D, from that edge to the opposite one");
    key("nodes", Either(&[Whole, List(&Whole)]), "", "32 along the longer side",
        "along each side, or `[along, across]`");
    key("pins", PINNED, "m", "",
        "`\"corners\"`, `\"border\"`, `\"edge\"` (the one given), `\"from\"`, `\"to\"` (the sides at those points), a point, or a list of those");
    MASS;
    key("density", Number, "kg/m²", "`0.3`", "in place of `mass`");
    key("stiffness", Number, "N/m", "1% of stretch under its weight, and if pinned 4% under a pool of liquid and the balls that fall on it",
        "for a strain of 1");
    key("shear", Number, "", "`0.1`", "as a part of the stiffness");
    key("bend", Number, "", "`0.01`", "the same");
    DAMPING;
    VELOCITY;
    HOLDING;
    SLIDING;
    COLOR;
};

pub const JELLY: Keys = keys! { "[[jelly]]":
    NAME;
    key("shape", Table(&SHAPE), "", REQUIRED, "any but a plane");
    key("nodes", Count, "", "500; 200 in 2D", "about this many");
    key("pins", PINNED, "m", "", "a point, or a list of points");
    MASS;
    key("density", Number, "kg/m³", "`1100`", "in place of `mass`");
    key("stiffness", Number, "Pa", "a fifth of strain in a fall through the scene",
        "Young's modulus");
    DAMPING;
    VELOCITY;
    HOLDING;
    SLIDING;
    COLOR;
};

pub const BURST: Keys = keys! { "[[burst]]":
    NAME;
    STYLE;
    SOURCE;
    VELOCITY;
    SCATTER;
    key("count", Count, "", "`500`", "in each burst");
    START;
    key("every", Number, "s", "once", "until it comes again; at least the `lifetime`");
    STOP;
    LIFETIME;
    SPARK_RADIUS;
    WEIGHT;
    DRAG_RATE;
    COLOR;
};

pub const STREAM: Keys = keys! { "[[stream]]":
    NAME;
    STYLE;
    SOURCE;
    key("velocity", Vector, "m/s", "4 upwards for sparks and spray, else none", "at birth");
    SCATTER;
    key("rate", Number, "1/s", "`300`", "of births");
    START;
    STOP;
    LIFETIME;
    SPARK_RADIUS;
    WEIGHT;
    DRAG_RATE;
    COLOR;
};

pub const MEDIUM: Keys = keys! { "[medium]":
    key("density", Number, "kg/m³", "`1.2`",
        "it buoys balls and jelly, and drags balls, ropes and cloth. The liquid and free bodies don't feel it.");
    key("wind", Vector, "m/s", ZERO, "its mean");
    key("gusts", Number, "", "`0`", "waves in the wind, as a part of its speed");
    key("gust_length", Number, "m", "the size of the largest table", "about their length");
};

pub const GRAVITATION: Keys = keys! { "[gravitation]":
    key("constant", Number, "m³/(kg s²)", "`6.6743e-11`", "G. Set `gravity` to zero for orbits.");
    key("softening", Number, "m", "`0`", "ε, for an acceleration of G m r / (r² + ε²)^1.5");
};

pub const PLACINGS: [&str; 2] = ["random", "grid"];
