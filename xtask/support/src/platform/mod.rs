//! The system calls that start, measure and stop processes. `unix` and `windows` offer the same items.

mod state;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use self::state::{Activity, Ending, Usage};
#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;
