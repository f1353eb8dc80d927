//! The flags of `xtask bundle`.

use std::path::PathBuf;

use super::settings::Overrides;

/// Make one source file to paste into a judge
#[derive(Debug, Default, clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask bundle gosu --copy\n  cargo xtask bundle --manifest-path ../contest/Cargo.toml --bin a --judge codeforces -o -\n  cargo xtask bundle gosu --why Reader::fill"
)]
pub struct Options {
    /// A problem, a contest, a package or a source file [default: every problem, else every binary package]
    #[arg(value_name = "PROBLEM")]
    pub(super) problems: Vec<String>,
    /// The binary to bundle, if the package has several
    #[arg(long, value_name = "NAME")]
    pub(super) bin: Option<String>,
    /// Bundle this Cargo example in place of a binary
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    pub(super) example: Option<String>,
    #[command(flatten)]
    pub(super) skips: Skips,
    /// Also put the bundle on the clipboard
    #[arg(long, conflicts_with = "why")]
    pub(super) copy: bool,
    /// Bundle again on each save; with no name, the problem that was saved
    #[arg(long)]
    pub(super) watch: bool,
    /// Where to write, or - for standard output [default: target/bundle/NAME.rs]
    #[arg(long, short, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Write nothing, and show why this item is in the bundle: the chain of uses from main
    #[arg(long, value_name = "NAME", conflicts_with = "output")]
    pub(super) why: Option<String>,
    /// Show how long each step took
    #[arg(long)]
    pub(super) timings: bool,
    #[command(flatten)]
    pub(super) overrides: Overrides,
    /// The file is about to be sent, so its cases have to show that it is right.
    #[arg(skip)]
    pub(super) is_for_judge: bool,
}

/// The checks that a bundle is let off.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Skips {
    /// Run no test case, so that even a failing solver is bundled
    #[arg(long)]
    pub no_test: bool,
    /// Skip the check that the bundle compiles to the same code as your crates; it may then behave differently
    #[arg(long)]
    pub no_compare: bool,
}
