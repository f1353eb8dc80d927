//! Tests, stresses, times and bundles the online-judge solutions of a Cargo workspace.

#[macro_use]
mod commands;
#[cfg(feature = "full")]
mod import;

fn main() -> std::process::ExitCode {
    commands::main()
}
