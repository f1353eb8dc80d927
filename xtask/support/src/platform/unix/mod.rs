//! Processes on Unix. Linux and macOS show what a process uses while it runs, and other systems
//! only when it has ended.

mod family;
mod io;
mod parent;
mod process;
mod spawn;
mod status;
/// The system's table of processes.
#[cfg_attr(target_os = "macos", path = "libproc.rs")]
#[cfg_attr(not(target_os = "macos"), path = "procfs.rs")]
mod table;
mod tree;

pub use self::io::{expect_soon, lock, pipe};
pub use self::parent::Parent;
pub use self::process::{Process, adopt_orphans, reap_strays, wait_for_any};
pub use self::spawn::{confine, detach, own_executable};
pub use self::tree::Tree;
