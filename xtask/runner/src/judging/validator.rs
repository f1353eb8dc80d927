//! Runs a problem's validator on an input.

use std::path::Path;

use anyhow::{Result, bail};
use xtask_support::text;

use super::helper_run::{as_on_unix, ending_of, failure, python_exception, start_of};
use super::limits::HELPER_LIMITS;
use super::protocol::convention_of;
use crate::problem::{JudgeTable, Role};
use crate::process::{Ending, Invocation, Program, Runner};

/// Fails unless the validator takes the input.
pub fn validate(
    runner: &mut Runner,
    program: &Program,
    table: &JudgeTable,
    input: &Path,
) -> Result<()> {
    let (folder, program) = (program.folder.clone(), program.with(table.validator_args.clone()));
    let input = as_on_unix(runner, "validated", input.to_owned())?;
    let call = Invocation::new("validator", program, HELPER_LIMITS).reading(&input);
    let run = runner.run(&Invocation { folder, ..call })?;
    let valid = convention_of(table.protocol).features().valid_input_code;
    let is_own_fault = |it: String| {
        ["ModuleNotFoundError", "ImportError", "NameError"].iter().any(|name| it.starts_with(name))
    };
    match ending_of(&run) {
        Ending::Exited(code) if code == valid => Ok(()),
        // A negative code is an exception on Windows.
        Ending::Exited(code @ 0..) if !python_exception(&run).is_some_and(is_own_fault) => {
            let said =
                if run.stderr.is_empty() { start_of(&run.stdout) } else { run.stderr.clone() };
            let said = python_exception(&run).unwrap_or(text::excerpt(&said, 6));
            let reason = format!(
                "the validator refuses the input, with exit code {code} and not {valid}\n{said}"
            );
            bail!("{}", reason.trim_end())
        }
        _ => Err(failure(Role::Validate, &run, HELPER_LIMITS)),
    }
}
