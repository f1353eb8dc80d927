//! Tells a machine that cannot work, as with a full disk, from a program that is at fault.

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::text;

/// With less room than this, a disk counts as full.
pub const A_LITTLE: usize = 1 << 16;
/// With this much room, a full disk is not why a program failed to write.
pub const A_LOT: usize = 16 << 20;

/// No system has a higher code for a failure of the disk.
const LAST_ERROR_CODE: i32 = 2000;

/// Marks an `anyhow::Error` as one that becomes a `Fault::System`.
#[derive(Debug)]
pub struct SystemFailure(String);

impl SystemFailure {
    pub fn of(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl fmt::Display for SystemFailure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An error, by whose fault it is. A step that a command may survive returns this, so that its caller has
/// to decide on both kinds.
#[derive(Debug)]
pub enum Fault {
    /// The machine cannot work. The command must end, since any verdict after this could be untrue.
    System(anyhow::Error),
    /// Something is wrong with one problem or case. It can be reported, and the command can go on.
    Problem(anyhow::Error),
}

impl Fault {
    /// Changes the error, and keeps whose fault it is.
    pub fn map(self, change: impl FnOnce(anyhow::Error) -> anyhow::Error) -> Self {
        match self {
            Self::System(error) => Self::System(change(error)),
            Self::Problem(error) => Self::Problem(change(error)),
        }
    }
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        if is_system_failure(&error) { Self::System(error) } else { Self::Problem(error) }
    }
}

impl From<Fault> for anyhow::Error {
    fn from(fault: Fault) -> Self {
        match fault {
            // `Fault::map` may have replaced the cause that showed whose fault it is.
            Fault::System(error) if !is_system_failure(&error) => {
                anyhow::anyhow!(SystemFailure(format!("{error:#}")))
            }
            Fault::System(error) | Fault::Problem(error) => error,
        }
    }
}

/// Whether the error has the mark `SystemFailure`, or is caused by a full or read-only disk.
pub fn is_system_failure(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    error.is::<SystemFailure>() || causes.any(is_of_disk)
}

fn is_of_disk(error: &io::Error) -> bool {
    use ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    matches!(error.kind(), StorageFull | ReadOnlyFilesystem | QuotaExceeded)
}

/// Fails if a tool's output, `said`, has this system's own words for a full or read-only disk.
///
/// Testing the disk would not be enough. A compiler that runs out of room deletes its half-written files,
/// so the room is free again by now, and sound code would get CE.
pub fn ensure_no_complaint(said: &str) -> Result<()> {
    let errors = (1..=LAST_ERROR_CODE).map(io::Error::from_raw_os_error).filter(is_of_disk);
    let complaints: Vec<String> = errors
        .filter_map(|it| Some(it.to_string().split(" (os error").next()?.to_owned()))
        .collect();
    // Skip the lines where a compiler quotes the user's code, which could contain these words.
    let mut lines = said.lines().filter(|line| !line.contains(" | "));
    if let Some(line) = lines.find(|line| complaints.iter().any(|it| line.contains(it))) {
        let line = console::strip_ansi_codes(line.trim());
        bail!(SystemFailure(format!("the disk is full or read-only: {line}")));
    }
    Ok(())
}

/// Fails unless `bytes` can be written in `folder`, which is made if need be.
pub fn ensure_room(folder: &Path, bytes: usize) -> Result<()> {
    let write = || -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        tempfile::tempfile_in(folder)?.write_all(&vec![1; bytes])
    };
    write().with_context(|| SystemFailure(format!("cannot write in {}", text::short(folder))))
}
