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
pub use self::making::{submission, usual_path};
pub use self::options::{Options, Skips};
use self::progress::Progress;
use super::{output, pick, shared, watch};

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
                let chain = xtask_bundler::why(request, name)?;
                progress.then(|| outln!("{chain}"));
                Ok(())
            })?
            .is_some(),
            None => write(workspace, problem, options)?.is_some(),
        };
    }
    Ok(passed)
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
    work: impl FnOnce(&Request, &Progress) -> Result<T, Fault>,
) -> Result<Option<T>> {
    shared::print_warnings(problem, &problem.warnings);
    let (settings, progress) = (options.overrides.settings(problem)?, Progress::new(&problem.name));
    let proof = if options.skips.no_test { Proof::TypeCheck } else { Proof::Executable };
    let mut request = making::request(workspace, problem, &settings, proof, &progress);
    request.compares = !options.skips.no_compare;
    let result = work(&request, &progress);
    let timings = progress.finish();
    if options.timings {
        errln!("{timings}");
    }
    let in_context =
        |error: anyhow::Error| error.context(format!("cannot bundle {}", problem.name));
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Fault::System(error)) => Err(in_context(error)),
        Err(Fault::Problem(error)) => {
            output::error(&in_context(error));
            Ok(None)
        }
    }
}
