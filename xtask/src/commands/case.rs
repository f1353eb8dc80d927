//! `xtask case`: adds an input and its answer to a problem's fixtures.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use xtask_runner::build::Profile;
use xtask_runner::isolation::Suspect;
use xtask_runner::judging::{Event, Solver};
use xtask_runner::problem::{
    Case, Catalog, Problem, ReferenceAnswers, Role, Scope, Source, find_case, free_case_name,
    is_path, starting_points, store_case,
};
use xtask_runner::process::Runner;
use xtask_runner::workspace::Workspace;
use xtask_support::{files, text};

use super::{failing_test, output, pick, shared};

const MOST_BYTES: u64 = 512 << 20;
/// A terminal of Linux drops the rest of a longer line.
const TERMINAL_LINE_BYTES: usize = 4095;
const STDIN: &str = "-";
const TIME_TO_ISOLATE: Duration = Duration::from_secs(300);

/// Add a case to a problem; no file is overwritten
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask case gosu tricky --input table.txt")]
pub struct Options {
    /// [default: the one whose folder this is]
    problem: Option<String>,
    /// The case's name, which may start with a folder such as beyond/ [default: case-1, case-2 and so on]
    name: Option<String>,
    /// The input, or - for standard input
    #[arg(long, value_name = "FILE", default_value = STDIN)]
    input: PathBuf,
    /// The right output, or - for standard input [default: the reference's]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Store the failing test of this case, whose input starts with a count of tests
    #[arg(long, value_name = "CASE", conflicts_with_all = ["input", "answer"])]
    isolate: Option<String>,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let (problem, wish) = select(workspace, options)?;
    let problem = &problem;
    if let Some(name) = wish.filter(|_| options.input == Path::new(STDIN)) {
        ensure!(
            !Path::new(name).is_file(),
            "{name} would be the case's name; to read that file, write --input {name}"
        );
    }
    let name = free_case_name(problem, wish)?;
    if let Some(case) = &options.isolate {
        return store_failing_test(workspace, problem, &name, case).context("no case was added");
    }
    let (input, given) = read_texts(options)?;
    let is_given = given.is_some();
    let answer =
        examine(workspace, problem, &name, &input, given).context("the case was not added")?;

    if let (false, Some(answer)) = (is_given, &answer) {
        ReferenceAnswers::of(problem).add(&input, answer)?;
    }
    let input_path = store_case(problem, &name, &input, answer.as_deref())?;
    let more = match (is_given, answer) {
        (true, _) => " and its .out",
        (false, Some(_)) => " and the reference's answer",
        (false, None) => "",
    };
    outln!("added {}{more}", text::short(&input_path));
    Ok(())
}

/// The input, and the answer if the user gives one.
fn read_texts(options: &Options) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let is_stdin = |path: &Path| path == Path::new(STDIN);
    let is_typed = is_stdin(&options.input) && io::stdin().is_terminal();
    if is_typed && options.answer.as_deref().is_none_or(is_stdin) {
        let input = read(&options.input, "input")?;
        shared::prompt_for("answer, if you have it");
        let answer = read_stdin("answer")?;
        return Ok((input, if answer.trim_ascii().is_empty() { None } else { Some(answer) }));
    }
    ensure!(
        !is_stdin(&options.input) || !options.answer.as_deref().is_some_and(is_stdin),
        "standard input cannot be both the input and the answer"
    );
    let answer = options.answer.as_deref().map(|path| read(path, "answer")).transpose()?;
    Ok((read(&options.input, "input")?, answer))
}

fn store_failing_test(
    workspace: &Workspace,
    problem: &Problem,
    name: &str,
    case: &str,
) -> Result<()> {
    let case = &find_case(problem, case)?.context("--isolate takes a case or a file")?;
    // An unanswered case has the reference built, which then has a say in the test's answer.
    let unanswered = Case::of_file(Path::new(""));
    let mut jury = shared::jury_for(workspace, problem, &[case.clone(), unanswered])?;
    if starting_points::doubt(problem, &[Role::Reference])?.is_some() {
        jury.programs.remove(&Role::Reference);
    }
    let program = &shared::builder(workspace).solver(problem, Profile::Release)?;
    let solver = Solver { program, is_submission: false, wants_backtrace: false };

    let bar = output::progress(0);
    output::show_activity(&bar, format!("looking for the failing test of {}", case.name));
    let suspect = jury.judge_case(solver, case, |Event { ruling, trial, .. }| {
        Suspect::of(&jury, case, trial.context(ruling.detail)?, ruling.verdict)
    });
    let deadline = Instant::now() + TIME_TO_ISOLATE;
    let test = suspect.and_then(|suspect| suspect.isolate(&jury, solver, case, deadline));
    drop(bar);
    let test = test.with_context(|| format!("cannot cut a test out of {}", case.name))?;

    let tests = test.reproduction();
    if let Some(answer) = &tests.answer
        && jury.has(Role::Reference)
    {
        ReferenceAnswers::of(problem).add(&tests.input, answer)?;
    }
    let path = store_case(problem, name, &tests.input, tests.answer.as_deref())?;
    let more = if tests.answer.is_some() { " and its .out" } else { "" };
    outln!("added {}{more}: {}", text::short(&path), failing_test::describe_reproduction(&test));
    if tests.answer.is_none() && jury.needs_answer(&problem.table) {
        output::warning(
            "its part of the answer cannot be told; `test` fails until you write its .out",
        );
    }
    Ok(())
}

/// The problem, and the name that the case is to have.
fn select<'o>(workspace: &Workspace, options: &'o Options) -> Result<(Problem, Option<&'o str>)> {
    let catalog = Catalog::of(workspace);
    if let (Some(word), None) = (&options.problem, &options.name)
        && let Some(listing) = pick::here_unless_named(&catalog, word)
    {
        // A letter that cannot be resolved was still meant for a problem.
        if !is_path(word) {
            catalog.find_unless_new(word)?;
        }
        return Ok((listing.load()?, Some(word)));
    }
    Ok((pick::one(&catalog, options.problem.as_deref())?, options.name.as_deref()))
}

fn read(path: &Path, noun: &str) -> Result<Vec<u8>> {
    if path != Path::new(STDIN) {
        let bytes =
            File::open(path).map_err(Into::into).and_then(|it| files::read_up_to(it, MOST_BYTES));
        return bytes.with_context(|| format!("cannot read {}", text::short(path)));
    }
    shared::prompt_for(noun);
    let bytes = read_stdin(noun)?;
    ensure!(
        !bytes.is_empty(),
        "standard input is empty; pipe the {noun} in, or name a file with --{noun}"
    );
    Ok(bytes)
}

fn read_stdin(noun: &str) -> Result<Vec<u8>> {
    let bytes = files::read_up_to(io::stdin(), MOST_BYTES).context("cannot read standard input")?;
    if !io::stdin().is_terminal() {
        return Ok(bytes);
    }
    if !bytes.is_empty() && !bytes.ends_with(b"\n") {
        errln!("");
    }
    ensure!(
        bytes.split(|&byte| byte == b'\n').all(|line| line.len() != TERMINAL_LINE_BYTES),
        "the terminal has cut a long line of the {noun}, so no case was added; save it in a file, and name that with --{noun}"
    );
    Ok(bytes)
}

/// Has the validator look at the input, and returns the answer to store.
fn examine(
    workspace: &Workspace,
    problem: &Problem,
    name: &str,
    input: &[u8],
    given: Option<Vec<u8>>,
) -> Result<Option<Vec<u8>>> {
    let runner = &mut Runner::new()?;
    let source = Source::Stored { input: runner.store("new", input)?, answers: Vec::new() };
    let case = &Case::new(name.to_owned(), source);
    let jury = shared::jury_for(workspace, problem, std::slice::from_ref(case))?;
    let input = jury.input(runner, case)?;
    jury.validate(runner, case, &input)?;
    if given.is_some() || case.scope == Scope::Refused {
        return Ok(given);
    }
    let lack = match jury.has(Role::Reference) {
        true => starting_points::doubt(problem, &[Role::Reference])?,
        false => Some(format!("there is no --answer and no {}-reference", problem.name)),
    };
    let Some(lack) = lack else { return jury.answer(runner, case, &input) };
    if jury.needs_answer(&problem.table) {
        output::warning(&format!(
            "{lack}\n`test` will show the solver's output, and fail until {name}.out is there"
        ));
    }
    Ok(None)
}
