//! `xtask bundle`: makes each file, runs it on its cases, and only then writes it.

mod delivery;
mod fixtures;
mod progress;
mod selection;
mod settings;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xtask_bundler::{Binary, Bundle, Proof, Request, Settings};
use xtask_runner::build::{Profile, ProgramFolder};
use xtask_runner::problem::{Catalog, Problem};
use xtask_runner::workspace::Workspace;
use xtask_support::disk;
use xtask_support::executable::TemporaryExecutable;

use crate::commands::output;
use crate::commands::pick;

pub use self::fixtures::SUBMIT_ANYWAY;
use self::progress::Progress;
use self::settings::Overrides;
use super::watch;
use crate::commands::shared;

/// Make one source file to paste into a judge
#[derive(clap::Args, Default)]
#[command(
    after_help = "Examples:\n  cargo xtask bundle gosu --copy\n  cargo xtask bundle --manifest-path ../contest/Cargo.toml --bin a --judge codeforces -o -\n  cargo xtask bundle gosu --why Reader::fill"
)]
pub struct Options {
    /// A problem, a contest, a package or a source file [default: every problem, else every binary package]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Which of a package's binaries
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// An example, in place of a binary
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    example: Option<String>,
    #[command(flatten)]
    skips: Skips,
    /// Also put the bundle on the clipboard
    #[arg(long, conflicts_with = "why")]
    copy: bool,
    /// Bundle again on each save; with no name, the problem that was saved
    #[arg(long)]
    watch: bool,
    /// Where to write, or - for standard output [default: target/bundle/NAME.rs]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write nothing, and print the chain from main that keeps this item
    #[arg(long, value_name = "NAME", conflicts_with = "output")]
    why: Option<String>,
    /// Show how long each step took
    #[arg(long)]
    timings: bool,
    #[command(flatten)]
    overrides: Overrides,
    /// The file is about to be sent, so its cases have to show that it is right.
    #[arg(skip)]
    is_for_judge: bool,
}

/// The checks that a bundle is let off.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct Skips {
    /// Run no case, so that even a solver that fails is let through
    #[arg(long)]
    pub no_test: bool,
    /// Do not compare the file's code with that of its crates, though it may then behave otherwise
    #[arg(long)]
    pub no_compare: bool,
}

pub fn run(workspace: &Workspace, options: Options) -> Result<bool> {
    let options = &Options { problems: pick::watched_or(options.problems), ..options };
    if options.watch {
        let catalog = Catalog::of(workspace);
        return watch::run(&catalog, &selection::named(&catalog, options)?);
    }
    let problems = selection::problems(workspace, options)?;
    let names: Vec<&str> = problems.iter().map(|problem| problem.name.as_str()).collect();
    for (flag, is_given) in [
        ("-o", options.output.is_some()),
        ("--why", options.why.is_some()),
        ("--copy", options.copy),
    ] {
        ensure!(
            !is_given || names.len() == 1,
            "{flag} takes one bundle; name one of {}",
            names.join(", ")
        );
    }
    let mut passed = true;
    for problem in &problems {
        passed &= match &options.why {
            Some(name) => attempt(workspace, problem, options, |request, progress| {
                xtask_bundler::why(request, name).map(|chain| progress.then(|| outln!("{chain}")))
            })?
            .is_some(),
            None => write(workspace, problem, options)?.is_some(),
        };
    }
    Ok(passed)
}

pub fn usual_path(workspace: &Workspace, problem: &Problem) -> PathBuf {
    workspace.target().join("bundle").join(format!("{}.rs", problem.name))
}

/// Writes the bundle to its usual path, or says why it cannot and returns `None`.
pub fn write_for_submitting(
    workspace: &Workspace,
    problem: &Problem,
    skips: Skips,
) -> Result<Option<Bundle>> {
    write(workspace, problem, &Options { skips, is_for_judge: true, ..Options::default() })
}

fn write(workspace: &Workspace, problem: &Problem, options: &Options) -> Result<Option<Bundle>> {
    attempt(workspace, problem, options, |request, progress| {
        delivery::deliver(workspace, problem, request, progress, options)
    })
}

/// Does `work` on the problem's request. A failure that is this problem's alone is printed, and gives `None`.
fn attempt<T>(
    workspace: &Workspace,
    problem: &Problem,
    options: &Options,
    work: impl FnOnce(&Request, &Progress) -> Result<T>,
) -> Result<Option<T>> {
    shared::print_warnings(problem, &problem.warnings);
    let (settings, progress) = (options.overrides.settings(problem)?, Progress::new(&problem.name));
    let proof = if options.skips.no_test { Proof::TypeCheck } else { Proof::Executable };
    let mut request = request(workspace, problem, &settings, proof, &progress);
    request.compares = !options.skips.no_compare;
    let result = work(&request, &progress);
    let timings = progress.finish();
    if options.timings {
        errln!("{timings}");
    }
    match result.with_context(|| format!("cannot bundle {}", problem.name)) {
        Err(error) if disk::is_system_failure(&error) => Err(error),
        result => Ok(result.inspect_err(output::error).ok()),
    }
}

/// The problem's bundle as its judge table describes it, compiled but not yet run.
pub fn submission(
    workspace: &Workspace,
    problem: &Problem,
    profile: Profile,
) -> Result<TemporaryExecutable> {
    let (settings, progress) =
        (Overrides::default().settings(problem)?, Progress::new(&problem.name));
    let proof =
        if profile == Profile::Checked { Proof::CheckedExecutable } else { Proof::Executable };
    Ok(make(workspace, &request(workspace, problem, &settings, proof, &progress), &progress)?
        .executable)
}

fn make(workspace: &Workspace, request: &Request, progress: &Progress) -> Result<Bundle> {
    let bundle = xtask_bundler::make(request).or_else(|error| {
        shared::builder(workspace)
            .ensure_disk_is_sound(&format!("{}{error:#}", progress.cargos_words()))?;
        Err(error)
    })?;
    let Binary { package, target, .. } = request.binary;
    ProgramFolder::of(workspace, package, &target.name, "bundle")
        .note_sources(bundle.files.clone())?;
    Ok(bundle)
}

fn request<'a>(
    workspace: &'a Workspace,
    problem: &'a Problem,
    settings: &'a Settings,
    proof: Proof,
    observer: &'a Progress,
) -> Request<'a> {
    let binary = Binary {
        workspace_root: workspace.root(),
        target_folder: workspace.target(),
        package: &problem.package,
        target: &problem.binary,
    };
    let stack = problem.table.limits().stack;
    Request { name: &problem.name, binary, settings, proof, compares: true, stack, observer }
}
