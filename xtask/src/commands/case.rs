//! `xtask case`: adds an input and its answer to a problem's fixtures.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::slice;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use xtask_runner::build::Profile;
use xtask_runner::isolation::{FailingTest, Suspect};
use xtask_runner::judging::{Jury, Solver, Verdict};
use xtask_runner::problem::{
    Case, Catalog, Problem, ReferenceAnswers, Role, Scope, Source, find_case, free_case_name,
    is_path, store_case, unedited_helpers,
};
use xtask_runner::process::Runner;
use xtask_runner::workspace::Workspace;
use xtask_support::{files, text};

use super::{building, failing_test, output, pick};

const MAX_TEXT_BYTES: u64 = 512 << 20;
/// A terminal on Linux drops the rest of a longer line.
const MAX_TERMINAL_LINE_BYTES: usize = 4095;
const STDIN: &str = "-";
const ISOLATION_TIMEOUT: Duration = Duration::from_secs(300);

/// Add a test case to a problem; no file is overwritten
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  cargo xtask case gosu tricky --input table.txt")]
pub struct Options {
    /// The problem's name, letter or path [default: the problem of the current folder]
    problem: Option<String>,
    /// The test case's name, which may start with a folder such as beyond/ [default: case-1, case-2 and so on]
    name: Option<String>,
    /// The input, or - for standard input
    #[arg(long, value_name = "FILE", default_value = STDIN)]
    input: PathBuf,
    /// The right output, or - for standard input [default: the reference's]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Cut the failing test out of this test case and save it; the input must start with the number of tests
    #[arg(long, value_name = "CASE", conflicts_with_all = ["input", "answer"])]
    isolate: Option<String>,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let (problem, requested_name) = select(workspace, options)?;
    if let Some(name) = requested_name
        && is_stdin(&options.input)
    {
        ensure!(
            !Path::new(name).is_file(),
            "{name} would be the case's name; to read that file, write --input {name}"
        );
    }
    let name = free_case_name(&problem, requested_name)?;

    match &options.isolate {
        Some(original) => {
            add_failing_test(workspace, &problem, &name, original).context("no case was added")
        }
        None => add_case(workspace, &problem, &name, read_texts(options)?),
    }
}

/// Returns the problem, and the name that the user has asked for the case to have.
fn select<'o>(workspace: &Workspace, options: &'o Options) -> Result<(Problem, Option<&'o str>)> {
    let catalog = Catalog::of(workspace);
    // In a problem's folder, a lone word that names no problem is the case's name.
    if let Some(word) = &options.problem
        && options.name.is_none()
        && catalog.problems_with_id(word).is_empty()
        && let Some(listing) = pick::here_unless_named(&catalog, word)
    {
        // A letter that cannot be resolved was still meant for a problem, so it is an error.
        if !is_path(word) {
            catalog.find_unless_new(word)?;
        }
        return Ok((listing.load()?, Some(word)));
    }
    let problem = pick::one(&catalog, options.problem.as_deref())?;
    Ok((problem, options.name.as_deref()))
}

/// What the user has given for the new case.
#[derive(Debug)]
struct CaseTexts {
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
}

fn add_case(workspace: &Workspace, problem: &Problem, name: &str, texts: CaseTexts) -> Result<()> {
    let reference_answer =
        validate_and_solve(workspace, problem, name, &texts).context("the case was not added")?;
    if let Some(answer) = &reference_answer {
        ReferenceAnswers::of(problem).add(&texts.input, answer)?;
    }

    let answer = texts.answer.as_deref().or(reference_answer.as_deref());
    let path = store_case(problem, name, &texts.input, answer)?;
    let and_answer = if texts.answer.is_some() {
        " and its .out"
    } else if reference_answer.is_some() {
        " and the reference's answer"
    } else {
        ""
    };
    outln!("added {}{and_answer}", text::display_path(&path));
    Ok(())
}

/// Runs the validator on the input. Returns the reference's answer, if the case needs an answer
/// that the user has not given and the reference can be trusted.
fn validate_and_solve(
    workspace: &Workspace,
    problem: &Problem,
    name: &str,
    texts: &CaseTexts,
) -> Result<Option<Vec<u8>>> {
    let mut runner = Runner::new()?;
    let source = Source::Stored { input: runner.store("new", &texts.input)?, answers: Vec::new() };
    let case = Case::new(name.to_owned(), source);
    let jury = building::jury_for(workspace, problem, slice::from_ref(&case))?;
    let input = jury.input(&mut runner, &case)?;
    jury.validate(&mut runner, &case, &input)?;
    if texts.answer.is_some() || case.scope == Scope::Refused {
        return Ok(None);
    }

    let why_no_answer = if jury.has(Role::Reference) {
        unedited_helpers::warning(problem, &[Role::Reference])?
    } else {
        Some(format!("there is no --answer and no {}-reference", problem.name))
    };
    let Some(reason) = why_no_answer else {
        return jury.answer(&mut runner, &case, &input);
    };
    if jury.needs_answer(&problem.table) {
        output::warning(&format!(
            "{reason}\n`test` will show the solver's output, and fail until {name}.out is there"
        ));
    }
    Ok(None)
}

/// Cuts the failing test out of the case `original`, and stores it as the case `name`.
fn add_failing_test(
    workspace: &Workspace,
    problem: &Problem,
    name: &str,
    original: &str,
) -> Result<()> {
    let case = find_case(problem, original)?.context("--isolate takes a case or a file")?;
    // The reference helps to answer the test.
    let mut jury = building::jury_with_reference(workspace, problem, std::slice::from_ref(&case))?;
    let reference_is_template = unedited_helpers::warning(problem, &[Role::Reference])?.is_some();
    if reference_is_template {
        jury.programs.remove(&Role::Reference);
    }
    let program = building::builder(workspace).solver(problem, Profile::Release)?;
    let solver = Solver { program: &program, is_submission: false, wants_backtrace: false };

    let test = find_failing_test(&jury, solver, &case)
        .with_context(|| format!("cannot cut a test out of {}", case.name))?;
    store_failing_test(&jury, name, &test)
}

fn find_failing_test(jury: &Jury, solver: Solver, case: &Case) -> Result<FailingTest> {
    let bar = output::progress(0);
    output::show_activity(&bar, format!("looking for the failing test of {}", case.name));
    let suspect = jury.judge_case(solver, case, |event| {
        let verdict = event.ruling.verdict;
        match event.trial {
            Some(trial) if verdict != Verdict::BrokenTest => {
                Suspect::of(jury, case, trial, verdict)
            }
            _ => bail!(event.ruling.detail),
        }
    })?;
    suspect.isolate(jury, solver, case, Instant::now() + ISOLATION_TIMEOUT)
}

fn store_failing_test(jury: &Jury, name: &str, test: &FailingTest) -> Result<()> {
    let problem = jury.problem;
    let tests = test.reproduction();
    if let Some(answer) = &tests.answer
        && jury.has(Role::Reference)
    {
        ReferenceAnswers::of(problem).add(&tests.input, answer)?;
    }
    let path = store_case(problem, name, &tests.input, tests.answer.as_deref())?;

    let and_answer = if tests.answer.is_some() { " and its .out" } else { "" };
    let which_tests = failing_test::describe_reproduction(test);
    outln!("added {}{and_answer}: {which_tests}", text::display_path(&path));
    if tests.answer.is_none() && jury.needs_answer(&problem.table) {
        output::warning(
            "this test's part of the answer is not known; `test` fails until you write its .out",
        );
    }
    Ok(())
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new(STDIN)
}

fn read_texts(options: &Options) -> Result<CaseTexts> {
    let answer_path = options.answer.as_deref();
    if is_stdin(&options.input) {
        if io::stdin().is_terminal() && answer_path.is_none_or(is_stdin) {
            return read_typed_texts();
        }
        ensure!(
            !answer_path.is_some_and(is_stdin),
            "standard input cannot be both the input and the answer; give a file to --input or to --answer"
        );
    }
    let answer = match answer_path {
        Some(path) => Some(read_text(path, "answer")?),
        None => None,
    };
    let input = read_text(&options.input, "input")?;
    Ok(CaseTexts { input, answer })
}

/// Unlike a pipe, a terminal can be read again after its end, so it can give both texts.
fn read_typed_texts() -> Result<CaseTexts> {
    let input = read_text(Path::new(STDIN), "input")?;
    output::prompt_for("answer, if you have it");
    let answer = read_stdin("answer")?;
    let answer = if answer.trim_ascii().is_empty() { None } else { Some(answer) };
    Ok(CaseTexts { input, answer })
}

/// Reads a file or standard input. `noun` is "input" or "answer", which is also its flag's name.
fn read_text(path: &Path, noun: &str) -> Result<Vec<u8>> {
    if !is_stdin(path) {
        return read_file(path)
            .with_context(|| format!("cannot read {}", text::display_path(path)));
    }
    output::prompt_for(noun);
    let bytes = read_stdin(noun)?;
    ensure!(
        !bytes.is_empty(),
        "standard input is empty; pipe the {noun} in, or name a file with --{noun}"
    );
    Ok(bytes)
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    files::read_up_to(File::open(path)?, MAX_TEXT_BYTES)
}

fn read_stdin(noun: &str) -> Result<Vec<u8>> {
    let bytes =
        files::read_up_to(io::stdin(), MAX_TEXT_BYTES).context("cannot read standard input")?;
    if !io::stdin().is_terminal() {
        return Ok(bytes);
    }

    // The next message must not start on the line that the user has typed.
    if !bytes.is_empty() && !bytes.ends_with(b"\n") {
        errln!("");
    }
    let mut lines = bytes.split(|&byte| byte == b'\n');
    ensure!(
        lines.all(|line| line.len() != MAX_TERMINAL_LINE_BYTES),
        "the terminal has cut a long line of the {noun}, so no case was added; save it in a file, and name that with --{noun}"
    );
    Ok(bytes)
}
