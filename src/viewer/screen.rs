//! The window's surface, through resizing, hiding and loss.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture as Current;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::error::{Error, Result};
use crate::gpu::{Adapters, Gpu};

pub struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_stale: bool,
}

impl Screen {
    pub fn open(events: &ActiveEventLoop, title: &str, adapter: Option<&str>) -> Result<Self> {
        let instance = Adapters::instance();
        let mut adapters = Adapters::of(&instance);
        adapters.choose(adapter)?;
        let size = winit::dpi::LogicalSize::new(1024, 640);
        let attributes = Window::default_attributes().with_title(title).with_inner_size(size);
        let window = Arc::new(events.create_window(attributes).map_err(Error::system)?);
        let surface = instance.create_surface(window.clone()).map_err(Error::system)?;
        adapters.0.retain(|adapter| adapter.is_surface_supported(&surface));
        let cannot_draw = || Error::system("the adapter cannot draw to this display");
        let adapter = adapters.choose(adapter).map_err(|_| cannot_draw())?;

        let mut configuration =
            surface.get_default_config(adapter, 1, 1).ok_or_else(cannot_draw)?;
        let formats = surface.get_capabilities(adapter).formats;
        configuration.format =
            formats.into_iter().find(|it| it.is_srgb()).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self {
            window,
            gpu: Gpu::open(adapter)?,
            instance,
            surface,
            configuration,
            is_stale: true,
        })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    fn wanted_size(&self) -> (u32, u32) {
        let (size, most) =
            (self.window.inner_size(), self.gpu.device.limits().max_texture_dimension_2d);
        (size.width.min(most), size.height.min(most))
    }

    /// A minimised window has no size, and nothing is drawn to it.
    pub fn is_empty(&self) -> bool {
        let (width, height) = self.wanted_size();
        width == 0 || height == 0
    }

    pub fn needs_configuring(&self) -> bool {
        self.is_stale || self.wanted_size() != (self.configuration.width, self.configuration.height)
    }

    /// No other thread may submit meanwhile.
    pub fn configure(&mut self) {
        let (width, height) = self.wanted_size();
        (self.configuration.width, self.configuration.height) = (width.max(1), height.max(1));
        self.surface.configure(&self.gpu.device, &self.configuration);
        self.is_stale = false;
    }

    /// The texture to draw to, or `None` to skip this frame.
    pub fn next_frame(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        match self.surface.get_current_texture() {
            Current::Success(frame) => return Ok(Some(frame)),
            Current::Suboptimal(frame) => {
                self.is_stale = true;
                return Ok(Some(frame));
            }
            Current::Timeout | Current::Occluded => {}
            Current::Outdated | Current::Validation => self.is_stale = true,
            Current::Lost => {
                self.surface =
                    self.instance.create_surface(self.window.clone()).map_err(Error::system)?;
                self.is_stale = true;
            }
        }
        self.gpu.check().map(|()| None)
    }

    pub fn present(&self, frame: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
    }
}
