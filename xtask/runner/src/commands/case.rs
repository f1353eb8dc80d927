//! `xtask case`: adds an input and its answer to a problem's fixtures.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xtask_support::process::Runner;
use xtask_support::{files, text, walk};

use super::{pick, starting_points};
use crate::output;
use crate::problem::{
    Case, Catalog, Part, Problem, ReferenceAnswers, Role, Scope, Source, is_path,
};
use crate::workspace::Workspace;

const MOST_BYTES: u64 = 512 << 20;
const STDIN: &str = "-";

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
    ensure!(
        options.input != Path::new(STDIN) || options.answer.as_ref() != Some(&options.input),
        "standard input cannot be both the input and the answer"
    );
    let name = free_name(problem, wish)?;
    let given = options.answer.as_deref().map(|it| read(it, "answer")).transpose()?;
    let input = read(&options.input, "input")?;
    let answer =
        examine(workspace, problem, &name, &input, given).context("the case was not added")?;

    if let (None, Some(answer)) = (&options.answer, &answer) {
        ReferenceAnswers::of(problem).add(&input, answer)?;
    }
    let input_path = store(problem, &name, &input, answer.as_deref())?;
    let more = match (&options.answer, answer) {
        (Some(_), _) => " and its .out",
        (None, Some(_)) => " and the reference's answer",
        (None, None) => "",
    };
    say!("added {}{more}", text::short(&input_path));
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

/// Writes the case, and returns the path of its input. Another case may have taken its name while it
/// was being typed, and it is then numbered.
fn store(problem: &Problem, name: &str, input: &[u8], answer: Option<&[u8]>) -> Result<PathBuf> {
    let mut name = name.to_owned();
    for copy in 2.. {
        let path = |extension: &str| problem.fixtures.join(format!("{name}.{extension}"));
        if files::write_new(&path("in"), input)? {
            let is_whole = answer.map_or(Ok(true), |answer| files::write_new(&path("out"), answer));
            if matches!(is_whole, Ok(true)) {
                break;
            }
            _ = fs::remove_file(path("in"));
            is_whole?;
        }
        let stem = name.rsplit_once('-').filter(|(_, end)| end.parse::<u32>().is_ok());
        name = format!("{}-{copy}", stem.map_or(name.as_str(), |(stem, _)| stem));
    }
    Ok(problem.fixtures.join(format!("{name}.in")))
}

/// Letter case is ignored, as the file systems of Windows and macOS ignore it.
fn free_name(problem: &Problem, wish: Option<&str>) -> Result<String> {
    let entries = walk::files(&problem.fixtures)?;
    let holder = |name: &str| {
        let has_name = |stem: &str| stem.to_lowercase() == name.to_lowercase();
        entries.iter().find(|it| matches!(Part::of(&it.name), Some((Part::Input | Part::Answer, stem)) if has_name(stem)))
    };
    let Some(name) = wish.map(|it| it.strip_suffix(".in").unwrap_or(it)) else {
        let mut names = (1_u32..).map(|number| format!("case-{number}"));
        return names.find(|it| holder(it).is_none()).context("every name is taken");
    };
    let is_plain =
        |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(char::is_control);
    ensure!(
        files::usable_name(name)?.split('/').all(is_plain),
        "{name:?} cannot name a case: it has to be a path within the fixtures, with no hidden part"
    );
    if let Some(entry) = holder(name) {
        bail!("{} exists already; give another name, or none", text::short(&entry.path));
    }
    Ok(name.to_owned())
}

fn read(path: &Path, noun: &str) -> Result<Vec<u8>> {
    if path != Path::new(STDIN) {
        let bytes =
            File::open(path).map_err(Into::into).and_then(|it| files::read_up_to(it, MOST_BYTES));
        return bytes.with_context(|| format!("cannot read {}", text::short(path)));
    }
    super::prompt_for(noun);
    let bytes = files::read_up_to(io::stdin(), MOST_BYTES).context("cannot read standard input")?;
    ensure!(
        !bytes.is_empty(),
        "standard input is empty; pipe the {noun} in, or name a file with --{noun}"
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
    let jury = super::jury_for(workspace, problem, std::slice::from_ref(case))?;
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
