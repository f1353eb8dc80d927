//! Judges a solver on generated inputs, and makes a failure as small as it can.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;
use xtask_support::files;

use crate::isolation::{FailingTest, Suspect};
use crate::judging::{
    Award, Event, HELPER_LIMITS, Jury, Ruling, Solver, Trial, Verdict, output_of,
};
use crate::problem::{Case, JudgeTable, Recipe, Role};
use crate::process::{Invocation, Limits, Runner};

/// How many seeds shrinking tries at one size before it concludes that the size does not fail.
const SEEDS_PER_SIZE: u32 = 100;
const SEEDS_PER_SIZE_TLE: u32 = 2;
/// Shrinking tries every size up to this one, and bisects above it.
const EVERY_SIZE_UP_TO: u64 = 32;
/// Each run of a slow solver takes most of its time limit, so a TLE gets less time than other failures.
const TIME_TO_SHRINK_TLE: Duration = Duration::from_secs(10);
const TIME_TO_SHRINK: Duration = Duration::from_secs(60);
const TIME_TO_ISOLATE: Duration = Duration::from_secs(20);
/// How long the reference gets for the answer to an input that the solver is too slow for.
const TIME_TO_ANSWER_TLE: Duration = Duration::from_secs(3);

/// A generated input on which the solver or a helper fails.
#[derive(Debug)]
pub struct Failure {
    pub recipe: Recipe,
    pub ruling: Ruling,
    /// `None` if the solver did not get to run.
    pub evidence: Option<Evidence>,
}

impl Failure {
    pub fn blames_solver(&self) -> bool {
        self.ruling.verdict != Verdict::BrokenTest
    }
}

/// What is kept of a failed trial, whose own files do not last.
#[derive(Debug)]
pub struct Evidence {
    /// What `StressObserver::describe` has made of the whole trial.
    pub excerpts: String,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    suspect: Option<Suspect>,
    /// The test that `input` has been cut down to, if it had many.
    pub failing_test: Option<FailingTest>,
}

/// How a search is shown to the user.
pub trait StressObserver: Sync {
    /// A batch of inputs starts. The function that is returned is called for each, and dropped at the end.
    fn start_batch(&self, input_count: u32) -> Box<dyn Fn() + Sync>;

    /// The texts of a failed trial. They are asked for at once, since its files do not last.
    fn describe(&self, trial: &Trial) -> String;
}

/// What a search that has found no failure can say of its inputs.
#[derive(Debug)]
pub struct Coverage {
    /// Whether any input has had a byte in it.
    pub has_input: bool,
    /// Whether any output has passed without being judged.
    pub has_unjudged: bool,
    /// Whether any output has passed with more than 0 from a helper, or with no score.
    pub has_points: bool,
    /// The least size that had no answer. It is 0 if nothing can judge any answer.
    pub unanswered_from: Option<u64>,
    /// The first note that came with a passing verdict.
    pub note: Option<String>,
}

/// A search for a failing input.
pub struct Stress<'a> {
    jury: Jury<'a>,
    /// Takes the place of the problem's table where nothing can judge an answer.
    only_running: JudgeTable,
    /// The least size for which there is no answer, since there is no reference or it is too slow.
    unanswered_from: AtomicU64,
    solver: Solver<'a>,
    first_seed: u64,
    observer: &'a dyn StressObserver,
    // These become the fields of `Coverage`.
    note: OnceLock<String>,
    has_input: AtomicBool,
    has_unjudged: AtomicBool,
    has_points: AtomicBool,
}

impl fmt::Debug for Stress<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Stress")
            .field("solver", &self.solver)
            .field("first_seed", &self.first_seed)
            .finish_non_exhaustive()
    }
}

impl<'a> Stress<'a> {
    pub fn new(
        jury: Jury<'a>,
        solver: Solver<'a>,
        seed: u64,
        observer: &'a dyn StressObserver,
    ) -> Self {
        let table = &jury.problem.table;
        let lacks_judge = jury.needs_answer(table) && !jury.has(Role::Reference);
        Self {
            only_running: table.only_running(),
            jury,
            unanswered_from: AtomicU64::new(if lacks_judge { 0 } else { u64::MAX }),
            solver,
            // Spread the seeds out, so that neighbouring values of `--seed` share no input.
            first_seed: seed.wrapping_mul(1_000_000),
            observer,
            note: OnceLock::new(),
            has_input: AtomicBool::new(false),
            has_unjudged: AtomicBool::new(false),
            has_points: AtomicBool::new(false),
        }
    }

    pub fn into_coverage(self) -> Coverage {
        let size = self.unanswered_from.into_inner();
        Coverage {
            has_input: self.has_input.into_inner(),
            has_unjudged: self.has_unjudged.into_inner(),
            has_points: self.has_points.into_inner(),
            unanswered_from: if size == u64::MAX { None } else { Some(size) },
            note: self.note.into_inner(),
        }
    }

    /// Looks for a smaller failure, gives it an answer if it can, and cuts it down to one test.
    pub fn minimise(&self, failure: Failure) -> Result<Failure> {
        let mut failure = self.shrink(failure)?;
        self.answer_if_quick(&mut failure);
        self.cut_to_failing_test(&mut failure);
        Ok(failure)
    }

    /// The failure of the earliest round, however the threads take turns.
    pub fn first_failure(
        &self,
        rounds: u32,
        size: impl Fn(u32) -> u64 + Sync,
    ) -> Result<Option<Failure>> {
        let count_input = self.observer.start_batch(rounds);
        let rounds = (0..rounds).into_par_iter().by_exponential_blocks();
        let failure_or_error = rounds.find_map_first(|round| {
            count_input();
            let seed = self.first_seed.wrapping_add(u64::from(round));
            self.attempt(Recipe { seed, size: size(round), shape: None }).transpose()
        });
        failure_or_error.transpose()
    }

    fn case_for(&self, recipe: &Recipe) -> Case {
        let mut case = Case::generated(recipe.clone());
        if recipe.size >= self.unanswered_from.load(Ordering::Relaxed) {
            case.table = Some(self.only_running.clone().into());
        }
        case
    }

    /// Judges the solver on one input. `None` if it passes.
    fn attempt(&self, recipe: Recipe) -> Result<Option<Failure>> {
        let case = self.case_for(&recipe);
        self.jury.judge_case(self.solver, &case, |event| self.review(recipe, event))
    }

    fn review(&self, recipe: Recipe, event: Event) -> Result<Option<Failure>> {
        let Event { case, mut ruling, trial } = event;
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
            self.record_coverage(ruling, trial);
            return Ok(None);
        }

        let mut evidence = None;
        if let Some(trial) = trial {
            evidence = Some(Evidence {
                excerpts: self.observer.describe(trial),
                input: files::read(&trial.input)?,
                answer: trial.answer.clone(),
                suspect: Suspect::of(&self.jury, case, trial, ruling.verdict).ok(),
                failing_test: None,
            });
        }
        Ok(Some(Failure { recipe, ruling, evidence }))
    }

    /// Notes what an input that has passed adds to the `Coverage`.
    fn record_coverage(&self, ruling: Ruling, trial: Option<&Trial>) {
        if ruling.verdict == Verdict::Ran {
            self.has_unjudged.store(true, Ordering::Relaxed);
        }
        if !ruling.is_awarded_zero() {
            self.has_points.store(true, Ordering::Relaxed);
        }
        if let Some(trial) = trial
            && trial.input.metadata().is_ok_and(|file| file.len() > 0)
        {
            self.has_input.store(true, Ordering::Relaxed);
        }
        if !ruling.detail.is_empty() {
            self.note.get_or_init(|| ruling.detail);
        }
    }

    /// Looks for the least size at which the solver fails too.
    fn shrink(&self, mut failure: Failure) -> Result<Failure> {
        let is_slow = failure.ruling.verdict == Verdict::TimeLimit;
        let mut seeds = SEEDS_PER_SIZE;
        let mut deadline = Instant::now() + TIME_TO_SHRINK;
        if is_slow {
            seeds = SEEDS_PER_SIZE_TLE;
            deadline = Instant::now() + TIME_TO_SHRINK_TLE;
            // The reference would take longer than the solver on the sizes that come close.
            self.unanswered_from.fetch_min(EVERY_SIZE_UP_TO + 1, Ordering::Relaxed);
        }
        let mut largest_passing_size = 0;
        while failure.blames_solver()
            && largest_passing_size + 1 < failure.recipe.size
            && Instant::now() < deadline
        {
            let size = if largest_passing_size < EVERY_SIZE_UP_TO {
                largest_passing_size + 1
            } else {
                largest_passing_size.midpoint(failure.recipe.size)
            };
            match self.first_failure(seeds, |_| size)? {
                Some(smaller) if smaller.blames_solver() => failure = smaller,
                _ => largest_passing_size = size,
            }
            // The time for small inputs does not count, so that a busy machine finds the same one.
            if !is_slow && size <= EVERY_SIZE_UP_TO {
                deadline = Instant::now() + TIME_TO_SHRINK;
            }
        }
        Ok(failure)
    }

    /// A TLE is found without the reference, but its case is of more use with an answer.
    fn answer_if_quick(&self, failure: &mut Failure) {
        if failure.ruling.verdict != Verdict::TimeLimit {
            return;
        }
        let Some(evidence) = &mut failure.evidence else { return };
        let Ok(reference) = self.jury.program(Role::Reference) else { return };
        let table = &self.jury.problem.table;
        let has_no_plain_answer =
            self.jury.has(Role::Interact) || table.passes > 1 || table.only_runs();
        if evidence.answer.is_some() || has_no_plain_answer {
            return;
        }

        let answer = Runner::with(|runner| {
            let limits = Limits { time: TIME_TO_ANSWER_TLE, ..HELPER_LIMITS };
            let input = runner.store("input", &evidence.input)?;
            let call = Invocation::new("reference", reference.clone(), limits).with_stdin(&input);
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

        evidence.input = test.reproduction().input.clone();
        evidence.answer = test.reproduction().answer.clone();
        evidence.failing_test = Some(test);
    }
}
