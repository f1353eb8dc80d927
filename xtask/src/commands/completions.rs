//! `xtask completions`: prints a script that teaches a shell the tool's commands and flags.

use std::io::Write;

use anyhow::Result;

/// Print a shell's completions for the commands and their flags
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  source <(xtask completions bash)")]
pub struct Options {
    /// The shell that you use
    shell: clap_complete::Shell,
}

pub fn run(options: &Options, mut command: clap::Command) -> Result<bool> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut command, "xtask", &mut script);
    _ = std::io::stdout().write_all(&script);
    Ok(true)
}
