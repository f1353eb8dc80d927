//! What the bundler is asked to make.

use super::observer::Observer;
use super::project::Binary;
use super::settings::Settings;

pub struct Request<'a> {
    /// What the file is called in its first line.
    pub name: &'a str,
    pub binary: Binary<'a>,
    pub settings: &'a Settings,
    pub proof: Proof,
    /// The size of its main thread's stack, on a system where the linker sets that.
    pub stack: u64,
    pub observer: &'a dyn Observer,
}

/// How far rustc takes the finished file.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    /// There is no executable.
    TypeCheck,
    Executable,
    /// With debug assertions, overflow checks and line numbers.
    CheckedExecutable,
}
