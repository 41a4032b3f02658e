//! Everything that can go wrong, worded for the user.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// Of the valid words in a message.
const MOST_LISTED: usize = 64;

/// The result of a call into malja.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. The message names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene, an option or an argument is wrong. A running simulation has lost nothing.
    #[error("{place}: {message}")]
    #[non_exhaustive]
    Input {
        /// The file and line, or the flag.
        place: String,
        /// What is wrong there.
        message: String,
    },
    /// More particles were asked for than there is room for.
    #[error("about {asked} particles do not fit in {holder}; at most {fits} do")]
    #[non_exhaustive]
    Capacity {
        /// The count asked for.
        asked: u64,
        /// The largest count that fits.
        fits: u64,
        /// The memory or the adapter that sets the limit.
        holder: String,
    },
    /// No GPU adapter could be opened.
    #[error("{message}")]
    #[non_exhaustive]
    NoAdapter {
        /// Why, and what to install.
        message: String,
    },
    /// The numbers blew up. The simulation cannot go on.
    #[error("the run diverged at t = {time:.6} s: {cause}. {remedy}")]
    #[non_exhaustive]
    Diverged {
        /// Simulated time in seconds.
        time: f64,
        /// What was seen.
        cause: String,
        /// What to change.
        remedy: String,
    },
    /// The GPU was lost, ran out of memory, or left work undone, as it does when a frame's encoder is
    /// dropped. The simulation cannot go on.
    #[error("the GPU failed at t = {time:.6} s: {cause}. {remedy}")]
    #[non_exhaustive]
    Device {
        /// Simulated time in seconds.
        time: f64,
        /// What the driver reported.
        cause: String,
        /// What to change.
        remedy: String,
    },
    /// The system refused a window or threads.
    #[error("{message}")]
    #[non_exhaustive]
    System {
        /// What it refused.
        message: String,
    },
    /// A file could not be written.
    #[error("cannot write {}: {source}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
}

impl Error {
    pub(crate) fn input(place: impl Display, message: impl Display) -> Self {
        Self::Input { place: place.to_string(), message: message.to_string() }
    }

    pub(crate) fn no_adapter(message: impl Display) -> Self {
        Self::NoAdapter { message: message.to_string() }
    }

    pub(crate) fn system(message: impl Display) -> Self {
        Self::System { message: message.to_string() }
    }

    /// The device does not know the time; `at` fills it in.
    pub(crate) fn device(cause: impl Display) -> Self {
        Self::device_with(cause, "Try fewer particles, a newer driver, or the backend `cpu`")
    }

    pub(crate) fn device_with(cause: impl Display, remedy: &str) -> Self {
        Self::Device { time: 0.0, cause: cause.to_string(), remedy: remedy.to_owned() }
    }

    pub(crate) fn at(self, time: f64) -> Self {
        match self {
            Self::Device { cause, remedy, .. } => Self::Device { time, cause, remedy },
            other => other,
        }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self + '_ {
        |source| Self::Write { path: path.to_owned(), source }
    }
}

/// Advice for a word that is none of `valid`: the nearest spelling, if one is near, and the list.
pub(crate) fn spelling_advice(word: &str, valid: &[&str]) -> String {
    let word = word.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let part = word.len() > 2 && (candidate.contains(&word) || word.contains(&candidate));
        strsim::normalized_damerau_levenshtein(&word, &candidate) + if part { 0.4 } else { 0.0 }
    };
    let nearest = valid.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let more = if valid.len() > MOST_LISTED { " and more" } else { "" };
    let listed = valid[..valid.len().min(MOST_LISTED)].join(", ") + more;
    match nearest {
        None => "there are none".to_owned(),
        Some(nearest) if likeness(nearest) >= 0.45 => {
            format!("did you mean `{nearest}`? (valid: {listed})")
        }
        Some(_) => format!("valid: {listed}"),
    }
}
