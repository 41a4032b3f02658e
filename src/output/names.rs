//! Which files in a folder are those of a run, and which are the user's own.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::frames::{self, ENDINGS, FIXED_SOLIDS, Series};
use super::whole::UNFINISHED;
use super::{checkpoint, tables, vtk};
use crate::error::{Error, Result};
use crate::scene::{INPUT_ENDINGS, INPUT_STEM, Scene};

pub const SCENE_HEADER: &str = "# The scene as malja ran it. Derived values:\n";
pub const PICTURES: &str = "pictures";
/// What stands before and after the number of a picture.
pub const PICTURE: [&str; 2] = ["frame_", ".png"];
/// Each file of a run, and how it begins. One that begins otherwise is the user's own.
const OWN_FILES: [(&str, &str); 3] = [
    ("scene.toml", SCENE_HEADER),
    ("summary.json", "{\n  \"format_version\""),
    ("stats.csv", tables::STATS_HEADER),
];

/// The files of an earlier run that must go first, or why the folder cannot be used.
pub fn check_folder(path: &Path, force: bool, scene: &Scene) -> Result<Vec<PathBuf>> {
    let refuse = |message: &str| Err(Error::input(format!("--out {}", path.display()), message));
    for folder in [frames::FOLDER, checkpoint::FOLDER] {
        if let Some(file) = path.join(folder).ancestors().find(|at| at.exists() && !at.is_dir()) {
            return refuse(&format!("{} is a file, not a folder", file.display()));
        }
    }
    // These go first, so that a run that is half removed cannot be resumed.
    let checkpoints = numbered(&path.join(checkpoint::FOLDER), checkpoint::NAME);
    let mut earlier: Vec<PathBuf> = checkpoints.into_iter().map(|it| it.1).collect();
    let series = Series::STEMS.map(|stem| (format!("{stem}.pvd"), vtk::SERIES_HEADER));
    for (name, beginning) in OWN_FILES.map(|it| (it.0.to_owned(), it.1)).into_iter().chain(series) {
        let file = path.join(&name);
        if file.exists() && !begins_with(&file, beginning) {
            return refuse(&format!("it holds a {name} that no run wrote; choose another folder"));
        }
        earlier.extend(file.exists().then_some(file));
    }
    // Anyone's table or mesh may begin as a run's does.
    let last_scene = fs::read_to_string(path.join("scene.toml")).unwrap_or_default();
    let (had_probes, had_solids) = ("\n[[probe]]", "\n[[solid]]");
    let has_solids = !scene.definition.solids.0.is_empty();
    let fixed =
        ENDINGS[1..].iter().map(|it| (format!("{FIXED_SOLIDS}{it}"), had_solids, has_solids));
    let probes = ("probes.csv".to_owned(), had_probes, !scene.definition.probes.is_empty());
    for (name, sign, is_needed) in fixed.chain([probes]).filter(|it| path.join(&it.0).exists()) {
        if last_scene.contains(sign) {
            earlier.push(path.join(name));
        } else if is_needed {
            return refuse(&format!("it holds a {name} that no run wrote; choose another folder"));
        }
    }
    let inputs = INPUT_ENDINGS.into_iter().flat_map(|ending| numbered(path, [INPUT_STEM, ending]));
    earlier.extend(of_frames(path).into_iter().chain(inputs).map(|it| it.1));
    match force || earlier.is_empty() {
        true => Ok(earlier),
        false => refuse(
            "it already holds a run; `malja resume` carries that on, and --force replaces it",
        ),
    }
}

/// The files of a run's frames and its pictures, each with its number.
pub fn of_frames(path: &Path) -> Vec<(u64, PathBuf)> {
    let all = listed(&path.join(frames::FOLDER));
    let names = Series::STEMS.map(|stem| format!("{stem}_"));
    let names = || names.iter().flat_map(|stem| ENDINGS.map(|ending| [stem, ending]));
    let all = all.filter_map(|file| Some((names().find_map(|it| number_of(&file, it))?, file)));
    all.chain(numbered(&path.join(PICTURES), PICTURE)).collect()
}

/// The files with this stem and ending, finished or not, each with its number.
pub fn numbered(folder: &Path, name: [&str; 2]) -> Vec<(u64, PathBuf)> {
    listed(folder).filter_map(|file| Some((number_of(&file, name)?, file))).collect()
}

/// `stem` without its own ending, with the first number that no file has, and then `ending`.
pub fn unused(stem: &Path, ending: &str) -> PathBuf {
    let word = stem.file_stem().unwrap_or_default().to_string_lossy();
    let mut paths =
        (1..u32::MAX).map(|number| stem.with_file_name(format!("{word}-{number}.{ending}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

pub fn with_number([stem, ending]: [&str; 2], number: u64) -> String {
    format!("{stem}{number:05}{ending}")
}

fn listed(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn number_of(path: &Path, [stem, ending]: [&str; 2]) -> Option<u64> {
    let name = path.file_name()?.to_str()?.trim_end_matches(UNFINISHED);
    let digits = name.strip_prefix(stem)?.strip_suffix(ending)?;
    let is_number = digits.len() >= 5 && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_number)
}

fn begins_with(path: &Path, text: &str) -> bool {
    let mut beginning = vec![0; text.trim_end().len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut beginning));
    read.is_ok() && beginning == text.trim_end().as_bytes()
}
