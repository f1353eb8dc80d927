//! A Kattis package's submissions, with the verdicts that their folders and `submissions.yaml` ask for.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use xtask_runner::problem::{Expectation, yaml};

use super::flags::words;
use super::package_files::{is_ignored, read_yaml};
use super::programs::programs_in;
use crate::import::archive::Archive;
use crate::import::draft::Draft;
use crate::import::solutions::{self, Verdicts};

const RULES: &str = "submissions/submissions.yaml";
/// Each pair of braces multiplies the patterns to try.
const MOST_ALTERNATIVES: usize = 10_000;

/// Each file or folder that is a submission, by its path in the package.
pub fn all(archive: &Archive) -> Vec<String> {
    programs_in(archive, "submissions").iter().flat_map(|it| programs_in(archive, it)).collect()
}

pub fn add(draft: &mut Draft, archive: &mut Archive, yaml: &mut yaml::Reader) -> Result<()> {
    let mut rules = default_rules();
    let own = read_yaml(archive, yaml, RULES)?;
    for (pattern, rule) in own.as_object().into_iter().flatten() {
        let choices = pattern.split('{').map(|it| it.matches(',').count() + 1);
        ensure!(
            pattern.len() <= 1000 && choices.fold(1, usize::saturating_mul) <= MOST_ALTERNATIVES,
            "{RULES} has a pattern that is too large"
        );

        let known = rules.entry(pattern.clone()).or_default();
        if let Some(names) = rule.get("permitted") {
            known.permitted = Some(Verdicts::named(words(names)));
        }
        if let Some(names) = rule.get("required") {
            known.required = Some(Verdicts::named(words(names)));
        }
    }
    let judged = all(archive).into_iter().map(|path| {
        let expectation = expectation(&rules, &path["submissions/".len()..]);
        let mut files = archive.files_in(&path);
        files.retain(|it| !is_ignored(it));
        let file = if let [only] = &files[..] { format!("{path}/{only}") } else { path.clone() };
        // The slash keeps a folder, or a link that leads nowhere, from passing for a source file.
        let is_file = archive.has(&file) && archive.ensure_readable(&file).is_ok();
        (if is_file { file } else { format!("{path}/") }, expectation)
    });
    solutions::add(draft, judged.collect());
    Ok(())
}

/// What a submission may get, and what it must get on some case.
#[derive(Clone, Copy, Default)]
struct Rule {
    permitted: Option<Verdicts>,
    required: Option<Verdicts>,
}

/// The rules that the format gives to its standard folders.
fn default_rules() -> BTreeMap<String, Rule> {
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

/// All rules that match the submission, or its folder, hold together.
fn expectation(rules: &BTreeMap<String, Rule>, path: &str) -> Option<Expectation> {
    let folder = path.split('/').next()?;
    let mut permitted = Verdicts::ANY;
    let mut required = Vec::new();
    for (pattern, rule) in rules {
        if !matches(pattern, path) && !matches(pattern, folder) {
            continue;
        }
        if let Some(verdicts) = rule.permitted {
            permitted = permitted.and(verdicts);
        }
        if let Some(verdicts) = rule.required {
            required.push(verdicts);
        }
    }
    permitted.expectation(&required)
}

/// A pattern has `*`, which stays within one name, and `{a,b}`.
///
/// The braces are expanded here because the crate globset, which knows them, would bring a whole regex
/// engine into the build.
fn matches(pattern: &str, path: &str) -> bool {
    if let Some((before, rest)) = pattern.split_once('{')
        && let Some((choices, after)) = rest.split_once('}')
    {
        return choices
            .split(',')
            .any(|it| matches(&format!("{before}{}{after}", it.trim()), path));
    }
    let options =
        glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    glob::Pattern::new(pattern).is_ok_and(|it| it.matches_with(path, options))
}
