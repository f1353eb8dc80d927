//! Finds and runs a compiler or an interpreter on the user's machine.

use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, bail};

/// A compiler or an interpreter.
#[derive(Debug)]
pub struct Tool {
    pub noun: &'static str,
    /// The environment variable that may name it.
    pub variable: &'static str,
    pub usual_names: &'static [&'static str],
    /// What to install if it is missing.
    pub to_install: &'static str,
}

impl Tool {
    /// The value of its environment variable, unless that is blank.
    pub fn users_choice(&self) -> Option<String> {
        let value = std::env::var(self.variable).ok()?;
        if value.trim().is_empty() { None } else { Some(value) }
    }

    /// Runs the user's choice, or else the first of the usual names that exists. `prepare` adds the
    /// arguments.
    pub fn run(&self, prepare: impl Fn(&mut Command)) -> Result<Output> {
        let choice = self.users_choice();
        let names = match &choice {
            Some(name) => &[name.as_str()],
            None => self.usual_names,
        };
        for &name in names {
            // The variable may hold a launcher or flags too, as in `ccache g++`.
            let words = if Path::new(name).is_file() {
                vec![name.to_owned()]
            } else {
                split_variable(self.variable, name)?
            };
            let Some((program, arguments)) = words.split_first() else { continue };

            let mut command = Command::new(program);
            command.args(arguments).stdin(Stdio::null());
            prepare(&mut command);
            log::debug!("running {command:?}");
            match command.output() {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                output => return output.with_context(|| format!("cannot run {name}")),
            }
        }

        let Self { noun, variable, to_install, .. } = self;
        let names = names.join(" or ");
        bail!("no {noun} was found as {names}; install {to_install}, or name it in {variable}")
    }
}

/// Splits the value of an environment variable into words, as a shell would.
pub fn split_variable(name: &str, value: &str) -> Result<Vec<String>> {
    // On Windows a backslash is part of a path, and escapes nothing.
    let value = if cfg!(windows) { &value.replace('\\', "/") } else { value };
    shell_words::split(value).with_context(|| {
        format!("cannot split {name} into words (check the quotes in that environment variable)")
    })
}
