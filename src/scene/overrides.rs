//! Changing one key of a scene, as flags and `--set` do.

use super::document::{DEEPEST, Node, Value};
use super::keys::{LISTS, MOTION, SHAPE};
use crate::error::{Error, Result, spelling_advice};

#[derive(Clone, Debug)]
pub struct Override {
    /// What the user typed, for messages.
    place: String,
    /// Keys, places in lists and names, joined by dots.
    pub key: String,
    value: String,
}

impl Override {
    pub fn new(place: String, key: &str, value: &str) -> Self {
        Self { place, key: key.trim().to_owned(), value: value.to_owned() }
    }

    pub(super) fn apply(&self, document: &mut Node) -> Result<()> {
        if self.key.split('.').count() > DEEPEST {
            let place: String = self.place.chars().take(80).collect();
            return Err(Error::input(place, format!("a key has at most {DEEPEST} parts")));
        }
        let mut node = document;
        let mut parent = "";
        for part in self.key.split('.') {
            node = self.child(node, parent, part)?;
            parent = part;
        }
        *node = Node::parse_value(&self.place, &self.value);
        Ok(())
    }

    /// The entry `part` of `node`, which is made if a table lacks it.
    fn child<'a>(&self, node: &'a mut Node, parent: &str, part: &str) -> Result<&'a mut Node> {
        match &mut node.value {
            Value::Table(entries) => {
                entries.retain(|(key, _)| {
                    !replaces([self.key.split('.').next().unwrap_or_default(), parent], part, key)
                });
                let index = entries.iter().position(|(key, _)| key == part).unwrap_or_else(|| {
                    let value = match part {
                        _ if parent.is_empty() && LISTS.contains(&part) => Value::List(Vec::new()),
                        _ => Value::Table(Vec::new()),
                    };
                    entries.push((part.to_owned(), Node { value, place: self.place.clone() }));
                    entries.len() - 1
                });
                Ok(&mut entries[index].1)
            }
            Value::List(items) => {
                let name = |item: &Node| match &item.get("name")?.value {
                    Value::Text(name) => Some(name.clone()),
                    _ => None,
                };
                let places = (0..items.len()).map(|index| (index.to_string(), index));
                let names =
                    (0..items.len()).filter_map(|index| Some((name(&items[index])?, index)));
                let labels: Vec<(String, usize)> = places.chain(names).collect();
                match labels.iter().find(|(label, _)| label == part) {
                    Some(&(_, index)) => Ok(&mut items[index]),
                    None => {
                        let valid: Vec<&str> = labels.iter().map(|(label, _)| &**label).collect();
                        let advice = spelling_advice(part, &valid);
                        Err(Error::input(&self.place, format!("no {parent} `{part}`; {advice}")))
                    }
                }
            }
            _ => Err(Error::input(&self.place, format!("`{parent}` has no part `{part}`"))),
        }
    }
}

/// Whether setting `new` in the table `parent` of `list` clears `old`, which it cannot stand beside.
fn replaces([list, parent]: [&str; 2], new: &str, old: &str) -> bool {
    let rivals: &[&str] = match parent {
        "solver" => &["particles", "spacing"],
        "shape" | "in" => SHAPE.1,
        "motion" => MOTION.1,
        "table" | "throttle" | "speed" => &["file", "rows"],
        "free" => &["density", "mass"],
        _ if ["ball", "rope", "cloth", "jelly"].contains(&list) => &["density", "mass"],
        _ if list == "emitter" => &["radius", "size"],
        _ => &[],
    };
    new != old && rivals.contains(&new) && rivals.contains(&old)
}
