//! `xtask stress`: the solver against the reference on generated inputs, smallest first.

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::cargo::{Build, Profile};
use crate::judging::jury::{CHECKER, GENERATOR, REFERENCE};
use crate::judging::{self, Case, Fault, Jury, Recipe, Solver, Verdict};
use crate::process::Runner;
use crate::workspace::Workspace;
use crate::{output, text};

/// Compare a solver with its reference on generated inputs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask stress gosu --count 2000 --max-size 70")]
pub struct Options {
    problem: String,
    /// Picks the inputs
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The last and largest SIZE for the generator; the first is 1
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..))]
    max_size: u32,
    /// How many inputs run at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
    /// Build with overflow checks and debug assertions
    #[arg(long)]
    debug: bool,
}

/// How many seeds a size gets before shrinking takes it for sound.
const SEEDS_PER_SIZE: u32 = 100;
/// Shrinking tries every size up to this one, and bisects above it.
const EVERY_SIZE_UP_TO: u64 = 32;

struct Failure {
    recipe: Recipe,
    fault: Fault,
    /// The input, the answer and the solver's output, unless the tests themselves failed.
    texts: Option<[Vec<u8>; 3]>,
}

struct Stress<'a> {
    jury: Jury<'a>,
    solver: Solver<'a>,
    first_seed: u64,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(options.jobs.map_or(0, usize::from))
        .build_global()?;
    let problem = &workspace.problem(workspace.package(&options.problem)?, None)?;
    problem.ensure_testable()?;
    let helpers =
        &Build::helpers(workspace, &[GENERATOR, REFERENCE, CHECKER].map(|role| (problem, role)))?;
    let jury = Jury { problem, helpers };
    jury.program(GENERATOR)
        .and(jury.program(REFERENCE))
        .context("stress needs a generator and a reference")?;
    let build = Build::solvers(workspace, &[problem], Profile::checked_if(options.debug))?;
    let solver = Solver { program: &build.executable(problem.binary)?, is_submission: false };
    // Neighbouring values of --seed share no input.
    let stress = Stress { jury, solver, first_seed: options.seed.wrapping_mul(1_000_000) };

    let Options { seed, count, max_size, .. } = *options;
    let size = |round: u32| (u64::from(round + 1) * u64::from(max_size)).div_ceil(count.into());
    let Some(failure) = stress.first_failure(count, size) else {
        let inputs = text::count(count as usize, "input");
        say!(
            "{:4} {}: {inputs} of size up to {max_size}, seed {seed}",
            Verdict::Accepted.styled(),
            problem.name
        );
        return Ok(true);
    };
    report(&stress.shrink(failure), problem.name, &problem.fixtures)?;
    let debug = if options.debug { " --debug" } else { "" };
    say!(
        "repeat with: cargo xtask stress {} --seed {seed} --count {count} --max-size {max_size}{debug}",
        problem.name
    );
    Ok(false)
}

impl Stress<'_> {
    /// The failure of the earliest round, however the threads take turns.
    fn first_failure(&self, rounds: u32, size: impl Fn(u32) -> u64 + Sync) -> Option<Failure> {
        let progress = output::progress(rounds as usize);
        let recipe = |round| Recipe {
            seed: self.first_seed.wrapping_add(u64::from(round)),
            size: size(round),
            shape: None,
        };
        (0..rounds).into_par_iter().by_exponential_blocks().find_map_first(|round| {
            progress.inc(1);
            self.attempt(recipe(round))
        })
    }

    fn attempt(&self, recipe: Recipe) -> Option<Failure> {
        let result = Runner::with(|runner| {
            let trial =
                judging::judge(runner, &self.jury, self.solver, &Case::generated(recipe.clone()))?;
            let Some(fault) = trial.fault else { return Ok(None) };
            let texts = [
                output::read_file(&trial.input)?,
                trial.answer,
                output::read_file(&trial.run.stdout)?,
            ];
            Ok(Some((fault, Some(texts))))
        });
        let (fault, texts) = result.unwrap_or_else(|error| Some((error.into(), None)))?;
        Some(Failure { recipe, fault, texts })
    }

    fn shrink(&self, mut failure: Failure) -> Failure {
        // Each try at a solver that is merely too slow takes most of the time limit.
        let seeds = if failure.fault.verdict == Verdict::TimeLimit { 2 } else { SEEDS_PER_SIZE };
        let mut sound = 0;
        while failure.texts.is_some() && sound + 1 < failure.recipe.size {
            let size = if sound < EVERY_SIZE_UP_TO {
                sound + 1
            } else {
                sound.midpoint(failure.recipe.size)
            };
            match self.first_failure(seeds, |_| size) {
                Some(smaller) if smaller.texts.is_some() => failure = smaller,
                _ => sound = size,
            }
        }
        failure
    }
}

fn report(failure: &Failure, problem: &str, fixtures: &Path) -> Result<()> {
    let Failure { recipe: Recipe { seed, size, .. }, fault, texts } = failure;
    say!(
        "{:4} {problem}: size {size}, generator seed {seed}: {}",
        fault.verdict.styled(),
        fault.detail
    );
    let Some(texts) = texts else { return Ok(()) };
    for (label, text) in ["input", "reference", "solver"].iter().zip(texts) {
        say!("{label}:\n{}", text::indent(&text::excerpt(text, 24)));
    }

    let is_free = |path: &Path, text: &Vec<u8>| {
        !path.exists() || std::fs::read(path).is_ok_and(|old| old == *text)
    };
    for copy in 1.. {
        let suffix = if copy == 1 { String::new() } else { format!("-{copy}") };
        let files =
            ["in", "out"].map(|kind| fixtures.join(format!("stress-{seed}-{size}{suffix}.{kind}")));
        if files.iter().zip(texts).all(|(path, text)| is_free(path, text)) {
            files.iter().zip(texts).try_for_each(|(path, text)| output::write_file(path, text))?;
            say!("saved as {} and its .out", text::short(&files[0]));
            break;
        }
    }
    Ok(())
}
