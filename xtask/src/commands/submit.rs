//! `xtask submit`: hands a tested bundle to the user's own command, or to the user. It logs in
//! nowhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use xtask_bundler::Bundle;
use xtask_runner::problem::{Catalog, Problem, Scope};
use xtask_runner::workspace::Workspace;
use xtask_support::judges::{self, Edition};
use xtask_support::{files, text, walk};

use super::bundle::{self, SUBMIT_ANYWAY};
use super::{clipboard, output, pick, user_command};

const MAX_AGE_OF_COPY: Duration = Duration::from_secs(24 * 3600);

/// Bundle and test a problem, then run your submit command, or else copy the file and open the problem's page
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  cargo xtask submit gosu")]
pub struct Options {
    /// The problem's name, letter or path [default: the problem of the current folder]
    problem: Option<String>,
    #[command(flatten)]
    skips: bundle::Skips,
}

/// Returns whether the bundle was submitted or copied.
pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let problem = pick::one(&Catalog::of(workspace), options.problem.as_deref())?;
    // Filling in the command with dummy values shows any mistake in it before the long work.
    submit_command(workspace, &problem, Path::new(""), Edition::E2021)
        .context("`submit` in the judge table")?;
    if !options.skips.no_test {
        ensure_testable(&problem)?;
    }

    let Some(bundle) = bundle::write_for_submitting(workspace, &problem, options.skips)? else {
        errln!("nothing was submitted or copied");
        return Ok(false);
    };
    let file = keep_tested_copy(workspace, &problem, &bundle)?;
    match submit_command(workspace, &problem, &file, bundle.edition)? {
        Some(command) => run_submit_command(command),
        None => hand_to_user(&problem, &bundle, &file),
    }
}

fn ensure_testable(problem: &Problem) -> Result<()> {
    let has_case = problem.suite()?.cases.iter().any(|case| case.scope == Scope::Judged);
    if let Some(reason) = problem.why_not_judgeable() {
        bail!("{reason}\n{SUBMIT_ANYWAY}");
    }
    ensure!(has_case, "{} has no cases; add one with `xtask case`\n{SUBMIT_ANYWAY}", problem.name);
    Ok(())
}

/// Writes the bundle where no other can replace it, since the user's command may read it much later.
fn keep_tested_copy(workspace: &Workspace, problem: &Problem, bundle: &Bundle) -> Result<PathBuf> {
    let default_path = bundle::default_path(workspace, problem);
    let copies_folder = default_path.with_file_name("submitted");
    remove_old_copies(&copies_folder);

    let digest = files::sha256(bundle.source.as_bytes());
    let file_name = default_path.file_name().unwrap_or_default();
    let file = copies_folder.join(&digest[..12]).join(file_name);
    files::write(&file, bundle.source.as_bytes())?;
    Ok(file)
}

fn remove_old_copies(copies_folder: &Path) {
    for folder in walk::children(copies_folder) {
        if let Some((_, modified)) = files::stamp(&folder)
            && modified.elapsed().is_ok_and(|age| age > MAX_AGE_OF_COPY)
        {
            _ = fs::remove_dir_all(folder);
        }
    }
}

/// The command of the key `submit` with its placeholders filled in, if there is one.
fn submit_command(
    workspace: &Workspace,
    problem: &Problem,
    file: &Path,
    edition: Edition,
) -> Result<Option<Command>> {
    const PLACEHOLDERS: &str = "{{file}}, {{url}}, {{name}} and {{edition}}";

    let value_of = |placeholder: &str| match placeholder {
        "file" => Ok(file.display().to_string()),
        "url" => web_url(problem).map(str::to_owned),
        "name" => Ok(problem.name.clone()),
        "edition" => Ok(edition.to_string()),
        _ => bail!("{{{{{placeholder}}}}} is none of {PLACEHOLDERS}"),
    };
    user_command::of(&problem.table.submission.command, workspace.root(), value_of)
}

fn run_submit_command(mut command: Command) -> Result<bool> {
    let program = command.get_program().display().to_string();
    log::debug!("running {command:?}");
    let status = command.status().with_context(|| {
        format!(
            "cannot run the submit command {program} \
             (install it, or correct `submit` in the judge table)"
        )
    })?;
    if !status.success() {
        output::error(&anyhow!(
            "the submit command {program} ended with {status}; \
             see on the judge's site whether the file arrived"
        ));
    }
    Ok(status.success())
}

/// The problem's URL may come from an import, so one that could be taken for a file, a program or
/// an option is refused.
fn web_url(problem: &Problem) -> Result<&str> {
    let Some(url) = &problem.url else {
        bail!("{} has no url in its judge table; add url = \"https://...\" there", problem.name);
    };
    ensure!(
        is_web_url(url),
        "the url {url:?} is not an http or https URL; correct it in the judge table"
    );
    Ok(url)
}

/// The crate url is not worth its Unicode tables in the build for this one check.
fn is_web_url(url: &str) -> bool {
    let Some((scheme, _)) = url.split_once("://") else {
        return false;
    };
    matches!(scheme.to_lowercase().as_str(), "http" | "https") && !url.contains(char::is_control)
}

/// Copies the bundle, opens the problem's page, and says what to do there. Returns whether the
/// bundle was copied.
fn hand_to_user(problem: &Problem, bundle: &Bundle, file: &Path) -> Result<bool> {
    let copied = clipboard::copy(&bundle.source).context("nothing was copied");
    if let Err(error) = &copied {
        output::error(error);
    }
    if let Err(error) = open_page(problem) {
        output::warning(&format!("no page was opened: {error:#}"));
    }

    let action = match copied {
        Ok(()) => "paste the file".to_owned(),
        Err(_) => format!("upload {}", text::display_path(file)),
    };
    let language = language_on_judge(problem)?;
    outln!("{action}, and pick the language {language}, edition {}", bundle.edition);
    Ok(copied.is_ok())
}

fn open_page(problem: &Problem) -> Result<()> {
    let url = web_url(problem)?;
    log::debug!("opening {url}");
    open::that_detached(url).with_context(|| format!("cannot open {url}"))?;
    outln!("opened {url}");
    Ok(())
}

/// Such as `Rust 1.75`, or only `Rust` if the judge's version is not known.
fn language_on_judge(problem: &Problem) -> Result<String> {
    if let Some(name) = &problem.table.judge
        && let Some(release) = judges::named(name)?.rustc
    {
        return Ok(format!("Rust {release}"));
    }
    Ok("Rust".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_http_and_https_are_web_urls() {
        assert!(is_web_url("HTTPS://example.com/a"));
        assert!(!is_web_url("file:///notes.txt"));
        assert!(!is_web_url("--help"));
        assert!(!is_web_url("http://example.com/\n"));
    }
}
