//! `xtask bundle`. The files in `tests/cases` cover how single features of Rust are bundled.

mod cache;
mod comparison;
mod dependencies;
mod differential;
mod environment;
mod judge_crates;
mod judge_profiles;
mod notices;
mod old_toolchain;
mod options;
mod output;
mod popular_crates;
mod procedural_macros;
mod workspaces;
