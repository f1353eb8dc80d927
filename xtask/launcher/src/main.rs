//! What `cargo xtask` starts. It has no dependencies, so it is built at once. It then has Cargo
//! build only as much of the tool as the command needs.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::process::{Command, ExitCode};

/// The commands of `xtask-quick`. It builds in half of the time, with no bundler and no importers.
const QUICK_COMMANDS: &[&str] = &["test", "run", "case", "stress", "score"];

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--quiet", "--package", "xtask"]);
    let binary = if needs_full_tool(&arguments) {
        "xtask"
    } else {
        cargo.args(["--no-default-features", "--features", "quick"]);
        "xtask-quick"
    };
    cargo.args(["--bin", binary]);
    // `--quiet` would hide the progress bar too. Cargo shows it only while there is work to do.
    if io::stderr().is_terminal() {
        cargo.args(["--config=term.progress.when='always'", "--config=term.progress.width=72"]);
    }
    if !cargo.status()?.success() {
        return Ok(ExitCode::from(101));
    }
    let program = env::current_exe()?.with_file_name(binary);
    let program = program.with_extension(env::consts::EXE_EXTENSION);
    become_program(Command::new(program).args(arguments))
}

fn needs_full_tool(arguments: &[OsString]) -> bool {
    let Some(command) = arguments.first().and_then(|word| word.to_str()) else {
        return true;
    };
    !QUICK_COMMANDS.contains(&command)
        || arguments.iter().any(|flag| flag == "--bundled" || flag == "--watch")
}

#[cfg(unix)]
fn become_program(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn become_program(command: &mut Command) -> io::Result<ExitCode> {
    std::process::exit(command.status()?.code().unwrap_or(2))
}
