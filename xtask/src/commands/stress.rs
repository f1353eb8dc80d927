//! `xtask stress`: the solver on generated inputs, smallest first.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use xtask_runner::build::Profile;
use xtask_runner::isolation::Suspect;
use xtask_runner::judging::{
    Award, Event, HELPER_LIMITS, Jury, Ruling, Solver, Verdict, output_of,
};
use xtask_runner::problem::{
    Case, Catalog, Compare, JudgeTable, Problem, Recipe, ReferenceAnswers, Role,
};
use xtask_runner::process::{Invocation, Limits, Runner};
use xtask_runner::workspace::Workspace;
use xtask_support::{files, text};

use super::excerpts::{self, Screen};
use super::{failing_test, pick, starting_points};
use crate::commands::output;
use crate::commands::shared;
use crate::commands::shared::styled;

/// Judge a solver on generated inputs; with only a generator, look for crashes and slow inputs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask stress gosu --count 2000 --max-size 70")]
pub struct Options {
    /// [default: the one whose folder this is]
    problem: Option<String>,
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
    /// Build with overflow checks and debug assertions, and show backtraces
    #[arg(long)]
    debug: bool,
    /// Show the failure's texts whole
    #[arg(long, short)]
    verbose: bool,
}

/// How many seeds shrinking tries at one size before it concludes that the size does not fail.
const SEEDS_PER_SIZE: u32 = 100;
/// Shrinking tries every size up to this one, and bisects above it.
const EVERY_SIZE_UP_TO: u64 = 32;
/// Each run of a slow solver takes most of its time limit, so a TLE gets less time than other failures.
const TIME_TO_SHRINK_TLE: Duration = Duration::from_secs(10);
const TIME_TO_SHRINK: Duration = Duration::from_secs(60);
const TIME_TO_ISOLATE: Duration = Duration::from_secs(20);
/// How long the reference gets for the answer to an input that the solver is too slow for.
const TIME_TO_ANSWER_TLE: Duration = Duration::from_secs(3);

struct Failure {
    recipe: Recipe,
    ruling: Ruling,
    /// `None` if the solver did not get to run.
    evidence: Option<Evidence>,
}

impl Failure {
    fn blames_solver(&self) -> bool {
        self.ruling.verdict != Verdict::BrokenTest
    }
}

struct Evidence {
    excerpts: String,
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
    suspect: Option<Suspect>,
}

struct Stress<'a> {
    jury: Jury<'a>,
    /// Takes the place of the problem's table where nothing can judge an answer.
    only_running: JudgeTable,
    /// The least size for which there is no answer, since there is no reference or it is too slow.
    unanswered_from: AtomicU64,
    solver: Solver<'a>,
    first_seed: u64,
    screen: Screen,
    /// The first note that came with a passing verdict, to be shown once at the end.
    note: OnceLock<String>,
    /// Whether any input has had a byte in it.
    has_input: AtomicBool,
    /// Whether any output has passed without being judged.
    has_unjudged: AtomicBool,
    /// Whether any output has passed with more than 0 from a helper, or with no score.
    has_points: AtomicBool,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    shared::use_jobs(options.jobs)?;
    let catalog = Catalog::of(workspace);
    let listing = pick::one_listing(&catalog, options.problem.as_deref())?;
    let problem = &listing.load()?;
    shared::print_warnings(problem, &problem.warnings);
    if let Some(reason) = problem.obstacle() {
        bail!(reason);
    }
    let any_case = Case::generated(Recipe { seed: 1, size: 1, shape: None });
    let jury = shared::jury_for(workspace, problem, &[any_case])?;
    ensure!(
        jury.has(Role::Generate),
        "stress needs a generator, {0}-generate; `xtask new {0} --stress` starts one",
        problem.name
    );
    let lacks_judge = jury.needs_answer(&problem.table) && !jury.has(Role::Reference);
    jury.ensure_built()?;
    let program =
        &shared::builder(workspace).solver(problem, Profile::checked_if(options.debug))?;
    let stress = Stress {
        jury,
        only_running: problem.table.only_running()?,
        unanswered_from: AtomicU64::new(if lacks_judge { 0 } else { u64::MAX }),
        solver: Solver { program, is_submission: false, wants_backtrace: options.debug },
        // Spread the seeds out, so that neighbouring values of `--seed` share no input.
        first_seed: options.seed.wrapping_mul(1_000_000),
        screen: Screen::ROOMY.unless_verbose(options.verbose),
        note: OnceLock::new(),
        has_input: AtomicBool::new(false),
        has_unjudged: AtomicBool::new(false),
        has_points: AtomicBool::new(false),
    };

    let doubt =
        starting_points::doubt(problem, &[Role::Generate, Role::Reference, Role::Interact])?;
    let (Options { seed, count, max_size, .. }, name) = (options, &problem.name);
    let size = |round: u32| (u64::from(round + 1) * u64::from(*max_size)).div_ceil((*count).into());
    let Some(failure) = stress.first_failure(*count, size)? else {
        ensure!(
            stress.has_input.into_inner(),
            "the generator printed nothing, so every input was empty"
        );
        let inputs = text::count(*count as usize, "input");
        if !stress.has_points.into_inner() && !problem.table.minimises() {
            outln!("{:4} {name}: no points on any of {inputs}", styled(Verdict::WrongAnswer));
            return Ok(false);
        }
        // An unedited helper has judged the solver by another problem.
        let is_judged = !stress.has_unjudged.into_inner() && doubt.is_none();
        let verdict = styled(if is_judged { Verdict::Accepted } else { Verdict::Ran });
        outln!("{verdict:4} {name}: {inputs} of size up to {max_size}, seed {seed}");
        if lacks_judge {
            outln!(
                "  note: only crashes and limits were checked; add {name}-reference or a checker to judge the answers"
            );
        }
        let size = stress.unanswered_from.into_inner();
        if !lacks_judge && size < u64::MAX {
            outln!(
                "  note: from size {size} on, the reference is too slow, so only crashes and limits were checked"
            );
        }
        doubt.iter().chain(stress.note.get()).for_each(|note| outln!("  note: {note}"));
        return Ok(true);
    };
    let mut failure = stress.shrink(failure)?;
    stress.answer_if_quick(&mut failure);
    stress.cut_to_failing_test(&mut failure);
    report(&failure, problem, doubt)?;
    let debug = if options.debug { " --debug" } else { "" };
    let has_alias = workspace.metadata.packages.iter().any(|it| *it.name == "xtask");
    let tool = if has_alias { "cargo xtask" } else { "xtask" };
    let name = listing.sure_name();
    outln!(
        "repeat with: {tool} stress {name} --seed {seed} --count {count} --max-size {max_size}{debug}"
    );
    Ok(false)
}

impl Stress<'_> {
    /// The failure of the earliest round, however the threads take turns.
    fn first_failure(
        &self,
        rounds: u32,
        size: impl Fn(u32) -> u64 + Sync,
    ) -> Result<Option<Failure>> {
        let progress = output::progress(rounds as usize);
        let attempt = |round: u32| {
            progress.inc(1);
            let seed = self.first_seed.wrapping_add(u64::from(round));
            self.attempt(Recipe { seed, size: size(round), shape: None }).transpose()
        };
        (0..rounds).into_par_iter().by_exponential_blocks().find_map_first(attempt).transpose()
    }

    fn case_for(&self, recipe: &Recipe) -> Case {
        let mut case = Case::generated(recipe.clone());
        if recipe.size >= self.unanswered_from.load(Ordering::Relaxed) {
            case.table = Some(self.only_running.clone().into());
        }
        case
    }

    fn attempt(&self, recipe: Recipe) -> Result<Option<Failure>> {
        let case = self.case_for(&recipe);
        self.jury.judge_case(self.solver, &case, |Event { mut ruling, trial, .. }| {
            if trial.is_some_and(|trial| trial.is_reference_too_slow) {
                self.unanswered_from.fetch_min(recipe.size.max(1), Ordering::Relaxed);
                if ruling.verdict == Verdict::BrokenTest {
                    ruling = Verdict::Ran.into();
                }
            }
            if ruling.award == Some(Award::Share(0.0)) {
                ruling = Verdict::WrongAnswer.because("the output is accepted, but with no points");
            }
            if ruling.verdict.passes() {
                self.has_unjudged.fetch_or(ruling.verdict == Verdict::Ran, Ordering::Relaxed);
                self.has_points.fetch_or(!ruling.is_awarded_zero(), Ordering::Relaxed);
                if trial.is_some_and(|it| it.input.metadata().is_ok_and(|it| it.len() > 0)) {
                    self.has_input.store(true, Ordering::Relaxed);
                }
                if !ruling.detail.is_empty() {
                    self.note.get_or_init(|| ruling.detail);
                }
                return Ok(None);
            }
            let mut evidence = None;
            if let Some(trial) = trial {
                let excerpts = excerpts::of(trial, ["reference", "solver"], self.screen);
                evidence = Some(Evidence {
                    excerpts,
                    input: files::read(&trial.input)?,
                    answer: trial.answer.clone(),
                    suspect: Suspect::of(&self.jury, &case, trial, ruling.verdict).ok(),
                });
            }
            Ok(Some(Failure { recipe, ruling, evidence }))
        })
    }

    fn shrink(&self, mut failure: Failure) -> Result<Failure> {
        let mut seeds = SEEDS_PER_SIZE;
        let mut deadline = Instant::now() + TIME_TO_SHRINK;
        if failure.ruling.verdict == Verdict::TimeLimit {
            seeds = 2;
            deadline = Instant::now() + TIME_TO_SHRINK_TLE;
            // The reference would take longer than the solver on the sizes that come close.
            self.unanswered_from.fetch_min(EVERY_SIZE_UP_TO + 1, Ordering::Relaxed);
        }
        let mut sound = 0;
        while failure.blames_solver()
            && sound + 1 < failure.recipe.size
            && Instant::now() < deadline
        {
            let size = if sound < EVERY_SIZE_UP_TO {
                sound + 1
            } else {
                sound.midpoint(failure.recipe.size)
            };
            match self.first_failure(seeds, |_| size)? {
                Some(smaller) if smaller.blames_solver() => failure = smaller,
                _ => sound = size,
            }
        }
        Ok(failure)
    }

    /// A TLE is found without the reference, but its case is of more use with an answer.
    fn answer_if_quick(&self, failure: &mut Failure) {
        let (Verdict::TimeLimit, Some(evidence)) = (failure.ruling.verdict, &mut failure.evidence)
        else {
            return;
        };
        let Ok(reference) = self.jury.program(Role::Reference) else { return };
        let table = &self.jury.problem.table;
        if evidence.answer.is_some()
            || self.jury.has(Role::Interact)
            || table.passes() > 1
            || table.compare == Compare::None
        {
            return;
        }
        let answer = Runner::with(|runner| {
            let limits = Limits { time: TIME_TO_ANSWER_TLE, ..HELPER_LIMITS };
            let input = runner.store("input", &evidence.input)?;
            let call = Invocation::new("reference", reference.clone(), limits).reading(&input);
            files::read(&output_of(runner, Role::Reference, call)?)
        });
        evidence.answer = answer.ok();
    }

    /// Keeps only the failing test, if the input has many and that one can be cut out.
    fn cut_to_failing_test(&self, failure: &mut Failure) {
        let Some(evidence) = &mut failure.evidence else { return };
        let Some(suspect) = evidence.suspect.take() else { return };
        let case = self.case_for(&failure.recipe);
        let deadline = Instant::now() + TIME_TO_ISOLATE;
        let Ok(test) = suspect.isolate(&self.jury, self.solver, &case, deadline) else { return };
        let texts = failing_test::texts(&test, ["reference", "solver"], self.screen);
        evidence.excerpts = format!("{}\n{texts}", failing_test::heading(&test));
        evidence.input = test.reproduction().input.clone();
        evidence.answer = test.reproduction().answer.clone();
    }
}

/// Shows the failure, and saves it unless there is a `doubt` that it is about this problem.
fn report(failure: &Failure, problem: &Problem, doubt: Option<String>) -> Result<()> {
    let Failure { recipe: Recipe { seed, size, .. }, ruling, evidence } = failure;
    let (verdict, Problem { name, fixtures, .. }) = (styled(ruling.verdict), problem);
    outln!("{verdict:4} {name}: size {size}, generator seed {seed}: {}", ruling.detail);
    let Some(Evidence { excerpts, input, answer, .. }) = evidence else { return Ok(()) };
    outln!("{excerpts}");
    if !failure.blames_solver() {
        return Ok(());
    } else if let Some(doubt) = doubt {
        outln!("{verdict}, but not saved: {doubt}");
        return Ok(());
    }

    let texts = [Some(input), answer.as_ref()];
    let is_free = |(path, text): (&PathBuf, Option<&Vec<u8>>)| {
        !path.exists() || files::read(path).ok().as_ref() == text
    };
    for copy in 1.. {
        let suffix = if copy == 1 { String::new() } else { format!("-{copy}") };
        let paths =
            ["in", "out"].map(|kind| fixtures.join(format!("stress-{seed}-{size}{suffix}.{kind}")));
        if paths.iter().zip(texts).all(is_free) {
            if let Some(answer) = answer {
                ReferenceAnswers::of(problem).add(input, answer)?;
            }
            for (path, text) in paths.iter().zip(texts) {
                text.map_or(Ok(()), |text| files::write(path, text))?;
            }
            let more = if answer.is_some() { " and its .out" } else { "" };
            outln!("{verdict}, saved as {}{more}", text::short(&paths[0]));
            break;
        }
    }
    Ok(())
}
