//! Remembers which saved answers the reference gave, since they are only as right as it was then.
//!
//! The record goes by content, so a case may be renamed, and an answer that the user has mended is
//! the user's own.

use std::fs;
use std::hash::Hash;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use xtask_support::{files, text, walk};

use super::cases::{Case, Source};
use super::loaded::Problem;

/// Among the fixtures. Each line has the digests of an input and of its answer.
const RECORD: &str = ".reference-answers";

#[derive(Debug)]
pub struct ReferenceAnswers<'a> {
    problem: &'a Problem,
    record: String,
}

/// Git and editors may change the white space, and the text is still the same.
fn digest(text: &[u8]) -> String {
    let text = files::decode(text.to_vec());
    let tokens = text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    files::sha256(&Vec::from_iter(tokens).join(&b' '))[..16].to_owned()
}

impl<'a> ReferenceAnswers<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        let record = fs::read_to_string(problem.fixtures.join(RECORD)).unwrap_or_default();
        Self { problem, record }
    }

    pub fn add(&self, input: &[u8], answer: &[u8]) -> Result<()> {
        let path = self.problem.fixtures.join(RECORD);
        let line = format!("{} {}\n", digest(input), digest(answer));
        let append = || {
            fs::create_dir_all(&self.problem.fixtures)?;
            fs::File::options().create(true).append(true).open(&path)?.write_all(line.as_bytes())
        };
        append().with_context(|| format!("cannot write {}", text::short(&path)))
    }

    /// Whether `gave` can be true of the case.
    pub fn may_have_given(&self, case: &Case) -> bool {
        case.is_from_stress
            || (!self.record.is_empty() && matches!(case.source, Source::Stored { .. }))
    }

    pub fn gave(&self, case: &Case, input: &[u8], answer: &[u8]) -> bool {
        let input = digest(input);
        let lines = self.record.lines().filter_map(|line| line.split_once(' '));
        let given =
            Vec::from_iter(lines.filter(|&(known, _)| known == input).map(|(_, given)| given));
        // Earlier releases kept no record of what `stress` saved.
        if given.is_empty() {
            case.is_from_stress
        } else {
            given.contains(&digest(answer).as_str())
        }
    }

    /// Whether the reference has been seen to agree with the case as both are now. `state` tells the
    /// reference's build and the case's texts from any others.
    pub fn is_confirmed(&self, case: &Case, state: &impl Hash) -> bool {
        let kept = fs::read_to_string(self.confirmation_of(case));
        self.confirmation(state).is_some_and(|confirmation| kept.ok() == Some(confirmation))
    }

    pub fn confirm(&self, case: &Case, state: &impl Hash) -> Result<()> {
        let Some(confirmation) = self.confirmation(state) else { return Ok(()) };
        files::write(&self.confirmation_of(case), confirmation.as_bytes())
    }

    fn confirmation_of(&self, case: &Case) -> PathBuf {
        let folder = self.problem.cache.join(format!("{}.confirmed", self.problem.binary.name));
        folder.join(files::digest(&case.name).to_string())
    }

    /// A script may import any file beside it, which no build has seen. `None` if it may import from
    /// elsewhere too, since nothing then tells when it has changed.
    fn confirmation(&self, state: &impl Hash) -> Option<String> {
        let mut contents = Vec::new();
        for entry in walk::files(&self.problem.folder().join("examples")).ok()? {
            let content = fs::read(&entry.path).unwrap_or_default();
            if entry.name.ends_with(".py")
                && (std::env::var_os("PYTHONPATH").is_some()
                    || String::from_utf8_lossy(&content).contains("sys.path"))
            {
                return None;
            }
            contents.push(content);
        }
        Some(files::digest(&(state, contents)).to_string())
    }
}
