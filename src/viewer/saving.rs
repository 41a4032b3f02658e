//! The files that the viewer writes. It never replaces one.

use std::io::Write;
use std::path::{Path, PathBuf};

use glam::DVec3;

use super::desk::Desk;
use crate::error::{Error, Result};
use crate::output::write_whole;
use crate::scene::{Framing, Override, Scene};

/// The scene with the desk's camera and look.
pub fn save(scene: &Scene, desk: &Desk, path: &Path) -> Result<PathBuf> {
    let path = if path.extension().is_none() { &path.with_extension("toml") } else { path };
    if path.exists() || path.file_name().is_none() {
        return Err(Error::input(path.display(), "that name is taken; choose another"));
    } else if let Some(lost) = scene.input_paths().find(|it| !it.exists()) {
        return Err(Error::input(lost.display(), "the scene needs this file, which is not there"));
    }
    let camera = camera_table(desk, scene.definition.dimensions);
    let scene = scene.changed(&[Override::new("the camera".to_owned(), "camera", &camera)])?;
    let text = scene.as_given(path.parent().unwrap_or(path));
    write_whole(path, |file| file.write_all(text.as_bytes()))?;
    Ok(path.to_owned())
}

fn camera_table(desk: &Desk, dimensions: usize) -> String {
    let Framing { position, look_at, field_of_view, zoom } = desk.camera.framing(desk.aspect);
    // Finer than a pixel.
    let scale = 10_f64.powf(5.0 - desk.extent.size().length().log10().floor());
    let point =
        |it: DVec3| format!("{:?}", &((it * scale).round() / scale + 0.0).to_array()[..dimensions]);
    let list = |it: DVec3| format!("{:?}", &(it + 0.0).to_array()[..dimensions]);
    let it = &desk.appearance;
    let entries = [
        ("position", position.map(point)),
        ("look_at", look_at.map(point)),
        ("field_of_view_deg", position.map(|_| format!("{:.2}", field_of_view.to_degrees()))),
        ("zoom", position.is_none().then(|| format!("{zoom:.4}"))),
        ("look", Some(format!("{:?}", it.look.name()))),
        ("color_by", Some(format!("{:?}", it.color_by.name()))),
        ("color_range", it.color_range.map(|range| format!("{range:?}"))),
        (
            "cut",
            it.cut.map(|cut| {
                format!("{{ point = {}, normal = {} }}", point(cut.point), list(cut.normal))
            }),
        ),
        ("center_of_mass", it.center_of_mass.map(|on| on.to_string())),
        ("liquid_resolution", it.liquid_resolution.map(|part| format!("{part:.2}"))),
    ];
    let entries =
        entries.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}", value?)));
    format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
}
