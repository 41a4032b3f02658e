//! The thread that writes a run's folder, in order, while the simulation goes on.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;

use super::RunFolder;
use crate::error::{Error, Result};

/// Frames, pictures and checkpoints that may be in hand or waiting, and jobs of any size.
const MOST_LARGE: usize = 2;
const MOST_WAITING: usize = 256;

type Job = Box<dyn FnOnce(&mut RunFolder) -> Result<()> + Send>;

pub struct Scribe {
    /// Each with whether it is large.
    jobs: SyncSender<(Job, bool)>,
    /// Holds a token for each large job that is not done.
    large: SyncSender<()>,
    thread: JoinHandle<(RunFolder, Result<()>)>,
}

fn work(folder: &mut RunFolder, jobs: Receiver<(Job, bool)>, large: Receiver<()>) -> Result<()> {
    for (job, is_large) in jobs {
        job(folder)?;
        if is_large {
            let _ = large.recv();
        }
    }
    folder.finish_tables()
}

/// `finish` has the reason.
fn stopped<T>(_: T) -> Error {
    Error::system("the writing of files has stopped")
}

impl Scribe {
    pub fn start(mut folder: RunFolder) -> Result<Self> {
        let ((jobs, inbox), (large, tokens)) =
            (sync_channel(MOST_WAITING), sync_channel(MOST_LARGE));
        let thread = std::thread::Builder::new().name("files".into()).spawn(move || {
            let outcome = work(&mut folder, inbox, tokens);
            (folder, outcome)
        });
        let thread =
            thread.map_err(|cause| Error::system(format!("cannot start a thread: {cause}")))?;
        Ok(Self { jobs, large, thread })
    }

    pub fn write(
        &self,
        job: impl FnOnce(&mut RunFolder) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.jobs.send((Box::new(job), false)).map_err(stopped)
    }

    /// Waits for room before it calls `make`, which bounds the memory where the disk is slow.
    pub fn write_large<T: Send + 'static>(
        &self,
        make: impl FnOnce() -> Result<T>,
        write: impl FnOnce(&mut RunFolder, T) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.large.send(()).map_err(stopped)?;
        let made = make()?;
        self.jobs.send((Box::new(|folder| write(folder, made)), true)).map_err(stopped)
    }

    /// Waits for all jobs, or for the first that fails.
    pub fn finish(self) -> (Option<RunFolder>, Result<()>) {
        drop(self.jobs);
        match self.thread.join() {
            Ok((folder, outcome)) => (Some(folder), outcome),
            Err(cause) => (None, Err(stopped(cause))),
        }
    }
}
