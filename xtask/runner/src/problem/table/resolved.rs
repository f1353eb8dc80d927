//! The judge table of a problem or a case, with its layers merged and its defaults filled in.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::Result;
use xtask_support::{judges, text};

use super::check::check;
use super::layer::Layer;
use super::parts::{Comparison, ScoringRules, ShellChecker, Submission};
use super::values::{Compare, CppStandard, Protocol};
use crate::problem::warning::Warning;
use crate::process::Limits;

const DEFAULT_TIME_LIMIT_MS: u32 = 2000;
const DEFAULT_MEMORY_LIMIT: u64 = 256 << 20;
const DEFAULT_OUTPUT_LIMIT: u64 = 16 << 20;
const MAX_DEFAULT_STACK_LIMIT: u64 = 256 << 20;

/// The settings of a problem or a case, checked and with their defaults.
///
/// Change it through a `Layer`. `overridden_by` resolves it afresh, which undoes a write to a field.
#[derive(Clone, Debug)]
pub struct JudgeTable {
    pub judge: Option<String>,
    pub url: Option<String>,
    /// What its import has left out, by topic.
    unsettled: BTreeMap<String, String>,

    pub limits: Limits,
    pub comparison: Comparison,
    pub scoring: ScoringRules,
    pub submission: Submission,

    /// The files that the solver uses in place of its streams.
    pub input_file: Option<String>,
    pub output_file: Option<String>,

    pub interactive: Option<bool>,
    pub protocol: Protocol,
    pub checker_args: Vec<String>,
    pub validator_args: Vec<String>,
    /// How many times the solver may run on one case.
    pub passes: u32,
    /// In how many of the first passes the interactor takes part, if not in all.
    pub interactive_passes: Option<NonZeroU32>,
    pub shell_checker: Option<ShellChecker>,

    /// Whether a wrong solution may also get verdicts that are milder than its folder's.
    pub lenient_solutions: bool,
    /// Whether a solution in `ac/` may get less than full marks.
    pub partial_ac: bool,
    cpp_standard: Option<CppStandard>,

    /// The layers so far, merged. It is kept so that a narrower layer can override some keys.
    layer: Layer,
}

impl Default for JudgeTable {
    fn default() -> Self {
        Self::resolve(Layer::default(), None)
    }
}

impl JudgeTable {
    /// Checks `layer`, and fills in the keys that it does not set.
    pub fn of(layer: Layer) -> Result<Self> {
        check(&layer)?;
        let profile = layer.judge.as_deref().map(judges::named).transpose()?;
        Ok(Self::resolve(layer, profile.as_ref()))
    }

    fn resolve(layer: Layer, profile: Option<&judges::Judge>) -> Self {
        // The pattern has no `..`, so that a new key does not compile until it is given a meaning.
        let Layer {
            judge,
            url,
            // It is read from a `Preview`, since it is needed before any table is checked.
            contest: _,
            unsettled,
            submit,
            time_limit_ms,
            memory_limit_mib,
            output_limit_mib,
            stack_limit_mib,
            compare,
            ignore_case,
            float_tolerance,
            absolute_tolerance,
            relative_tolerance,
            allow_stderr,
            input_file,
            output_file,
            interactive,
            protocol,
            checker_args,
            validator_args,
            passes,
            interactive_passes,
            groups,
            objective,
            points,
            points_in_percent,
            lenient_solutions,
            partial_ac,
            cpp_standard,
            features,
            edition,
            size_limit,
            rustc,
            exclude,
            system,
        } = layer.clone();

        let milliseconds = time_limit_ms.map_or(DEFAULT_TIME_LIMIT_MS, NonZeroU32::get);
        let memory = memory_limit_mib.map_or(DEFAULT_MEMORY_LIMIT, to_bytes);
        // The stack is a little smaller than the memory, so that endless recursion shows as an overflow.
        let default_stack = (memory - memory / 16).min(MAX_DEFAULT_STACK_LIMIT);
        let limits = Limits {
            time: Duration::from_millis(milliseconds.into()),
            memory,
            output: output_limit_mib.map_or(DEFAULT_OUTPUT_LIMIT, to_bytes),
            stack: stack_limit_mib.map_or(default_stack, to_bytes),
        };

        let judge_ignores_case = profile.is_some_and(|profile| profile.ignore_case);
        let comparison = Comparison {
            mode: compare.unwrap_or_default(),
            ignores_case: ignore_case.unwrap_or(judge_ignores_case),
            absolute_tolerance: absolute_tolerance.or(float_tolerance),
            relative_tolerance: relative_tolerance.or(float_tolerance),
            scales_by_output: false,
        };

        let protocol = protocol.unwrap_or_default();
        let scoring = ScoringRules {
            groups: groups.unwrap_or_default(),
            objective,
            points,
            points_in_percent: points_in_percent.unwrap_or(false),
            is_open_ended: objective.is_some() || protocol.is_open_ended(),
        };

        let submission = Submission {
            command: submit.unwrap_or_default(),
            allows_stderr: allow_stderr.unwrap_or(true),
            features,
            edition,
            size_limit,
            rustc,
            exclude,
            system,
        };

        Self {
            judge,
            url,
            unsettled: unsettled.unwrap_or_default(),
            limits,
            comparison,
            scoring,
            submission,
            input_file,
            output_file,
            interactive,
            protocol,
            checker_args: checker_args.unwrap_or_default(),
            validator_args: validator_args.unwrap_or_default(),
            passes: passes.map_or(1, NonZeroU32::get),
            interactive_passes,
            shell_checker: None,
            lenient_solutions: lenient_solutions.unwrap_or(false),
            partial_ac: partial_ac.unwrap_or(false),
            cpp_standard,
            layer,
        }
    }

    /// This table with the keys of a narrower layer in place of its own.
    pub fn overridden_by(&self, narrower: &Layer) -> Result<Self> {
        let mut table = Self::of(self.layer.merge(narrower))?;
        // No key sets these two. Only a suite of cargo-compete does.
        table.shell_checker = self.shell_checker.clone();
        table.comparison.scales_by_output =
            self.comparison.scales_by_output && narrower.relative_tolerance.is_none();
        Ok(table)
    }

    /// This table with no comparison, so that only the limits are judged.
    pub fn only_running(&self) -> Self {
        let mut table = self.clone();
        table.layer.compare = Some(Compare::None);
        table.comparison.mode = Compare::None;
        table
    }

    /// Whether outputs go unjudged, as `compare = "none"` asks.
    pub fn only_runs(&self) -> bool {
        self.comparison.mode == Compare::None
    }

    /// This table with plain comparison by tokens.
    pub(crate) fn without_comparison(&self) -> Result<Self> {
        Self::of(Layer {
            compare: None,
            float_tolerance: None,
            absolute_tolerance: None,
            relative_tolerance: None,
            ..self.layer.clone()
        })
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if let Some(tolerance) = self.layer.absolute_tolerance
            && tolerance >= 1.0
        {
            let text = format!("absolute-tolerance is {tolerance}; a usual value is 1e-6");
            warnings.push(Warning::Remark(text));
        }
        for (topic, text) in &self.unsettled {
            warnings.push(Warning::Unsettled {
                topic: text::printable(topic.as_bytes()),
                text: text::printable(text.as_bytes()),
            });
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
}

fn to_bytes(mebibytes: NonZeroU32) -> u64 {
    u64::from(mebibytes.get()) << 20
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The table of these layers, of which each overrides the one before it.
    fn table(layers: &[&str]) -> Result<JudgeTable> {
        let mut table = JudgeTable::default();
        for toml in layers {
            table = table.overridden_by(&Layer::parse(&toml_edit::de::from_str(toml)?)?)?;
        }
        Ok(table)
    }

    #[test]
    fn the_default_stack_follows_the_memory_limit_of_the_narrowest_layer() {
        let small = table(&["memory-limit-mib = 1024", "memory-limit-mib = 64"]).unwrap();
        assert_eq!(small.limits.stack, 60 << 20);
        let large = table(&["memory-limit-mib = 1024"]).unwrap();
        assert_eq!(large.limits.stack, 256 << 20);
    }

    #[test]
    fn float_tolerance_fills_in_only_what_no_layer_sets() {
        let table = table(&["absolute-tolerance = 0.5", "float-tolerance = 1e-6"]).unwrap();
        assert_eq!(table.comparison.absolute_tolerance, Some(0.5));
        assert_eq!(table.comparison.relative_tolerance, Some(1e-6));
    }

    #[test]
    fn a_key_is_checked_against_those_of_wider_layers() {
        assert!(table(&["interactive-passes = 1"]).is_ok());
        assert!(table(&["protocol = 'kattis'", "interactive-passes = 1"]).is_err());
    }

    #[test]
    fn a_value_that_makes_no_sense_is_refused() {
        for (toml, words) in [
            ("float-tolerance = 1.0", "lets almost any number pass"),
            ("absolute-tolerance = -1.0", "absolute-tolerance is negative"),
            ("points = -1.0", "points is negative"),
            ("input-file = 'data/in.txt'", "must be a file's name"),
        ] {
            let message = table(&[toml]).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
