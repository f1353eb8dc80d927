//! Bare rustc on a text, and what it says.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use rayon::prelude::*;

use super::syntax::{Sources, Text};
use crate::judges::Edition;

const FILE: &str = "bundle.rs";

#[derive(Clone)]
pub struct Rustc {
    program: PathBuf,
    /// Where it runs, which picks the toolchain.
    folder: PathBuf,
    arguments: Vec<String>,
}

/// Compiled crates: those that the code names, and the folders of those that they need.
#[derive(Default)]
pub struct Libraries {
    pub named: Vec<(String, PathBuf)>,
    pub folders: BTreeSet<PathBuf>,
}

impl Rustc {
    pub fn new(program: PathBuf, folder: &Path) -> Self {
        Self { program, folder: folder.to_owned(), arguments: Vec::new() }
    }

    pub fn with(&self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut rustc = self.clone();
        rustc.arguments.extend(arguments.into_iter().map(Into::into));
        rustc
    }

    pub fn edition(&self, edition: Edition) -> Self {
        self.with([format!("--edition={edition}")])
    }

    /// With these `cfg::SWITCHES` on, and the others off.
    pub fn switches(&self, on: &[&str]) -> Self {
        let assertions = format!(
            "-Cdebug-assertions={}",
            if on.contains(&"debug_assertions") { "on" } else { "off" }
        );
        let others =
            on.iter().filter(|&&it| it != "debug_assertions").map(|name| format!("--cfg={name}"));
        self.with(others.chain([assertions]))
    }

    pub fn libraries(&self, Libraries { named, folders }: &Libraries) -> Self {
        let named = named.iter().map(|(name, path)| format!("--extern={name}={}", path.display()));
        self.with(
            named.chain(folders.iter().map(|folder| format!("-Ldependency={}", folder.display()))),
        )
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder).args(&self.arguments);
        // A judge has none of the variables that Cargo gave this tool.
        let is_from_cargo = |name: &str| name.starts_with("CARGO_") || name == "OUT_DIR";
        for (name, _) in std::env::vars_os().filter(|it| it.0.to_str().is_some_and(is_from_cargo)) {
            command.env_remove(name);
        }
        command
    }

    /// What it prints for such a question as `-vV`.
    pub fn ask(&self, question: &str) -> Result<String> {
        let output = self.command().arg(question).output();
        let output = output.with_context(|| format!("cannot run {}", self.program.display()))?;
        ensure!(output.status.success(), "{} {question} failed", self.program.display());
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// A line of `rustc -vV`, such as `host` or `release`.
    pub fn about(&self, key: &str) -> Result<String> {
        let answer = self.ask("-vV")?;
        let value = answer.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
        Ok(value.with_context(|| format!("{} is not rustc", self.program.display()))?.to_owned())
    }

    /// Compiles `text` to `executable`, or without one only checks it.
    pub fn compile(&self, text: &str, executable: Option<&Path>) -> Result<Vec<Diagnostic>> {
        let scratch = tempfile::tempdir()?;
        std::fs::write(scratch.path().join(FILE), text)?;
        let mut command = self.command();
        command.arg(scratch.path().join(FILE)).arg("--error-format=json");
        match executable {
            Some(path) => command.arg("-o").arg(path),
            None => command.arg("--emit=metadata").arg("--out-dir").arg(scratch.path()),
        };
        let output =
            command.output().with_context(|| format!("cannot run {}", self.program.display()))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let diagnostics: Vec<Diagnostic> =
            stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        ensure!(
            output.status.success() || diagnostics.iter().any(is_error),
            "rustc failed: {stderr}"
        );
        Ok(diagnostics)
    }

    /// Checks `text` once for each set of switches.
    pub fn check_each(
        &self,
        text: &str,
        configurations: &[Vec<&str>],
    ) -> Result<Vec<Vec<Diagnostic>>> {
        configurations.par_iter().map(|on| self.switches(on).compile(text, None)).collect()
    }
}

pub fn is_error(diagnostic: &Diagnostic) -> bool {
    matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
}

/// The name of the lint behind a diagnostic.
pub fn lint(diagnostic: &Diagnostic) -> Option<&str> {
    match diagnostic.code.as_ref()?.code.as_str() {
        "E0133" if !is_error(diagnostic) => Some("unsafe_op_in_unsafe_fn"),
        code => (!code.starts_with('E')).then_some(code),
    }
}

/// Where in the text a span is, unless it is in another file.
pub fn range_of(span: &DiagnosticSpan) -> Option<Range<usize>> {
    Path::new(&span.file_name)
        .ends_with(FILE)
        .then_some(span.byte_start as usize..span.byte_end as usize)
}

/// Where in the text a diagnostic points, or at least the call of the macro that it points into.
pub fn offset_of(diagnostic: &Diagnostic) -> Option<usize> {
    let primary = diagnostic.spans.iter().find(|span| span.is_primary);
    let mut calls = std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
    calls.find_map(range_of).map(|range| range.start)
}

/// Fails with the first few errors, each at its place in the user's files.
pub fn ensure_no_error<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    text: &Text,
    sources: &Sources,
    context: &str,
) -> Result<()> {
    let mut lines: Vec<String> = Vec::new();
    for error in
        diagnostics.into_iter().filter(|it| is_error(it) && !it.message.starts_with("aborting due"))
    {
        let label =
            error.spans.iter().find(|span| span.is_primary).and_then(|span| span.label.as_ref());
        // A linker's error has no place, and says what is wrong in its last note.
        let detail = label.or(error
            .children
            .last()
            .filter(|_| error.spans.is_empty())
            .map(|note| &note.message));
        let message =
            detail.map_or(error.message.clone(), |detail| format!("{}: {detail}", error.message));
        let line =
            sources.point_at(offset_of(error).and_then(|offset| text.origin(offset)), &message);
        if lines.len() < 4 && !lines.contains(&line) {
            lines.push(line);
        }
    }
    if lines.is_empty() { Ok(()) } else { bail!("{context}:\n{}", lines.join("\n")) }
}
