//! The flags that a Kattis package gives its validators, as keys of the judge table.

use anyhow::{Result, bail, ensure};
use serde_json::Value;
use xtask_runner::problem::{Compare, Layer, yaml};

/// The flags are limited because each case gets a copy of them.
const MAX_FLAG_BYTES: usize = 4 << 10;

/// Reads flags, which Kattis writes as one string in some places and as a list in others.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null | Value::Object(_) => Vec::new(),
        Value::String(text) => text.split_whitespace().map(str::to_owned).collect(),
        Value::Array(items) => items.iter().map(word).collect(),
        other => vec![word(other)],
    }
}

/// The words of `key`, which may be missing.
pub fn words_at(settings: &yaml::Map, key: &str) -> Vec<String> {
    settings.get(key).map(words).unwrap_or_default()
}

fn word(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The validators that were imported.
#[derive(Debug)]
pub struct Validators {
    /// The name of the input validator, if there is one.
    pub input: Option<String>,
    /// The name of the output validator, or `None` for the default one.
    pub output: Option<String>,
    /// The problem-wide flags of the output validator, which go before a case's own.
    pub output_flags: Vec<String>,
}

impl Validators {
    /// The keys of the judge table for a case with these `settings`.
    pub fn layer(&self, settings: &yaml::Map) -> Result<Layer> {
        let mut output_flags = self.output_flags.clone();
        output_flags.extend(case_flags(settings, "output_validator", self.output.as_deref()));
        let input_flags = case_flags(settings, "input_validator", self.input.as_deref());

        let length: usize =
            output_flags.iter().chain(&input_flags).map(|flag| flag.len() + 1).sum();
        ensure!(length <= MAX_FLAG_BYTES, "they are over {MAX_FLAG_BYTES} bytes long");

        let mut layer = Layer::default();
        if self.output.is_none() {
            layer = comparison(&output_flags)?;
        } else if !output_flags.is_empty() {
            layer.checker_args = Some(output_flags);
        }
        if self.input.is_some() && !input_flags.is_empty() {
            layer.validator_args = Some(input_flags);
        }
        Ok(layer)
    }
}

/// A case's flags for one kind of validator. The key ends in `_args`, or in `_flags` in older formats.
fn case_flags(settings: &yaml::Map, kind: &str, validator: Option<&str>) -> Vec<String> {
    for key in [format!("{kind}_args"), format!("{kind}_flags")] {
        if let Some(setting) = settings.get(&key) {
            return flags_for(validator, setting);
        }
    }
    Vec::new()
}

/// The flags that `setting` gives to `validator`. A setting applies to every validator unless it
/// names the ones that it is for, as `{name: check, flags: -x}` and `{check: -x}` do.
fn flags_for(validator: Option<&str>, setting: &Value) -> Vec<String> {
    // The default validator has no name, so it takes the flags whichever name they are for.
    let Some(validator) = validator else {
        return words(setting.get("flags").unwrap_or(setting));
    };
    let Value::Object(keys) = setting else { return words(setting) };

    let stem = validator.split('.').next().unwrap_or_default();
    let names = [validator, stem];
    if let Some(flags) = keys.get("flags") {
        let applies = setting["name"].as_str().is_none_or(|name| names.contains(&name));
        return if applies { words(flags) } else { Vec::new() };
    }
    names.iter().find_map(|&name| keys.get(name)).map(words).unwrap_or_default()
}

/// The comparison that the flags of the default validator ask for.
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
                layer.absolute_tolerance = Some(tolerance(flag, flags.next())?);
            }
            "float_relative_tolerance" => {
                layer.relative_tolerance = Some(tolerance(flag, flags.next())?);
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn default_validator(flags: &str) -> Result<Layer> {
        comparison(&words(&json!(flags)))
    }

    #[test]
    fn the_default_validators_flags_become_keys() {
        let layer = default_validator("case_sensitive float_relative_tolerance 1e-6").unwrap();
        assert_eq!(layer.ignore_case, Some(false));
        assert_eq!(layer.relative_tolerance, Some(1e-6));
        assert_eq!(layer.absolute_tolerance, None);
    }

    #[test]
    fn bad_flags_are_refused() {
        for flags in ["float_tolerance", "float_tolerance inf", "exact"] {
            assert!(default_validator(flags).is_err(), "{flags}");
        }
    }

    #[test]
    fn flags_go_only_to_the_validator_that_they_name() {
        for setting in [json!({ "name": "check", "flags": "-x 1" }), json!({ "check": "-x 1" })] {
            assert_eq!(flags_for(Some("check.cpp"), &setting), ["-x", "1"]);
            assert!(flags_for(Some("other.cpp"), &setting).is_empty());
        }
    }

    #[test]
    fn the_problems_flags_come_before_a_cases() {
        let validators = Validators {
            input: None,
            output: Some("check".to_owned()),
            output_flags: vec!["first".to_owned()],
        };
        let settings = json!({ "output_validator_args": ["two words"] });
        let layer = validators.layer(settings.as_object().unwrap()).unwrap();
        assert_eq!(layer.checker_args.unwrap(), ["first", "two words"]);
    }
}
