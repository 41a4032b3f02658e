//! What a command prints, and its exit status. A closed pipe is no reason to fail.

use std::fmt::Display;
use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::output::FORMAT_VERSION;
use crate::scene::Scene;
use crate::simulation::{Plan, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done,
    Failed,
    Diverged,
    Invalid,
    Interrupted,
}

pub struct Report {
    pub status: Status,
    pub error: Option<String>,
    /// For people.
    pub text: String,
    /// An object, for programs.
    pub fields: Value,
}

impl Status {
    pub fn of_error(error: &Error) -> Self {
        match error {
            Error::Input { .. } | Error::Capacity { .. } => Self::Invalid,
            Error::Diverged { .. } => Self::Diverged,
            _ => Self::Failed,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Diverged => "diverged",
            Self::Invalid => "invalid",
            Self::Interrupted => "interrupted",
        }
    }

    fn exit_code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Failed | Self::Diverged => 1,
            Self::Invalid => 2,
            Self::Interrupted => 130,
        }
    }
}

impl Report {
    pub fn done(lines: &[String], fields: Value) -> Self {
        let text = lines.iter().map(|line| format!("{}\n", line.trim_end())).collect();
        Self { status: Status::Done, error: None, text, fields }
    }

    pub fn failure(status: Status, message: impl Display) -> Self {
        Self::done(&[], json!({})).ending(status, message)
    }

    pub fn of_error(error: &Error) -> Self {
        Self::failure(Status::of_error(error), error)
    }

    pub fn ending(self, status: Status, message: impl Display) -> Self {
        Self { status, error: Some(message.to_string()), ..self }
    }

    pub fn json(&self) -> Value {
        let mut all = json!({
            "format_version": FORMAT_VERSION,
            "status": self.status.name(),
            "error": self.error,
        });
        if let (Value::Object(all), Value::Object(fields)) = (&mut all, &self.fields) {
            all.extend(fields.clone());
        }
        all
    }

    /// Returns the exit status.
    pub fn print(self, as_json: bool) -> u8 {
        let text = if as_json { format!("{:#}\n", self.json()) } else { self.text };
        let _ = std::io::stdout().write_all(text.as_bytes());
        if let Some(message) = self.error {
            let label = if self.status == Status::Interrupted { "" } else { "error: " };
            remark(format!("{label}{message}"));
        }
        self.status.exit_code()
    }
}

/// A line on stderr.
pub fn remark(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

pub fn warn(message: impl Display) {
    remark(format!("warning: {message}"));
}

/// On stderr, if that is a terminal.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% {msg}, {eta} left");
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// With a bar while `plan` bakes meshes.
pub fn with_baking_bar<T>(plan: impl FnOnce(&(dyn Fn(f64) + Sync)) -> T) -> T {
    let bar = std::sync::OnceLock::new();
    let plan = plan(&|part| {
        let bar = bar.get_or_init(|| progress_bar(1000).with_message("baking meshes"));
        bar.set_position((1000.0 * part) as u64);
    });
    bar.get().inspect(|bar| bar.finish_and_clear());
    plan
}

/// If there is no plan, the scene's warnings may say why.
pub fn plan(scene: &Scene, target: Target) -> Result<Plan> {
    let plan = with_baking_bar(|baking| Plan::watched(scene, target, baking));
    plan.inspect_err(|_| scene.definition.warnings.iter().for_each(warn))
}

/// As in `1.25 MB`.
pub fn with_prefix(value: f64, unit: &str) -> String {
    let prefixes = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (size, prefix) = prefixes.into_iter().find(|(size, _)| value >= *size).unwrap_or((1.0, ""));
    let scaled = value / size;
    let decimals = usize::from(scaled < 100.0) + usize::from(scaled < 10.0);
    format!("{scaled:.decimals$} {prefix}{unit}").trim_end().to_owned()
}
