//! Runs rustc directly on a source text, without Cargo.

use std::collections::BTreeSet;
use std::env::consts::EXE_EXTENSION;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use xtask_support::judges::Edition;

use super::{Cache, Diagnostic};

pub(super) const FILE: &str = "bundle.rs";

const OUTPUT: &str = "output";
const MESSAGES: &str = "messages";

/// The name that rustc gives the crate in `FILE`.
pub(super) const CRATE: &str = "bundle";

/// The flags for unoptimised LLVM IR, in which a function's name spells out its type arguments.
pub const FOR_CODE: [&str; 4] = [
    "-Copt-level=0",
    "-Cno-prepopulate-passes",
    "-Csymbol-mangling-version=v0",
    "-Ccodegen-units=1",
];

/// One way to compile a program.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Configuration {
    /// The `cfg`s that are set besides the machine's. They may be those of another machine.
    pub cfgs: Vec<String>,
    /// The variables that are set for `option_env!`.
    pub variables: Vec<String>,
}

#[derive(Clone, Hash)]
pub struct Rustc {
    program: PathBuf,
    /// Where it runs, which picks the toolchain.
    folder: PathBuf,
    /// All that `rustc -vV` says.
    version: String,
    arguments: Vec<String>,
    /// The variables to set or to remove. A later entry wins.
    environment: Vec<(String, Option<String>)>,
}

/// Compiled crates to link to: those that the code names, and the folders of their dependencies.
pub struct Libraries {
    pub named: Vec<(String, PathBuf)>,
    pub folders: BTreeSet<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum Emit<'a> {
    Nothing,
    Code,
    /// The executable, or whatever the other arguments ask for.
    File(&'a Path),
}

pub struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    /// The LLVM IR, which is empty unless it was asked for and there was no error.
    pub code: String,
}

impl Rustc {
    pub fn new(program: PathBuf, folder: &Path) -> Result<Self> {
        let unknown = Self {
            program,
            folder: folder.to_owned(),
            version: String::new(),
            arguments: Vec::new(),
            environment: Vec::new(),
        };
        Ok(Self { version: unknown.ask("-vV")?, ..unknown })
    }

    pub fn with(&self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut rustc = self.clone();
        rustc.arguments.extend(arguments.into_iter().map(Into::into));
        rustc
    }

    pub fn setting(&self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut rustc = self.clone();
        rustc.environment.extend(variables.into_iter().map(|(name, value)| (name, Some(value))));
        rustc
    }

    /// Sets variables as the shell does, so that whatever else is said of them wins.
    pub fn inheriting(&self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut rustc = self.clone();
        let entries = variables.into_iter().map(|(name, value)| (name, Some(value)));
        rustc.environment.splice(..0, entries);
        rustc
    }

    pub fn unsetting<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> Self {
        let mut rustc = self.clone();
        rustc.environment.extend(names.into_iter().map(|name| (name.clone(), None)));
        rustc
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The clippy of the same toolchain, which takes what rustc does, if it is installed.
    pub fn clippy(&self, cache: &Cache) -> Option<Self> {
        let sysroot = PathBuf::from(self.recall("--print=sysroot", cache).ok()?.trim());
        let program = sysroot.join("bin/clippy-driver").with_extension(EXE_EXTENSION);
        program.is_file().then(|| Self { program, ..self.clone() })
    }

    pub fn with_cfgs(&self, cfgs: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.with(cfgs.into_iter().map(|it| format!("--cfg={}", it.as_ref())))
    }

    pub fn configured(&self, Configuration { cfgs, variables }: &Configuration) -> Self {
        let rustc =
            self.with_cfgs(cfgs).with(["-Aunknown_lints", "-Aexplicit_builtin_cfgs_in_flags"]);
        rustc.setting(variables.iter().map(|name| (name.clone(), "true".to_owned())))
    }

    pub fn edition(&self, edition: Edition) -> Self {
        self.with([format!("--edition={edition}")])
    }

    pub fn libraries(&self, Libraries { named, folders }: &Libraries) -> Self {
        let named = named.iter().map(|(name, path)| format!("--extern={name}={}", path.display()));
        self.with(
            named.chain(folders.iter().map(|folder| format!("-Ldependency={}", folder.display()))),
        )
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder).args(&self.arguments);
        // A judge has none of the variables that Cargo gave this tool.
        let is_from_cargo = |name: &str| name.starts_with("CARGO_") || name == "OUT_DIR";
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_from_cargo))
        {
            command.env_remove(name);
        }
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// Runs a `command` that has to succeed. The error is the first that rustc gives.
    pub fn run(command: &mut Command) -> Result<()> {
        let output = command.output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}", said.lines().next().unwrap_or_default());
        Ok(())
    }

    /// What it prints for such a question as `--print=cfg`.
    pub fn ask(&self, question: &str) -> Result<String> {
        let output = self.command().arg(question).output();
        let output = output.with_context(|| format!("cannot run {}", self.program.display()))?;
        ensure!(output.status.success(), "{} {question} failed", self.program.display());
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Like `ask`, but an earlier run's answer will do.
    pub fn recall(&self, question: &str, cache: &Cache) -> Result<String> {
        cache.get_or(&(self, question), || self.ask(question))
    }

    /// A line of `rustc -vV`, such as `host` or `release`.
    pub fn about(&self, key: &str) -> Result<&str> {
        let value =
            self.version.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": "));
        value.with_context(|| format!("{} is not rustc", self.program.display()))
    }

    pub fn compile(&self, text: &str, emit: Emit) -> Result<Outcome> {
        self.start(text, emit)?.finish()
    }

    /// Begins to compile a text, and returns at once.
    pub fn start(&self, text: &str, emit: Emit) -> Result<Compilation> {
        let scratch = tempfile::tempdir()?;
        let source = scratch.path().join(FILE);
        fs::write(&source, text)?;
        let mut command = self.command();
        command.arg(source);
        command.args(["--error-format=json", "--json=diagnostic-short", "--diagnostic-width=9999"]);
        // Panic messages hold the file's name, which must not differ between two runs.
        command.arg(format!("--remap-path-prefix={}=", scratch.path().display()));
        let output = scratch.path().join(OUTPUT);
        match emit {
            Emit::Nothing => command.args(["--emit=metadata", "-o"]).arg(output),
            Emit::Code => command.args(FOR_CODE).args(["--emit=llvm-ir", "-o"]).arg(output),
            Emit::File(path) => command.arg("-o").arg(path),
        };
        command.stdin(Stdio::null()).stdout(Stdio::null());
        command.stderr(File::create(scratch.path().join(MESSAGES))?);
        let child =
            command.spawn().with_context(|| format!("cannot run {}", self.program.display()))?;
        Ok(Compilation { child, scratch, emits_code: matches!(emit, Emit::Code) })
    }
}

/// A run of rustc, which is stopped if it is dropped unfinished.
pub struct Compilation {
    child: Child,
    scratch: TempDir,
    emits_code: bool,
}

impl Compilation {
    pub fn finish(mut self) -> Result<Outcome> {
        let status = self.child.wait()?;
        let messages = fs::read(self.scratch.path().join(MESSAGES))?;
        let messages = String::from_utf8_lossy(&messages);
        let diagnostics = messages.lines().filter_map(Diagnostic::from_json).collect();
        let mut outcome = Outcome { diagnostics, code: String::new() };
        ensure!(status.success() || outcome.errors().next().is_some(), "rustc failed: {messages}");
        if self.emits_code && status.success() {
            outcome.code = fs::read_to_string(self.scratch.path().join(OUTPUT))?;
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
}
