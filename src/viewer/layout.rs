//! What stands where in the window, and the figures that it shows.

use glam::UVec2;

use super::cockpit;
use super::overlay::Overlay;
use super::panel::{self, Facts};
use super::pointer::Gesture;
use super::showing::Viewer;
use crate::gpu::describe;
use crate::render::{Fineness, legend};
use crate::scene::Look;
use crate::simulation::{Backend, Stats, Touch};

impl Viewer {
    /// The panel, and the overlay on what that leaves of the window.
    pub(super) fn lay_out(&mut self) -> egui::FullOutput {
        let (figures, steering, desk) = (self.figures(), &self.steering, &mut self.desk);
        let stages =
            self.stage_meter.medians().map(|(stage, seconds)| (stage.name(), Some(seconds)));
        let facts = self.running.as_ref().map(|running| Facts {
            scene: &steering.scene,
            first: &steering.source.first,
            file: steering.source.file(),
            particles: running.count,
            has_loose_solids: running.has_loose_solids,
            settings: &running.settings,
            legend: legend(&running.renderer.subject, &desk.appearance),
            liquid_resolution: Fineness::live(
                &self.screen.gpu,
                &desk.appearance,
                self.picture,
                1.0,
            )
            .liquid,
            history: &self.history,
            times: stages
                .chain([("a whole step", self.step_seconds), ("drawing", self.draw_meter.seconds)])
                .collect(),
            stress: steering.stress.as_ref(),
            refusal: steering.is_error.then_some(&steering.message),
        });
        self.gui.run(&self.screen, |ui| {
            let has_room = desk.shows_panel && ui.available_width() > 1.5 * panel::WIDTH;
            if has_room {
                let show = |ui: &mut _| facts.as_ref().inspect(|it| self.panel.show(ui, desk, it));
                egui::Panel::right("panel")
                    .exact_size(panel::WIDTH)
                    .resizable(false)
                    .show(ui, show);
            }
            let rest = ui.available_rect_before_wrap();
            let pixels = (rest.max.to_vec2() * ui.pixels_per_point()).ceil();
            self.picture = UVec2::new(pixels.x as u32, pixels.y as u32);
            let overlay = Overlay(ui.painter_at(rest));
            let hint = format!(
                "drag: {}    right drag: {}    wheel: zoom    L: look    P: panel",
                desk.tool.name(),
                if desk.extent.size().z > 0.0 { "orbit" } else { "pan" }
            );
            let hint = cockpit::hint(&steering.scene.definition).unwrap_or(hint);
            let message = match self.worker.baked.load(std::sync::atomic::Ordering::Relaxed) {
                0 if has_room && steering.is_error => String::new(),
                0 => steering.message.clone(),
                percent => format!("baking meshes: {percent}%"),
            };
            overlay.texts(&figures, &message, steering.is_error, &hint);
            if let Some((_, landing)) = self.cockpit.landings.first() {
                overlay.landing(landing);
                overlay.scale(2.0 * desk.camera.sight(desk.aspect).half.y);
            }
            if let (Some(facts), Look::Spheres) = (&facts, desk.appearance.look) {
                overlay.legend(&facts.legend);
            }
            match (
                self.pointer
                    .place
                    .filter(|it| it.x < 0.5 * desk.aspect && self.pointer.is_on_scene(desk)),
                desk.tool.stroke(),
            ) {
                (Some(place), Some(_)) => {
                    overlay.brush(place, self.pointer.gesture(desk) != Gesture::Touch(Touch::None))
                }
                (Some(_), None) => ui.set_cursor_icon(egui::CursorIcon::Grab),
                _ => {}
            }
        })
    }

    fn figures(&self) -> String {
        let Some(Stats { particles, sparks, removed, time, .. }) = self.stats else {
            return String::new();
        };
        let gone =
            if removed > 0 { format!(" ({removed} left the domain)") } else { String::new() };
        let speed = match self.speed.per_second() {
            _ if self.has_failed => "stopped; R resets".to_owned(),
            _ if self.desk.is_paused => "paused".to_owned(),
            speed => {
                let digits = if speed < 0.1 { 4 } else { 2 };
                format!(
                    "{speed:.digits$} × real time    {:.0} frames/s",
                    self.frame_rate.per_second()
                )
            }
        };
        let mut machine = self.target.to_string();
        if self.target.backend() != Backend::Gpu {
            machine += &format!(", drawn by {}", describe(&self.screen.gpu.info));
        }
        let particles = particles + sparks;
        format!("{particles} particles{gone}    t = {time:.3} s    {speed}\n{machine}")
    }
}
