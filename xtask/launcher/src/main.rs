//! What `cargo xtask` starts. It has no dependencies, so it is built at once. It then has Cargo
//! build only as much of the tool as the command needs.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

/// The commands of `xtask-quick`. It builds much sooner, with no bundler and no importers.
const QUICK_COMMANDS: &[&str] = &["test", "run", "case", "stress", "score"];

/// Flags that need the full tool even with a quick command.
const FULL_TOOL_FLAGS: &[&str] = &["--bundled", "--watch"];

/// Cargo's own exit code for a build that has failed.
const BUILD_FAILED: u8 = 101;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tool {
    Quick,
    Full,
}

impl Tool {
    fn needed_for(arguments: &[OsString]) -> Self {
        let command = arguments.first().and_then(|word| word.to_str());
        let is_quick_command = command.is_some_and(|command| QUICK_COMMANDS.contains(&command));
        let mut words = arguments.iter().filter_map(|word| word.to_str());
        let has_full_tool_flag = words.any(|word| FULL_TOOL_FLAGS.contains(&word));
        if is_quick_command && !has_full_tool_flag { Self::Quick } else { Self::Full }
    }

    fn binary_name(self) -> &'static str {
        match self {
            Self::Quick => "xtask-quick",
            Self::Full => "xtask",
        }
    }
}

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let tool = Tool::needed_for(&arguments);
    // Cargo puts the tool beside the launcher.
    let program = env::current_exe()?.with_file_name(tool.binary_name());
    let program = program.with_extension(env::consts::EXE_EXTENSION);

    let record = program.with_extension("built");
    if !is_recorded(&program, &record) {
        if !build_command(tool).status()?.success() {
            return Ok(ExitCode::from(BUILD_FAILED));
        }
        // Without the record, the next command only asks Cargo again.
        _ = fs::write(record, identity(&program)?);
    }
    become_program(Command::new(program).args(arguments))
}

/// Whether this very program was built after the last change that Cargo has seen.
fn is_recorded(program: &Path, record: &Path) -> bool {
    match (fs::read_to_string(record), identity(program)) {
        (Ok(recorded), Ok(current)) => recorded == current,
        _ => false,
    }
}

/// Changes when `build.rs` runs again, and when any other build replaces the program.
fn identity(program: &Path) -> io::Result<String> {
    let modified = program.metadata()?.modified()?;
    Ok(format!("{} {modified:?}", env!("SOURCES_VERSION")))
}

fn build_command(tool: Tool) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--quiet", "--package", "xtask"]);
    if tool == Tool::Quick {
        cargo.args(["--no-default-features", "--features", "quick"]);
    }
    cargo.args(["--bin", tool.binary_name()]);
    // `--quiet` would hide the progress bar too. Cargo shows it only while there is work to do.
    if io::stderr().is_terminal() {
        cargo.args(["--config=term.progress.when='always'", "--config=term.progress.width=72"]);
    }
    cargo
}

/// Replaces this process with the program. It returns only if that fails.
#[cfg(unix)]
fn become_program(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

/// Runs the program and ends with its exit code, since only Unix can replace a process.
#[cfg(not(unix))]
fn become_program(command: &mut Command) -> io::Result<ExitCode> {
    let status = command.status()?;
    std::process::exit(status.code().unwrap_or(2))
}
