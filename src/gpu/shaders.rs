//! The files of `shaders/`: as they were built in, or as a folder holds them now.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::error::{Error, Result};

macro_rules! embedded {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../shaders/", $name, ".wgsl")))),*]
    };
}

const EMBEDDED: &[(&str, &str)] = embedded![
    "beads/bead" "beads/choose" "beads/crowd" "beads/dry" "beads/finish" "beads/forces" "beads/impact"
    "beads/link" "beads/list" "beads/press" "beads/rebound" "beads/resting" "beads/setting"
    "beads/spark" "beads/strike"
    "beads/sweep" "beads/totals" "beads/wet"
    "bodies/body" "bodies/boxes" "bodies/command" "bodies/contact" "bodies/feel" "bodies/impulse"
    "bodies/list" "bodies/loads" "bodies/move" "bodies/place" "bodies/seen" "bodies/tally"
    "bodies/touch" "edit/arrivals" "edit/change" "embed/beads" "embed/liquid" "embed/record"
    "flat/backdrop" "flat/field" "flat/gloom" "flat/stage" "flat/water"
    "geometry/field" "geometry/shape" "geometry/slabs" "geometry/solids" "grid/cells" "grid/count"
    "grid/lists" "grid/neighbours" "grid/no_attributes" "grid/order" "grid/rows" "grid/scan" "grid/scan_blocks"
    "grid/scan_totals" "grid/scatter" "grid/search" "grid/starts" "grid/sweep" "physics/contact"
    "physics/damper" "physics/external" "physics/hand" "physics/kernel" "physics/liquid" "physics/openings"
    "pour/born" "pour/fill" "pour/site" "pour/survey" "tension/offer" "tension/take" "thick/accept"
    "thick/begin" "thick/relax" "thick/relaxing" "physics/projection"
    "physics/walls" "prelude" "probes/fits" "probes/sums" "render/amounts" "render/backdrop"
    "render/dry_glass" "render/glass" "render/hiding" "render/light" "render/meshes"
    "render/obstacles" "render/particles" "render/present" "render/screen" "render/shadow"
    "render/shadow_of_liquid" "render/shadow_of_solids" "render/spheres" "render/strokes"
    "render/sunlight" "render/view" "step/correct" "step/density" "step/forces" "step/integrate"
    "step/prepare" "step/push" "step/plain_walls" "step/totals" "things/balls" "things/beads"
    "things/fabric" "things/flat_balls" "things/lines"
    "things/lit_fabric" "things/round_balls" "things/shadow_of_balls" "things/shadow_of_fabric"
    "things/sparks" "things/trails"
    "probes/summed_load" "sph/boundary" "sph/curvature" "sph/faces" "sph/forces" "sph/gradients" "sph/list" "sph/loads"
    "sph/matrix" "sph/normals" "sph/order" "sph/probe_load" "sph/scatter" "sph/terms"
    "water/bumps" "water/churning"
    "water/contact" "water/copy" "water/foam" "water/ripples" "water/shading" "water/smoothing"
    "water/spray" "water/spraying" "water/thickness" "water/tint" "water/walls" "water/wet_glass"
];
/// Stands before each file in a joined text, with the file's name.
const MARK: &str = "// From ";

#[derive(Clone, Default, PartialEq)]
pub struct Shaders {
    folder: Option<PathBuf>,
    edited: Arc<HashMap<&'static str, String>>,
}

fn path_of(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.wgsl"))
}

impl Shaders {
    pub fn read(folder: &Path) -> Result<Self> {
        let read = |&(name, _): &(&'static str, _)| {
            let path = path_of(folder, name);
            let text = std::fs::read_to_string(&path).map_err(|cause| {
                let advice = "--shaders takes the folder `shaders` of a checkout of this version";
                Error::input(path.display(), format!("cannot read the shader: {cause}; {advice}"))
            })?;
            Ok((name, text.trim_start_matches('\u{feff}').to_owned()))
        };
        let edited = Arc::new(EMBEDDED.iter().map(read).collect::<Result<_>>()?);
        Ok(Self { folder: Some(folder.to_owned()), edited })
    }

    /// The same folder, read again.
    pub fn reread(&self) -> Result<Self> {
        self.folder.as_deref().map_or(Ok(Self::default()), Self::read)
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let names = || EMBEDDED.iter().map(|(name, _)| name);
        self.folder.iter().flat_map(move |folder| names().map(|name| path_of(folder, name)))
    }

    pub fn joined<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> String {
        names.into_iter().map(|name| format!("\n{MARK}{name}\n{}", self.text(name))).collect()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &str> {
        EMBEDDED.iter().map(|(name, _)| self.text(name))
    }

    fn text(&self, name: &str) -> &str {
        let built_in = EMBEDDED.iter().find(|it| it.0 == name).map_or("", |it| it.1);
        self.edited.get(name).map_or(built_in, String::as_str)
    }

    /// Finds the file and line of a fault in a joined text. The built-in files are known to be sound.
    pub(super) fn check(&self, text: &str) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let fault = |location: Option<naga::SourceLocation>, message: String| {
            let before = text.get(..location.map_or(0, |it| it.offset as usize)).unwrap_or("");
            let place = match before.rsplit_once(MARK).and_then(|it| it.1.split_once('\n')) {
                Some((name, lines)) => {
                    let line = 1 + lines.matches('\n').count();
                    format!("{}, line {line}", path_of(folder, name).display())
                }
                None => folder.display().to_string(),
            };
            Error::input(place, message)
        };
        let module = naga::front::wgsl::parse_str(text)
            .map_err(|error| fault(error.location(text), error.message().to_owned()))?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        validator.validate(&module).map(drop).map_err(|error| {
            let first: &dyn std::error::Error = error.as_inner();
            let causes = std::iter::successors(Some(first), |it| it.source());
            let narrowest = error.spans().last().map(|(span, _)| span.location(text));
            fault(narrowest, causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
        })
    }

    /// What a pipeline that the device refuses means: the user's fault if the files are theirs.
    pub(super) fn blame(&self, label: &str, error: Error) -> Error {
        match (&self.folder, error) {
            (Some(folder), Error::Device { cause, .. }) => {
                Error::input(folder.display(), format!("the pass `{label}` is refused: {cause}"))
            }
            (_, error) => error,
        }
    }
}
