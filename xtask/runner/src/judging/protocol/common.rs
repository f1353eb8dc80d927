//! What the protocols share: calling a helper, and turning what it says into a ruling.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use xtask_support::text;

use crate::judging::helper_run::{MESSAGE_LINES, failure, python_exception, start_of};
use crate::judging::limits::HELPER_LIMITS;
use crate::judging::pass::Pass;
use crate::judging::verdict::{Ruling, Verdict};
use crate::problem::Role;
use crate::process::{Finished, Invocation, Program, Runner};

/// The start of what the helper has printed. An interactor's stdout is the dialogue, and is left out.
pub(super) fn message_of(role: Role, run: &Finished) -> String {
    let stdout = if role == Role::Check { start_of(&run.stdout) } else { Vec::new() };
    let stderr = text::excerpt(&run.stderr, MESSAGE_LINES);
    let stdout = text::excerpt(&stdout, MESSAGE_LINES);
    format!("{stderr}\n{stdout}").trim().to_owned()
}

pub(super) fn accepted(remark: &str) -> Ruling {
    let mut ruling = Ruling::from(Verdict::Accepted);
    if !remark.is_empty() {
        ruling.remark = Some(remark.to_owned());
    }
    ruling
}

pub(super) fn rejected(role: Role, message: &str) -> Ruling {
    let noun = role.noun();
    match message {
        "" => Verdict::WrongAnswer.because(format!("the {noun} says no, and gives no reason")),
        _ => Verdict::WrongAnswer.because(format!("the {noun} says: {message}")),
    }
}

/// For an exit code that means a wrong answer, but that Python also gives for any exception. A failed
/// assertion counts as a rejection, and any other exception as a fault of the helper.
pub(super) fn rejected_unless_crashed(role: Role, run: &Finished) -> Result<Ruling> {
    match python_exception(run) {
        None => Ok(rejected(role, &message_of(role, run))),
        Some(exception) if exception.starts_with("AssertionError") => {
            Ok(rejected(role, &exception))
        }
        Some(_) if role == Role::Check => Err(anyhow!(
            "{}\nif the output is to blame, have the checker reject it with an `assert`",
            failure(role, run, HELPER_LIMITS)
        )),
        Some(_) => Err(failure(role, run, HELPER_LIMITS)),
    }
}

/// Adds the likely cause to the fault of a checker that had no answer to go by.
pub(super) fn noting_missing_answer(error: anyhow::Error, pass: Pass) -> anyhow::Error {
    if pass.answer.is_some() {
        return error;
    }
    anyhow!("{error:#}\nits ANSWER was empty, since there is no .out and no reference")
}

/// The call of a helper with these `paths`, and then the table's arguments. It has `HELPER_LIMITS`,
/// which `Convention::check` must replace with its own `limits`.
pub(super) fn helper_call(
    role: Role,
    program: &Program,
    paths: [&Path; 3],
    pass: Pass,
) -> Invocation {
    let paths = paths.map(|path| path.display().to_string());
    let program = program.with(paths).with(pass.table.checker_args.clone());
    Invocation::new(role.noun(), program, HELPER_LIMITS)
}

/// The pass's answer as a file, which is empty if there is no answer.
pub(super) fn answer_file(runner: &Runner, pass: Pass) -> Result<PathBuf> {
    runner.store("answer", pass.answer.unwrap_or_default())
}
