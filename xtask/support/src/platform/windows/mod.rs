//! Processes on Windows, where a job object holds each one together with all that it starts.

mod io;
mod job;
mod parent;
mod process;
mod results;
mod spawn;
mod threads;
mod tree;

pub use self::io::{expect_soon, lock, pipe};
pub use self::parent::Parent;
pub use self::process::{Process, adopt_orphans, reap_strays, wait_for_any};
pub use self::spawn::{confine, detach, own_executable};
pub use self::tree::Tree;
