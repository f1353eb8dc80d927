//! `xtask bundle`: makes each file, runs it on its cases, and only then writes it.

mod fixtures;
mod progress;
mod settings;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::progress::Progress;
use self::settings::Overrides;
use crate::bundle::{self, Binary, Bundle, FIRST_WORDS, Minified, Observer, Request, Settings};
use crate::cargo::Profile;
use crate::workspace::{Problem, Workspace};
use crate::{output, text};

/// Make one source file to paste into a judge
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask bundle gosu\n  cargo xtask bundle --manifest-path ../contest/Cargo.toml --bin a --judge codeforces -o -\n  cargo xtask bundle gosu --why Rows::read"
)]
pub struct Options {
    /// [default: every problem, else every binary package]
    #[arg(value_name = "PACKAGE")]
    packages: Vec<String>,
    /// Which of a package's binaries
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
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
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let problems = select(workspace, options)?;
    let names: Vec<&str> = problems.iter().map(|problem| problem.name).collect();
    for (flag, is_given) in [("-o", options.output.is_some()), ("--why", options.why.is_some())] {
        ensure!(
            !is_given || names.len() == 1,
            "{flag} takes one bundle; name one of {}",
            names.join(", ")
        );
    }
    let mut passed = true;
    for problem in &problems {
        let (settings, progress) =
            (options.overrides.settings(problem)?, Progress::new(problem.name));
        let request = request(workspace, problem, &settings, &progress);
        let result = match &options.why {
            Some(name) => {
                bundle::why(&request, name).map(|chain| progress.then(|| say!("{chain}")))
            }
            None => write(workspace, problem, &request, &progress, options.output.as_deref()),
        };
        let timings = progress.finish();
        if options.timings {
            tell!("{timings}");
        }
        passed &= result
            .with_context(|| format!("cannot bundle {}", problem.name))
            .inspect_err(output::error)
            .is_ok();
    }
    Ok(passed)
}

/// The problem's bundle as its judge table describes it, compiled but not yet run.
pub fn submission(workspace: &Workspace, problem: &Problem, profile: Profile) -> Result<Bundle> {
    let (settings, progress) =
        (Overrides::default().settings(problem)?, Progress::new(problem.name));
    bundle::make(&Request {
        is_checked: profile == Profile::Checked,
        ..request(workspace, problem, &settings, &progress)
    })
}

fn request<'a>(
    workspace: &'a Workspace,
    problem: &'a Problem,
    settings: &'a Settings,
    observer: &'a Progress,
) -> Request<'a> {
    let binary = Binary {
        workspace_root: workspace.root(),
        target_folder: workspace.target(),
        package: problem.package,
        target: problem.binary,
    };
    Request { name: problem.name, binary, settings, is_checked: false, observer }
}

fn select<'a>(workspace: &'a Workspace, options: &Options) -> Result<Vec<Problem<'a>>> {
    let mut packages =
        options.packages.iter().map(|name| workspace.package(name)).collect::<Result<Vec<_>>>()?;
    if packages.is_empty() {
        let problems = workspace.problem_packages();
        packages = match (workspace.named_package(), &options.bin) {
            (Some(package), _) => vec![package],
            (None, None) if !problems.is_empty() => problems,
            (None, _) => workspace.binary_packages(),
        };
    }
    if let Some(name) = &options.bin {
        packages.retain(|package| package.targets.iter().any(|it| it.is_bin() && it.name == *name));
        ensure!(
            packages.len() == 1,
            "--bin {name:?} must name one binary, and names {}",
            packages.len()
        );
    }
    ensure!(!packages.is_empty(), "the workspace has no binary");
    packages.into_iter().map(|package| workspace.problem(package, options.bin.as_deref())).collect()
}

fn write(
    workspace: &Workspace,
    problem: &Problem,
    request: &Request,
    progress: &Progress,
    path: Option<&Path>,
) -> Result<()> {
    let default = workspace.target().join("bundle").join(format!("{}.rs", problem.name));
    let (path, bundle) = (path.unwrap_or(&default), bundle::make(request)?);
    let mut facts = facts(&bundle, request.settings);
    facts.push(format!("made in {:.1} s", progress.elapsed().as_secs_f64()));
    progress.then(|| bundle.warnings.iter().for_each(|it| output::warning(it)));
    progress.step("running the cases");
    facts.push(match fixtures::run(workspace, problem, &bundle.executable)? {
        0 => "no fixtures to run".to_owned(),
        passed => format!("{} passed", text::count(passed, "case")),
    });
    let report = [facts.join(", ")]
        .iter()
        .chain(&bundle.crates.reasons)
        .cloned()
        .collect::<Vec<_>>()
        .join("\n  ");
    if path == Path::new("-") {
        std::io::Write::write_all(&mut std::io::stdout(), bundle.source.as_bytes())?;
        tell!("{}: {report}", problem.name);
    } else {
        ensure!(
            !is_users_source(workspace, path),
            "{} is a file of the workspace, not a bundle",
            text::short(path)
        );
        output::write_file(path, bundle.source.as_bytes())?;
        say!("{}: {report}", text::short(path));
    }
    Ok(())
}

/// A bundle's size, edition and so on, for the report.
fn facts(bundle: &Bundle, Settings { judge, .. }: &Settings) -> Vec<String> {
    let (size, release) = (bundle.source.len(), &bundle.rustc);
    let mut facts = vec![match judge.size_limit {
        Some(limit) => format!("{size} of {limit} bytes"),
        None => format!("{size} bytes"),
    }];
    match bundle.minified {
        Minified::Nothing => {}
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
    facts.push(match judge.name.is_empty() || release.starts_with(&judge.rustc) {
        true => format!("rustc {release}"),
        false => format!("rustc {release} ({} has {})", judge.name, judge.rustc),
    });
    facts
}

/// Whether a slip in `-o` would replace a manifest, a fixture, or a file of a crate's code.
fn is_users_source(workspace: &Workspace, path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let packages = workspace.metadata.packages.iter();
    let code = packages.flat_map(|it| &it.targets).map(|it| match it.src_path.parent() {
        Some(folder) if folder.ends_with("src") => folder.into(),
        _ => it.src_path.clone().into(),
    });
    let mut guarded =
        code.chain([workspace.fixtures("")]).filter_map(|it: PathBuf| it.canonicalize().ok());
    let is_bundle = std::fs::read(&path).is_ok_and(|old| old.starts_with(FIRST_WORDS.as_bytes()));
    !is_bundle && (path.ends_with("Cargo.toml") || guarded.any(|it| path.starts_with(it)))
}
