//! The folder of a run. A file in it is whole or absent, whenever the run stops.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::checkpoint::{self, Checkpoint, Found};
use super::frames::{self, Exporter, Frame, Series};
use super::names::{self, PICTURE, PICTURES, SCENE_HEADER, check_folder, numbered, with_number};
use super::summary::{Setup, Summary};
use super::whole::{Growing, make_lasting, write_whole};
use super::{Picture, tables, vtk};
use crate::error::{Error, Result};
use crate::scene::{Format, Probe, Scene};
use crate::simulation::{Plan, Stats};

/// The last one, and one to fall back on.
const KEPT_CHECKPOINTS: u64 = 2;

/// The right to write to a folder, which ends with the process at the latest.
pub struct Claim {
    path: PathBuf,
    _lock: File,
}

pub struct RunFolder {
    claim: Claim,
    stats: Growing,
    probes: Option<Growing>,
    exporter: Exporter,
    series: Vec<(Series, Growing)>,
    fps: f64,
    next_checkpoint: u64,
    /// The files since the last checkpoint, which the next one counts on.
    fresh: Vec<PathBuf>,
}

impl Claim {
    pub fn of(path: &Path) -> Result<Self> {
        let folder = path.join(checkpoint::FOLDER);
        fs::create_dir_all(&folder).map_err(Error::writing(path))?;
        let lock = folder.join("lock");
        let lock = File::create(&lock).map_err(Error::writing(&lock))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(Error::input(path.display(), "another malja is still writing to this folder"))
            }
            // A file system without locks gets the benefit of the doubt.
            _ => Ok(Self { path: path.to_owned(), _lock: lock }),
        }
    }

    /// Copies the scene's files that are not the checkpoint's, since they are about to be written anew.
    pub fn keep_edited_files(&self, Found { checkpoint, .. }: &Found) -> Result<Vec<PathBuf>> {
        let mut copies = Vec::new();
        for name in checkpoint.input_names().chain(["scene.toml"]) {
            let bytes = fs::read(self.path.join(name)).unwrap_or_default();
            if !bytes.is_empty() && !checkpoint.has_file(name, &bytes) {
                let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
                let copy = names::unused(&self.path.join(format!("{stem}-edited")), ending);
                write_whole(&copy, |out| out.write_all(&bytes))?;
                copies.push(copy);
            }
        }
        Ok(copies)
    }
}

impl RunFolder {
    pub fn create(path: &Path, force: bool, scene: &Scene, plan: &Plan) -> Result<Self> {
        let claim = Claim::of(path)?;
        let earlier = check_folder(path, force, scene)?;
        let columns = scene.definition.probes.iter().flat_map(Probe::columns);
        let probes = tables::header(["time".to_owned()].into_iter().chain(columns));
        let tables = [tables::STATS_HEADER.as_bytes(), probes.as_bytes()];
        Self::open(claim, (scene, plan), earlier, tables, [0, 0])
    }

    /// As it was when that checkpoint was written.
    pub fn reopen(claim: Claim, found: &Found, scene: &Scene, plan: &Plan) -> Result<Self> {
        let Checkpoint { stats, probes, progress, .. } = &found.checkpoint;
        let checkpoints = numbered(&claim.path.join(checkpoint::FOLDER), checkpoint::NAME);
        let refused = checkpoints.into_iter().filter(|it| it.0 > found.number);
        let frames = names::of_frames(&claim.path).into_iter().filter(|it| it.0 >= progress.frames);
        let later = refused.chain(frames).map(|it| it.1).collect();
        Self::open(
            claim,
            (scene, plan),
            later,
            [stats, probes],
            [progress.frames, found.number + 1],
        )
    }

    fn open(
        claim: Claim,
        (scene, plan): (&Scene, &Plan),
        stale: Vec<PathBuf>,
        [stats, probes]: [&[u8]; 2],
        [frames, next_checkpoint]: [u64; 2],
    ) -> Result<Self> {
        let (path, definition) = (&claim.path, &scene.definition);
        let (text, mut files) = scene.with_own_files();
        let derived = Setup::new(scene, plan).lines().into_iter().map(|it| format!("#   {it}\n"));
        let text = format!("{SCENE_HEADER}{}\n{text}", derived.collect::<String>());
        files.push(("scene.toml".to_owned(), text.into_bytes().into()));
        let mut fresh: Vec<PathBuf> = files.iter().map(|it| path.join(&it.0)).collect();
        // The scene may have been read from these very files, which are therefore never absent.
        for file in stale.iter().filter(|it| !fresh.contains(it)) {
            fs::remove_file(file).map_err(Error::writing(file))?;
        }
        for (file, (_, bytes)) in fresh.iter().zip(&files) {
            write_whole(file, |out| out.write_all(bytes))?;
        }
        if definition.output.has_frames() {
            let folder = path.join(frames::FOLDER);
            fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
        }
        let (exporter, fps) = (Exporter::new(definition, plan), definition.output.fps);
        fresh.extend(exporter.write_fixed(path)?);
        let series = |&(series, _): &(Series, Vec<Format>)| {
            // The user may have made room by removing early frames.
            let kept = (0..frames).filter(|it| path.join(series.file(*it, Format::Vtu)).exists());
            let rows: String = kept.map(|it| series_row(series, it, fps)).collect();
            let (name, text) =
                (format!("{}.pvd", series.stem()), vtk::SERIES_HEADER.to_owned() + &rows);
            Ok((series, Growing::create(path.join(name), text.as_bytes(), vtk::SERIES_FOOTER)?))
        };
        let of_vtu = exporter.series.iter().filter(|it| it.1.contains(&Format::Vtu));
        let table = |name: &str, beginning| Growing::create(path.join(name), beginning, "");
        Ok(Self {
            series: of_vtu.map(series).collect::<Result<_>>()?,
            stats: table("stats.csv", stats)?,
            probes: (!definition.probes.is_empty())
                .then(|| table("probes.csv", probes))
                .transpose()?,
            claim,
            exporter,
            fps,
            next_checkpoint,
            fresh,
        })
    }

    pub fn write_stats(&mut self, stats: &Stats) -> Result<()> {
        self.stats.append(&tables::stats_row(stats))
    }

    pub fn write_probes(&mut self, rows: &[Vec<f64>]) -> Result<()> {
        let text: String = rows.iter().map(|row| tables::row(row)).collect();
        self.probes
            .as_mut()
            .filter(|_| !text.is_empty())
            .map_or(Ok(()), |probes| probes.append(&text))
    }

    pub fn write_frame(&mut self, number: u64, frame: &Frame) -> Result<()> {
        self.fresh.extend(self.exporter.write(&self.claim.path, number, frame)?);
        self.series
            .iter_mut()
            .try_for_each(|(it, file)| file.append(&series_row(*it, number, self.fps)))
    }

    pub fn write_picture(&mut self, number: u64, picture: &Picture) -> Result<()> {
        let folder = self.claim.path.join(PICTURES);
        fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
        let path = folder.join(with_number(PICTURE, number));
        picture.write(&path).map(|()| self.fresh.push(path))
    }

    pub fn write_summary(&self, summary: &Summary) -> Result<()> {
        write_whole(&self.claim.path.join("summary.json"), |file| {
            writeln!(file, "{}", serde_json::to_string_pretty(summary)?)
        })
    }

    pub fn finish_tables(&self) -> Result<()> {
        let series = self.series.iter().map(|it| &it.1);
        series.chain([&self.stats]).chain(&self.probes).try_for_each(Growing::make_whole)
    }

    /// With the tables as they are. It appears only once all that came before it is on the disk.
    pub fn write_checkpoint(&mut self, mut checkpoint: Checkpoint) -> Result<()> {
        checkpoint.stats = self.stats.contents().into();
        checkpoint.probes = self.probes.as_ref().map(Growing::contents).unwrap_or_default().into();
        let folders = [frames::FOLDER, PICTURES, ""].map(|it| self.claim.path.join(it));
        self.fresh.drain(..).chain(folders).try_for_each(|it| make_lasting(&it))?;
        let (folder, number) = (self.claim.path.join(checkpoint::FOLDER), self.next_checkpoint);
        checkpoint.write(&folder.join(with_number(checkpoint::NAME, number)))?;
        make_lasting(&folder)?;
        self.next_checkpoint += 1;
        let all = numbered(&folder, checkpoint::NAME).into_iter();
        let mut old = all.filter(|it| it.0 + KEPT_CHECKPOINTS <= number);
        old.try_for_each(|(_, file)| fs::remove_file(&file).map_err(Error::writing(&file)))
    }
}

fn series_row(series: Series, number: u64, fps: f64) -> String {
    vtk::series_row(number as f64 / fps, &series.file(number, Format::Vtu))
}
