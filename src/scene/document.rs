//! A TOML document in which every value remembers where it was written.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};

pub const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '«', '»'];
pub const DECIMAL_POINT: &str = "; numbers take a decimal point, not a comma";
/// Long tables and meshes go in files of their own.
pub const MOST_BYTES: usize = 16_000_000;
/// Of tables and lists within each other, from code or a flag. The parser has a limit of its own.
pub const DEEPEST: usize = 16;

pub fn check_size(name: &str, bytes: usize) -> Result<()> {
    let message = format!(
        "a scene may have at most {} MB; put a long table in a `file`",
        MOST_BYTES / 1_000_000
    );
    if bytes > MOST_BYTES { Err(Error::input(name, message)) } else { Ok(()) }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// The file and line, or the flag.
    pub place: String,
}

#[derive(Clone, Debug)]
pub enum Value {
    Number(f64),
    Text(String),
    Switch(bool),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

fn line_of(name: &str, text: &[u8], offset: usize) -> String {
    let line = 1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count();
    format!("{name}, line {line}")
}

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, as PowerShell's `>` writes.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes[2..].as_chunks().0.iter().copied().map(unit).collect();
        let text = String::from_utf16(&units).ok().filter(|_| bytes.len().is_multiple_of(2));
        text.ok_or_else(|| Error::input(name, "the file is damaged UTF-16; save it as UTF-8"))
    };
    match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let place = line_of(name, bytes, error.utf8_error().valid_up_to());
            Error::input(place, "this is not UTF-8 text; save the file as UTF-8")
        }),
    }
}

/// Advice on a line that stops being TOML at this byte.
fn likely_cause(line: &str, fault: usize) -> &'static str {
    let is_comma =
        |[a, mark, b]: &[u8; 3]| a.is_ascii_digit() && *mark == b',' && b.is_ascii_digit();
    // In brackets commas part the items, so only one beside the fault is suspect.
    let suspect = match line.contains(['[', '{']) {
        true => {
            let before = line.get(..fault).unwrap_or(line).trim_end();
            let start = before.trim_end_matches(|it: char| it.is_ascii_digit()).len();
            line.as_bytes()
                .get(start.saturating_sub(2)..line.len().min(fault + 2))
                .unwrap_or_default()
        }
        false => line.as_bytes(),
    };
    match line {
        _ if line.contains('\0') => "; save the file as UTF-8",
        _ if line.contains(CURLY_QUOTES) => "; it has curly quotes, where \" must be straight",
        _ if suspect.array_windows().any(is_comma) => DECIMAL_POINT,
        _ if line.contains(['−', '–']) => "; it has a long dash, where a minus must be -",
        _ if line.contains('\\') => "; write / in paths",
        _ if line.contains('\u{a0}') => "; it holds a no-break space",
        _ => "",
    }
}

impl Node {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        check_size(name, text.len())?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let ends: Vec<usize> = text.match_indices('\n').map(|it| it.0).collect();
        let place =
            |offset| format!("{name}, line {}", 1 + ends.partition_point(|end| *end < offset));
        let table = DeTable::parse(&text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let start = text.get(..offset).and_then(|before| before.rfind('\n'));
            let line = text[start.map_or(0, |at| at + 1)..].lines().next().unwrap_or_default();
            let advice = match error.message().contains("recurs") {
                true => "; tables and lists may be at most 80 deep",
                false => likely_cause(line, offset.saturating_sub(start.map_or(0, |at| at + 1))),
            };
            let line: String = line.trim().chars().take(80).collect();
            Error::input(
                place(offset),
                format!("not valid TOML: {}, in `{line}`{advice}", error.message()),
            )
        })?;
        Ok(Self { value: convert_table(table.get_ref(), &place), place: name.to_owned() })
    }

    /// A value from the command line: TOML, or else a number such as `.5`, or a bare word.
    pub fn parse_value(place: &str, text: &str) -> Self {
        match DeValue::parse(text.trim()) {
            Ok(value) => convert(&value, &|_| place.to_owned()),
            Err(_) => {
                let word = || Value::Text(text.trim().to_owned());
                let value = text.trim().parse().map_or_else(|_| word(), Value::Number);
                Self { value, place: place.to_owned() }
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Value::Table(entries) = &self.value else { return None };
        entries.iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// Gives each `file` key that has one of the old names its new one.
    pub fn rename_files(&mut self, names: &[(&str, String)]) {
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.rename_files(names)),
            Value::Table(entries) => {
                for (key, node) in entries {
                    match &mut node.value {
                        Value::Text(name) if key == "file" => {
                            let renamed = names.iter().find(|(old, _)| old == name);
                            renamed.inspect(|(_, new)| name.clone_from(new));
                        }
                        _ => node.rename_files(names),
                    }
                }
            }
            _ => {}
        }
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::input(&self.place, message)
    }
}

fn convert_table(table: &DeTable, place: &dyn Fn(usize) -> String) -> Value {
    let entries = table.iter().map(|(key, value)| {
        let node = Node { place: place(key.span().start), ..convert(value, place) };
        (key.get_ref().to_string(), node)
    });
    Value::Table(entries.collect())
}

fn convert(spanned: &Spanned<DeValue>, place: &dyn Fn(usize) -> String) -> Node {
    // A number that does not parse is out of every range, and is reported as such when it is read.
    let value = match spanned.get_ref() {
        DeValue::Integer(number) => Value::Number(
            i128::from_str_radix(number.as_str(), number.radix()).map_or(f64::NAN, |n| n as f64),
        ),
        DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Datetime(time) => Value::Text(time.to_string()),
        DeValue::Boolean(on) => Value::Switch(*on),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| convert(item, place)).collect())
        }
        DeValue::Table(table) => convert_table(table, place),
    };
    Node { value, place: place(spanned.span().start) }
}

/// As inline TOML.
impl std::fmt::Display for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                write!(out, "{number}")
            }
            Self::Number(number) => write!(out, "{number:?}"),
            Self::Text(text) => write!(out, "{}", toml::Value::from(text.as_str())),
            Self::Switch(on) => write!(out, "{on}"),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(|item| item.value.to_string()).collect();
                write!(out, "[{}]", items.join(", "))
            }
            Self::Table(entries) => {
                let pair = |(key, node): &(String, Node)| format!("{key} = {}", node.value);
                write!(out, "{{ {} }}", entries.iter().map(pair).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
