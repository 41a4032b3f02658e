//! An open window: each frame takes the worker's replies, draws, and gives the next orders.

use std::time::{Duration, Instant};

use glam::{DVec3, UVec2};
use winit::event::WindowEvent;

use super::cockpit::Cockpit;
use super::desk::{Action, Desk};
use super::gui::Gui;
use super::history::History;
use super::meters::{DrawMeter, Rate, StageMeter};
use super::owner::Owner;
use super::panel::Panel;
use super::pointer::{Pointer, Tool};
use super::screen::Screen;
use super::steering::Steering;
use super::worker::{Advance, Order, Photograph, Reply, Started, Worker};
use super::{Launch, keys, saving};
use crate::error::{Error, Result};
use crate::gpu::is_hardware;
use crate::render::{Fineness, Shot};
use crate::simulation::{Backend, Stats, Target};

/// Where nothing else limits the frame rate. Without a GPU, frames take the simulation's cores.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
const SHORTEST_SOFTWARE_FRAME: Duration = Duration::from_millis(33);
/// A software adapter that also simulates needs time between the frames for that.
const SOFTWARE_GAP: Duration = Duration::from_millis(50);
/// When nothing has happened for `IDLE_AFTER`.
const IDLE_FRAME: Duration = Duration::from_millis(250);
const IDLE_AFTER: Duration = Duration::from_millis(700);

pub struct Viewer {
    pub screen: Screen,
    pub target: Target,
    pub worker: Worker,
    pub steering: Steering,
    pub stats: Option<Stats>,
    pub wants_to_quit: bool,
    pub(super) gui: Gui,
    pub(super) panel: Panel,
    pub(super) pointer: Pointer,
    pub(super) cockpit: Cockpit,
    pub(super) desk: Desk,
    pub(super) running: Option<Box<Started>>,
    /// What runs cannot go on, and waits for a reset or a change.
    pub(super) has_failed: bool,
    pub(super) history: History,
    /// Pixels of the picture, which is the window less the panel.
    pub(super) picture: UVec2,
    last_frame: Instant,
    frame_took: Duration,
    last_stir: Instant,
    /// Simulated seconds that the worker has not been told of.
    unsent_seconds: f64,
    frames: u64,
    pub(super) frame_rate: Rate,
    pub(super) speed: Rate,
    pub(super) step_seconds: Option<f64>,
    pub(super) stage_meter: StageMeter,
    pub(super) draw_meter: DrawMeter,
}

impl Viewer {
    pub fn open(mut screen: Screen, launch: Launch) -> Result<Self> {
        let target =
            Target::on(Some(&screen.gpu), &launch.options)?.with_shaders(&launch.source.shaders);
        (launch.remark)(&format!("backend: {target}"));
        screen.configure();
        Ok(Self {
            worker: Worker::spawn(Owner::new(screen.gpu.clone(), screen.format(), target.clone()))?,
            gui: Gui::new(&screen, screen.format()),
            desk: Desk::new(&launch.source.loaded.definition),
            steering: Steering::new(launch, &target, is_hardware(&screen.gpu.info)),
            draw_meter: DrawMeter::new(&screen.gpu),
            screen,
            target,
            stats: None,
            wants_to_quit: false,
            panel: Panel::default(),
            pointer: Pointer::default(),
            cockpit: Cockpit::default(),
            running: None,
            has_failed: false,
            history: History::default(),
            picture: UVec2::ONE,
            last_frame: Instant::now(),
            frame_took: Duration::ZERO,
            last_stir: Instant::now(),
            unsent_seconds: 0.0,
            frames: 0,
            frame_rate: Rate::default(),
            speed: Rate::default(),
            step_seconds: None,
            stage_meter: StageMeter::default(),
        })
    }

    pub fn next_frame_due(&self) -> Instant {
        self.last_frame
            + match is_hardware(&self.screen.gpu.info) {
                _ if self.worker.outstanding == 0 && self.last_stir.elapsed() > IDLE_AFTER => {
                    IDLE_FRAME
                }
                true => SHORTEST_FRAME,
                false if self.target.backend() == Backend::Gpu => self.frame_took + SOFTWARE_GAP,
                false => SHORTEST_SOFTWARE_FRAME,
            }
    }

    pub fn hear(&mut self, event: &WindowEvent) {
        self.last_stir = Instant::now();
        self.gui.hear(&self.screen, event);
        let context = self.gui.context();
        let liquid = self.history.trail.last().copied().unwrap_or(self.desk.extent.center());
        self.pointer.handle(
            event,
            &mut self.desk,
            self.picture.as_dvec2(),
            liquid,
            context.any_popup_open(),
        );
        match event {
            WindowEvent::CloseRequested => self.act(Action::Quit),
            WindowEvent::Focused(false) => self.cockpit.let_go(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                let is_typed = context.egui_wants_keyboard_input() || context.any_popup_open();
                let is_free = !is_typed || !event.state.is_pressed();
                if is_free
                    && !self.cockpit.hear(event, &self.steering.scene.definition)
                    && event.state.is_pressed()
                {
                    keys::action(event).into_iter().for_each(|action| self.act(action));
                }
            }
            _ => {}
        }
    }

    fn act(&mut self, action: Action) {
        self.desk.apply(&action);
        self.steering.apply(&action);
        match action {
            Action::Quit => self.wants_to_quit = true,
            Action::Pause | Action::Step => {
                self.desk.is_paused = action == Action::Step || !self.desk.is_paused;
                self.speed = Rate::default();
                // A held key must not queue more steps than the machine does.
                if action == Action::Step && self.worker.outstanding < 8 {
                    self.worker.send(Order::Step);
                }
            }
            Action::Screenshot => {
                let name = std::path::Path::new(&self.steering.scene.name).file_name();
                self.worker.send(Order::Photograph(Box::new(Photograph {
                    path: name.unwrap_or_default().into(),
                    camera: self.desk.camera,
                    appearance: self.desk.appearance,
                    trail: trail(&self.desk, &self.history).to_vec(),
                    size: self.picture,
                })));
            }
            Action::Save(path) => match saving::save(&self.steering.scene, &self.desk, &path) {
                Ok(path) => {
                    self.panel.saved();
                    self.steering.say(&[format!("saved {}", path.display())]);
                }
                Err(error) => self.steering.complain(&error),
            },
            _ => {}
        }
    }

    pub fn frame(&mut self) -> Result<()> {
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        while let Some(reply) = self.worker.reply()? {
            self.last_stir = Instant::now();
            self.receive(reply)?;
        }
        if self.screen.is_empty() {
            return Ok(());
        }
        if self.screen.needs_configuring() && self.worker.outstanding == 0 {
            self.screen.configure();
        }
        if self.steering.is_testing() {
            (self.desk.is_paused, self.desk.time_scale) = (false, 1.0);
        }
        // Before the picture, which a software adapter draws on this thread. To be configured, the
        // screen needs the worker to run out of orders; it is drawn at its old size until then.
        if !self.screen.needs_configuring() {
            self.give_orders(seconds);
        }
        self.draw()?;
        self.frame_took = self.last_frame.elapsed();
        std::mem::take(&mut self.panel.actions).into_iter().for_each(|action| self.act(action));
        self.wants_to_quit |= self.steering.is_finished();
        Ok(())
    }

    fn give_orders(&mut self, frame_seconds: f64) {
        self.unsent_seconds += frame_seconds * self.desk.time_scale;
        if self.desk.tool == Tool::Pour && !self.has_failed {
            self.steering.prepare_to_pour();
        }
        if let Some(start) = self.steering.next_start(self.frames, self.stats) {
            self.worker.send(Order::Start(start));
        }
        if self.desk.is_paused || self.has_failed || self.running.is_none() {
            self.unsent_seconds = 0.0;
        } else if self.worker.outstanding < 2 {
            // The second order waits behind the first, so that the worker need not wait for a frame.
            self.worker.send(Order::Advance(Advance {
                seconds: std::mem::take(&mut self.unsent_seconds),
                frame_seconds,
                gesture: self.pointer.gesture(&self.desk),
                keys: self.cockpit.keys(),
                is_watched: self.desk.shows_panel,
            }));
        }
    }

    fn receive(&mut self, mut reply: Reply) -> Result<()> {
        if let Some(fatal) =
            reply.error.take_if(|_| reply.stats.is_none() && !self.steering.is_testing())
        {
            return Err(fatal);
        }
        self.screen.gpu.check()?;
        self.has_failed |= !reply.ends_start
            && matches!(reply.error, Some(Error::Diverged { .. } | Error::Device { .. }));
        self.steering.hear(&reply);
        if let Some(started) = reply.started {
            if let Some(before) = &self.running {
                self.desk.follow(&before.scene.definition, &started.scene.definition);
            }
            if !started.went_on {
                (self.history, self.speed, self.unsent_seconds) = Default::default();
            }
            self.stage_meter = StageMeter::default();
            self.screen.window.set_title(&format!("malja: {}", started.scene.name));
            (self.running, self.has_failed) = (Some(started), false);
        }
        if let (Some(running), Some(stats)) = (&self.running, reply.stats) {
            reply.upload.inspect(|it| running.renderer.subject.receive(&self.screen.gpu, it));
            self.history.add(stats, reply.probes, 0.7 / running.scene.definition.output.fps);
            self.speed.record(stats.time);
        }
        if let Some(flight) = reply.flight {
            (self.cockpit.throttles, self.cockpit.landings) = flight;
        }
        (self.stats, self.step_seconds) = (reply.stats, reply.step_seconds);
        self.stage_meter.record(reply.stage_seconds);
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        let Some(frame) = self.screen.next_frame()? else { return Ok(()) };
        self.frames += 1;
        self.frame_rate.record(self.frames as f64);
        let (view, output) = (frame.texture.create_view(&Default::default()), self.lay_out());
        let scale = output.pixels_per_point;
        let window = UVec2::new(frame.texture.width(), frame.texture.height());
        self.picture = self.picture.clamp(UVec2::ONE, window);
        self.desk.aspect = f64::from(self.picture.x) / f64::from(self.picture.y);
        let gpu = &self.screen.gpu;
        if let Some(running) = &mut self.running {
            let Desk { camera, appearance, .. } = &self.desk;
            let fineness = Fineness::live(gpu, appearance, self.picture, scale.into());
            let shot = Shot {
                camera,
                appearance,
                size: self.picture,
                fineness,
                trail: trail(&self.desk, &self.history),
                throttles: &self.cockpit.throttles,
            };
            let time = self.stats.map_or(0.0, |it| it.time);
            running.renderer.prepare(&shot)?;
            self.draw_meter
                .submit(gpu, |encoder| running.renderer.draw(encoder, &view, &shot, time))?;
        }
        gpu.submit(|encoder| self.gui.draw(&self.screen, encoder, &view, output))?;
        self.screen.present(frame);
        Ok(())
    }
}

fn trail<'a>(desk: &Desk, history: &'a History) -> &'a [DVec3] {
    if desk.shows_marker() { &history.trail } else { &[] }
}
