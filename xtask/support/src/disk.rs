//! Tells a machine that cannot work, as with a full disk, from a program that is at fault.

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::text;

/// With less room than this, a disk counts as full.
pub const MIN_FREE_BYTES: usize = 1 << 16;
/// With this much room, a full disk is not why a program failed to write.
pub const AMPLE_FREE_BYTES: usize = 16 << 20;

/// No operating system has a higher error code for a full or read-only disk.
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
fn is_system_failure(error: &anyhow::Error) -> bool {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    error.is::<SystemFailure>() || io_errors.any(is_disk_error)
}

fn is_disk_error(error: &io::Error) -> bool {
    use ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    matches!(error.kind(), StorageFull | ReadOnlyFilesystem | QuotaExceeded)
}

/// Fails if a tool's `output` has the operating system's message for a full or read-only disk.
///
/// Testing the disk would not be enough. A compiler that runs out of room deletes its half-written files,
/// so the room is free again by now, and sound code would get CE.
pub fn ensure_no_disk_error(output: &str) -> Result<()> {
    let messages = disk_error_messages();
    for line in output.lines() {
        // Skip the lines where a compiler quotes the user's code, which could contain these words.
        if line.contains(" | ") {
            continue;
        }
        if messages.iter().any(|message| line.contains(message)) {
            let line = console::strip_ansi_codes(line.trim());
            bail!(SystemFailure(format!("the disk is full or read-only: {line}")));
        }
    }
    Ok(())
}

/// How this operating system words each error of the disk, such as "No space left on device".
fn disk_error_messages() -> Vec<String> {
    let mut messages = Vec::new();
    for code in 1..=LAST_ERROR_CODE {
        let error = io::Error::from_raw_os_error(code);
        if !is_disk_error(&error) {
            continue;
        }
        // Only Rust's programs add the code to the message.
        let text = error.to_string();
        let message = text.split(" (os error").next().unwrap_or_default();
        messages.push(message.to_owned());
    }
    messages
}

/// Fails unless `bytes` can be written in `folder`, which is made if need be.
pub fn ensure_room(folder: &Path, bytes: usize) -> Result<()> {
    write_temporary_file(folder, bytes)
        .with_context(|| SystemFailure(format!("cannot write in {}", text::display_path(folder))))
}

fn write_temporary_file(folder: &Path, bytes: usize) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::tempfile_in(folder)?;
    file.write_all(&vec![1; bytes])
}

#[cfg(test)]
mod tests {
    use anyhow::anyhow;

    use super::*;

    #[test]
    fn only_an_error_of_the_disk_is_the_systems_fault() {
        let fault_of = |kind| Fault::from(anyhow!(io::Error::from(kind)).context("cannot write"));
        assert!(matches!(fault_of(ErrorKind::StorageFull), Fault::System(_)));
        assert!(matches!(fault_of(ErrorKind::NotFound), Fault::Problem(_)));
    }

    #[test]
    fn a_system_fault_stays_one_as_a_plain_error() {
        let error = anyhow::Error::from(Fault::System(anyhow!("no room")));
        assert_eq!(format!("{error:#}"), "no room");
        assert!(matches!(Fault::from(error), Fault::System(_)));
    }

    #[test]
    #[cfg(unix)]
    fn quoted_code_is_no_complaint() {
        assert!(ensure_no_disk_error("ld: No space left on device").is_err());
        assert!(ensure_no_disk_error("7 | panic!(\"No space left on device\")").is_ok());
    }
}
