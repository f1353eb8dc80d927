//! Compiles a program in C or C++.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use xtask_support::executable::stack_link_argument_for_gcc;
use xtask_support::files;

use super::compiled::Compiled;
use super::headers::Headers;
use super::store::ProgramFolder;
use super::tool::{Tool, split_variable};
use crate::judging::HELPER_LIMITS;
use crate::problem::Foreign;
use crate::process::Program;

#[derive(Debug)]
pub struct Compiler {
    tool: Tool,
    /// The value of `-std`, unless a later flag gives another.
    standard: &'static str,
    /// The environment variable that may hold more flags.
    flags_variable: &'static str,
}

const COMPILERS_TO_INSTALL: &str = if cfg!(windows) {
    "MinGW-w64's GCC, as from MSYS2 or WinLibs, and put it on the PATH"
} else {
    "GCC or Clang"
};

pub const CPP: Compiler = Compiler {
    tool: Tool {
        noun: "C++ compiler",
        variable: "CXX",
        usual_names: &["c++", "g++", "clang++"],
        to_install: COMPILERS_TO_INSTALL,
    },
    standard: "gnu++2a",
    flags_variable: "CXXFLAGS",
};

pub const C: Compiler = Compiler {
    tool: Tool {
        noun: "C compiler",
        variable: "CC",
        usual_names: &["cc", "gcc", "clang"],
        to_install: COMPILERS_TO_INSTALL,
    },
    standard: "gnu11",
    flags_variable: "CFLAGS",
};

pub fn compile(
    compiler: &Compiler,
    program: &Foreign,
    program_folder: &ProgramFolder,
) -> Result<Compiled> {
    let folder = &program.folder;
    let arguments = compiler.arguments(program)?;
    let command_line = compiler.command_line(&arguments);
    let headers = compiler.headers(&arguments, folder, program_folder)?;

    let version = program_folder.version(&(&command_line, headers.text_digest));
    let path = version.join("program").with_extension(EXE_EXTENSION);
    if path.exists() {
        return Ok(Compiled::Program(Program::at(path)));
    }

    program_folder.make(&version)?;
    let temporary = version.join("next").with_extension(EXE_EXTENSION);
    let stack = stack_link_argument_for_gcc(HELPER_LIMITS.stack);
    let output = compiler.tool.run(|command| {
        command.current_dir(folder).args(&arguments).arg("-lm");
        if let Some(stack) = &stack {
            command.arg(stack);
        }
        command.arg("-o").arg(&temporary);
    })?;

    // If a file was saved meanwhile, the program may not be the one that its digest describes. It then
    // serves this command only.
    if !output.status.success() || !headers.is_current(&command_line, folder) {
        return Ok(Compiled::of(output, Program::at(temporary)));
    }
    fs::rename(&temporary, &path)?;
    Ok(Compiled::Program(Program::at(path)))
}

impl Compiler {
    /// The flags, and then the source files.
    fn arguments(&self, program: &Foreign) -> Result<Vec<String>> {
        // `-I..` lets a helper that is a folder find the shared headers in `examples/`.
        let mut arguments = ["-O2", "-I.", "-I.."].map(str::to_owned).to_vec();
        arguments.push(format!("-std={}", self.standard));
        if cfg!(windows) {
            // Without this, testlib's validators would demand CRLF.
            arguments.push("-DFOR_LINUX".to_owned());
        }
        arguments.extend_from_slice(&program.flags);
        if let Ok(users_flags) = std::env::var(self.flags_variable) {
            arguments.extend(split_variable(self.flags_variable, &users_flags)?);
        }
        arguments.extend(program.sources.iter().map(|name| format!("./{name}")));
        Ok(arguments)
    }

    /// What tells one way of compiling from another: any compiler that the user names, and the arguments.
    fn command_line(&self, arguments: &[String]) -> Vec<String> {
        let mut words = Vec::new();
        if let Some(choice) = self.tool.users_choice() {
            words.push(choice);
        }
        words.extend_from_slice(arguments);
        words
    }

    /// Runs the preprocessor in `folder`, unless its last answer still holds.
    fn headers(
        &self,
        arguments: &[String],
        folder: &Path,
        program_folder: &ProgramFolder,
    ) -> Result<Headers> {
        let command_line = self.command_line(arguments);
        let cache = program_folder.path().join("headers.json");
        if let Ok(json) = fs::read(&cache)
            && let Ok(headers) = serde_json::from_slice::<Headers>(&json)
            && headers.is_current(&command_line, folder)
        {
            return Ok(headers);
        }

        let start = SystemTime::now();
        let output = self.tool.run(|command| {
            command.current_dir(folder).arg("-E").args(arguments);
        })?;
        let headers = Headers::of(&output.stdout, &command_line, folder);
        program_folder.note_sources(headers.own_files())?;

        let is_reliable = output.status.success()
            && !headers.own_files().any(|path| files::has_changed_since(&path, start));
        if is_reliable {
            files::write(&cache, &serde_json::to_vec(&headers)?)?;
        }
        Ok(headers)
    }
}
