//! The viewer's renderer, for a program's own textures.

use glam::{DVec3, UVec2};

use super::shown::Shown;
use crate::error::{Error, Result};
use crate::render::{self, Camera, Fineness, Shot};
use crate::scene::Framing;
use crate::simulation::Simulation;

/// Draws a simulation as the viewer does, with the look and the view of the scene's `[camera]`.
///
/// It fills the whole picture, sky and floor included. To put the liquid into a world of your own,
/// draw a [`ParticleBuffer`](crate::ParticleBuffer).
pub struct Renderer {
    shown: Shown,
    inner: render::Renderer,
    format: wgpu::TextureFormat,
    camera: Camera,
}

impl Renderer {
    /// For textures that are seen in this `format`, which should be sRGB. It compiles shaders, so make it once.
    pub fn new(simulation: &Simulation, format: wgpu::TextureFormat) -> Result<Self> {
        let (shown, subject) = Shown::new("Renderer::new", simulation)?;
        let make = || render::Renderer::new(&shown.gpu, format, subject, None);
        let inner = shown.gpu.attempt(make).flatten().map_err(|error| match error {
            Error::Device { cause, .. } if shown.gpu.check().is_ok() => Error::input(
                "Renderer::new",
                format!("the device cannot draw to {format:?}: {cause}"),
            ),
            other => other,
        })?;
        Ok(Self { camera: Camera::new(&shown.definition), shown, inner, format })
    }

    /// Looks from `eye` at `target`, both in metres, with y up. In 2D only the target counts.
    pub fn look_at(&mut self, eye: [f64; 3], target: [f64; 3]) -> Result<()> {
        let (eye, target, definition) =
            (DVec3::from(eye), DVec3::from(target), &self.shown.definition);
        let is_flat = definition.dimensions == 2;
        if !eye.is_finite() || !target.is_finite() || eye == target && !is_flat {
            return Err(Error::input(
                "look_at",
                "the eye and the target must be finite, and apart",
            ));
        }
        let zoom = if is_flat { definition.framing.zoom } else { 1.0 };
        let (position, look_at) = ((!is_flat).then_some(eye), Some(target));
        self.camera =
            Camera::framed(definition, Framing { position, look_at, zoom, ..definition.framing });
        Ok(())
    }

    /// Records a picture of the present state, into an encoder of the simulation's device, onto
    /// `texture`, which must have the renderer's format
    /// as its own or among its `view_formats`. It does not wait.
    pub fn draw(
        &mut self,
        simulation: &mut Simulation,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
    ) -> Result<()> {
        let wishes = wgpu::TextureViewDescriptor {
            format: Some(self.format),
            dimension: Some(wgpu::TextureViewDimension::D2),
            usage: Some(wgpu::TextureUsages::RENDER_ATTACHMENT),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        };
        let target = self.shown.gpu.attempt(|| texture.create_view(&wishes)).ok();
        let Some(target) = target.filter(|_| texture.sample_count() == 1) else {
            let message = format!(
                "the texture must be a render attachment with one sample, and allow a view of {:?}",
                self.format
            );
            return Err(Error::input("draw", message));
        };
        self.shown.refresh("draw", &self.inner.subject, simulation)?;
        let (size, appearance) =
            (UVec2::new(texture.width(), texture.height()), &self.shown.definition.appearance);
        let fineness = Fineness::live(&self.shown.gpu, appearance, size, 1.0);
        let throttles = &simulation.throttles();
        let shot = Shot { camera: &self.camera, appearance, size, fineness, trail: &[], throttles };
        self.inner.prepare(&shot)?;
        self.shown.gpu.attempt(|| self.inner.draw(encoder, &target, &shot, simulation.time()))
    }
}
