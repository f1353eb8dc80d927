//! A Kattis package's submissions, with the verdicts that their folders and `submissions.yaml` ask for.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::Value;
use xtask_runner::problem::{Expectation, yaml};

use super::flags::words;
use super::package_files::{read_yaml, visible_files_in};
use super::programs::programs_in;
use crate::import::archive::Archive;
use crate::import::draft::Draft;
use crate::import::solutions::{self, Solution, Verdicts};

const RULES_FILE: &str = "submissions/submissions.yaml";
const MAX_PATTERN_BYTES: usize = 1000;
/// Each pair of braces multiplies the patterns to try.
const MAX_ALTERNATIVES: usize = 10_000;

/// What a submission may get, and what it must get on some case.
#[derive(Clone, Copy, Debug, Default)]
struct Rule {
    permitted: Option<Verdicts>,
    required: Option<Verdicts>,
}

/// The rules by the patterns of the paths that they are for.
type Rules = BTreeMap<String, Rule>;

/// Each file or folder that is a submission, by its path in the package.
pub fn all(archive: &Archive) -> Vec<String> {
    let folders = programs_in(archive, "submissions");
    folders.iter().flat_map(|folder| programs_in(archive, folder)).collect()
}

pub fn add(draft: &mut Draft, archive: &mut Archive, yaml: &mut yaml::Reader) -> Result<()> {
    let rules = read_rules(archive, yaml)?;
    let mut solutions = Vec::new();
    for submission in all(archive) {
        solutions.push(Solution {
            path: source_path(archive, &submission),
            expectation: expectation(&rules, &submission["submissions/".len()..]),
        });
    }
    solutions::add(draft, solutions);
    Ok(())
}

/// The path of a submission's only file. If it is not one readable file, the path gets a final slash,
/// so that a folder or a broken link cannot pass for a source file.
fn source_path(archive: &Archive, submission: &str) -> String {
    let path = match visible_files_in(archive, submission).as_slice() {
        [only_file] => format!("{submission}/{only_file}"),
        _ => submission.to_owned(),
    };
    let is_readable_file = archive.has(&path) && archive.ensure_readable(&path).is_ok();
    if is_readable_file { path } else { format!("{submission}/") }
}

/// The default rules, with the package's own changes and additions.
fn read_rules(archive: &mut Archive, yaml: &mut yaml::Reader) -> Result<Rules> {
    let mut rules = default_rules();
    let Value::Object(own_rules) = read_yaml(archive, yaml, RULES_FILE)? else { return Ok(rules) };
    for (pattern, keys) in own_rules {
        ensure!(!is_too_large(&pattern), "{RULES_FILE} has a pattern that is too large");

        let rule = rules.entry(pattern).or_default();
        if let Some(names) = keys.get("permitted") {
            rule.permitted = Some(Verdicts::named(words(names)));
        }
        if let Some(names) = keys.get("required") {
            rule.required = Some(Verdicts::named(words(names)));
        }
    }
    Ok(rules)
}

fn is_too_large(pattern: &str) -> bool {
    let choice_counts = pattern.split('{').map(|part| part.matches(',').count() + 1);
    let alternatives = choice_counts.fold(1, usize::saturating_mul);
    pattern.len() > MAX_PATTERN_BYTES || alternatives > MAX_ALTERNATIVES
}

/// The rules that the format gives to its standard folders.
fn default_rules() -> Rules {
    let rule = |permitted: &[&str], required: Option<&[&str]>| Rule {
        permitted: Some(Verdicts::named(permitted)),
        required: required.map(Verdicts::named),
    };
    let must_fail = Rule { permitted: None, required: Some(Verdicts::named(["WA", "TLE", "RTE"])) };
    let rules = [
        ("accepted", rule(&["AC"], None)),
        ("wrong_answer", rule(&["AC", "WA"], Some(&["WA"]))),
        ("time_limit_exceeded", rule(&["AC", "TLE"], Some(&["TLE"]))),
        ("run_time_error", rule(&["AC", "RTE"], Some(&["RTE"]))),
        ("brute_force", rule(&["AC", "TLE", "RTE"], Some(&["TLE", "RTE"]))),
        ("rejected", must_fail),
        ("partially_accepted", must_fail),
    ];
    rules.into_iter().map(|(folder, rule)| (folder.to_owned(), rule)).collect()
}

/// Applies every rule that matches a submission or its folder. `path` starts below `submissions/`.
fn expectation(rules: &Rules, path: &str) -> Option<Expectation> {
    let folder = path.split('/').next()?;
    let mut permitted = Verdicts::ANY;
    let mut required = Vec::new();
    for (pattern, rule) in rules {
        if !matches(pattern, path) && !matches(pattern, folder) {
            continue;
        }
        if let Some(verdicts) = rule.permitted {
            permitted = permitted.intersection(verdicts);
        }
        if let Some(verdicts) = rule.required {
            required.push(verdicts);
        }
    }
    permitted.expectation(&required)
}

/// A pattern may have `*`, which stays within one name, and `{a,b}`.
///
/// The braces are expanded here because the crate globset, which knows them, would bring a whole regex
/// engine into the build.
fn matches(pattern: &str, path: &str) -> bool {
    if let Some((before, rest)) = pattern.split_once('{')
        && let Some((choices, after)) = rest.split_once('}')
    {
        let mut choices = choices.split(',').map(str::trim);
        return choices.any(|choice| matches(&format!("{before}{choice}{after}"), path));
    }

    let Ok(pattern) = glob::Pattern::new(pattern) else { return false };
    let options =
        glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    pattern.matches_with(path, options)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_standard_folder_tells_the_verdict() {
        for (path, expected) in [
            ("accepted/a.py", Some(Expectation::Accepted)),
            ("wrong_answer/a.py", Some(Expectation::WrongAnswer)),
            ("time_limit_exceeded/a.py", Some(Expectation::TimeLimit)),
            ("brute_force/a.py", Some(Expectation::Rejected)),
            ("other/a.py", None),
        ] {
            assert_eq!(expectation(&default_rules(), path), expected, "{path}");
        }
    }

    #[test]
    fn a_pattern_has_braces_and_stars() {
        assert!(matches("{slow, wrong}/*.{c,py}", "wrong/a.py"));
        assert!(!matches("*.py", "wrong/a.py"));
        assert!(is_too_large(&"{a,b}".repeat(14)));
    }
}
