//! The files that a scene names. It keeps what it read, so that a run can copy exactly that.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::{Node, Value};
use super::fields::{Field, Section};
use super::keys::Keys;
use super::read_mesh::Order;
use super::sheet::{Row, Sheet};
use crate::error::{Error, Result};
use crate::geometry::Mesh;

/// Enough for a text STL of two million triangles.
const MOST_BYTES: u64 = 600_000_000;

/// Each under its name in the scene.
pub type Files = Vec<(String, Arc<[u8]>)>;

#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// What the names are relative to.
    pub folder: PathBuf,
    pub files: Files,
    pub(super) meshes: Vec<(Order, Arc<Mesh>)>,
    /// Of the reading under way.
    pub(super) warnings: Vec<String>,
}

impl Inputs {
    pub fn beside(scene: &Path) -> Self {
        Self { folder: scene.parent().unwrap_or(scene).to_owned(), ..Self::default() }
    }

    /// The file that `field` names: its path for messages, and its bytes.
    pub(super) fn read(&mut self, field: Field) -> Result<(String, Arc<[u8]>)> {
        let name = field.text()?;
        let path = self.folder.join(name);
        let place = path.display().to_string();
        if let Some((_, bytes)) = self.files.iter().find(|(known, _)| known == name) {
            return Ok((place, bytes.clone()));
        }
        let unreadable =
            |cause| field.error(format!("{place} cannot be read: {}", with_advice(&path, &cause)));
        let file = std::fs::File::open(&path).map_err(unreadable)?;
        let (mut bytes, mut size) = (Vec::new(), file.metadata().map_err(unreadable)?.len());
        if size <= MOST_BYTES {
            bytes.reserve_exact(size as usize);
            size = file.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64;
        }
        if size > MOST_BYTES {
            let [size, most] = [size, MOST_BYTES].map(|bytes| bytes.div_ceil(1_000_000));
            let message = format!("the file is too large: {size} MB, and at most {most} are read");
            return Err(Error::input(place, message));
        }
        let bytes: Arc<[u8]> = bytes.into();
        self.files.push((name.to_owned(), bytes.clone()));
        Ok((place, bytes))
    }

    /// From the section's `file`, or its `rows`, which may have these `columns`.
    pub(super) fn table(&mut self, section: &Section, columns: &Keys) -> Result<Sheet> {
        if section.one_of(&["file", "rows"])? == 1 {
            return inline(section.require("rows")?, columns);
        }
        let (place, bytes) = self.read(section.require("file")?)?;
        Sheet::parse(&place, &bytes)
    }

    pub(super) fn warn(&mut self, text: String) {
        if !self.warnings.contains(&text) {
            self.warnings.push(text);
        }
    }
}

/// A list of tables with the same keys, or a list of headers and then lists of numbers.
fn inline(field: Field, columns: &Keys) -> Result<Sheet> {
    let wrong = |node: &Node| {
        let key = columns.1[1];
        node.error(format!(
            "`rows` must be as in [{{ time = 0, {key} = 0 }}, {{ time = 1, {key} = 0.5 }}] or \
                 [[\"time\", \"{key}\"], [0, 0], [1, 0.5]]",
        ))
    };
    let Value::List(items) = &field.node.value else { return Err(wrong(field.node)) };
    let (headers, items): (Vec<&str>, _) = match items.split_first() {
        Some((Node { value: Value::List(headers), .. }, rest)) if !rest.is_empty() => {
            let header = |node| Field { node, ..field }.text().map_err(|_| wrong(node));
            (headers.iter().map(header).collect::<Result<_>>()?, rest)
        }
        Some((Node { value: Value::Table(_), .. }, _)) => {
            let keys = columns.1.iter().copied();
            (
                keys.filter(|key| items.iter().any(|item| item.get(key).is_some())).collect(),
                &items[..],
            )
        }
        _ => return Err(wrong(field.node)),
    };
    let row = |item: &Node| {
        let cells = match &item.value {
            Value::List(cells) if cells.len() == headers.len() => cells.iter().map(Some).collect(),
            Value::Table(_) => Section::open(Some(item), columns)
                .map(|_| headers.iter().map(|key| item.get(key)).collect::<Vec<_>>())?,
            _ => return Err(wrong(item)),
        };
        let cells = cells.iter().map(|cell| cell.map_or(String::new(), |it| it.value.to_string()));
        Ok(Row { place: item.place.clone(), cells: cells.collect() })
    };
    let rows = items.iter().map(row).collect::<Result<_>>()?;
    Ok(Sheet {
        place: field.node.place.clone(),
        headers: headers.iter().map(|it| it.to_string()).collect(),
        rows,
    })
}

/// Why a file cannot be read, and for a missing one the nearest name of its kind beside it.
pub fn with_advice(path: &Path, cause: &std::io::Error) -> String {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let entries = std::fs::read_dir(folder.unwrap_or(".".as_ref())).into_iter().flatten().flatten();
    let kind = path.extension().unwrap_or("toml".as_ref());
    let entries = entries.filter(|entry| entry.path().extension() == Some(kind));
    let mut beside: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    beside.sort();
    let beside: Vec<&str> = beside.iter().map(String::as_str).collect();
    match (path.exists(), beside.len(), path.file_name()) {
        (false, _, Some(name))
            if name.to_string_lossy().contains(|it: char| it == '\\' || it.is_control()) =>
        {
            format!("{cause}; write / in paths")
        }
        (false, 1..=20, Some(name)) => {
            format!("{cause}; {}", crate::error::spelling_advice(&name.to_string_lossy(), &beside))
        }
        _ => cause.to_string(),
    }
}
