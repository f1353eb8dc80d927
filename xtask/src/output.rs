//! What the tool writes: lines that survive a closed pipe, and files that are never half there.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use console::style;
use indicatif::{ProgressBar, ProgressFinish};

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

/// The path from the current folder, if it lies below it.
pub fn short(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

/// The first lines of a program's text, cut to fit a terminal and unable to control it.
pub fn excerpt(bytes: &[u8], most_lines: usize) -> String {
    let text = String::from_utf8_lossy(bytes);
    let tame = |found: char| if found.is_control() && found != '\t' { '\u{FFFD}' } else { found };
    let clip = |line: &str| {
        let kept: String = line.chars().take(200).map(tame).collect();
        if line.chars().nth(200).is_some() { kept + "…" } else { kept }
    };
    let mut lines = text.trim_matches(['\r', '\n']).lines();
    let mut kept: Vec<String> = lines.by_ref().take(most_lines).map(clip).collect();
    kept.extend(lines.next().map(|_| "…".to_owned()));
    kept.join("\n")
}

pub fn indent(text: &str) -> String {
    format!("    {}", text.replace('\n', "\n    "))
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn mebibytes(bytes: Option<u64>) -> String {
    bytes.map_or("n/a".to_owned(), |bytes| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)))
}
