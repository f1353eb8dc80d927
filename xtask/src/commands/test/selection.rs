//! Decides which cases of which problems `xtask test` runs.

use anyhow::{Result, ensure};
use xtask_runner::judging::Verdict;
use xtask_runner::problem::{Catalog, Problem, Scope, Suite};

use super::options::Options;
use crate::commands::report::ProblemReport;
use crate::commands::{case_filter, output};

#[derive(Debug)]
pub struct Selection<'a> {
    /// Each suite has its problem's own warnings too.
    pub suites: Vec<(&'a Problem, Suite)>,
    /// A SKIP report for each problem or marked file that cannot be judged.
    pub left_out: Vec<ProblemReport>,
}

/// A problem that cannot be tested is left out, but that is an error if the user has named it.
pub fn select<'a>(
    problems: &'a [Problem],
    catalog: &Catalog,
    options: &Options,
) -> Result<Selection<'a>> {
    let named = individually_named(catalog, &options.problems);
    let mut suites = Vec::new();
    let mut left_out = Vec::new();
    for problem in problems {
        match problem.why_not_judgeable() {
            Some(reason) => {
                ensure!(!named.contains(&problem.name.as_str()), reason);
                left_out.push(skipped(&problem.name, reason));
            }
            None => suites.push((problem, load_suite(problem, options)?)),
        }
    }

    if options.selects_everything() && !options.solutions {
        for (name, reason) in catalog.unjudged_marks() {
            left_out.push(skipped(&name, reason));
        }
    }
    if !options.patterns.is_empty() {
        apply_patterns(&mut suites, &options.patterns, &named)?;
    }
    Ok(Selection { suites, left_out })
}

/// The full names of the problems that a word stands for alone. A package's name may stand for
/// several problems, and then names none of them in particular.
fn individually_named<'c>(catalog: &'c Catalog, words: &[String]) -> Vec<&'c str> {
    let mut names = Vec::new();
    for word in words {
        if let Ok(found) = catalog.find_all(word)
            && let [listing] = found.listings[..]
        {
            names.push(listing.name());
        }
    }
    names
}

fn skipped(name: &str, reason: String) -> ProblemReport {
    ProblemReport::untested(name, Verdict::Skipped.because(reason))
}

/// Loads the problem's cases, and prints the warnings that will get no row in its report.
fn load_suite(problem: &Problem, options: &Options) -> Result<Suite> {
    let mut suite = problem.suite()?;
    let mut warnings = problem.warnings.clone();
    warnings.append(&mut suite.warnings);
    suite.warnings = warnings;

    let without_row = suite.warnings.iter().filter(|warning| !warning.is_not_run());
    output::problem_warnings(problem, without_row);

    if options.bundled || options.solutions {
        suite.cases.retain(|case| matches!(case.scope, Scope::Judged | Scope::SelfTest));
    }
    Ok(suite)
}

/// Keeps the cases that match `--case`, and the suites that have any. Each pattern must match
/// somewhere, and each problem in `named` must have a match.
fn apply_patterns(
    suites: &mut Vec<(&Problem, Suite)>,
    patterns: &[String],
    named: &[&str],
) -> Result<()> {
    let all_cases = suites.iter().flat_map(|(_, suite)| &suite.cases);
    case_filter::ensure_each_matches(patterns, all_cases)?;

    for (problem, suite) in suites.iter_mut() {
        case_filter::retain_matching(patterns, suite);
        if named.contains(&problem.name.as_str()) {
            ensure!(
                !suite.cases.is_empty(),
                "no case of {} matches --case; change the pattern, or leave that problem out",
                problem.name
            );
        }
    }
    suites.retain(|(_, suite)| !suite.cases.is_empty());
    Ok(())
}
