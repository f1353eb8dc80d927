//! Has the bundler make a problem's bundle.

use std::path::PathBuf;

use anyhow::Result;
use xtask_bundler::{Binary, Bundle, Proof, Request, Settings};
use xtask_runner::build::{Profile, ProgramFolder};
use xtask_runner::problem::Problem;
use xtask_runner::workspace::Workspace;
use xtask_support::disk::Fault;
use xtask_support::executable::TemporaryExecutable;

use super::progress::Progress;
use super::settings::Overrides;
use crate::commands::building;

pub fn default_path(workspace: &Workspace, problem: &Problem) -> PathBuf {
    workspace.target().join("bundle").join(format!("{}.rs", problem.name))
}

/// Makes and compiles the problem's bundle as its judge table describes it. No case is run.
pub fn compile_submission(
    workspace: &Workspace,
    problem: &Problem,
    profile: Profile,
) -> Result<TemporaryExecutable, Fault> {
    let settings = Overrides::default().settings(problem)?;
    let progress = Progress::new(&problem.name);
    let proof =
        if profile == Profile::Checked { Proof::CheckedExecutable } else { Proof::Executable };
    let request = request(workspace, problem, &settings, proof, &progress);
    let bundle = make(workspace, &request, &progress)?;
    Ok(bundle.executable)
}

/// Calls the bundler, and records for `--watch` the files that it has read.
pub(super) fn make(
    workspace: &Workspace,
    request: &Request,
    progress: &Progress,
) -> Result<Bundle> {
    let bundle = match xtask_bundler::make(request) {
        Ok(bundle) => bundle,
        Err(error) => {
            // A full disk must not be blamed on the user's code.
            let messages = format!("{}{error:#}", progress.cargo_output());
            building::builder(workspace).ensure_disk_is_not_at_fault(&messages)?;
            return Err(error);
        }
    };
    let Binary { package, target, .. } = request.binary;
    let folder = ProgramFolder::of(workspace, package, &target.name, "bundle");
    folder.note_sources(bundle.files.clone())?;
    Ok(bundle)
}

pub(super) fn request<'a>(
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
    let stack = problem.table.limits.stack;
    Request { name: &problem.name, binary, settings, proof, compares: true, stack, observer }
}
