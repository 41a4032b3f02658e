//! Typed access to the values of a scene file, with errors that name the line.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::document::{CURLY_QUOTES, DECIMAL_POINT, Node, Value};
use super::keys::{ALL, Keys, SHAPE, most_tables};
use crate::error::{Error, Result, spelling_advice};

/// Lengths, times and the like that must be above zero. The ends keep their squares within f32.
pub const POSITIVE: RangeInclusive<f64> = 1e-9..=1e9;
pub const ANY: RangeInclusive<f64> = -1e9..=1e9;

/// A table whose keys are all known.
pub struct Section<'a> {
    node: Option<&'a Node>,
    keys: &'a Keys,
}

/// A value, with its key for messages.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub key: &'a str,
    pub node: &'a Node,
}

impl<'a> Section<'a> {
    /// A table that is left out reads as an empty one.
    pub fn open(node: Option<&'a Node>, keys: &'a Keys) -> Result<Self> {
        let Keys(title, valid, _) = keys;
        let Some(table) = node else { return Ok(Self { node, keys }) };
        let Value::Table(entries) = &table.value else {
            let valid = valid.join(", ");
            return Err(table.error(format!("{title} must be one table, with keys from: {valid}")));
        };
        let Some((key, stray)) = entries.iter().find(|(key, _)| !valid.contains(&key.as_str()))
        else {
            return Ok(Self { node, keys });
        };
        let homes = ALL.iter().filter(|home| home.1.contains(&key.as_str()));
        let homes: Vec<&str> = homes.map(|home| home.0).collect();
        let advice = match homes.as_slice() {
            [] if key.contains("visc") && valid.contains(&"kinematic_viscosity") => {
                "did you mean `kinematic_viscosity`? It is in m²/s: Pa s over kg/m³".to_owned()
            }
            _ if ["circle", "disc", "disk", "ball"].contains(&&**key) && keys.0 == SHAPE.0 => {
                "did you mean `sphere`? In 2D that is a disc".to_owned()
            }
            [] => spelling_advice(key, valid),
            homes => format!("it belongs in {}", homes.join(" or ")),
        };
        Err(stray.error(format!("unknown key `{key}` in {title}; {advice}")))
    }

    pub fn get(&self, key: &'a str) -> Option<Field<'a>> {
        Some(Field { key, node: self.node?.get(key)? })
    }

    pub fn section(&self, key: &'a str, keys: &'a Keys) -> Result<Self> {
        Self::open(self.get(key).map(|field| field.node), keys)
    }

    /// The tables of a `[[key]]` list.
    pub fn sections(&self, key: &'a str, keys: &'a Keys) -> Result<Vec<Self>> {
        match self.get(key).map(|field| (field, &field.node.value)) {
            None => Ok(Vec::new()),
            Some((_, Value::List(items))) => {
                let most = most_tables(key);
                if let Some(extra) = items.get(most) {
                    let name = key
                        .strip_suffix('y')
                        .map_or(format!("{key}s"), |stem| format!("{stem}ies"));
                    return Err(extra.error(format!("a scene holds at most {most} {name}")));
                }
                items.iter().map(|item| Self::open(Some(item), keys)).collect()
            }
            Some((field, _)) => {
                Err(field.error(format!("is a list: write [[{key}]], or in code `push` to it")))
            }
        }
    }

    pub fn place(&self) -> &'a str {
        self.node.map_or("", |node| &node.place)
    }

    pub fn require(&self, key: &'a str) -> Result<Field<'a>> {
        self.get(key)
            .ok_or_else(|| Error::input(self.place(), format!("{} needs `{key}`", self.keys.0)))
    }

    pub fn number(&self, key: &'a str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        self.get(key).map(|field| field.number(range)).transpose()
    }

    pub fn vector(&self, key: &'a str, dimensions: usize) -> Result<Option<DVec3>> {
        self.get(key).map(|field| field.vector(dimensions)).transpose()
    }

    /// Off unless given.
    pub fn switch(&self, key: &'a str) -> Result<bool> {
        self.get(key).map_or(Ok(false), Field::switch)
    }

    /// The index of the one of `keys` that is given.
    pub fn one_of(&self, keys: &[&'a str]) -> Result<usize> {
        let mut given = (0..keys.len()).filter(|&index| self.get(keys[index]).is_some());
        match (given.next(), given.next()) {
            (Some(index), None) => Ok(index),
            _ => Err(Error::input(
                self.place(),
                format!("{} needs exactly one of: {}", self.keys.0, keys.join(", ")),
            )),
        }
    }

    /// The index of the name that is given; the first is the default.
    pub fn choice(&self, key: &'a str, names: &[&str]) -> Result<usize> {
        self.get(key).map_or(Ok(0), |field| field.choice(field.text()?, names))
    }
}

impl<'a> Field<'a> {
    pub fn error(self, message: impl std::fmt::Display) -> Error {
        self.node.error(format!("`{}` {message}", self.key))
    }

    pub fn expected(self, wanted: &str) -> Error {
        self.expected_but(wanted, "")
    }

    /// `advice` gives way to any that the value itself calls for.
    fn expected_but(self, wanted: &str, advice: &str) -> Error {
        let shown: String = self.node.value.to_string().chars().take(200).collect();
        let advice = match &self.node.value {
            Value::Text(text) if text.contains(CURLY_QUOTES) => "; quotes must be straight",
            Value::Text(text)
                if text.contains(',') && text.replace(',', ".").parse::<f64>().is_ok() =>
            {
                DECIMAL_POINT
            }
            _ => advice,
        };
        self.error(format!("must be {wanted}, not {shown}{advice}"))
    }

    pub fn number(self, range: RangeInclusive<f64>) -> Result<f64> {
        match self.node.value {
            Value::Number(number) if range.contains(&number) => Ok(number),
            _ => {
                let short = |end: f64| match end.abs() {
                    size if size == 0.0 || (1e-3..=1e4).contains(&size) => format!("{end}"),
                    _ => format!("{end:e}"),
                };
                let (low, high) = (short(*range.start()), short(*range.end()));
                Err(self.expected(&format!("a number from {low} to {high}")))
            }
        }
    }

    pub fn whole(self, range: RangeInclusive<f64>) -> Result<u64> {
        let number = self.number(range)?;
        if number.fract() == 0.0 { Ok(number as u64) } else { Err(self.expected("a whole number")) }
    }

    pub fn count(self) -> Result<u64> {
        let text = match &self.node.value {
            Value::Text(text) => text.clone(),
            other => other.to_string(),
        };
        parse_count(&text)
            .ok_or_else(|| self.expected("a whole count from 1, such as 30000 or 1.5M"))
    }

    pub fn text(self) -> Result<&'a str> {
        match &self.node.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.expected("a name in quotes")),
        }
    }

    pub fn choice(self, word: &str, names: &[&str]) -> Result<usize> {
        let unknown =
            || self.error(format!("cannot be `{word}`; {}", spelling_advice(word, names)));
        let in_any_case =
            || names.iter().position(|name| name.to_lowercase() == word.to_lowercase());
        names.iter().position(|name| *name == word).or_else(in_any_case).ok_or_else(unknown)
    }

    pub fn vector(self, dimensions: usize) -> Result<DVec3> {
        let is_whole =
            |it: &Node| matches!(it.value, Value::Number(number) if number.fract() == 0.0);
        let is_split = |[units, tenths]: &[Node; 2]| is_whole(units) && is_whole(tenths);
        let commas = match &self.node.value {
            Value::List(parts)
                if parts.len() > dimensions && parts.array_windows().any(is_split) =>
            {
                DECIMAL_POINT
            }
            _ => "",
        };
        let parts = match &self.node.value {
            Value::List(parts) if parts.len() == dimensions => parts,
            Value::List(parts) if parts.len() + dimensions == 5 => {
                let other = parts.len();
                return Err(self.error(format!(
                    "must be {dimensions} numbers in a \
                 {dimensions}D scene; for {other}D, write `dimensions = {other}` at the top{commas}"
                )));
            }
            _ => {
                let wanted = format!("{dimensions} numbers in a {dimensions}D scene");
                return Err(self.expected_but(&wanted, commas));
            }
        };
        let mut vector = DVec3::ZERO;
        for (axis, node) in parts.iter().enumerate() {
            vector[axis] = Field { key: self.key, node }.number(ANY)?;
        }
        Ok(vector)
    }

    pub fn switch(self) -> Result<bool> {
        match self.node.value {
            Value::Switch(on) => Ok(on),
            _ => Err(self.expected("true or false")),
        }
    }

    /// Angles or their rates about x, y and z; in 2D one number, about z.
    pub fn about_axes(self, dimensions: usize) -> Result<DVec3> {
        if dimensions == 2 { Ok(DVec3::Z * self.number(ANY)?) } else { self.vector(3) }
    }

    pub fn direction(self, dimensions: usize) -> Result<DVec3> {
        self.vector(dimensions)?.try_normalize().ok_or_else(|| self.expected("a direction"))
    }
}

/// Reads `30000`, `30k` or `1.5M`.
fn parse_count(text: &str) -> Option<u64> {
    let text = text.trim().replace('_', "");
    let suffixes = [(['k', 'K'], 1e3), (['m', 'M'], 1e6), (['g', 'G'], 1e9)];
    let scaled =
        suffixes.iter().find_map(|(marks, scale)| Some((text.strip_suffix(marks)?, *scale)));
    let (digits, scale) = scaled.unwrap_or((&text, 1.0));
    let count = digits.parse::<f64>().map_or(f64::NAN, |number| number * scale);
    let is_whole = (count - count.round()).abs() < 1e-6;
    (count >= 1.0 && is_whole).then_some(count.round() as u64)
}
