//! What `problem.yaml` says about a Kattis problem: its version, title, limits and type.

use anyhow::{Context, Result, bail};
use serde_json::Value;
use xtask_runner::judging::HELPER_LIMITS;
use xtask_runner::problem::yaml;

use super::flags::words;
use super::package_files::read_yaml;
use crate::import::archive::Archive;
use crate::import::domjudge;
use crate::import::draft::{Draft, as_limit};
use crate::import::marks::KATTIS_MARK;

const DEFAULT_MEMORY_MIB: f64 = 2048.0;
const DEFAULT_OUTPUT_MIB: f64 = 8.0;

/// The version of the package format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    Legacy,
    /// 2025-09, or one of its drafts.
    Modern,
}

#[derive(Debug)]
pub struct ProblemYaml {
    pub version: Version,
    keys: Value,
    /// The words of `type` and of `validation`, such as `interactive`.
    types: Vec<String>,
}

impl ProblemYaml {
    pub fn read(archive: &mut Archive, yaml: &mut yaml::Reader) -> Result<Self> {
        let keys = read_yaml(archive, yaml, KATTIS_MARK)?;
        let version = match keys["problem_format_version"].as_str().unwrap_or("legacy") {
            "legacy" | "legacy-icpc" => Version::Legacy,
            "2025-09" | "2023-07" | "2023-07-draft" => Version::Modern,
            other => bail!(
                "version {other:?} of the Kattis format is not supported, only legacy and 2025-09"
            ),
        };
        let mut types = words(&keys["type"]);
        types.extend(words(&keys["validation"]));
        Ok(Self { version, keys, types })
    }

    /// Of titles in several languages, the English one is preferred.
    pub fn title(&self) -> Option<&str> {
        let name = &self.keys["name"];
        let Value::Object(by_language) = name else { return name.as_str() };
        if let Some(english) = name["en"].as_str() {
            return Some(english);
        }
        by_language.values().next()?.as_str()
    }

    pub fn has_type(&self, wanted: &str) -> bool {
        self.types.iter().any(|word| word == wanted)
    }

    pub fn has_constants(&self) -> bool {
        self.keys["constants"].as_object().is_some_and(|constants| !constants.is_empty())
    }

    /// The programming languages that a submission may be in. An empty list allows all.
    pub fn languages(&self) -> Vec<String> {
        words(&self.keys["languages"])
    }

    pub fn validator_flags(&self) -> Vec<String> {
        words(&self.keys["validator_flags"])
    }

    pub fn prefers_lower_scores(&self) -> bool {
        self.keys["grading"]["objective"] == "min" || self.keys["scoring"]["objective"] == "min"
    }

    pub fn set_limits(&self, draft: &mut Draft, archive: &mut Archive) -> Result<()> {
        let seconds = match self.limit("time_limit")? {
            Some(seconds) => Some(seconds),
            None => domjudge::time_limit_seconds(archive)?,
        };
        if let Some(seconds) = seconds {
            draft.table.time_limit_ms = as_limit(seconds * 1000.0);
        }
        draft.note_missing_time_limit("the package");

        for (key, our_limit) in [
            ("validation_time", HELPER_LIMITS.time.as_secs()),
            ("validation_memory", HELPER_LIMITS.memory >> 20),
        ] {
            if self.limit(key)?.is_some_and(|limit| limit > our_limit as f64) {
                draft
                    .remarks
                    .push(format!("limits.{key} is not supported: here it is {our_limit}"));
            }
        }

        draft.table.memory_limit_mib =
            as_limit(self.limit("memory")?.unwrap_or(DEFAULT_MEMORY_MIB));
        draft.give_stack_all_memory();
        draft.table.output_limit_mib =
            as_limit(self.limit("output")?.unwrap_or(DEFAULT_OUTPUT_MIB));
        if let Some(kibibytes) = self.limit("code")? {
            draft.table.size_limit = as_limit(kibibytes * 1024.0).map(|bytes| bytes.get() as usize);
        }
        Ok(())
    }

    /// A number under `limits`, if it is set.
    fn limit(&self, key: &str) -> Result<Option<f64>> {
        let value = &self.keys["limits"][key];
        if value.is_null() {
            return Ok(None);
        }
        match value.as_str().map(str::parse::<f64>) {
            Some(Ok(limit)) if limit > 0.0 && limit.is_finite() => Ok(Some(limit)),
            _ => bail!("limits.{key} is {value}, not a positive number"),
        }
    }

    /// Sets the keys for an interactive or a multi-pass problem, and refuses an unknown type.
    pub fn set_type(&self, draft: &mut Draft) -> Result<()> {
        for word in &self.types {
            match word.as_str() {
                "pass-fail" | "default" | "custom" | "scoring" | "score" => {}
                "interactive" => draft.table.interactive = Some(true),
                "multi-pass" => {
                    let text = self.keys["limits"]["validation_passes"].as_str().unwrap_or("2");
                    let passes = text.parse().context("limits.validation_passes is not a count")?;
                    draft.table.passes = Some(passes);
                }
                _ => bail!("it is a {word} problem, which is not supported"),
            }
        }
        Ok(())
    }
}
