//! `xtask stress`: the solver on generated inputs, smallest first.

use anyhow::{Result, bail, ensure};
use xtask_runner::build::Profile;
use xtask_runner::judging::{Solver, Trial, Verdict};
use xtask_runner::problem::{
    Case, Catalog, Problem, Recipe, Role, starting_points, store_stress_case,
};
use xtask_runner::stress::{Failure, Stress, StressObserver};
use xtask_runner::workspace::Workspace;
use xtask_support::text;

use super::excerpts::{self, Screen};
use super::shared::{self, styled};
use super::{failing_test, output, pick};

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

/// The headings of the answer and the output.
const LABELS: [&str; 2] = ["reference", "solver"];

struct Terminal {
    screen: Screen,
}

impl StressObserver for Terminal {
    fn start_batch(&self, input_count: u32) -> Box<dyn Fn() + Sync> {
        let progress = output::progress(input_count as usize);
        Box::new(move || progress.inc(1))
    }

    fn describe(&self, trial: &Trial) -> String {
        excerpts::of(trial, LABELS, self.screen)
    }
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

    jury.ensure_built()?;
    let program =
        &shared::builder(workspace).solver(problem, Profile::checked_if(options.debug))?;
    let solver = Solver { program, is_submission: false, wants_backtrace: options.debug };
    let screen = Screen::ROOMY.unless_verbose(options.verbose);
    let terminal = Terminal { screen };
    let stress = Stress::new(jury, solver, options.seed, &terminal);

    let doubt =
        starting_points::doubt(problem, &[Role::Generate, Role::Reference, Role::Interact])?;
    let (Options { seed, count, max_size, .. }, name) = (options, &problem.name);
    let size = |round: u32| (u64::from(round + 1) * u64::from(*max_size)).div_ceil((*count).into());
    let Some(failure) = stress.first_failure(*count, size)? else {
        let coverage = stress.into_coverage();
        ensure!(coverage.has_input, "the generator printed nothing, so every input was empty");
        let inputs = text::count(*count as usize, "input");
        if !coverage.has_points && !problem.table.scoring.minimises() {
            outln!("{:4} {name}: no points on any of {inputs}", styled(Verdict::WrongAnswer));
            return Ok(false);
        }
        // An unedited helper has judged the solver by another problem.
        let is_judged = !coverage.has_unjudged && doubt.is_none();
        let verdict = styled(if is_judged { Verdict::Accepted } else { Verdict::Ran });
        outln!("{verdict:4} {name}: {inputs} of size up to {max_size}, seed {seed}");
        if coverage.unanswered_from == Some(0) {
            outln!(
                "  note: only crashes and limits were checked; add {name}-reference or a checker to judge the answers"
            );
        } else if let Some(size) = coverage.unanswered_from {
            outln!(
                "  note: from size {size} on, the reference is too slow, so only crashes and limits were checked"
            );
        }
        for note in [doubt, coverage.note].into_iter().flatten() {
            outln!("  note: {note}");
        }
        return Ok(true);
    };
    let failure = stress.minimise(failure)?;
    report(&failure, problem, doubt, screen)?;
    let debug = if options.debug { " --debug" } else { "" };
    let has_alias = workspace.metadata.packages.iter().any(|it| *it.name == "xtask");
    let tool = if has_alias { "cargo xtask" } else { "xtask" };
    let name = listing.sure_name();
    outln!(
        "repeat with: {tool} stress {name} --seed {seed} --count {count} --max-size {max_size}{debug}"
    );
    Ok(false)
}

/// Shows the failure, and saves it unless there is a `doubt` that it is about this problem.
fn report(
    failure: &Failure,
    problem: &Problem,
    doubt: Option<String>,
    screen: Screen,
) -> Result<()> {
    let Recipe { seed, size, .. } = failure.recipe;
    let verdict = styled(failure.ruling.verdict);
    let detail = &failure.ruling.detail;
    outln!("{verdict:4} {}: size {size}, generator seed {seed}: {detail}", problem.name);

    let Some(evidence) = &failure.evidence else { return Ok(()) };
    match &evidence.failing_test {
        Some(test) => {
            outln!("{}", failing_test::heading(test));
            outln!("{}", failing_test::texts(test, LABELS, screen));
        }
        None => outln!("{}", evidence.excerpts),
    }
    if !failure.blames_solver() {
        return Ok(());
    }
    if let Some(doubt) = doubt {
        outln!("{verdict}, but not saved: {doubt}");
        return Ok(());
    }

    let answer = evidence.answer.as_deref();
    let path = store_stress_case(problem, &failure.recipe, &evidence.input, answer)?;
    let more = if answer.is_some() { " and its .out" } else { "" };
    outln!("{verdict}, saved as {}{more}", text::short(&path));
    Ok(())
}
