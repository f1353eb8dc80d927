//! An imported problem, as the files and the judge table that `new` is to write.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use anyhow::Result;
use serde::Deserialize;
use xtask_runner::problem::table::key;
use xtask_runner::problem::{Layer, Role};
use xtask_support::judges;

use super::archive::Archive;

pub const LONGEST_MESSAGE: usize = 1000;

#[derive(Default)]
pub struct Draft {
    pub title: String,
    /// What its setter calls it for short.
    pub short_name: Option<String>,
    /// The judge and the contest, as Competitive Companion gives them.
    pub group: String,
    /// Its judge table.
    pub table: Layer,
    pub files: Vec<(Place, Content)>,
    /// The samples of a statement, which are not among the files until it is known what they are.
    pub(super) samples: Vec<Sample>,
    /// The package that has the files.
    pub archive: Option<Archive>,
    /// What could not be imported, and has no bearing on a verdict.
    pub remarks: Vec<String>,
    /// What could not be imported, and may change a verdict or a total, by topic.
    pub unsettled: BTreeMap<String, String>,
}

pub enum Place {
    /// A path in the fixtures folder.
    Fixture(String),
    /// What follows `examples/<problem>-<role>`: an extension, or a path within that folder.
    Helper(Role, String),
    /// The name of a file that the helpers include.
    BesideHelpers(String),
    /// A path in `solutions/`.
    Solution(String),
}

pub enum Content {
    Text(String),
    /// A path in the archive.
    Member(String),
    /// The same, with CRLF to become LF.
    MemberWithLf(String),
}

#[derive(Clone, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

impl Draft {
    /// Has the problem repeat `text` on every run. If `topic` is a key, setting that ends it.
    pub fn leave_unsettled(&mut self, topic: &str, text: impl Into<String>) {
        let all = self.unsettled.entry(topic.to_owned()).or_default();
        if !all.is_empty() {
            all.push_str("; ");
        }
        all.push_str(&text.into());
    }

    pub(super) fn note_missing_time_limit(&mut self, source: &str) {
        if self.table.time_limit_ms.is_none() {
            self.leave_unsettled(
                key::TIME_LIMIT_MS,
                format!("{source} has no time limit; set time-limit-ms by the statement"),
            );
        }
    }

    /// For Kattis, whose stack has no limit but the memory's.
    pub(super) fn give_stack_all_memory(&mut self) {
        self.table.stack_limit_mib = self.table.memory_limit_mib;
    }

    pub(super) fn set_url(&mut self, url: &str) {
        if let Some(judge) = judges::at_url(url) {
            self.table.judge = Some(judge.name.clone());
        }
        self.table.url = Some(url.to_owned());
    }

    /// Puts each key in the table if all cases agree on it, and else in a file beside each case.
    pub(super) fn set_by_case(&mut self, cases: &[(String, Layer)]) -> Result<()> {
        let Some((_, first)) = cases.first() else { return Ok(()) };
        let mut shared = first.clone();
        for (_, layer) in cases {
            shared = shared.common_with(layer);
        }
        for (name, layer) in cases {
            let own = layer.without(&shared);
            if !own.is_empty() {
                let text = Content::Text(toml_edit::ser::to_string(&own.to_raw()?)?);
                self.files.push((Place::Fixture(format!("{name}.judge.toml")), text));
            }
        }
        self.table = self.table.merge(&shared);
        Ok(())
    }

    /// Makes files of the samples. Those of an interactive problem are the two sides of a dialogue,
    /// which no interactor could read, so they are kept only for the user to read.
    pub fn place_samples(&mut self, is_interactive: bool) {
        if is_interactive && !self.samples.is_empty() {
            self.remarks.push("its samples are dialogues, kept as sample-N.dialogue and not run; a case is an input for the interactor".into());
        }
        for (number, Sample { input, output }) in (1..).zip(self.samples.drain(..)) {
            let texts = match is_interactive {
                true => vec![(
                    "dialogue",
                    format!("The solver reads:\n{input}\nThe solver writes:\n{output}"),
                )],
                false => vec![("in", input), ("out", output)],
            };
            for (extension, text) in texts {
                self.files.push((
                    Place::Fixture(format!("sample-{number}.{extension}")),
                    Content::Text(text),
                ));
            }
        }
    }

    pub fn has_helper(&self, role: Role) -> bool {
        self.files.iter().any(|(place, _)| matches!(*place, Place::Helper(it, _) if it == role))
    }

    pub fn case_count(&self) -> usize {
        self.files
            .iter()
            .filter(|(place, _)| matches!(place, Place::Fixture(name) if name.ends_with(".in")))
            .count()
    }
}

/// A limit as the judge table has it. One that a source gives as zero or nonsense keeps its default.
pub(super) fn as_limit(number: f64) -> Option<NonZeroU32> {
    if number >= 1.0 { NonZeroU32::new(number.round() as u32) } else { None }
}
