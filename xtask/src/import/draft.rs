//! An imported problem, as the files and the judge table that `new` is to write.

use std::collections::BTreeMap;
use std::mem;
use std::num::NonZeroU32;

use anyhow::Result;
use serde::Deserialize;
use xtask_runner::problem::table::key;
use xtask_runner::problem::{Layer, Role};
use xtask_support::judges;

use super::archive::Archive;

/// A message may quote a value of any length from the package, so it is cut to this length.
pub const MAX_MESSAGE_LENGTH: usize = 1000;

#[derive(Debug, Default)]
pub struct Draft {
    pub title: String,
    /// The setter's short name for the problem.
    pub short_name: Option<String>,
    /// The judge and the contest, as Competitive Companion gives them.
    pub group: String,
    /// The keys for the problem's judge table.
    pub table: Layer,
    pub files: Vec<(Place, Content)>,
    /// The samples of a statement. They become files once it is known whether the problem is interactive.
    pub(super) samples: Vec<Sample>,
    /// The package that has the files.
    pub archive: Option<Archive>,
    /// What could not be imported, and has no bearing on a verdict.
    pub remarks: Vec<String>,
    /// What could not be imported, and may change a verdict or a total, by topic.
    pub unsettled: BTreeMap<String, String>,
}

/// Where an imported file goes.
#[derive(Debug)]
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

/// What an imported file holds.
#[derive(Debug)]
pub enum Content {
    Text(String),
    /// A path in the archive.
    Member(String),
    /// A path in the archive, of a file whose CRLF line endings become LF.
    MemberWithLf(String),
}

#[derive(Clone, Debug, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

impl Draft {
    /// Adds a file whose content is at `path` in the archive.
    pub(super) fn add_member(&mut self, place: Place, path: impl Into<String>) {
        self.files.push((place, Content::Member(path.into())));
    }

    fn add_fixture(&mut self, name: String, text: String) {
        self.files.push((Place::Fixture(name), Content::Text(text)));
    }

    /// Records a warning that every run of the problem repeats. If `topic` is a key of the judge
    /// table, the warning ends once the user sets that key.
    pub fn leave_unsettled(&mut self, topic: &str, message: impl Into<String>) {
        let messages = self.unsettled.entry(topic.to_owned()).or_default();
        if !messages.is_empty() {
            messages.push_str("; ");
        }
        messages.push_str(&message.into());
    }

    /// Records that the package's scoring cannot be expressed as groups, and why.
    pub(super) fn note_unsupported_scoring(&mut self, error: &anyhow::Error) {
        let message = format!("its scoring is left out, so every case must pass: {error:#}");
        self.leave_unsettled(key::GROUPS, message);
    }

    /// Asks the user for a time limit if `source`, such as "the package", has given none.
    pub(super) fn note_missing_time_limit(&mut self, source: &str) {
        if self.table.time_limit_ms.is_none() {
            self.leave_unsettled(
                key::TIME_LIMIT_MS,
                format!("{source} has no time limit; set time-limit-ms by the statement"),
            );
        }
    }

    /// On Kattis, only the memory limit bounds the stack.
    pub(super) fn give_stack_all_memory(&mut self) {
        self.table.stack_limit_mib = self.table.memory_limit_mib;
    }

    /// Sets the URL, and also the judge if the URL is that of a known one.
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
                let toml = toml_edit::ser::to_string(&own.to_raw()?)?;
                self.add_fixture(format!("{name}.judge.toml"), toml);
            }
        }
        self.table = self.table.merge(&shared);
        Ok(())
    }

    /// Turns each sample into a case.
    pub fn add_samples_as_cases(&mut self) {
        for (number, Sample { input, output }) in (1..).zip(mem::take(&mut self.samples)) {
            self.add_fixture(format!("sample-{number}.in"), input);
            self.add_fixture(format!("sample-{number}.out"), output);
        }
    }

    /// The samples of an interactive problem are the two sides of a dialogue, which no interactor
    /// could read. They are kept only for the user to read.
    pub fn add_samples_as_dialogues(&mut self) {
        if self.samples.is_empty() {
            return;
        }
        let remark = "its samples are dialogues, kept as sample-N.dialogue and not run; \
                      a case is an input for the interactor";
        self.remarks.push(remark.to_owned());

        for (number, Sample { input, output }) in (1..).zip(mem::take(&mut self.samples)) {
            let dialogue = format!("The solver reads:\n{input}\nThe solver writes:\n{output}");
            self.add_fixture(format!("sample-{number}.dialogue"), dialogue);
        }
    }

    pub(super) fn places(&self) -> impl Iterator<Item = &Place> {
        self.files.iter().map(|(place, _)| place)
    }

    pub fn has_helper(&self, wanted: Role) -> bool {
        self.places().any(|place| matches!(place, Place::Helper(role, _) if *role == wanted))
    }

    pub fn case_count(&self) -> usize {
        self.places()
            .filter(|place| matches!(place, Place::Fixture(name) if name.ends_with(".in")))
            .count()
    }
}

/// Rounds a number to a limit for the judge table. Zero or nonsense gives `None`, so the default holds.
pub(super) fn as_limit(number: f64) -> Option<NonZeroU32> {
    if number >= 1.0 { NonZeroU32::new(number.round() as u32) } else { None }
}
