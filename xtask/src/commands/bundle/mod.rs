//! `xtask bundle`: makes each file, runs it on its cases, and only then writes it.

mod delivery;
mod fixtures;
mod making;
mod options;
mod progress;
mod selection;
mod settings;

use anyhow::{Result, ensure};
use xtask_bundler::{Bundle, Proof, Request};
use xtask_runner::problem::{Catalog, Problem};
use xtask_runner::workspace::Workspace;
use xtask_support::disk::Fault;

pub use self::fixtures::SUBMIT_ANYWAY;
pub use self::making::{compile_submission, default_path};
pub use self::options::{Options, Skips};
use self::progress::Progress;
use super::{output, pick, watch};

/// Returns whether every problem could be bundled.
pub fn run(workspace: &Workspace, mut options: Options) -> Result<bool> {
    options.problems = pick::watched_or(options.problems);
    if options.watch {
        let catalog = Catalog::of(workspace);
        return watch::run(&catalog, &selection::named(&catalog, &options)?);
    }

    let problems = selection::problems(workspace, &options)?;
    ensure_flags_fit(&problems, &options)?;
    let mut passed = true;
    for problem in &problems {
        passed &= match &options.why {
            Some(item) => explain(workspace, problem, item, &options)?,
            None => write(workspace, problem, &options)?.is_some(),
        };
    }
    Ok(passed)
}

/// Writes the bundle to its default path, or says why it cannot and returns `None`.
pub fn write_for_submitting(
    workspace: &Workspace,
    problem: &Problem,
    skips: Skips,
) -> Result<Option<Bundle>> {
    write(workspace, problem, &Options { skips, is_for_judge: true, ..Options::default() })
}

/// Fails if there are several problems, and a flag that makes sense only for one.
fn ensure_flags_fit(problems: &[Problem], options: &Options) -> Result<()> {
    let flag = if options.output.is_some() {
        "-o"
    } else if options.why.is_some() {
        "--why"
    } else if options.copy {
        "--copy"
    } else {
        return Ok(());
    };
    let names: Vec<&str> = problems.iter().map(|problem| problem.name.as_str()).collect();
    ensure!(names.len() == 1, "{flag} takes one bundle; name one of {}", names.join(", "));
    Ok(())
}

/// Prints the chain from `main` that keeps `item` in the bundle. Returns whether it could.
fn explain(
    workspace: &Workspace,
    problem: &Problem,
    item: &str,
    options: &Options,
) -> Result<bool> {
    let explained = with_request(workspace, problem, options, |request, progress| {
        let chain = xtask_bundler::why(request, item)?;
        progress.clear();
        outln!("{chain}");
        Ok(())
    })?;
    Ok(explained.is_some())
}

fn write(workspace: &Workspace, problem: &Problem, options: &Options) -> Result<Option<Bundle>> {
    with_request(workspace, problem, options, |request, progress| {
        delivery::deliver(workspace, problem, request, progress, options)
    })
}

/// Makes the problem's request to the bundler, and gives it to `work`. A failure that concerns only
/// this problem is printed, and gives `None`, so that the other problems are still bundled.
fn with_request<T>(
    workspace: &Workspace,
    problem: &Problem,
    options: &Options,
    work: impl FnOnce(&Request, &Progress) -> Result<T, Fault>,
) -> Result<Option<T>> {
    output::problem_warnings(problem, &problem.warnings);
    let settings = options.overrides.settings(problem)?;
    let progress = Progress::new(&problem.name);
    let proof = if options.skips.no_test { Proof::TypeCheck } else { Proof::Executable };
    let mut request = making::request(workspace, problem, &settings, proof, &progress);
    request.compares = !options.skips.no_compare;

    let result = work(&request, &progress);
    progress.clear();
    if options.timings {
        errln!("{}", progress.timings());
    }

    let context = format!("cannot bundle {}", problem.name);
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Fault::System(error)) => Err(error.context(context)),
        Err(Fault::Problem(error)) => {
            output::error(&error.context(context));
            Ok(None)
        }
    }
}
