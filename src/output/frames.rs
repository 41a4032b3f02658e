//! Which files a frame has, and what goes into each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::piece::Piece;
use super::scenery::{Hulls, nets};
use super::whole::write_whole;
use super::{ply, tables, vtk};
use crate::error::{Error, Result};
use crate::geometry::Solid;
use crate::physics::{BeadState, Beads, Units};
use crate::scene::{Definition, Format, Output};
use crate::simulation::{Ball, Particle, Plan, Simulation};

pub const FOLDER: &str = "frames";
pub const ENDINGS: [&str; 3] = [".csv", ".vtu", ".ply"];
/// The solids that never move are written once, under this name in the run's folder.
pub const FIXED_SOLIDS: &str = "fixed_solids";

/// What has a file in each frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Series {
    Balls,
    Nodes,
    Sparks,
    Particles,
    Nets,
    Solids,
    Surface,
}

/// What is read back for a frame.
pub struct Frame {
    particles: Vec<Particle>,
    beads: [Vec<Ball>; 3],
    /// In solver units.
    bead_states: Vec<BeadState>,
    solids: Vec<Solid>,
}

pub struct Exporter {
    /// Each with the formats of its files.
    pub series: Vec<(Series, Vec<Format>)>,
    /// Those of the meshes.
    formats: Vec<Format>,
    fixed: Vec<Solid>,
    hulls: Hulls,
    beads: Arc<Beads>,
    units: Units,
    dimensions: usize,
    is_mixed: bool,
}

impl Series {
    pub const STEMS: [&str; 7] =
        ["balls", "nodes", "sparks", "particles", "nets", "solids", "surface"];

    pub fn stem(self) -> &'static str {
        Self::STEMS[self as usize]
    }

    /// From the run's folder.
    pub fn file(self, number: u64, format: Format) -> String {
        format!("{FOLDER}/{}_{number:05}{}", self.stem(), ENDINGS[format as usize])
    }
}

impl Frame {
    pub fn of(simulation: &mut Simulation) -> Result<Self> {
        let bead_states = simulation.present_beads()?;
        Ok(Self {
            particles: simulation.particles()?,
            beads: simulation.plan.balls_of(&bead_states),
            bead_states,
            solids: simulation.walls()?.solids.0,
        })
    }
}

/// Refuses a format that this build cannot write.
pub fn check_formats(output: &Output) -> Result<()> {
    match output.has(Format::Surface) && !cfg!(feature = "surface") {
        true => Err(Error::input("format `surface`", "this malja was built without that feature")),
        false => Ok(()),
    }
}

impl Exporter {
    pub fn new(definition: &Definition, plan: &Plan) -> Self {
        let (output, model) = (definition.output, &plan.model);
        let among = |all: &[Format]| all.iter().copied().filter(|it| output.has(*it)).collect();
        let of_points: Vec<Format> = among(&[Format::Csv, Format::Vtu, Format::Ply]);
        let mut formats: Vec<Format> = among(&[Format::Vtu, Format::Ply]);
        if formats.is_empty() && output.has(Format::Surface) {
            formats.push(Format::Ply);
        }
        let ([balls, nodes, sparks], figure) = (plan.bead_counts(), &model.beads.figure);
        let all = [
            (Series::Particles, !model.is_dry, &of_points),
            (Series::Balls, balls > 0, &of_points),
            (Series::Nodes, nodes > 0, &of_points),
            (Series::Sparks, sparks > 0, &of_points),
            (Series::Nets, figure.triangles.len() + figure.lines.len() > 0, &formats),
            (Series::Solids, model.walls.solids.any_moves(), &formats),
            (Series::Surface, output.has(Format::Surface) && plan.slots() > 0, &formats),
        ];
        Self {
            series: all
                .into_iter()
                .filter(|it| it.1 && !it.2.is_empty())
                .map(|it| (it.0, it.2.clone()))
                .collect(),
            hulls: if formats.is_empty() { Hulls::default() } else { Hulls::new(definition) },
            formats,
            fixed: model.walls.solids.0.iter().filter(|it| !it.moves()).cloned().collect(),
            beads: model.beads.clone(),
            units: plan.units,
            dimensions: definition.dimensions,
            is_mixed: definition.liquids.len() > 1,
        }
    }

    /// About what the files of a frame take, if there are this many particles.
    pub fn frame_bytes(&self, plan: &Plan) -> u64 {
        let moving = plan.model.walls.solids.0.iter().filter(|it| it.moves());
        let of_solids = || self.hulls.placed(moving.clone(), self.units).points.len() as u64;
        let power = 1.0 - 1.0 / self.dimensions as f64;
        // A point of a mesh comes with two triangles.
        let each = |&(series, ref formats): &(Series, Vec<Format>)| {
            let (points, sizes) = match series {
                Series::Particles => (plan.slots(), [155, 81, 36]),
                Series::Nets => (plan.bead_counts()[1], [0, 93, 50]),
                Series::Solids => (of_solids(), [0, 104, 54]),
                Series::Surface => {
                    let faces = if self.dimensions == 2 { plan.slots() } else { 0 };
                    (8 * faces + (40.0 * (plan.slots() as f64).powf(power)) as u64, [0, 77, 38])
                }
                beads => (plan.bead_counts()[beads as usize], [155, 81, 36]),
            };
            formats.iter().map(|it| points * sizes[*it as usize]).sum::<u64>()
        };
        self.series.iter().map(each).sum()
    }

    /// Returns the files.
    pub fn write_fixed(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        if self.formats.is_empty() {
            return Ok(Vec::new());
        }
        let piece = self.hulls.placed(self.fixed.iter(), self.units);
        let write = |format: &Format| {
            let path = folder.join(format!("{FIXED_SOLIDS}{}", ENDINGS[*format as usize]));
            write_piece(&path, *format, &piece).map(|()| path)
        };
        self.formats.iter().filter(|_| !piece.points.is_empty()).map(write).collect()
    }

    /// Returns the files.
    pub fn write(&self, folder: &Path, number: u64, frame: &Frame) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for (series, formats) in &self.series {
            let is_meshed = formats.iter().any(|it| *it != Format::Csv);
            let piece = if is_meshed { self.piece(*series, frame)? } else { Piece::default() };
            for &format in formats {
                let path = folder.join(series.file(number, format));
                match (format, *series) {
                    (Format::Csv, Series::Particles) => write_whole(&path, |out| {
                        tables::write_frame(out, &frame.particles, self.is_mixed)
                    }),
                    (Format::Csv, beads) => write_whole(&path, |out| {
                        tables::write_balls(out, &frame.beads[beads as usize])
                    }),
                    _ => write_piece(&path, format, &piece),
                }?;
                files.push(path);
            }
        }
        Ok(files)
    }

    fn piece(&self, series: Series, frame: &Frame) -> Result<Piece> {
        Ok(match series {
            Series::Particles => Piece::of_particles(&frame.particles, self.is_mixed),
            Series::Nets => nets(&self.beads, &frame.bead_states, self.units),
            Series::Solids => {
                self.hulls.placed(frame.solids.iter().filter(|it| it.moves()), self.units)
            }
            #[cfg(feature = "surface")]
            Series::Surface => {
                super::surface::surface(&frame.particles, self.units, self.dimensions)?
            }
            #[cfg(not(feature = "surface"))]
            Series::Surface => Piece::default(),
            beads => Piece::of_balls(&frame.beads[beads as usize]),
        })
    }
}

fn write_piece(path: &Path, format: Format, piece: &Piece) -> Result<()> {
    let write = if format == Format::Vtu { vtk::write_vtu } else { ply::write_ply };
    write_whole(path, |out| write(out, piece))
}
