//! A judge table as one place has written it: a manifest, a case's own file, a mark or an importer.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use xtask_support::judges::{Edition, System};

use super::key;
use super::mistakes::{in_plain_words, unknown_key_error};
use super::values::{Compare, CppStandard, Group, Objective, Protocol};
use crate::workspace::{RawTable, Settings};

/// Each field is a key, and is `None` where the layer does not set it. `JudgeTable` tells what they mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Layer {
    /// The name of a judge's profile.
    pub judge: Option<String>,
    pub url: Option<String>,
    /// The id of its contest, if the URL does not tell.
    pub contest: Option<String>,
    /// What its import has left out, by topic. A topic that is a key is settled once that key is set.
    pub unsettled: Option<BTreeMap<String, String>>,
    /// The command that hands a bundle to the judge.
    pub submit: Option<Vec<String>>,
    pub time_limit_ms: Option<NonZeroU32>,
    pub memory_limit_mib: Option<NonZeroU32>,
    pub output_limit_mib: Option<NonZeroU32>,
    pub stack_limit_mib: Option<NonZeroU32>,

    pub compare: Option<Compare>,
    pub ignore_case: Option<bool>,
    /// The default for both of the other tolerances.
    pub float_tolerance: Option<f64>,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    pub allow_stderr: Option<bool>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,

    pub interactive: Option<bool>,
    pub protocol: Option<Protocol>,
    #[serde(deserialize_with = "read_arguments")]
    pub checker_args: Option<Vec<String>>,
    #[serde(deserialize_with = "read_arguments")]
    pub validator_args: Option<Vec<String>>,
    pub passes: Option<NonZeroU32>,
    pub interactive_passes: Option<NonZeroU32>,

    pub groups: Option<Vec<Group>>,
    pub objective: Option<Objective>,
    pub points: Option<f64>,
    pub points_in_percent: Option<bool>,
    pub lenient_solutions: Option<bool>,
    pub partial_ac: Option<bool>,
    pub cpp_standard: Option<CppStandard>,

    pub features: Option<Vec<String>>,
    #[serde(serialize_with = "write_edition")]
    pub edition: Option<Edition>,
    pub size_limit: Option<usize>,
    pub rustc: Option<PathBuf>,
    pub exclude: Option<Vec<String>>,
    #[serde(serialize_with = "write_system")]
    pub system: Option<System>,
}

/// How the values that two layers have for one key become one.
#[derive(Clone, Copy, Debug)]
enum Rule {
    Override,
    KeepCommon,
    Subtract,
}

impl Rule {
    fn apply<T: Clone + PartialEq>(self, first: &Option<T>, second: &Option<T>) -> Option<T> {
        match self {
            Self::Override if second.is_some() => second.clone(),
            Self::KeepCommon if first != second => None,
            Self::Subtract if second.is_some() => None,
            _ => first.clone(),
        }
    }
}

impl Layer {
    /// Checks the names of the keys and the types of their values. An error names the key.
    pub fn parse(table: &RawTable) -> Result<Self> {
        let known_keys = Self::default().with_every_key()?;
        for (key, value) in table {
            ensure_finite(key, value)?;
            ensure!(!Settings::has_key(key), "{key} belongs in [workspace.metadata.judge]");
            if !known_keys.contains_key(key) {
                return Err(unknown_key_error(key, &known_keys));
            }
        }
        serde_path_to_error::deserialize(table).map_err(in_plain_words)
    }

    /// This layer, with the keys of a narrower one in place of its own.
    pub fn merge(&self, narrower: &Self) -> Self {
        self.combine(narrower, Rule::Override)
    }

    /// The keys that both layers set to the same value.
    pub fn common_with(&self, other: &Self) -> Self {
        self.combine(other, Rule::KeepCommon)
    }

    /// The keys that this layer sets and `other` does not.
    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, Rule::Subtract)
    }

    fn combine(&self, other: &Self, rule: Rule) -> Self {
        Self {
            judge: rule.apply(&self.judge, &other.judge),
            url: rule.apply(&self.url, &other.url),
            contest: rule.apply(&self.contest, &other.contest),
            unsettled: rule.apply(&self.unsettled, &other.unsettled),
            submit: rule.apply(&self.submit, &other.submit),
            time_limit_ms: rule.apply(&self.time_limit_ms, &other.time_limit_ms),
            memory_limit_mib: rule.apply(&self.memory_limit_mib, &other.memory_limit_mib),
            output_limit_mib: rule.apply(&self.output_limit_mib, &other.output_limit_mib),
            stack_limit_mib: rule.apply(&self.stack_limit_mib, &other.stack_limit_mib),
            compare: rule.apply(&self.compare, &other.compare),
            ignore_case: rule.apply(&self.ignore_case, &other.ignore_case),
            float_tolerance: rule.apply(&self.float_tolerance, &other.float_tolerance),
            absolute_tolerance: rule.apply(&self.absolute_tolerance, &other.absolute_tolerance),
            relative_tolerance: rule.apply(&self.relative_tolerance, &other.relative_tolerance),
            allow_stderr: rule.apply(&self.allow_stderr, &other.allow_stderr),
            input_file: rule.apply(&self.input_file, &other.input_file),
            output_file: rule.apply(&self.output_file, &other.output_file),
            interactive: rule.apply(&self.interactive, &other.interactive),
            protocol: rule.apply(&self.protocol, &other.protocol),
            checker_args: rule.apply(&self.checker_args, &other.checker_args),
            validator_args: rule.apply(&self.validator_args, &other.validator_args),
            passes: rule.apply(&self.passes, &other.passes),
            interactive_passes: rule.apply(&self.interactive_passes, &other.interactive_passes),
            groups: rule.apply(&self.groups, &other.groups),
            objective: rule.apply(&self.objective, &other.objective),
            points: rule.apply(&self.points, &other.points),
            points_in_percent: rule.apply(&self.points_in_percent, &other.points_in_percent),
            lenient_solutions: rule.apply(&self.lenient_solutions, &other.lenient_solutions),
            partial_ac: rule.apply(&self.partial_ac, &other.partial_ac),
            cpp_standard: rule.apply(&self.cpp_standard, &other.cpp_standard),
            features: rule.apply(&self.features, &other.features),
            edition: rule.apply(&self.edition, &other.edition),
            size_limit: rule.apply(&self.size_limit, &other.size_limit),
            rustc: rule.apply(&self.rustc, &other.rustc),
            exclude: rule.apply(&self.exclude, &other.exclude),
            system: rule.apply(&self.system, &other.system),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The keys that it sets, in alphabetical order, ready to be written as TOML.
    pub fn to_raw(&self) -> Result<RawTable> {
        let mut table = self.with_every_key()?;
        table.retain(|_, value| !value.is_null());
        Ok(table)
    }

    /// A key that the layer does not set is null.
    fn with_every_key(&self) -> Result<RawTable> {
        Ok(serde_json::from_value(serde_json::to_value(self)?)?)
    }
}

/// A value for `Layer::time_limit_ms`, with the error that a manifest would get for a bad one.
pub fn time_limit_ms(milliseconds: u64) -> Result<NonZeroU32> {
    serde_json::from_value(milliseconds.into()).context(key::TIME_LIMIT_MS)
}

/// Cargo hands over `inf` and `nan` as null, which would pass for a key that is not set.
fn ensure_finite(key: &str, value: &Value) -> Result<()> {
    ensure!(!value.is_null(), "{key} is not a finite number");
    let Value::Array(items) = value else { return Ok(()) };
    for item in items.iter().filter_map(Value::as_object) {
        for (field, value) in item {
            ensure!(!value.is_null(), "{key} has {field} that are not a finite number");
        }
    }
    Ok(())
}

/// Reads arguments that are written as a list, or as one string to split at whitespace.
fn read_arguments<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    let arguments = match Value::deserialize(deserializer)? {
        Value::String(words) => words.split_whitespace().map(str::to_owned).collect(),
        list => Vec::deserialize(list).map_err(serde::de::Error::custom)?,
    };
    Ok(Some(arguments))
}

fn write_edition<S: Serializer>(
    edition: &Option<Edition>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    edition.map(|edition| edition.to_string()).serialize(serializer)
}

fn write_system<S: Serializer>(system: &Option<System>, serializer: S) -> Result<S::Ok, S::Error> {
    system.map(|system| format!("{system:?}").to_lowercase()).serialize(serializer)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(toml: &str) -> Result<Layer> {
        Layer::parse(&toml_edit::de::from_str(toml)?)
    }

    fn layer(toml: &str) -> Layer {
        parse(toml).unwrap()
    }

    #[test]
    fn layers_combine_key_by_key() {
        let wide = layer("points = 1.0\npasses = 2\nurl = 'u'");
        let narrow = layer("points = 3.0\npasses = 2");
        assert_eq!(wide.merge(&narrow), layer("points = 3.0\npasses = 2\nurl = 'u'"));
        assert_eq!(wide.common_with(&narrow), layer("passes = 2"));
        assert_eq!(wide.without(&narrow), layer("url = 'u'"));
    }

    #[test]
    fn a_layer_is_read_back_as_it_was_written() {
        let written = layer("checker-args = 'a b'\nedition = 2021\nsystem = 'windows'");
        assert_eq!(Layer::parse(&written.to_raw().unwrap()).unwrap(), written);
    }

    #[test]
    fn an_error_names_the_key() {
        for (toml, words) in [
            ("time-limit = 1", "unknown key `time-limit`; did you mean time-limit-ms?"),
            ("ignore_case = true", "did you mean ignore-case?"),
            ("protocal = 1", "did you mean protocol?"),
            ("colour = 1", "keys are absolute-tolerance, allow-stderr"),
            ("passes = 0", "passes: invalid value: integer `0`, expected a whole number from 1"),
            ("timeLimit = 1", "did you mean time-limit-ms?"),
            ("points = nan", "points is not a finite number"),
            ("groups = [{ points = inf }]", "groups has points that are not a finite number"),
            ("library-checker = 'x'", "library-checker belongs in [workspace.metadata.judge]"),
        ] {
            let message = parse(toml).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }

    #[test]
    fn each_named_key_is_a_field() {
        let every_key = serde_json::to_value(Layer::default()).unwrap();
        for name in [
            key::CONTEST,
            key::GROUPS,
            key::INPUT_FILE,
            key::OBJECTIVE,
            key::OUTPUT_FILE,
            key::TIME_LIMIT_MS,
            key::UNSETTLED,
            key::URL,
        ] {
            assert!(every_key.get(name).is_some(), "{name}");
        }
    }
}
