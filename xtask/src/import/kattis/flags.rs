//! The flags that a Kattis package gives its validators, as keys of the judge table.

use anyhow::{Result, bail, ensure};
use serde_json::Value;
use xtask_runner::problem::{Compare, Layer, yaml};

/// Each case gets a copy of its flags.
const MOST_BYTES: usize = 4 << 10;

/// Reads flags, which Kattis writes as one string in some places and as a list in others.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null | Value::Object(_) => Vec::new(),
        Value::String(text) => text.split_whitespace().map(str::to_owned).collect(),
        Value::Array(list) => {
            list.iter().map(|it| it.as_str().map_or(it.to_string(), str::to_owned)).collect()
        }
        other => vec![other.to_string()],
    }
}

/// The names of the validators that were imported.
pub struct Validators {
    pub input: Option<String>,
    /// `None` for the default validator.
    pub output: Option<String>,
    /// The problem-wide flags of the output validator, which go before a case's own.
    pub output_flags: Vec<String>,
}

impl Validators {
    /// The judge-table keys for a case with these `settings`.
    pub fn layer(&self, settings: &yaml::Map) -> Result<Layer> {
        let own = |which: &str, validator: &Option<String>| {
            let spellings = ["args", "flags"].map(|it| format!("{which}_validator_{it}"));
            let setting = spellings.iter().find_map(|it| settings.get(it));
            setting.map(|it| arguments(it, validator.as_deref())).unwrap_or_default()
        };
        let for_output = [self.output_flags.clone(), own("output", &self.output)].concat();
        let for_input = own("input", &self.input);
        let length: usize = for_output.iter().chain(&for_input).map(|it| it.len() + 1).sum();
        ensure!(length <= MOST_BYTES, "they are over {MOST_BYTES} bytes long");
        let mut layer = Layer::default();
        if self.output.is_none() {
            layer = comparison(&for_output)?;
        } else if !for_output.is_empty() {
            layer.checker_args = Some(for_output);
        }
        if self.input.is_some() && !for_input.is_empty() {
            layer.validator_args = Some(for_input);
        }
        Ok(layer)
    }
}

/// The arguments that `setting` gives to `validator`. A setting applies to every validator unless it
/// names the ones that it is for. The default validator has no name, so it answers to any.
fn arguments(setting: &Value, validator: Option<&str>) -> Vec<String> {
    let Some(validator) = validator else { return words(setting.get("flags").unwrap_or(setting)) };
    let names = [validator, validator.split('.').next().unwrap_or_default()];
    match setting {
        Value::Object(map) if map.contains_key("flags") => {
            let is_ours = setting["name"].as_str().is_none_or(|it| names.contains(&it));
            if is_ours { words(&map["flags"]) } else { Vec::new() }
        }
        Value::Object(map) => {
            names.iter().find_map(|&it| map.get(it)).map(words).unwrap_or_default()
        }
        _ => words(setting),
    }
}

/// What the flags of the default validator ask for.
fn comparison(flags: &[String]) -> Result<Layer> {
    let mut layer =
        Layer { compare: Some(Compare::Kattis), ignore_case: Some(true), ..Layer::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => layer.ignore_case = Some(false),
            "space_change_sensitive" => layer.compare = Some(Compare::Bytes),
            "float_tolerance" => layer.float_tolerance = Some(tolerance(flag, flags.next())?),
            "float_absolute_tolerance" => {
                layer.absolute_tolerance = Some(tolerance(flag, flags.next())?)
            }
            "float_relative_tolerance" => {
                layer.relative_tolerance = Some(tolerance(flag, flags.next())?)
            }
            _ => bail!("the default validator has no flag {flag:?}"),
        }
    }
    Ok(layer)
}

/// Reads the `word` that follows `flag`.
fn tolerance(flag: &str, word: Option<&String>) -> Result<f64> {
    match word.map(|word| word.parse::<f64>()) {
        Some(Ok(number)) if number.is_finite() => Ok(number),
        _ => bail!("{flag} needs a number"),
    }
}
