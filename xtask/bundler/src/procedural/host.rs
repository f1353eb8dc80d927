//! Has rustc run the driver on a batch of requests.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::process::Stdio;

use anyhow::Result;
use xtask_support::judges::Edition;
use xtask_support::line_reader::LineReader;

use super::batch::{Batch, Expander, Failure, Output, Piece};
use super::replies::read_outputs;
use super::wrapper;
use crate::oracle::{Cache, Rustc};

/// The variables that rustc itself may need in order to start.
const NEEDED_VARIABLES: &[&str] =
    &["HOME", "PATH", "PATHEXT", "TEMP", "TMP", "TMPDIR", "USERPROFILE"];

/// How the names of more such variables start.
const NEEDED_PREFIXES: &[&str] = &["DYLD_", "LD_", "NIX_", "RUSTUP_", "SYSTEM", "WINE"];

/// Each macro is run twice, to show whether its output depends on anything but its input.
#[derive(Clone, Copy, Debug)]
enum Environment {
    Usual,
    /// The call stands one line lower, and the shell's variables are gone.
    Changed,
}

/// Runs procedural macros in the user's own rustc.
#[derive(Debug)]
pub struct Host<'a> {
    rustc: &'a Rustc,
    cache: &'a Cache,
}

impl Expander for Host<'_> {
    fn expand(&self, batch: &Batch) -> Vec<Output> {
        match self.run_twice(batch) {
            Ok(outputs) => outputs,
            Err(error) => {
                let failure = Failure::Other(format!("cannot be run outside Cargo: {error:#}"));
                batch.requests.iter().map(|_| Err(failure.clone())).collect()
            }
        }
    }
}

impl<'a> Host<'a> {
    pub fn new(rustc: &'a Rustc, cache: &'a Cache) -> Self {
        Self { rustc, cache }
    }

    fn run_twice(&self, batch: &Batch) -> Result<Vec<Output>> {
        let library = self.library(batch)?;
        let (first_run, second_run) = rayon::join(
            || self.run(batch, &library, Environment::Usual),
            || self.run(batch, &library, Environment::Changed),
        );
        let pairs = first_run?.into_iter().zip(second_run?);
        Ok(pairs.map(|(first, second)| ensure_reproducible(first, second)).collect())
    }

    /// The library is cached and its answers are not, since a macro may read files or variables.
    fn library(&self, batch: &Batch) -> Result<Vec<u8>> {
        let key = (self.rustc, batch.project[batch.macros].fingerprint(), batch.procedures);
        if let Some(library) = self.cache.get_bytes(&key) {
            return Ok(library);
        }
        let library = wrapper::build(batch, self.rustc)?;
        self.cache.put_bytes(&key, &library);
        Ok(library)
    }

    /// Runs the batch through the compiled `library`.
    fn run(&self, batch: &Batch, library: &[u8], environment: Environment) -> Result<Vec<Output>> {
        let scratch = tempfile::tempdir()?;
        let library_file = scratch.path().join(format!("{DLL_PREFIX}macros{DLL_SUFFIX}"));
        let requests_file = scratch.path().join("requests.rs");
        fs::write(&library_file, library)?;

        let (blank_lines, unset_variables) = match environment {
            Environment::Usual => ("", Vec::new()),
            Environment::Changed => ("\n", shell_variables()),
        };
        let caller = &batch.project[batch.caller];
        let rustc = self
            .rustc
            .edition(caller.edition.max(Edition::E2018))
            .without_env(&unset_variables)
            .with_env(caller.environment.from_project.clone())
            .with_args([
                format!("--extern=macros={}", library_file.display()),
                format!("--out-dir={}", scratch.path().display()),
            ]);

        // A macro that hangs or crashes takes rustc with it, so the rest are asked of a new one.
        let mut outputs = Vec::new();
        while outputs.len() < batch.requests.len() {
            let requests = &batch.requests[outputs.len()..];
            let call = format!("{}! {{\n{}\n}}", wrapper::SERVE_MACRO, requests.join("\n"));
            fs::write(&requests_file, format!("{blank_lines}{call}"))?;

            let mut command = rustc.command();
            command.args(["--crate-type=lib", "--emit=metadata"]).arg(&requests_file);
            command.stderr(Stdio::null());
            let mut driver = LineReader::start(&mut command)?;
            outputs.extend(read_outputs(&mut driver, requests.len())?);
        }
        Ok(outputs)
    }
}

/// Returns the `first` output if a second run of the macro gave the same tokens. Their order is
/// ignored, since many macros write their output from a hash map.
fn ensure_reproducible(first: Output, second: Output) -> Output {
    let first = first?;
    if second.is_ok_and(|second| sorted_texts(&second) == sorted_texts(&first)) {
        return Ok(first);
    }
    let reason = "gives an answer that depends on chance, on the file and line that it stands in, \
        or on a variable of your shell; do without it, or set that variable under `[env]` in \
        .cargo/config.toml";
    Err(Failure::Other(reason.to_owned()))
}

fn sorted_texts(pieces: &[Piece]) -> Vec<&str> {
    let mut texts: Vec<&str> = pieces.iter().map(|piece| piece.text.as_str()).collect();
    texts.sort_unstable();
    texts
}

/// The names of the variables of the user's shell, apart from those that rustc may need.
fn shell_variables() -> Vec<String> {
    let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    names.filter(|name| !is_needed_by_rustc(name)).collect()
}

fn is_needed_by_rustc(variable: &str) -> bool {
    let variable = variable.to_uppercase();
    NEEDED_VARIABLES.contains(&variable.as_str())
        || NEEDED_PREFIXES.iter().any(|prefix| variable.starts_with(prefix))
}
