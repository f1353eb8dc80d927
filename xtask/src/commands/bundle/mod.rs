//! `xtask bundle`: makes each file, runs it on its cases, and only then writes it.

mod fixtures;
mod guard;
mod progress;
mod settings;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::progress::Progress;
use self::settings::Overrides;
use crate::build::Profile;
use crate::bundle::{self, Binary, Bundle, Minified, Observer, Request, Settings};
use crate::problem::{Catalog, Listing, Problem};
use crate::workspace::Workspace;
use crate::{disk, files, output, text};

/// Make one source file to paste into a judge
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask bundle gosu\n  cargo xtask bundle --manifest-path ../contest/Cargo.toml --bin a --judge codeforces -o -\n  cargo xtask bundle gosu --why Rows::read"
)]
pub struct Options {
    /// A problem or a package [default: every problem, else every binary package]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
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
    let names: Vec<&str> = problems.iter().map(|problem| problem.name.as_str()).collect();
    for (flag, is_given) in [("-o", options.output.is_some()), ("--why", options.why.is_some())] {
        ensure!(
            !is_given || names.len() == 1,
            "{flag} takes one bundle; name one of {}",
            names.join(", ")
        );
    }
    let mut passed = true;
    for problem in &problems {
        super::warn_of_slips(problem);
        let (settings, progress) =
            (options.overrides.settings(problem)?, Progress::new(&problem.name));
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
        match result.with_context(|| format!("cannot bundle {}", problem.name)) {
            Err(error) if disk::is_outage(&error) => return Err(error),
            result => passed &= result.inspect_err(output::error).is_ok(),
        }
    }
    Ok(passed)
}

/// The problem's bundle as its judge table describes it, compiled but not yet run.
pub fn submission(workspace: &Workspace, problem: &Problem, profile: Profile) -> Result<Bundle> {
    let (settings, progress) =
        (Overrides::default().settings(problem)?, Progress::new(&problem.name));
    let request = request(workspace, problem, &settings, &progress);
    make(workspace, &Request { is_checked: profile == Profile::Checked, ..request }, &progress)
}

fn make(workspace: &Workspace, request: &Request, progress: &Progress) -> Result<Bundle> {
    bundle::make(request).or_else(|error| {
        super::workshop(workspace)
            .ensure_disk_is_sound(&format!("{}{error:#}", progress.cargos_words()))?;
        Err(error)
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
        package: &problem.package,
        target: &problem.binary,
    };
    let stack = problem.table.limits().stack;
    Request { name: &problem.name, binary, settings, is_checked: false, stack, observer }
}

fn select(workspace: &Workspace, options: &Options) -> Result<Vec<Problem>> {
    let catalog = Catalog::of(workspace);
    let mut listings: Vec<&Listing> = Vec::new();
    for name in &options.problems {
        listings.extend(catalog.find(name)?);
    }
    if let (true, Some(package)) = (listings.is_empty(), workspace.named_package()) {
        listings = catalog.of_package(&package.name);
    }
    if let Some(name) = &options.bin {
        let mut named = catalog.binaries_named(name);
        named.retain(|it| {
            listings.is_empty() || listings.iter().any(|chosen| chosen.package.id == it.package.id)
        });
        ensure!(named.len() == 1, "--bin {name:?} must name one binary, and names {}", named.len());
        listings = named;
    }
    if listings.is_empty() {
        listings = catalog.problems();
    }
    if listings.is_empty() {
        listings = workspace
            .metadata
            .packages
            .iter()
            .flat_map(|it| catalog.of_package(&it.name))
            .collect();
    }
    ensure!(!listings.is_empty(), "the workspace has no binary");
    let load = |listing: &Listing| {
        let mut problem = listing.load()?;
        problem.name = options.bin.clone().unwrap_or(problem.name);
        problem.table = options.overrides.table(&problem.table)?;
        Ok(problem)
    };
    listings.into_iter().map(load).collect()
}

fn write(
    workspace: &Workspace,
    problem: &Problem,
    request: &Request,
    progress: &Progress,
    path: Option<&Path>,
) -> Result<()> {
    let default = workspace.target().join("bundle").join(format!("{}.rs", problem.name));
    let (path, bundle) = (path.unwrap_or(&default), make(workspace, request, progress)?);
    let mut facts = facts(&bundle, request.settings);
    facts.push(format!("made in {:.1} s", progress.elapsed().as_secs_f64()));
    progress.then(|| bundle.warnings.iter().for_each(|it| output::warning(it)));
    progress.step("running the cases");
    facts.push(fixtures::run(workspace, problem, &bundle.executable)?);
    let report = [&[facts.join(", ")], &bundle.crates.reasons[..]].concat().join("\n  ");
    if ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|it| path == Path::new(it)) {
        std::io::Write::write_all(&mut std::io::stdout(), bundle.source.as_bytes())?;
        tell!("{}: {report}", problem.name);
        return Ok(());
    }
    guard::ensure_replaceable(workspace, path, &bundle.files)?;
    files::write(path, bundle.source.as_bytes())?;
    say!("{}: {report}", text::short(path));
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
