//! A problem's built helpers: where inputs and answers come from, and who judges an output.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xtask_support::files;

use super::built::Built;
use super::compare::Difference;
use super::helper_run::{output_of, with_unix_line_ends};
use super::limits::HELPER_LIMITS;
use super::pass::Pass;
use super::protocol::{convention_of, shell_program};
use super::validator;
use super::verdict::Ruling;
use crate::problem::{
    Case, Comparison, Helper, JudgeTable, Problem, Protocol, ReferenceAnswers, Role, Scope, Source,
};
use crate::process::{Invocation, Limits, Program, Runner};

/// What has come of building each helper.
pub type Helpers = BTreeMap<Role, Built>;

/// The problem's helpers that judging `cases` may call on.
pub fn helpers_for(problem: &Problem, cases: &[Case]) -> Result<Vec<(Role, Helper)>> {
    let has_generated_cases = cases.iter().any(|case| matches!(case.source, Source::Generated(_)));
    let mut helpers = Vec::new();
    for role in Role::ALL {
        let is_needed = match role {
            Role::Generate => has_generated_cases,
            Role::Reference => {
                let saved = ReferenceAnswers::of(problem);
                has_generated_cases
                    || cases.iter().any(|case| case.lacks_answer() || saved.may_have_given(case))
            }
            Role::Interact => problem.is_interactive()?,
            Role::Check | Role::Validate => true,
        };
        if is_needed && let Some(helper) = problem.helper(role)? {
            helpers.push((role, helper));
        }
    }
    Ok(helpers)
}

/// A problem with its built helpers, which together can judge a solver.
#[derive(Debug)]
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
        !self.has_checker(table) && !self.has(Role::Interact) && !table.only_runs()
    }

    /// Fails if there is no such helper, or if it does not compile.
    pub fn program(&self, role: Role) -> Result<&Program> {
        let Some(built) = self.programs.get(&role) else {
            let name = &self.problem.name;
            let advice = match role {
                Role::Generate | Role::Reference => {
                    format!("; `xtask new {name} --stress` starts one")
                }
                _ => String::new(),
            };
            bail!("there is no {}, examples/{name}-{}{advice}", role.noun(), role.suffix());
        };
        built.program()
    }

    /// Fails if any helper does not compile.
    pub fn ensure_built(&self) -> Result<()> {
        for built in self.programs.values() {
            built.program()?;
        }
        Ok(())
    }

    /// The case's own judge table, or else the problem's.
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
                with_unix_line_ends(runner, "input", input)
            }
            // Only judged cases are decoded. A case in `beyond/` or `refused/` may test how the
            // solver itself reads UTF-16, so it keeps its bytes.
            Source::Stored { input, .. }
                if case.scope == Scope::Judged && starts_with_byte_order_mark(input) =>
            {
                runner.store("input", &files::read_text(input)?)
            }
            Source::Stored { input, .. } => Ok(std::path::absolute(input)?),
        }
    }

    /// Fails if there is a validator, and it refuses the input of a case that a judge could pose.
    pub fn validate(&self, runner: &mut Runner, case: &Case, input: &Path) -> Result<()> {
        if case.scope == Scope::Judged && self.has(Role::Validate) {
            validator::validate(runner, self.program(Role::Validate)?, self.table(case), input)?;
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
        if table.only_runs() {
            return Ok(None);
        }

        // What the reference prints in a first pass is no answer, and a contest's tools take none.
        let takes_answer =
            table.passes <= 1 && convention_of(table.protocol).features().takes_answer;
        let can_give_answer = takes_answer && self.has(Role::Reference);
        if !self.needs_answer(table) && !can_give_answer {
            return Ok(None);
        }
        self.answer_of_reference(runner, self.first_pass(case, input))
    }

    /// A case's first pass, with no answer yet.
    pub fn first_pass<'a>(&'a self, case: &'a Case, input: &'a Path) -> Pass<'a> {
        let table = self.table(case);
        let max_score = case.max_score(&self.problem.table);
        Pass { table, max_score, input, answer: None, number: 1 }
    }

    /// Runs the reference. `None` if it is interactive, and its interactor writes no answer.
    fn answer_of_reference(&self, runner: &mut Runner, pass: Pass) -> Result<Option<Vec<u8>>> {
        let reference = self.program(Role::Reference)?.clone();
        let call = Invocation::new("reference", reference, HELPER_LIMITS);
        if !self.has(Role::Interact) {
            let output = output_of(runner, Role::Reference, call.with_stdin(pass.input))?;
            return Ok(Some(files::read(&output)?));
        }

        let convention = convention_of(pass.table.protocol);
        if !convention.features().interactor_writes_answer {
            return Ok(None);
        }
        let interactor = self.program(Role::Interact)?;
        let pass = Pass { answer: None, ..pass };
        convention.answer_by_talking(runner, interactor, &call, pass)
    }

    /// Fails if the case's answer was saved from the reference, and is wrong by today's reference.
    pub(super) fn ensure_answer_is_current(
        &self,
        runner: &mut Runner,
        case: &Case,
        pass: Pass,
    ) -> Result<()> {
        let saved = ReferenceAnswers::of(self.problem);
        let Some(answer) = pass.answer else { return Ok(()) };
        if !self.has(Role::Reference) || !saved.may_have_given(case) || pass.table.passes > 1 {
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

        let new_answer = self.answer_of_reference(runner, pass).context(cannot_confirm)?;
        if let Some(new_answer) = new_answer
            && new_answer != answer
        {
            // A problem may have many right answers, so the saved one is judged as an output.
            let out_of_date = "its answer is out of date: the reference gave it, and now gives \
                               another; mend or delete the case";
            let output = runner.store("saved", answer)?;
            let pass = Pass { answer: Some(&new_answer), ..pass };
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

    /// As `check`, with other limits for the checker.
    pub fn check_within(
        &self,
        limits: Limits,
        runner: &mut Runner,
        pass: Pass,
        output: &Path,
    ) -> Result<(Ruling, Option<Difference>)> {
        let table = pass.table;
        let (protocol, checker) = if self.has(Role::Check) {
            (table.protocol, self.program(Role::Check)?)
        } else if let Some(checker) = &table.shell_checker {
            (Protocol::Bash, &shell_program(checker))
        } else {
            let answer = pass.answer.unwrap_or_default();
            return Ok(table.comparison.judge(answer, &files::read(output)?));
        };
        let ruling = convention_of(protocol).check(runner, checker, pass, output, limits)?;
        Ok((ruling, None))
    }
}

/// Reads a case's answer. If it has several files, they must agree.
fn read_answer(paths: &[PathBuf]) -> Result<Vec<u8>> {
    let answer = files::read_text(&paths[0])?;
    for other in &paths[1..] {
        let difference = Comparison::default().first_difference(&answer, &files::read_text(other)?);
        ensure!(difference.is_none(), "its .out and its .ans differ; delete the wrong one");
    }
    Ok(answer)
}

fn starts_with_byte_order_mark(path: &Path) -> bool {
    // Peeking into a pipe would take the bytes from the solver.
    if !path.is_file() {
        return false;
    }
    let Ok(mut file) = File::open(path) else { return false };
    let mut start = [0; 3];
    let length = file.read(&mut start).unwrap_or(0);
    files::has_byte_order_mark(&start[..length])
}
