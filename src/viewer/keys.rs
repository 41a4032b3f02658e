//! What each key does.

use winit::event::KeyEvent;
use winit::keyboard::{Key, NamedKey};

use super::desk::Action;
use super::pointer::Tool;

pub const KEYS: [(&str, &str); 16] = [
    ("drag", "use the tool; beside the scene, orbit"),
    ("1 to 6", "stir, push, pull, grab, tilt, pour"),
    ("right drag", "orbit, as the arrow keys do"),
    ("Shift drag", "pan, as the middle button does"),
    ("wheel", "zoom, as Page Up and Down do"),
    ("Home", "the scene's own camera"),
    ("Space, N", "pause; one step"),
    ("R", "reset"),
    ("+ -", "double or halve the count"),
    ("L", "look: water or spheres"),
    ("C", "colour the spheres by the next quantity"),
    ("X", "cutting plane"),
    ("M", "centre of mass"),
    ("P", "panel"),
    ("S or F12", "screenshot"),
    ("Esc or Q", "quit"),
];

pub fn help() -> String {
    KEYS.iter().fold("Keys:".to_owned(), |text, (key, what)| format!("{text}\n  {key:<12}{what}"))
}

pub fn action(event: &KeyEvent) -> Option<Action> {
    const TURN: f64 = 0.03;
    let word = match &event.logical_key {
        Key::Character(word) => word.to_lowercase(),
        _ => String::new(),
    };
    let named = |key| event.logical_key == Key::Named(key);
    Some(match &*word {
        _ if named(NamedKey::ArrowLeft) => Action::Orbit([TURN, 0.0].into()),
        _ if named(NamedKey::ArrowRight) => Action::Orbit([-TURN, 0.0].into()),
        _ if named(NamedKey::ArrowUp) => Action::Orbit([0.0, TURN].into()),
        _ if named(NamedKey::ArrowDown) => Action::Orbit([0.0, -TURN].into()),
        _ if named(NamedKey::PageUp) => Action::Zoom(1.0),
        _ if named(NamedKey::PageDown) => Action::Zoom(-1.0),
        "n" | "." => Action::Step,
        // A held key must not double the count thirty times a second.
        _ if event.repeat => return None,
        _ if named(NamedKey::Space) => Action::Pause,
        _ if named(NamedKey::Home) => Action::Home,
        _ if named(NamedKey::Escape) || word == "q" => Action::Quit,
        _ if named(NamedKey::F12) || word == "s" => Action::Screenshot,
        "r" => Action::Reset,
        "+" | "=" => Action::Multiply(2.0),
        "-" | "_" => Action::Multiply(0.5),
        "l" => Action::NextLook,
        "c" => Action::NextQuantity,
        "x" => Action::ToggleCut,
        "m" => Action::ToggleMarker,
        "p" => Action::TogglePanel,
        digit => Action::Take(*Tool::ALL.get(digit.parse::<usize>().ok()?.checked_sub(1)?)?),
    })
}
