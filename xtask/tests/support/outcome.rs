//! What a finished program printed, and assertions on that which can be chained.

use std::collections::BTreeMap;
use std::process::{Command, Output};

use serde_json::Value;

use super::process::Running;

#[derive(Debug)]
pub struct Outcome {
    /// The exit code, or `None` if a signal ended the program.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Outcome {
    /// Runs the command to its end.
    pub fn of(command: &mut Command) -> Self {
        Running::start(command).output().into()
    }

    fn stdout_and_stderr(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits_with(0)
    }

    /// The tool exits with 1 if a test or a bundle failed, and with 2 if it could not run.
    #[track_caller]
    pub fn exits_with(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.stdout_and_stderr());
        self
    }

    /// Asserts that stdout or stderr contains `phrase`.
    #[track_caller]
    pub fn prints(self, phrase: &str) -> Self {
        let text = self.stdout_and_stderr();
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
        self
    }

    #[track_caller]
    pub fn prints_all(mut self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            self = self.prints(phrase);
        }
        self
    }

    /// Asserts that neither stdout nor stderr contains `phrase`.
    #[track_caller]
    pub fn does_not_print(self, phrase: &str) -> Self {
        let is_printed = self.stdout.contains(phrase) || self.stderr.contains(phrase);
        assert!(!is_printed, "{phrase:?} is in:\n{}", self.stdout_and_stderr());
        self
    }

    /// Asserts that a bundle was compared with its crates, and matched them at the first try.
    #[track_caller]
    pub fn matches_its_crates(self) -> Self {
        self.does_not_print("could not shorten").does_not_print("not compared")
    }

    /// The report of a command that was run with `--json`.
    #[track_caller]
    pub fn report(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    #[track_caller]
    pub fn first_problem(&self) -> Value {
        self.report()["problems"][0].clone()
    }

    /// Asserts that the report's first problem has exactly these cases, with these verdicts.
    #[track_caller]
    pub fn has_verdicts(self, expected: &[(&str, &str)]) -> Self {
        let problem = self.first_problem();
        let mut found = BTreeMap::new();
        for case in problem["cases"].as_array().unwrap() {
            found.insert(case["name"].as_str().unwrap(), case["verdict"].as_str().unwrap());
        }
        let expected: BTreeMap<&str, &str> = expected.iter().copied().collect();
        assert_eq!(found, expected, "{}", self.stdout);
        self
    }
}
