//! What the bundler is asked to make.

use super::observer::Observer;
use super::project::Binary;
use super::settings::Settings;

pub struct Request<'a> {
    /// What the file is called in its first line.
    pub name: &'a str,
    pub binary: Binary<'a>,
    pub settings: &'a Settings,
    /// Compile it with debug assertions and overflow checks.
    pub is_checked: bool,
    /// The size of its main thread's stack, on a system where the linker sets that.
    pub stack: u64,
    pub observer: &'a dyn Observer,
}
