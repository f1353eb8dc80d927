//! The commands that the runner lacks: flags in, a report out.

pub mod archive;
pub mod bench;
pub mod bundle;
mod clipboard;
pub mod completions;
pub mod init;
mod interruption;
pub mod judges;
pub mod list;
pub mod moves;
pub mod new;
mod shelves;
pub mod submit;
pub mod use_contest;
mod user_command;
pub mod watch;
