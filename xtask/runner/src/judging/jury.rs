//! A problem's helpers at work: where inputs and answers come from, and who judges an output.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use xtask_support::files;

use super::compare::{Comparison, Difference};
use super::protocol::{self, HelperInvocation};
use super::{Pass, Ruling, ahc};
use crate::problem::{
    Case, Compare, Helper, JudgeTable, Problem, Protocol, ReferenceAnswers, Role, Scope, Source,
};
use crate::process::{Ending, Invocation, Limits, Program, Runner};

/// Helpers may be slow and plain, but not endless.
pub const HELPER_LIMITS: Limits =
    Limits { time: Duration::from_secs(20), memory: 4 << 30, output: 4 << 30, stack: 256 << 20 };

/// For a package's own generators and model solution, which run once.
pub const GENERATION_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), stack: 1 << 30, ..HELPER_LIMITS };

/// Each helper's program, or the error message if it does not compile.
pub type Helpers = BTreeMap<Role, Result<Program, String>>;

/// The problem's helpers that judging `cases` may call on.
pub fn helpers_for(problem: &Problem, cases: &[Case]) -> Result<Vec<(Role, Helper)>> {
    let generates = cases.iter().any(|case| matches!(case.source, Source::Generated(_)));
    let mut helpers = Vec::new();
    for role in Role::ALL {
        let is_needed = match role {
            Role::Generate => generates,
            Role::Reference => {
                let saved = ReferenceAnswers::of(problem);
                generates
                    || cases.iter().any(|case| case.lacks_answer() || saved.may_have_given(case))
            }
            Role::Interact => problem.is_interactive()?,
            Role::Check | Role::Validate => true,
        };
        if is_needed {
            helpers.extend(problem.helper(role)?.map(|it| (role, it)));
        }
    }
    Ok(helpers)
}

pub struct Jury<'a> {
    pub problem: &'a Problem,
    pub programs: Helpers,
}

impl Jury<'_> {
    pub fn has(&self, role: Role) -> bool {
        self.programs.contains_key(&role)
    }

    pub fn has_checker(&self, table: &JudgeTable) -> bool {
        self.has(Role::Check) || table.shell_checker.is_some()
    }

    /// Whether an output can be judged only by comparing it with an answer.
    pub fn needs_answer(&self, table: &JudgeTable) -> bool {
        !self.has_checker(table) && !self.has(Role::Interact) && table.compare != Compare::None
    }

    pub fn program(&self, role: Role) -> Result<&Program> {
        let missing = || format!("there is no example {}-{}", self.problem.name, role.suffix());
        self.programs.get(&role).with_context(missing)?.as_ref().map_err(|words| anyhow!("{words}"))
    }

    /// Fails if any helper does not compile.
    pub fn ensure_built(&self) -> Result<()> {
        self.programs.keys().try_for_each(|&role| self.program(role).map(drop))
    }

    pub fn table<'a>(&'a self, case: &'a Case) -> &'a JudgeTable {
        case.table.as_deref().unwrap_or(&self.problem.table)
    }

    /// The case's input as a file.
    pub fn input(&self, runner: &mut Runner, case: &Case) -> Result<PathBuf> {
        match &case.source {
            Source::Broken(reason) => bail!("{reason}"),
            Source::Inline { input, .. } => runner.store("input", input.as_bytes()),
            Source::Generated(recipe) => {
                let program = self.program(Role::Generate)?.with(recipe.arguments());
                let call = Invocation::new("generator", program, HELPER_LIMITS);
                let input = output_of(runner, Role::Generate, call)?;
                as_on_unix(runner, "input", input)
            }
            // Only judged cases are decoded. A case in `beyond/` or `refused/` may test how the
            // solver itself reads UTF-16, so it keeps its bytes.
            Source::Stored { input, .. } if case.scope == Scope::Judged && is_marked(input) => {
                runner.store("input", &files::read_text(input)?)
            }
            Source::Stored { input, .. } => Ok(std::path::absolute(input)?),
        }
    }

    /// Fails if there is a validator, and it refuses the input of a case that a judge could pose.
    pub fn validate(&self, runner: &mut Runner, case: &Case, input: &Path) -> Result<()> {
        if case.scope == Scope::Judged && self.has(Role::Validate) {
            protocol::validate(runner, self.program(Role::Validate)?, self.table(case), input)?;
        }
        Ok(())
    }

    /// The right output: from the case's file, else from the reference. It may be `None` where a
    /// checker, an interactor or `compare = "none"` can do without one.
    pub fn answer(
        &self,
        runner: &mut Runner,
        case: &Case,
        input: &Path,
    ) -> Result<Option<Vec<u8>>> {
        let table = self.table(case);
        match &case.source {
            Source::Inline { answer: Some(answer), .. } => return Ok(Some(answer.clone().into())),
            Source::Stored { answers, .. } if !answers.is_empty() => {
                return read_answer(answers).map(Some);
            }
            _ => {}
        }
        // What the reference prints in a first pass is no answer, and a contest's tools take none.
        let takes_none = table.passes() > 1 || table.protocol == Protocol::Ahc;
        if table.compare == Compare::None
            || !self.needs_answer(table) && (takes_none || !self.has(Role::Reference))
        {
            return Ok(None);
        }
        self.answer_of_reference(runner, self.first_pass(case, input))
    }

    /// A case's first pass, with no answer yet.
    pub fn first_pass<'a>(&'a self, case: &'a Case, input: &'a Path) -> Pass<'a> {
        let (table, worth) = (self.table(case), case.worth(&self.problem.table));
        Pass { table, worth, input, answer: None, number: 1 }
    }

    pub(super) fn answer_of_reference(
        &self,
        runner: &mut Runner,
        pass: Pass,
    ) -> Result<Option<Vec<u8>>> {
        let call =
            Invocation::new("reference", self.program(Role::Reference)?.clone(), HELPER_LIMITS);
        if self.has(Role::Interact) {
            return self.answer_by_talking(runner, &call, Pass { answer: None, ..pass });
        }
        files::read(&output_of(runner, Role::Reference, call.reading(pass.input))?).map(Some)
    }

    /// Fails if the reference gave the case's answer, and no longer stands by it.
    pub(super) fn ensure_answer_is_current(
        &self,
        runner: &mut Runner,
        case: &Case,
        pass: Pass,
    ) -> Result<()> {
        let saved = ReferenceAnswers::of(self.problem);
        let Some(answer) = pass.answer else { return Ok(()) };
        if !self.has(Role::Reference) || !saved.may_have_given(case) || pass.table.passes() > 1 {
            return Ok(());
        }
        let input = files::read(pass.input)?;
        if !saved.gave(case, &input, answer) {
            return Ok(());
        }
        let cannot_confirm = "its answer came from the reference, which cannot confirm it now";
        let reference = self.program(Role::Reference).context(cannot_confirm)?;
        let state = (&reference.path, &reference.arguments, &input, answer);
        if saved.is_confirmed(case, &state) {
            return Ok(());
        }

        let today = self.answer_of_reference(runner, pass).context(cannot_confirm)?;
        if let Some(today) = today.filter(|today| today != answer) {
            let out_of_date = "its answer is out of date: the reference gave it, and now gives another; mend or delete the case";
            let output = runner.store("saved", answer)?;
            let pass = Pass { answer: Some(&today), ..pass };
            let (ruling, _) = self.check(runner, pass, &output).context(out_of_date)?;
            ensure!(ruling.verdict.passes() && !ruling.is_awarded_zero(), out_of_date);
        }
        saved.confirm(case, &state)
    }

    /// Judges the file `output` by the checker, or else by comparison.
    pub fn check(
        &self,
        runner: &mut Runner,
        pass: Pass,
        output: &Path,
    ) -> Result<(Ruling, Option<Difference>)> {
        self.check_within(HELPER_LIMITS, runner, pass, output)
    }

    /// As `check`, with other limits for a checker by testlib or Kattis.
    pub fn check_within(
        &self,
        limits: Limits,
        runner: &mut Runner,
        pass: Pass,
        output: &Path,
    ) -> Result<(Ruling, Option<Difference>)> {
        let (Pass { table, answer, .. }, plain) = (pass, JudgeTable::default());
        if !self.has_checker(table) {
            return Ok(
                Comparison::of(table).judge(answer.unwrap_or_default(), &files::read(output)?)
            );
        }
        let (checker, pass) = match table.shell_checker.as_ref().filter(|_| !self.has(Role::Check))
        {
            Some(checker) => (checker, Pass { table: &plain, ..pass }),
            None => (self.program(Role::Check)?, pass),
        };
        if pass.table.protocol == Protocol::Ahc {
            return Ok((ahc::check(runner, checker, pass, output)?, None));
        }
        let mut helper = HelperInvocation::new(runner, checker, pass, Some(output))?;
        helper.call.limits = limits;
        match helper.ruling(&runner.run(&helper.call)?) {
            Err(error) if answer.is_none() => {
                bail!("{error:#}\nits ANSWER was empty, since there is no .out and no reference")
            }
            ruling => Ok((ruling?, None)),
        }
    }
}

/// On Windows, where C++ and Python end their lines with CRLF, a copy of the file with LF.
pub(super) fn as_on_unix(runner: &Runner, name: &str, path: PathBuf) -> Result<PathBuf> {
    if cfg!(windows) { runner.store(name, &files::with_lf(files::read(&path)?)) } else { Ok(path) }
}

fn read_answer(paths: &[PathBuf]) -> Result<Vec<u8>> {
    let answer = files::read_text(&paths[0])?;
    for other in &paths[1..] {
        let difference = Comparison::default().first_difference(&answer, &files::read_text(other)?);
        ensure!(difference.is_none(), "its .out and its .ans differ");
    }
    Ok(answer)
}

fn is_marked(path: &Path) -> bool {
    // Peeking into a pipe would take the bytes from the solver.
    if !path.is_file() {
        return false;
    }
    let mut start = [0; 3];
    let length = File::open(path).and_then(|mut file| file.read(&mut start));
    files::has_byte_order_mark(&start[..length.unwrap_or(0)])
}

/// The file with what a helper prints. It lasts until the next call of the same name.
pub fn output_of(runner: &mut Runner, role: Role, call: Invocation) -> Result<PathBuf> {
    let run = runner.run(&call)?;
    match protocol::ending_of(&run) {
        Ending::Exited(0) => Ok(run.stdout),
        _ => Err(protocol::failure(role, &run, call.limits)),
    }
}
