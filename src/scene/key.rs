//! How a key of a scene file is defined, for the reader, the schema and `docs/keys.md`.

/// A kind of table: what messages call it, the names of its keys, and the keys.
pub struct Keys(pub &'static str, pub &'static [&'static str], pub &'static [Key]);

pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub unit: &'static str,
    /// `REQUIRED`, nothing, or words. A value in backticks at their start is that of a plain scene.
    pub default: &'static str,
    pub about: &'static str,
}

pub const REQUIRED: &str = "required";
/// A default that is this vector in 2D and in 3D.
pub const ZERO: &str = "zero";

pub enum Kind {
    Number,
    Whole,
    /// A whole number, or a text such as `30k`.
    Count,
    Switch,
    Text,
    Color,
    /// A number for each dimension.
    Vector,
    /// Three numbers about x, y and z; in 2D one, about z.
    Angles,
    Choice(&'static [&'static str]),
    Table(&'static Keys),
    List(&'static Kind),
    Either(&'static [Kind]),
}

pub const fn key(
    name: &'static str,
    kind: Kind,
    unit: &'static str,
    default: &'static str,
    about: &'static str,
) -> Key {
    Key { name, kind, unit, default, about }
}

/// A title, and then the keys.
macro_rules! keys {
    ($title:literal: $($key:expr;)*) => {
        Keys($title, &[$($key.name),*], &[$($key),*])
    };
}
pub(super) use keys;

impl Key {
    /// As TOML.
    pub fn plain_default(&self) -> Option<&'static str> {
        Some(self.default.strip_prefix('`')?.split_once('`')?.0)
    }
}

#[cfg(test)]
impl Kind {
    /// Those that a value of it can hold.
    pub fn table(&self) -> Option<&'static Keys> {
        match self {
            Self::Table(keys) => Some(keys),
            Self::List(kind) => kind.table(),
            Self::Either(kinds) => kinds.iter().find_map(Self::table),
            _ => None,
        }
    }
}

pub const NAME: Key = key("name", Kind::Text, "", "", "for other tables, and for `--set`");
pub const FILE: Key = key(
    "file",
    Kind::Text,
    "",
    "",
    "[a table](scenes.md#tables-as-people-save-them), relative to the scene file",
);
pub const TIME: Key = key("time", Kind::Number, "s", "", "it must rise from row to row");
/// The headers of a table, or one of its rows.
pub const CELLS: Kind = Kind::List(&Kind::Either(&[Kind::Text, Kind::Number]));
