//! A scene that is built in code, with the keys of a scene file.

use super::document::{DEEPEST, Node, Value as Inner};
use super::inputs::Files;
use crate::error::{Error, Result};

/// A table of a scene, with the keys and the units of `docs/keys.md`. It is checked by
/// [`Scene::from_table`](crate::Scene::from_table).
///
/// ```
/// use malja::{Scene, Table};
///
/// let cuboid = |max: [f64; 3]| Table::new().set("shape.box.min", [0.0; 3]).set("shape.box.max", max);
/// let tank = Table::new()
///     .set("solver.particles", 2000)
///     .push("solid", cuboid([1.6, 1.0, 0.4]).set("container", true))
///     .push("fluid", cuboid([0.4, 0.6, 0.4]).set("material", "oil"));
/// let scene = Scene::from_table(tank)?;
/// # Ok::<(), malja::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Table(Value);

/// What a key of a [`Table`] is set to: a number, a switch, a text, a table, or a list of those.
#[derive(Clone, Debug)]
pub struct Value {
    inner: Inner,
    files: Files,
    /// The levels of tables and lists in it, or more. Beyond the limit its content is dropped.
    depth: usize,
}

fn node(value: Inner) -> Node {
    Node { value, place: String::new() }
}

impl Value {
    fn plain(inner: Inner) -> Self {
        Self { inner, files: Vec::new(), depth: 0 }
    }

    /// Takes over the files and the depth of a value that is to stand this many `levels` down.
    fn adopt(&mut self, value: Self, levels: usize) -> Option<Node> {
        self.files.extend(value.files);
        self.depth = self.depth.max(value.depth.saturating_add(levels));
        (self.depth <= DEEPEST).then(|| node(value.inner))
    }

    /// What stands at this key. Tables are made on the way, in place of anything else.
    fn entry(&mut self, key: &str) -> &mut Inner {
        key.split('.').fold(&mut self.inner, |within, part| {
            let mut entries = match std::mem::replace(within, Inner::Switch(false)) {
                Inner::Table(entries) => entries,
                _ => Vec::new(),
            };
            let place = entries.iter().position(|it| it.0 == part).unwrap_or_else(|| {
                entries.push((part.to_owned(), node(Inner::Table(Vec::new()))));
                entries.len() - 1
            });
            *within = Inner::Table(entries);
            match within {
                Inner::Table(entries) => &mut entries[place].1.value,
                other => other,
            }
        })
    }
}

impl Table {
    /// With no keys.
    pub fn new() -> Self {
        Self(Value::plain(Inner::Table(Vec::new())))
    }

    /// Sets a key, which may have dots as in `shape.sphere.radius`.
    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        if let Some(new) = self.0.adopt(value.into(), key.split('.').count()) {
            *self.0.entry(key) = new.value;
        }
        self
    }

    /// Adds a table to a list, as `[[solid]]` does in a file.
    pub fn push(mut self, list: &str, table: Self) -> Self {
        if let Some(new) = self.0.adopt(table.0, list.split('.').count() + 1) {
            match self.0.entry(list) {
                Inner::List(items) => items.push(new),
                other => *other = Inner::List(vec![new]),
            }
        }
        self
    }

    /// Gives the content of a mesh or a table that a `file` key names, so that no disk is read.
    pub fn with_file(mut self, name: &str, content: &[u8]) -> Self {
        self.0.files.push((name.to_owned(), content.into()));
        self
    }

    pub(super) fn into_document(self) -> Result<(Node, Files)> {
        if self.0.depth > DEEPEST {
            return Err(Error::input(
                "scene",
                format!("tables and lists may be at most {DEEPEST} deep"),
            ));
        }
        let mut document = node(self.0.inner);
        name_places(&mut document, "");
        Ok((document, self.0.files))
    }
}

/// With its keys, as `--set` would name it.
fn name_places(node: &mut Node, path: &str) {
    node.place =
        if path.is_empty() { "scene".to_owned() } else { format!("scene, at {}", &path[1..]) };
    match &mut node.value {
        Inner::List(items) => items
            .iter_mut()
            .enumerate()
            .for_each(|(at, it)| name_places(it, &format!("{path}.{at}"))),
        Inner::Table(entries) => {
            entries.iter_mut().for_each(|(key, it)| name_places(it, &format!("{path}.{key}")))
        }
        _ => {}
    }
}

impl Default for Table {
    fn default() -> Self {
        Self::new()
    }
}

macro_rules! plain_values {
    ($($type:ty => $make:expr;)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::plain($make(value))
            }
        }
    )*};
}

plain_values! {
    f64 => Inner::Number;
    f32 => |it| Inner::Number(f64::from(it));
    i32 => |it| Inner::Number(f64::from(it));
    u32 => |it| Inner::Number(f64::from(it));
    u64 => |it| Inner::Number(it as f64);
    usize => |it| Inner::Number(it as f64);
    bool => Inner::Switch;
    String => Inner::Text;
    &str => |it| Inner::Text(String::from(it));
}

impl From<Table> for Value {
    fn from(table: Table) -> Self {
        table.0
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        let mut list = Self::plain(Inner::Switch(false));
        list.inner =
            Inner::List(items.into_iter().filter_map(|it| list.adopt(it.into(), 1)).collect());
        list
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}
