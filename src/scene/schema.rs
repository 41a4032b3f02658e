//! A JSON Schema of scene files, for editors. It knows keys and kinds; the reader checks the rest.

use serde_json::{Map, Value, json};

use super::key::{Key, Keys, Kind, REQUIRED};
use super::keys::{SHAPE, TOP, most_tables};

pub fn schema() -> Value {
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "malja scene",
        "definitions": { "shape": of_table(&SHAPE) },
    });
    extend(&mut schema, of_table(&TOP));
    schema
}

fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn of_table(Keys(_, _, keys): &Keys) -> Value {
    let properties: Map<_, _> = keys.iter().map(|it| (it.name.to_owned(), of_key(it))).collect();
    let required: Vec<_> =
        keys.iter().filter(|it| it.default == REQUIRED).map(|it| it.name).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn of_key(key: &Key) -> Value {
    let notes =
        [("Unit", key.unit), ("Default", if key.default == REQUIRED { "" } else { key.default })];
    let notes = notes
        .iter()
        .filter(|it| !it.1.is_empty())
        .map(|(label, text)| format!("\n{label}: {text}"));
    let mut schema = json!({ "description": without_links(&(key.about.to_owned() + &notes.collect::<String>())) });
    extend(&mut schema, of_kind(&key.kind));
    if let Some(Ok(value)) = key.plain_default().map(serde_json::from_str) {
        schema["default"] = value;
    }
    if let Kind::List(Kind::Table(_)) = key.kind {
        schema["maxItems"] = most_tables(key.name).into();
    }
    schema
}

/// An editor shows plain text, and has no manual beside it.
fn without_links(text: &str) -> String {
    let Some((before, after)) = text.split_once("](") else { return text.to_owned() };
    let (before, label) = before.rsplit_once('[').unwrap_or_default();
    format!("{before}{label}{}", without_links(after.split_once(')').unwrap_or_default().1))
}

fn of_kind(kind: &Kind) -> Value {
    let numbers = |least: u32| json!({ "type": "array", "items": { "type": "number" }, "minItems": least, "maxItems": 3 });
    match kind {
        Kind::Number => json!({ "type": "number" }),
        Kind::Whole => json!({ "type": "integer" }),
        Kind::Count => json!({ "type": ["integer", "string"] }),
        Kind::Switch => json!({ "type": "boolean" }),
        Kind::Text => json!({ "type": "string" }),
        Kind::Color => json!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" }),
        Kind::Vector => numbers(2),
        Kind::Angles => json!({ "anyOf": [{ "type": "number" }, numbers(3)] }),
        Kind::Choice(names) => json!({ "enum": names }),
        Kind::Table(keys) if keys.0 == SHAPE.0 => {
            json!({ "allOf": [{ "$ref": "#/definitions/shape" }] })
        }
        Kind::Table(keys) => of_table(keys),
        Kind::List(kind) => json!({ "type": "array", "items": of_kind(kind) }),
        Kind::Either(kinds) => json!({ "anyOf": kinds.iter().map(of_kind).collect::<Vec<_>>() }),
    }
}
