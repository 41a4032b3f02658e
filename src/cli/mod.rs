//! The `malja` command, a file for each subcommand. Not a part of the library's interface.

mod adapters;
mod arguments;
mod bench;
mod compare;
mod console;
mod editors;
mod filming;
mod interrupt;
mod plot;
mod real_time;
mod resume;
mod run;
mod running;
mod scenes;
mod summing_up;
mod timing;
mod tune;
mod validate;
#[cfg(feature = "viewer")]
mod view;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, spelling_advice};
use crate::scene::builtin_text;
use console::{Report, Status};

/// A particle-fluid simulator for any GPU. Without a command, it opens the viewer on the bowl.
#[derive(Parser)]
#[command(name = "malja", version, args_override_self = true, max_term_width = 100)]
struct Line {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON value on stdout, and nothing else there
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Watch a scene in a window
    #[cfg(feature = "viewer")]
    View(view::Arguments),
    /// Simulate without a window
    Run(run::Arguments),
    /// Carry a run on from its last checkpoint
    Resume(resume::Arguments),
    /// Measure speed and memory, find the most particles in real time, or tune the flags
    Bench(bench::Arguments),
    /// Check each stage of a backend against the CPU reference
    Compare(compare::Arguments),
    /// Check the physics against closed forms and measurements
    Validate(validate::Arguments),
    /// Draw the curves of a run, over your own measurements
    Plot(plot::Arguments),
    /// List the built-in scenes, or print one as a file to edit
    Scenes(scenes::Arguments),
    /// List the GPUs found, and the most particles that each can hold
    Adapters,
    /// Print a JSON Schema of scene files, for an editor
    Schema,
    /// Print a script that completes commands and flags in a shell
    Completions(editors::Arguments),
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let json = words.iter().any(|word| word == "--json");
    let is_bare = put_command_first(&mut words);
    interrupt::listen(json);
    let outcome = match Line::try_parse_from(words).map(|line| line.command) {
        Err(error) if error.kind() == ErrorKind::InvalidSubcommand => Err(unknown_command(&error)),
        Err(error) if error.use_stderr() => {
            let text = error.render().to_string();
            Ok(Report::failure(Status::Invalid, text.trim().trim_start_matches("error: ")))
        }
        Err(help) => {
            let _ = help.print();
            return ExitCode::SUCCESS;
        }
        #[cfg(feature = "viewer")]
        Ok(Command::View(arguments)) => view::view(&arguments, is_bare),
        Ok(Command::Run(arguments)) => run::run(&arguments),
        Ok(Command::Resume(arguments)) => resume::resume(&arguments),
        Ok(Command::Bench(arguments)) => bench::bench(&arguments),
        Ok(Command::Compare(arguments)) => compare::compare(&arguments),
        Ok(Command::Validate(arguments)) => validate::validate(&arguments),
        Ok(Command::Plot(arguments)) => plot::plot(&arguments),
        Ok(Command::Scenes(arguments)) => scenes::scenes(&arguments),
        Ok(Command::Adapters) => adapters::adapters(),
        Ok(Command::Schema) => Ok(editors::schema()),
        Ok(Command::Completions(arguments)) => {
            Ok(editors::completions(&arguments, Line::command()))
        }
    };
    #[cfg(not(feature = "viewer"))]
    let _ = is_bare;
    ExitCode::from(outcome.unwrap_or_else(|error| Report::of_error(&error)).print(json))
}

fn unknown_command(error: &clap::Error) -> Error {
    let word =
        error.get(ContextKind::InvalidSubcommand).map(ToString::to_string).unwrap_or_default();
    let line = Line::command();
    let commands: Vec<&str> = line.get_subcommands().map(clap::Command::get_name).collect();
    let advice = match builtin_text(&word).is_ok() || word.ends_with(".toml") {
        true => format!("for that scene, write `malja view {word}` or `malja run {word}`"),
        false => spelling_advice(&word, &commands),
    };
    Error::input(&word, format!("no such command; {advice}"))
}

/// Lets flags stand before the command, and gives a line without one the default. Returns whether
/// it was without one.
fn put_command_first(words: &mut Vec<OsString>) -> bool {
    let is_help = |word: &OsString| ["-h", "--help", "-V", "--version"].iter().any(|it| word == it);
    if words.get(1).is_some_and(|word| is_help(word) || !word.to_string_lossy().starts_with('-')) {
        return false;
    }
    let line = Line::command();
    let given = (1..words.len()).find(|&index| line.find_subcommand(&words[index]).is_some());
    let default = if cfg!(feature = "viewer") { "view" } else { "run" };
    let command = given.map_or_else(|| default.into(), |index| words.remove(index));
    words.insert(words.len().min(1), command);
    given.is_none()
}
