//! The tool without the feature `full`, which is what `cargo xtask test` builds.
//!
//! It has a name of its own, so that building it never replaces an `xtask` that is running.

// Some of what the commands share is called only by those that this build lacks.
#[allow(dead_code)]
mod commands;
#[cfg(feature = "full")]
mod import;

fn main() -> std::process::ExitCode {
    commands::main()
}
