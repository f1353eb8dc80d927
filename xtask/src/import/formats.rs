//! Tells which format a path is in, and hands it to that format's importer.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use xtask_support::{files, text};

use super::archive::Archive;
use super::draft::{Draft, MAX_MESSAGE_LENGTH};
use super::generation::Generation;
use super::marks::{DOMJUDGE_MARK, KATTIS_MARK, MARKS, POLYGON_MARK};
use super::{companion, contest_tools, kattis, library_checker, polygon, samples};

const MAX_JSON_BYTES: u64 = 64 << 20;

/// Reads a package or samples as a folder or a zip, or Competitive Companion's JSON. No code of the
/// package is run unless there is a `generation`.
pub fn read_draft(path: &Path, generation: Option<&dyn Generation>) -> Result<Draft> {
    if !path.is_dir() && !is_zip(path) {
        let json = files::read_text_up_to(path, MAX_JSON_BYTES)?;
        let draft = companion::Task::parse(&json).and_then(|task| task.draft());
        return draft.with_context(|| text::display_path(path));
    }

    read_package(path, generation).map_err(|error| {
        let reason = text::clip(&format!("{error:#}"), MAX_MESSAGE_LENGTH);
        anyhow!("{}: {reason}", text::display_path(path))
    })
}

fn read_package(path: &Path, generation: Option<&dyn Generation>) -> Result<Draft> {
    if path.join(library_checker::MARK).is_file() {
        let refusal = "its cases are made by its own code, which only --generate allows to run";
        let generation = generation.context(refusal)?;
        return library_checker::draft(path, generation);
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
    if !path.is_file() {
        return false;
    }
    let Ok(mut file) = File::open(path) else { return false };
    let mut signature = [0; 2];
    file.read_exact(&mut signature).is_ok() && signature == *b"PK"
}
