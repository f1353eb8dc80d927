//! `xtask submit`: hands a tested bundle to the user's own command, or to the user. It logs in nowhere.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use xtask_bundler::Bundle;
use xtask_runner::commands::pick;
use xtask_runner::output;
use xtask_runner::problem::{Catalog, Problem, Scope};
use xtask_runner::workspace::Workspace;
use xtask_support::{judges, text};

use super::{bundle, clipboard};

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
    let file = &bundle::usual_path(workspace, problem);
    let command = command(workspace, problem, file).context("the key submit")?;
    if !options.skips.no_test {
        let has_case = problem.suite()?.cases.iter().any(|it| it.scope == Scope::Judged);
        if let Some(reason) =
            problem.obstacle().or((!has_case).then(|| format!("{} has no cases", problem.name)))
        {
            bail!("{reason}\n--no-test submits it untested");
        }
    }
    let Some(bundle) = bundle::write_for_submitting(workspace, problem, options.skips)? else {
        tell!("nothing was submitted or copied");
        return Ok(false);
    };
    let Some(mut command) = command else { return hand_to_user(problem, &bundle, file) };
    let program = command.get_program().display().to_string();
    let status =
        command.status().with_context(|| format!("cannot run the submit command {program}"))?;
    if !status.success() {
        output::error(&anyhow::anyhow!("the submit command {program} ended with {status}"));
    }
    Ok(status.success())
}

/// The user's command, if there is one. It runs in the workspace's root, and no shell reads it.
fn command(workspace: &Workspace, problem: &Problem, file: &Path) -> Result<Option<Command>> {
    let value = |name: &str| match name {
        "file" => Ok(file.display().to_string()),
        "url" => page(problem).map(str::to_owned),
        "name" => Ok(problem.name.clone()),
        _ => bail!("{{{{{name}}}}} is none of {{{{file}}}}, {{{{url}}}} and {{{{name}}}}"),
    };
    let words =
        problem.table.submit.iter().map(|it| text::fill(it, value)).collect::<Result<Vec<_>>>()?;
    let Some((program, arguments)) = words.split_first() else { return Ok(None) };
    // A bare name is looked up on the PATH.
    let is_path = Path::new(program).components().count() > 1;
    let mut command =
        Command::new(if is_path { workspace.root().join(program) } else { program.into() });
    command.args(arguments).current_dir(workspace.root());
    Ok(Some(command))
}

/// The problem's address may come from an import, so one that could be taken for a file, a program
/// or an option is refused.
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
    let open =
        |url| open::that_detached(url).map(|()| url).with_context(|| format!("cannot open {url}"));
    match page(problem).and_then(open) {
        Ok(url) => say!("opened {url}"),
        Err(error) => output::warning(&format!("no page was opened: {error:#}")),
    }
    let judge = problem.table.judge.as_deref().map(judges::named).transpose()?;
    let release = judge.map(|it| format!(" {}", it.rustc)).unwrap_or_default();
    let what = if copied.is_ok() {
        "paste the file".to_owned()
    } else {
        format!("upload {}", text::short(file))
    };
    say!("{what}, and pick the language Rust{release}, edition {}", bundle.edition);
    Ok(copied.is_ok())
}
