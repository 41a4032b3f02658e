//! `malja scenes`

use serde_json::json;

use super::console::Report;
use crate::error::Result;
use crate::scene::{BUILTIN, builtin_text};

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to print
    name: Option<String>,
}

pub fn scenes(arguments: &Arguments) -> Result<Report> {
    if let Some(name) = &arguments.name {
        let text = builtin_text(name)?;
        return Ok(Report::done(&[text.to_owned()], json!({ "name": name, "toml": text })));
    }
    let described = BUILTIN.map(|(name, text)| {
        (name, text.lines().next().unwrap_or_default().trim_start_matches("# "))
    });
    let scenes = described.map(|(name, about)| json!({ "name": name, "description": about }));
    let lines = described.map(|(name, about)| format!("{name:17}{about}"));
    Ok(Report::done(&lines, json!({ "scenes": scenes[..] })))
}
