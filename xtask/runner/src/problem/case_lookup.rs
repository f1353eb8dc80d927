//! Finds the cases that a word on the command line means.

use std::path::Path;

use anyhow::{Result, bail};
use xtask_support::text;

use super::cases::{Case, Source};
use super::loaded::Problem;

/// A case by its name, its number or its file. `None` stands for standard input.
pub fn find_case(problem: &Problem, name: &str) -> Result<Option<Case>> {
    if name == "-" {
        return Ok(None);
    } else if Path::new(name).exists() && !Path::new(name).is_dir() {
        return Ok(Some(Case::of_file(Path::new(name))));
    }
    let (cases, name) = (problem.suite()?.cases, name.strip_suffix(".in").unwrap_or(name));
    let has_number = |case: &Case| {
        let digits = &case.name[case.name.trim_end_matches(|it: char| it.is_ascii_digit()).len()..];
        !matches!(case.source, Source::Generated(_))
            && digits.parse::<u64>().is_ok_and(|it| name.parse() == Ok(it))
    };
    // The first of these that any case meets decides.
    let tests: [&dyn Fn(&&Case) -> bool; 4] = [
        &|case| case.name == name,
        &|case| has_number(case) && case.name.starts_with("sample"),
        &|case| has_number(case) || case.name.ends_with(&format!("/{name}")),
        &|case| case.name.starts_with(name),
    ];
    let names = |cases: &[&Case]| {
        text::clip(&cases.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", "), 200)
    };
    let mut found = tests.into_iter().map(|test| cases.iter().filter(test).collect::<Vec<_>>());
    match found.find(|it| !it.is_empty()).as_deref() {
        Some(&[case]) => Ok(Some(case.clone())),
        Some(several) => bail!("{name:?} is ambiguous: it may be {}", names(several)),
        None if cases.is_empty() => {
            bail!("{name:?} is not a file, and {} has no cases", problem.name)
        }
        None => bail!(
            "{name:?} is neither a file nor a case of {}, which has: {}",
            problem.name,
            names(&Vec::from_iter(&cases))
        ),
    }
}

/// Whether the case's name contains `pattern`, or matches it as a glob.
pub fn case_matches(pattern: &str, case: &Case) -> bool {
    match glob::Pattern::new(pattern) {
        Ok(glob) if pattern.contains(['*', '?']) => {
            glob.matches(&case.name) || case.name.rsplit('/').take(1).any(|last| glob.matches(last))
        }
        _ => case.name.contains(pattern),
    }
}
