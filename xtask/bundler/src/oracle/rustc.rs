//! A compiler with its arguments and variables, which is run directly and without Cargo.

use std::collections::BTreeSet;
use std::env;
use std::env::consts::EXE_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use xtask_support::judges::Edition;

use super::cache::Cache;
use super::compilation::{Compilation, Emit, Outcome};

/// One way to compile a program.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Configuration {
    /// The `cfg`s that are set besides the machine's. They may be those of another machine.
    pub cfgs: Vec<String>,
    /// The variables that are set for `option_env!`.
    pub variables: Vec<String>,
}

impl Configuration {
    pub fn with_cfgs(cfgs: &[String]) -> Self {
        Self { cfgs: cfgs.to_vec(), variables: Vec::new() }
    }
}

/// Compiled crates to link to.
#[derive(Debug)]
pub struct Libraries {
    /// The crates that the code names, each with its file.
    pub named: Vec<(String, PathBuf)>,
    /// The folders that hold their dependencies.
    pub folders: BTreeSet<PathBuf>,
}

/// A way to call rustc. Each method that adds to it returns a changed copy. Its hash covers all
/// that it holds, so it can be part of a key in the `Cache`.
#[derive(Clone, Debug, Hash)]
pub struct Rustc {
    program: PathBuf,
    /// The folder that it runs in, which picks the toolchain.
    folder: PathBuf,
    /// All that `rustc -vV` prints.
    version: String,
    arguments: Vec<String>,
    /// The variables to set, or to remove if they have no value. A later entry wins.
    environment: Vec<(String, Option<String>)>,
}

impl Rustc {
    pub fn new(program: PathBuf, folder: &Path) -> Result<Self> {
        let mut rustc = Self {
            program,
            folder: folder.to_owned(),
            version: String::new(),
            arguments: Vec::new(),
            environment: Vec::new(),
        };
        rustc.version = rustc.ask("-vV")?;
        Ok(rustc)
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    /// A field of `rustc -vV`, such as `host` or `release`.
    pub fn version_field(&self, key: &str) -> Result<&str> {
        self.version
            .lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
            .with_context(|| {
                format!(
                    "{} is not rustc; \
                     check --rustc, rustc in the judge table, or the variable RUSTC",
                    self.program.display()
                )
            })
    }

    /// Adds arguments.
    pub fn with_args(&self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut rustc = self.clone();
        rustc.arguments.extend(arguments.into_iter().map(Into::into));
        rustc
    }

    pub fn with_cfgs(&self, cfgs: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.with_args(cfgs.into_iter().map(|cfg| format!("--cfg={}", cfg.as_ref())))
    }

    pub fn edition(&self, edition: Edition) -> Self {
        self.with_args([format!("--edition={edition}")])
    }

    pub fn libraries(&self, libraries: &Libraries) -> Self {
        let mut arguments = Vec::new();
        for (name, file) in &libraries.named {
            arguments.push(format!("--extern={name}={}", file.display()));
        }
        for folder in &libraries.folders {
            arguments.push(format!("-Ldependency={}", folder.display()));
        }
        self.with_args(arguments)
    }

    pub fn configured(&self, configuration: &Configuration) -> Self {
        // Newer compilers have a lint against setting another machine's `cfg`s, which older ones do
        // not know.
        let lints = ["-Aunknown_lints", "-Aexplicit_builtin_cfgs_in_flags"];
        let variables =
            configuration.variables.iter().map(|name| (name.clone(), "true".to_owned()));
        self.with_cfgs(&configuration.cfgs).with_args(lints).with_env(variables)
    }

    /// Sets environment variables.
    pub fn with_env(&self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut rustc = self.clone();
        for (name, value) in variables {
            rustc.environment.push((name, Some(value)));
        }
        rustc
    }

    /// Sets variables as if they came from the shell, so any that are set or removed for rustc override them.
    pub fn with_inherited_env(
        &self,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Self {
        let mut rustc = self.clone();
        let inherited = variables.into_iter().map(|(name, value)| (name, Some(value)));
        rustc.environment.splice(..0, inherited);
        rustc
    }

    /// Removes environment variables.
    pub fn without_env<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> Self {
        let mut rustc = self.clone();
        for name in names {
            rustc.environment.push((name.clone(), None));
        }
        rustc
    }

    /// The clippy of the same toolchain, if it is installed. It takes the same arguments as rustc.
    pub fn clippy(&self, cache: &Cache) -> Option<Self> {
        let sysroot = self.ask_cached("--print=sysroot", cache).ok()?;
        let program =
            Path::new(sysroot.trim()).join("bin/clippy-driver").with_extension(EXE_EXTENSION);
        if !program.is_file() {
            return None;
        }
        Some(Self { program, ..self.clone() })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder).args(&self.arguments);

        // A judge has none of the variables that Cargo gave this tool.
        for (name, _) in env::vars_os() {
            if name.to_str().is_some_and(is_set_by_cargo) {
                command.env_remove(name);
            }
        }
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// Runs a `command` that has to succeed. The error is the first line that rustc prints.
    pub fn run(command: &mut Command) -> Result<()> {
        log::debug!("running {command:?}");
        let output = command.output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}", stderr.lines().next().unwrap_or_default());
        Ok(())
    }

    /// What it prints for such a question as `--print=cfg`.
    pub fn ask(&self, question: &str) -> Result<String> {
        let program = self.program.display();
        let mut command = self.command();
        command.arg(question);

        log::debug!("running {command:?}");
        let output = command.output().with_context(|| format!("cannot run {program}"))?;
        ensure!(output.status.success(), "{program} {question} failed");
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Like `ask`, but an earlier run's answer will do.
    pub fn ask_cached(&self, question: &str, cache: &Cache) -> Result<String> {
        cache.get_or(&(self, question), || self.ask(question))
    }

    pub fn compile(&self, text: &str, emit: Emit) -> Result<Outcome> {
        self.start(text, emit)?.finish()
    }

    /// Begins to compile a text, and returns at once.
    pub fn start(&self, text: &str, emit: Emit) -> Result<Compilation> {
        Compilation::start(self.command(), text, emit)
    }
}

fn is_set_by_cargo(variable: &str) -> bool {
    variable.starts_with("CARGO_") || variable == "OUT_DIR"
}
