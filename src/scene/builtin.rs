//! The scenes that are embedded in the binary.

use crate::error::{Error, Result, spelling_advice};

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../scenes/", $name, ".toml")))),*] };
}

/// Names and texts. The first line of each text is a comment that describes it.
pub const BUILTIN: [(&str, &str); 40] = embedded![
    "bowl",
    "bowl-2d",
    "dam-break",
    "dam-break-2d",
    "shaken-bowl",
    "gate-2d",
    "pour",
    "fountain",
    "oil-and-water",
    "honey",
    "droplet",
    "floating",
    "floating-2d",
    "boat",
    "lander",
    "balls-in-a-box",
    "ball-bowl",
    "projectile",
    "orbit",
    "flag",
    "hammock",
    "jelly",
    "fireworks",
    "still-water",
    "still-water-2d",
    "still-bowl",
    "still-bowl-2d",
    "sloshing-2d",
    "sloshing-sphere",
    "shaken-tank-2d",
    "spun-cylinder",
    "channel-2d",
    "cavity-2d",
    "martin-moyce-2d",
    "kleefsman",
    "kramer-sphere",
    "free-tank",
    "tumbling-box",
    "slope",
    "stack"
];

pub fn text(name: &str) -> Result<&'static str> {
    let found = BUILTIN.iter().find(|(known, _)| *known == name);
    found.map(|(_, text)| *text).ok_or_else(|| {
        let advice = spelling_advice(name, &BUILTIN.map(|(name, _)| name));
        Error::input(name, format!("no such scene; {advice}"))
    })
}
