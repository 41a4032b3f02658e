//! The event loop.

use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::screen::Screen;
use super::showing::Viewer;
use super::{Source, Stress};
use crate::error::{Error, Result};
use crate::simulation::{Options, Stats, Target};

pub struct Launch {
    pub source: Source,
    pub options: Options,
    /// Run the stress test, and then close.
    pub stress: bool,
    /// Is given what the user should also have as text.
    pub remark: fn(&str),
}

pub enum Ending {
    Closed {
        target: Box<Target>,
        stats: Option<Stats>,
        stress: Option<Box<Stress>>,
    },
    /// Why there could be none.
    NoWindow(String),
}

/// Shows the scene until the window is closed.
pub fn show(launch: Launch) -> Result<Ending> {
    let events = match event_loop() {
        Ok(events) => events,
        Err(cause) => return Ok(Ending::NoWindow(cause)),
    };
    let mut app = App { launch: Some(launch), viewer: None, ending: None };
    let outcome = events.run_app(&mut app);
    let ending = app.ending.unwrap_or(Err(Error::system("the window was lost")));
    ending.and_then(|ending| outcome.map(|()| ending).map_err(Error::system))
}

/// Winit panics if a library that it loads at run time is missing.
fn event_loop() -> std::result::Result<EventLoop<()>, String> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = std::panic::catch_unwind(EventLoop::new);
    std::panic::set_hook(hook);
    match outcome {
        Ok(Ok(events)) => Ok(events),
        // Its messages begin with a place in its source.
        Ok(Err(cause)) => {
            let cause = cause.to_string();
            let cause = cause
                .strip_prefix("os error at ")
                .and_then(|rest| rest.split_once(": "))
                .map_or(&*cause, |(_, rest)| rest);
            Err(format!("no display could be opened ({})", cause.trim_end_matches('.')))
        }
        Err(_) => Err("a library of the window system is missing (on Debian: libxkbcommon-x11-0, \
                       libxcursor1 and libxi6)"
            .to_owned()),
    }
}

struct App {
    launch: Option<Launch>,
    viewer: Option<Viewer>,
    ending: Option<Result<Ending>>,
}

impl App {
    fn end(&mut self, events: &ActiveEventLoop, ending: Result<Ending>) {
        self.ending = Some(ending);
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        let title = format!("malja: {}", launch.source.loaded.name);
        let screen = Screen::open(events, &title, launch.options.adapter.as_deref());
        match screen.and_then(|screen| Viewer::open(screen, launch)) {
            Ok(viewer) => self.viewer = Some(viewer),
            Err(wrong @ Error::Input { .. }) => self.end(events, Err(wrong)),
            Err(cause) => self.end(events, Ok(Ending::NoWindow(cause.to_string()))),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let (Some(viewer), None) = (&mut self.viewer, &self.ending) else { return };
        if event != WindowEvent::RedrawRequested {
            viewer.hear(&event);
        } else if let Err(error) = viewer.frame() {
            let error = error.at(viewer.stats.map_or(0.0, |stats| stats.time));
            return self.end(events, Err(error));
        }
        if viewer.wants_to_quit {
            let (target, stats) = (Box::new(viewer.target.clone()), viewer.stats);
            let stress = viewer.steering.stress.take().map(Box::new);
            self.end(events, Ok(Ending::Closed { target, stats, stress }));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(viewer) = &self.viewer else { return };
        let due = viewer.next_frame_due();
        if Instant::now() < due {
            events.set_control_flow(ControlFlow::WaitUntil(due));
        } else {
            events.set_control_flow(ControlFlow::Wait);
            viewer.screen.window.request_redraw();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(viewer) = self.viewer.take() {
            viewer.screen.window.set_visible(false);
            viewer.worker.stop();
        }
    }
}
