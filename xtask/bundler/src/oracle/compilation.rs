//! One run of rustc over a text, which goes on in the background until its outcome is asked for.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::diagnostic::Diagnostic;
use super::source_file::FILE_NAME;

/// The flags for unoptimised LLVM IR, in which a function's name spells out its type arguments.
pub const LLVM_IR_FLAGS: [&str; 4] = [
    "-Copt-level=0",
    "-Cno-prepopulate-passes",
    "-Csymbol-mangling-version=v0",
    "-Ccodegen-units=1",
];

/// The file in the scratch folder that gets the LLVM IR or the metadata.
const OUTPUT_FILE: &str = "output";

/// The file in the scratch folder that gets rustc's stderr.
const STDERR_FILE: &str = "messages";

/// What rustc is to produce besides its diagnostics.
#[derive(Clone, Copy, Debug)]
pub enum Emit<'a> {
    Nothing,
    /// LLVM IR, which ends up in `Outcome::code`.
    Code,
    /// The executable, or whatever the other arguments ask for.
    File(&'a Path),
}

/// A run of rustc, which is stopped if it is dropped unfinished.
#[derive(Debug)]
pub struct Compilation {
    child: Child,
    scratch: TempDir,
    emits_code: bool,
}

#[derive(Debug)]
pub struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    /// The LLVM IR, which is empty unless it was asked for and there was no error.
    pub code: String,
}

impl Compilation {
    /// Writes `text` to a file, and starts `rustc` on it.
    pub(super) fn start(mut rustc: Command, text: &str, emit: Emit) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let source = scratch.path().join(FILE_NAME);
        fs::write(&source, text)?;

        rustc.arg(source);
        rustc.args(["--error-format=json", "--json=diagnostic-short", "--diagnostic-width=9999"]);
        // Panic messages hold the file's name, which must not differ between two runs.
        rustc.arg(format!("--remap-path-prefix={}=", scratch.path().display()));

        let output = scratch.path().join(OUTPUT_FILE);
        match emit {
            Emit::Nothing => rustc.args(["--emit=metadata", "-o"]).arg(output),
            Emit::Code => rustc.args(LLVM_IR_FLAGS).args(["--emit=llvm-ir", "-o"]).arg(output),
            Emit::File(path) => rustc.arg("-o").arg(path),
        };
        rustc.stdin(Stdio::null());
        rustc.stdout(Stdio::null());
        rustc.stderr(File::create(scratch.path().join(STDERR_FILE))?);

        log::debug!("running {rustc:?}");
        let child = rustc
            .spawn()
            .with_context(|| format!("cannot run {}", rustc.get_program().display()))?;
        Ok(Self { child, scratch, emits_code: matches!(emit, Emit::Code) })
    }

    /// Waits for rustc. Errors in the text are part of the outcome, and only a failure without any
    /// such error is an `Err`.
    pub fn finish(mut self) -> Result<Outcome> {
        let status = self.child.wait()?;
        let stderr = fs::read(self.scratch.path().join(STDERR_FILE))?;
        let stderr = String::from_utf8_lossy(&stderr);

        let diagnostics = stderr.lines().filter_map(Diagnostic::from_json).collect();
        let mut outcome = Outcome { diagnostics, code: String::new() };
        ensure!(status.success() || outcome.has_errors(), "rustc failed: {stderr}");

        if self.emits_code && status.success() {
            outcome.code = fs::read_to_string(self.scratch.path().join(OUTPUT_FILE))?;
        }
        Ok(outcome)
    }
}

impl Drop for Compilation {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Outcome {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error)
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }
}
