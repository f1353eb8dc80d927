//! The judge table: how a problem is judged and submitted.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Package, Target};
use serde::Deserialize;
use serde_json::Value;
use xtask_support::judges::{self, Edition, System};
use xtask_support::text;

use super::compete::{self, TestSuite};
use super::listing::main_binary;
use super::{Group, Warning};
use crate::process::{Limits, Program};
use crate::workspace::{Workspace, folder_of};

/// A table as it was written at one level.
pub type Keys = serde_json::Map<String, Value>;

/// The keys that are about the workspace as a whole, and that no problem inherits.
const WORKSPACE_KEYS: [&str; 4] = ["template", "folder", "open", "library-checker"];

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    #[default]
    Tokens,
    Lines,
    Exact,
    /// Tokens, which a vertical tab parts too.
    Kattis,
    /// Every byte of spacing, with the last line end.
    Bytes,
    /// As `Exact`, with any blank lines after the last.
    Fcmp,
    None,
}

/// How `check`, `interact` and `validate` are called.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    /// The `vis` and `tester` of AtCoder's heuristic contests.
    Ahc,
}

/// Which way an open-ended score is better.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    Max,
    Min,
}

/// The year of the C++ standard that helpers and solutions are built as.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a year such as 17, or a table of years")]
enum CppStandard {
    ForAll(u8),
    /// By a helper's role or a solution's path, such as `check` or `ac/main.cpp`.
    ByProgram(BTreeMap<String, u8>),
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct JudgeTable {
    pub judge: Option<String>,
    pub(super) url: Option<String>,
    /// The id of its contest, if the URL does not tell. `Listing::contest` reads it.
    #[serde(rename = "contest")]
    _contest: Option<String>,
    /// What its import has left out, by topic. A topic that is a key is settled once that key is set.
    unsettled: BTreeMap<String, String>,
    /// The command that hands a bundle to the judge.
    pub submit: Vec<String>,
    time_limit_ms: Option<NonZeroU32>,
    memory_limit_mib: Option<NonZeroU32>,
    output_limit_mib: Option<NonZeroU32>,
    stack_limit_mib: Option<NonZeroU32>,

    pub compare: Compare,
    ignore_case: Option<bool>,
    float_tolerance: Option<f64>,
    absolute_tolerance: Option<f64>,
    relative_tolerance: Option<f64>,
    pub allow_stderr: Option<bool>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,

    pub interactive: Option<bool>,
    pub protocol: Protocol,
    #[serde(deserialize_with = "arguments")]
    pub checker_args: Vec<String>,
    #[serde(deserialize_with = "arguments")]
    pub validator_args: Vec<String>,
    passes: Option<NonZeroU32>,
    /// In how many of the first passes the interactor takes part, if not in all.
    pub interactive_passes: Option<NonZeroU32>,

    pub groups: Vec<Group>,
    pub objective: Option<Objective>,
    /// What one case is worth.
    pub points: Option<f64>,
    /// Whether the points of a testlib helper are a percentage of the case's worth.
    pub points_in_percent: bool,
    /// Whether a wrong solution may also get verdicts that are milder than its folder's.
    pub lenient_solutions: bool,
    /// Whether a solution in `ac/` may get less than full marks.
    pub partial_ac: bool,
    cpp_standard: Option<CppStandard>,

    pub features: Option<Vec<String>>,
    pub edition: Option<Edition>,
    pub size_limit: Option<usize>,
    pub rustc: Option<PathBuf>,
    pub exclude: Option<Vec<String>>,
    pub system: Option<System>,

    /// Whether letter case is ignored: the key `ignore-case` if set, else the judge's default.
    #[serde(skip)]
    pub ignores_case: bool,
    /// Whether the relative tolerance is a share of the output, as in cargo-compete.
    #[serde(skip)]
    pub scales_by_output: bool,
    /// The shell command that a cargo-compete test suite gives as its checker.
    #[serde(skip)]
    pub shell_checker: Option<Program>,
    /// The keys as they were written, kept so that a narrower table can override some of them.
    #[serde(skip)]
    keys: Keys,
}

/// Reads arguments that are written as a list, or as one string to split at whitespace.
fn arguments<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(words) => Ok(words.split_whitespace().map(str::to_owned).collect()),
        list => Vec::deserialize(list).map_err(serde::de::Error::custom),
    }
}

impl JudgeTable {
    /// Each of these overrides the one before it: the workspace's table, a suite of cargo-compete's,
    /// the keys of a verification mark, the package's table, and the binary's.
    pub(super) fn of(
        workspace: &Workspace,
        package: &Package,
        binary: &Target,
        suite: Option<&TestSuite>,
        marked: &Keys,
    ) -> Result<Self> {
        let place = |folder: &Path| {
            format!("the judge table in {}", text::short(&folder.join("Cargo.toml")))
        };
        let (root, folder) = (workspace.root(), folder_of(package));
        let read_shared = || {
            let mut keys = keys_at(workspace.metadata.workspace_metadata.get("judge"), root)?;
            keys.retain(|key, _| !WORKSPACE_KEYS.contains(&key.as_str()));
            if suite.is_some() {
                keys.entry("memory-limit-mib").or_insert(compete::MEMORY_LIMIT_MIB.into());
            }
            Self::default().overridden_by(&keys)
        };
        let shared = read_shared().with_context(|| place(root))?;
        let shared = suite.map_or(Ok(shared.clone()), |it| it.over(&shared))?;
        let shared = if marked.is_empty() { shared } else { shared.overridden_by(marked)? };
        let read = || {
            let mut keys = keys_at(package.metadata.get("judge"), folder)?;
            let by_binary = keys_at(keys.remove("bin").as_ref(), folder)?;
            for name in by_binary.keys() {
                let exists = package.targets.iter().any(|it| it.is_bin() && it.name == *name);
                ensure!(exists, "bin.{name}: the package has no such binary");
            }
            // The package's table is for its main problem, which is not the one that a mark names.
            if !marked.is_empty() && main_binary(package).is_some_and(|it| it != binary) {
                keys.clear();
            }
            let mut unsettled = keys.get("unsettled").and_then(Value::as_object).cloned();
            if let Some(topics) = &mut unsettled {
                topics.retain(|topic, _| !keys.contains_key(topic));
                keys.insert("unsettled".to_owned(), topics.clone().into());
            }
            let table = shared.overridden_by(&keys)?;
            let own = keys_at(by_binary.get(&binary.name).filter(|_| binary.is_bin()), folder);
            own.and_then(|keys| table.overridden_by(&keys))
                .with_context(|| format!("bin.{}", binary.name))
        };
        read().with_context(|| place(folder))
    }

    /// This table with the keys of a narrower one in place of its own.
    pub fn overridden_by(&self, narrower: &Keys) -> Result<Self> {
        let mut keys = self.keys.clone();
        for (key, value) in narrower {
            // Cargo hands over `inf` and `nan` as null.
            ensure!(!value.is_null(), "{key} is not a finite number");
            let mut points =
                value.as_array().into_iter().flatten().filter_map(|it| it.get("points"));
            ensure!(!points.any(Value::is_null), "{key} has points that are not a finite number");
            ensure!(
                !WORKSPACE_KEYS.contains(&key.as_str()),
                "{key} belongs in [workspace.metadata.judge]"
            );
            keys.insert(key.clone(), value.clone());
        }
        let table: Self = serde_path_to_error::deserialize(&keys)?;
        for (key, tolerance) in table.tolerances() {
            ensure!(tolerance >= 0.0, "{key} is negative");
            ensure!(
                tolerance < 1.0 || key == "absolute-tolerance",
                "{key} is {tolerance}, which lets almost any number pass; a usual value is 1e-6"
            );
        }
        ensure!(table.points.is_none_or(|it| it >= 0.0), "points is negative");
        ensure!(
            table.interactive_passes.is_none() || table.protocol == Protocol::Testlib,
            "interactive-passes is only for protocol = \"testlib\""
        );
        for (key, name) in [("input-file", &table.input_file), ("output-file", &table.output_file)]
        {
            if let Some(name) = name.as_deref().filter(|name| !is_file_name(name)) {
                bail!("{key} must be a file's name with no folder, not {name:?}");
            }
        }
        let judge = table.judge.as_deref().map(judges::named).transpose()?;
        let ignores_case =
            table.ignore_case.unwrap_or(judge.is_some_and(|judge| judge.ignore_case));
        let scales_by_output =
            self.scales_by_output && !narrower.contains_key("relative-tolerance");
        let shell_checker = self.shell_checker.clone();
        Ok(Self { keys, ignores_case, scales_by_output, shell_checker, ..table })
    }

    /// This table with no comparison, so that only the limits are judged.
    pub fn only_running(&self) -> Result<Self> {
        self.overridden_by(&Keys::from_iter([("compare".into(), "none".into())]))
    }

    /// This table with plain comparison by tokens.
    pub(super) fn without_comparison(&self) -> Result<Self> {
        let mut keys = self.keys.clone();
        keys.retain(|key, _| key != "compare" && !key.ends_with("-tolerance"));
        Self::default().overridden_by(&keys)
    }

    fn tolerances(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let keys = ["float-tolerance", "absolute-tolerance", "relative-tolerance"];
        let values = [self.float_tolerance, self.absolute_tolerance, self.relative_tolerance];
        keys.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?)))
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if let Some(tolerance) = self.absolute_tolerance.filter(|&tolerance| tolerance >= 1.0) {
            let text = format!("absolute-tolerance is {tolerance}; a usual value is 1e-6");
            warnings.push(Warning::Remark(text));
        }
        for (topic, text) in &self.unsettled {
            let [topic, text] = [topic, text].map(|it| text::printable(it.as_bytes()));
            warnings.push(Warning::Unsettled { topic, text });
        }
        warnings
    }

    /// The year of the C++ standard for a helper's role or a solution's path, if the table has one.
    pub fn cpp_standard(&self, program: &str) -> Option<u8> {
        match self.cpp_standard.as_ref()? {
            CppStandard::ForAll(year) => Some(*year),
            CppStandard::ByProgram(years) => years.get(program).copied(),
        }
    }

    /// Whether a score is a cost, so that 0 is the best and not the worst.
    pub fn minimises(&self) -> bool {
        self.objective == Some(Objective::Min)
    }

    /// Whether a failure may count as a score of 0. It may not where less is better, or may be.
    pub fn failure_scores_zero(&self) -> bool {
        match self.objective {
            Some(objective) => objective == Objective::Max,
            None => self.protocol != Protocol::Ahc,
        }
    }

    /// The absolute and the relative tolerance, each of which defaults to `float-tolerance`.
    pub fn tolerance(&self) -> [Option<f64>; 2] {
        [self.absolute_tolerance, self.relative_tolerance].map(|it| it.or(self.float_tolerance))
    }

    pub fn passes(&self) -> u32 {
        self.passes.map_or(1, NonZeroU32::get)
    }

    pub fn limits(&self) -> Limits {
        let bytes = |mebibytes: Option<NonZeroU32>| mebibytes.map(|it| u64::from(it.get()) << 20);
        let memory = bytes(self.memory_limit_mib).unwrap_or(256 << 20);
        Limits {
            time: Duration::from_millis(self.time_limit_ms.map_or(2000, NonZeroU32::get).into()),
            memory,
            output: bytes(self.output_limit_mib).unwrap_or(16 << 20),
            // Just under the memory, so that endless recursion shows as a stack overflow.
            stack: bytes(self.stack_limit_mib).unwrap_or((memory - memory / 16).min(256 << 20)),
        }
    }
}

/// One level's keys, with its path to `rustc` made absolute from `folder`.
fn keys_at(table: Option<&Value>, folder: &Path) -> Result<Keys> {
    let Some(table) = table else { return Ok(Keys::new()) };
    let mut keys = table.as_object().context("expected a table")?.clone();
    // A bare name is looked up on the PATH.
    if let Some(Value::String(path)) = keys.get_mut("rustc")
        && Path::new(path).components().count() > 1
    {
        *path = folder.join(&path).display().to_string();
    }
    Ok(keys)
}

fn is_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', ':', '\0'])
}
