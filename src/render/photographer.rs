//! Pictures of a simulation, without a window.

use glam::{DVec3, UVec2};

use super::images::texture;
use super::renderer::Legacy;
use super::{Camera, Fineness, Renderer, Shot, Subject, legend};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::output::Picture;
use crate::scene::{Appearance, Look};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
/// Up to this many pixels, each is the mean of four, which smooths the edges.
const MOST_SMOOTHED: u32 = 1920 * 1200;
/// The height of a picture in which a thin line is one pixel wide.
const PLAIN_HEIGHT: f64 = 640.0;

pub struct Photographer {
    gpu: Gpu,
    pub renderer: Renderer,
    size: UVec2,
    /// Pixels that are drawn along the edge of one of the picture's.
    samples: u32,
    film: wgpu::TextureView,
}

impl Photographer {
    pub fn new(gpu: &Gpu, subject: Subject, size: UVec2, legacy: Option<Legacy>) -> Result<Self> {
        let longest = gpu.device.limits().max_texture_dimension_2d;
        if size.max_element() > longest {
            let message = format!("the adapter draws at most {longest} pixels each way");
            return Err(Error::input(format!("--render {}x{}", size.x, size.y), message));
        }
        let is_smoothed =
            size.element_product() <= MOST_SMOOTHED && 2 * size.max_element() <= longest;
        let samples = 1 + u32::from(is_smoothed);
        Ok(Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu, FORMAT, subject, legacy)?,
            film: gpu.attempt(|| texture(gpu, samples * size, FORMAT))?,
            size,
            samples,
        })
    }

    pub fn churn(&mut self, time: f64) -> Result<()> {
        self.gpu.submit(|encoder| self.renderer.churn(encoder, time)).map(drop)
    }

    /// Draws as a window of this size would, without waiting for that.
    pub fn rehearse(&mut self, camera: &Camera, appearance: &Appearance, time: f64) -> Result<()> {
        let fineness = Fineness::live(&self.gpu, appearance, self.size, 1.0);
        let shot =
            Shot { camera, appearance, size: self.size, fineness, trail: &[], throttles: &[] };
        self.renderer.prepare(&shot)?;
        self.gpu.submit(|encoder| self.renderer.draw(encoder, &self.film, &shot, time)).map(drop)
    }

    /// Of the particles as they are at `time`. The rest is as a `Shot` has it.
    pub fn take(
        &mut self,
        (camera, appearance): (&Camera, &Appearance),
        (trail, throttles): (&[DVec3], &[f64]),
        time: f64,
    ) -> Result<Picture> {
        let size = self.samples * self.size;
        let fineness = Fineness {
            liquid: appearance.liquid_resolution.unwrap_or(1.0),
            stage: 1.0,
            shadow: 384,
            line: (f64::from(size.y) / PLAIN_HEIGHT).max(1.0),
        };
        let shot = Shot { camera, appearance, size, fineness, trail, throttles };
        self.renderer.prepare(&shot)?;
        let row = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let staging = self.gpu.attempt(|| self.gpu.staging(u64::from(row) * u64::from(size.y)))?;
        let download = self.gpu.download(staging, |encoder, buffer| {
            self.renderer.draw(encoder, &self.film, &shot, time);
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
            let film = self.film.texture();
            let to = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(film.as_image_copy(), to, film.size());
        })?;
        let mut picture =
            self.gpu.finish(&download, |bytes| self.developed(bytes, row as usize))?;
        if appearance.look == Look::Spheres && self.renderer.subject.slots > 0 {
            picture.add_legend(&legend(&self.renderer.subject, appearance))?;
        }
        Ok(picture)
    }

    /// From rows of RGBA, `row` bytes apart.
    fn developed(&self, bytes: &[u8], row: usize) -> Picture {
        let (samples, width) = (self.samples as usize, self.size.x as usize);
        let mut rgb = Vec::with_capacity(3 * self.size.element_product() as usize);
        for rows in bytes.chunks(samples * row) {
            for (x, channel) in (0..width).flat_map(|x| (0..3).map(move |channel| (x, channel))) {
                let at = |down: usize, across: usize| {
                    let last = samples - 1;
                    u16::from(rows[down * last * row + 4 * (samples * x + across * last) + channel])
                };
                rgb.push(((at(0, 0) + at(0, 1) + at(1, 0) + at(1, 1) + 2) / 4) as u8);
            }
        }
        Picture { size: self.size.into(), rgb }
    }
}
