//! Runs one program, or two that talk through pipes, under limits.
//!
//! A [`Runner`] sends each job to its [`supervisor`], a second process that starts and watches the
//! programs. `invocation` and `messages` have the types that both processes use. `watched`,
//! `conversation`, `wire` and `transcript` run in the supervisor.

mod conversation;
mod invocation;
mod messages;
mod runner;
pub mod stand_in;
pub mod supervisor;
mod transcript;
mod watched;
mod wire;

pub use xtask_support::platform::{Ending, Usage};

pub use self::invocation::{Invocation, Limits, Program};
pub use self::messages::ConversationEnd;
pub use self::runner::{Conversation, Finished, Runner};
