//! Builds programs that are not the workspace's targets, each by its language. Each version is kept under
//! a digest of all that went into it.

use anyhow::{Context, Result};
use xtask_support::text;

use super::builder::Builder;
use super::compiled::Compiled;
use super::store::ProgramFolder;
use super::{native, python, rust, scripts};
use crate::judging::Built;
use crate::problem::{Foreign, Language, ProgramKind};

impl Builder<'_> {
    /// An error means that a tool is missing.
    pub fn foreign(&self, program: &Foreign, program_folder: &ProgramFolder) -> Result<Built> {
        let Foreign { folder, sources, .. } = program;
        let shown = text::display_path(&folder.join(&sources[0]));
        let _lock = self.lock(program_folder.path())?;
        let compiled = self
            .compile(program, program_folder)
            .with_context(|| format!("cannot build {shown}"))?;

        match compiled {
            Compiled::Program(mut program) => {
                // A helper that is a single file in `examples/` has no folder to itself.
                if !folder.ends_with("examples") {
                    program.folder = Some(folder.to_owned());
                }
                Ok(Built::Program(program))
            }
            Compiled::Rejected(stderr) => {
                let stderr = String::from_utf8_lossy(&stderr);
                self.ensure_disk_is_not_at_fault(&stderr)?;
                (self.listener)(&stderr);
                Ok(Built::CompileError(format!("{shown} does not compile")))
            }
        }
    }

    fn compile(&self, program: &Foreign, folder: &ProgramFolder) -> Result<Compiled> {
        match program.kind {
            ProgramKind::Sources(Language::Python) => python::check(program, folder),
            ProgramKind::Sources(Language::Cpp) => native::compile(&native::CPP, program, folder),
            ProgramKind::Sources(Language::C) => native::compile(&native::C, program, folder),
            ProgramKind::Sources(Language::Rust) => rust::compile_file(program, folder),
            ProgramKind::Scripts => scripts::build(&program.folder, folder),
            ProgramKind::ContestTools => rust::build_tool(program, folder, self.workspace),
        }
    }
}
