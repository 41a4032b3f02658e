//! A directory of `src`, with its subdirectories, imports only from the rows below its own.

use std::path::{Path, PathBuf};

const ROWS: [&[&str]; 11] = [
    &["cli"],
    &["viewer", "validation", "embedding"],
    &["render"],
    &["output"],
    &["simulation"],
    &["gpu", "cpu"],
    &["solver"],
    &["physics"],
    &["scene"],
    &["geometry"],
    &["error", "skip"],
];

fn row(name: &str) -> usize {
    ROWS.iter().position(|row| row.contains(&name)).unwrap_or_else(|| panic!("`{name}` has no row"))
}

fn list_entries(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path())
}

fn list_files(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() { list_entries(&path).flat_map(list_files).collect() } else { vec![path] }
}

#[test]
fn imports_run_one_way() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut import_count = 0;
    for directory in list_entries(&source).filter(|path| path.is_dir()) {
        let layer = directory.file_name().unwrap().to_str().unwrap();
        for file in list_files(directory.clone()) {
            let text = std::fs::read_to_string(&file).unwrap();
            let is_nested = file.parent() != Some(&directory);
            assert!(!text.contains("super::super"), "{file:?}");
            assert!(row(layer) <= row("gpu") || !text.contains("wgpu::"), "{file:?} uses wgpu");
            // The docs link to public types at the crate's root.
            for rest in
                text.split("crate::").skip(1).filter(|it| !it.starts_with(char::is_uppercase))
            {
                let other = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                let is_allowed = row(other) > row(layer) || is_nested && other == layer;
                assert!(is_allowed, "{file:?} imports {other}");
                import_count += 1;
            }
        }
    }
    assert!(import_count > 100);
}
