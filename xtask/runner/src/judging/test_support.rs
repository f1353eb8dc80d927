//! Makes the values that the unit tests of judging need, without running a program.

use std::path::{Path, PathBuf};

use super::pass::Pass;
use crate::problem::MaxScore;
use crate::problem::table::{JudgeTable, Layer};
use crate::process::{Ending, Finished, Usage};

/// The judge table with these keys, which are given as TOML.
pub fn table(keys: &str) -> JudgeTable {
    let raw = toml_edit::de::from_str(keys).unwrap();
    JudgeTable::of(Layer::parse(&raw).unwrap()).unwrap()
}

/// The first pass of a case that has no answer.
pub fn pass(table: &JudgeTable, max_score: MaxScore) -> Pass<'_> {
    Pass { table, max_score, input: Path::new(""), answer: None, number: 1 }
}

/// A run that has printed nothing to stdout.
pub fn finished(ending: Ending, stderr: &str) -> Finished {
    Finished { ending, usage: Usage::default(), stdout: PathBuf::new(), stderr: stderr.into() }
}

pub fn exited(code: i32, stderr: &str) -> Finished {
    finished(Ending::Exited(code), stderr)
}

/// What Python prints when an exception ends it.
pub fn traceback(exception: &str) -> String {
    format!("Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\n{exception}\n")
}
