//! Files that are whole or absent, whenever the process ends.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

pub const UNFINISHED: &str = ".unfinished";

pub type Out = BufWriter<File>;

/// A file that grows by whole rows, before a footer that stays.
pub struct Growing {
    path: PathBuf,
    /// All before the footer. A checkpoint takes them from here, where no other program can get at them.
    rows: Vec<u8>,
    footer: &'static str,
}

pub fn unfinished(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(UNFINISHED);
    name.into()
}

/// Writes under another name first, so that `path` never holds a part.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<()> {
    let unfinished = unfinished(path);
    let written = File::create(&unfinished).map(BufWriter::new).and_then(|mut out| {
        write(&mut out)?;
        out.flush()
    });
    written.and_then(|()| fs::rename(&unfinished, path)).map_err(|cause| {
        let _ = fs::remove_file(&unfinished);
        Error::writing(path)(cause)
    })
}

/// Waits until a file, or the names in a folder, would outlast a loss of power. One that the user
/// has taken away is no fault.
pub fn make_lasting(path: &Path) -> Result<()> {
    match File::options().read(true).write(cfg!(windows)).open(path) {
        // Not every file system can do that for a folder.
        Ok(file) => file.sync_all().or_else(|it| if path.is_dir() { Ok(()) } else { Err(it) }),
        Err(_) => Ok(()),
    }
    .map_err(Error::writing(path))
}

impl Growing {
    pub fn create(path: PathBuf, beginning: &[u8], footer: &'static str) -> Result<Self> {
        let growing = Self { path, rows: beginning.to_vec(), footer };
        growing.write_anew().map(|()| growing)
    }

    pub fn append(&mut self, rows: &str) -> Result<()> {
        // A spreadsheet on Windows keeps others from writing to what it shows. The rows wait.
        if self.open().is_err_and(|it| it.kind() != io::ErrorKind::NotFound) {
            self.rows.extend(rows.as_bytes());
            return Ok(());
        }
        self.make_whole()?;
        let (end, footer) = (self.rows.len() as u64, self.footer);
        let mut file = self.open().map_err(Error::writing(&self.path))?;
        let mut put = |rows: &str| {
            file.seek(SeekFrom::Start(end))?;
            file.write_all([rows, footer].concat().as_bytes())
        };
        if let Err(cause) = put(rows) {
            // A full disk can take a part of a row.
            let _ = (put(""), file.set_len(end + footer.len() as u64));
            return Err(Error::writing(&self.path)(cause));
        }
        self.rows.extend(rows.as_bytes());
        Ok(())
    }

    /// Writes it anew if rows have waited, or another program has saved over it.
    pub fn make_whole(&self) -> Result<()> {
        let length = (self.rows.len() + self.footer.len()) as u64;
        match fs::metadata(&self.path) {
            Ok(it) if it.is_file() && it.len() == length => Ok(()),
            _ => self.write_anew(),
        }
    }

    fn open(&self) -> io::Result<File> {
        File::options().write(true).open(&self.path)
    }

    /// Without the footer.
    pub fn contents(&self) -> Vec<u8> {
        self.rows.clone()
    }

    fn write_anew(&self) -> Result<()> {
        write_whole(&self.path, |out| out.write_all(&[&self.rows, self.footer.as_bytes()].concat()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_wait_while_their_file_cannot_be_opened() {
        let path = std::env::temp_dir().join(format!("malja-held-{}.csv", std::process::id()));
        let mut table = Growing::create(path.clone(), b"a\n", "end\n").unwrap();
        // A folder in its place refuses even the superuser, on any system.
        let hold = || fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
        hold();
        table.append("1\n").unwrap();
        fs::remove_dir(&path).unwrap();
        table.append("2\n").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "a\n1\n2\nend\n");
        hold();
        table.append("3\n").unwrap();
        assert!(matches!(table.make_whole(), Err(Error::Write { .. })));
        fs::remove_dir(&path).unwrap();
        table.make_whole().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "a\n1\n2\n3\nend\n");
        fs::remove_file(&path).unwrap();
    }
}
