//! Tells which format a path is in, and hands it to that format's importer.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use xtask_support::{files, text};

use super::archive::Archive;
use super::draft::{Draft, LONGEST_MESSAGE};
use super::generation::Generation;
use super::marks::{DOMJUDGE_MARK, KATTIS_MARK, MARKS, POLYGON_MARK};
use super::{companion, contest_tools, kattis, library_checker, polygon, samples};

const MOST_JSON_BYTES: u64 = 64 << 20;

/// Reads a package or samples as a folder or a zip, or Competitive Companion's JSON. No code of the
/// package is run unless there is a `generation`.
pub fn read_draft(path: &Path, generation: Option<&dyn Generation>) -> Result<Draft> {
    if !path.is_dir() && !is_zip(path) {
        let json = files::read_text_up_to(path, MOST_JSON_BYTES)?;
        let draft = companion::Task::parse(&json).and_then(|task| task.draft());
        return draft.with_context(|| text::short(path));
    }
    read_package(path, generation).map_err(|error| {
        // A reason may quote a value of any length.
        let reason = text::clip(&format!("{error:#}"), LONGEST_MESSAGE);
        anyhow!("{}: {reason}", text::short(path))
    })
}

fn read_package(path: &Path, generation: Option<&dyn Generation>) -> Result<Draft> {
    if path.join(library_checker::MARK).is_file() {
        let refusal = "its cases are made by its own code, which only --generate allows to run";
        return library_checker::draft(path, generation.context(refusal)?);
    }
    let mut archive = Archive::open(path, &MARKS)?;
    let mut draft = if archive.has(POLYGON_MARK) {
        polygon::draft(&mut archive, generation)?
    } else if archive.has(KATTIS_MARK) || archive.has(DOMJUDGE_MARK) {
        kattis::draft(&mut archive)?
    } else if let Some(root) = contest_tools::find(&archive)? {
        contest_tools::draft(&mut archive, root)?
    } else {
        samples::draft(&archive)?
    };
    draft.archive = Some(archive);
    Ok(draft)
}

fn is_zip(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut it| it.read_exact(&mut start)).is_ok()
        && start == *b"PK"
}
