//! Remembers which saved answers the reference gave, since they are only as right as it was then.
//!
//! The record goes by content, so a case may be renamed, and an answer that the user has mended is
//! the user's own.

use std::fs;
use std::hash::Hash;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xtask_support::{files, text, walk};

use super::cases::{Case, Source};
use super::loaded::Problem;

/// The name of the record, which lies among the fixtures. Each line has the digests of an input and of its answer.
const RECORD: &str = ".reference-answers";

#[derive(Debug)]
pub struct ReferenceAnswers<'a> {
    problem: &'a Problem,
    record: String,
}

/// A digest that ignores spacing, since Git and editors may change that.
fn digest(text: &[u8]) -> String {
    let text = files::decode(text.to_vec());
    let tokens: Vec<&[u8]> =
        text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).collect();
    files::sha256(&tokens.join(&b' '))[..16].to_owned()
}

impl<'a> ReferenceAnswers<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        let record = fs::read_to_string(problem.fixtures.join(RECORD)).unwrap_or_default();
        Self { problem, record }
    }

    /// Records that the reference gave `answer` for `input`.
    pub fn add(&self, input: &[u8], answer: &[u8]) -> Result<()> {
        let path = self.problem.fixtures.join(RECORD);
        let line = format!("{} {}\n", digest(input), digest(answer));
        self.append(&path, &line)
            .with_context(|| format!("cannot write {}", text::display_path(&path)))
    }

    fn append(&self, path: &Path, line: &str) -> io::Result<()> {
        fs::create_dir_all(&self.problem.fixtures)?;
        let mut file = fs::File::options().create(true).append(true).open(path)?;
        file.write_all(line.as_bytes())
    }

    /// Whether `gave` can be true of the case. This needs none of the case's files to be read.
    pub fn may_have_given(&self, case: &Case) -> bool {
        case.is_from_stress
            || (!self.record.is_empty() && matches!(case.source, Source::Stored { .. }))
    }

    /// Whether the case's saved answer came from the reference.
    pub fn gave(&self, case: &Case, input: &[u8], answer: &[u8]) -> bool {
        let input_digest = digest(input);
        let mut recorded_answers = Vec::new();
        for line in self.record.lines() {
            if let Some((recorded_input, recorded_answer)) = line.split_once(' ')
                && recorded_input == input_digest
            {
                recorded_answers.push(recorded_answer);
            }
        }

        if recorded_answers.is_empty() {
            // Earlier releases kept no record of what `stress` saved.
            return case.is_from_stress;
        }
        recorded_answers.contains(&digest(answer).as_str())
    }

    /// Whether the reference has been seen to agree with the case as both are now. `state` identifies
    /// the reference's build and the case's texts.
    pub fn is_confirmed(&self, case: &Case, state: &impl Hash) -> bool {
        let Ok(saved) = fs::read_to_string(self.confirmation_path(case)) else { return false };
        self.fingerprint(state) == Some(saved)
    }

    /// Remembers that the reference agrees with the case, for `is_confirmed`.
    pub fn confirm(&self, case: &Case, state: &impl Hash) -> Result<()> {
        let Some(fingerprint) = self.fingerprint(state) else { return Ok(()) };
        files::write(&self.confirmation_path(case), fingerprint.as_bytes())
    }

    fn confirmation_path(&self, case: &Case) -> PathBuf {
        let folder = self.problem.cache.join(format!("{}.confirmed", self.problem.binary.name));
        folder.join(files::digest(&case.name).to_string())
    }

    /// A digest of `state` and of all files in `examples/`, since a script may import any file beside
    /// it without a build seeing that. Returns `None` if a script may import from elsewhere too,
    /// since nothing then tells when it has changed.
    fn fingerprint(&self, state: &impl Hash) -> Option<String> {
        let mut contents = Vec::new();
        for file in walk::files(&self.problem.folder().join("examples")).ok()? {
            let content = fs::read(&file.path).unwrap_or_default();
            if file.name.ends_with(".py") && may_import_from_elsewhere(&content) {
                return None;
            }
            contents.push(content);
        }
        Some(files::digest(&(state, contents)).to_string())
    }
}

fn may_import_from_elsewhere(python_code: &[u8]) -> bool {
    std::env::var_os("PYTHONPATH").is_some()
        || String::from_utf8_lossy(python_code).contains("sys.path")
}
