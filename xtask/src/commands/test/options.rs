//! The flags of `xtask test`.

use std::num::NonZeroUsize;

use crate::commands::excerpts::Verbosity;

/// Judge solvers on their test cases
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  cargo xtask test gosu --case 'sample-*'")]
pub struct Options {
    /// Problems or contests [default: the problem of the current folder, else all]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Only the test cases whose name contains PATTERN, or matches it if it has * or ?
    #[arg(long = "case", value_name = "PATTERN")]
    pub(super) patterns: Vec<String>,
    /// Write the snapshots of the test cases that get AC
    #[arg(long, conflicts_with = "bundled")]
    pub(super) bless: bool,
    /// How many test cases run at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// Build with overflow checks and debug assertions, and show backtraces
    #[arg(long)]
    pub(super) debug: bool,
    /// Make a new bundle, and test it in place of the solver
    #[arg(long)]
    pub(super) bundled: bool,
    /// Check the test cases: each program in solutions/ must get the verdict of its folder
    #[arg(long, conflicts_with_all = ["bundled", "bless", "debug"])]
    pub(super) solutions: bool,
    /// List each test case's time, memory and stderr, and show every failure in full
    #[arg(long, short)]
    pub(super) verbose: bool,
    /// Judge again on each save; with no name, the problem that was saved
    #[arg(long)]
    pub watch: bool,
    /// Report as JSON
    #[arg(long)]
    pub(super) json: bool,
}

impl Options {
    pub(super) fn verbosity(&self) -> Verbosity {
        Verbosity::verbose_if(self.verbose)
    }

    /// Whether the whole workspace is tested, with no problem or case singled out.
    pub(super) fn selects_everything(&self) -> bool {
        self.problems.is_empty() && self.patterns.is_empty()
    }
}
