//! The files that went into a bundle, so that a message can point into them.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xtask_support::judges::Edition;
use xtask_support::text;

use super::intern::intern;
use super::lex::lex;
use super::origin::Origin;
use super::token::Token;
use crate::project::CrateId;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// A file, or the output of a procedural macro, which has empty paths and no lines.
#[derive(Debug)]
struct SourceFile {
    path: PathBuf,
    /// The one spelling of its path, by which places in emitted code are found.
    canonical_path: PathBuf,
    /// The offset of the first byte of each line.
    line_starts: Vec<u32>,
    content: &'static str,
    owner: CrateId,
}

impl SourceFile {
    /// The number of the line that `offset` is in, counted from 1.
    fn line_number(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }
}

#[derive(Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    /// Reads a file as rustc does, with LF line ends and no byte-order mark. Returns its tokens,
    /// the last of which is an empty `EOF` that holds any closing comment.
    pub fn read(&mut self, path: &Path, owner: CrateId, edition: Edition) -> Result<Vec<Token>> {
        let content = std::fs::read_to_string(path)
            .with_context(|| format!("cannot read {}", text::display_path(path)))?;
        let content = content.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n");
        // A line end closes any last comment, which would otherwise run on into what follows it.
        let content = intern(&format!("{}\n", content.trim_end()));

        let start = Origin { file: self.files.len() as u32, ..Origin::default() };
        self.files.push(SourceFile {
            path: path.to_owned(),
            canonical_path: path.canonicalize()?,
            line_starts: line_starts(content),
            content,
            owner,
        });
        Ok(lex(content, start, edition))
    }

    /// Counts what a procedural macro has written among the text of a crate.
    pub fn add_generated(&mut self, content: &'static str, owner: CrateId) {
        self.files.push(SourceFile {
            path: PathBuf::new(),
            canonical_path: PathBuf::new(),
            line_starts: Vec::new(),
            content,
            owner,
        });
    }

    fn file_of(&self, origin: Origin) -> &SourceFile {
        &self.files[origin.file as usize]
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// The canonical path of each real file.
    pub fn canonical_paths(&self) -> impl Iterator<Item = &Path> {
        let paths = self.files.iter().map(|file| file.canonical_path.as_path());
        paths.filter(|path| path.is_absolute())
    }

    /// The crate whose text `origin` is in.
    pub fn owner(&self, origin: Origin) -> CrateId {
        self.file_of(origin).owner
    }

    /// The text of each file of a crate.
    pub fn contents(&self, krate: CrateId) -> impl Iterator<Item = &'static str> {
        self.files.iter().filter(move |file| file.owner == krate).map(|file| file.content)
    }

    /// The text of each file that one of `origins` is in.
    pub fn contents_at(&self, origins: impl Iterator<Item = Origin>) -> Vec<&'static str> {
        let indices: BTreeSet<u32> = origins.map(|origin| origin.file).collect();
        indices.into_iter().map(|index| self.files[index as usize].content).collect()
    }

    /// The canonical path of the file that `origin` is in, and the number of its line.
    pub fn line_of(&self, origin: Origin) -> (&Path, u32) {
        let file = self.file_of(origin);
        (&file.canonical_path, file.line_number(origin.offset) as u32)
    }

    /// How many bytes come before `origin` in its line.
    pub fn byte_in_line(&self, origin: Origin) -> u32 {
        let file = self.file_of(origin);
        match file.line_number(origin.offset) {
            0 => origin.offset,
            line => origin.offset - file.line_starts[line - 1],
        }
    }

    /// The number of the character in its line, counted from 1.
    pub fn column_of(&self, origin: Origin) -> usize {
        let end = origin.offset as usize;
        let start = end - self.byte_in_line(origin) as usize;
        let before = self.file_of(origin).content.get(start..end).unwrap_or_default();
        before.chars().count() + 1
    }

    pub fn path_of(&self, origin: Origin) -> &Path {
        &self.file_of(origin).path
    }

    /// `path:line:column`, for a message.
    pub fn place(&self, origin: Origin) -> String {
        let path = text::display_path(self.path_of(origin));
        let (_, line) = self.line_of(origin);
        let column = self.column_of(origin);
        format!("{path}:{line}:{column}")
    }

    /// `message`, after the place of `origin` and before the line of code that it is in.
    pub fn point_at(&self, origin: Origin, message: &str) -> String {
        let file = self.file_of(origin);
        let line_index = file.line_number(origin.offset).saturating_sub(1);
        let line = file.content.lines().nth(line_index).unwrap_or_default();
        let excerpt = text::excerpt(line.trim().as_bytes(), 1);
        format!("{}: {message}\n    {excerpt}", self.place(origin))
    }
}

/// Lists only the paths, since a derive would print the text of every file.
impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.paths()).finish()
    }
}

fn line_starts(content: &str) -> Vec<u32> {
    let mut starts = vec![0];
    for (line_end, _) in content.match_indices('\n') {
        starts.push(line_end as u32 + 1);
    }
    starts
}
