//! Ctrl-C, SIGTERM, and the loss of the terminal.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::console::{Report, Status};

/// Signals within this time are one request: `timeout` sends two, and so may a closing terminal.
const ECHO: Duration = Duration::from_secs(1);

static DEFERRED: AtomicBool = AtomicBool::new(false);
static REQUESTED: OnceLock<Instant> = OnceLock::new();

/// A request ends the process at once, unless it is the first after `defer`.
pub fn listen(json: bool) {
    let on_signal = move || {
        if REQUESTED.get_or_init(Instant::now).elapsed() > ECHO || !DEFERRED.load(Ordering::SeqCst)
        {
            std::process::exit(
                Report::failure(Status::Interrupted, "interrupted").print(json).into(),
            );
        }
    };
    // If a handler cannot be set, the system's default ends the process.
    let _ = ctrlc::set_handler(on_signal);
    #[cfg(unix)]
    let _ = listen_for_termination(on_signal);
}

#[cfg(unix)]
fn listen_for_termination(on_signal: impl Fn() + Send + 'static) -> std::io::Result<()> {
    use std::io::{IsTerminal, stderr, stdout};

    use signal_hook::consts::{SIGHUP, SIGTERM};

    // `nohup` takes both streams off the terminal, and has SIGHUP ignored, which must stay so.
    let hang_up = (stdout().is_terminal() || stderr().is_terminal()).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new(hang_up.into_iter().chain([SIGTERM]))?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| on_signal())).map(drop)
}

/// The command promises to ask `requested` often, and to stop in good order.
pub fn defer() {
    DEFERRED.store(true, Ordering::SeqCst);
}

pub fn requested() -> bool {
    REQUESTED.get().is_some()
}
