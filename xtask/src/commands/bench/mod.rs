//! `xtask bench`: whole-process time and memory, beside a program that only reads the input.

mod race;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use xtask_runner::build::Profile;
use xtask_runner::problem::{Case, Catalog, Problem, Recipe, Role, Scope, Source};
use xtask_runner::process::{Program, Runner};
use xtask_runner::workspace::Workspace;
use xtask_support::text;

use self::race::{Contestant, Outcome, Race, Standing};
use super::shared::{self, builder, jury_for};
use super::{bundle, output, pick};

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

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    let mut runner = Runner::new()?;
    let floor = compile_floor(workspace, &runner)?;
    let mut passed = true;
    for problem in &pick::problems(&Catalog::of(workspace), &options.problems)? {
        shared::print_warnings(problem, &problem.warnings);
        let cases = choose_cases(problem, options)?;
        // The reference is timed too, and only a case that may need it gets it built.
        let unanswered = Case::of_file(Path::new(""));
        let jury = jury_for(workspace, problem, &[&cases[..], &[unanswered]].concat())?;
        if cases.is_empty() || problem.is_interactive()? || problem.table.passes > 1 {
            output::warning(&format!("{} has no case to time", problem.name));
            passed &= options.problems.is_empty();
            continue;
        }
        let solver = builder(workspace).solver(problem, Profile::Release)?;
        let submission = bundle::submission(workspace, problem, Profile::Release)
            .map_err(anyhow::Error::from)
            .inspect_err(output::error);
        passed &= submission.is_ok();

        let entrant =
            |name: &str, program, standing| Contestant { name: name.to_owned(), program, standing };
        let mut contestants = vec![
            entrant("read floor", Program::at(&floor), Standing::Floor),
            entrant("solver", solver, Standing::Ours),
        ];
        contestants.extend(
            submission.iter().map(|it| entrant("bundle", Program::at(it.path()), Standing::Ours)),
        );
        contestants.extend(
            jury.program(Role::Reference)
                .map(|it| entrant("reference", it.clone(), Standing::Guest)),
        );
        for path in &options.against {
            let program =
                path.canonicalize().with_context(|| format!("cannot find {}", path.display()))?;
            contestants.push(entrant(
                &path.file_name().unwrap_or_default().to_string_lossy(),
                Program::at(program),
                Standing::Guest,
            ));
        }
        for case in &cases {
            let mut race = Race::prepare(&mut runner, &jury, case)?;
            outln!("{} {} ({} bytes)", problem.name, case.name, race.input.metadata()?.len());
            let results = race.run(&contestants, options.runs.get())?;
            passed &= contestants.iter().zip(&results).all(|(contestant, outcome)| {
                contestant.standing != Standing::Ours || matches!(outcome, Outcome::Timed(_))
            });
            print(&contestants, results);
        }
    }
    Ok(passed)
}

fn compile_floor(workspace: &Workspace, runner: &Runner) -> Result<PathBuf> {
    let (source, program) = (
        runner.path("floor.rs"),
        runner.path("floor").with_extension(std::env::consts::EXE_EXTENSION),
    );
    std::fs::write(&source, READ_FLOOR)?;
    let mut rustc = Command::new(xtask_bundler::CargoConfig::of(workspace.root())?.rustc());
    rustc.current_dir(workspace.root()).arg("-O").arg(source).arg("-o").arg(&program);
    log::debug!("running {rustc:?}");
    let status = rustc.status();
    ensure!(status.context("cannot run rustc")?.success(), "cannot compile the read floor");
    Ok(program)
}

fn choose_cases(problem: &Problem, options: &Options) -> Result<Vec<Case>> {
    let generated =
        |&size: &u64| Case::generated(Recipe { seed: 1, size, shape: options.shape.clone() });
    let mut cases: Vec<Case> = options
        .sizes
        .iter()
        .map(generated)
        .chain(options.inputs.iter().map(|it| Case::of_file(it)))
        .collect();
    if cases.is_empty() {
        // Any generated case outranks any file.
        let rank = |case: &Case| match &case.source {
            Source::Generated(recipe) => (Some(recipe.size), None),
            Source::Stored { input, .. } => {
                (None, input.metadata().ok().map(|it| (it.len(), input.clone())))
            }
            Source::Inline { input, .. } => {
                (None, Some((input.len() as u64, case.name.clone().into())))
            }
            Source::Broken(_) => (None, None),
        };
        cases = problem.suite()?.cases;
        cases.retain(|case| case.scope == Scope::Judged);
        let top = cases.iter().map(rank).max();
        cases.retain(|case| Some(rank(case)) == top);
    }
    Ok(cases)
}

fn print(contestants: &[Contestant], results: Vec<Outcome>) {
    let mut floor = None;
    for (Contestant { name, .. }, result) in contestants.iter().zip(results) {
        match result {
            Outcome::Failed(reason) => outln!("  {name:16} {}", reason.replace('\n', ": ")),
            Outcome::Timed(mut usages) => {
                usages.sort_by_key(|usage| usage.wall);
                let median = usages[usages.len() / 2].wall.as_secs_f64() * 1000.0;
                let ratio = median / *floor.get_or_insert(median);
                let peak = text::mebibytes(usages.iter().filter_map(|usage| usage.memory).max());
                outln!(
                    "  {name:16} {median:9.2} ms {ratio:8.2}× {peak:>10}  median of {}",
                    usages.len()
                );
            }
        }
    }
}
