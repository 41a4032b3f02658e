//! The controls beside the picture.

use std::path::Path;

use egui::{CollapsingHeader, ComboBox, Grid, Slider, SliderClamping, TextEdit, Ui};
use glam::DVec3;

use super::desk::{Action, Desk};
use super::history::History;
use super::keys::KEYS;
use super::pointer::Tool;
use super::{Stress, plots};
use crate::output::{Legend, brief, unused};
use crate::physics::Settings;
use crate::scene::{BUILTIN, Integrator, KernelKind, Look, Method, Quantity, Scene};

pub const WIDTH: f32 = 290.0;

/// What the panel shows and cannot change by itself.
pub struct Facts<'a> {
    /// As last asked for; it may be yet to start.
    pub scene: &'a Scene,
    /// The scene that the command line named, and the file of the present one.
    pub first: &'a Path,
    pub file: Option<&'a Path>,
    pub particles: u64,
    pub has_loose_solids: bool,
    pub settings: &'a Settings,
    pub legend: Legend,
    /// The part of the picture's resolution at which the liquid is drawn.
    pub liquid_resolution: f64,
    pub history: &'a History,
    /// Names, and seconds if they are known.
    pub times: Vec<(&'static str, Option<f64>)>,
    pub stress: Option<&'a Stress>,
    /// Why the last change was refused.
    pub refusal: Option<&'a str>,
}

#[derive(Default)]
pub struct Panel {
    pub actions: Vec<Action>,
    count: String,
    file_name: String,
    /// The scene and the last file that `file_name` was proposed for.
    proposed_for: Option<String>,
    probe: usize,
    /// Where gravity last pointed.
    down: Option<DVec3>,
}

fn section(ui: &mut Ui, title: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title).default_open(is_open).show_unindented(ui, contents);
}

fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(contents);
    ui.end_row();
}

fn is_entered(field: &egui::Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// The index of the name that is clicked, if that is not `current`.
fn choice(ui: &mut Ui, names: &[&str], current: usize) -> Option<usize> {
    let mut chosen = current;
    if names.concat().len() < 20 {
        names
            .iter()
            .enumerate()
            .for_each(|(it, name)| drop(ui.selectable_value(&mut chosen, it, *name)));
    } else {
        let list = ComboBox::from_id_salt(names[0]).width(150.0).height(520.0);
        list.show_index(ui, &mut chosen, names.len(), |it| names[it]);
    }
    (chosen != current).then_some(chosen)
}

/// The new value. One that is typed may be outside the range.
fn slide(ui: &mut Ui, mut value: f64, range: [f64; 2], is_logarithmic: bool) -> Option<f64> {
    let before = value;
    let slider = Slider::new(&mut value, range[0]..=range[1]).logarithmic(is_logarithmic);
    let slider = slider.clamping(SliderClamping::Never).update_while_editing(false);
    ui.add(slider.custom_formatter(|value, _| brief(value)));
    (value != before && value.is_finite()).then_some(value)
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, facts: &Facts) {
        // At the bottom, where it moves no control from under the pointer.
        if let Some(refusal) = facts.refusal {
            let warn = |ui: &mut Ui| ui.colored_label(ui.visuals().warn_fg_color, refusal);
            egui::Panel::bottom("refusal").resizable(false).show(ui, warn);
        }
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| self.controls(ui, desk, facts));
    }

    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk, facts: &Facts) {
        ui.spacing_mut().slider_width = 104.0;
        Grid::new("scene").min_col_width(78.0).show(ui, |ui| self.scene(ui, facts));
        ui.horizontal(|ui| {
            let pause = if desk.is_paused { "go on" } else { "pause" };
            let is_testing = facts.stress.is_some_and(|it| it.asked.is_some());
            let stress = if is_testing { "stop the test" } else { "stress test" };
            let buttons = [
                (pause, Action::Pause),
                ("step", Action::Step),
                ("reset", Action::Reset),
                (stress, Action::Stress),
            ];
            self.actions
                .extend(buttons.into_iter().filter(|it| ui.button(it.0).clicked()).map(|it| it.1));
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for tool in Tool::ALL {
                let works = match tool {
                    Tool::Pour => facts.scene.definition.has_liquid() && !facts.settings.flooded,
                    Tool::Grab => facts.has_loose_solids || desk.has_bodies,
                    Tool::Tilt => facts.has_loose_solids,
                    _ => true,
                };
                ui.add_enabled_ui(works, |ui| {
                    ui.selectable_value(&mut desk.tool, tool, tool.name())
                });
            }
        });
        if let Some(stress) = facts.stress {
            section(ui, "Stress test", true, |ui| {
                ui.label(stress.asked.map_or_else(
                    || stress.verdict(),
                    |count| format!("trying {count} particles…"),
                ));
                plots::of_stress(ui, stress);
            });
        }
        section(ui, "Physics", true, |ui| {
            Grid::new("liquid").min_col_width(78.0).show(ui, |ui| self.physics(ui, desk, facts));
        });
        section(ui, "Picture", false, |ui| {
            Grid::new("picture").min_col_width(78.0).show(ui, |ui| self.picture(ui, desk, facts));
        });
        section(ui, "Plots", true, |ui| {
            plots::of_run(ui, facts.history, &facts.scene.definition, &mut self.probe)
        });
        section(ui, "Time", false, |ui| {
            let time = |it: Option<f64>| {
                it.map_or("not known".to_owned(), |it| format!("{:.3} ms", 1e3 * it))
            };
            table(ui, "time", facts.times.iter().map(|&(name, seconds)| (name, time(seconds))));
        });
        section(ui, "Save", false, |ui| self.saving(ui, facts));
        section(ui, "Keys", false, |ui| {
            table(ui, "keys", KEYS.iter().map(|it| (it.0, it.1.to_owned())))
        });
    }

    fn set(&mut self, key: &str, value: impl ToString) {
        self.actions.push(Action::Set(vec![(key.to_owned(), value.to_string())]));
    }

    fn scene(&mut self, ui: &mut Ui, facts: &Facts) {
        row(ui, "scene", |ui| {
            let (first, mut names) =
                (facts.first.to_string_lossy(), BUILTIN.map(|it| it.0).to_vec());
            if !names.contains(&&*first) {
                names.insert(0, &first);
            }
            let current = names.iter().position(|it| *it == facts.scene.name).unwrap_or(0);
            self.actions
                .extend(choice(ui, &names, current).map(|it| Action::Open(names[it].into())));
        });
        row(ui, "particles", |ui| {
            let field = ui.add(TextEdit::singleline(&mut self.count).desired_width(80.0));
            if is_entered(&field) {
                self.set("solver.particles", self.count.clone());
            } else if !field.has_focus() {
                self.count = facts.particles.to_string();
            }
            field.on_hover_text("Type a count such as 30k or 1M, and press Enter");
            let buttons =
                [("÷ 2", 0.5), ("× 2", 2.0)].into_iter().filter(|it| ui.button(it.0).clicked());
            self.actions.extend(buttons.map(|it| Action::Multiply(it.1)));
        });
    }

    fn liquid(&mut self, ui: &mut Ui, facts: &Facts) {
        let definition = &facts.scene.definition;
        let solver = &definition.solver;
        let choices: [(&str, &[&str], usize); 3] = [
            ("method", &Method::NAMES, solver.method as usize),
            ("quality", &["fast", "accurate"], solver.accurate.into()),
            ("kernel", &KernelKind::NAMES, solver.kernel as usize),
        ];
        for (key, names, current) in choices {
            row(ui, key, |ui| {
                choice(ui, names, current)
                    .inspect(|&it| self.set(&format!("solver.{key}"), names[it]));
            });
        }
        for (number, liquid) in definition.liquids.iter().enumerate() {
            let name = liquid.material.map_or(format!("liquid {number}"), str::to_owned);
            let name = if definition.liquids.len() > 1 { &name } else { "viscosity" };
            row(ui, &format!("{name} m²/s"), |ui| {
                if let Some(value) = slide(ui, liquid.kinematic_viscosity, [1e-6, 1.0], true) {
                    let keys =
                        facts.scene.keys_of_liquid(number, "kinematic_viscosity").into_iter();
                    self.actions
                        .push(Action::Set(keys.map(|it| (it, value.to_string())).collect()));
                }
            });
        }
        if facts.settings.viscosity > definition.least_viscosity() {
            let least = format!("at least {:.1e} at this count", facts.settings.viscosity);
            row(ui, "", |ui| drop(ui.weak(least)));
        }
        row(ui, "compression %", |ui| {
            slide(ui, 100.0 * solver.compression, [0.01, 10.0], true)
                .inspect(|it| self.set("solver.compression", it.clamp(0.001, 10.0) / 100.0));
        });
    }

    fn physics(&mut self, ui: &mut Ui, desk: &mut Desk, facts: &Facts) {
        let definition = &facts.scene.definition;
        if definition.has_liquid() {
            self.liquid(ui, facts);
        }
        if !definition.assembly.is_empty() {
            row(ui, "integrator", |ui| {
                choice(ui, &Integrator::NAMES, definition.solver.integrator as usize)
                    .inspect(|&it| self.set("solver.integrator", Integrator::NAMES[it]));
            });
        }
        row(ui, "gravity m/s²", |ui| {
            let down = definition.gravity.try_normalize().or(self.down).unwrap_or(DVec3::NEG_Y);
            self.down = Some(down);
            let most = if definition.gravity.length() > 30.0 { 300.0 } else { 30.0 };
            if let Some(value) = slide(ui, definition.gravity.length(), [0.0, most], false) {
                self.set(
                    "gravity",
                    format!(
                        "{:?}",
                        &(value.abs() * down + 0.0).to_array()[..definition.dimensions]
                    ),
                );
            }
        });
        row(ui, "time scale", |ui| {
            slide(ui, desk.time_scale, [0.01, 4.0], true)
                .inspect(|it| desk.time_scale = it.clamp(1e-6, 1e3));
        });
    }

    fn picture(&mut self, ui: &mut Ui, desk: &mut Desk, facts: &Facts) {
        let (mut marks, it) = (desk.shows_marker(), &mut desk.appearance);
        row(ui, "look", |ui| {
            it.look =
                choice(ui, &Look::NAMES, it.look as usize).map_or(it.look, |at| Look::ALL[at]);
        });
        if it.look == Look::Spheres {
            row(ui, "colour by", |ui| {
                if let Some(at) = choice(ui, &Quantity::NAMES, it.color_by as usize) {
                    (it.color_by, it.color_range) = (Quantity::ALL[at], None);
                }
            });
            row(ui, "from, to", |ui| {
                let mut range = facts.legend.range;
                let speed = 0.005 * (range[1] - range[0]);
                range.iter_mut().for_each(|end| {
                    drop(ui.add(egui::DragValue::new(end).speed(speed).range(-1e9..=1e9)))
                });
                if range != facts.legend.range && range[0] < range[1] {
                    it.color_range = Some(range);
                }
            });
        } else if facts.scene.definition.dimensions == 3 {
            row(ui, "resolution", |ui| {
                let chosen = slide(ui, facts.liquid_resolution, [0.1, 1.0], false);
                it.liquid_resolution = chosen.map(|it| it.clamp(0.1, 1.0)).or(it.liquid_resolution);
            });
        }
        row(ui, "show", |ui| {
            let boxes = [
                (ui.checkbox(&mut marks, "centre of mass"), Action::ToggleMarker),
                (ui.checkbox(&mut it.cut.is_some(), "cut"), Action::ToggleCut),
            ];
            self.actions.extend(boxes.into_iter().filter(|it| it.0.changed()).map(|it| it.1));
        });
        let Some(cut) = &mut it.cut else { return };
        row(ui, "cut across", |ui| {
            let axis = DVec3::AXES.iter().position(|it| *it == cut.normal.abs()).unwrap_or(3);
            if let Some(axis) =
                choice(ui, &["x", "y", "z"][..facts.scene.definition.dimensions], axis)
            {
                (cut.normal, cut.point) = (DVec3::AXES[axis], desk.extent.center());
            }
            if ui.button("other side").clicked() {
                cut.normal = -cut.normal;
            }
        });
        row(ui, "at m", |ui| {
            let along = cut.normal * cut.normal.element_sum().signum();
            let (middle, reach) =
                (desk.extent.center().dot(along), 0.5 * desk.extent.size().dot(along.abs()));
            let now = cut.point.dot(along);
            slide(ui, now, [middle - reach, middle + reach], false)
                .inspect(|it| cut.point += (it.clamp(-1e9, 1e9) - now) * along);
        });
    }

    fn saving(&mut self, ui: &mut Ui, facts: &Facts) {
        if self.proposed_for.as_ref() != Some(&facts.scene.name) {
            let stem = facts.file.unwrap_or(facts.scene.name.as_ref());
            self.file_name = unused(stem, "toml").display().to_string();
            self.proposed_for = Some(facts.scene.name.clone());
        }
        ui.horizontal(|ui| {
            let field = ui.add(TextEdit::singleline(&mut self.file_name).desired_width(160.0));
            if ui.button("save the scene").clicked() || is_entered(&field) {
                self.actions.push(Action::Save(self.file_name.trim().into()));
            }
        });
        self.actions.extend(ui.button("screenshot").clicked().then_some(Action::Screenshot));
    }

    /// The name that was proposed has been taken.
    pub fn saved(&mut self) {
        self.proposed_for = None;
    }
}

fn table<'a>(ui: &mut Ui, name: &str, rows: impl Iterator<Item = (&'a str, String)>) {
    Grid::new(name).num_columns(2).max_col_width(180.0).show(ui, |ui| {
        for (label, text) in rows {
            ui.label(label);
            ui.label(text);
            ui.end_row();
        }
    });
}
