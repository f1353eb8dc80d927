//! `xtask stress`: runs the solver on generated inputs, smallest first.

use anyhow::{Result, bail, ensure};
use xtask_runner::build::Profile;
use xtask_runner::judging::{Jury, Solver, Trial, Verdict};
use xtask_runner::problem::{
    Case, Catalog, Listing, Problem, Recipe, Role, store_stress_case, unedited_helpers,
};
use xtask_runner::stress::{Coverage, Evidence, Failure, Stress, StressObserver};
use xtask_runner::workspace::Workspace;
use xtask_support::text;

use super::excerpts::{self, ExcerptSize, Labels, Verbosity};
use super::output::{self, styled};
use super::{building, failing_test, parallel, pick};

const LABELS: Labels = Labels { answer: "reference", output: "solver" };

/// Judge a solver on generated inputs; with only a generator, look for crashes and slow inputs
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  cargo xtask stress gosu --count 2000 --max-size 70")]
pub struct Options {
    /// The problem's name, letter or path [default: the problem of the current folder]
    problem: Option<String>,
    /// The random seed; the same seed gives the same inputs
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
    /// Show the failing input, output and answer in full
    #[arg(long, short)]
    verbose: bool,
}

/// Returns whether the solver passed on every input.
pub fn run(workspace: &Workspace, options: &Options) -> Result<bool> {
    parallel::set_job_count(options.jobs)?;
    let catalog = Catalog::of(workspace);
    let listing = pick::one_listing(&catalog, options.problem.as_deref())?;
    let problem = listing.load()?;
    output::problem_warnings(&problem, &problem.warnings);

    let jury = build_jury(workspace, &problem)?;
    let profile = Profile::checked_if(options.debug);
    let program = building::builder(workspace).solver(&problem, profile)?;
    let solver = Solver { program: &program, is_submission: false, wants_backtrace: options.debug };

    let excerpt_size = ExcerptSize::LARGE.unless_verbose(Verbosity::verbose_if(options.verbose));
    let observer = TerminalObserver { excerpt_size };
    let stress = Stress::new(jury, solver, options.seed, &observer);
    // A helper that is still as `new` wrote it is about another problem, so it proves nothing.
    let template_warning =
        unedited_helpers::warning(&problem, &[Role::Generate, Role::Reference, Role::Interact])?;

    let size_of_round = |round| input_size(round, options.count, options.max_size);
    let Some(failure) = stress.first_failure(options.count, size_of_round)? else {
        return report_no_failure(&problem, stress.into_coverage(), template_warning, options);
    };

    let failure = stress.minimise(failure)?;
    print_failure(&failure, &problem, excerpt_size);
    if let Some(evidence) = &failure.evidence
        && failure.blames_solver()
    {
        match template_warning {
            Some(warning) => outln!("{}, but not saved: {warning}", styled(failure.ruling.verdict)),
            None => save_case(&problem, &failure, evidence)?,
        }
    }
    outln!("repeat with: {}", command_to_repeat(workspace, listing, options));
    Ok(false)
}

#[derive(Debug)]
struct TerminalObserver {
    excerpt_size: ExcerptSize,
}

impl StressObserver for TerminalObserver {
    fn start_batch(&self, input_count: u32) -> Box<dyn Fn() + Sync> {
        let progress = output::progress(input_count as usize);
        Box::new(move || progress.inc(1))
    }

    fn describe(&self, trial: &Trial) -> String {
        excerpts::of_trial(trial, LABELS, self.excerpt_size)
    }
}

/// Builds the helpers that generated cases need. It is an error if there is no generator.
fn build_jury<'a>(workspace: &Workspace, problem: &'a Problem) -> Result<Jury<'a>> {
    if let Some(reason) = problem.why_not_judgeable() {
        bail!(reason);
    }
    let any_generated_case = Case::generated(Recipe { seed: 1, size: 1, shape: None });
    let jury = building::jury_for(workspace, problem, &[any_generated_case])?;
    let name = &problem.name;
    ensure!(
        jury.has(Role::Generate),
        "stress needs a generator, {name}-generate; `xtask new {name} --stress` starts one"
    );
    jury.ensure_built()?;
    Ok(jury)
}

/// Sizes grow evenly, and reach `max_size` in the last round. The first round is 0.
fn input_size(round: u32, round_count: u32, max_size: u32) -> u64 {
    (u64::from(round + 1) * u64::from(max_size)).div_ceil(u64::from(round_count))
}

/// Says how much the inputs have shown, and returns whether that counts as a pass.
fn report_no_failure(
    problem: &Problem,
    coverage: Coverage,
    template_warning: Option<String>,
    options: &Options,
) -> Result<bool> {
    ensure!(
        coverage.has_input,
        "the generator printed nothing, so every input was empty; it must print the input to stdout"
    );
    let name = &problem.name;
    let inputs = text::count(options.count as usize, "input");
    if !coverage.has_points && !problem.table.scoring.minimises() {
        outln!("{:4} {name}: no points on any of {inputs}", styled(Verdict::WrongAnswer));
        return Ok(false);
    }

    let is_judged = !coverage.has_unjudged && template_warning.is_none();
    let verdict = styled(if is_judged { Verdict::Accepted } else { Verdict::Ran });
    let Options { max_size, seed, .. } = options;
    outln!("{verdict:4} {name}: {inputs} of size up to {max_size}, seed {seed}");

    match coverage.unanswered_from {
        Some(0) => outln!(
            "  note: only crashes and limits were checked; add {name}-reference or a checker to judge the answers"
        ),
        Some(size) => outln!(
            "  note: from size {size} on, the reference is too slow, so only crashes and limits were checked"
        ),
        None => {}
    }
    if let Some(warning) = template_warning {
        outln!("  note: {warning}");
    }
    if let Some(note) = coverage.note {
        outln!("  note: {note}");
    }
    Ok(true)
}

fn print_failure(failure: &Failure, problem: &Problem, excerpt_size: ExcerptSize) {
    let Recipe { seed, size, .. } = failure.recipe;
    let verdict = styled(failure.ruling.verdict);
    let detail = &failure.ruling.detail;
    outln!("{verdict:4} {}: size {size}, generator seed {seed}: {detail}", problem.name);

    let Some(evidence) = &failure.evidence else {
        return;
    };
    match &evidence.failing_test {
        Some(test) => {
            outln!("{}", failing_test::heading(test));
            outln!("{}", failing_test::texts(test, LABELS, excerpt_size));
        }
        None => outln!("{}", evidence.excerpts),
    }
}

/// Adds the failing input to the problem's cases.
fn save_case(problem: &Problem, failure: &Failure, evidence: &Evidence) -> Result<()> {
    let answer = evidence.answer.as_deref();
    let path = store_stress_case(problem, &failure.recipe, &evidence.input, answer)?;
    let and_answer = if answer.is_some() { " and its .out" } else { "" };
    outln!(
        "{}, saved as {}{and_answer}",
        styled(failure.ruling.verdict),
        text::display_path(&path)
    );
    Ok(())
}

fn command_to_repeat(workspace: &Workspace, listing: &Listing, options: &Options) -> String {
    let has_cargo_alias =
        workspace.metadata.packages.iter().any(|package| *package.name == "xtask");
    let tool = if has_cargo_alias { "cargo xtask" } else { "xtask" };
    let name = listing.unambiguous_name();
    let Options { seed, count, max_size, .. } = options;
    let debug = if options.debug { " --debug" } else { "" };
    format!("{tool} stress {name} --seed {seed} --count {count} --max-size {max_size}{debug}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_grow_evenly_to_the_largest() {
        let sizes: Vec<u64> = (0..6).map(|round| input_size(round, 6, 3)).collect();
        assert_eq!(sizes, [1, 1, 2, 2, 3, 3]);
    }
}
