//! Finds the cases that a test suite names by one glob for inputs and one for answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xtask_support::{text, walk};

use crate::problem::cases::{Case, Source};
use crate::problem::suite::natural_key;

/// The files that have one stem.
#[derive(Debug, Default)]
struct CaseFiles {
    inputs: Vec<PathBuf>,
    answers: Vec<PathBuf>,
}

impl CaseFiles {
    fn into_source(self) -> Source {
        match &self.inputs[..] {
            [input] if input.is_file() => {
                Source::Stored { input: input.clone(), answers: self.answers }
            }
            [input] => Source::Broken(format!("{} is not a plain file", text::display_path(input))),
            [] => Source::Broken(format!("{} has no input", text::display_path(&self.answers[0]))),
            [_, other, ..] => Source::Broken(format!(
                "{} has the name of another input",
                text::display_path(other)
            )),
        }
    }
}

/// The cases in `folder`, in natural order. An input and an answer are paired by their stems.
pub(super) fn find_cases(folder: &Path, input_glob: &str, answer_glob: &str) -> Result<Vec<Case>> {
    let mut files_by_stem: BTreeMap<String, CaseFiles> = BTreeMap::new();
    for input in matching_files(folder, input_glob)? {
        files_by_stem.entry(stem(&input)).or_default().inputs.push(input);
    }
    for answer in matching_files(folder, answer_glob)? {
        files_by_stem.entry(stem(&answer)).or_default().answers.push(answer);
    }

    let mut cases = Vec::new();
    for (name, files) in files_by_stem {
        cases.push(Case::new(name, files.into_source()));
    }
    cases.sort_by_cached_key(|case| natural_key(&case.name));
    Ok(cases)
}

fn matching_files(folder: &Path, glob: &str) -> Result<Vec<PathBuf>> {
    // As in a .gitignore, a glob with no slash matches at any depth.
    let any_depth = if glob.contains('/') { "" } else { "**/" };

    let mut folder = folder.to_owned();
    let mut glob = glob.trim_start_matches("./").trim_start_matches('/');
    while let Some(rest) = glob.strip_prefix("../") {
        folder.push("..");
        glob = rest;
    }

    let mut files = walk::Walk { shows_hidden: true, stays_inside: false }.files(&folder)?;
    let pattern = glob::Pattern::new(&format!("{any_depth}{glob}"))?;
    let options =
        glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    files.retain(|file| pattern.matches_with(&file.name, options));
    Ok(files.into_iter().map(|file| file.path).collect())
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
