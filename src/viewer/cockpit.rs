//! The keys of a scene's thrusters, and what the pilot is told.

use winit::event::KeyEvent;
use winit::keyboard::{Key, NamedKey};

use crate::scene::{ARROWS, Definition, key_bit, key_name};
use crate::simulation::Landing;

/// Keys have a bit each.
#[derive(Default)]
pub struct Cockpit {
    down: u32,
    /// Those that went down since they were last asked for, so that a tap between two frames counts.
    tapped: u32,
    pub throttles: Vec<f64>,
    pub landings: Vec<(String, Landing)>,
}

impl Cockpit {
    /// Returns whether the key is a thruster's, and so does nothing else.
    pub fn hear(&mut self, event: &KeyEvent, definition: &Definition) -> bool {
        let arrows =
            [NamedKey::ArrowUp, NamedKey::ArrowDown, NamedKey::ArrowLeft, NamedKey::ArrowRight];
        let bit = match &event.logical_key {
            Key::Character(word) => key_bit(&word.to_lowercase()),
            Key::Named(key) => {
                arrows.iter().position(|it| it == key).and_then(|it| key_bit(ARROWS[it]))
            }
            _ => None,
        };
        let Some(bit) =
            bit.filter(|bit| definition.thrusters.iter().any(|it| it.key == Some(*bit)))
        else {
            return false;
        };
        let pressed = u32::from(event.state.is_pressed()) << bit;
        (self.down, self.tapped) = (self.down & !(1 << bit) | pressed, self.tapped | pressed);
        true
    }

    pub fn let_go(&mut self) {
        self.down = 0;
    }

    pub fn keys(&mut self) -> u32 {
        self.down | std::mem::take(&mut self.tapped)
    }
}

/// What each key does; `None` if the scene has none.
pub fn hint(definition: &Definition) -> Option<String> {
    let keyed = definition.thrusters.iter().filter_map(|it| Some((key_name(it.key?), &it.name)));
    let keys: String = keyed.map(|(key, name)| format!("{key}: {name}    ")).collect();
    (!keys.is_empty()).then(|| keys + "R: again    Space: pause    P: panel")
}
