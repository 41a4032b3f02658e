//! The real meshio, VTK and jsonschema read what malja writes. `tests/python` has the checks.

use std::path::Path;
use std::process::Command;

use crate::skip::skip;
use crate::support::*;

/// Runs a script on `folder`, with the Python that `scripts/test` sets up.
fn python(script: &str, folder: &Path) {
    let Some(python) = std::env::var_os("MALJA_PYTHON") else {
        return skip("no MALJA_PYTHON with meshio and VTK; scripts/test sets one up");
    };
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/python").join(script);
    Printed::from(Command::new(python).arg(script).arg(folder).output().unwrap()).exits(0);
}

#[test]
fn meshio_and_vtk_read_every_file_and_all_lines_up() {
    let (folder, own) = (folder(), format!("{}/tests/scenes", env!("CARGO_MANIFEST_DIR")));
    let formats = if cfg!(feature = "surface") { "csv,vtu,ply,surface" } else { "csv,vtu,ply" };
    for (out, scene) in [
        ("bodies", format!("{own}/bodies.toml --quality fast")),
        ("bodies-2d", format!("{own}/bodies-2d.toml")),
        ("beads", format!("{own}/beads.toml")),
        ("beads-2d", format!("{own}/beads-2d.toml")),
        ("poured", format!("{own}/poured.toml")),
        ("empty-at-first", "pour --particles 3000".to_owned()),
        ("fireworks", "fireworks".to_owned()),
        ("block", "dam-break --spacing 0.02".to_owned()),
        ("shaken", "shaken-bowl --particles 1000 --set solid.0.motion.oscillate.ramp=0".to_owned()),
    ] {
        let line = format!(
            "run {scene} --duration 0.04 --fps 50 --format {formats} --out {out} --backend cpu"
        );
        malja(&folder, &line).exits(0);
    }
    python("read_exports.py", &folder);
}

#[test]
fn the_schema_takes_every_scene_and_refuses_wrong_ones() {
    let folder = folder();
    std::fs::write(folder.join("schema.json"), malja(&folder, "schema").exits(0).out).unwrap();
    python("check_schema.py", &folder);
}
