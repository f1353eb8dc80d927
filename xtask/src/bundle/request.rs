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

/// How thoroughly the finished file is compiled to show that it works.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    /// Only check the types, and build no executable.
    TypeCheck,
    Executable,
    /// Build an executable with debug assertions, overflow checks and line numbers.
    CheckedExecutable,
}
