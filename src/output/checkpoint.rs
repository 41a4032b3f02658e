//! The file that a run goes on from. `docs/checkpoints.md` describes it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use super::names::numbered;
use super::typed::as_typed;
use super::whole::{Out, write_whole};
use crate::error::{Error, Result};
use crate::scene::Scene;
use crate::simulation::{Backend, Options, Saved};

pub const FOLDER: &str = "checkpoints";
pub const NAME: [&str; 2] = ["checkpoint_", ".malja"];
const MAGIC: &[u8] = b"malja checkpoint";
/// The format that is written. Each earlier one is read too.
const FORMAT: u32 = 2;

/// As with `Saved`, the names of the fields are those of the file.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    /// The release that wrote it.
    release: String,
    scene: PackedScene,
    machine: Machine,
    pub progress: Progress,
    /// All of `stats.csv` and `probes.csv` so far.
    pub(super) stats: ByteBuf,
    pub(super) probes: ByteBuf,
    pub state: Saved,
    /// The state's, as CBOR of their own. A release that cannot read them goes on without.
    extras: ByteBuf,
}

/// The run's `Options`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Machine {
    backend: String,
    adapter: Option<String>,
    threads: Option<usize>,
    workgroup_size: Option<u32>,
    lists: Option<bool>,
    textures: Option<bool>,
}

/// How far a run is, and what its command line asked for.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// Those that are written.
    pub frames: u64,
    pub step_seconds: f64,
    pub particle_steps: f64,
    pub checkpoint_every: Option<f64>,
    pub picture_size: Option<[u32; 2]>,
}

#[derive(Serialize, Deserialize)]
struct PackedScene {
    name: String,
    text: String,
    files: Vec<(String, Shared)>,
}

struct Shared(Arc<[u8]>);

/// A checkpoint that could be read, and why each later one could not.
pub struct Found {
    pub path: PathBuf,
    pub number: u64,
    pub checkpoint: Checkpoint,
    pub refusals: Vec<Error>,
}

struct Summing<'a>(&'a mut Out, crc32fast::Hasher);

impl Checkpoint {
    pub fn new(scene: &Scene, options: Options, progress: Progress, mut state: Saved) -> Self {
        let (text, files) = scene.with_own_files();
        let files = files.into_iter().map(|(name, bytes)| (name, Shared(bytes))).collect();
        let scene = PackedScene { name: scene.name.clone(), text, files };
        let (release, (stats, probes)) = (env!("CARGO_PKG_VERSION").to_owned(), Default::default());
        let Options { backend, adapter, threads, workgroup_size, lists, textures } = options;
        let backend = backend.name().to_owned();
        let machine = Machine { backend, adapter, threads, workgroup_size, lists, textures };
        let mut extras = Vec::new();
        // Writing to memory does not fail.
        let _ = ciborium::into_writer(&std::mem::take(&mut state.extras), &mut extras);
        Self { release, scene, machine, progress, stats, probes, state, extras: extras.into() }
    }

    pub fn options(&self) -> Options {
        let Machine { ref backend, ref adapter, threads, workgroup_size, lists, textures } =
            self.machine;
        let (backend, adapter) = (Backend::named(backend), adapter.clone());
        Options { backend, adapter, threads, workgroup_size, lists, textures }
    }

    pub(super) fn input_names(&self) -> impl Iterator<Item = &str> {
        self.scene.files.iter().map(|it| &*it.0)
    }

    /// Whether this is its input of that name, or else its scene. That may differ in comments, and in
    /// the duration, which another checkpoint of the run may have.
    pub(super) fn has_file(&self, name: &str, bytes: &[u8]) -> bool {
        if let Some((_, own)) = self.scene.files.iter().find(|it| it.0 == name) {
            return *own.0 == *bytes;
        }
        let text = String::from_utf8_lossy(bytes);
        let counts = |line: &&str| {
            !line.is_empty() && !line.starts_with('#') && !line.starts_with("duration =")
        };
        text.lines().filter(counts).eq(self.scene.text.lines().filter(counts))
    }

    pub fn scene(&self) -> Result<Scene> {
        let PackedScene { name, text, files } = &self.scene;
        let files = files.iter().map(|(name, bytes)| (name.clone(), bytes.0.clone()));
        Scene::from_own_files(name, text, files.collect())
    }

    pub(super) fn write(&self, path: &Path) -> Result<()> {
        write_whole(path, |out| {
            let mut summing = Summing(out, crc32fast::Hasher::new());
            summing.write_all(&[MAGIC, &FORMAT.to_le_bytes()].concat())?;
            ciborium::into_writer(self, &mut summing).map_err(|error| match error {
                ciborium::ser::Error::Io(cause) => cause,
                other => io::Error::other(other),
            })?;
            let sum = summing.1.finalize();
            out.write_all(&sum.to_le_bytes())?;
            out.flush()?;
            out.get_ref().sync_all()
        })
    }

    /// Whether the user means a checkpoint by this, or the folder of a run.
    pub fn is_named_by(path: &Path) -> bool {
        path.to_string_lossy().ends_with(NAME[1]) || path.join(FOLDER).is_dir()
    }

    /// That file, or the last sound one of that run.
    pub fn find(path: &Path) -> Result<Found> {
        let mut all = match path.is_dir() {
            true => numbered(&path.join(FOLDER), NAME),
            false => vec![(0, path.to_owned())],
        };
        all.retain(|(_, file)| !path.is_dir() || file.to_string_lossy().ends_with(NAME[1]));
        all.sort();
        let mut refusals = Vec::new();
        while let Some((number, path)) = all.pop() {
            // It may be sound, and going back to the one before would remove it.
            let bytes = fs::read(&path).map_err(|cause| {
                let advice = "if it is lost, remove it, and the one before it is used";
                let advice = if all.is_empty() { String::new() } else { format!("; {advice}") };
                Error::input(path.display(), format!("cannot read it: {cause}{advice}"))
            })?;
            match check(&path, &bytes) {
                Ok(()) => {
                    let mut checkpoint = Self::parse(&path, &bytes)?;
                    checkpoint.state.extras =
                        ciborium::from_reader(&checkpoint.extras[..]).unwrap_or_default();
                    return Ok(Found { path, number, checkpoint, refusals });
                }
                Err(refusal) => refusals.push(refusal),
            }
        }
        Err(if path.is_dir() { Self::lacking(path, &refusals) } else { refusals.remove(0) })
    }

    /// For a folder without a sound one.
    pub fn lacking(path: &Path, refusals: &[Error]) -> Error {
        let mut parts: Vec<String> = refusals.iter().map(Error::to_string).collect();
        let scene = path.join("scene.toml");
        parts.push(match scene.exists() {
            true => {
                let (scene, folder) = (as_typed(&scene), as_typed(path));
                format!("to start again: malja run {scene} --out {folder} --force")
            }
            false => "give the folder that `malja run --out` wrote".to_owned(),
        });
        Error::input(path.display(), format!("no checkpoint to go on from; {}", parts.join("; ")))
    }

    /// From what is between the magic and the checksum.
    fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let refuse = |message: String| Error::input(path.display(), message);
        let (format, body) = bytes[MAGIC.len()..bytes.len() - 4].split_first_chunk().unzip();
        match format.map_or(0, |it| u32::from_le_bytes(*it)) {
            1..=FORMAT => ciborium::from_reader(body.unwrap_or_default())
                .map_err(|cause| refuse(format!("the checkpoint cannot be read: {cause}"))),
            other => Err(refuse(format!(
                "the checkpoint has format {other}, and this malja reads formats up to {FORMAT}; it \
                 needs a later release"
            ))),
        }
    }
}

/// Whether a file has the magic and the right checksum.
fn check(path: &Path, bytes: &[u8]) -> Result<()> {
    let refuse = |message: &str| Error::input(path.display(), message);
    match bytes.split_last_chunk() {
        Some((body, sum))
            if body.starts_with(MAGIC) && crc32fast::hash(body).to_le_bytes() == *sum =>
        {
            Ok(())
        }
        _ if bytes.starts_with(MAGIC) || MAGIC.starts_with(bytes) => {
            Err(refuse("the checkpoint is cut short or altered"))
        }
        _ => Err(refuse("it does not begin as a checkpoint does")),
    }
}

impl Write for Summing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Serialize for Shared {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Shared {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        ByteBuf::deserialize(from).map(|bytes| Self(bytes.into_vec().into()))
    }
}
