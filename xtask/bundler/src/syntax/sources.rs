//! The files that went into a bundle, so that a message can point into them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use xtask_support::judges::Edition;
use xtask_support::text;

use super::{Token, lex};
use crate::project::CrateId;

/// A byte in one of the `Sources`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    file: u32,
    pub offset: u32,
    /// Tells apart the tokens that a doc comment stands for, or that a procedural macro has made.
    pub(super) part: u32,
}

impl Origin {
    /// The first `part` for tokens that procedural macros make. Lower values number the tokens of
    /// the `#[doc = "…"]` that a doc comment stands for.
    const FIRST_MADE: u32 = 8;

    /// The origin of the token with this number among all that procedural macros have made.
    pub fn for_made(self, number: u32) -> Self {
        Self { part: Self::FIRST_MADE + number, ..self }
    }

    pub fn is_made(self) -> bool {
        self.part >= Self::FIRST_MADE
    }
}

#[derive(Debug)]
struct File {
    path: PathBuf,
    /// The one spelling of its path, by which places in emitted code are found.
    canonical: PathBuf,
    line_starts: Vec<u32>,
    content: &'static str,
    owner: CrateId,
}

#[derive(Default)]
pub struct Sources(Vec<File>);

/// Keeps one copy of `text` until the process ends, so that tokens can be plain `Copy` values.
pub fn intern(text: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    kept.get(text).copied().unwrap_or_else(|| {
        let copy = &*text.to_owned().leak();
        kept.insert(copy);
        copy
    })
}

impl Sources {
    /// Reads a file as rustc does, with LF line ends and no byte-order mark. Returns its tokens,
    /// the last of which is an empty `EOF` that holds any closing comment.
    pub fn read(&mut self, path: &Path, owner: CrateId, edition: Edition) -> Result<Vec<Token>> {
        let content = std::fs::read_to_string(path)
            .with_context(|| format!("cannot read {}", text::short(path)))?;
        // A line end closes any last comment, which would otherwise run on into what follows it.
        let content = content.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        let content = intern(&format!("{}\n", content.trim_end()));
        let start = Origin { file: self.0.len() as u32, ..Origin::default() };
        let line_starts = [0]
            .into_iter()
            .chain(content.match_indices('\n').map(|(at, _)| at as u32 + 1))
            .collect();
        self.0.push(File {
            path: path.to_owned(),
            canonical: path.canonicalize()?,
            line_starts,
            content,
            owner,
        });
        Ok(lex(content, start, edition))
    }

    /// Counts what a procedural macro has written among the text of a crate.
    pub fn add_generated(&mut self, content: &'static str, owner: CrateId) {
        let (path, canonical, line_starts) = Default::default();
        self.0.push(File { path, canonical, line_starts, content, owner });
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|file| file.path.as_path())
    }

    pub fn canonical_paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|file| file.canonical.as_path()).filter(|it| it.is_absolute())
    }

    pub fn owner(&self, origin: Origin) -> CrateId {
        self.0[origin.file as usize].owner
    }

    /// The text of each file of a crate.
    pub fn contents(&self, of: CrateId) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter(move |file| file.owner == of).map(|file| file.content)
    }

    /// The text of each file that one of `origins` is in.
    pub fn contents_at(&self, origins: impl Iterator<Item = Origin>) -> Vec<&'static str> {
        let files: BTreeSet<u32> = origins.map(|it| it.file).collect();
        files.into_iter().map(|it| self.0[it as usize].content).collect()
    }

    /// The canonical path of the file that `origin` is in, and the number of its line.
    pub fn line_of(&self, origin: Origin) -> (&Path, u32) {
        let file = &self.0[origin.file as usize];
        (&file.canonical, file.line_starts.partition_point(|&it| it <= origin.offset) as u32)
    }

    pub fn byte_in_line(&self, origin: Origin) -> u32 {
        let (starts, line) = (&self.0[origin.file as usize].line_starts, self.line_of(origin).1);
        origin.offset - starts.get((line as usize).wrapping_sub(1)).unwrap_or(&0)
    }

    /// The number of the character in its line.
    pub fn column_of(&self, origin: Origin) -> usize {
        let end = origin.offset as usize;
        let start = end - self.byte_in_line(origin) as usize;
        let before = self.0[origin.file as usize].content.get(start..end).unwrap_or_default();
        before.chars().count() + 1
    }

    pub fn path_of(&self, origin: Origin) -> &Path {
        &self.0[origin.file as usize].path
    }

    pub fn place(&self, origin: Origin) -> String {
        let path = text::short(self.path_of(origin));
        format!("{path}:{}:{}", self.line_of(origin).1, self.column_of(origin))
    }

    /// `message`, after the place of `origin` and before the line of code that it is in.
    pub fn point_at(&self, origin: Origin, message: &str) -> String {
        let mut lines = self.0[origin.file as usize].content.lines();
        let line = lines.nth(self.line_of(origin).1.saturating_sub(1) as usize).unwrap_or_default();
        let place = self.place(origin);
        format!("{place}: {message}\n    {}", text::excerpt(line.trim().as_bytes(), 1))
    }
}

impl std::fmt::Debug for Sources {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_list().entries(self.paths()).finish()
    }
}
