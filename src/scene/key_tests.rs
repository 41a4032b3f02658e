//! The definitions of the keys agree with the reader, and `docs/keys.md` with them.

use std::collections::HashSet;
use std::path::Path;

use super::document::{Node, Value};
use super::inputs::Inputs;
use super::key::{Key, Keys, Kind, REQUIRED, ZERO};
use super::keys::{ALL, COLUMNS, SPEED_COLUMNS, THROTTLE_COLUMNS, TOP};
use super::read;

/// Each kind of table, with as few keys as it needs.
const PLAIN: &str = include_str!("../../tests/scenes/every-table.toml");
const OF_ROWS: [&Keys; 3] = [&COLUMNS, &SPEED_COLUMNS, &THROTTLE_COLUMNS];

/// The steps from the top to each table of a document, with its kind.
fn tables(node: &Node, keys: &'static Keys, path: Vec<usize>) -> Vec<(Vec<usize>, &'static Keys)> {
    let further = |at: usize| [&path[..], &[at]].concat();
    match &node.value {
        Value::List(items) => {
            items.iter().enumerate().flat_map(|(at, it)| tables(it, keys, further(at))).collect()
        }
        Value::Table(entries) => {
            let inner = entries.iter().enumerate().filter_map(|(at, (name, it))| {
                Some(tables(
                    it,
                    keys.2.iter().find(|it| it.name == name)?.kind.table()?,
                    further(at),
                ))
            });
            inner.flatten().chain([(path.clone(), keys)]).collect()
        }
        _ => Vec::new(),
    }
}

/// All that the reader makes of the plain scene, with this value or none for a key of one table.
fn read_with(
    inputs: &mut Inputs,
    path: &[usize],
    name: &str,
    value: Option<&str>,
) -> Result<String, String> {
    let mut document = Node::parse("plain", PLAIN).unwrap();
    let table = path.iter().fold(&mut document, |node, &at| match &mut node.value {
        Value::List(items) => &mut items[at],
        Value::Table(entries) => &mut entries[at].1,
        _ => unreachable!(),
    });
    let Value::Table(entries) = &mut table.value else { unreachable!() };
    entries.retain(|it| it.0 != name);
    entries.extend(value.map(|it| (name.to_owned(), Node::parse_value("changed", it))));
    let mut definition = read::scene(&document, inputs).map_err(|it| it.to_string())?;
    // A field is long in print, and follows from what stays.
    definition.solids.0.iter_mut().for_each(|it| it.shape.mesh = None);
    Ok(format!("{definition:?}").replace("-0.0", "0.0"))
}

fn written_default(key: &Key) -> Option<&'static str> {
    key.plain_default().or((key.default == ZERO).then_some("[0, 0, 0]"))
}

#[test]
fn the_reader_reads_each_key_and_has_its_default() {
    let (mut inputs, mut proven) = (Inputs::default(), HashSet::new());
    let all = tables(&Node::parse("plain", PLAIN).unwrap(), &TOP, Vec::new());
    for (path, keys) in &all {
        for key in keys.2 {
            if proven.contains(&(keys.0, key.name)) {
                continue;
            }
            let mut read = |value| read_with(&mut inputs, path, key.name, value);
            let (label, without) = (format!("`{}` in {}", key.name, keys.0), read(None));
            let is_read = read(Some("{ nonsense = true }")).is_err();
            let holds = match (key.default, written_default(key)) {
                (REQUIRED, _) => without.is_err_and(|it| it.contains(&format!("`{}`", key.name))),
                (_, None) => true,
                (_, written) => match read(written) {
                    // It may not go with this table's other keys.
                    Err(_) => false,
                    with => {
                        assert!(without.is_err() || with == without, "the default of {label}");
                        without.is_ok()
                    }
                },
            };
            if is_read && holds {
                proven.insert((keys.0, key.name));
            }
        }
    }
    for keys in ALL {
        for key in keys.2 {
            assert!(proven.contains(&(keys.0, key.name)), "`{}` in {}", key.name, keys.0);
        }
    }
}

fn anchor(keys: &Keys) -> String {
    let kept = keys.0.chars().filter(|it| it.is_alphanumeric() || *it == ' ');
    kept.collect::<String>().replace(' ', "-")
}

fn in_words(kind: &Kind) -> String {
    match kind {
        Kind::Number => "number".to_owned(),
        Kind::Whole => "whole number".to_owned(),
        Kind::Count => "count".to_owned(),
        Kind::Switch => "true or false".to_owned(),
        Kind::Text => "text".to_owned(),
        Kind::Color => "colour".to_owned(),
        Kind::Vector => "vector".to_owned(),
        Kind::Angles => "about the axes".to_owned(),
        Kind::Choice(names) => {
            names.iter().map(|it| format!("`\"{it}\"`")).collect::<Vec<_>>().join(", ")
        }
        Kind::Table(keys) => format!("[table](#{})", anchor(keys)),
        Kind::List(Kind::Either(_)) => match kind.table() {
            Some(keys) => format!("list of [rows](#{})", anchor(keys)),
            None => "list".to_owned(),
        },
        Kind::List(kind) => format!("list: {}", in_words(kind)),
        Kind::Either(kinds) => kinds.iter().map(in_words).collect::<Vec<_>>().join(", or "),
    }
}

#[test]
fn the_manual_has_each_key_as_it_is_defined() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/keys.md");
    let page = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let mut text = page.split("\n## ").next().unwrap().to_owned();
    for Keys(title, _, keys) in ALL.into_iter().chain(OF_ROWS) {
        let title = match title.starts_with('[') {
            true => format!("`{title}`"),
            false => title[..1].to_uppercase() + &title[1..],
        };
        text += &format!(
            "\n## {title}\n\n| key | value | unit | default | meaning |\n| --- | --- | --- | --- | --- |\n"
        );
        for Key { name, kind, unit, default, about } in *keys {
            text += &format!("| `{name}` | {} | {unit} | {default} | {about} |\n", in_words(kind))
                .replace("  |", " |");
        }
    }
    if std::env::var_os("MALJA_NEW_KEYS").is_some() {
        std::fs::write(&path, &text).unwrap();
    } else {
        assert!(text == page, "docs/keys.md is out of date; MALJA_NEW_KEYS=1 writes it anew");
    }
}
