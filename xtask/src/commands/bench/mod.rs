//! `xtask bench`: measures whole processes' time and memory, beside a program that only reads the
//! input.

mod timing;

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use xtask_bundler::CargoConfig;
use xtask_runner::build::Profile;
use xtask_runner::judging::Jury;
use xtask_runner::problem::{Case, Catalog, Problem, Recipe, Role, Scope, Source};
use xtask_runner::process::{Program, Runner};
use xtask_runner::workspace::Workspace;
use xtask_support::text;

use self::timing::{Benchmark, Candidate, CandidateKind, Outcome};
use super::{building, bundle, output, pick};

/// Time solvers and their bundles against the cost of reading the input
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  cargo xtask bench gosu --size 3000 --size 9500 --shape random")]
pub struct Options {
    /// Problems or contests [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Time a generated input of this size [default: the largest generated test cases, else the largest file]
    #[arg(long = "size", value_name = "N")]
    sizes: Vec<u64>,
    /// The SHAPE argument for the generator, which picks a kind of input
    #[arg(long, requires = "sizes")]
    shape: Option<String>,
    /// Time the solver on these input files
    #[arg(long = "input", value_name = "FILE", num_args = 1..)]
    inputs: Vec<PathBuf>,
    /// Also time this program, which reads standard input
    #[arg(long, value_name = "PROGRAM")]
    against: Vec<PathBuf>,
    /// How many times to run each program; fewer if the runs take over a second in all
    #[arg(long, value_name = "N", default_value = "51")]
    runs: std::num::NonZeroUsize,
}

/// The "read floor": a program that only reads its input. No solver can be faster.
const READ_FLOOR_SOURCE: &str = "fn main() {
    let mut buffer = [0; 1 << 16];
    while let Ok(1..) = std::io::Read::read(&mut std::io::stdin(), &mut buffer) {}
}";

/// Returns whether every solver and bundle could be timed.
pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let mut runner = Runner::new()?;
    let read_floor = compile_read_floor(workspace, &runner)?;
    let mut passed = true;
    for problem in &pick::problems(&Catalog::of(workspace), &options.problems)? {
        passed &= bench_problem(workspace, problem, &read_floor, &mut runner, options)?;
    }
    Ok(passed)
}

fn bench_problem(
    workspace: &Workspace,
    problem: &Problem,
    read_floor: &Path,
    runner: &mut Runner,
    options: &Options,
) -> Result<bool> {
    output::problem_warnings(problem, &problem.warnings);
    let cases = choose_cases(problem, options)?;
    if let Some(reason) = why_not_timed(problem, &cases)? {
        output::warning(&format!("{} has no case to time: {reason}", problem.name));
        // That is a failure only if the user has named the problem.
        return Ok(options.problems.is_empty());
    }

    let jury = building::jury_with_reference(workspace, problem, &cases)?;
    let solver = building::builder(workspace).solver(problem, Profile::Release)?;
    let mut candidates = vec![
        Candidate::new("read floor", Program::at(read_floor), CandidateKind::ReadFloor),
        Candidate::new("solver", solver, CandidateKind::Solver),
    ];
    let submission = bundle::compile_submission(workspace, problem, Profile::Release)
        .map_err(anyhow::Error::from);
    match &submission {
        Ok(executable) => {
            let program = Program::at(executable.path());
            candidates.push(Candidate::new("bundle", program, CandidateKind::Solver));
        }
        Err(error) => output::error(error),
    }
    candidates.extend(rivals(&jury, &options.against)?);

    let mut passed = submission.is_ok();
    for case in &cases {
        let mut benchmark = Benchmark::prepare(runner, &jury, case)?;
        outln!("{} {} ({} bytes)", problem.name, case.name, benchmark.input.metadata()?.len());
        let outcomes = benchmark.run(&candidates, options.runs.get())?;
        passed &= solvers_were_timed(&candidates, &outcomes);
        print_outcomes(&candidates, outcomes);
    }
    Ok(passed)
}

fn why_not_timed(problem: &Problem, cases: &[Case]) -> Result<Option<&'static str>> {
    if problem.is_interactive()? {
        return Ok(Some("it is interactive; `xtask test --verbose` shows each case's time"));
    }
    if problem.table.passes > 1 {
        return Ok(Some("it has several passes; `xtask test --verbose` shows each case's time"));
    }
    if cases.is_empty() {
        return Ok(Some("add a test case, or pass --input or --size"));
    }
    Ok(None)
}

fn compile_read_floor(workspace: &Workspace, runner: &Runner) -> Result<PathBuf> {
    let source = runner.path("floor.rs");
    let program = runner.path("floor").with_extension(EXE_EXTENSION);
    fs::write(&source, READ_FLOOR_SOURCE)?;

    let mut rustc = Command::new(CargoConfig::of(workspace.root())?.rustc());
    rustc.current_dir(workspace.root()).arg("-O").arg(source).arg("-o").arg(&program);
    log::debug!("running {rustc:?}");
    let status = rustc.status().context("cannot run rustc")?;
    ensure!(
        status.success(),
        "cannot compile the read floor, a small program that only reads the input; check that rustc works"
    );
    Ok(program)
}

/// The inputs on the command line, or else the problem's largest cases.
fn choose_cases(problem: &Problem, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for &size in &options.sizes {
        cases.push(Case::generated(Recipe { seed: 1, size, shape: options.shape.clone() }));
    }
    for path in &options.inputs {
        ensure!(path.exists(), "cannot find {}, which --input names", path.display());
        cases.push(Case::of_file(path));
    }
    if cases.is_empty() { largest_cases(problem) } else { Ok(cases) }
}

fn largest_cases(problem: &Problem) -> Result<Vec<Case>> {
    let mut cases = problem.suite()?.cases;
    cases.retain(|case| case.scope == Scope::Judged);
    if let Some(largest) = cases.iter().map(CaseSize::of).max() {
        cases.retain(|case| CaseSize::of(case) == largest);
    }
    Ok(cases)
}

/// Orders cases by size. Any generated case counts as larger than any stored one.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum CaseSize {
    Unknown,
    /// The path breaks ties, so that only one stored case is the largest.
    Stored {
        bytes: u64,
        path: PathBuf,
    },
    Generated {
        size: u64,
    },
}

impl CaseSize {
    fn of(case: &Case) -> Self {
        match &case.source {
            Source::Generated(recipe) => Self::Generated { size: recipe.size },
            Source::Stored { input, .. } => match input.metadata() {
                Ok(metadata) => Self::Stored { bytes: metadata.len(), path: input.clone() },
                Err(_) => Self::Unknown,
            },
            Source::Inline { input, .. } => {
                Self::Stored { bytes: input.len() as u64, path: PathBuf::from(&case.name) }
            }
            Source::Broken(_) => Self::Unknown,
        }
    }
}

/// The reference, if there is one that compiles, and the programs of `--against`.
fn rivals(jury: &Jury, paths: &[PathBuf]) -> Result<Vec<Candidate>> {
    let mut rivals = Vec::new();
    if let Ok(reference) = jury.program(Role::Reference) {
        rivals.push(Candidate::new("reference", reference.clone(), CandidateKind::Rival));
    }
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let executable = path.canonicalize().with_context(|| {
            format!("cannot find {} (--against takes the path of a program)", path.display())
        })?;
        rivals.push(Candidate::new(&name, Program::at(executable), CandidateKind::Rival));
    }
    Ok(rivals)
}

fn solvers_were_timed(candidates: &[Candidate], outcomes: &[Outcome]) -> bool {
    candidates.iter().zip(outcomes).all(|(candidate, outcome)| {
        candidate.kind != CandidateKind::Solver || matches!(outcome, Outcome::Timed(_))
    })
}

/// Prints each median time, also as a multiple of the first one, which is the read floor's.
fn print_outcomes(candidates: &[Candidate], outcomes: Vec<Outcome>) {
    let mut first_median_ms = None;
    for (candidate, outcome) in candidates.iter().zip(outcomes) {
        let name = &candidate.name;
        match outcome {
            Outcome::Failed(reason) => outln!("  {name:16} {}", reason.replace('\n', ": ")),
            Outcome::Timed(mut usages) => {
                usages.sort_by_key(|usage| usage.wall);
                let count = usages.len();
                let median_ms = usages[count / 2].wall.as_secs_f64() * 1000.0;
                let ratio = median_ms / *first_median_ms.get_or_insert(median_ms);
                let peak = text::mebibytes(usages.iter().filter_map(|usage| usage.memory).max());
                outln!("  {name:16} {median_ms:9.2} ms {ratio:8.2}× {peak:>10}  median of {count}");
            }
        }
    }
}
