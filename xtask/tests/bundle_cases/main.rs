//! Bundles the package `app` of each workspace in `tests/cases`. [`case`] describes those files.
//!
//! A case `NAME` gives up to two tests:
//!
//! - `NAME::quick` checks the plain bundle, or the minified one if NAME starts with `minify_`.
//!   A case with the setting `not-quick` has no such test.
//! - `NAME::full` also checks the minified bundle, and Cargo's own build. It takes twice as long, so
//!   it is ignored unless the tests are run with `--include-ignored`.

mod case;
mod checks;
#[allow(dead_code, unused_imports, reason = "the `xtask` tests use the rest")]
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use crate::case::Case;

fn main() -> ExitCode {
    let arguments = Arguments::from_args();
    let mut trials = Vec::new();
    for case in Case::load_all() {
        // The full test repeats all that the quick one does, so there is no need to run both.
        if case.settings.not_quick.is_none() && !arguments.include_ignored {
            trials.push(trial(case.clone(), "quick", checks::quick));
        }
        trials.push(trial(case, "full", checks::full).with_ignored_flag(true));
    }
    libtest_mimic::run(&arguments, trials).exit_code()
}

fn trial(case: Case, suffix: &str, check: fn(&Case)) -> Trial {
    Trial::test(format!("{}::{suffix}", case.name), move || {
        check(&case);
        Ok(())
    })
}
