//! The walk over a crate. It decides in which order the other steps of `expand` are applied, and is
//! the only one that recurses into code.
//!
//! `walk` reads a crate from top to bottom, and hands each macro call to `calls`. What cannot be
//! expanded yet is set aside, and `waiting` comes back to it when the crate has been read.

mod calls;
mod state;
mod waiting;
mod walk;

use anyhow::Result;

use self::state::Loader;
use super::program::Program;
use crate::procedural::Expander;
use crate::project::{CrateId, Project};

/// Loads the binary, and each crate as the first path to it is met.
pub fn load<'a>(project: &'a Project, expander: &'a dyn Expander) -> Result<Program<'a>> {
    let mut loader = Loader::new(project, expander);
    loader.load_crate(CrateId::BINARY)?;
    Ok(loader.program)
}
