//! `xtask bench`: whole-process time and memory, beside a program that only reads the input.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::bundle;
use crate::cargo::{Build, Profile};
use crate::judging::jury::{GENERATOR, HELPER_LIMITS, REFERENCE};
use crate::judging::{Case, Fault, Jury, Recipe, Source, cases};
use crate::process::{Ending, Limits, Runner, Usage};
use crate::workspace::{Problem, Workspace};
use crate::{output, text};

/// Time solvers and their bundles against the cost of reading the input
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask bench gosu --size 3000 --size 9500 --shape random")]
pub struct Options {
    /// [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Time a generated input of this size [default: the largest generated cases, else the largest file]
    #[arg(long = "size", value_name = "N")]
    sizes: Vec<u64>,
    /// The shape of those inputs
    #[arg(long, requires = "sizes")]
    shape: Option<String>,
    /// Time these files
    #[arg(long = "input", value_name = "FILE", num_args = 1..)]
    inputs: Vec<PathBuf>,
    /// Also time this program, which reads standard input
    #[arg(long, value_name = "PROGRAM")]
    against: Vec<PathBuf>,
    /// How many turns each program gets, unless they take over a second in all
    #[arg(long, value_name = "N", default_value = "51")]
    runs: std::num::NonZeroUsize,
}

const READ_FLOOR: &str = "fn main() {
    let mut buffer = [0; 1 << 16];
    while let Ok(1..) = std::io::Read::read(&mut std::io::stdin(), &mut buffer) {}
}";

struct Contestant {
    name: String,
    program: PathBuf,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let mut runner = Runner::new()?;
    let floor = compile_floor(workspace, &runner)?;
    let mut passed = true;
    for problem in &workspace.problems(&options.problems)? {
        let cases = choose_cases(problem, options)?;
        if cases.is_empty() || problem.table.interactive {
            output::warning(&format!("{} has no case to time", problem.name));
            passed &= options.problems.is_empty();
            continue;
        }
        let helpers = &Build::helpers(workspace, &[(problem, GENERATOR), (problem, REFERENCE)])?;
        let jury = Jury { problem, helpers };
        let solver =
            Build::solvers(workspace, &[problem], Profile::Release)?.executable(problem.binary)?;
        let submission =
            bundle::submission(workspace, problem, Profile::Release).inspect_err(output::error);
        passed &= submission.is_ok();

        let mut programs =
            vec![("read floor".to_owned(), floor.clone()), ("solver".to_owned(), solver)];
        programs.extend(submission.iter().map(|it| ("bundle".to_owned(), it.executable.clone())));
        programs.extend(jury.program(REFERENCE).map(|program| ("reference".to_owned(), program)));
        for program in &options.against {
            let name = program.file_name().unwrap_or_default().to_string_lossy().into_owned();
            programs.push((
                name,
                program
                    .canonicalize()
                    .with_context(|| format!("cannot find {}", program.display()))?,
            ));
        }
        let contestants: Vec<_> =
            programs.into_iter().map(|(name, program)| Contestant { name, program }).collect();
        for case in &cases {
            let input = jury.input(&mut runner, case)?;
            say!("{} {} ({} bytes)", problem.name, case.name, input.metadata()?.len());
            let results = race(&mut runner, &contestants, &input, options.runs.get())?;
            passed &= results[1].is_ok();
            print(&contestants, results);
        }
    }
    Ok(passed)
}

fn compile_floor(workspace: &Workspace, runner: &Runner) -> Result<PathBuf> {
    let (source, program) = (
        runner.file("floor.rs"),
        runner.file("floor").with_extension(std::env::consts::EXE_EXTENSION),
    );
    std::fs::write(&source, READ_FLOOR)?;
    let mut rustc = Command::new(crate::cargo_config::CargoConfig::of(workspace.root())?.rustc());
    let status =
        rustc.current_dir(workspace.root()).arg("-O").arg(source).arg("-o").arg(&program).status();
    ensure!(status.context("cannot run rustc")?.success(), "cannot compile the read floor");
    Ok(program)
}

fn choose_cases(problem: &Problem, options: &Options) -> Result<Vec<Case>> {
    let generated =
        |&size: &u64| Case::generated(Recipe { seed: 1, size, shape: options.shape.clone() });
    let file =
        |path: &PathBuf| Case { name: text::short(path), source: Source::File(path.clone()) };
    let mut cases: Vec<Case> =
        options.sizes.iter().map(generated).chain(options.inputs.iter().map(file)).collect();
    if cases.is_empty() {
        // Any generated case outranks any file.
        let rank = |case: &Case| match &case.source {
            Source::Generated(recipe) => (Some(recipe.size), None),
            Source::File(path) => (None, path.metadata().ok().map(|it| (it.len(), path.clone()))),
        };
        cases = cases::find(&problem.fixtures)?;
        cases.retain(Case::binds_submission);
        let top = cases.iter().map(rank).max();
        cases.retain(|case| Some(rank(case)) == top);
    }
    Ok(cases)
}

/// Each contestant's runs, or why it did not finish.
fn race(
    runner: &mut Runner,
    contestants: &[Contestant],
    input: &Path,
    runs: usize,
) -> Result<Vec<Result<Vec<Usage>, String>>> {
    let limits = Limits { time: Duration::from_secs(12), ..HELPER_LIMITS };
    let mut results = vec![Ok(Vec::<Usage>::new()); contestants.len()];
    for round in 0..runs {
        for (contestant, result) in contestants.iter().zip(&mut results) {
            let Ok(usages) = result else { continue };
            if round > 0
                && usages.iter().map(|usage| usage.wall).sum::<Duration>() > Duration::from_secs(1)
            {
                continue;
            }
            let run = runner.run(&contestant.program, &[], Some(input), "output", limits)?;
            match run.ending {
                Ending::Exited(0) => usages.push(run.usage),
                _ => *result = Err(Fault::of_ending(&run, limits).detail.replace('\n', ": ")),
            }
        }
    }
    Ok(results)
}

fn print(contestants: &[Contestant], results: Vec<Result<Vec<Usage>, String>>) {
    let mut floor = None;
    for (Contestant { name, .. }, result) in contestants.iter().zip(results) {
        match result {
            Err(reason) => say!("  {name:16} did not finish: {reason}"),
            Ok(mut usages) => {
                usages.sort_by_key(|usage| usage.wall);
                let median = usages[usages.len() / 2].wall.as_secs_f64() * 1000.0;
                let ratio = median / *floor.get_or_insert(median);
                let peak = text::mebibytes(usages.iter().filter_map(|usage| usage.memory).max());
                say!(
                    "  {name:16} {median:9.2} ms {ratio:8.2}× {peak:>10}  median of {}",
                    usages.len()
                );
            }
        }
    }
}
