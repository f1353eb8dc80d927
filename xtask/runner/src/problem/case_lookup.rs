//! Finds the cases that a word on the command line means.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use xtask_support::text;

use super::cases::{Case, Source};
use super::loaded::Problem;

/// How many characters of an error may go to the names of cases.
const MAX_NAMES_LENGTH: usize = 200;

/// A case by its name, its number or its file. `None` stands for standard input.
pub fn find_case(problem: &Problem, name: &str) -> Result<Option<Case>> {
    if name == "-" {
        return Ok(None);
    }
    let path = Path::new(name);
    if path.exists() && !path.is_dir() {
        if name.ends_with(".dialogue") {
            return Err(dialogue_error(problem, name));
        }
        return Ok(Some(Case::of_file(path)));
    }

    let cases = problem.suite()?.cases;
    let name = name.strip_suffix(".in").unwrap_or(name);
    let closest = closest_cases(&cases, name);
    if closest.is_empty() && names_a_dialogue(problem, name) {
        return Err(dialogue_error(problem, name));
    }
    if cases.is_empty() {
        bail!(
            "{name:?} is not a file, and {} has no cases; add one with `xtask case`",
            problem.name
        );
    }
    match closest[..] {
        [case] => Ok(Some(case.clone())),
        [] => bail!(
            "{name:?} is neither a file nor a case of {}, which has: {}",
            problem.name,
            names_of(&cases)
        ),
        ref several => {
            bail!("{name:?} is ambiguous: it may be {}", names_of(several.iter().copied()))
        }
    }
}

/// Whether `word` is the name or the number of a sample that an import has kept as a dialogue.
fn names_a_dialogue(problem: &Problem, word: &str) -> bool {
    let file_names = [format!("{word}.dialogue"), format!("sample-{word}.dialogue")];
    file_names.iter().any(|file_name| problem.fixtures.join(file_name).is_file())
}

fn dialogue_error(problem: &Problem, name: &str) -> anyhow::Error {
    anyhow!(
        "{name:?} is the statement's dialogue, which cannot be run; \
         save what the interactor knows as NAME.in in {}",
        text::display_path(&problem.fixtures)
    )
}

/// How well a word fits a case. The best fit comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    FullName,
    SampleNumber,
    NumberOrFileName,
    Prefix,
}

/// The cases that `word` fits best.
fn closest_cases<'a>(cases: &'a [Case], word: &str) -> Vec<&'a Case> {
    let Some(best) = cases.iter().filter_map(|case| fit(case, word)).min() else {
        return Vec::new();
    };
    cases.iter().filter(|case| fit(case, word) == Some(best)).collect()
}

fn fit(case: &Case, word: &str) -> Option<Fit> {
    let is_its_number = number_of(case).is_some_and(|number| word.parse() == Ok(number));
    if case.name == word {
        Some(Fit::FullName)
    } else if is_its_number && case.name.starts_with("sample") {
        Some(Fit::SampleNumber)
    } else if is_its_number || case.name.ends_with(&format!("/{word}")) {
        Some(Fit::NumberOrFileName)
    } else if case.name.starts_with(word) {
        Some(Fit::Prefix)
    } else {
        None
    }
}

/// The number that ends the case's name. A generated case has none, since that would be its size.
fn number_of(case: &Case) -> Option<u64> {
    if matches!(case.source, Source::Generated(_)) {
        return None;
    }
    let before_number = case.name.trim_end_matches(|character: char| character.is_ascii_digit());
    case.name[before_number.len()..].parse().ok()
}

fn names_of<'a>(cases: impl IntoIterator<Item = &'a Case>) -> String {
    let names: Vec<&str> = cases.into_iter().map(|case| case.name.as_str()).collect();
    text::clip(&names.join(", "), MAX_NAMES_LENGTH)
}

/// Whether the case's name contains `pattern`, or matches it as a glob. A glob may also match just
/// the part after the last `/`.
pub fn case_matches(pattern: &str, case: &Case) -> bool {
    if pattern.contains(['*', '?'])
        && let Ok(glob) = glob::Pattern::new(pattern)
    {
        let file_name = case.name.rsplit('/').next().unwrap_or_default();
        return glob.matches(&case.name) || glob.matches(file_name);
    }
    case.name.contains(pattern)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn case(name: &str) -> Case {
        Case::new(name.to_owned(), Source::Inline { input: String::new(), answer: None })
    }

    #[test]
    fn a_word_means_the_cases_that_it_fits_best() {
        let cases = ["sample-1", "case-1", "case-02", "big/tree", "big", "bigger"].map(case);
        for (word, expected) in [
            ("1", "sample-1"),
            ("2", "case-02"),
            ("tree", "big/tree"),
            ("big", "big"),
            ("case", "case-1, case-02"),
            ("3", ""),
        ] {
            assert_eq!(names_of(closest_cases(&cases, word)), expected, "{word}");
        }
    }

    #[test]
    fn a_pattern_is_a_glob_only_if_it_has_a_wildcard() {
        let case = case("big/tree-1");
        assert!(case_matches("ree", &case));
        assert!(case_matches("tree-?", &case));
        assert!(case_matches("big/*", &case));
        assert!(!case_matches("ree*", &case));
    }
}
