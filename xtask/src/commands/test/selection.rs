//! Which cases of which problems `xtask test` runs.

use anyhow::{Result, ensure};
use xtask_runner::problem::{Catalog, Problem, Scope, Suite, case_matches};

use super::options::Options;
use crate::commands::shared::print_warnings;

pub struct Selection<'a> {
    /// Each suite has the problem's own warnings too.
    pub suites: Vec<(&'a Problem, Suite)>,
    /// The problems and the marked files that cannot be judged, and why.
    pub left_out: Vec<(String, String)>,
}

pub fn select<'a>(
    problems: &'a [Problem],
    catalog: &Catalog,
    options: &Options,
) -> Result<Selection<'a>> {
    // A package's name may stand for several problems, and then names none of them in particular.
    let found = options.problems.iter().filter_map(|it| catalog.find_all(it).ok());
    let named =
        Vec::from_iter(found.filter(|it| it.listings.len() == 1).map(|it| it.listings[0].name()));
    let mut suites = Vec::new();
    let mut left_out = Vec::new();
    for problem in problems {
        if let Some(reason) = problem.obstacle() {
            ensure!(!named.contains(&problem.name.as_str()), reason);
            left_out.push((problem.name.clone(), reason));
            continue;
        }
        let mut suite = problem.suite()?;
        suite.warnings.splice(..0, problem.warnings.iter().cloned());
        let without_row = suite.warnings.iter().filter(|it| !it.is_not_run());
        print_warnings(problem, without_row);
        if options.bundled || options.solutions {
            suite.cases.retain(|case| matches!(case.scope, Scope::Judged | Scope::SelfTest));
        }
        if !options.patterns.is_empty() {
            suite.warnings.retain(|warning| !warning.is_not_run());
        }
        suites.push((problem, suite));
    }
    if options.problems.is_empty() && options.patterns.is_empty() && !options.solutions {
        left_out.extend(catalog.unjudged_marks());
    }
    for pattern in &options.patterns {
        let mut cases = suites.iter().flat_map(|(_, suite)| &suite.cases);
        ensure!(cases.any(|case| case_matches(pattern, case)), "no case matches {pattern:?}");
    }
    if !options.patterns.is_empty() {
        for (problem, Suite { cases, .. }) in &mut suites {
            cases.retain(|case| options.patterns.iter().any(|pattern| case_matches(pattern, case)));
            ensure!(
                !cases.is_empty() || !named.contains(&&*problem.name),
                "no case of {} matches",
                problem.name
            );
        }
        suites.retain(|(_, suite)| !suite.cases.is_empty());
    }
    Ok(Selection { suites, left_out })
}
