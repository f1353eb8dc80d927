//! Runs a problem's validator on an input.

use std::path::Path;

use anyhow::{Result, bail};
use xtask_support::text;

use super::helper_run::{
    MESSAGE_LINES, ending_of, failure, python_exception, start_of, with_unix_line_ends,
};
use super::limits::HELPER_LIMITS;
use super::protocol::convention_of;
use crate::problem::{JudgeTable, Role};
use crate::process::{Ending, Finished, Invocation, Program, Runner};

/// A Python validator may refuse an input with any exception but these, which show a bug of its own.
const OWN_FAULTS: [&str; 3] = ["ModuleNotFoundError", "ImportError", "NameError"];

/// Fails unless the validator accepts the input.
pub fn validate(
    runner: &mut Runner,
    validator: &Program,
    table: &JudgeTable,
    input: &Path,
) -> Result<()> {
    let input = with_unix_line_ends(runner, "validated", input.to_owned())?;
    let program = validator.with(table.validator_args.clone());
    let mut call = Invocation::new("validator", program, HELPER_LIMITS).with_stdin(&input);
    call.folder = validator.folder.clone();
    let run = runner.run(&call)?;

    let valid_code = convention_of(table.protocol).features().valid_input_code;
    match ending_of(&run) {
        Ending::Exited(code) if code == valid_code => Ok(()),
        // A negative code is an exception on Windows.
        Ending::Exited(code @ 0..) if !has_own_fault(&run) => {
            let reason = format!(
                "the validator refuses the input, with exit code {code} and not {valid_code}\n{}",
                reason_for_refusal(&run)
            );
            bail!("{}", reason.trim_end())
        }
        _ => Err(failure(Role::Validate, &run, HELPER_LIMITS)),
    }
}

fn has_own_fault(run: &Finished) -> bool {
    let Some(exception) = python_exception(run) else { return false };
    OWN_FAULTS.iter().any(|name| exception.starts_with(name))
}

fn reason_for_refusal(run: &Finished) -> String {
    if let Some(exception) = python_exception(run) {
        return exception;
    }
    let printed = if run.stderr.is_empty() { &start_of(&run.stdout) } else { &run.stderr };
    text::excerpt(printed, MESSAGE_LINES)
}
