//! `malja schema` and `malja completions`: what editors and shells need to help with typing.

use clap_complete::Shell;
use serde_json::json;

use super::console::Report;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell to complete malja's commands and flags in
    shell: Shell,
}

pub fn completions(Arguments { shell }: &Arguments, mut line: clap::Command) -> Report {
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut line, "malja", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    Report::done(
        std::slice::from_ref(&script),
        json!({ "shell": shell.to_string(), "script": script }),
    )
}

pub fn schema() -> Report {
    let schema = crate::scene::schema();
    Report::done(&[format!("{schema:#}")], json!({ "schema": schema }))
}
