//! Tests, stresses, times and bundles the online-judge solutions of a Cargo workspace.

mod commands;
#[cfg(feature = "full")]
mod import;

fn main() -> std::process::ExitCode {
    commands::main()
}
