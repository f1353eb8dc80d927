//! A problem of cargo-compete: its entry in the manifest, and its test suite.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cargo_metadata::{Package, Target};
use serde::Deserialize;
use serde_json::Value;
use xtask_support::{files, judges, text, walk};

use super::cases::{Case, Source};
use super::suite::{Suite, natural_key};
use super::table::{Compare, JudgeTable, Layer, ShellChecker, time_limit_ms};
use super::toml_file::read_toml;
use super::warning::Warning;
use super::yaml;
use crate::workspace::folder_of;

const USUAL_SUITE: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";
/// For a suite that gives no time limit.
const DEFAULT_TIME_LIMIT_MS: u32 = 10_000;
/// A suite cannot give a memory limit, so it gets AtCoder's.
pub const MEMORY_LIMIT_MIB: u32 = 1024;

#[derive(Debug)]
pub struct Entry<'a> {
    package: &'a Package,
    binary: &'a Target,
    pub alias: &'a str,
    pub url: Option<&'a str>,
}

/// A test suite's YAML file.
#[derive(Debug, Default, Deserialize)]
struct SuiteFile {
    #[serde(rename = "type")]
    kind: Option<Kind>,
    #[serde(flatten)]
    settings: CaseSettings,
    cases: Option<Vec<Inline>>,
    extend: Option<Vec<Extension>>,
}

#[derive(Debug, Deserialize)]
enum Kind {
    Batch,
    Interactive,
    Unsubmittable,
}

#[derive(Debug, Default, Deserialize)]
struct CaseSettings {
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Value>,
}

#[derive(Debug, Deserialize)]
struct Inline {
    name: Option<String>,
    /// It must be there, but may be left empty.
    #[serde(rename = "in", deserialize_with = "Option::deserialize")]
    input: Option<String>,
    out: Option<String>,
    #[serde(flatten)]
    settings: CaseSettings,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type")]
enum Extension {
    Text {
        path: PathBuf,
        #[serde(rename = "in")]
        inputs: String,
        out: String,
        #[serde(flatten)]
        settings: CaseSettings,
    },
    SystemTestCases {
        /// The address of the problem whose cases are taken, if it is another.
        problem: Option<String>,
    },
}

#[derive(Debug)]
pub struct TestSuite {
    path: PathBuf,
    /// The root of the workspace, where a checker runs.
    root: PathBuf,
    url: Option<String>,
    file: SuiteFile,
}

impl<'a> Entry<'a> {
    pub fn of(package: &'a Package, binary: &'a Target) -> Option<Self> {
        let kind = if binary.is_bin() { "bin" } else { "example" };
        let entries = package.metadata["cargo-compete"][kind].as_object()?;
        // Older releases have the alias as the key, and the binary under `name`.
        let (key, entry) =
            entries.iter().find(|(key, it)| it["name"].as_str().unwrap_or(key) == binary.name)?;
        let url = entry["problem"].as_str().or(entry["problem"]["url"].as_str());
        Some(Self { package, binary, alias: entry["alias"].as_str().unwrap_or(key), url })
    }

    /// The path of the problem's test suite, from the template `test-suite` in the nearest
    /// `compete.toml`. A relative one starts at `root`, the root of the workspace.
    /// A suite that goes by the package's name in place of the contest's is taken if it is the only one.
    pub fn suite_path(&self, root: &Path) -> Result<PathBuf> {
        let by_package = self.suite_path_in(&self.package.name, root)?;
        let by_contest = self
            .url
            .and_then(judges::contest_at)
            .map(|it| self.suite_path_in(it, root))
            .transpose()?;
        Ok(by_contest.filter(|it| it.exists() || !by_package.exists()).unwrap_or(by_package))
    }

    fn suite_path_in(&self, contest: &str, root: &Path) -> Result<PathBuf> {
        let folder = folder_of(self.package);
        let config = folder.ancestors().map(|it| it.join("compete.toml")).find(|it| it.is_file());
        let config = config.as_deref().map(read_toml).transpose()?.unwrap_or_default();
        let pattern = config.get("test-suite").and_then(Value::as_str).unwrap_or(USUAL_SUITE);
        let path = text::fill(pattern, |tag| {
            let (variable, filter) = tag.split_once('|').unwrap_or((tag, ""));
            let value = match variable.trim() {
                "manifest_dir" => folder.display().to_string(),
                "contest" => contest.to_owned(),
                "bin_name" => self.binary.name.clone(),
                "bin_alias" | "problem" => self.alias.to_owned(),
                other => bail!("test-suite in compete.toml has the unknown variable {other:?}"),
            };
            match filter.trim() {
                "" => Ok(value),
                "kebabcase" => Ok(value.to_lowercase().replace(['_', ' '], "-")),
                other => bail!("test-suite in compete.toml has the unknown filter {other:?}"),
            }
        })?;
        Ok(root.join(path))
    }

    pub fn read(&self, root: &Path) -> Result<TestSuite> {
        let (path, mut file) = (self.suite_path(root)?, None);
        if path.symlink_metadata().is_ok() {
            let bytes = files::read_text_up_to(&path, yaml::MOST_BYTES)?;
            let parse = || -> Result<_> {
                let value = yaml::Reader::default().read(str::from_utf8(&bytes)?)?;
                Ok(serde_path_to_error::deserialize(value)?)
            };
            file = parse().with_context(|| text::short(&path))?;
        }
        let url = self.url.map(str::to_owned);
        Ok(TestSuite { path, root: root.to_owned(), url, file: file.unwrap_or_default() })
    }
}

impl CaseSettings {
    /// `table`, overridden by these settings. A checker runs in `root`.
    fn over(&self, table: &JudgeTable, root: &Path) -> Result<JudgeTable> {
        let mut layer = Layer::default();
        if let Some(time) = &self.timelimit {
            let time =
                humantime::parse_duration(time).with_context(|| format!("timelimit {time:?}"))?;
            layer.time_limit_ms = Some(time_limit_ms(time.as_millis() as u64)?);
        }
        let Some(matching) = &self.matching else { return table.overridden_by(&layer) };

        let mut table = table.without_comparison()?;
        if let Value::Object(errors) = &matching["Float"] {
            layer.compare = Some(Compare::Lines);
            layer.absolute_tolerance = Some(tolerance(errors, "absolute_error")?);
            layer.relative_tolerance = Some(tolerance(errors, "relative_error")?);
            table = table.overridden_by(&layer)?;
            table.comparison.scales_by_output = true;
            return Ok(table);
        }
        if let Some(command) = matching["Checker"]["cmd"].as_str() {
            table.shell_checker = Some(ShellChecker {
                command: command.to_owned(),
                folder: root.to_owned(),
                gets_answer: true,
            });
        } else {
            layer.compare = match matching.as_str() {
                Some("SplitWhitespace") => None,
                Some("Lines") => Some(Compare::Lines),
                Some("Exact") => Some(Compare::Bytes),
                _ => bail!("{matching} is no way to match"),
            };
        }
        table.overridden_by(&layer)
    }
}

/// One of the errors that a `Float` match allows. It is 0 if it is not given.
fn tolerance(errors: &yaml::Map, name: &str) -> Result<f64> {
    let number = match errors.get(name) {
        None | Some(Value::Null) => Some(0.0),
        Some(value) => value.as_str().and_then(|text| text.parse().ok()),
    };
    number.with_context(|| format!("{name} is not a number"))
}

impl TestSuite {
    pub fn is_unsubmittable(&self) -> bool {
        matches!(self.file.kind, Some(Kind::Unsubmittable))
    }

    /// `table`, overridden by what the suite says of all its cases.
    pub fn over(&self, table: &JudgeTable) -> Result<JudgeTable> {
        let mut layer =
            Layer { time_limit_ms: NonZeroU32::new(DEFAULT_TIME_LIMIT_MS), ..Layer::default() };
        if let Some(judge) = self.url.as_deref().and_then(judges::at_url) {
            layer.judge = Some(judge.name.clone());
        }
        if let Some(Kind::Interactive) = self.file.kind {
            layer.interactive = Some(true);
        }
        self.apply(&self.file.settings, &table.overridden_by(&layer)?)
    }

    fn apply(&self, settings: &CaseSettings, table: &JudgeTable) -> Result<JudgeTable> {
        settings.over(table, &self.root).with_context(|| text::short(&self.path))
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn cases(&self, table: &JudgeTable) -> Result<Suite> {
        let mut suite = Suite::default();
        let mut add = |name: String, source: Source, settings: &CaseSettings| -> Result<()> {
            let has_own = settings.timelimit.is_some() || settings.matching.is_some();
            let mut own = has_own.then(|| self.apply(settings, table)).transpose()?;
            let case = Case::new(name, source);
            let checker = own.as_ref().unwrap_or(table).shell_checker.clone();
            if let Some(checker) = checker
                && case.lacks_answer()
            {
                let own = own.get_or_insert_with(|| table.clone());
                own.shell_checker = Some(ShellChecker { gets_answer: false, ..checker });
            }
            suite.cases.push(Case { table: own.map(Box::new), ..case });
            Ok(())
        };
        for (number, case) in (1..).zip(self.file.cases.iter().flatten()) {
            let name =
                case.name.clone().filter(|it| !it.is_empty()).unwrap_or(format!("case-{number}"));
            let input = case.input.clone().unwrap_or_default();
            let source = Source::Inline { input, answer: case.out.clone() };
            // The name becomes that of a snapshot's file.
            add(name.replace(['/', '\\'], "-"), source, &case.settings)?;
        }
        let mut warnings = Vec::new();
        for extension in self.file.extend.iter().flatten() {
            let (found, settings) = match extension {
                Extension::Text { path, inputs, out, settings } => {
                    (pairs(&self.folder().join(path), [inputs, out])?, settings)
                }
                Extension::SystemTestCases { problem } => {
                    match self.system_cases(problem.as_deref()) {
                        Some(folder) => {
                            (pairs(&folder, ["in/*.txt", "out/*.txt"])?, &CaseSettings::default())
                        }
                        None => {
                            let name = "system test cases".to_owned();
                            let reason = "cargo-compete has not downloaded them".to_owned();
                            warnings.push(Warning::NotRun { name, reason });
                            continue;
                        }
                    }
                }
            };
            found.into_iter().try_for_each(|(name, source)| add(name, source, settings))?;
        }
        Ok(Suite { warnings, ..suite })
    }

    /// The folder in cargo-compete's cache, which is named by the host and the path of the address.
    fn system_cases(&self, problem: Option<&str>) -> Option<PathBuf> {
        let variable = |name| std::env::var_os(name).map(PathBuf::from);
        let cache = match std::env::consts::OS {
            "windows" => variable("LOCALAPPDATA"),
            "macos" => Some(variable("HOME")?.join("Library/Caches")),
            _ => variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache"))),
        };
        let place =
            problem.or(self.url.as_deref())?.split_once("://")?.1.split(['?', '#']).next()?;
        Some(cache?.join("cargo-compete/system-test-cases").join(place)).filter(|it| it.is_dir())
    }
}

/// The inputs and the answers that two globs find in `folder`, paired by their names.
fn pairs(folder: &Path, globs: [&str; 2]) -> Result<Vec<(String, Source)>> {
    let options =
        glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    let mut found: BTreeMap<String, [Vec<PathBuf>; 2]> = BTreeMap::new();
    for (side, pattern) in globs.into_iter().enumerate() {
        // As in a .gitignore, a glob with no slash matches at any depth.
        let depth = if pattern.contains('/') { "" } else { "**/" };
        let (mut folder, mut pattern) =
            (folder.to_owned(), pattern.trim_start_matches("./").trim_start_matches('/'));
        while let Some(rest) = pattern.strip_prefix("../") {
            (folder, pattern) = (folder.join(".."), rest);
        }
        let entries = walk::Walk { shows_hidden: true, stays_inside: false }.files(&folder)?;
        let pattern = glob::Pattern::new(&format!("{depth}{pattern}"))?;
        for entry in entries.iter().filter(|it| pattern.matches_with(&it.name, options)) {
            let name = entry.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            found.entry(name).or_default()[side].push(entry.path.clone());
        }
    }
    let source = |[inputs, answers]: [Vec<PathBuf>; 2]| match &inputs[..] {
        [input] if input.is_file() => Source::Stored { input: input.clone(), answers },
        [input] => Source::Broken(format!("{} is not a plain file", text::short(input))),
        [] => Source::Broken(format!("{} has no input", text::short(&answers[0]))),
        [_, other, ..] => {
            Source::Broken(format!("{} has the name of another input", text::short(other)))
        }
    };
    let mut cases = Vec::from_iter(found.into_iter().map(|(name, paths)| (name, source(paths))));
    cases.sort_by_cached_key(|(name, _)| natural_key(name));
    Ok(cases)
}
