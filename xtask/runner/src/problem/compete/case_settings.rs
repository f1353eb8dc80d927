//! Turns the `timelimit` and the `match` of a test suite into keys of a judge table.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use crate::problem::table::{Compare, JudgeTable, Layer, ShellChecker, time_limit_ms};
use crate::problem::yaml;

/// What a suite may set for all its cases, for a set of files, or for one case.
#[derive(Debug, Default, Deserialize)]
pub(super) struct CaseSettings {
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Value>,
}

impl CaseSettings {
    pub(super) fn is_empty(&self) -> bool {
        self.timelimit.is_none() && self.matching.is_none()
    }

    /// `table`, overridden by these settings. A checker runs in `root`.
    pub(super) fn apply_to(&self, table: &JudgeTable, root: &Path) -> Result<JudgeTable> {
        let mut layer = Layer::default();
        if let Some(time) = &self.timelimit {
            let duration =
                humantime::parse_duration(time).with_context(|| format!("timelimit {time:?}"))?;
            layer.time_limit_ms = Some(time_limit_ms(duration.as_millis() as u64)?);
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
                _ => bail!(
                    "{matching} is no way to match; use Exact, Lines, SplitWhitespace, Float or Checker"
                ),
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
