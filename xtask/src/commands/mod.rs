//! The one place that parses flags and prints.

#[macro_use]
mod output;

mod building;
mod case;
mod case_filter;
mod cli;
mod excerpts;
mod failing_test;
mod json;
mod parallel;
mod pick;
mod report;
mod run;
mod score;
mod stress;
mod test;
mod text_report;
mod workspace_option;

#[cfg(feature = "full")]
mod archive;
#[cfg(feature = "full")]
mod bench;
#[cfg(feature = "full")]
mod bundle;
#[cfg(feature = "full")]
mod clipboard;
#[cfg(feature = "full")]
mod completions;
#[cfg(feature = "full")]
mod init;
#[cfg(feature = "full")]
mod interruption;
#[cfg(feature = "full")]
mod judges;
#[cfg(feature = "full")]
mod list;
#[cfg(feature = "full")]
mod moves;
#[cfg(feature = "full")]
mod new;
#[cfg(feature = "full")]
mod submit;
#[cfg(feature = "full")]
mod use_contest;
#[cfg(feature = "full")]
mod user_command;
#[cfg(feature = "full")]
mod watch;

pub use self::cli::main;
