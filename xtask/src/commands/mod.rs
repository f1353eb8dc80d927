//! The commands that the runner lacks: flags in, a report out.

pub mod archive;
pub mod bench;
pub mod bundle;
mod clipboard;
pub mod completions;
pub mod init;
mod interruption;
pub mod judges;
pub mod moves;
pub mod new;
pub mod submit;
pub mod use_contest;
pub mod watch;
