//! What each operating system needs its own calls for. `unix` and `windows` offer the same items.

mod state;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use state::{Activity, Ending, Usage};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
