//! Makes one bundle, runs it on its cases, and only then writes and copies it.

use std::io::{self, Write};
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
use super::making::{default_path, make};
use super::options::Options;
use super::progress::Progress;
use crate::commands::{clipboard, output};

/// Paths that mean standard output. They are not opened as files, since the report would then land
/// in the middle of the bundle.
const STDOUT_PATHS: [&str; 4] = ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];

/// A bundle that has passed its checks.
#[derive(Debug)]
struct TestedBundle {
    bundle: Bundle,
    /// What is printed about it once it is written.
    report: String,
}

#[derive(Clone, Copy, Debug)]
enum Destination<'a> {
    File(&'a Path),
    Stdout,
}

impl<'a> Destination<'a> {
    fn of(path: &'a Path) -> Self {
        let is_stdout = STDOUT_PATHS.iter().any(|stdout| path == Path::new(stdout));
        if is_stdout { Self::Stdout } else { Self::File(path) }
    }
}

pub fn deliver(
    workspace: &Workspace,
    problem: &Problem,
    request: &Request,
    progress: &Progress,
    options: &Options,
) -> Result<Bundle, Fault> {
    let default_path = default_path(workspace, problem);
    let destination = Destination::of(options.output.as_deref().unwrap_or(&default_path));
    let to_fault = |error: anyhow::Error| {
        Fault::from(error).map(|error| mention_stale_copies(error, destination, options))
    };

    let tested = make_and_test(workspace, problem, request, progress, options).map_err(to_fault)?;
    write(workspace, problem, &tested, destination).map_err(to_fault)?;
    if options.copy {
        clipboard::copy(&tested.bundle.source)
            .context("the bundle was written, but nothing was copied")?;
    }
    Ok(tested.bundle)
}

/// Makes the bundle and, unless `--no-test` is given, runs its cases.
fn make_and_test(
    workspace: &Workspace,
    problem: &Problem,
    request: &Request,
    progress: &Progress,
    options: &Options,
) -> Result<TestedBundle> {
    let bundle = make(workspace, request, progress)?;
    let mut facts = describe(&bundle, request.settings);
    facts.push(format!("made in {:.1} s", progress.elapsed().as_secs_f64()));

    progress.clear();
    for warning in &bundle.warnings {
        output::warning(warning);
    }
    for note in &bundle.notes {
        errln!("note: {note}");
    }

    if options.skips.no_compare {
        facts.push("not compared with its crates (--no-compare)".to_owned());
    }
    if options.skips.no_test {
        facts.push("no case was run".to_owned());
    } else {
        progress.step("running the cases");
        let results = fixtures::run(workspace, problem, &bundle.executable.path())?;
        if options.is_for_judge {
            fixtures::ensure_worth_submitting(&results, problem)?;
        }
        facts.push(fixtures::summary(&results));
    }

    let mut report = facts.join(", ");
    for reason in &bundle.crates.reasons {
        report += &format!("\n  {reason}");
    }
    Ok(TestedBundle { bundle, report })
}

fn write(
    workspace: &Workspace,
    problem: &Problem,
    tested: &TestedBundle,
    destination: Destination,
) -> Result<()> {
    let TestedBundle { bundle, report } = tested;
    match destination {
        Destination::File(path) => {
            ensure!(
                !is_source_file(workspace, bundle, path),
                "{} is a source file, not a bundle; give -o another path",
                text::display_path(path)
            );
            files::write(path, bundle.source.as_bytes())?;
            outln!("{}: {report}", text::display_path(path));
        }
        Destination::Stdout => {
            io::stdout().write_all(bundle.source.as_bytes())?;
            errln!("{}: {report}", problem.name);
        }
    }
    Ok(())
}

/// Whether writing to `path` would replace the user's own work. An older bundle may be replaced,
/// unless this one was made from it.
fn is_source_file(workspace: &Workspace, bundle: &Bundle, path: &Path) -> bool {
    if guard::is_among(path, &bundle.files) {
        return true;
    }
    if is_bundle(path) {
        return false;
    }
    guard::is_users_work(workspace, path) || guard::is_mentioned(workspace, path)
}

/// Adds to `error` that the file on disk and the clipboard are out of date, so that nobody pastes
/// an old bundle by mistake.
fn mention_stale_copies(
    error: anyhow::Error,
    destination: Destination,
    options: &Options,
) -> anyhow::Error {
    let mut message = format!("{error:#}");
    if let Destination::File(path) = destination
        && is_bundle(path)
    {
        message += &format!(
            "\nwarning: {} on disk is an older bundle, without your last changes",
            text::display_path(path)
        );
    }
    if options.copy {
        message += "\nnothing was copied: the clipboard has what it had";
    }
    anyhow!(message)
}

/// A bundle's size, edition and so on, for the report.
fn describe(bundle: &Bundle, settings: &Settings) -> Vec<String> {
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
    for name in &bundle.crates.on_judge {
        facts.push(format!("needs the judge's {name}"));
    }
    facts.push(match &settings.judge {
        Some(Judge { name, rustc: Some(judge_release), .. })
            if !release.starts_with(judge_release) =>
        {
            format!("rustc {release} ({name} has {judge_release})")
        }
        _ => format!("rustc {release}"),
    });
    facts
}
