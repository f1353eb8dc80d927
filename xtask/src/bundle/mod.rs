//! `xtask bundle`: a binary and its dependencies as one source file.
//!
//! Each step takes a text and returns one: `load`, `editions`, `link`, `prune`, `minify`.
//! `assemble` orders them, and nothing is written until `verify` has passed.

mod assemble;
mod cfg;
mod crates;
mod editions;
mod licence;
mod link;
mod load;
mod minify;
mod prune;
mod reach;
mod render;
mod rustc;
mod settings;
mod syntax;
mod verify;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempDir;

use self::crates::Crates;
use self::render::Layout;
use self::rustc::Rustc;
use self::settings::{Overrides, Settings};
use self::syntax::{Sources, SyntaxError};
use crate::cargo::{self, Profile};
use crate::output;
use crate::workspace::{Problem, Workspace};

/// The macros of the standard library's prelude that programs are likely to call.
const STD_MACROS: &str = "assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert \
    debug_assert_eq debug_assert_ne env eprint eprintln file format format_args is_x86_feature_detected \
    line matches module_path option_env panic print println stringify thread_local todo unimplemented \
    unreachable vec write writeln";

fn is_std_macro(name: &str) -> bool {
    STD_MACROS.split(' ').any(|it| it == name)
}

/// How every bundle starts, and so how one is told from a file that must not be replaced.
const FIRST_WORDS: &str = "// rustc --edition ";

/// Make one source file to paste into a judge
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask bundle gosu\n  cargo xtask bundle --manifest-path ../contest/Cargo.toml --bin a --judge codeforces -o -"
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
    #[command(flatten)]
    overrides: Overrides,
}

/// A bundle that has compiled, and the program that it compiled to.
pub struct Submission {
    pub executable: PathBuf,
    source: String,
    /// Its size, edition and so on, for the report.
    facts: Vec<String>,
    _folder: TempDir,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let problems = select(workspace, options)?;
    let names: Vec<&str> = problems.iter().map(|problem| problem.name).collect();
    ensure!(
        options.output.is_none() || names.len() == 1,
        "-o takes one bundle; name one of {}",
        names.join(", ")
    );
    let mut passed = true;
    for problem in &problems {
        let settings = Settings::new(problem, &options.overrides)?;
        let default = workspace.target().join("bundle").join(format!("{}.rs", problem.name));
        let result =
            bundle(workspace, problem, &settings, options.output.as_deref().unwrap_or(&default));
        passed &= result
            .with_context(|| format!("cannot bundle {}", problem.name))
            .inspect_err(output::error)
            .is_ok();
    }
    Ok(passed)
}

/// The problem's bundle as its judge table describes it, compiled but not yet run.
pub fn submission(
    workspace: &Workspace,
    problem: &Problem,
    profile: Profile,
) -> Result<Submission> {
    make(workspace, problem, &Settings::new(problem, &Overrides::default())?, profile)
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

fn bundle(
    workspace: &Workspace,
    problem: &Problem,
    settings: &Settings,
    path: &Path,
) -> Result<()> {
    let started = Instant::now();
    let Submission { executable, source, mut facts, _folder } =
        make(workspace, problem, settings, Profile::Release)?;
    facts.push(format!("made in {:.1} s", started.elapsed().as_secs_f64()));
    facts.push(match verify::run_fixtures(workspace, problem, &executable)? {
        0 => "no fixtures to run".to_owned(),
        passed => format!("{} passed", output::count(passed, "case")),
    });
    if path == Path::new("-") {
        std::io::Write::write_all(&mut std::io::stdout(), source.as_bytes())?;
        tell!("{}: {}", problem.name, facts.join(", "));
    } else {
        ensure!(
            !is_users_source(workspace, path),
            "{} is a file of the workspace, not a bundle",
            output::short(path)
        );
        output::write_file(path, source.as_bytes())?;
        say!("{}: {}", output::short(path), facts.join(", "));
    }
    Ok(())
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

fn make(
    workspace: &Workspace,
    problem: &Problem,
    settings: &Settings,
    profile: Profile,
) -> Result<Submission> {
    let own_rustc = Rustc::new(cargo::rustc(), workspace.root());
    let judges_rustc =
        Rustc::new(settings.rustc.clone().unwrap_or_else(cargo::rustc), workspace.root());
    let (host, release) = (own_rustc.about("host")?, judges_rustc.about("release")?);
    let crates = &Crates::discover(workspace, problem, settings, &host)?;
    let mut sources = Sources::default();
    let assembly = assemble::assemble(crates, settings, &own_rustc, &mut sources);
    let assembly = &assembly.map_err(|error| match error.downcast_ref::<SyntaxError>() {
        Some(syntax) => {
            anyhow!(sources.point_at(syntax.origin, &format!("cannot parse this: {syntax}")))
        }
        None => error,
    })?;

    let layout = Layout { name: problem.name, assembly, settings, crates, sources: &sources };
    let excluded: Vec<_> = assembly.excluded.iter().map(|&id| &crates[id]).collect();
    let libraries = crates::libraries_for(workspace, problem, settings, &host, &excluded)?;
    let folder = tempfile::tempdir()?;
    let executable =
        folder.path().join("submission").with_extension(std::env::consts::EXE_EXTENSION);
    let (file, is_minified) =
        verify::compile(&layout, &judges_rustc.libraries(&libraries), profile, &executable)?;

    let judge = &settings.judge;
    let mut facts = vec![match judge.size_limit {
        Some(limit) => format!("{} of {limit} bytes", file.len()),
        None => format!("{} bytes", file.len()),
    }];
    facts.extend(
        is_minified
            .then(|| if settings.minify { "minified" } else { "libraries minified" }.to_owned()),
    );
    facts.push(format!("edition {}", assembly.edition));
    facts.extend(
        excluded
            .iter()
            .map(|it| format!("needs the judge's {} {}", it.package.name, it.package.version)),
    );
    facts.push(match judge.name.is_empty() || release.starts_with(&judge.rustc) {
        true => format!("rustc {release}"),
        false => format!("rustc {release} ({} has {})", judge.name, judge.rustc),
    });
    Ok(Submission { executable, source: file.to_string(), facts, _folder: folder })
}
