//! The pictures of `malja run`.

use std::path::PathBuf;

use glam::{DVec3, UVec2};

use super::arguments::{Machine, picture_size};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::output::{Picture, Video};
use crate::render::{Camera, Photographer, Subject, Upload};
use crate::scene::{Appearance, Scene};
use crate::simulation::{Simulation, Target};

const USUAL_SIZE: &str = "1280x720";
/// Simulated seconds between two moves of the foam and the spray, at most.
const LONGEST_CHURN: f64 = 1.0 / 60.0;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Pictures")]
pub struct Wishes {
    /// Write a PNG of each frame to DIR/pictures; with --video alone, this gives its size
    #[arg(long, value_name = "WxH", value_parser = picture_size)]
    #[arg(num_args = 0..=1, default_missing_value = USUAL_SIZE)]
    pub render: Option<UVec2>,
    /// Write the frames as an .mp4 or a .gif, through ffmpeg
    #[arg(long, value_name = "FILE")]
    video: Option<PathBuf>,
}

pub struct Film {
    gpu: Gpu,
    photographer: Photographer,
    camera: Camera,
    appearance: Appearance,
    trail: Vec<DVec3>,
    video: Option<Video>,
}

impl Wishes {
    /// With pictures of the size that a run had, unless another is given.
    pub fn or_size(&self, size: Option<[u32; 2]>) -> Self {
        Self { render: self.render.or(size.map(Into::into)), video: self.video.clone() }
    }

    /// `force` is `None` for a command without that flag.
    pub fn check(&self, has_folder: bool, force: Option<bool>) -> Result<()> {
        match (&self.video, self.render) {
            (Some(path), _) => Video::check(path, force),
            (None, Some(_)) if !has_folder => Err(Error::input(
                "--render",
                "the pictures need a place: add --out DIR, or --video FILE",
            )),
            _ => Ok(()),
        }
    }

    /// The device that is to draw, if anything is.
    pub fn painter(&self, machine: &Machine, target: &Target) -> Result<Option<Gpu>> {
        (self.render.is_some() || self.video.is_some()).then(|| machine.painter(target)).transpose()
    }

    /// About what the PNG of a frame takes.
    pub fn picture_bytes(&self) -> u64 {
        self.render.map_or(0, |size| u64::from(size.element_product()) / 2)
    }
}

impl Film {
    pub fn new(gpu: Gpu, wishes: &Wishes, scene: &Scene, simulation: &Simulation) -> Result<Self> {
        let definition = &scene.definition;
        let size = wishes.render.or(picture_size(USUAL_SIZE).ok()).unwrap_or_default();
        let video = |path: &PathBuf| {
            Video::create(path, size.into(), definition.output.fps, definition.duration)
        };
        Ok(Self {
            photographer: Photographer::new(
                &gpu,
                Subject::new(&gpu, definition, simulation)?,
                size,
                None,
            )?,
            gpu,
            camera: Camera::new(definition),
            appearance: definition.appearance,
            trail: Vec::new(),
            video: wishes.video.as_ref().map(video).transpose()?,
        })
    }

    /// The times after `now` and before the frame at `goal` at which it wants to `follow` the flow.
    pub fn stops(now: f64, goal: f64) -> impl Iterator<Item = f64> {
        let parts = ((goal - now) / LONGEST_CHURN - 1e-6).ceil();
        (1..parts as u64).map(move |part| now + (goal - now) * part as f64 / parts)
    }

    pub fn follow(&mut self, simulation: &mut Simulation) -> Result<()> {
        if let Some(upload) = Upload::of(simulation)? {
            self.photographer.renderer.subject.receive(&self.gpu, &upload);
        }
        let stats = simulation.stats();
        if self.appearance.center_of_mass == Some(true) && stats.particles > 0 {
            self.trail.push(stats.center_of_mass.into());
        }
        self.photographer.churn(stats.time)
    }

    /// The picture has gone to the video, if there is one.
    pub fn shoot(&mut self, simulation: &mut Simulation) -> Result<Picture> {
        self.follow(simulation)?;
        let how = (&self.camera, &self.appearance);
        let picture = self.photographer.take(
            how,
            (&self.trail, &simulation.throttles()),
            simulation.time(),
        )?;
        self.video.as_mut().map_or(Ok(()), |video| video.add(&picture)).map(|()| picture)
    }

    pub fn finish(self) -> Result<()> {
        self.video.map_or(Ok(()), Video::finish)
    }
}
