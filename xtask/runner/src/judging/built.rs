//! What can come of building a program.

use anyhow::{Result, bail};

use crate::process::Program;

#[derive(Clone, Debug)]
pub enum Built {
    Program(Program),
    /// The message for the user. The compiler's own output has been shown already.
    CompileError(String),
}

impl Built {
    /// For a caller that cannot go on without the program.
    pub fn program(&self) -> Result<&Program> {
        match self {
            Self::Program(program) => Ok(program),
            Self::CompileError(message) => bail!("{message}"),
        }
    }
}
