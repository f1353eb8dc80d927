//! A problem from elsewhere, as a draft of the files that `new` is to write. A package's code is run
//! only to generate its cases, and only if the user allows that.

mod archive;
pub mod companion;
mod contest_tools;
mod domjudge;
mod kattis;
mod library_checker;
mod polygon;
mod samples;
mod solutions;
mod zip_directory;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use xtask_runner::problem::{Keys, Role};
use xtask_runner::workspace::Workspace;
use xtask_support::{files, judges, text};

pub use self::archive::Archive;

/// The files that make a folder a package.
const MARKS: [&str; 3] = [polygon::MARK, kattis::MARK, domjudge::MARK];
pub const LONGEST_MESSAGE: usize = 1000;
const MOST_JSON_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Draft {
    pub title: String,
    /// What its setter calls it for short.
    pub short_name: Option<String>,
    /// The judge and the contest, as Competitive Companion gives them.
    pub group: String,
    /// Its judge table.
    pub keys: Keys,
    pub files: Vec<(Place, Content)>,
    /// The samples of a statement, which are not among the files until it is known what they are.
    samples: Vec<companion::Sample>,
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

impl Draft {
    /// Reads a package or samples as a folder or a zip, or Competitive Companion's JSON. No code
    /// of the package is run unless there is a workspace to `generate_in`.
    pub fn from_path(path: &Path, generate_in: Option<&Workspace>) -> Result<Self> {
        if !path.is_dir() && !is_zip(path) {
            let json = files::read_text_up_to(path, MOST_JSON_BYTES)?;
            let draft = companion::Task::parse(&json).and_then(|it| it.draft());
            return draft.with_context(|| text::short(path));
        }
        let read = || {
            if path.join(library_checker::MARK).is_file() {
                let refusal =
                    "its cases are made by its own code, which only --generate allows to run";
                return library_checker::draft(path, generate_in.context(refusal)?);
            }
            let mut archive = Archive::open(path, &MARKS)?;
            let draft = match MARKS.into_iter().find(|it| archive.has(it)) {
                Some(polygon::MARK) => polygon::draft(&mut archive, generate_in)?,
                Some(_) => kattis::draft(&mut archive)?,
                None => match contest_tools::find(&archive)? {
                    Some(root) => contest_tools::draft(&mut archive, root)?,
                    None => samples::draft(&archive)?,
                },
            };
            anyhow::Ok(Self { archive: Some(archive), ..draft })
        };
        // A reason may quote a value of any length.
        read().map_err(|it| {
            anyhow!("{}: {}", text::short(path), text::clip(&format!("{it:#}"), LONGEST_MESSAGE))
        })
    }

    /// Has the problem repeat `text` on every run. If `topic` is a key, setting that ends it.
    pub fn leave_unsettled(&mut self, topic: &str, text: impl Into<String>) {
        let all = self.unsettled.entry(topic.to_owned()).or_default();
        if !all.is_empty() {
            all.push_str("; ");
        }
        all.push_str(&text.into());
    }

    fn note_missing_time_limit(&mut self, source: &str) {
        if !self.keys.contains_key("time-limit-ms") {
            self.leave_unsettled(
                "time-limit-ms",
                format!("{source} has no time limit; set time-limit-ms by the statement"),
            );
        }
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.keys.insert(key.to_owned(), value.into());
    }

    /// A limit that a source gives as zero or nonsense keeps its default.
    fn set_limit(&mut self, key: &str, limit: Option<f64>) {
        if let Some(limit) = limit.filter(|&limit| limit >= 1.0) {
            self.set(key, limit.round() as u32);
        }
    }

    /// For Kattis, whose stack has no limit but the memory's.
    fn give_stack_all_memory(&mut self) {
        self.set_limit(
            "stack-limit-mib",
            self.keys.get("memory-limit-mib").and_then(Value::as_f64),
        );
    }

    fn set_url(&mut self, url: &str) {
        if let Some(judge) = judges::at_url(url) {
            self.set("judge", judge.name.as_str());
        }
        self.set("url", url);
    }

    /// Puts each key in the table if all cases agree on it, and else in a file beside each case.
    fn set_by_case(&mut self, mut cases: Vec<(String, Keys)>) -> Result<()> {
        let mut shared = cases.first().map(|(_, keys)| keys.clone()).unwrap_or_default();
        shared.retain(|key, value| cases.iter().all(|(_, keys)| keys.get(key) == Some(value)));
        for (name, keys) in &mut cases {
            keys.retain(|key, _| !shared.contains_key(key));
            if !keys.is_empty() {
                let text = Content::Text(toml_edit::ser::to_string(keys)?);
                self.files.push((Place::Fixture(format!("{name}.judge.toml")), text));
            }
        }
        self.keys.extend(shared);
        Ok(())
    }

    /// Makes files of the samples. Those of an interactive problem are the two sides of a dialogue,
    /// which no interactor could read, so they are kept only for the user to read.
    pub fn place_samples(&mut self, is_interactive: bool) {
        if is_interactive && !self.samples.is_empty() {
            self.remarks.push("its samples are dialogues, kept as sample-N.dialogue and not run; a case is an input for the interactor".into());
        }
        for (number, companion::Sample { input, output }) in (1..).zip(self.samples.drain(..)) {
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

fn is_zip(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut it| it.read_exact(&mut start)).is_ok()
        && start == *b"PK"
}

/// The extension that a helper's source has here, if it is in a language that helpers may be in.
fn known_extension(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "cpp" | "cc" | "cxx" | "c++" | "C" => Some(".cpp"),
        "c" => Some(".c"),
        "py" | "py3" => Some(".py"),
        "rs" => Some(".rs"),
        _ => None,
    }
}

fn unsupported(role: Role, name: &str) -> String {
    let noun = role.noun();
    format!(
        "the {noun} {name} is in a language that is not supported; rewrite it in Rust, C++, C or Python"
    )
}

/// Where a single-file helper goes. One in an unsupported language keeps its extension, which
/// `test` refuses, so that no case can pass without that helper.
fn single_file(role: Role, name: &str, draft: &mut Draft) -> Place {
    let extension = known_extension(name).map(str::to_owned).unwrap_or_else(|| {
        draft.remarks.push(unsupported(role, name));
        let own = name
            .rsplit_once('.')
            .map(|(_, extension)| extension)
            .filter(|it| it.chars().all(char::is_alphanumeric));
        format!(".{}", own.unwrap_or("unknown"))
    });
    Place::Helper(role, extension)
}
