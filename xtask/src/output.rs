//! What the tool writes: lines that survive a closed pipe, and files that are never half there.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use console::style;
use indicatif::{ProgressBar, ProgressFinish};

use crate::text::short;

/// `println!` without the panic on a closed pipe.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stdout(), $($format)*);
    }};
}

/// `eprintln!` without the panic on a closed pipe.
macro_rules! tell {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($format)*);
    }};
}

pub fn error(error: &anyhow::Error) {
    tell!("{}: {error:#}", style("error").for_stderr().red().bold());
}

pub fn warning(message: &str) {
    tell!("{}: {message}", style("warning").for_stderr().yellow().bold());
}

/// A bar on stderr if that is a terminal, gone when it is dropped.
pub fn progress(len: usize) -> ProgressBar {
    ProgressBar::new(len as u64).with_finish(ProgressFinish::AndClear)
}

/// Replaces the file in one step, making its folder if need be.
pub fn write_file(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        // A device such as /dev/null is written to, not replaced.
        if fs::metadata(&path).is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(fs::write(path, content)?);
        }
        let folder = path.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        // Unlike a plain temporary file, this one gets the usual permissions.
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(content)?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", short(path)))
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", short(path)))
}
