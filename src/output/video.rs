//! Pictures as an MP4 or a GIF, through ffmpeg.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use super::Picture;
use super::whole::unfinished;
use crate::error::{Error, Result};

/// A GIF counts in hundredths of a second, and players slow down what is faster than 50 a second.
const GIF_RATE: f64 = 25.0;

/// To find one palette for all frames, ffmpeg keeps them in memory. A longer film gets one for each.
const MOST_GIF_BYTES: f64 = 1e9;

pub struct Video {
    path: PathBuf,
    ffmpeg: Child,
    complaints: Option<JoinHandle<String>>,
}

fn is_gif(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gif"))
}

fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-loglevel", "error"]).stdout(Stdio::null());
    // Ctrl-C is for the run, which then ends the file in good order.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

impl Video {
    /// Why the file could not be made, as far as that can be known before the run.
    pub fn check(path: &Path, force: Option<bool>) -> Result<()> {
        let refuse =
            |message: &str| Err(Error::input(format!("--video {}", path.display()), message));
        if !is_gif(path) && !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("mp4")) {
            return refuse("the name must end in .mp4 or .gif");
        } else if path.is_dir() {
            return refuse("that is a folder");
        } else if path.exists() && force.is_none() {
            return refuse("the file exists, and a video cannot be continued; choose another name");
        } else if path.exists() && force == Some(false) {
            return refuse("the file exists; add --force to replace it, or choose another name");
        }
        match ffmpeg().arg("-version").stdin(Stdio::null()).output() {
            Ok(output) if output.status.success() => Ok(()),
            _ => refuse(
                "ffmpeg was not found on the PATH, or does not start; install it (on Debian: apt \
                 install ffmpeg), or write PNG pictures with --render --out DIR",
            ),
        }
    }

    pub fn create(
        path: &Path,
        (width, height): (u32, u32),
        fps: f64,
        seconds: f64,
    ) -> Result<Self> {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder).map_err(Error::writing(folder))?;
        std::fs::File::create(unfinished(path)).map_err(Error::writing(path))?;
        let mut command = ffmpeg();
        command.args(["-y", "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size"]);
        command.args([&format!("{width}x{height}"), "-framerate", &fps.to_string(), "-i", "-"]);
        if is_gif(path) {
            let rate = if fps > 2.0 * GIF_RATE { GIF_RATE } else { fps };
            let is_long = 4.0 * f64::from(width * height) * rate * seconds > MOST_GIF_BYTES;
            let (palettes, anew) = if is_long { ("single", 1) } else { ("diff", 0) };
            let filters = format!(
                "fps={rate}:eof_action=pass,split[a][b];[a]palettegen=stats_mode={palettes}[p];\
                 [b][p]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle:new={anew}"
            );
            command.args(["-vf", &filters, "-f", "gif"]);
        } else {
            // Players need even sides.
            let even = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709";
            command.args(["-vf", even, "-pix_fmt", "yuv420p", "-colorspace", "bt709"]);
            command.args(["-crf", "18", "-movflags", "+faststart", "-f", "mp4"]);
        }
        // Without the prefix, ffmpeg would take a name with a colon for an address.
        let mut file = std::ffi::OsString::from("file:");
        file.push(unfinished(path));
        command.arg(file).stdin(Stdio::piped()).stderr(Stdio::piped());
        let mut ffmpeg = command.spawn().map_err(Error::writing(path))?;
        let listen = |mut pipe: std::process::ChildStderr| {
            std::thread::spawn(move || {
                let mut text = String::new();
                let _ = pipe.read_to_string(&mut text);
                text
            })
        };
        Ok(Self { path: path.to_owned(), complaints: ffmpeg.stderr.take().map(listen), ffmpeg })
    }

    pub fn add(&mut self, picture: &Picture) -> Result<()> {
        match self.ffmpeg.stdin.as_mut().map(|pipe| pipe.write_all(&picture.rgb)) {
            Some(Err(cause)) => self.wait().and(Err(Error::writing(&self.path)(cause))),
            _ => Ok(()),
        }
    }

    /// With the pictures so far.
    pub fn finish(mut self) -> Result<()> {
        self.wait()?;
        std::fs::rename(unfinished(&self.path), &self.path).map_err(Error::writing(&self.path))
    }

    fn wait(&mut self) -> Result<()> {
        let status = self.ffmpeg.wait().map_err(Error::writing(&self.path))?;
        let said = self.complaints.take().and_then(|it| it.join().ok()).unwrap_or_default();
        let cause = || format!("ffmpeg failed ({status}): {}", said.lines().next().unwrap_or(""));
        if status.success() {
            Ok(())
        } else {
            Err(Error::writing(&self.path)(std::io::Error::other(cause())))
        }
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        let _ =
            (self.ffmpeg.kill(), self.ffmpeg.wait(), std::fs::remove_file(unfinished(&self.path)));
    }
}
