//! This tool as Cargo's wrapper around rustc.
//!
//! `cargo check` would check every dependency anew, however recently it was built, and `cargo
//! build` would optimise the binary for nothing. Through the wrapper, a build only checks the
//! binary.

use std::env;
use std::ffi::{OsStr, OsString};
use std::process::{Command, ExitCode};

use anyhow::Result;

/// The variable that makes this tool the wrapper. It names the dep-info file, in which rustc lists
/// the files and variables that the binary has read.
pub const DEP_INFO_VARIABLE: &str = "XTASK_BUNDLE_RECORD";

/// The variable that names the user's own wrapper, which this one then calls.
pub const NEXT_WRAPPER_VARIABLE: &str = "XTASK_BUNDLE_NEXT_WRAPPER";

/// The argument that marks the binary's run of rustc.
pub const CHECK_ONLY_FLAG: &str = "--emit=metadata";

/// Runs the rustc command that is this process's arguments. Returns `None` if Cargo has not started
/// this tool as its wrapper.
pub fn wrap_rustc() -> Option<Result<ExitCode>> {
    let dep_info = env::var_os(DEP_INFO_VARIABLE)?;
    let mut arguments = env::args_os().skip(1);
    let program = match env::var_os(NEXT_WRAPPER_VARIABLE) {
        Some(next_wrapper) => next_wrapper,
        None => arguments.next()?,
    };

    let mut command = Command::new(program);
    command.args(adjust_arguments(arguments.collect(), &dep_info));
    Some(run(command))
}

/// In the binary's run, replaces Cargo's `--emit=dep-info,link`, so that rustc generates no code.
fn adjust_arguments(mut arguments: Vec<OsString>, dep_info: &OsStr) -> Vec<OsString> {
    if !arguments.iter().any(|argument| argument == CHECK_ONLY_FLAG) {
        return arguments;
    }
    for argument in &mut arguments {
        if argument.to_str().is_some_and(|text| text.starts_with("--emit=dep-info")) {
            *argument = OsString::from("--emit=dep-info=");
            argument.push(dep_info);
        }
    }
    arguments
}

/// Nothing is logged here, since Cargo would keep the line as rustc's and print it in later builds.
fn run(mut command: Command) -> Result<ExitCode> {
    let status = command.status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adjusted(arguments: &[&str]) -> Vec<OsString> {
        adjust_arguments(arguments.iter().map(OsString::from).collect(), OsStr::new("binary.d"))
    }

    #[test]
    fn a_dependency_is_built_as_cargo_asks() {
        let arguments = ["lib.rs", "--emit=dep-info,metadata,link"];
        assert_eq!(adjusted(&arguments), arguments);
    }

    #[test]
    fn the_binary_is_not_linked() {
        assert_eq!(
            adjusted(&["main.rs", "--emit=dep-info,link", "--emit=metadata"]),
            ["main.rs", "--emit=dep-info=binary.d", "--emit=metadata"]
        );
    }
}
