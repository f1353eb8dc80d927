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
use crate::commands::shared;

pub fn usual_path(workspace: &Workspace, problem: &Problem) -> PathBuf {
    workspace.target().join("bundle").join(format!("{}.rs", problem.name))
}

/// The problem's bundle as its judge table describes it, compiled but not yet run.
pub fn submission(
    workspace: &Workspace,
    problem: &Problem,
    profile: Profile,
) -> Result<TemporaryExecutable, Fault> {
    let (settings, progress) =
        (Overrides::default().settings(problem)?, Progress::new(&problem.name));
    let proof =
        if profile == Profile::Checked { Proof::CheckedExecutable } else { Proof::Executable };
    Ok(make(workspace, &request(workspace, problem, &settings, proof, &progress), &progress)?
        .executable)
}

pub(super) fn make(
    workspace: &Workspace,
    request: &Request,
    progress: &Progress,
) -> Result<Bundle> {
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
