//! Makes one bundle, runs it on its cases, and only then writes and copies it.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use xtask_bundler::{Bundle, Minified, Observer, Request, Settings, is_bundle};
use xtask_runner::guard;
use xtask_runner::problem::Problem;
use xtask_runner::workspace::Workspace;
use xtask_support::disk::Fault;
use xtask_support::judges::Judge;
use xtask_support::{files, text};

use super::fixtures;
use super::making::{make, usual_path};
use super::options::Options;
use super::progress::Progress;
use crate::commands::{clipboard, output};

/// Paths that mean standard output. They are not opened as files, since the report would then land
/// in the middle of the bundle.
const STDOUT: [&str; 4] = ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];

pub fn deliver(
    workspace: &Workspace,
    problem: &Problem,
    request: &Request,
    progress: &Progress,
    options: &Options,
) -> Result<Bundle, Fault> {
    let default = usual_path(workspace, problem);
    let path = Some(options.output.as_deref().unwrap_or(&default))
        .filter(|path| !STDOUT.iter().any(|it| *path == Path::new(it)));
    let write = || {
        let (bundle, report) = make_and_test(workspace, problem, request, progress, options)?;
        if let Some(path) = path {
            let is_source = guard::is_among(path, &bundle.files)
                || !is_bundle(path)
                    && (guard::is_users_work(workspace, path)
                        || guard::is_mentioned(workspace, path));
            ensure!(!is_source, "{} is a source file, not a bundle", text::short(path));
            files::write(path, bundle.source.as_bytes())?;
            outln!("{}: {report}", text::short(path));
        } else {
            std::io::stdout().write_all(bundle.source.as_bytes())?;
            errln!("{}: {report}", problem.name);
        }
        anyhow::Ok(bundle)
    };
    let bundle = match write().map_err(Fault::from) {
        Ok(bundle) => bundle,
        Err(fault) => return Err(fault.map(|error| with_aftermath(error, path, options.copy))),
    };
    if options.copy {
        clipboard::copy(&bundle.source)
            .context("the bundle was written, but nothing was copied")?;
    }
    Ok(bundle)
}

/// Adds to `error` that the file on disk and the clipboard are out of date, so that nobody pastes
/// an old bundle by mistake.
fn with_aftermath(error: anyhow::Error, path: Option<&Path>, was_to_copy: bool) -> anyhow::Error {
    let mut message = format!("{error:#}");
    if let Some(path) = path.filter(|it| is_bundle(it)) {
        message += &format!(
            "\nwarning: {} on disk is an older bundle, without your last changes",
            text::short(path)
        );
    }
    if was_to_copy {
        message += "\nnothing was copied: the clipboard has what it had";
    }
    anyhow!(message)
}

/// Makes the bundle and, unless `--no-test` is given, runs its cases. Returns it with its report.
fn make_and_test(
    workspace: &Workspace,
    problem: &Problem,
    request: &Request,
    progress: &Progress,
    options: &Options,
) -> Result<(Bundle, String)> {
    let bundle = make(workspace, request, progress)?;
    let mut facts = facts(&bundle, request.settings);
    facts.push(format!("made in {:.1} s", progress.elapsed().as_secs_f64()));
    progress.then(|| bundle.warnings.iter().for_each(|it| output::warning(it)));
    bundle.notes.iter().for_each(|it| errln!("note: {it}"));
    if options.skips.no_compare {
        facts.push("not compared with its crates (--no-compare)".to_owned());
    }
    if options.skips.no_test {
        facts.push("no case was run".to_owned());
    } else {
        progress.step("running the cases");
        let report = fixtures::run(workspace, problem, &bundle.executable.path())?;
        if options.is_for_judge {
            fixtures::ensure_it_shows_merit(&report, problem)?;
        }
        facts.push(fixtures::summary(&report));
    }
    let report = [&[facts.join(", ")], &bundle.crates.reasons[..]].concat().join("\n  ");
    Ok((bundle, report))
}

/// A bundle's size, edition and so on, for the report.
fn facts(bundle: &Bundle, settings: &Settings) -> Vec<String> {
    let size = settings.size_of(&bundle.source);
    let unit = settings.size_unit();
    let release = &bundle.rustc;
    let mut facts = vec![match settings.size_limit {
        Some(limit) => format!("{size} of {limit} {unit}"),
        None => format!("{size} {unit}"),
    }];
    match bundle.minified {
        Minified::Nothing | Minified::Indentation => {}
        Minified::Libraries => facts.push("libraries minified".to_owned()),
        Minified::Everything => facts.push("minified".to_owned()),
    }
    facts.push(format!("edition {}", bundle.edition));
    match &bundle.crates.features[..] {
        [] => {}
        [one] => facts.push(format!("feature {one} on")),
        several => facts.push(format!("features {} on", several.join(" and "))),
    }
    facts.extend(bundle.crates.on_judge.iter().map(|it| format!("needs the judge's {it}")));
    facts.push(match &settings.judge {
        Some(Judge { name, rustc: Some(judges), .. }) if !release.starts_with(judges) => {
            format!("rustc {release} ({name} has {judges})")
        }
        _ => format!("rustc {release}"),
    });
    facts
}
