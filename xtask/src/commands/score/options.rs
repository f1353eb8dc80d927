//! The flags of `xtask score`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Run a solver of a heuristic problem, rate it against the best so far, and keep the run
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  cargo xtask score ahc020 --note 'wider beam' --against 3")]
pub struct Options {
    /// The problem's name, letter or path [default: the problem of the current folder]
    pub(super) problem: Option<String>,
    /// A note to keep with this run; --against can name it later
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["list", "patterns", "no_keep"])]
    pub(super) note: Option<String>,
    /// Compare each test case with the run that has this number or note
    #[arg(long, value_name = "RUN")]
    pub(super) against: Option<String>,
    /// Run nothing, and rate the kept runs against the best scores so far
    #[arg(long)]
    pub(super) list: bool,
    /// Only the test cases whose name contains PATTERN, or matches it if it has * or ?; such a run is not kept
    #[arg(long = "case", value_name = "PATTERN", conflicts_with = "list")]
    pub(super) patterns: Vec<String>,
    /// List each test case's score and time
    #[arg(long, short, conflicts_with = "list")]
    pub(super) verbose: bool,
    /// Do not keep the run, so that the best scores stay as they are
    #[arg(long, conflicts_with = "list")]
    pub(super) no_keep: bool,
    /// Write each test case's output and stderr here, as CASE.out and CASE.err
    #[arg(long, value_name = "FOLDER", conflicts_with = "list")]
    pub(super) outputs: Option<PathBuf>,
    /// How many test cases run at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// Report as JSON
    #[arg(long)]
    pub(super) json: bool,
}
