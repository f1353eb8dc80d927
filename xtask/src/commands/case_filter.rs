//! Applies the patterns of `--case` to suites.

use anyhow::{Result, ensure};
use xtask_runner::problem::{Case, Suite, case_matches};

/// Fails on the first pattern that matches none of `cases`.
pub fn ensure_each_matches<'a>(
    patterns: &[String],
    cases: impl Iterator<Item = &'a Case> + Clone,
) -> Result<()> {
    for pattern in patterns {
        let has_match = cases.clone().any(|case| case_matches(pattern, case));
        ensure!(
            has_match,
            "no case matches {pattern:?}; --case takes a part of a name, or a pattern with * or ?"
        );
    }
    Ok(())
}

/// Keeps the cases that match any pattern. The warnings about what cannot be run are dropped,
/// since the user has not asked for that.
pub fn retain_matching(patterns: &[String], suite: &mut Suite) {
    suite.cases.retain(|case| patterns.iter().any(|pattern| case_matches(pattern, case)));
    suite.warnings.retain(|warning| !warning.is_not_run());
}
