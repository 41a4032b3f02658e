//! Scenes: their definitions, reading, checking and seeding. All in SI units.

mod assembly;
mod baking;
mod beads;
mod bodies;
mod builtin;
mod camera;
mod definition;
mod document;
mod fields;
mod generated;
mod inputs;
mod key;
#[cfg(test)]
mod key_tests;
mod keys;
mod keys_of_mechanics;
mod keys_of_solids;
mod lattice;
mod laying;
mod liquids;
#[cfg(test)]
mod mesh_tests;
mod mesh_text;
mod obj;
mod openings;
mod overrides;
mod parting;
mod random;
mod read;
mod read_assembly;
mod read_ball;
mod read_body;
mod read_camera;
mod read_fabric;
mod read_liquid;
mod read_mesh;
mod read_motion;
mod read_opening;
mod read_probe;
mod read_shape;
mod read_solid;
mod read_solver;
mod read_sparks;
mod read_thruster;
#[cfg(feature = "cli")]
mod schema;
mod seed;
mod sheet;
mod standing;
mod stl;
mod table;
mod vessels;
mod weaving;
mod write;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub(crate) use assembly::{Gravitation, Make, Medium, Style};
pub(crate) use beads::{Corner, Figure, Kind, Laid, Link, Source};
pub(crate) use bodies::{ARROWS, FreeBody, Thruster, key_bit, key_name};
pub(crate) use builtin::{BUILTIN, text as builtin_text};
pub(crate) use camera::{Appearance, Cut, Framing, Look, Quantity};
pub(crate) use definition::*;
pub(crate) use laying::{TIGHT_PITCH, lay};
pub(crate) use liquids::{Liquid, MOST_LIQUIDS};
pub(crate) use openings::{Emitter, Schedule};
pub(crate) use overrides::Override;
pub(crate) use random::Random;
#[cfg(feature = "cli")]
pub(crate) use schema::schema;
pub(crate) use seed::{Seed, Survey};
pub(crate) use sheet::{Sheet, name_and_unit};
pub(crate) use standing::Standing;
pub use table::{Table, Value};

use crate::error::{Error, Result};
use document::Node;
use inputs::{Files, Inputs};

/// A scene's own copies of its files are named by the first, a number and one of the endings.
pub(crate) const INPUT_STEM: &str = "scene-input-";
pub(crate) const INPUT_ENDINGS: [&str; 3] = [".csv", ".stl", ".obj"];

/// What to simulate, checked and complete. `docs/keys.md` lists the keys.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) name: String,
    pub(crate) definition: Definition,
    document: Node,
    inputs: Inputs,
}

impl Scene {
    /// One of the scenes that `malja scenes` lists.
    pub fn builtin(name: &str) -> Result<Self> {
        Self::read(name, builtin::text(name)?, Inputs::default(), &[])
    }

    /// Reads a scene file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_file(path.as_ref(), &[])
    }

    /// Reads the text of a scene file. File names in it are relative to the working folder.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::read("scene", text, Inputs::default(), &[])
    }

    /// Checks a scene that was built in code. File names in it are relative to the working folder.
    pub fn from_table(table: Table) -> Result<Self> {
        let (document, files) = table.into_document()?;
        Self::from_document("scene", document, Inputs { files, ..Inputs::default() }, &[])
    }

    /// Its `duration`, in simulated seconds.
    pub fn duration(&self) -> f64 {
        self.definition.duration
    }

    /// The scene with one key changed, as `--set KEY=VALUE` does: `with("fluid.0.density", "800")`.
    pub fn with(&self, key: &str, value: &str) -> Result<Self> {
        self.changed(&[Override::new(format!("{key}={value}"), key, value)])
    }

    pub(crate) fn changed(&self, changes: &[Override]) -> Result<Self> {
        Self::from_document(&self.name, self.document.clone(), self.inputs.clone(), changes)
    }

    /// Without liquid, `particles` counts the balls and nodes, and has to stay.
    pub(crate) fn at_spacing(&self, spacing: f64) -> Result<Self> {
        if self.definition.has_liquid() {
            return self.with("solver.spacing", &format!("{spacing:?}"));
        }
        let mut scene = self.clone();
        scene.definition.solver.resolution = Resolution::Spacing(spacing);
        Ok(scene)
    }

    /// With its meshes ready for its spacing. `progress` is given the part that is done.
    pub(crate) fn baked(&self, progress: &(dyn Fn(f64) + Sync)) -> Result<Self> {
        Ok(Self { definition: self.definition.baked(progress)?, ..self.clone() })
    }

    /// Refuses a scene of bodies and single balls alone.
    pub(crate) fn needs_particles(&self, purpose: &str) -> Result<()> {
        match !self.definition.has_liquid() && !self.definition.assembly.can_scale() {
            true => Err(Error::input(
                &self.name,
                format!("the scene has no liquid, net or `count` of balls {purpose}"),
            )),
            false => Ok(()),
        }
    }

    /// The `key` of each table that gives the liquid with this number.
    pub(crate) fn keys_of_liquid(&self, number: usize, key: &str) -> Vec<String> {
        let Definition { fluids, emitters, .. } = &self.definition;
        let fluids = fluids.iter().enumerate().map(|(at, it)| ("fluid", at, it.liquid));
        let own = emitters.iter().enumerate().filter(|(_, it)| it.names_liquid);
        let all = fluids.chain(own.map(|(at, it)| ("emitter", at, it.liquid)));
        all.filter(|it| it.2 == number).map(|(list, at, _)| format!("{list}.{at}.{key}")).collect()
    }

    pub(crate) fn find_files_in(&mut self, folder: &Path) {
        self.inputs.folder = folder.to_owned();
    }

    /// The files that the scene names.
    pub(crate) fn input_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.inputs.files.iter().map(|(name, _)| self.inputs.folder.join(name))
    }

    /// The text of a file to be put in `folder`, with only the keys that were given.
    pub(crate) fn as_given(&self, folder: &Path) -> String {
        let mut document = self.document.clone();
        if folder != self.inputs.folder {
            let whole = |path: PathBuf| std::path::absolute(&path).unwrap_or(path);
            let paths = self.input_paths().map(|path| whole(path).display().to_string());
            let names = self.inputs.files.iter().map(|(name, _)| &**name);
            document.rename_files(&names.zip(paths).collect::<Vec<_>>());
        }
        write::as_given(&document)
    }

    /// The text of a scene file that gives this scene. File names in it are as they were given.
    pub fn to_toml(&self) -> String {
        write::scene(&self.definition, &self.document)
    }

    /// The text, and the files that it names, under names of their own.
    pub(crate) fn with_own_files(&self) -> (String, Files) {
        let mut document = self.document.clone();
        let files = self.inputs.files.iter().enumerate();
        let name_of = |at: usize| {
            let name = self.inputs.files[at].0.to_lowercase();
            let ending = INPUT_ENDINGS.into_iter().find(|it| name.ends_with(it));
            format!("{INPUT_STEM}{at:05}{}", ending.unwrap_or(".csv"))
        };
        let names: Vec<(&str, String)> =
            files.clone().map(|(at, (name, _))| (&**name, name_of(at))).collect();
        document.rename_files(&names);
        let files = files.map(|(at, (_, bytes))| (name_of(at), bytes.clone()));
        (write::scene(&self.definition, &document), files.collect())
    }

    /// From what `with_own_files` gave.
    pub(crate) fn from_own_files(name: &str, text: &str, files: Files) -> Result<Self> {
        Self::read(name, text, Inputs { files, ..Inputs::default() }, &[])
    }

    /// A built-in scene by its name, or else a file.
    pub(crate) fn find(name: &Path, overrides: &[Override]) -> Result<Self> {
        let word = name.to_string_lossy();
        match builtin::text(&word) {
            Ok(text) => Self::read(&word, text, Inputs::default(), overrides),
            Err(_) if name.exists() || word.contains(['.', '/', '\\']) => {
                Self::read_file(name, overrides)
            }
            Err(_) if name.with_extension("toml").exists() => {
                Err(Error::input(&word, format!("no such scene; did you mean `{word}.toml`?")))
            }
            Err(unknown) => Err(unknown),
        }
    }

    fn read_file(path: &Path, overrides: &[Override]) -> Result<Self> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let read = |file: File| file.take(document::MOST_BYTES as u64 + 1).read_to_end(&mut bytes);
        File::open(path).and_then(read).map_err(|cause| {
            Error::input(
                &name,
                format!("cannot read the scene file: {}", inputs::with_advice(path, &cause)),
            )
        })?;
        document::check_size(&name, bytes.len())?;
        Self::read(&name, &document::decode(&name, &bytes)?, Inputs::beside(path), overrides)
    }

    fn read(name: &str, text: &str, inputs: Inputs, overrides: &[Override]) -> Result<Self> {
        Self::from_document(name, Node::parse(name, text)?, inputs, overrides)
    }

    fn from_document(
        name: &str,
        mut document: Node,
        mut inputs: Inputs,
        overrides: &[Override],
    ) -> Result<Self> {
        for change in overrides {
            change.apply(&mut document)?;
        }
        let definition = read::scene(&document, &mut inputs)?;
        Ok(Self { name: name.to_owned(), definition, document, inputs })
    }
}

/// Tension is left out where the weight of a particle is more than this times the pull along its edge.
pub(crate) const NEGLIGIBLE_BOND: f64 = 10.0;
