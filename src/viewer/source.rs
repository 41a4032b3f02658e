//! Where the scene and the shaders come from, and noticing that their files were saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use crate::error::{Error, Result};
use crate::gpu::Shaders;
use crate::output::{Checkpoint, Found};
use crate::scene::{Override, Resolution, Scene, builtin_text};
use crate::simulation::Saved;

const LOOKS_EVERY: Duration = Duration::from_millis(250);

type Stamps = Vec<Option<(SystemTime, u64)>>;

pub struct Source {
    /// What the command line named, and its changes to that.
    pub first: PathBuf,
    flags: Vec<Override>,
    name: PathBuf,
    /// As it was last read, without what the panel has changed.
    pub loaded: Scene,
    /// If that came from a checkpoint: the state there, and why each later one was not taken.
    saved: Option<Arc<Saved>>,
    pub refusals: Vec<Error>,
    pub shaders: Shaders,
    /// Of the scene's files and of the shaders: when last read, and at the last look.
    read: [Stamps; 2],
    seen: [Stamps; 2],
    looked: Instant,
}

/// A scene, or a checkpoint with its scene.
fn load(name: &Path, flags: &[Override]) -> Result<(Scene, Option<Arc<Saved>>, Vec<Error>)> {
    if builtin_text(&name.to_string_lossy()).is_ok() || !Checkpoint::is_named_by(name) {
        return Ok((Scene::find(name, flags)?, None, Vec::new()));
    } else if let Some(flag) = flags.iter().find(|it| !it.key.starts_with("camera.")) {
        let message =
            format!("a checkpoint opens as it was run, so `{}` cannot be given", flag.key);
        return Err(Error::input(name.display(), message));
    }
    let Found { checkpoint, refusals, path, .. } = Checkpoint::find(name)?;
    let mut scene = checkpoint.scene()?.changed(flags)?;
    // The run has copies of the scene's files.
    scene.find_files_in(path.ancestors().nth(2).unwrap_or(Path::new("")));
    scene.name = name.display().to_string();
    Ok((scene, Some(Arc::new(checkpoint.state)), refusals))
}

impl Source {
    pub fn new(name: &Path, flags: Vec<Override>, shaders: Shaders) -> Result<Self> {
        let ((loaded, saved, refusals), name) = (load(name, &flags)?, name.to_owned());
        let (read, seen) = Default::default();
        let mut source = Self {
            first: name.clone(),
            flags,
            name,
            loaded,
            saved,
            refusals,
            shaders,
            read,
            seen,
            looked: Instant::now(),
        };
        source.read = source.stamps();
        Ok(source)
    }

    /// The flags are for the scene that they came with.
    fn flags(&self, name: &Path) -> &[Override] {
        if name == self.first { &self.flags } else { &[] }
    }

    pub fn open(&mut self, name: &Path) -> Result<()> {
        (self.loaded, self.saved, self.refusals) = load(name, self.flags(name))?;
        self.name = name.to_owned();
        self.read[0] = self.stamps()[0].clone();
        Ok(())
    }

    /// The state at which `scene` starts, if it is still that of a checkpoint.
    pub fn saved_for(&self, scene: &Scene) -> Option<Arc<Saved>> {
        self.saved.clone().filter(|_| scene.to_toml() == self.loaded.to_toml())
    }

    /// The scene's file, if it has one.
    pub fn file(&self) -> Option<&Path> {
        let is_built_in = builtin_text(&self.name.to_string_lossy()).is_ok();
        (!is_built_in && self.saved.is_none()).then_some(&self.name)
    }

    /// Nobody has asked for a count.
    pub fn count_is_free(&self) -> bool {
        let sets_count = |it: &Override| ["solver.particles", "solver.spacing"].contains(&&*it.key);
        match self.file() {
            _ if self.saved.is_some() => false,
            Some(_) => !self.loaded.definition.solver.resolution_given,
            None => !self.flags(&self.name).iter().any(sets_count),
        }
    }

    fn stamps(&self) -> [Stamps; 2] {
        let stamp = |path: PathBuf| {
            let found = std::fs::metadata(path).ok()?;
            Some((found.modified().ok()?, found.len()))
        };
        let scene = self.file().map(Path::to_owned).into_iter().chain(self.loaded.input_paths());
        [scene.map(stamp).collect(), self.shaders.paths().map(stamp).collect()]
    }

    /// Whether the scene's files, and the shaders, were saved. An editor may write in several
    /// steps, so a file must first stay as it is from one look to the next.
    pub fn saved(&mut self) -> [bool; 2] {
        if self.looked.elapsed() < LOOKS_EVERY {
            return [false; 2];
        }
        let now = self.stamps();
        let saved = [0, 1].map(|it| now[it] == self.seen[it] && now[it] != self.read[it]);
        (0..2).filter(|&it| saved[it]).for_each(|it| self.read[it] = now[it].clone());
        (self.seen, self.looked) = (now, Instant::now());
        saved
    }

    /// The file as it is now. It has the count of `shown`, unless it changed its own.
    pub fn reload(&mut self, shown: &Scene) -> Result<Scene> {
        let resolution = |scene: &Scene| scene.definition.solver.resolution;
        let before = resolution(&self.loaded);
        self.open(&self.name.clone())?;
        match resolution(shown) {
            Resolution::Particles(count)
                if resolution(&self.loaded) == before && resolution(shown) != before =>
            {
                self.loaded.with("solver.particles", &count.to_string())
            }
            _ => Ok(self.loaded.clone()),
        }
    }
}
