//! What a compiler other than the workspace's Cargo makes of a program.

use crate::process::Program;

#[derive(Debug)]
pub(super) enum Compiled {
    Program(Program),
    /// The stderr of the tool that has rejected it.
    Rejected(Vec<u8>),
}

impl Compiled {
    /// `program`, if the tool that gave this `output` has succeeded.
    pub(super) fn of(output: std::process::Output, program: Program) -> Self {
        if output.status.success() { Self::Program(program) } else { Self::Rejected(output.stderr) }
    }
}
