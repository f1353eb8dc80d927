//! Reports how a run has ended, and prints or saves its output.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use xtask_runner::process::{Ending, Usage};
use xtask_runner::upload::Upload;
use xtask_support::{disk, files, text};

/// Copies a file that the solver wrote to our standard output.
pub fn print_output(path: &Path) -> Result<()> {
    let mut file = File::open(path)?;
    _ = io::copy(&mut file, &mut io::stdout());
    Ok(())
}

pub fn print_usage(ending: Ending, usage: Usage) {
    let cpu = text::milliseconds(usage.cpu);
    let wall = usage.wall.as_millis();
    let memory = text::mebibytes(usage.memory);
    errln!("{}, time {cpu} ({wall} ms wall), memory {memory}", ending.describe());
}

/// The solver's exit code, as a shell would report it.
pub fn exit_code(ending: Ending) -> ExitCode {
    let code = match ending {
        Ending::Exited(code) => code,
        Ending::Signalled(signal) => 128 + signal,
        _ => 1,
    };
    ExitCode::from(u8::try_from(code).unwrap_or(1))
}

/// Copies the solver's output to the file of `--output`, if it wrote one and ended well.
/// Returns the exit code of the command.
pub fn save_output(
    output_path: Option<&Path>,
    upload: &Upload,
    solver_exit_code: ExitCode,
) -> Result<ExitCode> {
    let ended_well = solver_exit_code == ExitCode::SUCCESS;
    if ended_well && let Some(path) = output_path {
        // A solver may well ignore that its last write has failed on a full disk.
        disk::ensure_room(path.parent().unwrap_or(path), disk::MIN_FREE_BYTES)?;
        let output = files::read(path)?;
        upload.write(&output)?;
        errln!(
            "wrote {} to {}",
            text::count(output.len(), "byte"),
            text::display_path(upload.path)
        );
        return Ok(ExitCode::SUCCESS);
    }
    errln!("nothing was written to {}", text::display_path(upload.path));
    Ok(if ended_well { ExitCode::FAILURE } else { solver_exit_code })
}
