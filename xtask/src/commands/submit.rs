//! `xtask submit`: hands a tested bundle to the user's own command, or to the user. It logs in nowhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use xtask_bundler::Bundle;
use xtask_runner::problem::{Catalog, Problem, Scope};
use xtask_runner::workspace::Workspace;
use xtask_support::judges::{self, Edition};
use xtask_support::{files, text, walk};

use super::{bundle, clipboard, user_command};
use crate::commands::output;
use crate::commands::pick;

const COPY_IS_KEPT_FOR: Duration = Duration::from_secs(24 * 3600);

/// Bundle and test a problem, then run your submit command, or else copy the file and open the problem's page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask submit gosu")]
pub struct Options {
    /// [default: the one whose folder this is]
    problem: Option<String>,
    #[command(flatten)]
    skips: bundle::Skips,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let problem = &pick::one(&Catalog::of(workspace), options.problem.as_deref())?;
    // A fault in the command shows before the long work does.
    command(workspace, problem, Path::new(""), Edition::E2021).context("the key submit")?;
    if !options.skips.no_test {
        let has_case = problem.suite()?.cases.iter().any(|it| it.scope == Scope::Judged);
        if let Some(reason) =
            problem.obstacle().or((!has_case).then(|| format!("{} has no cases", problem.name)))
        {
            bail!("{reason}\n{}", bundle::SUBMIT_ANYWAY);
        }
    }
    let Some(bundle) = bundle::write_for_submitting(workspace, problem, options.skips)? else {
        errln!("nothing was submitted or copied");
        return Ok(false);
    };
    let file = &keep_tested_copy(workspace, problem, &bundle)?;
    let Some(mut command) = command(workspace, problem, file, bundle.edition)? else {
        return hand_to_user(problem, &bundle, file);
    };
    let program = command.get_program().display().to_string();
    log::debug!("running {command:?}");
    let status =
        command.status().with_context(|| format!("cannot run the submit command {program}"))?;
    if !status.success() {
        output::error(&anyhow::anyhow!("the submit command {program} ended with {status}"));
    }
    Ok(status.success())
}

/// Writes the bundle where no other can replace it, since the user's command may read it much later.
fn keep_tested_copy(workspace: &Workspace, problem: &Problem, bundle: &Bundle) -> Result<PathBuf> {
    let usual = bundle::usual_path(workspace, problem);
    let copies = usual.with_file_name("submitted");
    for folder in walk::entries(&copies) {
        let age = files::stamp(&folder).and_then(|(_, changed)| changed.elapsed().ok());
        if age > Some(COPY_IS_KEPT_FOR) {
            _ = fs::remove_dir_all(folder);
        }
    }
    let folder = copies.join(&files::sha256(bundle.source.as_bytes())[..12]);
    let file = folder.join(usual.file_name().unwrap_or_default());
    files::write(&file, bundle.source.as_bytes())?;
    Ok(file)
}

/// The user's command, if there is one.
fn command(
    workspace: &Workspace,
    problem: &Problem,
    file: &Path,
    edition: Edition,
) -> Result<Option<Command>> {
    let value = |name: &str| match name {
        "file" => Ok(file.display().to_string()),
        "url" => page(problem).map(str::to_owned),
        "name" => Ok(problem.name.clone()),
        "edition" => Ok(edition.to_string()),
        _ => bail!(
            "{{{{{name}}}}} is none of {{{{file}}}}, {{{{url}}}}, {{{{name}}}} and {{{{edition}}}}"
        ),
    };
    user_command::of(&problem.table.submission.command, workspace.root(), value)
}

/// The problem's address may come from an import, so one that could be taken for a file, a program
/// or an option is refused. The crate url is not worth its Unicode tables in the build for this one check.
fn page(problem: &Problem) -> Result<&str> {
    let url = problem
        .url
        .as_deref()
        .with_context(|| format!("{} has no url in its judge table", problem.name))?;
    let is_web = url
        .split_once("://")
        .is_some_and(|(scheme, _)| matches!(&*scheme.to_lowercase(), "http" | "https"));
    ensure!(
        is_web && !url.contains(char::is_control),
        "the url {url:?} is not an http or https address"
    );
    Ok(url)
}

fn hand_to_user(problem: &Problem, bundle: &Bundle, file: &Path) -> Result<bool> {
    let copied =
        clipboard::copy(&bundle.source).context("nothing was copied").inspect_err(output::error);
    let open = |url| {
        log::debug!("opening {url}");
        open::that_detached(url).with_context(|| format!("cannot open {url}"))?;
        Ok(url)
    };
    match page(problem).and_then(open) {
        Ok(url) => outln!("opened {url}"),
        Err(error) => output::warning(&format!("no page was opened: {error:#}")),
    }
    let judge = problem.table.judge.as_deref().map(judges::named).transpose()?;
    let release = judge
        .and_then(|judge| judge.rustc)
        .map(|release| format!(" {release}"))
        .unwrap_or_default();
    let what = if copied.is_ok() {
        "paste the file".to_owned()
    } else {
        format!("upload {}", text::short(file))
    };
    outln!("{what}, and pick the language Rust{release}, edition {}", bundle.edition);
    Ok(copied.is_ok())
}
