//! malja inside a game: the window, the device, the loop and the encoder are the game's own.
//!
//! `cargo run --release --example cup -- [--dots] [--gpu] [--hitches] [--frames N] [--spacing M]`
//!
//! `--dots` draws with the game's own shader, `--gpu` simulates even on a software adapter, and
//! `--hitches` stalls every 50th frame.

mod dots;
mod game;

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dots::Dots;
use game::Game;
use malja::{Backend, Renderer, wgpu};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Running {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    game: Game,
    renderer: Renderer,
    dots: Option<Dots>,
    frames: u64,
    last_frame: u64,
    drawn_at: Instant,
}

fn has_flag(flag: &str) -> bool {
    std::env::args().any(|word| word == flag)
}

fn value_of<T: std::str::FromStr>(flag: &str, usual: T) -> Outcome<T> {
    let word = std::env::args().skip_while(|word| word != flag).nth(1);
    Ok(word.map_or(Ok(usual), |it| it.parse().map_err(|_| format!("{flag} takes a number")))?)
}

impl Running {
    fn new(events: &ActiveEventLoop) -> Outcome<Self> {
        let size = PhysicalSize::new(800, 600);
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_inner_size(size))?);
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone())?;
        let wishes = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wishes))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let mut config = surface
            .get_default_config(&adapter, size.width, size.height)
            .ok_or("the adapter cannot show a window")?;
        let format = config.format.add_srgb_suffix();
        config.view_formats = vec![format];
        surface.configure(&device, &config);

        let backend = if has_flag("--gpu") { Backend::Gpu } else { Backend::Auto };
        let game = Game::new(value_of("--spacing", 0.006)?, &backend.into(), &device, &queue)?;
        Ok(Self {
            renderer: Renderer::new(&game.simulation, format)?,
            dots: has_flag("--dots")
                .then(|| Dots::new(&game.simulation, &device, format))
                .transpose()?,
            frames: 0,
            last_frame: value_of("--frames", u64::MAX)?,
            drawn_at: Instant::now(),
            window,
            surface,
            config,
            device,
            queue,
            game,
        })
    }

    fn fit_surface(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.device, &self.config);
    }

    fn frame(&mut self) -> Outcome<()> {
        self.window.request_redraw();
        // The picture comes first: an encoder that has steps in it must be submitted.
        let wgpu::CurrentSurfaceTexture::Success(picture) = self.surface.get_current_texture()
        else {
            self.fit_surface();
            return Ok(());
        };
        let seconds = std::mem::replace(&mut self.drawn_at, Instant::now()).elapsed().as_secs_f64();

        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.game.update(&mut encoder, seconds)?;
        match &mut self.dots {
            Some(dots) => dots.draw(&mut self.game.simulation, &mut encoder, &picture.texture)?,
            None => {
                self.renderer.draw(&mut self.game.simulation, &mut encoder, &picture.texture)?
            }
        }
        self.queue.submit([encoder.finish()]);
        self.queue.present(picture);

        self.frames += 1;
        if self.frames.is_multiple_of(50) && has_flag("--hitches") {
            std::thread::sleep(Duration::from_millis(300));
        }
        if self.frames.is_multiple_of(250) {
            let malja::Stats { time, particles, emitted, removed, .. } =
                self.game.simulation.stats();
            println!(
                "frame {}: {time:.1} s, {particles} particles, {emitted} poured, {removed} removed",
                self.frames
            );
        }
        Ok(())
    }
}

struct App(Outcome<Option<Running>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Running::new(events).map(Some);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Ok(Some(running)) = &mut self.0 else { return };
        if event == WindowEvent::CloseRequested || running.frames >= running.last_frame {
            events.exit();
        } else if let WindowEvent::Resized(_) = event {
            running.fit_surface();
        } else if event == WindowEvent::RedrawRequested
            && let Err(error) = running.frame()
        {
            self.0 = Err(error);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.0.is_err() {
            events.exit();
        }
    }
}

fn main() -> Outcome<()> {
    let mut app = App(Ok(None));
    EventLoop::new()?.run_app(&mut app)?;
    app.0.map(drop)
}
