//! The checker of cargo-compete: a command for Bash, which finds its files in the variables `INPUT`,
//! `ACTUAL_OUTPUT` and `EXPECTED_OUTPUT`, and exits with 0 to accept.

use std::path::Path;

use anyhow::{Context, Result};

use super::common::{
    accepted, answer_file, message_of, noting_missing_answer, rejected, rejected_unless_crashed,
};
use super::convention::{Convention, Features};
use crate::judging::helper_run::{ending_of, failure};
use crate::judging::limits::HELPER_LIMITS;
use crate::judging::pass::Pass;
use crate::judging::verdict::Ruling;
use crate::problem::{Role, ShellChecker};
use crate::process::{Ending, Finished, Invocation, Limits, Program, Runner};

// Bash exits with these if it cannot run the command.
const NOT_EXECUTABLE: i32 = 126;
const NOT_FOUND: i32 = 127;

#[derive(Debug)]
pub(super) struct Bash;

/// The program that runs a suite's command. An outer shell sends stdout to stderr, so that the lines
/// of a message stay in order. It outlives the command, so that it can report a crash.
pub fn shell_program(checker: &ShellChecker) -> Program {
    let mut script = r#"bash -c "$0" >&2; exit $?"#.to_owned();
    if !checker.gets_answer {
        script.insert_str(0, "unset EXPECTED_OUTPUT; ");
    }
    Program::at("bash").with(["-c".to_owned(), script, checker.command.clone()])
}

impl Convention for Bash {
    fn features(&self) -> Features {
        Features {
            takes_answer: true,
            has_passes: false,
            interactor_writes_answer: false,
            valid_input_code: 0,
        }
    }

    fn check(
        &self,
        runner: &mut Runner,
        checker: &Program,
        pass: Pass,
        output: &Path,
        limits: Limits,
    ) -> Result<Ruling> {
        let settings = pass.table.shell_checker.as_ref().context("the suite has no checker")?;
        let mut call = Invocation::new(Role::Check.noun(), checker.clone(), limits);
        call.folder = Some(settings.folder.clone());
        call.variables.push(variable("INPUT", pass.input));
        call.variables.push(variable("ACTUAL_OUTPUT", output));
        if settings.gets_answer {
            call.variables.push(variable("EXPECTED_OUTPUT", &answer_file(runner, pass)?));
        }
        let run = runner.run(&call)?;
        ruling_of(&run).map_err(|error| noting_missing_answer(error, pass))
    }
}

fn variable(name: &str, path: &Path) -> (String, String) {
    (name.to_owned(), path.display().to_string())
}

fn ruling_of(run: &Finished) -> Result<Ruling> {
    let message = message_of(Role::Check, run);
    match ending_of(run) {
        // The command may be a testlib checker, whose `_pc(0)` exits with 0.
        Ending::Exited(_) if message.starts_with("partially correct") => {
            Ok(rejected(Role::Check, &message))
        }
        Ending::Exited(0) => Ok(accepted(&message)),
        Ending::Exited(NOT_EXECUTABLE | NOT_FOUND) => Err(failure(Role::Check, run, HELPER_LIMITS)),
        Ending::Exited(_) | Ending::Signalled(_) => rejected_unless_crashed(Role::Check, run),
        _ => Err(failure(Role::Check, run, HELPER_LIMITS)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judging::Verdict;
    use crate::judging::test_support::exited;

    #[test]
    fn any_failure_rejects_unless_the_command_cannot_run() {
        assert_eq!(ruling_of(&exited(0, "")).unwrap().verdict, Verdict::Accepted);
        assert_eq!(ruling_of(&exited(5, "")).unwrap().verdict, Verdict::WrongAnswer);
        assert_eq!(
            ruling_of(&exited(0, "partially correct")).unwrap().verdict,
            Verdict::WrongAnswer
        );
        assert!(ruling_of(&exited(126, "")).is_err());
        assert!(ruling_of(&exited(127, "")).is_err());
    }
}
