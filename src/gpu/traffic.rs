//! Sending work to a device, or into an encoder that is lent, and getting results back.

use std::cell::Cell;
use std::sync::{MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use bytemuck::Pod;
use wgpu::{BufferUsages, CommandEncoder};

use super::Gpu;
use crate::error::{Error, Result};

/// Reading a large buffer takes no more memory than this on the device.
const LARGEST_COPY: u64 = 32 << 20;
/// For which another thread's poll may hold back the news of work that is done.
const PATIENCE: Duration = Duration::from_secs(2);

/// Work that was sent. That of a lent encoder has no index, and is not waited for.
#[derive(Clone)]
pub struct Submission(Option<wgpu::SubmissionIndex>);

type Mapping = std::result::Result<(), wgpu::BufferAsyncError>;

/// A buffer on its way to the host.
pub struct Download {
    pub buffer: wgpu::Buffer,
    submission: Submission,
    mapped: mpsc::Receiver<Mapping>,
    is_here: Cell<bool>,
}

impl Gpu {
    fn lent(&self) -> MutexGuard<'_, Option<CommandEncoder>> {
        self.lent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// All that `work` writes, submits and downloads goes into `encoder`, in that order.
    pub fn lend<T>(&self, encoder: &mut CommandEncoder, work: impl FnOnce() -> T) -> Result<T> {
        self.attempt(|| {
            let stand_in = self.device.create_command_encoder(&Default::default());
            *self.lent() = Some(std::mem::replace(encoder, stand_in));
            let outcome = work();
            if let Some(own) = self.lent().take() {
                *encoder = own;
            }
            outcome
        })
    }

    /// The write lands after the last submission, and before the next.
    pub fn write<T: Pod>(&self, buffer: &wgpu::Buffer, values: &[T]) {
        match self.lent().as_mut() {
            None => self.queue.write_buffer(buffer, 0, bytemuck::cast_slice(values)),
            Some(encoder) => self.write_in(encoder, (buffer, 0), values),
        }
    }

    /// To an offset in a buffer, at this point of the encoder's work. The queue would put it before all.
    pub fn write_in<T: Pod>(
        &self,
        encoder: &mut CommandEncoder,
        (buffer, offset): (&wgpu::Buffer, u64),
        values: &[T],
    ) {
        if !values.is_empty() {
            let usage = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
            let between = self.buffer("upload", size_of_val(values) as u64, usage);
            self.queue.write_buffer(&between, 0, bytemuck::cast_slice(values));
            encoder.copy_buffer_to_buffer(&between, 0, buffer, offset, None);
        }
    }

    pub fn submit(&self, record: impl FnOnce(&mut CommandEncoder)) -> Result<Submission> {
        if let Some(encoder) = self.lent().as_mut() {
            return self.guarded(|| record(encoder)).map(|()| Submission(None));
        }
        self.guarded(|| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            record(&mut encoder);
            Submission(Some(self.queue.submit([encoder.finish()])))
        })
    }

    /// Submits an encoder that was lent.
    pub fn submit_whole(&self, encoder: CommandEncoder) -> Result<()> {
        self.guarded(|| self.attempt(|| self.queue.submit([encoder.finish()])))?.map(drop)
    }

    pub fn wait(&self, Submission(index): Submission) -> Result<()> {
        if index.is_some() { self.wait_for(index) } else { Ok(()) }
    }

    /// Without an index, for all that was submitted.
    fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.poll(wgpu::PollType::Wait { submission_index, timeout: None })
    }

    /// Lets the downloads that are done arrive. It never waits.
    pub fn notice(&self) -> Result<()> {
        self.poll(wgpu::PollType::Poll)
    }

    fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.guarded(|| self.device.poll(how))?.map(drop).map_err(Error::device)
    }

    /// Submits what `record` copies into the staging `buffer`, without waiting for it.
    pub fn download(
        &self,
        buffer: wgpu::Buffer,
        record: impl FnOnce(&mut CommandEncoder, &wgpu::Buffer),
    ) -> Result<Download> {
        let (sender, mapped) = mpsc::channel();
        let submission = self.submit(|encoder| {
            record(encoder, &buffer);
            let tell = move |outcome| drop(sender.send(outcome));
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., tell);
        })?;
        Ok(Download { buffer, submission, mapped, is_here: Cell::new(false) })
    }

    pub fn wait_for_arrival(&self, download: &Download) -> Result<()> {
        while !download.has_arrived()? {
            self.wait_for(download.submission.0.clone())?;
            if !download.arrives_within(PATIENCE)? && download.submission.0.is_none() {
                let message = "submit its encoder before a call that waits for the GPU";
                return Err(Error::input("encode_frame", message));
            }
        }
        Ok(())
    }

    pub fn finish<T>(&self, download: &Download, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.wait_for_arrival(download)?;
        download.read(read)
    }

    /// The first `count` values of a buffer, once all that was submitted has run.
    pub fn read<T: Pod>(&self, buffer: &wgpu::Buffer, count: usize) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(count);
        let size = (count * size_of::<T>()) as u64;
        for offset in (0..size).step_by(LARGEST_COPY as usize) {
            let length = LARGEST_COPY.min(size - offset);
            let download = self.copy_out(buffer, offset, length)?;
            self.finish(&download, |bytes| values.extend(values_in::<T>(bytes)))?;
        }
        Ok(values)
    }

    pub(super) fn copy_out(
        &self,
        from: &wgpu::Buffer,
        offset: u64,
        length: u64,
    ) -> Result<Download> {
        self.download(self.staging(length), |encoder, staging| {
            encoder.copy_buffer_to_buffer(from, offset, staging, 0, length);
        })
    }
}

fn values_in<T: Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

impl Download {
    /// Never waits. It says so after a poll or a submission has noticed.
    pub fn has_arrived(&self) -> Result<bool> {
        self.arrives_within(Duration::ZERO)
    }

    fn arrives_within(&self, time: Duration) -> Result<bool> {
        if !self.is_here.get() {
            match self.mapped.recv_timeout(time) {
                Ok(outcome) => outcome.map(|()| self.is_here.set(true)).map_err(Error::device)?,
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(_) if self.submission.0.is_none() => {
                    let cause = "a frame's encoder was dropped, or the device refused or lost it";
                    let remedy = "Submit each encoder that `encode_frame` was given, in order";
                    return Err(Error::device_with(cause, remedy));
                }
                Err(cause) => return Err(Error::device(cause)),
            }
        }
        Ok(self.is_here.get())
    }

    /// Once it has arrived.
    pub fn read<T>(&self, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let value = read(&self.buffer.get_mapped_range(..).map_err(Error::device)?);
        self.buffer.unmap();
        Ok(value)
    }

    pub(super) fn values<T: Pod>(&self) -> Result<Vec<T>> {
        self.read(|bytes| values_in(bytes).collect())
    }
}
